//! `world`: the ground, regions, rules and plans.

use std::sync::Arc;

use serde::Serialize;

use super::plain::from_json;
use super::{Answer, Call, Function, Stop};
use super::{classes, plain};
use crate::content::rules;
use crate::sim::{Plan, Rect, Slot, Vec2, Versioned, What};

/// What turning a table of rules into Lua costs, in instructions.
const RULES_COST: usize = 2_000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "bounds(): Region",
        about: "The whole map.",
        run: |call| call.answer(classes::region(call.lua, call.world().map().bounds)?),
    },
    Function {
        signature: "region(name: string): Region?",
        about: "A region of mission.toml.",
        run: |call| {
            let area: Rect = call.next()?;
            call.answer(classes::region(call.lua, area)?)
        },
    },
    Function {
        signature: "terrain(): { points: number[][], buildable: boolean }[]",
        about: "The polygons of the ground.",
        run: |call| {
            let world = call.world();
            let grounds = &world.map().grounds;
            call.charge(grounds.iter().map(|ground| 60 * ground.points.len()).sum())?;
            Ok(plain(call.lua, grounds)?)
        },
    },
    Function {
        signature: "ground(point: Point): Point?",
        about: "The first ground straight below a point.",
        run: |call| {
            let point: Vec2 = call.next()?;
            call.charge(100)?;
            call.found(call.world().map().terrain().below(point).map(|ground| classes::point(call.lua, ground)))
        },
    },
    Function {
        signature: "footing(point: Point): Point?",
        about: "Where a strut that ended at this point would be fixed in the ground, a cliff or a ceiling, if it would be.",
        run: |call| {
            let (point, world) = (call.next()?, call.world());
            call.charge(100)?;
            let surface = world.map().terrain().surface_near(point, world.rules().building.snap);
            call.found(surface.map(|(at, _)| classes::point(call.lua, at)))
        },
    },
    Function {
        signature: "free_ore(slot: integer, near: Point): Point?",
        about: "The nearest ore in a slot's zone that has no mine on it.",
        run: |call| {
            let (slot, near) = (call.next::<Slot>()?, call.next()?);
            call.charge(200)?;
            call.found(call.world().free_ore(slot, near).map(|ore| classes::point(call.lua, ore)))
        },
    },
    Function {
        signature: "wind(hub: Point): number",
        about: "The share of its full rate that a turbine would give with its hub at this point.",
        run: |call| {
            let hub = call.next()?;
            call.charge(200 + call.world().size() / 4)?;
            let world = call.world();
            call.answer(world.wind_at(world.rules_of(call.context.slot), hub, 1.0))
        },
    },
    Function {
        signature: "rules(name: string?, slot: integer?): table",
        about: "The rules for a material, a device or a weapon, or a section such as `physics`, keyed as in rules.toml; \
                a weapon's own keys are under `weapon`. They are as `mission.modify` has left them, for a `slot` or \
                else for everyone. With no name, the lists of names `materials` and `devices`.",
        run: rules,
    },
    Function {
        signature: "plan_length(plan: string): integer",
        about: "The number of steps in a plan.",
        run: |call| {
            let plan: Arc<Plan> = call.next()?;
            call.answer(plan.steps.len())
        },
    },
    Function {
        signature: "plan_step(plan: string, number: integer): table?",
        about: "One step of a plan, as its file has it. Reading steps as they are needed keeps them out of keyframes.",
        run: |call| {
            let (plan, number) = (call.next::<Arc<Plan>>()?, call.next::<i64>()?);
            call.charge(150)?;
            Ok(plain(
                call.lua,
                &usize::try_from(number).ok().and_then(|number| plan.steps.get(number.checked_sub(1)?)),
            )?)
        },
    },
    Function {
        signature: "plan_joint(plan: string, label: string, slot: integer): Point?",
        about: "Where a plan's joint belongs in a slot's fort, if nothing sagged.",
        run: |call| {
            let (plan, label, slot) = (call.next::<Arc<Plan>>()?, call.next::<String>()?, call.next::<Slot>()?);
            call.charge(plan.steps.len() / 8)?;
            let site = &call.context.setup.map.sites[slot.index()];
            call.found(plan.place_of(&label).map(|at| classes::point(call.lua, site.origin + site.mirror(at))))
        },
    },
];

fn rules(call: &mut Call) -> Answer {
    let (name, lua) = (call.next::<Option<String>>()?, call.lua);
    let slot = if call.context.api == 1 { None } else { call.next()? };
    let world = call.world();
    let rules = if world.is_modified() { world.rules_of(slot) } else { &call.context.setup.rules };
    call.charge(RULES_COST)?;
    let Some(name) = name else {
        let names =
            [("materials", rules.material_names().collect::<Vec<_>>()), ("devices", rules.device_names().collect())];
        return call.answer(lua.create_table_from(names)?);
    };
    Ok(match (rules.named(&name), name.as_str()) {
        (Some(What::Material(material)), _) => table_of_rules(call, &rules[material]),
        (Some(What::Device(kind)), _) => table_of_rules(call, &rules[kind]),
        (None, "battle") => table_of_rules(call, &rules.battle),
        (None, "start") => table_of_rules(call, &rules.start),
        (None, "physics") => table_of_rules(call, &rules.physics),
        (None, "building") => table_of_rules(call, &rules.building),
        (None, "fire") => table_of_rules(call, &rules.fire),
        (None, "wind") => table_of_rules(call, &rules.wind),
        (None, _) => {
            let sections = ["battle", "start", "physics", "building", "fire", "wind"].into_iter();
            let names = sections.chain(rules.material_names()).chain(rules.device_names());
            return Err(Stop::Mistake(call.unknown("table of rules", &name, names)));
        }
    }?)
}

/// With the keys that the script's version of the API knows.
fn table_of_rules(call: &Call, table: &(impl Serialize + Versioned)) -> mlua::Result<mlua::Value> {
    from_json(call.lua, rules::as_of(table, call.context.api))
}
