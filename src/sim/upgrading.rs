//! Upgrading a device where it stands, and moving one.

use super::time::ticks;
use super::{DeviceTypeId, EventKind, Id, Mount, Tick, Vec2, World};

impl World {
    /// It keeps its id, its aim, its reloading and its share of damage. With no ticks, it is that type at once.
    pub(super) fn upgrade(&mut self, id: Id, kind: DeviceTypeId, build_ticks: Tick) {
        self.withhold(id);
        let (fort, index) = self.find_device(id).expect("the check found it");
        let fort = &mut self.forts[fort];
        let (rules, device) = (&fort.rules, &mut fort.devices[index]);
        device.condition.damage *= rules[kind].health / rules[device.kind].health;
        device.condition.build_ticks = build_ticks;
        device.condition.wear = 0.0;
        device.was = (build_ticks > 0).then_some(device.kind);
        device.kind = kind;
        if let Some(gun) = &mut device.gun {
            gun.aim = rules.weapon(kind).limit(gun.aim);
            gun.guarding = None;
        }
        fort.wake_under(index);
        fort.changed();
        self.announce(EventKind::Started, id);
    }

    /// It is out of action for a while, so that moving is no way to fight.
    pub(super) fn relocate(&mut self, id: Id, at: Vec2, up: Vec2, mount: Mount) {
        self.withhold(id);
        let (fort, index) = self.find_device(id).expect("the check found it");
        let fort = &mut self.forts[fort];
        let mut device = fort.remove_device(index);
        let from = device.centre(&fort.rules[device.kind]);
        let seconds = if self.rules.battle.free_building { 0.0 } else { fort.rules.building.move_seconds };
        device.disabled_ticks = device.disabled_ticks.max(ticks(seconds));
        device.at = at;
        device.up = up;
        device.mount = mount;
        let event = fort.device_event(EventKind::Moved, &device).towards(from);
        fort.add_device(device);
        fort.changed();
        self.raise(event);
    }
}
