//! Metal and energy: what a fort earns, holds and pays.

use std::ops::{Add, Mul};

use serde::{Deserialize, Serialize};

use super::geometry::{Segment, Vec2};
use super::time::{TICK_SECONDS, count_down, ticks};
use super::{Condition, Device, DeviceType, Event, EventKind, Fort, Material, Refusal, Rules, Sight, Weapon, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Resources {
    pub metal: f32,
    pub energy: f32,
}

impl Add for Resources {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { metal: self.metal + other.metal, energy: self.energy + other.energy }
    }
}

impl Mul<f32> for Resources {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { metal: self.metal * factor, energy: self.energy * factor }
    }
}

impl Resources {
    pub fn covers(self, cost: Self) -> Result<(), Refusal> {
        match (self.metal >= cost.metal, self.energy >= cost.energy) {
            (false, _) => Err(Refusal::NoMetal),
            (_, false) => Err(Refusal::NoEnergy),
            _ => Ok(()),
        }
    }
}

impl Condition {
    /// What an unfinished piece that had this price returns. Any wear at all costs something.
    pub(super) fn refund(&self, price: Resources) -> Resources {
        let less_wear = |amount: f32| amount - (amount * self.wear).ceil().min(amount);
        Resources { metal: less_wear(price.metal), energy: less_wear(price.energy) }
    }
}

impl Material {
    /// In whole numbers, so that a sagging fort does not change its prices.
    pub fn cost(&self, length: f32) -> Resources {
        Resources { metal: (self.metal * length).round(), energy: (self.energy * length).round() }
    }
}

impl DeviceType {
    pub fn cost(&self) -> Resources {
        Resources { metal: self.metal, energy: self.energy }
    }
}

impl Weapon {
    /// For one volley.
    pub fn cost(&self) -> Resources {
        Resources { metal: self.shot_metal, energy: self.shot_energy }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Economy {
    /// A second, before `upkeep`.
    pub income: Resources,
    /// The energy that shields draw in a second.
    pub upkeep: f32,
    pub cap: Resources,
}

impl Fort {
    pub fn economy(&self) -> Economy {
        let shields = self.struts.active().filter(|strut| self.is_sound(strut));
        let upkeep = shields.fold(0.0, |sum, strut| sum + self.serving(strut).upkeep * strut.rest);
        let (income, cap) = self.income_and_cap();
        Economy { income, upkeep, cap }
    }

    /// Whether it has the working device that `kind` needs, if any, or an upgrade of that.
    pub fn has_tech_for(&self, kind: &DeviceType) -> bool {
        let provides = |device: &Device| {
            let mut lineage = device.standing_as().into_iter().flat_map(|own| self.rules.lineage(own));
            device.disabled_ticks == 0 && lineage.any(|own| self.rules[own].name == kind.needs)
        };
        kind.needs.is_empty() || self.rules.battle.free_building || self.devices.iter().any(provides)
    }

    fn income_and_cap(&self) -> (Resources, Resources) {
        let rules = &self.rules;
        let mut income = Resources::default();
        let mut cap = Resources { metal: rules.start.metal_cap, energy: rules.start.energy_cap };
        if self.out {
            return (income, cap);
        }
        for device in &self.devices {
            let Some(kind) = device.standing_as().map(|kind| &rules[kind]) else { continue };
            if device.is_working() {
                let share = if kind.wind_driven { device.wind } else { 1.0 };
                income = income + Resources { metal: kind.metal_rate, energy: kind.energy_rate } * share;
            }
            cap = cap + Resources { metal: kind.metal_cap, energy: kind.energy_cap };
        }
        (income, cap)
    }

    /// Takes a cost that the stock covers. A negative one is a refund.
    pub(super) fn pay(&mut self, cost: Resources) {
        self.stock = self.stock + cost * -1.0;
        self.tally.metal_spent += cost.metal;
    }

    /// Loses whatever a refund has added above the caps to the stock that it had `before`.
    pub(super) fn spill(&mut self, before: Resources) {
        let (_, cap) = self.income_and_cap();
        self.stock.metal = self.stock.metal.min(cap.metal.max(before.metal));
        self.stock.energy = self.stock.energy.min(cap.energy.max(before.energy));
    }
}

impl World {
    /// What something costs in this battle: nothing, where building is free.
    pub fn price(&self, cost: Resources) -> Resources {
        if self.rules.battle.free_building { Resources::default() } else { cost }
    }

    /// One tick's income, less `upkeep` a second.
    pub(super) fn earn(&mut self, fort: usize, upkeep: f32) {
        let (rules, fort) = (&self.rules, &mut self.forts[fort]);
        let (income, cap) = fort.income_and_cap();
        let stock = fort.stock + income * TICK_SECONDS;
        fort.stock = Resources { metal: stock.metal.min(cap.metal), energy: stock.energy.min(cap.energy) };
        count_down(&mut fort.cut_ticks);
        if fort.cut_ticks > 0 || rules.battle.free_building {
            return;
        }
        if fort.stock.energy >= upkeep * TICK_SECONDS {
            fort.stock.energy -= upkeep * TICK_SECONDS;
        } else {
            fort.cut_ticks = ticks(rules.battle.power_cut_seconds).max(1);
            let event = Event::new(EventKind::PowerCut, Some(fort.slot), self.map.sites[fort.slot.index()].origin);
            self.raise(event);
        }
    }

    pub(super) fn measure_wind(&mut self) {
        for fort in 0..self.forts.len() {
            for index in 0..self.forts[fort].devices.len() {
                let owner = &self.forts[fort];
                let device = &owner.devices[index];
                let kind = &owner.rules[device.kind];
                if kind.wind_driven {
                    self.forts[fort].devices[index].wind = self.wind_at(&owner.rules, device.centre(kind), kind.radius);
                }
            }
        }
    }

    /// The share of a turbine's full output that blades of this radius would give at `hub`.
    pub fn wind_at(&self, rules: &Rules, hub: Vec2, radius: f32) -> f32 {
        let wind = &rules.wind;
        let height = self.map.terrain().below(hub).map_or(wind.full_height, |ground| hub.y - ground.y);
        let by_height = wind.ground_share + (1.0 - wind.ground_share) * (height / wind.full_height).min(1.0);
        let is_open = |&(side, rise): &(f32, f32)| {
            let from = hub + Vec2::Y * rise * radius;
            self.cast(Segment::new(from, from + Vec2::X * side * wind.reach), Sight::WIND).is_none()
        };
        let draughts = [(-1.0, -0.5), (-1.0, 0.5), (1.0, -0.5), (1.0, 0.5)];
        wind.strength * by_height * draughts.into_iter().filter(is_open).count() as f32 / draughts.len() as f32
    }
}
