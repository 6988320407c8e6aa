//! `world`: time, slots, and the things in the battle.

use super::classes::{self, ids};
use super::filter::Filter;
use super::{Call, Function};
use crate::sim::time::seconds;
use crate::sim::{Fort, Id, Slot, TICKS_PER_SECOND, Vec2, World};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "tick(): integer",
        about: "The number of steps so far, at 60 a second.",
        run: |call| call.answer(call.world().tick()),
    },
    Function {
        signature: "time(): number",
        about: "The battle's time in seconds.",
        run: |call| call.answer(f64::from(call.world().tick()) / f64::from(TICKS_PER_SECOND)),
    },
    Function {
        signature: "result(): Result?",
        about: "How the battle ended, once it has.",
        run: |call| call.found(call.world().outcome().map(|outcome| classes::outcome(call.lua, outcome))),
    },
    Function {
        signature: "slots(): Slot[]",
        about: "Every slot, in order.",
        run: |call| {
            let world = call.world();
            call.list(world.forts().iter().map(|fort| slot(call, &world, fort)))
        },
    },
    Function {
        signature: "slot(slot: integer): Slot",
        about: "One slot.",
        run: |call| {
            let (number, world) = (call.next::<Slot>()?, call.world());
            call.found(world.fort(number).map(|fort| slot(call, &world, fort)))
        },
    },
    Function {
        signature: "resources(slot: integer): Resources",
        about: "A slot's metal and energy.",
        run: |call| {
            let (slot, world) = (call.next::<Slot>()?, call.world());
            let fort = &world.forts()[slot.index()];
            call.charge(fort.struts.len() / 2)?;
            call.answer(classes::resources(call.lua, fort)?)
        },
    },
    Function {
        signature: "queued(slot: integer): integer[]",
        about: "The orders that wait in a slot's queue, first to last, by the numbers that `fort.queue` gave.",
        run: |call| {
            let (slot, world) = (call.next::<Slot>()?, call.world());
            let queue = &world.forts()[slot.index()].queue;
            call.charge(queue.len())?;
            call.answer(queue.iter().map(|queued| queued.id.0).collect::<Vec<_>>())
        },
    },
    Function {
        signature: "count(filter: Filter?): integer",
        about: "How many things pass the filter. Without a `kind`, it counts struts and devices.",
        run: |call| {
            let filter = Filter::take(call)?;
            call.answer(filter.count(&call.world()))
        },
    },
    Function {
        signature: "joints(filter: Filter?): Joint[]",
        about: "The joints that pass the filter, by slot and then by id.",
        run: |call| {
            let (filter, world) = (Filter::take(call)?, call.world());
            call.list(filter.joints(&world).map(|(fort, joint)| classes::joint(call.lua, fort, joint)))
        },
    },
    Function {
        signature: "struts(filter: Filter?): Strut[]",
        about: "The struts that pass the filter, by slot and then by id.",
        run: |call| {
            let (filter, world) = (Filter::take(call)?, call.world());
            call.list(filter.struts(&world).map(|(fort, strut)| classes::strut(call.lua, fort, strut)))
        },
    },
    Function {
        signature: "devices(filter: Filter?): Device[]",
        about: "The devices and weapons that pass the filter, by slot and then by id.",
        run: |call| {
            let (filter, world) = (Filter::take(call)?, call.world());
            call.list(filter.devices(&world).map(|(fort, device)| classes::device(call.lua, fort, device)))
        },
    },
    Function {
        signature: "projectiles(filter: Filter?): Projectile[]",
        about: "The shots in flight that pass the filter, oldest first. Here a weapon's name as `kind` means its shots.",
        run: |call| {
            let (filter, world) = (Filter::take(call)?, call.world());
            call.list(filter.projectiles(&world).map(|shot| classes::projectile(call.lua, &world, shot)))
        },
    },
    Function {
        signature: "joint(id: integer): Joint?",
        about: "A joint, if it is still there.",
        run: |call| {
            let (id, world) = (call.next()?, call.world());
            call.found(world.joint(id).map(|(fort, joint)| classes::joint(call.lua, fort, joint)))
        },
    },
    Function {
        signature: "strut(id: integer): Strut?",
        about: "A strut, if it is still there.",
        run: |call| {
            let (id, world) = (call.next()?, call.world());
            call.found(world.strut(id).map(|(fort, strut)| classes::strut(call.lua, fort, strut)))
        },
    },
    Function {
        signature: "device(id: integer|string): Device?",
        about: "A device by its id or by the name that the mission gave it, if it is still there.",
        run: |call| {
            let (id, world) = (call.next()?, call.world());
            call.found(world.device(id).map(|(fort, device)| classes::device(call.lua, fort, device)))
        },
    },
    Function {
        signature: "projectile(id: integer): Projectile?",
        about: "A shot, if it is still in flight.",
        run: |call| {
            let (id, world) = (call.next()?, call.world());
            super::shots::charge_search(call)?;
            call.found(world.projectile(id).map(|shot| classes::projectile(call.lua, &world, shot)))
        },
    },
    Function {
        signature: "stands(id: integer|string): boolean",
        about: "Whether a joint, strut or device is there and not falling. It is cheaper than asking for the thing.",
        run: |call| {
            let (id, world) = (call.next::<Id>()?, call.world());
            let joint = || world.joint(id).map(|(_, joint)| joint.loose_ticks == 0);
            let strut = || world.strut(id).map(|(fort, strut)| !fort.is_loose(strut));
            let device = || world.device(id).map(|(_, device)| !device.is_falling());
            call.answer(joint().or_else(strut).or_else(device).unwrap_or(false))
        },
    },
    Function {
        signature: "joint_near(slot: integer, point: Point, reach: number): Joint?",
        about: "The slot's nearest joint within reach of a point.",
        run: |call| {
            let (slot, point, reach, world) = (call.next::<Slot>()?, call.next::<Vec2>()?, call.next()?, call.world());
            let fort = &world.forts()[slot.index()];
            call.charge(fort.joints.len() / 2)?;
            call.found(fort.nearest_joint(point, reach).map(|joint| classes::joint(call.lua, fort, joint)))
        },
    },
    Function {
        signature: "strut_between(a: integer, b: integer): Strut?",
        about: "The strut that joins two joints.",
        run: |call| {
            let (a, b, world) = (call.next()?, call.next()?, call.world());
            let found = world.joint(a).and_then(|(fort, _)| Some((fort, fort.strut_between(a, b)?)));
            call.found(found.map(|(fort, strut)| classes::strut(call.lua, fort, strut)))
        },
    },
    Function {
        signature: "struts_at(joint: integer): integer[]",
        about: "The ids of the struts that meet at a joint.",
        run: |call| {
            let (id, world) = (call.next()?, call.world());
            let struts = world.joint(id).into_iter().flat_map(|(fort, joint)| fort.struts_at(joint));
            call.answer(ids(&struts.map(|strut| strut.id).collect::<Vec<_>>()))
        },
    },
    Function {
        signature: "objective(name: string): ('open'|'done'|'failed')?",
        about: "How an objective stands, if there is one of that name.",
        run: |call| {
            let (name, world) = (call.next::<String>()?, call.world());
            let objective = world.story().objectives.iter().find(|objective| objective.name == name);
            Ok(super::plain(call.lua, &objective.map(|objective| objective.progress))?)
        },
    },
    Function {
        signature: "story(): Story",
        about: "All that the mission is showing.",
        run: |call| {
            let world = call.world();
            call.charge(500 + 100 * (world.story().objectives.len() + world.story().earlier_questions.len()))?;
            call.answer(classes::story(call.lua, world.story(), call.context.slot, call.context.setup.edition)?)
        },
    },
    Function {
        signature: "locked(slot: integer, tool: string): boolean",
        about: "Whether the mission has locked a material, a device or an order for a slot.",
        run: |call| {
            let (slot, tool) = (call.next::<Slot>()?, call.next()?);
            let tool = super::mission::tool(call, tool)?;
            call.answer(call.world().forts()[slot.index()].locks.contains(&tool))
        },
    },
    Function {
        signature: "countdown(): number?",
        about: "The seconds left on the mission's countdown, if it shows one.",
        run: |call| {
            let world = call.world();
            call.answer(
                world.story().countdown.as_ref().map(|countdown| seconds(countdown.ends.saturating_sub(world.tick()))),
            )
        },
    },
];

fn slot(call: &Call, world: &World, fort: &Fort) -> mlua::Result<mlua::Table> {
    classes::slot(call.lua, world, fort, &call.context.setup.players[fort.slot.index()])
}
