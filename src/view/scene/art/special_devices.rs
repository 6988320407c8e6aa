//! The laboratory, the devices that ward a fort, and the upgrades of the plain devices.

use std::f32::consts::{PI, TAU};

use glam::vec2;

use super::parts::{gear, outlined, trapezoid, wheel};
use super::{Pose, devices};
use crate::view::paint::{Colour, Painter, polar};
use crate::view::scene::palette::{
    BRASS, BRIGHT_STEEL, COPPER, DARK_STEEL, ENERGY, FUEL_RED, INK, PALE_STEEL, PLASMA, SPARK_BLUE, STEEL,
};

const MOLTEN: Colour = Colour::hex(0xff9a2e);

pub fn laboratory(painter: &mut Painter, pose: &Pose) {
    painter.disc((-0.15, 0.72), 0.68, INK);
    painter.disc((-0.15, 0.72), 0.63, SPARK_BLUE.mix(DARK_STEEL, 0.45));
    painter.arc((-0.15, 0.72), 0.52, [0.9, 2.5], 0.08, BRIGHT_STEEL);
    painter.soft((-0.15, 0.9), 1.0, SPARK_BLUE.light(0.2 + 0.08 * (pose.seconds * 2.0).sin()));
    painter.line((0.68, 0.7), (0.68, 1.5), 0.07, PALE_STEEL);
    painter.disc((0.68, 1.52), 0.11, pose.livery.colour);
    outlined(painter, (-0.9, 0.0), (1.8, 0.72), BRIGHT_STEEL);
    painter.rect((-0.9, 0.0), (1.8, 0.16), pose.livery.colour);
    for flask in 0..4u8 {
        let level = 0.5 + 0.5 * (pose.seconds * 1.7 + 2.0 * f32::from(flask)).sin();
        let corner = vec2(-0.7 + 0.4 * f32::from(flask), 0.26);
        painter.rect(corner, (0.2, 0.34), INK);
        painter.rect(corner + 0.03, (0.14, 0.08 + 0.2 * level), ENERGY);
    }
}

pub fn institute(painter: &mut Painter, pose: &Pose) {
    laboratory(painter, pose);
    let core = vec2(-0.15, 1.12);
    painter.soft(core, 1.2, PLASMA.light(0.4));
    painter.ring(core, 0.5, 0.09, BRASS);
    painter.disc(core, 0.2, PLASMA);
    for orbit in [0.0, PI] {
        painter.disc(polar(core, 0.5, orbit + pose.seconds * 2.5), 0.1, BRIGHT_STEEL);
    }
}

pub fn arsenal(painter: &mut Painter, pose: &Pose) {
    devices::factory(painter, pose);
    for x in [-0.72, -0.32, 0.08] {
        outlined(painter, (x, 0.8), (0.26, 0.5), BRASS);
        painter.polygon(&[(x - 0.03, 1.3), (x + 0.29, 1.3), (x + 0.13, 1.66)], FUEL_RED);
    }
}

pub fn deep_mine(painter: &mut Painter, pose: &Pose) {
    for (width, colour) in [(0.22, INK), (0.12, BRASS)] {
        painter.line((0.9, 0.0), (0.45, 2.9), width, colour);
        painter.line((-0.9, 0.0), (-0.75, 2.9), width, colour);
        painter.line((-0.9, 2.85), (0.6, 2.85), width, colour);
    }
    devices::mine(painter, pose);
    wheel(painter, (0.35, 2.95), 0.32, pose.seconds * 3.0, BRASS);
}

pub fn smelter(painter: &mut Painter, pose: &Pose) {
    deep_mine(painter, pose);
    let heat = 0.8 + 0.2 * (pose.seconds * 5.0).sin();
    trapezoid(painter, (0.5, 0.1), 1.25, 0.6, 1.85, INK);
    trapezoid(painter, (0.5, 0.14), 1.13, 0.5, 1.76, Colour::hex(0x8a4436));
    painter.rect((0.13, 1.2), (0.74, 0.14), pose.livery.colour);
    painter.disc((0.5, 0.6), 0.28, MOLTEN);
    painter.soft((0.5, 0.6), 1.2, MOLTEN.light(0.45 * heat));
    painter.soft((0.5, 2.0), 0.6, MOLTEN.light(0.6 * heat));
}

pub fn great_turbine(painter: &mut Painter, pose: &Pose) {
    let hub = vec2(0.0, 3.0);
    for side in [-1.0, 1.0] {
        painter.line((0.55 * side, 0.1), (0.0, 2.2), 0.09, STEEL);
    }
    // A second rotor turns the other way, within a ring.
    for blade in 0..3u8 {
        let angle = f32::from(blade) * TAU / 3.0 + pose.seconds * (pose.level * 4.0).ceil() * 0.9;
        painter.line(hub, polar(hub, 1.85, angle), 0.22, BRASS);
    }
    painter.ring(hub, 1.92, 0.1, BRASS);
    devices::turbine(painter, pose);
}

pub fn dynamo(painter: &mut Painter, pose: &Pose) {
    devices::battery(painter, pose);
    gear(painter, (0.0, 1.15), 0.5, pose.seconds * 6.0, COPPER);
    painter.soft((0.0, 1.15), 0.7, SPARK_BLUE.light(0.3 + 0.15 * (pose.seconds * 13.0).sin()));
}

pub fn pump(painter: &mut Painter, pose: &Pose) {
    painter.line((0.42, 0.3), (0.42, 1.25), 0.13, BRASS);
    painter.line((0.2, 1.28), (0.68, 1.28), 0.13, BRASS);
    painter.capsule((-0.2, 0.42), (-0.2, 0.8), 0.88, INK);
    painter.capsule((-0.2, 0.42), (-0.2, 0.8), 0.8, FUEL_RED);
    painter.polygon(&[(-0.2, 0.98), (-0.37, 0.58), (-0.03, 0.58)], SPARK_BLUE);
    painter.disc((-0.2, 0.55), 0.18, SPARK_BLUE);
    wheel(painter, (0.42, 0.42), 0.22, pose.seconds * 2.0, PALE_STEEL);
    outlined(painter, (-0.7, 0.0), (1.4, 0.13), pose.livery.colour);
}

pub fn fan(painter: &mut Painter, pose: &Pose) {
    let hub = vec2(0.0, 0.75);
    trapezoid(painter, (0.0, 0.0), 1.1, 0.5, 0.35, pose.livery.colour);
    painter.disc(hub, 0.66, INK);
    for blade in 0..5u8 {
        let angle = f32::from(blade) * TAU / 5.0 - pose.seconds * 7.0;
        painter.polygon(&[hub, polar(hub, 0.56, angle), polar(hub, 0.56, angle + 0.65)], BRIGHT_STEEL);
    }
    painter.ring(hub, 0.62, 0.1, STEEL);
    painter.disc(hub, 0.13, pose.livery.colour);
}

pub fn earthing_coil(painter: &mut Painter, pose: &Pose) {
    painter.line((0.0, 0.0), (0.0, 1.3), 0.16, DARK_STEEL);
    for (y, half) in [(0.35, 0.5), (0.58, 0.42), (0.81, 0.34), (1.04, 0.26)] {
        painter.capsule((-half, y), (half, y), 0.2, INK);
        painter.capsule((-half, y), (half, y), 0.13, COPPER);
    }
    painter.disc((0.0, 1.35), 0.18, BRIGHT_STEEL);
    painter.soft((0.0, 1.35), 0.6, SPARK_BLUE.light(0.25 + 0.1 * (pose.seconds * 4.0).sin()));
    outlined(painter, (-0.6, 0.0), (1.2, 0.16), pose.livery.colour);
}
