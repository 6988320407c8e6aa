//! What weapons are drawn from: a team-coloured mount under steel tubes that turn and recoil.

use glam::Vec2;

use super::Pose;
use super::parts::trapezoid;
use crate::view::paint::{Colour, Painter};
use crate::view::scene::palette::{BRIGHT_STEEL, INK, STEEL, WHITE};

pub fn mount(painter: &mut Painter, pose: &Pose, width: f32, height: f32) {
    trapezoid(painter, (0.0, 0.0), width + 0.1, width * 0.45 + 0.1, height + 0.05, INK);
    trapezoid(painter, (0.0, 0.0), width, width * 0.45, height, pose.livery.colour);
    painter.polygon(&[(-width / 2.0, 0.0), (0.0, 0.0), (0.0, height), (-width * 0.225, height)], INK.alpha(0.25));
    painter.rect((-width / 2.0 - 0.1, 0.0), (width + 0.2, 0.14), STEEL);
}

/// Paints along the barrel, which turns on a pivot `height` up and slides back by as much as `kick`.
pub fn barrel(painter: &mut Painter, pose: &Pose, height: f32, kick: f32, paint: impl FnOnce(&mut Painter)) {
    let direction = Vec2::from_angle(pose.aim);
    painter.along(Vec2::Y * height - direction * kick * pose.recoil, direction, paint);
}

/// A cylinder along x, shaded as if lit from above.
pub fn tube(painter: &mut Painter, start: impl Into<Vec2>, length: f32, bore: f32, colour: Colour) {
    let Vec2 { x, y } = start.into();
    painter.line((x - 0.035, y), (x + length + 0.035, y), bore + 0.07, INK);
    let (low, shine) = (y - bore / 2.0, colour.mix(WHITE, 0.55));
    painter.rect_fading((x, low), (length, bore * 0.55), colour.mix(INK, 0.5), colour);
    painter.rect_fading((x, low + bore * 0.55), (length, bore * 0.25), colour, shine);
    painter.rect_fading((x, low + bore * 0.8), (length, bore * 0.2), shine, colour);
}

pub fn pin(painter: &mut Painter, height: f32, radius: f32) {
    painter.disc((0.0, height), radius, INK);
    painter.disc((0.0, height), radius * 0.55, BRIGHT_STEEL);
}
