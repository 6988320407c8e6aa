//! Small pieces that several drawings share, and the props round a fort.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::view::paint::{Colour, Painter, polar};
use crate::view::scene::Livery;
use crate::view::scene::palette::{BRIGHT_STEEL, INK};

/// A shape that narrows from `base` to `top` wide, standing on `foot`.
pub fn trapezoid(painter: &mut Painter, foot: impl Into<Vec2>, base: f32, top: f32, height: f32, colour: Colour) {
    let foot = foot.into();
    let corners = [vec2(-base, 0.0), vec2(base, 0.0), vec2(top, 2.0 * height), vec2(-top, 2.0 * height)];
    painter.polygon(&corners.map(|corner| foot + corner / 2.0), colour);
}

/// A rectangle with a dark line round it.
pub fn outlined(painter: &mut Painter, corner: impl Into<Vec2>, size: impl Into<Vec2>, colour: Colour) {
    let (corner, size) = (corner.into(), size.into());
    painter.rect(corner - 0.04, size + 0.08, INK);
    painter.rect(corner, size, colour);
}

pub fn wheel(painter: &mut Painter, centre: impl Into<Vec2>, radius: f32, angle: f32, colour: Colour) {
    let centre = centre.into();
    painter.disc(centre, radius * 1.26, INK);
    painter.disc(centre, radius * 1.1, colour);
    painter.disc(centre, radius * 0.86, INK);
    for spoke in 0..3 {
        let reach = Vec2::from_angle(angle + spoke as f32 * TAU / 6.0) * radius;
        painter.line(centre - reach, centre + reach, radius * 0.15, colour);
    }
    painter.disc(centre, radius * 0.25, BRIGHT_STEEL);
}

pub fn gear(painter: &mut Painter, centre: impl Into<Vec2>, radius: f32, angle: f32, colour: Colour) {
    let centre = centre.into();
    for tooth in 0..4 {
        let angle = angle + tooth as f32 * TAU / 8.0;
        painter.line(polar(centre, -radius, angle), polar(centre, radius, angle), radius * 0.38, colour);
    }
    painter.disc(centre, radius * 0.74, colour);
    painter.disc(centre, radius * 0.3, INK);
}

/// The concrete block under a joint on the ground. `up` points away from the ground.
pub fn footing(painter: &mut Painter, joint: Vec2, up: Vec2) {
    painter.along(joint, -up.perp(), |painter| {
        trapezoid(painter, (0.0, -0.55), 1.1, 0.72, 0.65, Colour::hex(0x5d5b73));
        painter.polygon(&[(0.0, -0.55), (0.55, -0.55), (0.36, 0.1), (0.0, 0.1)], Colour::hex(0x7b7890));
    });
}

/// A pole with the team's banner, which flies to the right.
pub fn flag(painter: &mut Painter, livery: Livery, seconds: f32) {
    const HEIGHT: f32 = 2.8;
    const FOLDS: usize = 10;
    painter.line((0.0, 0.0), (0.0, HEIGHT), 0.09, INK);
    painter.disc((0.0, HEIGHT), 0.1, BRIGHT_STEEL);
    let phase = |along: f32| along * 7.0 - seconds * 5.0;
    let middle =
        |along: f32| vec2(along * 2.0, HEIGHT - 0.66 + 0.15 * phase(along).sin() * along.sqrt() - 0.15 * along);
    let half = |along: f32| vec2(0.0, 0.54 - 0.14 * along);
    let shade = |along: f32| livery.colour.mix(INK, 0.14 + 0.14 * phase(along).cos());
    for fold in 0..FOLDS {
        let (near, far) = (fold as f32 / FOLDS as f32, (fold + 1) as f32 / FOLDS as f32);
        let corners =
            [middle(near) - half(near), middle(far) - half(far), middle(far) + half(far), middle(near) + half(near)];
        painter.shaded(corners, [shade(near), shade(far), shade(far), shade(near)]);
    }
    let pale_cloth = livery.colour.bytes()[..3].iter().all(|&channel| channel > 170);
    livery.emblem(painter, middle(0.42), 0.24, if pale_cloth { INK } else { Colour::WHITE });
}

/// A pine of height 1 with `tiers` of branches, whose right side is `lit`.
pub fn pine(painter: &mut Painter, tiers: usize, colour: Colour, lit: Option<Colour>) {
    painter.rect((-0.02, -0.1), (0.04, 0.35), colour);
    for tier in 0..tiers {
        let up = tier as f32 / tiers as f32;
        let (base, half) = (0.13 + 0.76 * up, 0.21 * (1.0 - 0.8 * up));
        let tip = (0.0, (base + (1.6 / tiers as f32).max(0.34)).min(1.0));
        painter.polygon(&[tip, (-half, base), (0.0, base + 0.03), (half, base)], colour);
        if let Some(lit) = lit {
            painter.polygon(&[(half, base), (half * 0.35, base + 0.06), tip], lit);
        }
    }
}
