//! Muzzle flashes, beams, and the sniper's mark.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::Effect;
use crate::sim::DeviceType;
use crate::sim::time::{TICK_SECONDS, seconds};
use crate::view::paint::{Colour, Painter};
use crate::view::scene::palette::{INK, LASER, WHITE};
use crate::view::scene::{DeviceLook, Moment};

pub(super) const FLAME: [(Colour, f32); 3] =
    [(Colour::hex(0xff8a2a), 1.0), (Colour::hex(0xffd873), 0.76), (WHITE, 0.48)];

/// How far from its pivot a weapon's barrel ends, and the size of its flash.
pub(super) fn muzzle_of(kind: &DeviceType) -> (f32, f32) {
    let look = DeviceLook::named(&kind.look);
    let (length, flash) = match look {
        DeviceLook::Cannon => (2.7, 1.1),
        DeviceLook::Howitzer => (1.8, 1.1),
        DeviceLook::ChainShot | DeviceLook::Harpoon => (1.7, 0.6),
        DeviceLook::Mortar | DeviceLook::Incendiary | DeviceLook::Cluster | DeviceLook::Smoke => (1.1, 0.55),
        DeviceLook::Bouncer | DeviceLook::Shock | DeviceLook::Plasma | DeviceLook::Interceptor => (1.2, 0.0),
        DeviceLook::Railgun => (2.2, 0.0),
        DeviceLook::Sniper => (1.6, 0.42),
        DeviceLook::Missiles => (0.7, 0.4),
        DeviceLook::Flak => (1.3, 0.42),
        DeviceLook::Laser => (2.35, 0.0),
        _ => (1.35, 0.26),
    };
    (length * look.size_for(kind), flash)
}

impl Effect<'_> {
    pub fn muzzle(&self, painter: &mut Painter, kind: &DeviceType, direction: Vec2) {
        let (length, size) = muzzle_of(kind);
        let (mouth, life) = (self.at + direction * length, 0.05 + 0.2 * size);
        let ahead = Self { at: mouth + direction * size * 1.2, ..*self };
        if size > 0.5 {
            ahead.cloud(painter, size * 1.5, 1.7, self.palette.smoke.mix(self.palette.trail, 0.55).alpha(0.55));
            ahead.sparks(painter, 8, size * 2.5, direction * 1.5, FLAME[1].0);
        }
        ahead.flash(painter, size * 4.6, life * 1.6, Colour::hex(0xff8a30).alpha(0.6));
        if self.age < life && size > 0.0 {
            let size = size * (1.0 - (self.age / life).powi(3)) * self.random(8).range(0.85, 1.15);
            painter.along(mouth, direction, |painter| {
                for (colour, share) in FLAME {
                    painter.scaled(size * share, |painter| flash_shape(painter, colour));
                }
            });
        }
    }

    /// One round of a beam, which shows until the next takes its place.
    pub fn beam(&self, painter: &mut Painter, kind: &DeviceType, to: Vec2, reflected: bool) {
        let round = kind.weapon.as_ref().map_or(TICK_SECONDS, |weapon| seconds(weapon.round_ticks()));
        if self.age > round + 1e-4 {
            return;
        }

        let barrel = if reflected { 0.0 } else { muzzle_of(kind).0.min(self.at.distance(to)) };
        let from = self.at + (to - self.at).normalize_or_zero() * barrel;
        let width =
            self.random(9).range(0.85, 1.15) * if reflected { 0.75 } else { 1.0 } * painter.pixels(9.0).max(1.0);
        painter.soft_line(from, to, 2.2 * width, [Colour::hex(0xff2a78).light(0.6 * self.palette.glow); 2]);
        painter.line(from, to, 0.3 * width, LASER.alpha(0.88));
        painter.line(from, to, 0.14 * width, Colour::hex(0xfff0f6));
        for end in [from, to] {
            painter.soft(end, 2.0 * width, LASER.light(0.7));
            painter.soft(end, 0.8 * width, WHITE);
        }
    }
}

fn flash_shape(painter: &mut Painter, colour: Colour) {
    for side in [-1.0, 1.0] {
        let half = [(0.5, 0.0), (0.0, 0.0), (0.0, 0.2), (0.55, 1.25), (0.7, 0.45), (1.9, 0.8), (1.6, 0.3), (3.8, 0.0)];
        painter.polygon(&half.map(|(x, y)| (x, y * side)), colour);
    }
}

/// A turning sight on each point that missiles will fly to.
pub fn marks(painter: &mut Painter, moment: &Moment) {
    let radius = painter.pixels(7.0).max(0.55);
    for (slot, mark) in moment.world.forts().iter().filter_map(|fort| Some((fort.slot, fort.mark?))) {
        for (width, colour) in [(0.3, INK.alpha(0.6)), (0.15, moment.livery(Some(slot)).colour)] {
            painter.ring(mark.at, radius, radius * width, colour);
            for arm in (0..4).map(|arm| Vec2::from_angle(arm as f32 * FRAC_PI_2 + moment.seconds()) * radius) {
                painter.line(mark.at + arm * 0.5, mark.at + arm * 1.5, radius * width, colour);
            }
        }
    }
}
