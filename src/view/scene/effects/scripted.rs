//! The effects that a script asks for by name.

use glam::Vec2;

use super::{Effect, FIREBALL_SHARE};
use crate::sim::{self, Event};
use crate::view::paint::{Colour, Painter};
use crate::view::scene::palette::WHITE;

const BOLT: Colour = Colour::hex(0xbfd8ff);

impl Effect<'_> {
    pub(super) fn scripted(&self, painter: &mut Painter, event: &Event) {
        let Some(effect) = event.name.as_deref().and_then(|name| name.parse().ok()) else { return };
        let radius = event.amount.min(20.0) / 2.0;
        match effect {
            sim::Effect::Flash => self.flash(painter, 2.0 * radius, 0.4, Colour::hex(0xfff0d0)),
            sim::Effect::Smoke => self.cloud(painter, radius, 2.5, self.palette.smoke.alpha(0.6)),
            sim::Effect::Sparks => self.sparks(painter, 14, radius, Vec2::ZERO, Colour::hex(0xffd27a)),
            sim::Effect::Ripple => self.ripple(painter, radius, 0.6, BOLT),
            sim::Effect::Fireball => self.blast(painter, radius * FIREBALL_SHARE),
            sim::Effect::Lightning => self.lightning(painter, event.to.unwrap_or(self.at + Vec2::Y * 60.0), radius),
        }
    }

    fn lightning(&self, painter: &mut Painter, to: Vec2, stray: f32) {
        let strength = self.arc(painter, to, stray);
        if strength > 0.0 {
            for end in [self.at, to] {
                painter.soft(end, 3.0 + 2.0 * stray, BOLT.light(0.6 * strength));
            }
        }
    }

    /// A jagged spark. Returns how bright it still is.
    pub(super) fn arc(&self, painter: &mut Painter, to: Vec2, stray: f32) -> f32 {
        const LIFE: f32 = 0.45;
        const KINKS: u8 = 14;
        let left = 1.0 - self.age / LIFE;
        if left <= 0.0 {
            return 0.0;
        }
        let strength = left * (0.75 + 0.25 * (self.age * 70.0).cos());
        let (mut random, across) = (self.random(11), (to - self.at).normalize_or_zero().perp());
        let (mut from, width) = (self.at, painter.pixels(2.5).max(0.15));
        for kink in 1..=KINKS {
            let aside = if kink == KINKS { 0.0 } else { random.spread(stray.max(self.at.distance(to) / 30.0)) };
            let next = self.at.lerp(to, f32::from(kink) / f32::from(KINKS)) + across * aside;
            painter.soft_line(from, next, 12.0 * width, [BOLT.light(0.5 * strength); 2]);
            painter.line(from, next, width, WHITE.alpha(strength));
            from = next;
        }
        strength
    }
}
