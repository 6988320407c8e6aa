//! Shots in flight.

use glam::Vec2;

use super::shots::{FLAME, muzzle_of};
use crate::sim::Behaviour;
use crate::sim::time::seconds;
use crate::view::camera::Camera;
use crate::view::paint::{Colour, Painter};
use crate::view::scene::art::draw_shot;
use crate::view::scene::palette::{BRIGHT_STEEL, ENERGY, FUEL_RED, INK, PALE_STEEL, PLASMA, SPARK_BLUE, WHITE};
use crate::view::scene::random::scatter;
use crate::view::scene::{DeviceLook, Moment, images};

pub fn draw(painter: &mut Painter, moment: &Moment, camera: &Camera) {
    let rules = moment.world.rules();
    // Shots stay large enough to follow when the whole map is in view.
    let size = painter.pixels(13.0).clamp(1.0, 3.0);
    for shot in moment.world.projectiles().iter().filter(|shot| camera.sees(shot.at, 16.0)) {
        let (kind, speed) = (&rules[shot.kind], shot.velocity.length().max(0.01));
        let (weapon, livery) = (rules.weapon(shot.kind), moment.livery(shot.blame.by));
        let place = shot.at - shot.velocity * moment.lag();
        let heading = shot.velocity.try_normalize().unwrap_or(Vec2::X);
        if let Some(image) = images::named(moment.world.art(), &weapon.shot_image, Some(livery)) {
            painter.along(place, heading, |painter| draw_shot(painter, &image, weapon, heading.x < 0.0, size));
            continue;
        }
        // A large one, such as an aircraft that lacks its picture, may stand still and must still be seen.
        let size = size.max(weapon.shot_radius * 2.0);
        let flown = speed * (seconds(shot.age_ticks) - moment.lag()) - muzzle_of(kind).0;
        if flown < 0.0 && weapon.shot_radius == 0.0 {
            continue;
        }
        let (team, tail) = (livery.colour, |length: f32| Vec2::NEG_X * length.min(flown) / size);
        let flicker = scatter(shot.id.0, shot.age_ticks.into());
        painter.along(place, heading, |painter| {
            painter.scaled(size, |painter| match (weapon.behaviour, DeviceLook::named(&kind.look)) {
                (Behaviour::Missile, _) => missile(painter, team, flicker),
                (Behaviour::Shell, DeviceLook::Cannon) => slug(painter, tail(8.0)),
                (Behaviour::Shell, DeviceLook::Flak) => tracer(painter, tail(2.0), 0.16, Colour::hex(0xffb060)),
                (Behaviour::Shell, DeviceLook::Howitzer) => {
                    painter.scaled(1.7, |painter| shell(painter, team, tail(1.6)))
                }
                (Behaviour::Shell, DeviceLook::Cluster) if shot.is_shard => orb(painter, 0.16, Colour::hex(0xffd873)),
                (Behaviour::Shell, DeviceLook::Cluster) => shell(painter, Colour::hex(0xffd873), tail(1.6)),
                (Behaviour::Shell, DeviceLook::Smoke) => shell(painter, WHITE, tail(0.2)),
                (Behaviour::Shell, DeviceLook::Incendiary) => firebrand(painter, flicker),
                (Behaviour::Shell, DeviceLook::Bouncer) => orb(painter, 0.34, ENERGY.mix(INK, 0.35)),
                (Behaviour::Shell, DeviceLook::Shock) => orb(painter, 0.26 + 0.1 * flicker, SPARK_BLUE),
                (Behaviour::Shell, DeviceLook::Plasma) => orb(painter, 0.6 + 0.1 * flicker, PLASMA),
                (Behaviour::Shell, DeviceLook::ChainShot) => chain(painter, moment.seconds() * 24.0),
                (Behaviour::Shell, DeviceLook::Harpoon) => spear(painter),
                (Behaviour::Shell, _) => shell(painter, team, tail(1.6)),
                (_, DeviceLook::Sniper) => tracer(painter, tail(14.0), 0.1, Colour::hex(0xeaf6ff)),
                (_, DeviceLook::Railgun) => bolt(painter, tail(30.0), SPARK_BLUE),
                (_, DeviceLook::Interceptor) => bolt(painter, tail(12.0), ENERGY),
                (_, DeviceLook::Gatling) => tracer(painter, tail(4.0), 0.12, Colour::hex(0xffb060)),
                _ => tracer(painter, tail(2.2), 0.1, Colour::hex(0xffe9a8)),
            });
        });
    }
}

fn tracer(painter: &mut Painter, tail: Vec2, width: f32, colour: Colour) {
    painter.soft_line(tail, Vec2::ZERO, width * 5.0, [Colour::CLEAR, Colour::hex(0xff8a30).alpha(0.45)]);
    painter.streak(tail, Vec2::ZERO, width, colour);
}

fn shell(painter: &mut Painter, team: Colour, tail: Vec2) {
    painter.streak(tail, Vec2::ZERO, 0.16, Colour::hex(0xffc070));
    painter.soft((-0.2, 0.0), 1.1, Colour::hex(0xffb060).light(0.4));
    painter.polygon(
        &[(-0.38, -0.2), (0.15, -0.2), (0.38, -0.13), (0.54, 0.0), (0.38, 0.13), (0.15, 0.2), (-0.38, 0.2)],
        INK,
    );
    painter.polygon(&[(-0.33, -0.14), (0.15, -0.14), (0.44, 0.0), (0.15, 0.14), (-0.33, 0.14)], PALE_STEEL);
    painter.rect((-0.33, -0.04), (0.5, 0.08), WHITE);
    painter.rect((-0.3, -0.15), (0.26, 0.3), team);
}

fn slug(painter: &mut Painter, tail: Vec2) {
    for (share, half, colour) in [(1.0, 0.26, Colour::hex(0xff7a2a).alpha(0.8)), (0.7, 0.1, Colour::hex(0xfffbe8))] {
        painter.shaded(
            [tail * share, Vec2::NEG_Y * half, Vec2::Y * half, tail * share],
            [Colour::CLEAR, colour, colour, Colour::CLEAR],
        );
    }
    painter.soft(Vec2::ZERO, 1.2, Colour::hex(0xff9a40).light(0.45));
    painter.polygon(&[(-0.2, -0.2), (0.35, -0.2), (0.75, 0.0), (0.35, 0.2), (-0.2, 0.2)], INK);
    painter.rect((-0.2, -0.2), (0.14, 0.4), Colour::hex(0xff9a2e));
    painter.rect((0.0, 0.07), (0.38, 0.06), PALE_STEEL);
}

fn missile(painter: &mut Painter, team: Colour, flicker: f32) {
    painter.soft((-0.8, 0.0), 1.3, Colour::hex(0xff9a40).light(0.55));
    for (colour, share) in FLAME {
        let (tip, half) = (-0.5 - (1.0 + 0.7 * flicker) * share, 0.17 * share);
        painter.polygon(&[(-0.45, 0.0), (-0.7, half), (tip, 0.0), (-0.7, -half)], colour);
    }
    painter.polygon(&[(-0.6, -0.3), (-0.1, 0.0), (-0.6, 0.3)], team);
    painter.line((-0.5, 0.0), (0.32, 0.0), 0.28, INK);
    painter.line((-0.47, 0.0), (0.3, 0.0), 0.19, BRIGHT_STEEL);
    painter.polygon(&[(0.3, -0.13), (0.66, 0.0), (0.3, 0.13)], team);
}

fn bolt(painter: &mut Painter, tail: Vec2, colour: Colour) {
    painter.soft_line(tail, Vec2::ZERO, 1.1, [Colour::CLEAR, colour.light(0.7)]);
    painter.streak(tail, Vec2::ZERO, 0.16, colour.mix(WHITE, 0.5));
}

fn orb(painter: &mut Painter, radius: f32, colour: Colour) {
    painter.soft(Vec2::ZERO, 4.0 * radius, colour.light(0.55));
    painter.disc(Vec2::ZERO, radius + 0.05, INK.alpha(0.6));
    painter.disc(Vec2::ZERO, radius, colour);
    painter.disc(Vec2::ZERO, 0.45 * radius, WHITE);
}

fn firebrand(painter: &mut Painter, flicker: f32) {
    painter.soft(Vec2::ZERO, 1.8, FLAME[0].0.light(0.6));
    for (colour, share) in FLAME {
        painter.polygon(&[(0.0, 0.4 * share), (-(1.5 + flicker) * share, 0.0), (0.0, -0.4 * share)], colour);
    }
    painter.disc(Vec2::ZERO, 0.3, FUEL_RED);
}

fn chain(painter: &mut Painter, angle: f32) {
    let end = Vec2::from_angle(angle) * 0.6;
    painter.line(-end, end, 0.09, BRIGHT_STEEL);
    for ball in [-end, end] {
        painter.disc(ball, 0.27, INK);
        painter.disc(ball, 0.2, PALE_STEEL);
    }
}

fn spear(painter: &mut Painter) {
    painter.line((-1.5, 0.0), (0.0, 0.0), 0.18, INK);
    painter.line((-1.5, 0.0), (0.0, 0.0), 0.1, BRIGHT_STEEL);
    for side in [-0.32, 0.32] {
        painter.polygon(&[(0.4, 0.0), (-0.3, side), (-0.1, 0.0)], FUEL_RED);
    }
}
