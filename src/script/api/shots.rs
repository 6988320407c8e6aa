//! `mission`: shots and blasts of a script's own.

use mlua::Value;

use super::{Call, Function};
use crate::sim::{Burst, Launch, Power, Rect, Vec2};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "launch(shot: { weapon: string, from: Place, velocity: Point, slot: integer?, source: integer?, target: Place? }): integer?, string?",
        about: "Makes one shot, without scatter, and returns its id; a beam gives `true`. It is a `slot`'s shot, with \
                that slot's rules, or else an enemy to everyone. The device `source` gets the credit, and a missile \
                steers for `target`.",
        run: |call| {
            let options = call.options(&["weapon", "from", "velocity", "slot", "source", "target"])?;
            let launch = Launch {
                weapon: options.get("weapon", call)?,
                from: options.get::<Rect>("from", call)?.centre(),
                velocity: options.get("velocity", call)?,
                by: options.get("slot", call)?,
                source: options.get("source", call)?,
                target: options.get::<Option<Rect>>("target", call)?.map(Rect::centre),
            };
            let shot = call.wield(Power::Launch(launch))?.shot;
            shot.map_or(Ok(Value::Boolean(true)), |shot| call.answer(shot.0))
        },
    },
    Function {
        signature: "steer(shot: integer, velocity: Point): boolean?, string?",
        about: "Gives a shot in flight another velocity, in metres a second.",
        run: |call| {
            let power = Power::Steer { shot: call.next()?, velocity: call.next::<Vec2>()? };
            charge_search(call)?;
            call.touch(power)
        },
    },
    Function {
        signature: "explode(blast: { at: Place, radius: number, damage: number, slot: integer?, source: integer?, push: number?, fire_radius: number?, disable_seconds: number?, smoke_seconds: number? }): boolean?, string?",
        about: "Sets off a blast in the next step, as a shell's would be. `slot` and the device `source` get the credit.",
        run: |call| {
            let options = call.options(&[
                "at",
                "radius",
                "damage",
                "slot",
                "source",
                "push",
                "fire_radius",
                "disable_seconds",
                "smoke_seconds",
            ])?;
            let extra = |key| options.get::<Option<f32>>(key, call).map(Option::unwrap_or_default);
            let burst = Burst {
                radius: options.get("radius", call)?,
                damage: options.get("damage", call)?,
                push: extra("push")?,
                fire_radius: extra("fire_radius")?,
                disable_seconds: extra("disable_seconds")?,
                smoke_seconds: extra("smoke_seconds")?,
            };
            // Each piece in reach is tried against every other for cover.
            let reach = call.world().size().min((burst.radius * burst.radius * 4.0) as usize);
            call.charge(reach * reach / 50)?;
            let at = options.get::<Rect>("at", call)?.centre();
            call.done(Power::Explode {
                at,
                burst,
                by: options.get("slot", call)?,
                source: options.get("source", call)?,
            })
        },
    },
];

/// For finding a shot by its id.
pub(super) fn charge_search(call: &Call) -> Result<(), super::Stop> {
    call.charge(call.world().projectiles().len() / 8)
}
