//! From the pointer to an aim, and from an aim to orders for one weapon or a group.

use glam::Vec2;

use super::pointer::{Own, Pointer};
use crate::sim::geometry::degrees;
use crate::sim::{Aim, Device, Id, Order, Refusal, Weapon};

/// In points from the weapon: nearer than the first is no shot, and the second is full power.
pub const LEAST_PULL: f32 = 26.0;
pub const FULL_PULL: f32 = 220.0;
/// The pointer takes the last aim exactly within this many points of its handle.
const HANDLE_POINTS: f32 = 4.0;
/// From this far off, the pointer is a target that the whole group turns to, and not just a direction.
const TARGET_METRES: f32 = 25.0;

/// Where the pointer has to be for this aim, in points from the weapon with y up.
pub fn handle(weapon: &Weapon, aim: Aim) -> Vec2 {
    let range = 1.0 - weapon.min_power;
    let share = if range > 0.0 { ((aim.share() - weapon.min_power) / range).max(0.0) } else { 1.0 };
    aim.direction() * (LEAST_PULL + share * (FULL_PULL - LEAST_PULL))
}

impl<'a> Own<'a> {
    pub fn muzzle(self, device: &Device) -> Vec2 {
        device.centre(&self.rules()[device.kind])
    }

    /// Each weapon's aim, led by the first. Empty while the pointer is on that one.
    pub fn aims(self, weapons: &[Id], pointer: Pointer) -> Vec<(&'a Device, Aim)> {
        let devices: Vec<&Device> = weapons.iter().filter_map(|&id| self.fort.device(id)).collect();
        let Some(&lead) = devices.first() else { return Vec::new() };
        let reach = pointer.at - self.muzzle(lead);
        let pull = reach / pointer.point;
        if pull.length() < LEAST_PULL {
            return Vec::new();
        }
        let is_repeat =
            pointer.snaps && handle(self.rules().weapon(lead.kind), last_aim(lead)).distance(pull) < HANDLE_POINTS;
        let share = ((pull.length() - LEAST_PULL) / (FULL_PULL - LEAST_PULL)).min(1.0);
        let aim = |device: &'a Device| {
            let weapon = self.rules().weapon(device.kind);
            let converges = weapon.min_power >= 1.0 && reach.length() > TARGET_METRES;
            let direction = if converges { pointer.at - self.muzzle(device) } else { reach };
            let aim = Aim::new(degrees(direction), weapon.min_power + share * (1.0 - weapon.min_power));
            (device, weapon.limit(if is_repeat { last_aim(device) } else { aim }))
        };
        devices.into_iter().map(aim).collect()
    }

    /// Those weapons, each as it was last aimed.
    pub fn last_aims(self, weapons: &[Id]) -> Vec<(&'a Device, Aim)> {
        weapons.iter().filter_map(|&id| self.fort.device(id)).map(|device| (device, last_aim(device))).collect()
    }

    pub fn refusal_to_fire(self, device: &Device, aim: Aim) -> Option<Refusal> {
        self.world.check(self.fort.slot, &Order::fire(device.id, aim)).err()
    }

    /// A guard aims for itself, so it counts as blocked only if it cannot see the sky either.
    pub fn refusal_as_laid(self, device: &Device) -> Option<Refusal> {
        let (weapon, aim) = (self.rules().weapon(device.kind), last_aim(device));
        match self.refusal_to_fire(device, aim) {
            Some(Refusal::Blocked) if weapon.guards > 0.0 => {
                self.refusal_to_fire(device, weapon.limit(Aim::new(90.0, 1.0)))
            }
            refusal => refusal,
        }
    }
}

pub fn last_aim(device: &Device) -> Aim {
    device.gun.as_ref().map(|gun| gun.aim).unwrap_or_default()
}

pub fn keeps_firing(device: &Device) -> bool {
    device.gun.as_ref().is_some_and(|gun| gun.keep_firing)
}

pub fn lay(device: &Device, aim: Aim, keep_firing: bool) -> Order {
    Order::Aim { weapon: device.id.into(), angle: aim.angle, power: aim.power, keep_firing }
}
