//! Flames and the smoke above them, which last as long as something burns.

use std::f32::consts::PI;

use glam::{Vec2, vec2};

use super::particles::stream;
use crate::view::paint::{Colour, Painter};
use crate::view::scene::palette::{ENERGY, Palette};
use crate::view::scene::random::{ArtRandom, wave};

const TONGUE_LAYERS: [(Colour, f32); 3] =
    [(Colour::hex(0xe2381c), 1.0), (Colour::hex(0xff8c22), 0.7), (Colour::hex(0xffe07a), 0.38)];

/// A fire along the line between `ends`.
pub struct Fire {
    pub ends: [Vec2; 2],
    /// The height of the tallest flame.
    pub height: f32,
    pub seed: u64,
    pub seconds: f32,
}

impl Fire {
    fn middle(&self) -> Vec2 {
        (self.ends[0] + self.ends[1]) / 2.0
    }

    pub fn flames(&self, painter: &mut Painter, palette: &Palette) {
        let flicker = 1.0 + 0.2 * wave(self.seed, self.seconds * 9.0);
        painter.soft(
            self.middle() + Vec2::Y * 0.5,
            self.height * 2.0,
            Colour::hex(0xff4a12).light(0.26 * flicker * palette.glow),
        );
        let close = painter.scale() > 9.0;
        let tongues = if close { 4 } else { 2 };
        for (colour, share) in TONGUE_LAYERS {
            let mut random = ArtRandom::new(self.seed);
            for tongue in 0..tongues {
                let along = (tongue as f32 + 0.5 + random.spread(0.25)) / tongues as f32;
                let leap = 0.82 + 0.28 * wave(self.seed + tongue, self.seconds * 5.0);
                let height = self.height * leap * (1.0 - (along - 0.5).abs() * 0.9) * share;
                let foot = self.ends[0].lerp(self.ends[1], along) - Vec2::Y * 0.12;
                let size = vec2((0.07 + 0.34 * share) * (self.height / 1.8).min(1.0), height);
                self::tongue(
                    painter,
                    foot,
                    size,
                    random.range(0.0, 6.0) - self.seconds * 11.0,
                    if close { 7 } else { 3 },
                    colour,
                );
            }
        }
        for (mut random, spent) in stream(self.seed, self.seconds, if close { 5.0 } else { 1.0 }, 1.3) {
            let drift = vec2(
                random.spread(0.8) + spent + 0.2 * (spent * 9.0).sin(),
                self.height * (0.4 + spent * random.range(1.2, 2.2)),
            );
            painter.disc(self.middle() + drift, 0.05, Colour::hex(0xffc66a).alpha(2.0 * (1.0 - spent)));
        }
    }

    pub fn smoke(&self, painter: &mut Painter, palette: &Palette) {
        for (mut random, spent) in stream(self.seed, self.seconds, 2.5, 4.0) {
            let drift = vec2(3.0 * spent * spent + random.spread(0.3 + 1.2 * spent), self.height * (0.5 + 5.5 * spent));
            let colour = Colour::hex(0xb8482c)
                .mix(palette.smoke, spent * 6.0)
                .alpha(0.5 * (1.0 - spent) * (spent * 10.0).min(1.0));
            painter.soft(self.middle() + drift, self.height * (0.55 + 1.3 * spent) * random.range(0.8, 1.2), colour);
        }
    }
}

/// One flame of half-width and height `size`, which leans downwind and waves with `phase`.
fn tongue(painter: &mut Painter, foot: Vec2, size: Vec2, phase: f32, steps: usize, colour: Colour) {
    let rib = |step: usize| {
        let up = step as f32 / steps as f32;
        let spine = foot + vec2(up * (0.2 * up * size.y + 0.13 * (up * 6.0 + phase).sin()), up * size.y);
        let half = Vec2::X * size.x * (PI * (0.16 + 0.84 * up)).sin() * (1.0 - 0.55 * up);
        (spine - half, spine + half)
    };
    let mut below = rib(0);
    for step in 1..=steps {
        let above = rib(step);
        painter.shaded([below.0, below.1, above.1, above.0], [colour; 4]);
        below = above;
    }
}

/// Thin smoke from a badly hurt device.
pub fn smoulder(painter: &mut Painter, palette: &Palette, at: Vec2, seed: u64, seconds: f32) {
    for (mut random, spent) in stream(seed, seconds, 4.0, 2.0) {
        let centre = at + vec2(spent * spent + random.spread(0.3), 3.0 * spent);
        painter.soft(centre, 0.4 + 0.9 * spent, palette.smoke.alpha(3.3 * spent * (1.0 - spent).powi(2)));
        if spent < 0.08 {
            painter.soft(at + random.direction() * 0.4, 0.35, Colour::hex(0xffd27a).light(random.unit()));
        }
    }
}

/// Small green crosses that rise from whatever is being repaired.
pub fn repair_sparkle(painter: &mut Painter, [from, to]: [Vec2; 2], seed: u64, seconds: f32) {
    for (mut random, spent) in stream(seed, seconds, 1.5, 0.9) {
        let centre = from.lerp(to, random.unit()) + Vec2::Y * spent * 0.8;
        for arm in [Vec2::X * 0.17, Vec2::Y * 0.17] {
            painter.line(centre - arm, centre + arm, 0.1, ENERGY.alpha(2.0 * (1.0 - spent)));
        }
    }
}
