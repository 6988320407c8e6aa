//! Damage and destruction. Every strut and device leaves the world through here, and so raises its event.

use super::Blast;
use crate::sim::time::{seconds, ticks};
use crate::sim::{Blame, Cause, Condition, Event, EventKind, Id, World};

impl World {
    /// What all damage is multiplied by. It rises late in a battle, so that none stalls.
    pub fn damage_factor(&self) -> f32 {
        let late = seconds(self.tick) - self.rules.battle.rise_from_seconds;
        if late > 0.0 { 1.0 + self.rules.battle.rise_per_minute * late / 60.0 } else { 1.0 }
    }

    /// Deals `amount` to a strut or device. If that destroys it, returns what is left of the amount.
    pub(in crate::sim) fn damage(&mut self, id: Id, amount: f32, blame: Blame) -> Option<f32> {
        let (rising, building) = (self.damage_factor(), &self.rules.building);
        let (unfinished, pause) = (building.unfinished_damage, ticks(building.repair_pause_seconds));
        let (fort, condition, health, takes) = self.exposure(id, blame.cause)?;
        let factor = takes * rising * if condition.is_finished() { 1.0 } else { unfinished };
        let (left, felt) = (health - condition.damage, amount * factor);
        if felt <= 0.0 {
            return None;
        }
        let dealt = felt.min(left);
        condition.damage += dealt;
        if blame.cause != Cause::Fire {
            condition.pause_ticks = pause;
        }
        self.count_damage(fort, dealt, blame);
        self.raise(self.piece_event(EventKind::Damaged, id)?.sized(dealt).blaming(blame));
        (felt >= left).then(|| {
            self.destroy(id, blame);
            (felt - left) / factor
        })
    }

    pub(in crate::sim) fn destroy(&mut self, id: Id, blame: Blame) {
        if let Some((fort, index)) = self.find_strut(id) {
            self.destroy_struts(fort, &[index], blame);
        } else if let Some((fort, index)) = self.find_device(id) {
            self.destroy_device(fort, index, blame);
        }
    }

    /// The struts are given by their places, in rising order.
    pub(in crate::sim) fn destroy_struts(&mut self, fort: usize, struts: &[usize], blame: Blame) {
        if struts.is_empty() {
            return;
        }
        for &index in struts {
            let (owner, strut) = (&self.forts[fort], &self.forts[fort].struts[index]);
            let (line, event) = (owner.line(strut), owner.strut_event(EventKind::StrutDestroyed, strut));
            self.raise(Event { at: line.from, ..event }.towards(line.to).blaming(blame));
        }
        let fort = &mut self.forts[fort];
        if blame.cause != Cause::Sold {
            fort.tally.pieces_lost = fort.tally.pieces_lost.saturating_add(struts.len() as u32);
        }
        fort.weakened_by = Some(blame);
        fort.shed_devices(struts);
        fort.remove_struts(struts);
        fort.changed(&self.rules);
    }

    fn destroy_device(&mut self, index: usize, device: usize, blame: Blame) {
        let (rules, fort) = (self.rules.clone(), &mut self.forts[index]);
        let device = fort.remove_device(device);
        fort.changed(&rules);
        let kind = &rules[device.kind];
        let was_last_reactor = kind.vital && !fort.devices.iter().any(|other| rules[other.kind].vital);
        let event = fort.device_event(EventKind::DeviceDestroyed, &rules, &device).blaming(blame);
        if blame.cause != Cause::Sold {
            fort.tally.pieces_lost = fort.tally.pieces_lost.saturating_add(1);
            if kind.explodes.radius > 0.0 && device.condition.is_finished() {
                let blame =
                    Blame { cause: Cause::Blast, by: blame.by, weapon: Some(device.kind), source: Some(device.id) };
                self.blasts.push(Blast { at: event.at, kind: device.kind, of_shot: false, blame });
            }
        }
        self.raise(event);
        if was_last_reactor {
            self.put_out(index);
        }
    }

    /// An event about the strut or device with this id.
    pub(in crate::sim) fn piece_event(&self, kind: EventKind, id: Id) -> Option<Event> {
        let of_strut = self.strut(id).map(|(fort, strut)| fort.strut_event(kind, strut));
        of_strut.or_else(|| self.device(id).map(|(fort, device)| fort.device_event(kind, &self.rules, device)))
    }

    /// The places of its fort and of itself.
    pub(in crate::sim) fn find_strut(&self, id: Id) -> Option<(usize, usize)> {
        self.forts.iter().enumerate().find_map(|(place, fort)| Some((place, fort.strut_index(id)?)))
    }

    pub(in crate::sim) fn find_device(&self, id: Id) -> Option<(usize, usize)> {
        self.forts.iter().enumerate().find_map(|(place, fort)| Some((place, fort.device_index(id)?)))
    }

    /// A piece's fort, condition and full health, and the share that it takes of damage from this cause.
    fn exposure(&mut self, id: Id, cause: Cause) -> Option<(usize, &mut Condition, f32, f32)> {
        if let Some((fort, index)) = self.find_strut(id) {
            let strut = &mut self.forts[fort].struts[index];
            let material = &self.rules[strut.material];
            return Some((fort, &mut strut.condition, material.health, material.takes.of(cause)));
        }
        let (fort, index) = self.find_device(id)?;
        let device = &mut self.forts[fort].devices[index];
        let kind = &self.rules[device.kind];
        Some((fort, &mut device.condition, kind.health, kind.takes.of(cause)))
    }

    fn count_damage(&mut self, fort: usize, amount: f32, blame: Blame) {
        self.forts[fort].tally.damage_taken += amount;
        if self.is_foe(blame, &self.forts[fort])
            && let Some(dealer) = blame.by.and_then(|by| self.forts.get_mut(by.index()))
        {
            dealer.tally.damage_dealt += amount;
        }
    }
}
