//! Effects. Each is a function of one event and its age, or of something in the world and the clock.

mod blast;
mod fire;
mod lingering;
mod particles;
mod projectiles;
mod scripted;
mod shots;
mod trails;

use glam::{Vec2, vec2};

pub use fire::{Fire, repair_sparkle, smoulder};
pub use trails::trails;

use super::palette::{SCAFFOLD, WHITE};
use super::random::wave;
use super::{ArtRandom, DeviceLook, EVENT_TICKS, MaterialLook, Moment, Palette};
use crate::sim::time::ticks;
use crate::sim::{Cause, Event, EventKind, Rules, Terrain, What};
use crate::view::camera::Camera;
use crate::view::paint::{Colour, Painter};
use particles::{Chips, EARTH_CHIPS, METAL_CHIPS, WOOD_CHIPS};

const SHIELD_LIGHT: Colour = Colour::hex(0xbff2ff);
/// A fireball's size against the reach of its damage.
const FIREBALL_SHARE: f32 = 0.72;
/// In a barrage only the newest events are drawn, which bounds a frame's cost.
const MOST_EFFECTS: usize = 500;

/// Something that happened at one place, a while ago.
#[derive(Clone, Copy)]
struct Effect<'a> {
    at: Vec2,
    /// In seconds.
    age: f32,
    seed: u64,
    palette: &'a Palette,
    terrain: &'a Terrain,
}

/// Paints shots in flight and the effects of recent events, in metres.
pub fn draw(painter: &mut Painter, moment: &Moment, camera: &Camera, palette: &Palette) {
    let shows = |(event, age): &(&Event, f32)| {
        *age < lasts(event)
            && (matches!(event.kind, EventKind::Beam | EventKind::Effect)
                || camera.sees(event.at, 14.0 + 6.0 * blast_radius(event)))
    };
    let mut shown: Vec<(&Event, f32)> = moment.recent(EVENT_TICKS).rev().filter(shows).take(MOST_EFFECTS).collect();
    // Oldest first, and fireballs over the splinters that they throw.
    shown.reverse();
    shown.sort_by_key(|(event, _)| event.kind == EventKind::Blast);
    shots::marks(painter, moment);
    lingering::tethers(painter, moment);
    lingering::clouds(painter, moment, camera, palette);
    projectiles::draw(painter, moment, camera);
    let effect = |event: &Event, age: f32| {
        let seed = ArtRandom::at(event.at).seed() ^ u64::from(event.tick);
        Effect { at: event.at, age, seed, palette, terrain: moment.world.map().terrain() }
    };
    // All the haze goes first, or in a salvo each blast's would wash out the fireballs before it.
    for &(event, age) in
        shown.iter().filter(|(event, _)| blast_look(moment.world.rules(), event) == Some(BlastLook::Fireball))
    {
        effect(event, age).haze(painter, event.amount * FIREBALL_SHARE);
    }
    for (event, age) in shown {
        effect(event, age).show(painter, event, moment);
    }
}

/// How many seconds an event's effect can be seen for.
pub(super) fn lasts(event: &Event) -> f32 {
    match event.kind {
        EventKind::Blast | EventKind::DeviceDestroyed | EventKind::Effect => 3.0,
        EventKind::Fired | EventKind::Hit if matches!(cause(event), Some(Cause::Bullet | Cause::Beam)) => 0.5,
        EventKind::Fired
        | EventKind::Hit
        | EventKind::Intercepted
        | EventKind::StrutDestroyed
        | EventKind::Extinguished => 1.8,
        EventKind::Built | EventKind::Moved | EventKind::Reflected | EventKind::ShieldDropped => 0.5,
        EventKind::Beam => 0.25,
        _ => 0.0,
    }
}

fn cause(event: &Event) -> Option<Cause> {
    event.blame.map(|blame| blame.cause)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlastLook {
    Fireball,
    /// Of a shell that is made to burst beside other shells.
    Airburst,
    Smoke,
    Shock,
}

/// How an event looks and sounds, if it is a blast.
pub fn blast_look(rules: &Rules, event: &Event) -> Option<BlastLook> {
    let weapon = if let Some(What::Device(kind)) = event.what { rules[kind].weapon.as_ref() } else { None };
    (event.kind == EventKind::Blast).then_some(match weapon {
        Some(weapon) if weapon.fuse > 0.0 => BlastLook::Airburst,
        Some(weapon) if weapon.blast.smoke_seconds > 0.0 => BlastLook::Smoke,
        Some(weapon) if weapon.blast.disable_seconds > 0.0 => BlastLook::Shock,
        _ => BlastLook::Fireball,
    })
}

fn blast_radius(event: &Event) -> f32 {
    if event.kind == EventKind::Blast { event.amount } else { 0.0 }
}

/// What comes off a thing when it is struck.
fn chips(rules: &Rules, what: Option<What>) -> Chips {
    match what {
        None => EARTH_CHIPS,
        Some(What::Material(material)) if MaterialLook::named(&rules[material].look).is_metal() => METAL_CHIPS,
        Some(What::Material(_)) => WOOD_CHIPS,
        Some(What::Device(kind)) if DeviceLook::named(&rules[kind].look) == DeviceLook::Sandbags => WOOD_CHIPS,
        Some(What::Device(_)) => METAL_CHIPS,
    }
}

impl Effect<'_> {
    /// A stream for one part of the effect, which runs the same way at every age.
    fn random(&self, part: u64) -> ArtRandom {
        ArtRandom::new(self.seed ^ part.wrapping_mul(0x2545_f491_4f6c_dd1d))
    }

    fn show(&self, painter: &mut Painter, event: &Event, moment: &Moment) {
        let rules = moment.world.rules();
        let device = if let Some(What::Device(kind)) = event.what { Some(&rules[kind]) } else { None };
        let (to, dust) = (event.to.unwrap_or(event.at), self.palette.fog.mix(self.palette.smoke, 0.45));
        match (event.kind, device) {
            (EventKind::Effect, _) => self.scripted(painter, event),
            (EventKind::Fired, Some(kind)) if event.id.is_some() => self.muzzle(painter, kind, to.normalize_or_zero()),
            (EventKind::Beam, Some(kind)) => {
                let is_its_start =
                    |(other, _): (&Event, f32)| other.kind == EventKind::Reflected && other.at == event.at;
                self.beam(painter, kind, to, moment.recent(ticks(lasts(event))).any(is_its_start));
            }
            (EventKind::Blast, Some(kind)) if kind.vital => {
                let fallen =
                    |(other, _): &(&Event, f32)| other.kind == EventKind::DeviceDestroyed && other.at == event.at;
                let owner = moment.recent(EVENT_TICKS).rfind(fallen).and_then(|(other, _)| other.slot);
                self.meltdown(painter, moment.livery(owner).glow);
            }
            (EventKind::Blast, _) => match blast_look(rules, event) {
                Some(BlastLook::Airburst) => self.burst(painter, event.amount * 0.28),
                Some(BlastLook::Smoke) => self.flash(painter, 2.0, 0.2, WHITE),
                Some(BlastLook::Shock) => self.discharge(painter, event.amount),
                _ => self.blast(painter, event.amount * FIREBALL_SHARE),
            },
            (EventKind::Moved, _) => Self { at: to, ..*self }.cloud(painter, 0.9, 0.5, dust.alpha(0.5)),
            (EventKind::Intercepted, _) => self.burst(painter, 1.0),
            (EventKind::Hit, _) => self.impact(painter, event, chips(rules, event.what), dust),
            (EventKind::Reflected, _) => self.shield_ripple(painter, to.normalize_or_zero()),
            (EventKind::ShieldDropped, _) => self.sparks(painter, 12, 2.0, Vec2::ZERO, SHIELD_LIGHT),
            (EventKind::Extinguished, _) => self.cloud(painter, 0.9, 1.8, WHITE.alpha(0.35)),
            (EventKind::Built, _) => self.finished(painter, device.map_or(0.0, |kind| kind.radius)),
            (EventKind::StrutDestroyed | EventKind::DeviceDestroyed, _) => {
                let middle = Self { at: (event.at + to) / 2.0, ..*self };
                middle.wreck(painter, event, (to - event.at) / 2.0, chips(rules, event.what), dust);
            }
            _ => {}
        }
    }

    fn impact(&self, painter: &mut Painter, event: &Event, chips: Chips, dust: Colour) {
        let back = -event.to.unwrap_or_default().normalize_or_zero();
        match cause(event) {
            Some(Cause::Beam) => self.sparks(painter, 2, 2.2, back, Colour::hex(0xffc2d6)),
            Some(Cause::Bullet) => {
                self.flash(painter, 0.9, 0.12, Colour::hex(0xffd090));
                self.cloud(painter, 0.35, 0.5, dust.alpha(0.5));
                self.sparks(painter, 4, 0.9, back, chips[2]);
            }
            _ => self.splinters(painter, 12, 15.0, Vec2::ZERO, chips),
        }
    }

    /// A strut that reached `half` to either side, or a device, goes to pieces.
    fn wreck(&self, painter: &mut Painter, event: &Event, half: Vec2, chips: Chips, dust: Colour) {
        let speed = match cause(event) {
            Some(Cause::Sold) => return self.cloud(painter, 0.8, 0.6, dust.alpha(0.5)),
            Some(Cause::Blast | Cause::Impact) => 15.0,
            _ => 4.0,
        };
        self.cloud(painter, 0.9, 1.6, dust.alpha(0.3));
        self.splinters(painter, if painter.scale() > 8.0 { 8 } else { 3 }, speed, half, chips);
        if event.kind == EventKind::DeviceDestroyed {
            self.burst(painter, 1.1);
        }
    }

    fn finished(&self, painter: &mut Painter, radius: f32) {
        self.flash(painter, 1.3 + radius, 0.4, SCAFFOLD.alpha(0.5));
        if radius > 0.0 {
            self.ripple(painter, radius + 1.0, 0.45, SCAFFOLD);
        }
    }

    /// Arcs that spread from a shield in the direction that it sent the shot.
    fn shield_ripple(&self, painter: &mut Painter, outward: Vec2) {
        let (spent, angle) = (self.age / 0.5, outward.to_angle());
        self.flash(painter, 2.2, 0.3, Colour::hex(0x2a8cff).alpha(0.3));
        painter.arc(
            self.at,
            0.3 + 2.4 * spent,
            [angle - 1.35, angle + 1.35],
            0.05,
            SHIELD_LIGHT.alpha(self.random(7).range(0.2, 1.0) * (1.0 - spent)),
        );
        self.sparks(painter, 3, 1.6, outward, SHIELD_LIGHT);
    }
}

/// How far explosions have knocked the view aside, in metres.
pub fn shake(moment: &Moment, camera: &Camera) -> Vec2 {
    const SECONDS: f32 = 0.6;
    const MOST_PIXELS: f32 = 12.0;
    let jolt = |(event, age): (&Event, f32)| {
        let nearness = (1.2 - event.at.distance(camera.centre) * camera.scale / camera.viewport.w).clamp(0.0, 1.0);
        blast_radius(event) * nearness * (1.0 - age / SECONDS).max(0.0).powi(2)
    };
    let metres = 0.05
        * moment
            .recent(ticks(SECONDS))
            .filter(|(event, _)| blast_look(moment.world.rules(), event) == Some(BlastLook::Fireball))
            .map(jolt)
            .sum::<f32>();
    let phase = moment.seconds() * 28.0;
    vec2(wave(1, phase), wave(2, phase)) * metres.min(MOST_PIXELS / camera.scale)
}
