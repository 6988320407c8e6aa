//! `mission`: powers over the world.

use std::sync::Arc;

use mlua::{Table, Value};
use strum::VariantNames;

use super::argument::Argument;
use super::{Answer, Call, Function, Stop, orders, versions};
use crate::sim::{Id, Order, Plan, Power, Rect, Refusal, Resources, Slot, limits};

/// The most instructions that a plan costs, so that the longest fits in one callback.
const DEAREST_PLAN: usize = 4_000_000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "lock(slot: integer, tools: string|string[]): boolean?, string?",
        about: "Forbids a slot some materials, devices or orders, such as `armour`, `cannon` or `sell`.",
        run: |call| lock(call, true),
    },
    Function {
        signature: "unlock(slot: integer, tools: string|string[]): boolean?, string?",
        about: "Allows them again.",
        run: |call| lock(call, false),
    },
    Function {
        signature: "allow_only(slot: integer, tools: string[]): boolean?, string?",
        about: "Locks every material and device but these, and unlocks these. Locks on orders stay as they are.",
        run: allow_only,
    },
    Function {
        signature: "give(slot: integer, amounts: { metal: number?, energy: number? }): boolean?, string?",
        about: "Adds to a slot's stock, up to its caps, or takes from it with a negative amount.",
        run: |call| {
            let (slot, amounts) = (call.next()?, call.next::<Option<Table>>()?);
            call.done(Power::Give {
                slot,
                resources: Resources::read(&amounts.map_or(Value::Nil, Value::Table), call)?,
            })
        },
    },
    Function {
        signature: "order(slot: integer, order: string, ...: any): any, string?",
        about: "Gives an order for a slot as its player would, at its cost: `mission.order(2, \"fire\", \"gun\", 135, 0.6)`.",
        run: |call| {
            let slot = call.next()?;
            call.ordered = Some(slot);
            let order = orders::named(call)?;
            orders::give(call, slot, &order)
        },
    },
    Function {
        signature: "grant(slot: integer, order: string, ...: any): any, string?",
        about: "The same, but free, finished at once, and whatever the slot's zone, locks and tech.",
        run: |call| {
            let (slot, order) = (call.next()?, orders::named(call)?);
            orders::report(call, &call.wield(Power::Spawn { slot, order })?)
        },
    },
    Function {
        signature: "spawn(slot: integer, device: string, at: Place, name: string?): integer?, string?",
        about: "Makes a finished device on the floor near a place, or else on the ground below it, and returns its id.",
        run: |call| {
            let (slot, device, at, name) =
                (call.next()?, call.next()?, call.next::<Rect>()?, call.next::<Option<String>>()?);
            let made =
                call.wield(Power::Spawn { slot, order: Order::Place { device, at: at.centre().into(), on: None } })?;
            if let Some((device, name)) = made.device.zip(name) {
                call.wield(Power::Name { device, name })?;
            }
            orders::report(call, &made)
        },
    },
    Function {
        signature: "prebuild(slot: integer, plan: string, origin: Place?): boolean?, string?, integer?",
        about: "Builds a whole plan at once, measured from `origin` or else the slot's own. It stops at a step that \
                is refused, and gives that step's number after the reason.",
        run: |call| {
            let (slot, plan) = (call.next::<Slot>()?, call.next::<Arc<Plan>>()?);
            let origin = call.next::<Option<Rect>>()?.map(Rect::centre);
            let cost = plan.steps.len() * (100 + (plan.steps.len() + call.world().size()) / 20);
            call.charge(if call.context.api == 1 { cost } else { cost.min(DEAREST_PLAN) })?;
            match call.wield(Power::Prebuild { slot, plan, origin })?.stopped {
                Some(fault) => Err(Stop::RefusedStep(fault)),
                None => Ok(Value::Boolean(true)),
            }
        },
    },
    Function {
        signature: "name(device: integer, name: string): boolean?, string?",
        about: "Names a device, for `world.device` and for events.",
        run: |call| {
            let power = Power::Name { device: call.next()?, name: call.next()? };
            call.done(power)
        },
    },
    Function {
        signature: "move(device: integer|string, to: Point): boolean?, string?",
        about: "Stands a device on its fort's floor nearest to a point. Called every tick, it rolls a wagon over a bridge.",
        run: |call| {
            let power = Power::Move { device: call.next()?, to: call.next()? };
            call.done(power)
        },
    },
    Function {
        signature: "volley(volley: { weapon: string, from: Place, at: Place, count: integer?, slot: integer? }): boolean?, string?",
        about: "Fires `count` shots out of thin air, each from a random point of `from` to one of `at`. They are a \
                `slot`'s shots, or else enemies to everyone.",
        run: |call| {
            let options = call.options(&["weapon", "from", "at", "count", "slot"])?;
            let (from, at, by) = (options.get("from", call)?, options.get("at", call)?, options.get("slot", call)?);
            let count = options.get::<Option<i64>>("count", call)?.unwrap_or(1);
            if count < 0 || call.context.api == 1 && count > 255 {
                return Err(Refusal::BadNumber.into());
            }
            let count = count.min(limits::PROJECTILES as i64 + 1) as u32;
            call.charge(count as usize * 200)?;
            call.done(Power::Volley { weapon: options.get("weapon", call)?, from, at, count, by })
        },
    },
    Function {
        signature: "ignite(strut: integer): boolean?, string?",
        about: "Sets a strut alight, if it is one that burns.",
        run: |call| {
            let strut = call.next()?;
            call.done(Power::Ignite(strut))
        },
    },
    Function {
        signature: "damage(thing: integer|string, amount: number): boolean?, string?",
        about: "Takes health from a strut, a device, or a shot that can be shot down.",
        run: |call| {
            let (thing, amount) = (call.next()?, call.next()?);
            call.done(match is_shot(call, thing) {
                true => Power::DamageShot { shot: thing, amount },
                false => Power::Damage { piece: thing, amount },
            })
        },
    },
    Function {
        signature: "destroy(thing: integer|string): boolean?, string?",
        about: "Destroys a strut or a device, with the cause `script`; or removes a shot, which does not burst.",
        run: |call| {
            let thing = call.next()?;
            call.done(if is_shot(call, thing) { Power::DropShot(thing) } else { Power::Destroy(thing) })
        },
    },
    Function {
        signature: "heal(thing: integer|string, amount: number): boolean?, string?",
        about: "Gives health back to a strut or a device, up to its full amount.",
        run: |call| {
            let power = Power::Heal { piece: call.next()?, amount: call.next()? };
            call.done(power)
        },
    },
    Function {
        signature: "disable(device: integer|string, seconds: number): boolean?, string?",
        about: "For at least this long, a device does not fire, earn, unlock or thrust. With 0, it works again.",
        run: |call| {
            let power = Power::Disable { device: call.next()?, seconds: call.next()? };
            call.done(power)
        },
    },
    Function {
        signature: "set_ai(slot: integer, ai: string): boolean?, string?",
        about: "Hands a slot that no person plays to `idle`, or to an AI listed under `ais` in mission.toml, \
                which starts at the end of this tick.",
        run: |call| {
            let (slot, name, ais) = (call.next()?, call.next::<String>()?, &call.context.setup.ais);
            if call.context.setup.humans().any(|human| human == slot) {
                return Err(Refusal::NotYours.into());
            }
            if name != "idle" && !ais.contains_key(&name) {
                let unknown = call.unknown("AI", &name, ais.keys().map(String::as_str).chain(["idle"]));
                return Err(Stop::Mistake(format!("{unknown} (list it under `ais` in mission.toml)")));
            }
            call.done(Power::SetAi { slot, ai: Some(name).filter(|name| name != "idle") })
        },
    },
];

/// Passes the name of a material, a device or an order.
pub(super) fn tool(call: &Call, name: String) -> Result<String, Stop> {
    let rules = &call.context.setup.rules;
    let orders = || Order::VARIANTS.iter().copied().filter(|name| versions::is_in(call.context.api, "fort", name));
    let names = || rules.material_names().chain(rules.device_names()).chain(orders());
    if names().any(|known| known == name) { Ok(name) } else { Err(Stop::Mistake(call.unknown("tool", &name, names()))) }
}

fn lock(call: &mut Call, locked: bool) -> Answer {
    let (slot, tools) = (call.next()?, call.next::<Value>()?);
    let tools = if tools.is_table() { Vec::read(&tools, call)? } else { vec![String::read(&tools, call)?] };
    for name in tools {
        call.wield(Power::Lock { slot, tool: tool(call, name)?, locked })?;
    }
    Ok(Value::Boolean(true))
}

fn allow_only(call: &mut Call) -> Answer {
    let (slot, names) = (call.next()?, call.next::<Vec<String>>()?);
    let allowed = names.into_iter().map(|name| tool(call, name)).collect::<Result<Vec<_>, _>>()?;
    let rules = &call.context.setup.rules;
    for name in rules.material_names().chain(rules.device_names()) {
        call.wield(Power::Lock { slot, tool: name.into(), locked: !allowed.iter().any(|tool| tool == name) })?;
    }
    Ok(Value::Boolean(true))
}

fn is_shot(call: &Call, thing: Id) -> bool {
    call.context.api > 1 && call.world().projectile(thing).is_some()
}
