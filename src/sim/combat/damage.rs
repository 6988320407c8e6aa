//! Damage and destruction. Every strut and device leaves the world through here, and so raises its event.

use super::Blast;
use crate::sim::time::{seconds, ticks};
use crate::sim::{Blame, Cause, Change, Condition, Event, EventKind, Id, Rules, World};

/// How a strut or device stands to damage from one cause.
struct Exposure<'a> {
    fort: usize,
    rules: &'a Rules,
    condition: &'a mut Condition,
    health: f32,
    /// The share of the damage that it feels.
    takes: f32,
    /// What one point of the health of the material that serves is in `health`: 1, except during a conversion or an upgrade.
    scale: f32,
    is_sound: bool,
    /// For a device with a casing: the share of its health that it has lost lately, and the most that it may.
    casing: Option<(&'a mut f32, f32)>,
}

impl World {
    /// What all damage is multiplied by. It rises late in a battle, so that none stalls.
    pub fn damage_factor(&self) -> f32 {
        let late = seconds(self.tick) - self.rules.battle.rise_from_seconds;
        if late > 0.0 { 1.0 + self.rules.battle.rise_per_minute * late / 60.0 } else { 1.0 }
    }

    /// Deals `amount` to a strut or device. If that destroys it, returns what is left of the amount.
    pub(in crate::sim) fn damage(&mut self, id: Id, amount: f32, blame: Blame) -> Option<f32> {
        let rising = self.damage_factor();
        let wears = self.simulation.has(Change::RefundsAreFair);
        let Exposure { fort, rules, condition, health, takes, scale, is_sound, casing } =
            self.exposure(id, blame.cause)?;
        let unfinished = rules.building.unfinished_damage;
        let pause = ticks(rules.building.repair_pause_seconds);
        let factor = takes * rising * if is_sound { scale } else { unfinished };
        let left = health - condition.damage;
        let mut felt = amount * factor;
        let is_wrecked = blame.cause == Cause::Fall && felt >= health;
        if let Some((shaken, most)) = casing
            && !is_wrecked
        {
            felt = felt.min((most * rising - *shaken).max(0.0) * health);
            *shaken += felt / health;
        }
        if felt <= 0.0 {
            return None;
        }
        let dealt = felt.min(left);
        condition.damage += dealt;
        if wears && !condition.is_finished() {
            condition.wear += dealt / health;
        }
        if blame.cause != Cause::Fire {
            condition.pause_ticks = pause;
        }
        self.count_damage(fort, dealt / scale, blame);
        self.raise(self.piece_event(EventKind::Damaged, id)?.sized(dealt / scale).blaming(blame));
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
        fort.changed();
    }

    fn destroy_device(&mut self, index: usize, device: usize, blame: Blame) {
        let fort = &mut self.forts[index];
        let rules = fort.rules.clone();
        let device = fort.remove_device(device);
        fort.changed();
        let kind = &rules[device.kind];
        let was_last_reactor = kind.vital && !fort.devices.iter().any(|other| rules[other.kind].vital);
        let event = fort.device_event(EventKind::DeviceDestroyed, &device).blaming(blame);
        if blame.cause != Cause::Sold {
            fort.tally.pieces_lost = fort.tally.pieces_lost.saturating_add(1);
            if kind.explodes.radius > 0.0 && device.condition.is_finished() {
                let owner = self.simulation.has(Change::BlameNamesOwner).then_some(fort.slot);
                let blame = Blame {
                    cause: Cause::Blast,
                    by: blame.by,
                    weapon: Some(device.kind),
                    source: Some(device.id),
                    owner,
                };
                self.blasts.push(Blast {
                    at: event.at,
                    kind: Some(device.kind),
                    of_shot: false,
                    blame,
                    shot: None,
                    burst: None,
                });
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
        of_strut.or_else(|| self.device(id).map(|(fort, device)| fort.device_event(kind, device)))
    }

    fn exposure(&mut self, id: Id, cause: Cause) -> Option<Exposure<'_>> {
        if let Some((fort, index)) = self.find_strut(id) {
            let owner = &mut self.forts[fort];
            let serving = owner.serving(&owner.struts[index]);
            let health = owner.rules[owner.struts[index].material].health;
            return Some(Exposure {
                fort,
                rules: &owner.rules,
                health,
                takes: serving.takes.of(cause),
                scale: health / serving.health,
                is_sound: owner.is_sound(&owner.struts[index]),
                casing: None,
                condition: &mut owner.struts[index].condition,
            });
        }
        let (fort, index) = self.find_device(id)?;
        let owner = &mut self.forts[fort];
        let device = &mut owner.devices[index];
        let health = owner.rules[device.kind].health;
        // An upgrade adds no strength until it is finished.
        let serving = &owner.rules[device.was.unwrap_or(device.kind)];
        let is_cased = serving.casing_share < 1.0 && cause != Cause::Script;
        Some(Exposure {
            fort,
            rules: &owner.rules,
            health,
            takes: serving.takes.of(cause),
            scale: health / serving.health,
            is_sound: device.condition.is_finished() || device.was.is_some(),
            casing: is_cased.then_some((&mut device.shaken, serving.casing_share)),
            condition: &mut device.condition,
        })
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
