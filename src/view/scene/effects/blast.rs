//! Explosions, from a burst of flak to the death of a reactor.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Effect;
use super::particles::METAL_CHIPS;
use crate::view::paint::{Colour, Painter, polar};
use crate::view::scene::palette::{SPARK_BLUE, WHITE};

const FIRELIGHT: Colour = Colour::hex(0xff6a24);
const SPARK: Colour = Colour::hex(0xffd27a);

/// A fireball's layers from the outside in: colour, size, and the share of its life at which each has burnt away.
const FLAME_LAYERS: [(Colour, f32, f32); 5] = [
    (Colour::hex(0xa52f2b), 0.96, 0.92),
    (Colour::hex(0xee5522), 0.84, 0.86),
    (Colour::hex(0xff9a2e), 0.66, 0.76),
    (Colour::hex(0xffdc78), 0.48, 0.62),
    (Colour::hex(0xfffbe8), 0.3, 0.48),
];

fn fireball_seconds(radius: f32) -> f32 {
    0.55 + 0.17 * radius.min(5.0)
}

impl Effect<'_> {
    /// The smoke and light round a fireball of about `radius`.
    pub fn haze(&self, painter: &mut Painter, radius: f32) {
        self.cloud(painter, radius * 1.5, 2.8, self.palette.smoke.mix(self.palette.fog, 0.16).alpha(0.46));
        self.flash(painter, radius * 4.5, fireball_seconds(radius), FIRELIGHT.alpha(0.4));
    }

    /// A fireball of about `radius`, with its shock wave and sparks.
    pub fn blast(&self, painter: &mut Painter, radius: f32) {
        // From afar it is drawn a little larger, so that it still tells.
        let (life, radius) = (fireball_seconds(radius), radius * painter.pixels(22.0).clamp(1.0, 1.3));
        self.ripple(painter, radius * 2.3, 0.45, Colour::hex(0xffe9c8).alpha(0.5));
        if self.age < life {
            self.fireball(painter, radius, self.age / life);
        }
        self.flash(painter, radius * 1.6, 0.25, Colour::hex(0xffd090));
        self.sparks(painter, 8 + (radius * 6.0).min(30.0) as usize, radius * 2.4, Vec2::ZERO, SPARK);
    }

    fn fireball(&self, painter: &mut Painter, radius: f32, spent: f32) {
        const ARMS: usize = 7;
        const LOBES: usize = 4;
        let mut random = self.random(4);
        let swell = radius * (1.05 - 0.75 * (-spent * 14.0).exp() + 0.15 * spent);
        let centre = self.at + Vec2::Y * radius * 0.5 * spent * spent;
        let mut lobes = [(Vec2::ZERO, 0.0); ARMS * LOBES];
        for (arm, lobes) in lobes.chunks_mut(LOBES).enumerate() {
            let (angle, length) = (TAU * arm as f32 / ARMS as f32 + random.spread(0.3), random.range(0.65, 1.3));
            for (step, lobe) in lobes.iter_mut().enumerate() {
                let out = (step + 1) as f32 / LOBES as f32;
                *lobe = (
                    polar(Vec2::ZERO, length * out, angle + random.spread(0.22)),
                    (0.52 - 0.3 * out) * random.range(0.8, 1.2),
                );
            }
        }
        let soot = self.palette.smoke.mix(Colour::hex(0x5a2030), 0.45 * (1.0 - spent)).alpha(3.0 * (1.0 - spent));
        for (offset, size) in lobes {
            painter.disc(centre + offset * swell * 1.05, size * swell * 1.12 * (1.0 - spent.powi(4)), soot);
        }
        for (layer, (colour, share, end)) in FLAME_LAYERS.into_iter().enumerate() {
            let left = 1.0 - (spent / end).powi(3);
            // The outermost cools into the smoke, or it would linger alone as a red blot.
            let colour = if layer == 0 { colour.mix(soot, (3.0 * spent - 1.3).clamp(0.0, 1.0)) } else { colour };
            for (offset, size) in lobes.into_iter().filter(|_| left > 0.0) {
                let jitter = Vec2::new(random.spread(0.05), -0.1 * (1.0 - share));
                painter.disc(
                    centre + (offset * share * left.sqrt() + jitter) * swell,
                    size * share * swell * left.sqrt(),
                    colour,
                );
            }
            if layer == 0 && spent < 0.3 {
                self.spikes(painter, 7, swell * 2.0 * (1.0 - (spent / 0.3).powi(3)), 0.16, Colour::hex(0xffb23e));
            }
        }
    }

    /// A ragged star whose notches are `waist` of its `radius`.
    fn spikes(&self, painter: &mut Painter, points: usize, radius: f32, waist: f32, colour: Colour) {
        let turn = self.random(5).unit() * TAU;
        painter.star(self.at, 2 * points, colour, |corner| {
            let reach = if corner % 2 == 1 { self.random(corner as u64).range(0.65, 1.1) } else { waist };
            polar(self.at, radius * reach, turn + TAU * corner as f32 / (2 * points) as f32)
        });
    }

    /// A sharp burst with no fireball: flak, or a shell that was shot down.
    pub fn burst(&self, painter: &mut Painter, radius: f32) {
        const LIFE: f32 = 0.3;
        self.cloud(painter, radius * 1.3, 1.8, self.palette.smoke.alpha(0.55));
        self.flash(painter, radius * 2.8, 0.5, Colour::hex(0xff8a3a).alpha(0.6));
        self.sparks(painter, 18, radius * 2.0, Vec2::ZERO, Colour::hex(0xffe0a0));
        if self.age < LIFE {
            let size = radius * (0.6 + self.age * 10.0).min(1.1) * (1.0 - (self.age / LIFE).powi(3));
            for (colour, share) in [(Colour::hex(0xff8a2a), 1.0), (Colour::hex(0xffe08a), 0.68), (WHITE, 0.36)] {
                self.spikes(painter, 8, size * share, 0.42, colour);
            }
        }
    }

    /// A shock that reaches `radius`.
    pub fn discharge(&self, painter: &mut Painter, radius: f32) {
        self.flash(painter, 1.6 * radius, 0.6, SPARK_BLUE.alpha(0.3));
        self.ripple(painter, radius, 0.7, SPARK_BLUE);
        let mut random = self.random(12);
        for arc in 1..=4 {
            Effect { seed: self.seed ^ arc, ..*self }.arc(painter, self.at + random.direction() * radius, 0.4);
        }
    }

    /// Rays of the reactor's own light, a white flash, and a chain of explosions that climbs.
    pub fn meltdown(&self, painter: &mut Painter, glow: Colour) {
        let mut random = self.random(6);
        self.flash(painter, 46.0, 2.2, glow.alpha(0.35));
        for _ in 0..12 {
            let tip = self.at + random.direction() * random.range(14.0, 34.0) * (0.3 + self.age * 3.0).min(1.0);
            let light = glow.mix(WHITE, 0.5).light(0.7 - self.age * random.range(0.5, 1.0));
            painter.soft_line(self.at, tip, random.range(0.8, 2.6), [light, Colour::CLEAR]);
        }

        self.blast(painter, 4.4);
        for link in 0..7 {
            let step = link as f32;
            let at = self.at + random.direction() * random.range(2.5, 5.5) + Vec2::Y * (1.5 + step * 0.9);
            let radius = random.range(1.7, 3.0);
            // Each runs a little fast, so that the last has cleared when the event is forgotten.
            let age = (self.age - 0.15 - 0.14 * step) * 1.5;
            if age >= 0.0 {
                Effect { at, age, seed: self.seed ^ (1 + link), ..*self }.blast(painter, radius);
            }
        }

        self.splinters(painter, 40, 38.0, Vec2::ZERO, METAL_CHIPS);
        self.ripple(painter, 30.0, 1.1, glow.mix(WHITE, 0.4));
        self.ripple(painter, 17.0, 1.4, glow);
        self.flash(painter, 22.0, 0.3, WHITE);
    }
}
