//! The seven plain weapons.

use super::Pose;
use super::gun_parts::{barrel, mount, pin, tube};
use super::parts::wheel;
use crate::view::paint::{Colour, Painter};
use crate::view::scene::palette::{BRIGHT_STEEL, DARK_STEEL, INK, LASER, PALE_STEEL, STEEL, WHITE};

pub fn machine_gun(painter: &mut Painter, pose: &Pose) {
    mount(painter, pose, 0.84, 0.75);
    barrel(painter, pose, 0.85, 0.08, |painter| {
        tube(painter, (0.3, 0.0), 1.0, 0.11, PALE_STEEL);
        tube(painter, (0.3, 0.0), 0.5, 0.22, STEEL);
        tube(painter, (-0.45, 0.0), 0.8, 0.38, STEEL);
        painter.rect((-0.3, -0.4), (0.4, 0.3), pose.livery.colour);
        tube(painter, (1.2, 0.0), 0.14, 0.2, STEEL);
    });
    pin(painter, 0.85, 0.11);
}

pub fn sniper(painter: &mut Painter, pose: &Pose) {
    mount(painter, pose, 0.72, 0.6);
    barrel(painter, pose, 0.72, 0.25, |painter| {
        let length = 1.6 - 0.85 * pose.stowed;
        tube(painter, (0.0, 0.0), length, 0.09, PALE_STEEL);
        tube(painter, (-0.65, 0.0), 1.0, 0.24, STEEL);
        tube(painter, (length - 0.1, 0.0), 0.18, 0.17, STEEL);
        tube(painter, (-0.25, 0.27), 0.55, 0.14, PALE_STEEL);
        painter.disc((0.32, 0.27), 0.08, pose.livery.colour);
        painter.soft((0.34, 0.27), 0.35, pose.livery.glow.light(0.5 * pose.level.floor()));
    });
}

pub fn mortar(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.5, 0.28, |painter| {
        tube(painter, (-0.2, 0.0), 1.25, 0.52, STEEL);
        tube(painter, (0.95, 0.0), 0.2, 0.66, PALE_STEEL);
        painter.rect((0.5, -0.26), (0.18, 0.52), pose.livery.colour);
    });
    mount(painter, pose, 1.24, 0.5);
    pin(painter, 0.45, 0.15);
}

pub fn flak(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.7, 0.2, |painter| {
        for side in [-0.17, 0.17] {
            tube(painter, (0.0, side), 1.25, 0.13, PALE_STEEL);
            tube(painter, (1.1, side), 0.22, 0.22, STEEL);
        }
        tube(painter, (-0.4, 0.0), 0.85, 0.62, STEEL);
    });
    mount(painter, pose, 1.2, 0.6);
    pin(painter, 0.6, 0.15);
}

pub fn missiles(painter: &mut Painter, pose: &Pose) {
    mount(painter, pose, 1.1, 0.55);
    barrel(painter, pose, 0.8, 0.1, |painter| {
        // The noses slide out of the rack as it reloads.
        let x = 0.1 + 0.45 * pose.level;
        for y in [-0.28, 0.0, 0.28] {
            painter.rect((x, y - 0.11), (0.21, 0.22), BRIGHT_STEEL);
            painter.polygon(&[(x + 0.2, y - 0.11), (x + 0.48, y), (x + 0.2, y + 0.11)], Colour::hex(0xee5522));
        }
        tube(painter, (-0.6, 0.0), 1.2, 0.86, STEEL);
        painter.rect((0.2, -0.43), (0.18, 0.86), pose.livery.colour);
    });
    pin(painter, 0.8, 0.13);
}

pub fn cannon(painter: &mut Painter, pose: &Pose) {
    let length = 2.9 - 1.7 * pose.stowed;
    barrel(painter, pose, 0.88, 0.7, |painter| {
        tube(painter, (0.0, 0.0), length, 0.36, STEEL);
        tube(painter, (length - 0.3, 0.0), 0.42, 0.54, PALE_STEEL);
        tube(painter, (length - 1.3, 0.0), 0.12, 0.44, PALE_STEEL);
    });
    barrel(painter, pose, 0.88, 0.2, |painter| {
        tube(painter, (-1.1, 0.0), 0.25, 0.44, DARK_STEEL);
        tube(painter, (-0.9, 0.0), 1.9, 0.62, STEEL);
        painter.rect((0.62, -0.31), (0.2, 0.62), pose.livery.colour);
    });
    mount(painter, pose, 1.7, 0.72);
    pin(painter, 0.72, 0.2);
    for x in [-0.55, 0.55] {
        wheel(painter, (x, 0.25), 0.2, pose.recoil, PALE_STEEL);
    }
}

pub fn laser(painter: &mut Painter, pose: &Pose) {
    let length = 2.2 - 1.15 * pose.stowed;
    mount(painter, pose, 1.4, 0.6);
    barrel(painter, pose, 0.88, 0.05, |painter| {
        tube(painter, (0.0, 0.0), length, 0.2, PALE_STEEL);
        tube(painter, (-0.9, 0.0), 1.5, 0.64, PALE_STEEL);
        let charge = pose.level.max(pose.recoil);
        painter.capsule((-0.55, 0.0), (0.25, 0.0), 0.26, INK.mix(LASER, 0.25));
        painter.capsule((-0.55, 0.0), (-0.55 + 0.8 * charge, 0.0), 0.22, LASER);
        painter.soft((-0.15, 0.0), 0.9, LASER.light(0.4 * charge));
        for coil in 0..3 {
            let (x, half) = (0.6 + (coil as f32 + 0.6) * (length - 0.6) * 0.27, 0.24 - coil as f32 * 0.05);
            let hum = 0.15 * (pose.seconds * 6.0 - coil as f32).sin();
            painter.capsule((x, -half), (x, half), 0.17, STEEL.mix(LASER.mix(WHITE, 0.35 + hum), 0.3 + 0.7 * charge));
        }
        painter.polygon(&[(length - 0.1, -0.2), (length + 0.2, 0.0), (length - 0.1, 0.2)], WHITE);
    });
}
