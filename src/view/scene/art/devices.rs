//! The eight plain devices.

use std::f32::consts::TAU;

use glam::vec2;

use super::Pose;
use super::parts::{gear, outlined, trapezoid, wheel};
use crate::view::paint::{Colour, Painter, polar};
use crate::view::scene::palette::{BRIGHT_STEEL, DARK_STEEL, ENERGY, INK, LAMPLIGHT, PALE_STEEL, STEEL, WHITE};

pub fn reactor(painter: &mut Painter, pose: &Pose) {
    let (core, livery) = (vec2(0.0, 1.22), pose.livery);
    reactor_frame(painter);
    painter.disc(core, 1.28, INK);
    painter.disc(core, 1.2, STEEL);
    painter.arc(core, 1.15, [0.35, 2.8], 0.1, PALE_STEEL);
    painter.disc(core, 1.0, INK);
    // The pulse deepens and gains a flutter as the reactor is hurt.
    let flutter = (1.0 - pose.health) * (pose.seconds * 13.0).sin();
    let pulse = 1.0 + 0.1 * (pose.seconds * 2.2).sin() + 0.3 * flutter;
    painter.soft(core, 4.2, livery.glow.light(0.25 * pulse));
    for segment in 0..8 {
        let lit = (segment as f32) < pose.health * 8.0;
        let colour = if lit { livery.colour.mix(WHITE, 0.2) } else { DARK_STEEL };
        let start = segment as f32 * TAU / 8.0 + pose.seconds * 0.35;
        painter.arc(core, 0.83, [start + 0.1, start + 0.68], 0.2, colour);
        painter.disc(polar(core, 1.1, segment as f32 * TAU / 8.0), 0.05, INK);
    }
    livery.emblem(painter, core, 0.52, livery.colour);
    painter.soft(core, 1.4, livery.glow.light(0.5 * pulse));
    livery.emblem(painter, core, 0.35, WHITE);
}

fn reactor_frame(painter: &mut Painter) {
    for side in [-1.0, 1.0] {
        painter.line((side * 1.42, 0.0), (side * 1.42, 1.35), 0.26, DARK_STEEL);
        painter.line((side * 1.55, 1.22), (0.0, 1.22), 0.26, DARK_STEEL);
        painter.line((side * 1.37, 0.0), (side * 1.37, 1.15), 0.06, STEEL);
        for clamp in [0.35, 0.8] {
            painter.rect((side * 1.42 - 0.19, clamp), (0.38, 0.12), PALE_STEEL);
        }
    }
    painter.rect((-0.3, 2.2), (0.6, 0.7), DARK_STEEL);
    painter.rect((-0.45, 2.62), (0.9, 0.14), PALE_STEEL);
    trapezoid(painter, (0.0, 0.0), 2.4, 1.9, 0.7, DARK_STEEL);
    painter.rect((-1.2, 0.0), (2.4, 0.2), STEEL);
}

pub fn mine(painter: &mut Painter, pose: &Pose) {
    painter.at((-0.3, 0.12 * (pose.seconds * 3.0).sin()), 0.0, |painter| drill(painter, pose.seconds));
    let girders = [
        ((-0.9, 0.0), (-0.42, 2.1)),
        ((0.3, 0.0), (-0.18, 2.1)),
        ((-0.75, 0.7), (0.15, 0.7)),
        ((-0.6, 1.4), (0.0, 1.4)),
        ((-0.75, 0.7), (0.0, 1.4)),
    ];
    for (width, colour) in [(0.2, INK), (0.11, PALE_STEEL)] {
        for (from, to) in girders {
            painter.line(from, to, width, colour);
        }
    }
    painter.line((0.1, 2.35), (0.65, 0.9), 0.05, BRIGHT_STEEL);
    wheel(painter, (-0.3, 2.2), 0.42, 0.3 - pose.seconds * 2.0, pose.livery.colour);
    outlined(painter, (0.05, 0.0), (0.95, 0.9), DARK_STEEL);
    trapezoid(painter, (0.52, 0.88), 1.2, 0.85, 0.3, pose.livery.colour);
    painter.rect((0.4, 0.38), (0.3, 0.3), LAMPLIGHT);
    painter.soft((0.55, 0.53), 0.7, LAMPLIGHT.light(0.25));
    painter.rect((-1.05, 0.0), (2.15, 0.18), STEEL);
}

fn drill(painter: &mut Painter, seconds: f32) {
    painter.rect((-0.14, -1.0), (0.28, 1.4), INK);
    painter.rect((-0.05, -1.0), (0.1, 1.4), PALE_STEEL);
    painter.polygon(&[(-0.2, -0.7), (0.2, -0.7), (0.14, -1.5), (0.0, -1.8), (-0.14, -1.5)], STEEL);
    for thread in 0..4 {
        let down = thread as f32 + (seconds * 2.5).fract();
        let (half, y) = (0.26 - down * 0.03, -0.72 - down * 0.21);
        painter.line((-half, y - 0.07), (half, y + 0.07), 0.08, BRIGHT_STEEL);
    }
}

pub fn turbine(painter: &mut Painter, pose: &Pose) {
    const MAST: f32 = 3.0;
    const BLADE: f32 = 1.9;
    let team = pose.livery.colour;
    trapezoid(painter, (0.0, 0.0), 0.34, 0.16, MAST, PALE_STEEL);
    painter.polygon(&[(0.0, 0.0), (0.17, 0.0), (0.08, MAST), (0.0, MAST)], BRIGHT_STEEL);
    trapezoid(painter, (0.0, 0.0), 1.0, 0.5, 0.35, DARK_STEEL);
    painter.rect((-0.16, 0.6), (0.32, 0.25), team);
    // The angle is speed times the clock, so a speed that varied smoothly would make the blades jitter.
    let speed = (pose.level * 4.0).ceil() * 0.9;
    for blade in 0..3 {
        painter.at((0.0, MAST), 0.35 + blade as f32 * TAU / 3.0 - pose.seconds * speed, |painter| {
            let blur = [vec2(0.0, 0.0), vec2(BLADE, 0.0), polar((0.0, 0.0), BLADE, 0.3), polar((0.0, 0.0), BLADE, 0.6)];
            let faint = WHITE.alpha(0.2 * pose.level);
            painter.shaded(blur, [Colour::CLEAR, faint, faint.alpha(0.4), Colour::CLEAR]);
            let outline = [(0.0, -0.07), (0.45, -0.14), (BLADE, -0.04), (BLADE, 0.05), (0.45, 0.22), (0.0, 0.07)];
            painter.polygon(&outline, BRIGHT_STEEL);
            painter.polygon(&[(0.0, -0.07), (0.45, -0.14), (BLADE, -0.04), (0.45, 0.0)], PALE_STEEL);
            painter.polygon(&[(1.44, -0.075), (BLADE, -0.045), (BLADE, 0.055), (1.44, 0.11)], team);
        });
    }
    painter.disc((0.0, MAST), 0.24, DARK_STEEL);
    painter.disc((0.0, MAST), 0.13, team);
}

pub fn battery(painter: &mut Painter, pose: &Pose) {
    for terminal in [-0.4, 0.2] {
        painter.rect((terminal, 1.2), (0.2, 0.18), PALE_STEEL);
    }
    painter.bevelled((-0.66, 0.0), (1.32, 1.29), 0.09, INK);
    painter.bevelled((-0.62, 0.0), (1.24, 1.25), 0.07, STEEL);
    painter.rect((-0.62, 1.0), (1.24, 0.13), pose.livery.colour);
    painter.rect((-0.48, 0.14), (0.96, 0.76), INK);
    for bar in 0..4 {
        let charge = (pose.level * 4.0 - bar as f32).clamp(0.2, 1.0);
        painter.rect((-0.42 + bar as f32 * 0.22, 0.22), (0.17, 0.6), ENERGY.alpha(charge));
    }
    painter.soft((0.0, 0.5), 1.1, ENERGY.light(0.08 + 0.14 * pose.level));
}

/// The row and the left edge of each item in a pile three wide, from the bottom.
fn pile(width: f32) -> impl Iterator<Item = (f32, f32)> {
    let rows = (0..3).flat_map(|row| (0..3 - row).map(move |place| (row as f32, place as f32)));
    rows.map(move |(row, place)| (row, (place + row / 2.0 - 1.5) * width))
}

pub fn store(painter: &mut Painter, pose: &Pose) {
    outlined(painter, (-0.75, 0.0), (1.5, 0.14), pose.livery.colour);
    for (row, left) in pile(0.49).take(3 + (pose.level * 3.0).ceil() as usize) {
        let foot = vec2(left + 0.245, 0.17 + row * 0.34);
        trapezoid(painter, foot - vec2(0.0, 0.03), 0.55, 0.37, 0.38, INK);
        trapezoid(painter, foot, 0.46, 0.3, 0.31, PALE_STEEL);
        trapezoid(painter, foot + vec2(0.0, 0.22), 0.34, 0.3, 0.09, BRIGHT_STEEL);
    }
}

pub fn sandbags(painter: &mut Painter, pose: &Pose) {
    for (row, left) in pile(0.58).take(2 + (pose.health * 4.0).ceil() as usize) {
        let y = 0.17 + row * 0.32;
        painter.capsule((left + 0.16, y), (left + 0.42, y), 0.4, Colour::hex(0x3a2a28));
        painter.capsule((left + 0.16, y), (left + 0.42, y), 0.32, Colour::hex(0xb59c70));
        painter.capsule((left + 0.14, y + 0.07), (left + 0.44, y + 0.07), 0.14, Colour::hex(0xe0cb9b));
    }
}

pub fn workshop(painter: &mut Painter, pose: &Pose) {
    gear(painter, (-0.22, 1.02), 0.44, pose.seconds, PALE_STEEL);
    gear(painter, (0.42, 0.88), 0.28, 0.3 - pose.seconds * 1.57, pose.livery.colour);
    outlined(painter, (-0.75, 0.0), (1.5, 0.55), DARK_STEEL);
    painter.rect((-0.82, 0.5), (1.64, 0.14), PALE_STEEL);
    painter.rect((-0.55, 0.15), (0.45, 0.22), pose.livery.colour);
    painter.rect((0.1, 0.15), (0.45, 0.22), STEEL);
}

pub fn factory(painter: &mut Painter, pose: &Pose) {
    for puff in 0..4 {
        let age = (pose.seconds * 0.5 + puff as f32 / 4.0).fract();
        painter.soft(
            (0.65 + 0.3 * age * age, 1.6 + age * 0.8),
            0.2 + 0.4 * age,
            BRIGHT_STEEL.alpha(0.45 * (1.0 - age)),
        );
    }
    outlined(painter, (0.5, 0.6), (0.3, 1.0), STEEL);
    painter.rect((0.47, 1.32), (0.36, 0.14), pose.livery.colour);
    outlined(painter, (-0.9, 0.0), (1.8, 0.8), PALE_STEEL);
    for left in [-0.9, -0.28] {
        painter.polygon(&[(left - 0.06, 0.8), (left + 0.66, 0.8), (left + 0.66, 1.27)], INK);
        painter.polygon(&[(left, 0.79), (left + 0.62, 0.79), (left + 0.62, 1.2)], PALE_STEEL);
    }
    painter.rect((-0.9, 0.0), (1.8, 0.16), pose.livery.colour);
    for window in 0..4 {
        let furnace = 0.5 + 0.5 * (pose.seconds * 3.0 - window as f32).sin();
        painter.rect((-0.72 + window as f32 * 0.4, 0.34), (0.24, 0.26), INK.mix(Colour::hex(0xff9a2e), furnace * 0.8));
    }
}
