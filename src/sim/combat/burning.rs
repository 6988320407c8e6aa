//! Fire: it eats a strut and the devices on it, and spreads through joints.

use crate::sim::time::{seconds, ticks};
use crate::sim::{Blame, Cause, EventKind, Id, Tick, World};

/// Fire acts in beats of this length.
const BEAT_TICKS: Tick = 30;

impl World {
    /// Sets a strut alight, if it is one that burns.
    pub(in crate::sim) fn ignite(&mut self, id: Id, blame: Blame) {
        let Some((fort, index)) = self.find_strut(id) else { return };
        let fort = &mut self.forts[fort];
        let blame = blame.through(Cause::Fire);
        let burns = fort.serving(&fort.struts[index]).burns;
        let strut = &mut fort.struts[index];
        if burns && !strut.is_burning() {
            strut.fire_ticks = ticks(fort.rules.fire.burn_seconds).max(1);
            strut.lit_by = Some(blame);
            let event = fort.strut_event(EventKind::Ignited, &fort.struts[index]);
            self.raise(event.blaming(blame));
        }
    }

    pub(in crate::sim) fn burn(&mut self) {
        if self.tick.is_multiple_of(BEAT_TICKS) {
            let struts = self.forts.iter().flat_map(|fort| &fort.struts);
            let fires: Vec<(Id, Blame)> = struts.filter_map(|strut| Some((strut.id, strut.lit_by?))).collect();
            for (id, blame) in fires {
                self.burn_strut(id, blame);
            }
        }
    }

    fn burn_strut(&mut self, id: Id, blame: Blame) {
        let Some((fort, index)) = self.find_strut(id) else { return };
        let beat = seconds(BEAT_TICKS);
        let owner = &self.forts[fort];
        if owner.wards(owner.line(&owner.struts[index]).at(0.5), |kind| kind.douses) {
            self.forts[fort].struts[index].douse();
            return self.announce(EventKind::Extinguished, id);
        }
        let ends = owner.struts[index].ends.map(|end| &owner.joints[end as usize]);
        let neighbours: Vec<Id> = ends.iter().flat_map(|joint| owner.struts_at(joint)).map(|strut| strut.id).collect();
        let riders = owner.devices.iter().filter(|device| device.strut() == Some(id)).map(|device| device.id);
        let fuel: Vec<Id> = riders.chain([id]).collect();

        let fire = owner.rules.fire.clone();
        if self.random.unit() < fire.spread_per_second * beat {
            let next = neighbours[self.random.below(neighbours.len())];
            self.ignite(next, blame);
        }
        let owner = &mut self.forts[fort];
        let strut = &mut owner.struts[index];
        strut.fire_ticks = strut.fire_ticks.saturating_sub(BEAT_TICKS);
        if !strut.is_burning() {
            strut.lit_by = None;
            let event = owner.strut_event(EventKind::Extinguished, &owner.struts[index]);
            self.raise(event);
        }
        for id in fuel {
            self.damage(id, fire.damage_per_second * beat, blame);
        }
    }
}
