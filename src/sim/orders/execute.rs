//! Carrying out an order that has passed its check.

use super::check::Judge;
use super::{Action, Draft, Queued, Right};
use crate::sim::time::ticks;
use crate::sim::{
    Aim, Blame, Cause, Change, Condition, Device, DeviceTypeId, Event, EventKind, Giver, Gun, Id, Joint, MaterialId,
    Mount, Order, PlanFault, Refusal, Slot, Strut, Tick, Vec2, Work, World, limits,
};

/// The ids that an order gave. A draft's joints are parts 0 to 3 of the order's id, and its struts parts 4 to 7.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Made {
    /// The ends of a new strut, or the corners of a box, whether new or not.
    pub joints: Vec<Id>,
    pub struts: Vec<Id>,
    pub device: Option<Id>,
    pub shot: Option<Id>,
    /// What `unqueue` knows it by.
    pub queued: Option<Id>,
    /// The step at which a plan stopped, with all before it built.
    pub stopped: Option<PlanFault>,
}

impl World {
    /// Checks an order for `slot` and carries it out at once. A refused order counts too, and raises an event.
    pub fn order(&mut self, giver: Giver, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        let id = self.count_order(giver)?;
        let is_held_up = self.story.cutscene
            && !matches!(order, Order::Skip | Order::Answer { .. } | Order::Release(_) | Order::Surrender);
        let action = Refusal::Cutscene.unless(!is_held_up).and_then(|()| self.check(slot, order));
        let action = action.inspect_err(|&refusal| self.refuse(slot, refusal, Some(order), None))?;
        Ok(self.pay_and_execute(slot.index(), action, id))
    }

    /// The same for a script, which puts its refused orders into words itself.
    pub fn order_by_script(&mut self, giver: Giver, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        let id = self.count_order(giver)?;
        let action = self.check(slot, order).inspect_err(|&refusal| self.refuse(slot, refusal, None, None))?;
        Ok(self.pay_and_execute(slot.index(), action, id))
    }

    pub(super) fn pay_and_execute(&mut self, fort: usize, Action { cost, work }: Action, id: Id) -> Made {
        let before = self.forts[fort].stock;
        let spills = matches!(work, Work::Sell(_)) && self.simulation.has(Change::RefundsAreFair);
        let instant = self.rules.battle.free_building;
        self.forts[fort].pay(cost);
        let made = self.execute(fort, work, id, &|seconds| if instant { 1 } else { ticks(seconds).max(1) });
        if spills {
            self.forts[fort].spill(before);
        }
        made
    }

    /// Carries out an order for nothing and finishes what it builds, whatever the slot's zone, locks and tech.
    pub(in crate::sim) fn grant(&mut self, id: Id, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        let fort = self.fort(slot).ok_or(Refusal::NoSuchSlot)?;
        let action = Judge { world: self, fort, right: Right::Mission }.judge(order)?;
        if let Work::Repair(pieces) = &action.work
            && self.simulation.has(Change::GrantedRepairIsInstant)
        {
            for &piece in pieces {
                self.make_whole(slot.index(), piece);
            }
            return Ok(Made::default());
        }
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

    pub(super) fn refuse(&mut self, slot: Slot, refusal: Refusal, order: Option<&Order>, queued: Option<Id>) {
        let Some(fort) = self.fort(slot) else { return };
        let mut event = Event::new(EventKind::Refused, Some(slot), self.site(fort).origin).named(refusal.name());
        event.id = queued;
        if self.simulation.has(Change::RefusalsAreExplained) {
            event.order = order.map(|order| self.describe_order(fort, order).into());
        }
        self.raise(event);
    }

    /// `time` turns a piece's building time into the ticks that it takes this once.
    fn execute(&mut self, fort: usize, work: Work, id: Id, time: &dyn Fn(f32) -> Tick) -> Made {
        let device = |world: &Self, id: Id| world.forts[fort].device_index(id).expect("the check found it");
        match work {
            Work::Build(draft) => return self.build(fort, &draft, id, time),
            Work::Place { kind, at, up, mount } => {
                self.place(fort, new_device(id, kind, at, up, mount, time(self.forts[fort].rules[kind].build_seconds)));
                return Made { device: Some(id), ..Made::default() };
            }
            Work::Convert { strut, material } => {
                self.convert(strut, material, time(self.forts[fort].rules[material].build_seconds));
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
            Work::Answer { asked, choice } => self.answer(fort, asked, choice),
            Work::Surrender => self.put_out(fort),
            Work::Button { index, is_press, at, id } => self.work_button(index, is_press, at, id),
            Work::Skip => {
                self.story.cutscene = false;
                self.raise(Event::new(EventKind::Skipped, Some(self.forts[fort].slot), self.map.sites[fort].origin));
            }
            Work::Upgrade { device, kind } => {
                self.upgrade(device, kind, time(self.forts[fort].rules[kind].build_seconds));
                return Made { device: Some(device), ..Made::default() };
            }
            Work::Move { device, at, up, mount } => self.relocate(device, at, up, mount),
            Work::Queue(order) => {
                self.forts[fort].queue.push(Queued { id, order });
                return Made { queued: Some(id), ..Made::default() };
            }
            Work::Unqueue(id) => self.forts[fort].queue.retain(|queued| id.is_some_and(|id| id != queued.id)),
        }
        Made::default()
    }

    fn build(&mut self, fort: usize, draft: &Draft, id: Id, time: &dyn Fn(f32) -> Tick) -> Made {
        let owner = &mut self.forts[fort];
        let rules = owner.rules.clone();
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
        owner.changed();
        self.wall_in_shots(fort, &struts);
        for &strut in &struts {
            self.announce(EventKind::Started, strut);
        }
        Made { joints, struts, ..Made::default() }
    }

    fn place(&mut self, fort: usize, mut device: Device) {
        let (id, kind) = (device.id, &self.forts[fort].rules[device.kind]);
        if let Some(weapon) = &kind.weapon {
            let forwards = Vec2::X * self.map.sites[fort].facing();
            let aim = weapon.limit(Aim { power: Aim::FULL_POWER * 3 / 4, ..Aim::along(forwards) });
            device.gun = Some(Gun { aim, ..Gun::default() });
        }
        self.forts[fort].add_device(device);
        self.forts[fort].changed();
        self.announce(EventKind::Started, id);
    }

    fn convert(&mut self, id: Id, material: MaterialId, build_ticks: Tick) {
        let (fort, index) = self.find_strut(id).expect("the check found it");
        self.forts[fort].convert(index, material, build_ticks);
        self.announce(EventKind::Started, id);
    }

    pub(in crate::sim) fn announce(&mut self, kind: EventKind, piece: Id) {
        if let Some(event) = self.piece_event(kind, piece) {
            self.raise(event);
        }
    }

    fn lay(&mut self, fort: usize, device: usize, aim: Aim) {
        let gun = self.forts[fort].gun_mut(device);
        gun.aim = aim;
        gun.guarding = None;
    }

    fn start_repairs(&mut self, fort: usize, pieces: &[Id]) {
        for &piece in pieces {
            if let Some(condition) = self.forts[fort].condition_mut(piece) {
                condition.repairing = true;
            }
        }
    }

    fn make_whole(&mut self, fort: usize, piece: Id) {
        if let Some(index) = self.forts[fort].strut_index(piece)
            && self.forts[fort].struts[index].is_burning()
        {
            self.forts[fort].struts[index].douse();
            self.announce(EventKind::Extinguished, piece);
        }
        if let Some(condition) = self.forts[fort].condition_mut(piece) {
            condition.damage = 0.0;
            condition.repairing = false;
        }
        self.announce(EventKind::Repaired, piece);
    }

    fn sell(&mut self, fort: usize, piece: Id) {
        let fort = &self.forts[fort];
        if let Some(material) = fort.strut(piece).and_then(|strut| strut.was) {
            self.convert(piece, material, 0);
        } else if let Some(kind) = fort.device(piece).and_then(|device| device.was) {
            self.upgrade(piece, kind, 0);
        } else {
            self.destroy(piece, Blame::new(Cause::Sold, Some(fort.slot)));
        }
    }

    fn answer(&mut self, fort: usize, asked: Option<Slot>, choice: u8) {
        if let Some(question) = self.story.withdraw(|question| question.slot == asked).pop() {
            let event = Event::new(EventKind::Answered, Some(self.forts[fort].slot), self.map.sites[fort].origin);
            self.raise(event.named(&question.name).sized(f32::from(choice)));
        }
    }
}

fn new_device(id: Id, kind: DeviceTypeId, at: Vec2, up: Vec2, mount: Mount, build_ticks: Tick) -> Device {
    let condition = Condition { build_ticks, ..Condition::default() };
    Device {
        id,
        kind,
        at,
        up,
        mount,
        condition,
        wind: 0.0,
        fallen: 0.0,
        gun: None,
        name: None,
        thrust: Vec2::ZERO,
        disabled_ticks: 0,
        was: None,
        shaken: 0.0,
    }
}
