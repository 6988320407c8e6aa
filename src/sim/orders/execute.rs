//! Carrying out an order that has passed its check.

use super::check::Judge;
use super::{Draft, Right};
use crate::sim::time::ticks;
use crate::sim::{
    Aim, Blame, Cause, Condition, Device, DeviceTypeId, Event, EventKind, Giver, Gun, Id, Joint, MaterialId, Mount,
    Order, Refusal, Slot, Strut, Tick, Vec2, Work, World, limits,
};

/// The ids that an order gave. A draft's joints are parts 0 to 3 of the order's id, and its struts parts 4 to 7.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Made {
    /// The ends of a new strut, or the corners of a box, whether new or not.
    pub joints: Vec<Id>,
    pub struts: Vec<Id>,
    pub device: Option<Id>,
}

impl World {
    /// Checks an order for `slot` and carries it out at once. A refused order counts too, and raises an event.
    pub fn order(&mut self, giver: Giver, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        let id = self.count_order(giver)?;
        let action = self.check(slot, order).inspect_err(|&refusal| self.refuse(slot, refusal))?;
        self.forts[slot.index()].pay(action.cost);
        let instant = self.rules.battle.free_building;
        Ok(self.execute(slot.index(), action.work, id, &|seconds| if instant { 1 } else { ticks(seconds).max(1) }))
    }

    /// Carries out an order for nothing and finishes what it builds, whatever the slot's zone, locks and tech.
    pub(in crate::sim) fn grant(&mut self, id: Id, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        let fort = self.fort(slot).ok_or(Refusal::NoSuchSlot)?;
        let action = Judge { world: self, fort, right: Right::Mission }.judge(order)?;
        Ok(self.execute(slot.index(), action.work, id, &|_| 0))
    }

    pub(super) fn count_order(&mut self, giver: Giver) -> Result<Id, Refusal> {
        let most = if matches!(giver, Giver::Mission(_)) {
            limits::MISSION_ORDERS_PER_SECOND
        } else {
            limits::ORDERS_PER_SECOND
        };
        let count = &mut self.orders[giver.index()];
        Refusal::TooManyOrders
            .unless(count.this_second < most && count.total < u32::MAX - 2 * limits::PLAN_STEPS as u32)?;
        count.this_second += 1;
        Ok(self.take_id(giver))
    }

    fn refuse(&mut self, slot: Slot, refusal: Refusal) {
        if let Some(site) = self.map.sites.get(slot.index()) {
            self.raise(Event::new(EventKind::Refused, Some(slot), site.origin).named(refusal.name()));
        }
    }

    /// `time` turns a piece's building time into the ticks that it takes this once.
    fn execute(&mut self, fort: usize, work: Work, id: Id, time: &dyn Fn(f32) -> Tick) -> Made {
        let device = |world: &Self, id: Id| world.forts[fort].device_index(id).expect("the check found it");
        match work {
            Work::Build(draft) => return self.build(fort, &draft, id, time),
            Work::Place { kind, at, up, mount } => {
                self.place(fort, new_device(id, kind, at, up, mount, time(self.rules[kind].build_seconds)));
                return Made { device: Some(id), ..Made::default() };
            }
            Work::Convert { strut, material } => {
                self.convert(strut, material, time(self.rules[material].build_seconds));
                return Made { struts: vec![strut], ..Made::default() };
            }
            Work::Fire { weapon, aim, doors } => {
                let index = device(self, weapon);
                self.lay(fort, index, aim);
                self.start_volley(fort, index, &doors);
            }
            Work::Aim { weapon, aim, keep_firing } => {
                let index = device(self, weapon);
                self.lay(fort, index, aim);
                self.forts[fort].gun_mut(index).keep_firing = keep_firing;
            }
            Work::Group { weapon, group } => {
                let index = device(self, weapon);
                self.forts[fort].gun_mut(index).group = group;
            }
            Work::Repair(pieces) => self.start_repairs(fort, &pieces),
            Work::Sell(piece) => self.sell(fort, piece),
            Work::Answer { choice } => self.answer(fort, choice),
            Work::Surrender => self.put_out(fort),
        }
        Made::default()
    }

    fn build(&mut self, fort: usize, draft: &Draft, id: Id, time: &dyn Fn(f32) -> Tick) -> Made {
        let (rules, owner) = (&self.rules, &mut self.forts[fort]);
        let joints: Vec<Id> =
            draft.ends.iter().enumerate().map(|(part, end)| end.joint.unwrap_or(id.part(part))).collect();
        let prop_ticks = if time(1.0) == 0 { 0 } else { ticks(rules.building.prop_seconds) };
        for (end, &id) in draft.ends.iter().zip(&joints).filter(|(end, _)| end.joint.is_none()) {
            let prop_ticks = if end.footing { 0 } else { prop_ticks };
            owner.add_joint(Joint { id, at: end.at, footing: end.footing, prop_ticks, ..Joint::default() });
        }
        let struts: Vec<Id> = (0..draft.struts.len()).map(|part| id.part(4 + part)).collect();
        for (&(material, pair), &id) in draft.struts.iter().zip(&struts) {
            let (rest, build_ticks) = (draft.line(pair).length(), time(rules[material].build_seconds));
            owner.add_strut(Strut::new(id, pair.map(|end| joints[end]), material, rest, build_ticks));
        }
        owner.changed(rules);
        struts.iter().for_each(|&strut| self.announce(strut));
        Made { joints, struts, device: None }
    }

    fn place(&mut self, fort: usize, mut device: Device) {
        let (id, kind) = (device.id, &self.rules[device.kind]);
        if let Some(weapon) = &kind.weapon {
            let forwards = Vec2::X * self.map.sites[fort].facing();
            let aim = weapon.limit(Aim { power: Aim::FULL_POWER * 3 / 4, ..Aim::along(forwards) });
            device.gun = Some(Gun { aim, ..Gun::default() });
        }
        self.forts[fort].add_device(device);
        self.forts[fort].changed(&self.rules);
        self.announce(id);
    }

    /// The strut keeps its share of damage, so that changing it is no way to repair it.
    fn convert(&mut self, id: Id, material: MaterialId, build_ticks: Tick) {
        let (fort, index) = self.find_strut(id).expect("the check found it");
        let (rules, fort) = (&self.rules, &mut self.forts[fort]);
        let strut = &mut fort.struts[index];
        strut.was =
            if strut.condition.is_finished() { Some(strut.material) } else { strut.was }.filter(|_| build_ticks > 0);
        strut.condition.damage *= rules[material].health / rules[strut.material].health;
        (strut.material, strut.condition.build_ticks, strut.swing_ticks, strut.open_ticks) =
            (material, build_ticks, 0, 0);
        if !rules[material].burns {
            (strut.fire_ticks, strut.lit_by) = (0, None);
        }
        fort.wake(index);
        fort.changed(rules);
        self.announce(id);
    }

    fn announce(&mut self, piece: Id) {
        self.piece_event(EventKind::Started, piece).into_iter().for_each(|event| self.raise(event));
    }

    fn lay(&mut self, fort: usize, device: usize, aim: Aim) {
        let gun = self.forts[fort].gun_mut(device);
        (gun.aim, gun.guarding) = (aim, None);
    }

    fn start_repairs(&mut self, fort: usize, pieces: &[Id]) {
        let fort = &mut self.forts[fort];
        for &id in pieces {
            if let Some(index) = fort.strut_index(id) {
                fort.struts[index].condition.repairing = true;
            } else if let Some(index) = fort.device_index(id) {
                fort.devices[index].condition.repairing = true;
            }
        }
    }

    fn sell(&mut self, fort: usize, piece: Id) {
        match self.forts[fort].strut(piece).and_then(|strut| strut.was) {
            Some(material) => self.convert(piece, material, 0),
            None => self.destroy(piece, Blame::new(Cause::Sold, Some(self.forts[fort].slot))),
        }
    }

    fn answer(&mut self, fort: usize, choice: u8) {
        if let Some(question) = self.story.question.take() {
            let event = Event::new(EventKind::Answered, Some(self.forts[fort].slot), self.map.sites[fort].origin);
            self.raise(event.named(&question.name).sized(f32::from(choice)));
        }
    }
}

fn new_device(id: Id, kind: DeviceTypeId, at: Vec2, up: Vec2, mount: Mount, build_ticks: Tick) -> Device {
    let condition = Condition { build_ticks, ..Condition::default() };
    Device { id, kind, at, up, mount, condition, wind: 0.0, gun: None, name: None }
}
