//! `mission`: changing the rules and the ground.

use std::collections::BTreeMap;

use mlua::{Table, Value};
use serde_json::Value as Json;

use super::argument::Argument;
use super::{Answer, Call, Function, Stop};
use crate::content::rules;
use crate::sim::{Earthwork, Ground, Modifier, Plot, Power, Rules, Slot, Tweak, Vec2};

/// What working out one slot's rules costs, in instructions.
const RULES_COST: usize = 5_000;
/// The same for the terrain's grid.
const TERRAIN_COST: usize = 200_000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "modify(name: string, slot: integer?, changes: table<string, any>?): boolean?, string?",
        about: "Changes rules for one slot, or with nil for all, until it is called again with that name and slot: \
                `{ [\"weapons.mortar.reload_seconds\"] = { times = 0.5 } }`. A change is a plain value, `{ plus = n }` \
                or `{ times = n }`, and those of different names stack in that order. Pieces keep their share of \
                health. With no changes, takes that name from `slot`, or from all.",
        run: modify,
    },
    Function {
        signature: "ground(plot: string|integer, ground: { points: Point[], buildable: boolean? }?): boolean?, string?",
        about: "Adds a polygon of ground under a name, or reshapes it; a number stands for one of those that \
                `world.terrain` gave at the start. With no ground, removes it. Footings, devices and ore go with \
                the ground that they stood on. Ground that would bury a joint or a device is refused as `in_ground`.",
        run: ground,
    },
];

fn modify(call: &mut Call) -> Answer {
    let (name, slot, table) = (call.next()?, call.next::<Option<Slot>>()?, call.next::<Option<Table>>()?);
    call.charge(RULES_COST * (1 + call.world().forts().len()))?;
    let tag = call.tag(name, slot);
    let Some(table) = table else { return call.done(Power::DropModifiers(tag)) };
    let mut trial = Rules::clone(&call.context.setup.rules);
    let mut changes = BTreeMap::new();
    for (key, value) in by_key(call, &table)? {
        let tweak = Tweak::read(&value, call).map_err(|stop| stop.within(|| format!("bad `{key}`")))?;
        let knob = trial.knob_at(&key, slot.is_some()).ok_or_else(|| unknown_rule(call, &key))?;
        tweak.apply(knob).ok_or_else(|| Stop::Mistake(format!("`{key}` takes a value of another type")))?;
        changes.insert(key, tweak);
    }
    call.done(Power::Modify(Modifier { tag, changes }))
}

fn by_key(call: &Call, table: &Table) -> Result<Vec<(String, Value)>, Stop> {
    call.charge(100 * table.pairs::<Value, Value>().count())?;
    super::plain::by_key(table).ok_or_else(|| Stop::Mistake("the table's keys must all be text".into()))
}

fn unknown_rule(call: &Call, key: &str) -> Stop {
    fn gather(path: &str, json: &Json, keys: &mut Vec<String>) {
        match json {
            Json::Object(fields) => {
                for (key, value) in fields {
                    // A weapon's own keys stand beside the device's in rules.toml.
                    gather(&if key == "weapon" { path.into() } else { format!("{path}.{key}") }, value, keys);
                }
            }
            Json::Array(_) => {}
            _ => keys.push(path.trim_start_matches('.').into()),
        }
    }
    if let Err(stop) = call.charge(20 * RULES_COST) {
        return stop;
    }
    let (rules, api) = (&call.context.setup.rules, call.context.api);
    let mut keys = Vec::new();
    gather("", &rules::as_of(&**rules, api), &mut keys);
    for material in &rules.materials {
        gather(&format!("materials.{}", material.name), &rules::as_of(material, api), &mut keys);
    }
    for kind in &rules.devices {
        gather(&kind.key(), &rules::as_of(kind, api), &mut keys);
    }
    Stop::Mistake(match (keys.iter().any(|known| known == key), key.starts_with("battle.")) {
        (true, true) => format!("`{key}` is the same for every slot, so give nil for the slot"),
        (true, false) => format!("`{key}` cannot change in play"),
        (false, _) => call.unknown("rule", key, keys.iter().map(String::as_str)),
    })
}

impl Argument for Tweak {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        match value {
            &Value::Boolean(flag) => Ok(Tweak::Flag(flag)),
            Value::String(_) => String::read(value, call).map(Tweak::Text),
            Value::Table(table) => match &by_key(call, table)?[..] {
                [(key, factor)] if key == "times" => f32::read(factor, call).map(Tweak::Times),
                [(key, more)] if key == "plus" => f32::read(more, call).map(Tweak::Plus),
                _ => Err(Stop::Mistake("write a plain value, { times = n } or { plus = n }".into())),
            },
            _ => f32::read(value, call).map(Tweak::Number),
        }
    }
}

fn ground(call: &mut Call) -> Answer {
    let plot = match call.arguments.front().is_some_and(Value::is_string) {
        true => call.next().map(|name| Plot::Added(call.tag(name, None)))?,
        false => Plot::First(usize::try_from(call.next::<i64>()?).unwrap_or(0).wrapping_sub(1)),
    };
    let is_given = call.arguments.get(1).is_some_and(|ground| !ground.is_nil());
    let options = call.options(&["points", "buildable"])?;
    let buildable = options.get::<Option<bool>>("buildable", call)?.unwrap_or(true);
    let points = is_given.then(|| options.get::<Vec<Vec2>>("points", call)).transpose()?;
    let present: usize = call.world().map().grounds.iter().map(|ground| ground.points.len()).sum();
    let all = present + points.as_ref().map_or(0, Vec::len);
    call.charge(TERRAIN_COST + (all * (all + call.world().size()) / 4).min(10 * TERRAIN_COST))?;
    call.done(Power::Ground(Earthwork { plot, ground: points.map(|points| Ground { points, buildable }) }))
}
