//! `mission`: moving forts. `world.part` reads what moves as one.

use mlua::{Table, Value};

use super::argument::{Argument, Force};
use super::{Call, Function, Stop, classes};
use crate::sim::{Id, Power};

pub(super) const MISSION: &[Function] = &[
    Function {
        signature: "push(joint: integer|table[], impulse: Point?): boolean?, string?",
        about: "Gives a joint an impulse, in newton seconds; or many, as `{ { joint, impulse }, ... }`. A footing stays put.",
        run: |call| {
            let pushes = match call.arguments.front().is_some_and(Value::is_table) {
                true => call.next::<Vec<Push>>()?,
                false => vec![Push(call.next()?, call.next()?)],
            };
            call.touch(Power::Push(pushes.into_iter().map(|Push(joint, Force(impulse))| (joint, impulse)).collect()))
        },
    },
    Function {
        signature: "thrust(device: integer|string, force: Point?): boolean?, string?",
        about: "Has a device pull on its floor with a steady force, in newtons, for as long as it works. With none, it stops.",
        run: |call| {
            let (device, force) = (call.next()?, call.next::<Option<Force>>()?);
            call.touch(Power::Thrust { device, force: force.map(|force| force.0).unwrap_or_default() })
        },
    },
    Function {
        signature: "stretch(strut: integer, length: number, seconds: number?): boolean?, string?",
        about: "Brings a strut to another length, from 0.2 to 50 m, evenly over `seconds` or else in the next step.",
        run: |call| {
            let (strut, length, seconds) = (call.next()?, call.next()?, call.next::<Option<f32>>()?);
            call.touch(Power::Stretch { strut, length, seconds: seconds.unwrap_or(0.0) })
        },
    },
    Function {
        signature: "uproot(thing: integer|string): boolean?, string?",
        about: "Frees every footing of the part that has this joint, strut or device. The part lives on for as long \
                as it carries a device whose rules say `mobile`, and is otherwise debris.",
        run: |call| {
            let thing = call.next()?;
            call.done(Power::Uproot(thing))
        },
    },
];

pub(super) const WORLD: &[Function] = &[Function {
    signature: "part(thing: integer|string): Part?",
    about: "All that is joined to this joint, strut or device. A device on the ground is in none.",
    run: |call| {
        let thing = call.next()?;
        call.charge(100 + call.world().size() / 2)?;
        let mut world = call.world.borrow_mut();
        call.found(world.part(thing).map(|(fort, part)| classes::part(call.lua, fort, &part)))
    },
}];

/// `{ joint, impulse }`.
struct Push(Id, Force);

impl Argument for Push {
    fn read(value: &Value, call: &Call) -> Result<Self, Stop> {
        let pair = Table::read(value, call)?;
        Ok(Self(Id::read(&pair.raw_get(1)?, call)?, Force::read(&pair.raw_get(2)?, call)?))
    }
}
