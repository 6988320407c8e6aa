//! The smoke behind shells and missiles, found by tracing each shot back from where it is, or from where it ended.

use glam::Vec2;

use crate::sim::time::{TICK_SECONDS, seconds, ticks};
use crate::sim::{Behaviour, DeviceTypeId, Event, EventKind, Id, Tick, What, World};
use crate::view::camera::Camera;
use crate::view::paint::{Colour, Painter};
use crate::view::scene::{ArtRandom, DeviceLook, Moment, Palette};

const LIFE_SECONDS: f32 = 1.3;
/// Only the newest are drawn, which bounds a frame's cost.
const MOST_TRAILS: usize = 64;

/// The last known state of a shot.
struct Track {
    kind: DeviceTypeId,
    /// The weapon that fired it, if that still stands: where it is, and where it points.
    muzzle: Option<(Vec2, Vec2)>,
    at: Vec2,
    velocity: Vec2,
    tick: Tick,
    /// How long it had flown.
    seconds: f32,
}

pub fn trails(painter: &mut Painter, moment: &Moment, camera: &Camera, palette: &Palette) {
    let (world, rules) = (moment.world, moment.world.rules());
    let flying = world.projectiles().iter().rev().filter(|shot| smokes(world, shot.kind)).map(|shot| {
        let (kind, at, velocity) = (shot.kind, shot.at, shot.velocity);
        Track {
            kind,
            muzzle: muzzle(world, shot.blame.source),
            at,
            velocity,
            tick: world.tick(),
            seconds: seconds(shot.age_ticks),
        }
    });
    let ended = moment.recent(ticks(LIFE_SECONDS)).rev().filter_map(|(event, _)| ended(world, event));
    let in_view = |track: &Track| camera.sees(track.at, track.velocity.length() * LIFE_SECONDS + 10.0);
    for track in flying.chain(ended).filter(in_view).take(MOST_TRAILS) {
        let strength = if DeviceLook::named(&rules[track.kind].look) == DeviceLook::Cannon { 0.25 } else { 1.0 };
        track.draw(painter, moment, palette.trail.alpha(strength));
    }
}

fn smokes(world: &World, kind: DeviceTypeId) -> bool {
    let smoky = |weapon: &crate::sim::Weapon| {
        matches!(weapon.behaviour, Behaviour::Shell | Behaviour::Missile)
            && weapon.fuse == 0.0
            // A trail is worked back from where a shot is now, which a bounce would put wrong.
            && weapon.bounces == 0
            && weapon.shot_image.is_empty()
    };
    world.rules()[kind].weapon.as_ref().is_some_and(smoky)
}

fn muzzle(world: &World, weapon: Option<Id>) -> Option<(Vec2, Vec2)> {
    let (_, device) = world.device(weapon?)?;
    Some((device.centre(&world.rules()[device.kind]), device.gun.as_ref()?.aim.direction()))
}

/// The shot that this event was the end of, if any.
fn ended(world: &World, event: &Event) -> Option<Track> {
    let (kind, muzzle) = match (event.kind, event.what) {
        // The event does not say which weapon fired the shot, and any of its kind in that fort will do.
        (EventKind::Intercepted, Some(What::Device(kind))) => {
            let devices = event.slot.and_then(|slot| world.fort(slot)).map_or(&[][..], |fort| &fort.devices);
            (kind, muzzle(world, devices.iter().find(|device| device.kind == kind).map(|device| device.id)))
        }
        (EventKind::Hit, _) => (event.blame?.weapon?, muzzle(world, event.blame?.source)),
        _ => return None,
    };
    let velocity = event.to.filter(|_| smokes(world, kind))?;
    let across = |(from, _): (Vec2, Vec2)| (event.at.x - from.x).abs() / velocity.x.abs().max(1.0);
    Some(Track { kind, muzzle, at: event.at, velocity, tick: event.tick, seconds: muzzle.map_or(f32::MAX, across) })
}

impl Track {
    fn draw(&self, painter: &mut Painter, moment: &Moment, colour: Colour) {
        let size = painter.pixels(11.0).clamp(1.0, 2.5);
        let (mut at, mut velocity) = (self.at, self.velocity);
        for back in 0..ticks(self.seconds.min(LIFE_SECONDS)).min(self.tick) {
            let (ahead, tick) = (at, self.tick - back);
            let spent = (moment.seconds() - seconds(tick)) / LIFE_SECONDS;
            if spent >= 1.0 {
                break;
            }
            let earlier = self.velocity_before(moment.world, velocity, self.seconds - seconds(back));
            at -= (earlier + velocity) * (TICK_SECONDS / 2.0);
            velocity = earlier;
            // The tick names the puff, so each keeps its shape as the shot moves on.
            let (mut random, spent) = (ArtRandom::new(tick.into()), spent.max(0.0));
            let (radius, opacity) = (size * (0.3 + 1.25 * spent), 0.72 * (1.0 - spent).powf(1.7));
            if back > 0 {
                painter.soft_line(at, ahead, radius * 1.7, [colour.alpha(opacity * 0.9); 2]);
            }
            let drift = Vec2::new(random.spread(0.5), random.spread(0.5) + 0.4 * spent) * spent.sqrt() * size;
            painter.soft(
                at + drift,
                radius * random.range(0.8, 1.45),
                colour.alpha(opacity * (0.15 + 1.6 * spent).min(0.6)),
            );
        }
    }

    /// Its velocity a tick before it had `velocity`, `flown` seconds into its flight.
    fn velocity_before(&self, world: &World, velocity: Vec2, flown: f32) -> Vec2 {
        let weapon = world.rules().weapon(self.kind);
        match self.muzzle {
            // A missile turns as hard as it can from the end of its boost until it is on course.
            Some((_, aim)) if weapon.behaviour == Behaviour::Missile => {
                let most = (flown - weapon.boost_seconds).clamp(0.0, 60.0) * weapon.turn_degrees.to_radians();
                let turned = aim.angle_between(self.velocity).min(most).max(-most);
                Vec2::from_angle(turned).rotate(aim) * self.velocity.length()
            }
            _ => velocity - weapon.fall(world.rules()) * TICK_SECONDS,
        }
    }
}
