//! Stands each device on its floor, with its lamp, scaffolding, smoke and gauge.

use glam::{Vec2, vec2};

use super::FortView;
use crate::sim::geometry::Segment;
use crate::sim::time::{TICK_SECONDS, ticks};
use crate::sim::{Art, Device, DeviceType, EventKind, Mount};
use crate::view::paint::{Colour, Painter, Tint, polar};
use crate::view::scene::art::FLOOR;
use crate::view::scene::effects::{repair_sparkle, smoulder};
use crate::view::scene::palette::{CHAR, ENERGY, INK, SCAFFOLD, SPARK_BLUE};
use crate::view::scene::random::scatter;
use crate::view::scene::{DeviceLook, DeviceSkin, Pose};

const RECOIL_SECONDS: f32 = 0.55;

/// Paints a device of this type with its base at `at`, sized so that it covers what shots hit.
/// `facing` is 1 for right and -1 for left.
pub fn draw_device(painter: &mut Painter, art: &Art, kind: &DeviceType, at: Vec2, up: Vec2, facing: f32, pose: &Pose) {
    let (look, floor) = (DeviceLook::named(&kind.look), if kind.on_ore { 0.0 } else { FLOOR });
    painter.along(at + up * floor, -up.perp(), |painter| match DeviceSkin::of(art, kind, pose.livery) {
        Some(skin) => painter.scaled(facing, |painter| skin.draw(painter, pose)),
        None => painter.scaled(facing * look.size_for(kind), |painter| look.draw(painter, pose)),
    });
}

impl FortView<'_> {
    /// Each device in view, its place in the fort's list, and where its base is between ticks.
    fn placed_devices(&self) -> impl Iterator<Item = (usize, &Device, Vec2)> {
        let base = |device: &Device| match device.mount {
            Mount::Strut { strut, along } => {
                self.fort.strut(strut).map(|strut| self.ends(strut)).map_or(device.at, |[a, b]| a.lerp(b, along))
            }
            Mount::Falling { velocity, .. } => device.at - velocity * self.moment.lag(),
            Mount::Ground => device.at,
        };
        let in_view = self
            .fort
            .devices
            .iter()
            .enumerate()
            .filter(|(_, device)| self.camera.sees(device.at, self.rules[device.kind].height + 5.0));
        in_view.map(move |(index, device)| (index, device, base(device)))
    }

    /// Those that are `mobile` and not vital, or the others.
    pub(super) fn devices(&self, painter: &mut Painter, outside: bool) {
        let cap = self.fort.economy().cap;
        let fired = self.moment.recent(ticks(RECOIL_SECONDS)).filter(|(event, _)| event.kind == EventKind::Fired);
        let shots: Vec<_> = fired.filter(|(event, _)| event.slot == Some(self.fort.slot)).collect();
        for (index, device, base) in self.placed_devices() {
            let kind = &self.rules[device.kind];
            if outside != (kind.mobile && !kind.vital) {
                continue;
            }
            let (facing, mut pose) = self.pose(device, kind);
            if kind.energy_cap > 0.0 || kind.metal_cap > 0.0 {
                pose.level = if kind.energy_cap > 0.0 {
                    self.fort.stock.energy / cap.energy
                } else {
                    self.fort.stock.metal / cap.metal
                };
            }
            if let Some((_, age)) = shots.iter().rfind(|(event, _)| event.id == Some(device.id)) {
                pose.recoil = (1.0 - age / RECOIL_SECONDS).max(0.0).powi(2);
            }
            if self.interior.indoors[index] && !outside && !kind.vital && !self.fort.out {
                painter.along(base, -device.up.perp(), lamp);
            }
            let progress = device.condition.progress(kind.build_seconds);
            let unfinished = Tint { colour: SCAFFOLD, amount: 0.6 * (1.0 - progress), opacity: 0.35 + 0.5 * progress };
            let tint = if progress < 1.0 { unfinished } else { Tint::wash(CHAR, 0.45 * (1.0 - pose.health)) };
            painter.tinted(tint, |painter| {
                draw_device(painter, self.moment.world.art(), kind, base, device.up, facing, &pose)
            });
            if progress < 1.0 {
                painter.along(base, -device.up.perp(), |painter| scaffold(painter, kind));
            }
        }
    }

    /// Which way a device faces, and how its parts stand.
    fn pose(&self, device: &Device, kind: &DeviceType) -> (f32, Pose) {
        let running = device.is_working() && !self.fort.out;
        let mut pose = Pose {
            seconds: 9.0 * scatter(0, device.id.0 as i64) + if running { self.moment.seconds() } else { 0.0 },
            health: 1.0 - device.condition.damage / kind.health,
            level: if kind.wind_driven { device.wind.min(1.0) } else { 1.0 },
            ..Pose::at_rest(self.livery, 0.0)
        };
        let (Some(gun), Some(weapon)) = (&device.gun, &kind.weapon) else { return (self.facing, pose) };
        let direction = gun.pointing().direction();
        let (forward, upward) = (direction.perp_dot(device.up), direction.dot(device.up));
        let barrel = Segment::new(device.centre(kind), device.centre(kind) + direction * 2.8);
        let doors = self
            .fort
            .struts_near(barrel.bounds())
            .filter(|strut| self.rules[strut.material].is_door() && self.fort.line(strut).crossing(barrel).is_some());
        pose.stowed = doors.map(|door| 1.0 - door.openness(&self.rules[door.material])).fold(0.0, f32::max);
        pose.aim = upward.atan2(forward.abs());
        pose.level = (1.0 - gun.reload_ticks as f32 * TICK_SECONDS / weapon.reload_seconds).max(0.0);
        (forward.signum(), pose)
    }

    /// What is drawn over the struts: smoke from hurt devices, and a bar for health or building.
    pub(super) fn gauges(&self, painter: &mut Painter) {
        for (_, device, base) in self.placed_devices() {
            let (kind, seconds) = (&self.rules[device.kind], self.moment.seconds());
            let (centre, health) = (base + device.up * kind.height, 1.0 - device.condition.damage / kind.health);
            if health < 0.5 {
                smoulder(painter, self.palette, centre, device.id.0, seconds);
            }
            if device.disabled_ticks > 0 {
                crackle(painter, centre, kind.radius, scatter(device.id.0, (seconds * 12.0) as i64));
            }
            if device.condition.repairing {
                repair_sparkle(
                    painter,
                    [centre - Vec2::X * kind.radius, centre + Vec2::X * kind.radius],
                    device.id.0,
                    seconds,
                );
            }
            if !device.condition.is_finished() {
                gauge(painter, base, device.condition.progress(kind.build_seconds), SCAFFOLD);
            } else if health < 0.97 && !self.fort.out {
                gauge(painter, base, health, if health < 0.35 { Colour::hex(0xff5a4a) } else { ENERGY });
            }
        }
    }
}

fn lamp(painter: &mut Painter) {
    let (bright, dim) = (Colour::hex(0xffb765).light(0.3), Colour::hex(0xffb765).light(0.03));
    painter
        .shaded([vec2(-0.12, 1.76), vec2(0.12, 1.76), vec2(0.95, 0.15), vec2(-0.95, 0.15)], [bright, bright, dim, dim]);
    painter.soft((0.0, 1.3), 1.5, Colour::hex(0xff9c4a).light(0.24));
    painter.disc((0.0, 1.7), 0.09, Colour::hex(0xfff0c4));
}

/// Arcs over a device that is out of action. `phase` is from 0 to 1, and jumps about.
fn crackle(painter: &mut Painter, centre: Vec2, radius: f32, phase: f32) {
    painter.soft(centre, radius * 2.0, SPARK_BLUE.light(0.2 + 0.2 * phase));
    for arc in 0..3u8 {
        let angle = 40.0 * phase + 2.1 * f32::from(arc);
        let corners = [(0.3, 0.0), (0.8, 0.5), (0.9, -0.1), (1.4, 0.35)]
            .map(|(out, turn)| polar(centre, radius * out, angle + turn));
        for pair in corners.windows(2) {
            painter.line(pair[0], pair[1], painter.pixels(1.5).max(0.06), SPARK_BLUE);
        }
    }
}

fn scaffold(painter: &mut Painter, kind: &DeviceType) {
    let (half, height) = (kind.radius.clamp(0.7, 1.5), kind.height + kind.radius.min(1.3));
    let lifts = (height / 0.9).ceil();
    for side in [-half, half] {
        painter.line((side, 0.0), (side, height + 0.15), 0.07, SCAFFOLD);
    }
    for lift in 0..lifts as usize {
        let low = height * lift as f32 / lifts;
        let high = height * (lift + 1) as f32 / lifts;
        let side = if lift % 2 == 0 { half } else { -half };
        painter.line((-half, high), (half, high), 0.06, SCAFFOLD);
        painter.line((-side, low), (side, high), 0.04, SCAFFOLD.alpha(0.7));
    }
}

fn gauge(painter: &mut Painter, centre: Vec2, share: f32, colour: Colour) {
    let (left, thickness) = (centre - Vec2::X * 0.65, painter.pixels(2.0).clamp(0.14, 0.3));
    painter.capsule(left, left + Vec2::X * 1.3, thickness + 0.12, INK);
    painter.line(left, left + Vec2::X * 1.3 * share, thickness, colour);
}
