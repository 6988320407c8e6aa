//! What every fort does by itself each tick: building, repairing, swinging doors, earning.

use super::time::{TICK_SECONDS, count_down};
use super::{Change, Condition, Device, Event, EventKind, Fort, Material, Resources, Rules, Strut, Vec2, What, World};

impl World {
    pub(super) fn keep_up(&mut self) {
        let mut events = Vec::new();
        for index in 0..self.forts.len() {
            let fort = &mut self.forts[index];
            fort.remove_props();
            let upkeep = fort.tend_struts(&mut events);
            fort.tend_devices(&mut events);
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

    pub(super) fn device_event(&self, kind: EventKind, device: &Device) -> Event {
        let event = Event::new(kind, Some(self.slot), device.centre(&self.rules[device.kind]));
        Event { name: device.name.clone(), ..event.about(device.id, What::Device(device.kind)) }
    }

    fn remove_props(&mut self) {
        if self.truss.as_ref().is_some_and(|truss| !truss.has_props) {
            return;
        }
        for joint in self.joints.iter_mut().filter(|joint| joint.prop_ticks > 0) {
            if count_down(&mut joint.prop_ticks) {
                joint.calm_ticks = 0;
                self.truss = None;
            }
        }
    }

    /// Returns the energy that its shields draw in a second, which is summed on the way. So a shield is never idle.
    fn tend_struts(&mut self, events: &mut Vec<Event>) -> f32 {
        let mut upkeep = 0.0;
        let mut from = 0;
        while let Some(index) = self.struts.next_active(from) {
            from = index + 1;
            let strut = &self.struts[index];
            let material = self.serving(strut);
            let condition = &strut.condition;
            if material.upkeep > 0.0 && self.is_sound(strut) {
                upkeep += material.upkeep * strut.rest;
            }
            let timers = condition.build_ticks | condition.pause_ticks | strut.open_ticks | strut.swing_ticks;
            if timers > 0 || condition.repairing || strut.stretch.is_some() {
                self.tend_strut(index, events);
            } else if material.upkeep == 0.0 {
                self.struts.set_idle(index);
            }
        }
        upkeep
    }

    fn tend_strut(&mut self, index: usize, events: &mut Vec<Event>) {
        self.stretch_on(index);
        let rules = &*self.rules;
        let strut = &self.struts[index];
        let material = &rules[self.old_material(strut).unwrap_or(strut.material)];
        let mut condition = strut.condition.clone();
        let repair = Repair::of(&condition, rules[strut.material].health, 1.0, || material.cost(strut.rest), rules);
        let is_paid = self.stock.covers(repair.price).is_ok() || !self.simulation.has(Change::DousingNeedsStock);
        let mut doused = strut.is_burning() && condition.repairing && condition.pause_ticks == 0 && is_paid;
        if doused {
            self.struts[index].douse();
        }
        let door = swing(&mut self.struts[index], material);
        let work = self.work_on(&mut condition, repair);
        self.struts[index].condition = condition;
        if work == Some(EventKind::Built) {
            doused |= self.strip_old_material(index);
            self.struts[index].was = None;
            self.truss = None;
        }
        for &kind in [doused.then_some(EventKind::Extinguished), door, work].iter().flatten() {
            events.push(self.strut_event(kind, &self.struts[index]));
        }
    }

    fn tend_devices(&mut self, events: &mut Vec<Event>) {
        for index in 0..self.devices.len() {
            let Device { condition, disabled_ticks, shaken, .. } = &self.devices[index];
            let timers = condition.build_ticks | condition.pause_ticks | disabled_ticks;
            if timers > 0 || condition.repairing || *shaken > 0.0 {
                self.tend_device(index, events);
            }
        }
    }

    fn tend_device(&mut self, index: usize, events: &mut Vec<Event>) {
        let id = self.devices[index].kind;
        let kind = &self.rules[id];
        let mut condition = self.devices[index].condition.clone();
        let repair = Repair::of(&condition, kind.health, kind.mends, || self.rules.worth(id), &self.rules);
        let recovered = kind.casing_share * TICK_SECONDS / kind.casing_seconds.max(TICK_SECONDS);
        let work = self.work_on(&mut condition, repair);
        let is_built = work == Some(EventKind::Built);
        let device = &mut self.devices[index];
        device.condition = condition;
        if is_built {
            device.was = None;
        }
        if device.shaken > 0.0 {
            device.shaken = (device.shaken - recovered).max(0.0);
        }
        let has_started = count_down(&mut device.disabled_ticks) || is_built;
        if has_started && device.thrust != Vec2::ZERO {
            self.wake_under(index);
        }
        if let Some(kind) = work {
            events.push(self.device_event(kind, &self.devices[index]));
        }
    }

    /// A tick of building and repair on one piece. Says which of them, if any, is now complete.
    fn work_on(&mut self, piece: &mut Condition, repair: Repair) -> Option<EventKind> {
        if count_down(&mut piece.build_ticks) {
            piece.wear = 0.0;
            self.tally.pieces_built = self.tally.pieces_built.saturating_add(1);
            return Some(EventKind::Built);
        }
        if piece.pause_ticks > 0 || !piece.repairing {
            count_down(&mut piece.pause_ticks);
            return None;
        }
        self.stock.covers(repair.price).ok()?;
        self.pay(repair.price);
        piece.damage -= repair.mended;
        piece.repairing = piece.damage > 0.0;
        (!piece.repairing).then_some(EventKind::Repaired)
    }
}

/// What one tick of repair would do to a piece.
#[derive(Clone, Copy, Default)]
struct Repair {
    mended: f32,
    price: Resources,
}

impl Repair {
    fn of(piece: &Condition, health: f32, mends: f32, cost: impl FnOnce() -> Resources, rules: &Rules) -> Self {
        if !piece.repairing {
            return Self::default();
        }
        let mended = piece.damage.min(health * mends * TICK_SECONDS / rules.building.repair_seconds);
        let share = if rules.battle.free_building { 0.0 } else { rules.building.repair_share * mended / health };
        Self { mended, price: cost() * share }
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
