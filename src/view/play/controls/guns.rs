//! Which weapons are selected, which digit selects each, and which are waiting to fire.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::aiming::{keeps_firing, last_aim, lay};
use super::pointer::Own;
use crate::sim::{Aim, Device, Id, Order, Refusal};

#[derive(Default)]
pub struct Guns {
    /// The first leads the aim.
    pub selected: Vec<Id>,
    /// Told to fire while reloading, and doing so once they can.
    pub waiting: Vec<Id>,
    /// A weapon that is in no group borrows a free digit, and keeps it while it stands.
    /// It holds those of every fort that the controls have worked.
    borrowed: BTreeMap<Id, u8>,
}

/// The weapons under one digit, or one that has none.
pub struct Battery<'a> {
    pub digit: Option<u8>,
    pub devices: Vec<&'a Device>,
}

impl Battery<'_> {
    pub fn ids(&self) -> Vec<Id> {
        self.devices.iter().map(|device| device.id).collect()
    }
}

fn group(device: &Device) -> Option<u8> {
    device.gun.as_ref().map(|gun| gun.group).filter(|&group| group > 0)
}

impl Guns {
    /// With nothing selected. Digits that are out of range or given twice are dropped at the first `refresh`.
    pub fn numbered(digits: &[(Id, u8)]) -> Self {
        Self { borrowed: digits.iter().copied().collect(), ..Self::default() }
    }

    pub fn digits(&self) -> Vec<(Id, u8)> {
        self.borrowed.iter().map(|(&id, &digit)| (id, digit)).collect()
    }

    /// Forgets what has been destroyed, numbers what is new, and returns the shots that have come due.
    pub fn refresh(&mut self, own: Own) -> Vec<Order> {
        self.selected.retain(|&id| own.fort.device(id).is_some());
        self.number(own);
        let mut due = Vec::new();
        self.waiting.retain(|&id| {
            let Some(device) = own.fort.device(id) else { return false };
            let refusal = own.refusal_to_fire(device, last_aim(device));
            due.extend(refusal.is_none().then(|| Order::fire(id, last_aim(device))));
            refusal.is_some_and(passes)
        });
        due
    }

    fn number(&mut self, own: Own) {
        let mut free: BTreeSet<u8> = (1..=9).filter(|&digit| own.guns().all(|it| group(it) != Some(digit))).collect();
        self.borrowed.retain(|&id, digit| match own.fort.device(id) {
            Some(device) => device.gun.is_some() && group(device).is_none() && free.remove(digit),
            None => own.world.device(id).is_some(),
        });
        for device in own.guns().filter(|device| group(device).is_none()) {
            if let Entry::Vacant(entry) = self.borrowed.entry(device.id)
                && let Some(digit) = free.pop_first()
            {
                entry.insert(digit);
            }
        }
    }

    pub fn batteries<'a>(&self, own: Own<'a>) -> Vec<Battery<'a>> {
        let digit = |device: &Device| group(device).or(self.borrowed.get(&device.id).copied());
        let mut devices: Vec<&Device> = own.guns().collect();
        devices.sort_by_key(|device| digit(device).unwrap_or(u8::MAX));
        let batteries = devices.chunk_by(|a, b| digit(a).is_some() && digit(a) == digit(b));
        batteries.map(|devices| Battery { digit: digit(devices[0]), devices: devices.to_vec() }).collect()
    }

    /// Selects a weapon, to lead those that are `like` it.
    pub fn select_with(&mut self, own: Own, lead: &Device, like: impl Fn(&Device) -> bool) {
        let others = own.guns().filter(|device| device.id != lead.id && like(device));
        self.selected = std::iter::once(lead).chain(others).map(|device| device.id).collect();
    }

    /// A weapon that is selected already takes the lead; any other is selected with its group.
    pub fn select(&mut self, own: Own, lead: &Device) {
        let before = std::mem::take(&mut self.selected);
        match before.contains(&lead.id) {
            true => self.select_with(own, lead, |device| before.contains(&device.id)),
            false => self.select_with(own, lead, |device| group(lead).is_some() && group(device) == group(lead)),
        }
    }

    pub fn toggle(&mut self, id: Id) {
        match self.selected.contains(&id) {
            true => self.selected.retain(|&other| other != id),
            false => self.selected.push(id),
        }
    }

    /// Makes the selection the whole of that group.
    pub fn regroup(&self, own: Own, digit: u8) -> Vec<Order> {
        if self.selected.is_empty() {
            return Vec::new();
        }
        let change = |device: &Device| match (self.selected.contains(&device.id), group(device) == Some(digit)) {
            (true, false) => Some(Order::Group { weapon: device.id.into(), group: digit }),
            (false, true) => Some(Order::Group { weapon: device.id.into(), group: 0 }),
            _ => None,
        };
        own.guns().filter_map(change).collect()
    }

    /// Fires each weapon that can, and lays the rest. Also returns the first refusal that waiting will not mend.
    pub fn fire(
        &mut self,
        own: Own,
        aims: &[(&Device, Aim)],
        keep_firing: bool,
    ) -> (Vec<Order>, Option<(Id, Refusal)>) {
        let (mut orders, mut trouble) = (Vec::new(), None);
        for &(device, aim) in aims {
            let refusal = own.refusal_to_fire(device, aim);
            let lay = lay(device, aim, keep_firing || keeps_firing(device));
            orders.extend(((keep_firing || refusal.is_some()) && own.allows(&lay)).then_some(lay));
            self.waiting.retain(|&id| id != device.id);
            match refusal {
                None => orders.push(Order::fire(device.id, aim)),
                Some(refusal) if passes(refusal) => self.waiting.push(device.id),
                Some(refusal) => trouble = trouble.or(Some((device.id, refusal))),
            }
        }
        (orders, trouble)
    }
}

/// Whether it goes away by itself before long.
pub fn passes(refusal: Refusal) -> bool {
    matches!(refusal, Refusal::Reloading | Refusal::Unfinished)
}

/// Sets them all to keep firing or, if all do, to stop.
pub fn toggle_keep_firing(aims: &[(&Device, Aim)]) -> Vec<Order> {
    let keep_firing = !aims.iter().all(|(device, _)| keeps_firing(device));
    aims.iter().map(|&(device, aim)| lay(device, aim, keep_firing)).collect()
}
