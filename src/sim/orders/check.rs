//! The one read-only check that players, AIs and the build preview all pass through.

use super::{Draft, Right};
use crate::sim::geometry::{Rect, least};
use crate::sim::{
    Aim, Change, Condition, Device, DeviceTypeId, Fort, Id, MaterialId, Mount, Order, Refusal, Resources, Slot, Spot,
    Strut, Vec2, World,
};

/// An order that has passed: what it will do, and for how much.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// Negative for a refund.
    pub cost: Resources,
    pub work: Work,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Work {
    Build(Draft),
    Convert {
        strut: Id,
        material: MaterialId,
    },
    Place {
        kind: DeviceTypeId,
        at: Vec2,
        up: Vec2,
        mount: Mount,
    },
    Fire {
        weapon: Id,
        aim: Aim,
        doors: Vec<Id>,
    },
    Aim {
        weapon: Id,
        aim: Aim,
        keep_firing: bool,
    },
    Group {
        weapon: Id,
        group: u8,
    },
    Repair(Vec<Id>),
    Sell(Id),
    /// `asked` is whom the question was put to, which tells it from the others.
    Answer {
        asked: Option<Slot>,
        choice: u8,
    },
    Surrender,
    /// `index` is the button's place among the world's.
    Button {
        index: usize,
        is_press: bool,
        at: Option<Vec2>,
        id: Option<Id>,
    },
    Skip,
    Upgrade {
        device: Id,
        kind: DeviceTypeId,
    },
    Move {
        device: Id,
        at: Vec2,
        up: Vec2,
        mount: Mount,
    },
    Queue(Order),
    Unqueue(Option<Id>),
}

impl World {
    pub fn check(&self, slot: Slot, order: &Order) -> Result<Action, Refusal> {
        let action = self.quote(slot, order)?;
        self.forts[slot.index()].stock.covers(action.cost)?;
        Ok(action)
    }

    /// The check without the purse, so that a preview can show what the player cannot yet afford.
    pub fn quote(&self, slot: Slot, order: &Order) -> Result<Action, Refusal> {
        let fort = self.fort(slot).ok_or(Refusal::NoSuchSlot)?;
        Refusal::BattleOver.unless(self.outcome.is_none())?;
        Refusal::SlotOut.unless(!fort.out)?;
        let action = Judge { world: self, fort, right: Right::Player }.judge(order)?;
        Ok(Action { cost: self.price(action.cost), ..action })
    }
}

/// Judges one fort's orders.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Judge<'a> {
    pub world: &'a World,
    pub fort: &'a Fort,
    pub right: Right,
}

impl<'a> Judge<'a> {
    pub fn judge(self, order: &Order) -> Result<Action, Refusal> {
        self.unlocked(order.name())?;
        let free = |work| Ok(Action { cost: Resources::default(), work });
        match order {
            Order::Build { material, from, to } => self.build(self.material(material)?, *from, *to),
            Order::Box { material, strut, offset, brace } => {
                let brace = self.material(brace.as_ref().unwrap_or(material))?;
                self.pull_box(self.material(material)?, brace, self.strut(*strut)?, offset.metres())
            }
            Order::Convert { material, strut } => self.convert(self.material(material)?, self.strut(*strut)?),
            Order::Place { device, at, on } => self.place(device, at.metres(), *on),
            &Order::Fire { weapon, angle, power } => self.fire(weapon, Aim { angle, power }),
            &Order::Aim { weapon, angle, power, keep_firing } => {
                let (weapon, aim) = self.aimed(weapon, Aim { angle, power })?;
                free(Work::Aim { weapon: weapon.id, aim, keep_firing })
            }
            &Order::Group { weapon, group } => {
                Refusal::BadNumber.unless(group <= 9)?;
                free(Work::Group { weapon: self.weapon(weapon)?.id, group })
            }
            Order::Repair { target } => free(Work::Repair(self.in_need_of_repair(*target)?)),
            Order::Sell { target } => self.sell(*target),
            Order::Answer { question, choice } => self.answer(question, *choice).and_then(free),
            Order::Surrender => free(Work::Surrender),
            Order::Press(press) => self.press(press),
            Order::Release(press) => self.release(press),
            Order::Skip => Refusal::NoCutscene.unless(self.world.story.cutscene).and_then(|()| free(Work::Skip)),
            Order::Upgrade { device, to } => self.upgrade(*device, to),
            &Order::Move { device, at, on } => self.move_device(self.device(device)?, at.metres(), on),
            Order::Queue { order } => self.queue(order).and_then(free),
            &Order::Unqueue { id } => self.unqueue(id).and_then(free),
        }
    }

    pub(super) fn unlocked(self, name: &str) -> Result<(), Refusal> {
        Refusal::Locked.unless(self.right == Right::Mission || !self.fort.locks.contains(name))
    }

    pub(super) fn in_zone(self, point: Vec2) -> Result<(), Refusal> {
        let zone = match self.right {
            Right::Player => self.world.site(self.fort).zone,
            Right::Mission => self.world.map.bounds,
        };
        Refusal::OutsideZone.unless(zone.contains(point))
    }

    /// The refusal for an id that this fort has no fitting thing for.
    pub(super) fn missing(self, id: Id) -> Refusal {
        let holds = |fort: &Fort| fort.joint(id).is_some() || fort.strut(id).is_some() || fort.device(id).is_some();
        let foreign = self.world.forts.iter().any(|fort| fort.slot != self.fort.slot && holds(fort));
        if foreign { Refusal::NotYours } else { Refusal::NotFound }
    }

    pub(super) fn strut(self, spot: Spot) -> Result<&'a Strut, Refusal> {
        let strut = match spot {
            Spot::Id(id) => self.fort.strut(id).ok_or_else(|| self.missing(id))?,
            Spot::At(point) => {
                let reach = self.fort.rules.building.box_snap;
                self.fort.nearest_strut(point.metres(), reach, |_| true).ok_or(Refusal::NotFound)?
            }
        };
        Refusal::Loose.unless(!self.fort.is_loose(strut)).map(|()| strut)
    }

    pub(super) fn device(self, spot: Spot) -> Result<&'a Device, Refusal> {
        match spot {
            Spot::Id(id) => self.fort.device(id).ok_or_else(|| self.missing(id)),
            Spot::At(point) => self.fort.device_at(point.metres()).ok_or(Refusal::NotFound),
        }
    }

    fn material(self, name: &str) -> Result<MaterialId, Refusal> {
        self.unlocked(name)?;
        let material = self.fort.rules.material_named(name).ok_or(Refusal::UnknownMaterial)?;
        Refusal::Locked.unless(self.right == Right::Mission || self.fort.rules[material].buildable).map(|()| material)
    }

    fn weapon(self, spot: Spot) -> Result<&'a Device, Refusal> {
        let device = self.device(spot)?;
        Refusal::NotAWeapon.unless(device.gun.is_some()).map(|()| device)
    }

    fn aimed(self, spot: Spot, aim: Aim) -> Result<(&'a Device, Aim), Refusal> {
        let device = self.weapon(spot)?;
        Refusal::BadNumber
            .unless((-36_000..=36_000).contains(&aim.angle) && (0..=Aim::FULL_POWER).contains(&aim.power))?;
        Refusal::BadAngle.unless(self.fort.rules.weapon(device.kind).can_aim(aim))?;
        Ok((device, aim))
    }

    fn fire(self, spot: Spot, aim: Aim) -> Result<Action, Refusal> {
        let (device, aim) = self.aimed(spot, aim)?;
        let doors = self.world.check_volley(self.fort, device, aim)?;
        Ok(Action {
            cost: self.fort.rules.weapon(device.kind).cost(),
            work: Work::Fire { weapon: device.id, aim, doors },
        })
    }

    fn in_need_of_repair(self, target: Spot) -> Result<Vec<Id>, Refusal> {
        let (fort, rules) = (self.fort, &self.fort.rules);
        let (struts, devices): (Vec<&Strut>, Vec<&Device>) = match target {
            Spot::Id(id) if fort.strut(id).is_none() && fort.device(id).is_none() => return Err(self.missing(id)),
            Spot::Id(id) => (fort.strut(id).into_iter().collect(), fort.device(id).into_iter().collect()),
            Spot::At(point) => {
                let (point, reach) = (point.metres(), rules.building.repair_radius);
                let struts = fort.struts_near(Rect::around(point, reach));
                let devices =
                    fort.devices.iter().filter(|device| device.centre(&rules[device.kind]).distance(point) <= reach);
                (struts.filter(|strut| fort.line(strut).distance(point) <= reach).collect(), devices.collect())
            }
        };
        let at_once = self.right == Right::Mission && self.world.simulation.has(Change::GrantedRepairIsInstant);
        let needy = |piece: &Condition, burning: bool| (piece.damage > 0.0 || burning) && (at_once || !piece.repairing);
        let struts =
            struts.into_iter().filter(|strut| needy(&strut.condition, strut.is_burning()) && !fort.is_loose(strut));
        let devices = devices.into_iter().filter(|device| needy(&device.condition, false));
        let ids: Vec<Id> = struts.map(|strut| strut.id).chain(devices.map(|device| device.id)).collect();
        Refusal::Undamaged.unless(!ids.is_empty()).map(|()| ids)
    }

    fn sell(self, target: Spot) -> Result<Action, Refusal> {
        let rules = &self.fort.rules;
        let (id, cost, condition, health) = match self.device(target) {
            Ok(device) => {
                let kind = &rules[device.kind];
                Refusal::Vital.unless(!kind.vital || device.was.is_some())?;
                let cost = if device.condition.is_finished() { rules.worth(device.kind) } else { kind.cost() };
                (device.id, cost, &device.condition, kind.health)
            }
            Err(_) => {
                let strut = self.strut(target)?;
                if let Some(old) = self.fort.old_material(strut) {
                    self.bears_devices(old, strut)?;
                }
                let material = &rules[strut.material];
                (strut.id, material.cost(strut.rest), &strut.condition, material.health)
            }
        };
        let share = rules.building.sell_share * (1.0 - condition.damage / health);
        let refund = if condition.is_finished() {
            Resources { metal: (cost.metal * share).floor(), energy: 0.0 }
        } else {
            condition.refund(cost)
        };
        Ok(Action { cost: refund * -1.0, work: Work::Sell(id) })
    }

    fn answer(self, name: &str, choice: u8) -> Result<Work, Refusal> {
        let question = self.world.story.questions_for(self.fort.slot).find(|question| question.name == name);
        let question = question.ok_or(Refusal::NoQuestion)?;
        Refusal::BadNumber.unless((1..=question.choices.len()).contains(&usize::from(choice)))?;
        Ok(Work::Answer { asked: question.slot, choice })
    }
}

impl Fort {
    /// The device whose body or base is at `point`.
    pub fn device_at(&self, point: Vec2) -> Option<&Device> {
        let gaps = self.devices.iter().map(|device| {
            let kind = &self.rules[device.kind];
            let (body, base) = (device.centre(kind).distance(point), device.at.distance(point));
            ((body - kind.radius).min(base - self.rules.building.snap), device)
        });
        least(gaps).filter(|(gap, _)| *gap <= 0.0).map(|(_, device)| device)
    }
}
