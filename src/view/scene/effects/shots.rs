//! Muzzle flashes, shots in flight, beams, and the sniper's mark.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use super::Effect;
use crate::sim::time::{TICK_SECONDS, seconds};
use crate::sim::{Behaviour, DeviceType};
use crate::view::camera::Camera;
use crate::view::paint::{Colour, Painter};
use crate::view::scene::art::draw_shot;
use crate::view::scene::palette::{BRIGHT_STEEL, INK, LASER, PALE_STEEL, WHITE};
use crate::view::scene::random::scatter;
use crate::view::scene::{DeviceLook, Moment, images};

const FLAME: [(Colour, f32); 3] = [(Colour::hex(0xff8a2a), 1.0), (Colour::hex(0xffd873), 0.76), (WHITE, 0.48)];

/// How far from its pivot a weapon's barrel ends, and the size of its flash.
fn muzzle_of(kind: &DeviceType) -> (f32, f32) {
    let look = DeviceLook::named(&kind.look);
    let (length, flash) = match look {
        DeviceLook::Cannon => (2.7, 1.1),
        DeviceLook::Mortar => (1.1, 0.55),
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

pub fn projectiles(painter: &mut Painter, moment: &Moment, camera: &Camera) {
    let rules = moment.world.rules();
    // Shots stay large enough to follow when the whole map is in view.
    let size = painter.pixels(13.0).clamp(1.0, 3.0);
    for shot in moment.world.projectiles().iter().filter(|shot| camera.sees(shot.at, 16.0)) {
        let (kind, speed) = (&rules[shot.kind], shot.velocity.length().max(0.01));
        let (weapon, livery) = (rules.weapon(shot.kind), moment.livery(shot.blame.by));
        let (place, heading) =
            (shot.at - shot.velocity * moment.lag(), shot.velocity.try_normalize().unwrap_or(Vec2::X));
        if let Some(image) = images::named(moment.world.art(), &weapon.shot_image, Some(livery)) {
            painter.along(place, heading, |painter| draw_shot(painter, &image, weapon, heading.x < 0.0, size));
            continue;
        }
        // A large one, such as an aircraft that lacks its picture, may stand still and must still be seen.
        let size = size.max(weapon.shot_radius * 2.0);
        let flown = speed * (seconds(shot.age_ticks) - moment.lag()) - muzzle_of(kind).0;
        if flown < 0.0 && weapon.shot_radius == 0.0 {
            continue;
        }
        let (team, tail) = (livery.colour, |length: f32| Vec2::NEG_X * length.min(flown) / size);
        painter.along(place, heading, |painter| {
            painter.scaled(size, |painter| match (weapon.behaviour, DeviceLook::named(&kind.look)) {
                (Behaviour::Missile, _) => missile(painter, team, scatter(shot.id.0, shot.age_ticks.into())),
                (Behaviour::Shell, DeviceLook::Cannon) => slug(painter, tail(8.0)),
                (Behaviour::Shell, DeviceLook::Flak) => tracer(painter, tail(2.0), 0.16, Colour::hex(0xffb060)),
                (Behaviour::Shell, _) => shell(painter, team, tail(1.6)),
                (_, DeviceLook::Sniper) => tracer(painter, tail(14.0), 0.1, Colour::hex(0xeaf6ff)),
                _ => tracer(painter, tail(2.2), 0.1, Colour::hex(0xffe9a8)),
            });
        });
    }
}

fn tracer(painter: &mut Painter, tail: Vec2, width: f32, colour: Colour) {
    painter.soft_line(tail, Vec2::ZERO, width * 5.0, [Colour::CLEAR, Colour::hex(0xff8a30).alpha(0.45)]);
    painter.streak(tail, Vec2::ZERO, width, colour);
}

fn shell(painter: &mut Painter, team: Colour, tail: Vec2) {
    painter.streak(tail, Vec2::ZERO, 0.16, Colour::hex(0xffc070));
    painter.soft((-0.2, 0.0), 1.1, Colour::hex(0xffb060).light(0.4));
    painter.polygon(
        &[(-0.38, -0.2), (0.15, -0.2), (0.38, -0.13), (0.54, 0.0), (0.38, 0.13), (0.15, 0.2), (-0.38, 0.2)],
        INK,
    );
    painter.polygon(&[(-0.33, -0.14), (0.15, -0.14), (0.44, 0.0), (0.15, 0.14), (-0.33, 0.14)], PALE_STEEL);
    painter.rect((-0.33, -0.04), (0.5, 0.08), WHITE);
    painter.rect((-0.3, -0.15), (0.26, 0.3), team);
}

fn slug(painter: &mut Painter, tail: Vec2) {
    for (share, half, colour) in [(1.0, 0.26, Colour::hex(0xff7a2a).alpha(0.8)), (0.7, 0.1, Colour::hex(0xfffbe8))] {
        painter.shaded(
            [tail * share, Vec2::NEG_Y * half, Vec2::Y * half, tail * share],
            [Colour::CLEAR, colour, colour, Colour::CLEAR],
        );
    }
    painter.soft(Vec2::ZERO, 1.2, Colour::hex(0xff9a40).light(0.45));
    painter.polygon(&[(-0.2, -0.2), (0.35, -0.2), (0.75, 0.0), (0.35, 0.2), (-0.2, 0.2)], INK);
    painter.rect((-0.2, -0.2), (0.14, 0.4), Colour::hex(0xff9a2e));
    painter.rect((0.0, 0.07), (0.38, 0.06), PALE_STEEL);
}

fn missile(painter: &mut Painter, team: Colour, flicker: f32) {
    painter.soft((-0.8, 0.0), 1.3, Colour::hex(0xff9a40).light(0.55));
    for (colour, share) in FLAME {
        let (tip, half) = (-0.5 - (1.0 + 0.7 * flicker) * share, 0.17 * share);
        painter.polygon(&[(-0.45, 0.0), (-0.7, half), (tip, 0.0), (-0.7, -half)], colour);
    }
    painter.polygon(&[(-0.6, -0.3), (-0.1, 0.0), (-0.6, 0.3)], team);
    painter.line((-0.5, 0.0), (0.32, 0.0), 0.28, INK);
    painter.line((-0.47, 0.0), (0.3, 0.0), 0.19, BRIGHT_STEEL);
    painter.polygon(&[(0.3, -0.13), (0.66, 0.0), (0.3, 0.13)], team);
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
