//! The weapons that each do one odd job. Each has a shape and a colour that tell it from the one it is made from.

use glam::Vec2;

use super::Pose;
use super::gun_parts::{barrel, mount, pin, tube};
use super::parts::{outlined, wheel};
use crate::view::paint::{Colour, Painter};
use crate::view::scene::palette::{
    BRASS, BRIGHT_STEEL, COPPER, DARK_STEEL, ENERGY, FUEL_RED, INK, PALE_STEEL, PLASMA, SPARK_BLUE, STEEL, WHITE,
};

fn ball(painter: &mut Painter, centre: impl Into<Vec2>, radius: f32, colour: Colour) {
    let centre = centre.into();
    painter.disc(centre, radius + 0.04, INK);
    painter.disc(centre, radius, colour);
    painter.disc(centre + Vec2::new(-0.3, 0.35) * radius, radius * 0.3, colour.mix(WHITE, 0.6));
}

pub fn gatling(painter: &mut Painter, pose: &Pose) {
    let length = 1.5 - 0.6 * pose.stowed;
    mount(painter, pose, 1.0, 0.7);
    barrel(painter, pose, 0.85, 0.06, |painter| {
        for side in [-0.14, 0.14, 0.0] {
            tube(painter, (0.2, side), length, 0.09, PALE_STEEL);
        }
        for band in [0.55, 0.95] {
            tube(painter, (0.2 + length * band, 0.0), 0.09, 0.44, BRASS);
        }
        tube(painter, (-0.5, 0.0), 0.8, 0.5, BRASS);
        wheel(painter, (-0.15, 0.45), 0.22, pose.recoil * 6.0, pose.livery.colour);
    });
    pin(painter, 0.85, 0.11);
}

pub fn chain_shot(painter: &mut Painter, pose: &Pose) {
    let length = 1.7 - 0.9 * pose.stowed;
    barrel(painter, pose, 0.75, 0.35, |painter| {
        for side in [-0.19, 0.19] {
            tube(painter, (-0.5, side), length + 0.5, 0.3, BRASS);
            tube(painter, (length - 0.1, side), 0.16, 0.36, DARK_STEEL);
        }
        let sag = |along: f32| Vec2::new(length * (0.25 + 0.7 * along), -0.35 - 1.1 * along * (1.0 - along));
        for link in 0..7u8 {
            painter.ring(sag(f32::from(link) / 6.0), 0.07, 0.04, BRIGHT_STEEL);
        }
    });
    mount(painter, pose, 1.2, 0.6);
    wheel(painter, (0.0, 0.42), 0.3, pose.recoil, BRASS);
}

pub fn harpoon(painter: &mut Painter, pose: &Pose) {
    mount(painter, pose, 1.3, 0.6);
    barrel(painter, pose, 0.75, 0.3, |painter| {
        // The spear slides out of the tube as it reloads.
        let tip = 0.9 + (1.1 - 0.9 * pose.stowed) * pose.level;
        tube(painter, (0.0, 0.0), tip, 0.08, BRIGHT_STEEL);
        for side in [-1.0, 1.0] {
            painter.polygon(&[(tip + 0.35, 0.0), (tip - 0.25, 0.3 * side), (tip - 0.08, 0.0)], FUEL_RED);
        }
        tube(painter, (-0.7, 0.0), 1.5, 0.34, STEEL);
    });
    wheel(painter, (-0.4, 0.48), 0.36, 12.0 * pose.level, Colour::hex(0xecd3a4));
}

pub fn smoke(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.5, 0.2, |painter| {
        tube(painter, (-0.2, 0.0), 0.8, 0.4, PALE_STEEL);
        painter.polygon(&[(0.5, -0.24), (1.16, -0.5), (1.16, 0.5), (0.5, 0.24)], INK);
        painter.polygon(&[(0.53, -0.19), (1.12, -0.43), (1.12, 0.43), (0.53, 0.19)], BRIGHT_STEEL);
    });
    mount(painter, pose, 1.1, 0.45);
    for puff in 0..3u8 {
        let age = (pose.seconds * 0.4 + f32::from(puff) / 3.0).fract();
        painter.soft((-0.45, 0.6 + 0.7 * age), 0.2 + 0.3 * age, WHITE.alpha(0.5 * (1.0 - age)));
    }
    outlined(painter, (-0.65, 0.14), (0.36, 0.45), BRIGHT_STEEL);
}

pub fn incendiary(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.5, 0.28, |painter| {
        tube(painter, (-0.2, 0.0), 1.3, 0.5, FUEL_RED);
        tube(painter, (0.9, 0.0), 0.28, 0.64, DARK_STEEL);
        let flicker = 0.25 + 0.08 * (pose.seconds * 17.0).sin();
        painter.soft((1.3, 0.0), 0.7, Colour::hex(0xff8a2a).light(0.4 * pose.level));
        painter.polygon(&[(1.2, -0.13), (1.25 + flicker * pose.level, 0.0), (1.2, 0.13)], Colour::hex(0xffd873));
    });
    mount(painter, pose, 1.24, 0.5);
    ball(painter, (-0.45, 0.42), 0.3, FUEL_RED);
    pin(painter, 0.45, 0.13);
}

pub fn cluster(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.5, 0.25, |painter| {
        for spread in [-0.28, 0.28, 0.0] {
            painter.at((0.0, 0.0), spread, |painter| {
                tube(painter, (0.0, 0.0), 1.15, 0.26, STEEL);
                tube(painter, (1.0, 0.0), 0.2, 0.32, Colour::hex(0xffd873));
            });
        }
        tube(painter, (-0.25, 0.0), 0.7, 0.7, DARK_STEEL);
    });
    mount(painter, pose, 1.24, 0.5);
    pin(painter, 0.45, 0.15);
}

pub fn howitzer(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.5, 0.5, |painter| {
        tube(painter, (0.0, 0.0), 1.8, 0.6, DARK_STEEL);
        tube(painter, (1.6, 0.0), 0.26, 0.76, PALE_STEEL);
    });
    barrel(painter, pose, 0.5, 0.15, |painter| {
        for side in [-0.47, 0.47] {
            tube(painter, (0.0, side), 1.05, 0.14, BRASS);
        }
        tube(painter, (-0.35, 0.0), 1.1, 0.82, STEEL);
        painter.rect((0.45, -0.41), (0.2, 0.82), pose.livery.colour);
    });
    mount(painter, pose, 1.6, 0.55);
    pin(painter, 0.45, 0.22);
}

pub fn bouncer(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.5, 0.0, |painter| {
        let length = 0.45 + 0.5 * (1.0 - pose.level) + 0.3 * pose.recoil;
        for turn in 0..5u8 {
            let x = length * f32::from(turn) / 5.0;
            painter.line((x, -0.26), (x + length / 5.0, 0.26), 0.12, INK);
            painter.line((x, -0.26), (x + length / 5.0, 0.26), 0.06, BRIGHT_STEEL);
        }
        tube(painter, (length, 0.0), 0.12, 0.7, STEEL);
        if pose.level > 0.9 {
            ball(painter, (length + 0.42, 0.0), 0.32, ENERGY.mix(INK, 0.35));
        }
    });
    mount(painter, pose, 1.24, 0.5);
    pin(painter, 0.45, 0.15);
}

pub fn shock(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.5, 0.15, |painter| {
        tube(painter, (-0.2, 0.0), 1.2, 0.26, DARK_STEEL);
        for (x, width) in [(0.25, 0.8), (0.52, 0.66), (0.79, 0.52)] {
            tube(painter, (x, 0.0), 0.12, width, COPPER);
        }
        painter.soft((1.2, 0.0), 0.9, SPARK_BLUE.light(0.5 * pose.level * (0.8 + 0.2 * (pose.seconds * 11.0).sin())));
        ball(painter, (1.2, 0.0), 0.22, STEEL.mix(SPARK_BLUE, pose.level));
    });
    mount(painter, pose, 1.24, 0.5);
    pin(painter, 0.45, 0.15);
}

pub fn railgun(painter: &mut Painter, pose: &Pose) {
    let length = 2.2 - 1.4 * pose.stowed;
    mount(painter, pose, 0.95, 0.6);
    barrel(painter, pose, 0.72, 0.3, |painter| {
        painter.line((0.0, 0.0), (length * pose.level.max(pose.recoil), 0.0), 0.1, SPARK_BLUE);
        for side in [-0.12, 0.12] {
            tube(painter, (0.0, side), length, 0.08, BRIGHT_STEEL);
        }
        tube(painter, (-0.7, 0.0), 1.0, 0.44, DARK_STEEL);
        for x in [-0.5, -0.25, 0.0] {
            tube(painter, (x, 0.0), 0.1, 0.54, COPPER);
        }
        painter.soft((0.5, 0.0), 0.7, SPARK_BLUE.light(0.35 * pose.level));
    });
}

pub fn interceptor(painter: &mut Painter, pose: &Pose) {
    barrel(painter, pose, 0.7, 0.12, |painter| {
        tube(painter, (0.0, 0.0), 1.35, 0.1, BRIGHT_STEEL);
        painter.arc((0.95, 0.0), 0.62, [2.2, 4.08], 0.2, INK);
        painter.arc((0.95, 0.0), 0.62, [2.25, 4.03], 0.12, BRIGHT_STEEL);
        painter.disc((1.35, 0.0), 0.1, ENERGY);
        painter.soft((1.35, 0.0), 0.5, ENERGY.light(0.5 * pose.level));
    });
    mount(painter, pose, 1.1, 0.5);
    ball(painter, (0.0, 0.7), 0.36, PALE_STEEL);
}

pub fn plasma(painter: &mut Painter, pose: &Pose) {
    let (length, charge) = (1.7 - 0.7 * pose.stowed, pose.level.max(pose.recoil));
    mount(painter, pose, 1.5, 0.6);
    barrel(painter, pose, 0.88, 0.2, |painter| {
        for side in [-1.0, 1.0] {
            let prong = [(0.0, 0.25 * side), (length, 0.2 * side), (length - 0.4, 0.5 * side), (0.0, 0.58 * side)];
            painter.polygon(&prong, PALE_STEEL);
            painter.line(prong[0], prong[1], 0.07, STEEL.mix(PLASMA, charge));
        }
        ball(painter, (-0.15, 0.0), 0.62, DARK_STEEL);
        painter.disc((-0.15, 0.0), 0.45 * charge, PLASMA);
        painter.disc((-0.15, 0.0), 0.22 * charge * (1.0 + 0.15 * (pose.seconds * 9.0).sin()), WHITE);
        painter.soft((-0.15, 0.0), 1.4, PLASMA.light(0.45 * charge));
    });
}
