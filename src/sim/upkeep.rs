//! What every fort does by itself each tick: building, repairing, swinging doors, earning.

use super::time::{TICK_SECONDS, count_down};
use super::{Condition, Device, Event, EventKind, Fort, Material, Resources, Rules, Strut, What, World};

impl World {
    pub(super) fn keep_up(&mut self) {
        let mut events = Vec::new();
        for index in 0..self.forts.len() {
            let fort = &mut self.forts[index];
            fort.remove_props();
            let upkeep = fort.tend_struts(&self.rules, &mut events);
            fort.tend_devices(&self.rules, &mut events);
            if fort.mark.is_some_and(|mark| mark.until <= self.tick || fort.device(mark.sniper).is_none()) {
                fort.mark = None;
            }
            self.earn(index, upkeep);
        }
        events.into_iter().for_each(|event| self.raise(event));
    }
}

impl Fort {
    pub(super) fn strut_event(&self, kind: EventKind, strut: &Strut) -> Event {
        Event::new(kind, Some(self.slot), self.line(strut).at(0.5)).about(strut.id, What::Material(strut.material))
    }

    pub(super) fn device_event(&self, kind: EventKind, rules: &Rules, device: &Device) -> Event {
        let event = Event::new(kind, Some(self.slot), device.centre(&rules[device.kind]));
        Event { name: device.name.clone(), ..event.about(device.id, What::Device(device.kind)) }
    }

    fn remove_props(&mut self) {
        for joint in self.joints.iter_mut().filter(|joint| joint.prop_ticks > 0) {
            if count_down(&mut joint.prop_ticks) {
                joint.calm_ticks = 0;
                self.truss = None;
            }
        }
    }

    /// Returns the energy that its shields draw in a second, which is summed on the way.
    fn tend_struts(&mut self, rules: &Rules, events: &mut Vec<Event>) -> f32 {
        let mut upkeep = 0.0;
        for index in 0..self.struts.len() {
            let strut = &self.struts[index];
            let (material, condition) = (&rules[strut.material], &strut.condition);
            if material.upkeep > 0.0 && condition.is_finished() {
                upkeep += material.upkeep * strut.rest;
            }
            let timers = condition.build_ticks | condition.pause_ticks | strut.open_ticks | strut.swing_ticks;
            if timers > 0 || condition.repairing {
                self.tend_strut(index, rules, events);
            }
        }
        upkeep
    }

    fn tend_strut(&mut self, index: usize, rules: &Rules, events: &mut Vec<Event>) {
        let strut = &mut self.struts[index];
        let material = &rules[strut.material];
        let doused = strut.is_burning() && strut.condition.repairing && strut.condition.pause_ticks == 0;
        if doused {
            (strut.fire_ticks, strut.lit_by) = (0, None);
        }
        let door = swing(strut, material);
        let (mut condition, cost) = (strut.condition.clone(), material.cost(strut.rest));
        let work = self.work_on(&mut condition, material.health, 1.0, cost, rules);
        self.struts[index].condition = condition;
        if work == Some(EventKind::Built) {
            self.struts[index].was = None;
            self.truss = None;
        }
        for kind in [doused.then_some(EventKind::Extinguished), door, work].into_iter().flatten() {
            events.push(self.strut_event(kind, &self.struts[index]));
        }
    }

    fn tend_devices(&mut self, rules: &Rules, events: &mut Vec<Event>) {
        for index in 0..self.devices.len() {
            let (kind, mut condition) = (&rules[self.devices[index].kind], self.devices[index].condition.clone());
            let work = self.work_on(&mut condition, kind.health, kind.mends, kind.cost(), rules);
            self.devices[index].condition = condition;
            events.extend(work.map(|kind| self.device_event(kind, rules, &self.devices[index])));
        }
    }

    /// A tick of building and repair on one piece. Says which of them, if any, is now complete.
    fn work_on(
        &mut self,
        piece: &mut Condition,
        health: f32,
        mends: f32,
        cost: Resources,
        rules: &Rules,
    ) -> Option<EventKind> {
        if count_down(&mut piece.build_ticks) {
            self.tally.pieces_built = self.tally.pieces_built.saturating_add(1);
            return Some(EventKind::Built);
        }
        if piece.pause_ticks > 0 || !piece.repairing {
            count_down(&mut piece.pause_ticks);
            return None;
        }
        let mended = piece.damage.min(health * mends * TICK_SECONDS / rules.building.repair_seconds);
        let price = if rules.battle.free_building { 0.0 } else { rules.building.repair_share * mended / health };
        self.stock.covers(cost * price).ok()?;
        self.pay(cost * price);
        piece.damage -= mended;
        piece.repairing = piece.damage > 0.0;
        (!piece.repairing).then_some(EventKind::Repaired)
    }
}

/// Moves a door on by a tick, or brings a dropped shield a tick nearer.
fn swing(strut: &mut Strut, material: &Material) -> Option<EventKind> {
    if strut.open_ticks == 0 {
        return count_down(&mut strut.swing_ticks).then_some(EventKind::DoorClosed);
    }
    strut.open_ticks -= 1;
    let was_shut = strut.swing_ticks == 0;
    strut.swing_ticks = strut.swing_ticks.saturating_add(1).min(material.door_ticks());
    (was_shut && strut.swing_ticks > 0).then_some(EventKind::DoorOpened)
}
