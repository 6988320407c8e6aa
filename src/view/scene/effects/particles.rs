//! Sparks, splinters and smoke. Each particle's place is worked out from its age, so nothing is kept between frames.

use glam::{Vec2, vec2};

use super::Effect;
use crate::view::paint::{Colour, Painter};
use crate::view::scene::random::ArtRandom;

/// How far a particle has gone after `age` seconds, for each metre a second at which it set out against `drag`.
fn coasted(age: f32, drag: f32) -> f32 {
    (1.0 - (-drag * age).exp()) / drag
}

/// What is left when something breaks: its face, its shadow and its bright edge.
pub type Chips = [Colour; 3];

pub const WOOD_CHIPS: Chips = [Colour::hex(0xc4864c), Colour::hex(0x2a1820), Colour::hex(0xffd9a0)];
pub const METAL_CHIPS: Chips = [Colour::hex(0x7583a8), Colour::hex(0x232839), Colour::hex(0xe9eefb)];
pub const EARTH_CHIPS: Chips = [Colour::hex(0x5b4450), Colour::hex(0x211828), Colour::hex(0x8d7078)];

impl Effect<'_> {
    /// Streaks of light that fly about `reach` metres, more of them towards `bias`.
    pub fn sparks(&self, painter: &mut Painter, count: usize, reach: f32, bias: Vec2, colour: Colour) {
        const LIFE: f32 = 0.5;
        let mut random = self.random(1);
        let (head, tail) = (coasted(self.age + 0.02, 7.0), coasted((self.age - 0.04).max(0.0), 7.0));
        for _ in 0..if self.age < LIFE { count } else { 0 } {
            let velocity = (random.direction() + bias) * reach * random.range(3.0, 8.0);
            let left = 1.0 - self.age / (LIFE * random.range(0.5, 1.0));
            let start = self.at - Vec2::Y * 3.0 * self.age * self.age;
            painter.streak(start + velocity * tail, start + velocity * head, 0.08, colour.alpha(2.0 * left));
        }
    }

    /// Tumbling pieces, thrown from anywhere within `along` of the effect's place.
    pub fn splinters(&self, painter: &mut Painter, count: usize, speed: f32, along: Vec2, [face, shadow, edge]: Chips) {
        const LIFE: f32 = 1.7;
        let mut random = self.random(2);
        if self.age >= LIFE {
            return;
        }
        let (flown, fallen) = (coasted(self.age, 1.8), 4.0 * self.age * self.age);
        let floor = self.terrain.below(self.at + Vec2::Y * 0.5).map_or(f32::MIN, |ground| ground.y);
        for _ in 0..count {
            let velocity = (random.direction() + Vec2::Y * 0.35) * speed * random.range(0.3, 1.0);
            let centre = self.at + along * random.spread(1.0) + velocity * flown - Vec2::Y * fallen;
            let size = ((LIFE * random.range(0.5, 1.0) - self.age) * 4.0).min(1.0);
            let (half, colour) = (random.range(0.12, 0.45) * size, random.pick(&[face, shadow, shadow.mix(face, 0.5)]));
            let (angle, thickness) = (random.spread(3.0) + random.spread(12.0) * self.age, 0.08 * size);
            if size > 0.0 && centre.y > floor {
                painter.at(centre, angle, |painter| {
                    painter.polygon(
                        &[(-half, -thickness), (half * 0.6, -thickness), (half, thickness), (-half * 0.7, thickness)],
                        colour,
                    );
                    painter.line((-half * 0.7, thickness), (half, thickness), 0.03, edge);
                });
            }
        }
    }

    /// A cloud that billows out to about `radius`, rises and thins over `life` seconds.
    pub fn cloud(&self, painter: &mut Painter, radius: f32, life: f32, colour: Colour) {
        let (mut random, spent) = (self.random(3), self.age / life);
        let spread = 4.0 * coasted(self.age + 0.02, 4.0);
        for _ in 0..if spent < 1.0 { 4 + (radius * 2.5).min(12.0) as usize } else { 0 } {
            let drift = vec2(0.35, random.range(0.4, 1.3)) * self.age * radius.sqrt();
            let centre = self.at + random.direction() * radius * random.range(0.2, 0.85) * spread + drift;
            painter.soft(
                centre,
                radius * random.range(0.7, 1.1) * (0.6 * spread + 0.7 * spent + 0.2),
                colour.alpha((1.0 - spent).powf(1.5)),
            );
        }
    }

    /// A ring of light that spreads to `radius` and fades in `life` seconds.
    pub fn ripple(&self, painter: &mut Painter, radius: f32, life: f32, colour: Colour) {
        let left = 1.0 - self.age / life;
        if (0.0..=1.0).contains(&left) {
            let reach = radius * (1.0 - 0.85 * left * left);
            painter.ring(self.at, reach, (0.04 + radius * 0.01) * left, colour.light(left));
            painter.ring(self.at, reach * 0.94, radius * 0.1, colour.light(left * left * 0.16));
        }
    }

    /// A glow that dies away in `life` seconds.
    pub fn flash(&self, painter: &mut Painter, radius: f32, life: f32, colour: Colour) {
        if self.age < life {
            painter.soft(self.at, radius, colour.light(self.palette.glow * (1.0 - self.age / life).powi(2)));
        }
    }
}

/// Particles that a lasting source gives off every `1 / rate` seconds and that live for `life`.
/// Yields each one's own random stream and the share of its life that is spent, oldest first.
pub fn stream(seed: u64, seconds: f32, rate: f32, life: f32) -> impl Iterator<Item = (ArtRandom, f32)> {
    let now = seconds * rate + (seed % 97) as f32 / 97.0;
    let born = (now - life * rate).ceil() as i64..=now.floor() as i64;
    born.map(move |index| (ArtRandom::new(seed.rotate_left(24) ^ index as u64), (now - index as f32) / (life * rate)))
}
