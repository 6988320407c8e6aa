//! Paints an aim: the start of the flight, the last aim beside it, and what is in the way.

use glam::Vec2;

use super::aiming::{self, FULL_PULL, LEAST_PULL, handle, last_aim};
use super::ghost::{BLOCKING, REFUSED, outline, overlay};
use super::pointer::{Own, Pointer};
use super::{guns, labels};
use crate::sim::{Aim, Device, Id, Refusal};
use crate::view::paint::{Colour, Painter};
use crate::view::play::commands::Frame;

/// The arc shows this much of the flight, and leaves the rest to the player's eye.
const ARC_METRES: f32 = 22.0;
const DOTS: u16 = 16;

/// Each weapon with its last aim, and what blocks that.
pub fn draw_last_aims(frame: &mut Frame, own: Own, weapons: &[Id]) {
    overlay(frame, |painter, point| {
        for (device, aim) in own.last_aims(weapons) {
            outline(painter, point, own, device.id, Colour::WHITE);
            let strength = if aiming::keeps_firing(device) { 0.8 } else { 0.55 };
            arc(painter, own, device, aim, 1.8 * point, BLOCKING.alpha(strength));
            blockers(painter, point, own, device, aim);
        }
    });
}

pub fn aim(frame: &mut Frame, own: Own, selected: &[Id], pointer: Pointer) {
    frame.ctx.set_cursor_icon(egui::CursorIcon::Crosshair);
    let Some(lead) = selected.first().and_then(|&id| own.fort.device(id)) else { return };
    let aims = own.aims(selected, pointer);
    overlay(frame, |painter, point| {
        dial(painter, point, own, lead);
        for &(device, aim) in &aims {
            let refusal = own.refusal_to_fire(device, aim);
            let colour = if refusal.is_none_or(guns::passes) { Colour::WHITE } else { REFUSED };
            arc(painter, own, device, aim, 2.8 * point, colour);
            blockers(painter, point, own, device, aim);
        }
    });
    if let Some(&(device, aim)) = aims.first() {
        labels::aim(frame, own, device, aim);
    }
}

fn blockers(painter: &mut Painter, point: f32, own: Own, device: &Device, aim: Aim) {
    if own.refusal_to_fire(device, aim) == Some(Refusal::Blocked) {
        for (id, _) in own.blockers_of(device, Some(aim)) {
            outline(painter, point, own, id, REFUSED);
        }
    }
}

fn arc(painter: &mut Painter, own: Own, device: &Device, aim: Aim, radius: f32, colour: Colour) {
    let (flight, weapon) = (own.fort.flight(device, aim), own.rules().weapon(device.kind));
    // The same time at any power, so that a stronger shot draws a longer arc.
    let seconds = ARC_METRES / weapon.speed;
    let dots: Vec<Vec2> = (1..=DOTS).map(|dot| flight.at(seconds * f32::from(dot + 1) / f32::from(DOTS))).collect();
    painter.dots(&dots, radius, colour);
}

/// The angles that the weapon can take, where full power lies, and the handle of its last aim.
fn dial(painter: &mut Painter, point: f32, own: Own, device: &Device) {
    let (weapon, muzzle, aim) = (own.rules().weapon(device.kind), own.muzzle(device), last_aim(device));
    let limits = [weapon.min_angle, weapon.max_angle];
    let limits = if aim.direction().x < 0.0 { [180.0 - limits[1], 180.0 - limits[0]] } else { limits };
    let angles = limits.map(f32::to_radians);
    painter.arc(muzzle, (LEAST_PULL + 14.0) * point, angles, 1.5 * point, Colour::WHITE.alpha(0.6));
    if weapon.min_power < 1.0 {
        painter.arc(muzzle, FULL_PULL * point, angles, point, Colour::WHITE.alpha(0.35));
    }
    painter.ring(muzzle + handle(weapon, aim) * point, 5.0 * point, 1.5 * point, BLOCKING);
}
