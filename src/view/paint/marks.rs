//! Marks that the interface lays over the world: dashed lines, dotted paths and selection brackets.

use glam::{Vec2, vec2};

use super::{Colour, Painter};

const SHADOW: Colour = Colour::hex(0x0f1020);

impl Painter {
    /// A line of dashes that repeat about every `period`.
    pub fn dashed(&mut self, from: Vec2, to: Vec2, width: f32, period: f32, colour: Colour) {
        let count = (from.distance(to) / period).round().clamp(1.0, 1000.0);
        for dash in 0..count as usize {
            let at = |offset: f32| from.lerp(to, (dash as f32 + offset) / count);
            self.line(at(0.2), at(0.8), width, colour);
        }
    }

    /// A dot on each point, fading towards the last, and rimmed so that it shows against any sky.
    pub fn dots(&mut self, points: &[Vec2], radius: f32, colour: Colour) {
        for (index, &point) in points.iter().enumerate() {
            let strength = (1.35 - 1.2 * index as f32 / points.len() as f32).min(1.0);
            self.disc(point, radius * 1.4, SHADOW.alpha(0.3 * strength));
            self.disc(point, radius, colour.alpha(strength));
        }
    }

    /// Four corners round the box from `min` to `max`.
    pub fn brackets(&mut self, min: Vec2, max: Vec2, width: f32, colour: Colour) {
        let (centre, half) = ((min + max) / 2.0, (max - min) / 2.0);
        let arm = half.min_element() * 0.4;
        for side in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)] {
            let corner = centre + half * side;
            self.line(corner + vec2(side.x * width / 2.0, 0.0), corner - vec2(side.x * arm, 0.0), width, colour);
            self.line(corner, corner - vec2(0.0, side.y * arm), width, colour);
        }
    }
}
