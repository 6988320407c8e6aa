//! Lines that a shot leaves in a strut, and that pull it towards the weapon.

use serde::{Deserialize, Serialize};

use crate::sim::time::{seconds, ticks};
use crate::sim::{Blame, Fort, Id, Projectile, Tick, Vec2, Weapon, World, limits};

/// A line takes this long to come taut, so that it strains a fort and does not kick it, and there is time to cut loose.
const TAUT_SECONDS: f32 = 4.0;
/// A shot that no weapon fired pulls towards a point this far back along its path.
const SLACK_METRES: f32 = 50.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tether {
    pub strut: Id,
    /// The far end.
    pub winch: Vec2,
    /// In newtons, once it is taut.
    pub force: f32,
    pub age_ticks: Tick,
    pub until: Tick,
    pub blame: Blame,
}

impl Tether {
    /// From 0 to 1.
    pub fn tautness(&self) -> f32 {
        (seconds(self.age_ticks) / TAUT_SECONDS).min(1.0)
    }

    /// The force on a point of the strut just now.
    pub(in crate::sim) fn pull_at(&self, point: Vec2) -> Vec2 {
        (self.winch - point).normalize_or_zero() * self.force * self.tautness()
    }

    /// It lets go when its time is up, its strut is torn out, or its weapon stops working.
    fn holds(&self, world: &World, fort: &Fort) -> bool {
        let is_wound = |weapon| world.device(weapon).is_some_and(|(_, device)| device.is_working());
        world.tick < self.until
            && fort.strut(self.strut).is_some_and(|strut| !fort.is_loose(strut))
            && self.blame.source.is_none_or(is_wound)
    }
}

impl World {
    pub(super) fn hook(&mut self, strut: Id, shot: &Projectile, weapon: &Weapon) {
        let Some((fort, _)) = self.find_strut(strut) else { return };
        let source = shot.blame.source.and_then(|id| self.device(id));
        let muzzle = source.map(|(owner, device)| device.centre(&owner.rules[device.kind]));
        let winch = muzzle.unwrap_or(shot.at - shot.velocity.normalize_or_zero() * SLACK_METRES);
        let until = self.tick + ticks(weapon.pull_seconds);
        let tethers = &mut self.forts[fort].tethers;
        if tethers.len() < limits::TETHERS {
            tethers.push(Tether { strut, winch, force: weapon.pull, age_ticks: 0, until, blame: shot.blame });
        }
    }

    /// The solver applies the forces. Whatever they break is the doing of the weapon that pulls.
    pub(in crate::sim) fn haul(&mut self) {
        for index in 0..self.forts.len() {
            for mut tether in std::mem::take(&mut self.forts[index].tethers) {
                let holds = tether.holds(self, &self.forts[index]);
                let fort = &mut self.forts[index];
                if let Some(strut) = fort.strut_index(tether.strut) {
                    fort.wake(strut);
                }
                if holds {
                    tether.age_ticks = tether.age_ticks.saturating_add(1);
                    fort.weakened_by = Some(tether.blame);
                    fort.tethers.push(tether);
                }
            }
        }
    }
}
