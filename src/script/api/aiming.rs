//! `world`: rays, arcs and aim solutions.

use super::classes::{self, ids};
use super::{Answer, Call, Function, Stop};
use crate::sim::geometry::Segment;
use crate::sim::{Aim, Device, Fort, Id, Refusal, Sight, Slot, Vec2, World};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        signature: "ray(from: Point, to: Point, through: integer?): Hit?",
        about: "What a straight shot would meet first, passing through the fort of the slot `through`.",
        run: |call| {
            let (path, skip_fort) = (Segment::new(call.next()?, call.next()?), call.next::<Option<Slot>>()?);
            let world = call.world();
            call.charge(100 + world.size() / 4)?;
            let hit = world.cast(path, Sight { skip_fort, ..Sight::SHOT });
            call.found(hit.map(|hit| classes::hit(call.lua, &world, hit)))
        },
    },
    Function {
        signature: "smoke(from: Point, to: Point): boolean",
        about: "Whether any of a straight line is in smoke, which stops beams and blinds guarding guns.",
        run: |call| {
            let path = Segment::new(call.next()?, call.next()?);
            call.answer(call.world().smoke_on(path).is_some())
        },
    },
    Function {
        signature: "aim(weapon: integer|string, target: Point, options: { high: boolean?, elevation: number? }?): Aim?",
        about: "How to lay a weapon so that its shot passes through a point, whatever is in the way; nil if it cannot. \
                It takes the flat arc at full power, or the `high` one, or the power that suits an `elevation` in degrees. \
                A weapon that cannot take the flat arc gets one at the middle of its elevations.",
        run: aim,
    },
    Function {
        signature: "trace(weapon: integer|string, angle: number, power: number?): Hit?",
        about: "What a shot would meet first as things stand, without scatter or steering, once clear of its own fort.",
        run: |call| {
            let (id, aim, world) = (call.next()?, laid(call)?, call.world());
            let (fort, device) = weapon(&world, id)?;
            let (hit, pieces) = world.trace(fort, fort.flight(device, aim));
            call.charge(20 * pieces)?;
            call.found(hit.map(|hit| classes::hit(call.lua, &world, hit)))
        },
    },
    Function {
        signature: "in_the_way(weapon: integer|string, angle: number, power: number?): integer[]?",
        about: "The fort's own solid struts across the start of a shot, nearest first. It fires only if all are doors.",
        run: |call| {
            let (id, aim, world) = (call.next()?, laid(call)?, call.world());
            let (fort, device) = weapon(&world, id)?;
            call.charge(100 + fort.struts.len())?;
            call.answer(ids(&world.in_the_way(fort, fort.flight(device, aim))))
        },
    },
];

/// The next two arguments, as an angle and a power.
pub(super) fn laid(call: &mut Call) -> Result<Aim, Stop> {
    Ok(Aim::new(call.next::<f32>()? % 360.0, call.next::<Option<f32>>()?.unwrap_or(1.0)))
}

fn weapon(world: &World, id: Id) -> Result<(&Fort, &Device), Refusal> {
    let found = world.device(id).ok_or(Refusal::NotFound)?;
    found.1.gun.as_ref().map(|_| found).ok_or(Refusal::NotAWeapon)
}

fn aim(call: &mut Call) -> Answer {
    let (id, target, options) = (call.next()?, call.next::<Vec2>()?, call.options(&["high", "elevation"])?);
    let (high, elevation) =
        (options.get::<Option<bool>>("high", call)?, options.get::<Option<f32>>("elevation", call)?);
    let world = call.world();
    let (fort, device) = weapon(&world, id)?;
    let rules = fort.rules();
    let (weapon, offset) = (rules.weapon(device.kind), target - device.centre(&rules[device.kind]));
    let possible = |aim: &Aim| weapon.can_aim(*aim);
    let aim = match (elevation, high) {
        (Some(elevation), _) => weapon.solve_at(rules, offset, elevation).filter(possible),
        (None, Some(high)) => weapon.solve(rules, offset, high).filter(possible),
        (None, None) => weapon.aim_at(rules, offset),
    };
    call.found(aim.map(|aim| classes::aim(call.lua, aim)))
}
