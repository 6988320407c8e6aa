//! A plan: the steps that build a fort. Plans face right, and are measured from their slot's origin.
//!
//! Forts sag, so a step names a joint by the label that an earlier step gave it, and places a new one by its offset.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::geometry::{Segment, least};
use super::{
    Device, DeviceTypeId, Giver, Id, Order, Refusal, RuleFault, Rules, Site, Slot, Spot, Vec2, World, is_default,
    limits,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: String,
    pub steps: Vec<Step>,
}

/// One of:
/// - `{ joint = "a", at = [x, y] }`: labels a place on the ground, or a joint that is there already;
/// - `{ strut = "timber", from = "a", to = "b", offset = [x, y] }`: a strut to a new joint, which it labels `b`;
/// - `{ strut = "timber", from = "a", to = "b" }`: a strut between two labels, or a new material for the one there;
/// - `{ device = "mortar", from = "a", to = "b", along = 0.5 }`: a device on that strut;
/// - `{ device = "mine", at = [x, y] }`: a device at a place; a mine takes the nearest free ore in the zone.
///
/// A step for an upgrade takes the device that is there, or the nearest mine, and otherwise places one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    #[serde(skip_serializing_if = "is_default")]
    pub joint: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub strut: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub device: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Option<Vec2>,
    #[serde(skip_serializing_if = "is_default")]
    pub at: Option<Vec2>,
    #[serde(skip_serializing_if = "is_default")]
    pub along: Option<f32>,
    /// A name for the device, by which a mission can find it.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {}: {refusal} ({})", .step + 1, .refusal.name())]
pub struct PlanFault {
    /// Counted from 0.
    pub step: usize,
    pub refusal: Refusal,
}

impl Plan {
    /// Checks that each step has one of the forms above, and uses only known labels, materials and devices.
    pub fn check(&self, rules: &Rules) -> Result<(), RuleFault> {
        if self.steps.len() > limits::PLAN_STEPS {
            let message = format!("{} steps is past the limit of {}", self.steps.len(), limits::PLAN_STEPS);
            return Err(RuleFault::new("steps", message));
        }
        let mut labels = std::collections::BTreeSet::new();
        for (index, step) in self.steps.iter().enumerate() {
            let fault = |message: String| RuleFault::new(format!("steps.{index}"), message);
            let (known, new) = step.labels(rules).map_err(fault)?;
            if let Some(unknown) = known.into_iter().find(|label| !labels.contains(label)) {
                return Err(fault(format!("no earlier step makes the joint {unknown:?}")));
            }
            if let Some(again) = new.filter(|&label| !labels.insert(label)) {
                return Err(fault(format!("an earlier step makes the joint {again:?} already")));
            }
        }
        Ok(())
    }

    /// Where a label's joint would be if nothing sagged, measured as the plan is.
    pub fn place_of(&self, label: &str) -> Option<Vec2> {
        let (mut label, mut offsets) = (label, Vec2::ZERO);
        for step in self.steps.iter().rev() {
            if step.joint.as_deref() == Some(label) {
                return Some(step.at? + offsets);
            }
            if let Some(offset) = step.offset.filter(|_| step.to.as_deref() == Some(label)) {
                (label, offsets) = (step.from.as_deref()?, offsets + offset);
            }
        }
        None
    }
}

impl Step {
    /// The labels that it uses, and the one that it gives.
    fn labels(&self, rules: &Rules) -> Result<(Vec<&String>, Option<&String>), String> {
        let near = |point: &Vec2| point.abs().cmple(Vec2::splat(2.0 * limits::MAP_REACH)).all();
        if !self.at.iter().chain(&self.offset).all(near)
            || self.along.is_some_and(|along| !(0.0..=1.0).contains(&along))
        {
            return Err("`at` and `offset` must lie within the map, and `along` from 0 to 1".into());
        }
        if let Some(name) = self.strut.as_ref().filter(|name| rules.material_named(name).is_none()) {
            return Err(format!("there is no material {name:?}"));
        }
        if let Some(name) = self.device.as_ref().filter(|name| rules.device_named(name).is_none()) {
            return Err(format!("there is no device {name:?}"));
        }
        match (&self.joint, &self.strut, &self.device, &self.from, &self.to, self.offset, self.at) {
            (Some(label), None, None, None, None, None, Some(_)) => Ok((vec![], Some(label))),
            (None, Some(_), None, Some(from), Some(to), Some(_), None) => Ok((vec![from], Some(to))),
            (None, Some(_), None, Some(from), Some(to), None, None) => Ok((vec![from, to], None)),
            (None, None, Some(_), Some(from), Some(to), None, None) => Ok((vec![from, to], None)),
            (None, None, Some(_), None, None, None, Some(_)) => Ok((vec![], None)),
            _ => Err("a step is `joint` with `at`, `strut` with `from` and `to`, or `device` with either".into()),
        }
    }
}

impl World {
    /// Builds a checked plan at once and for nothing. Steps that are done already are passed over.
    pub fn prebuild(&mut self, giver: Giver, slot: Slot, plan: &Plan, origin: Option<Vec2>) -> Result<(), PlanFault> {
        let site = self.map.sites.get(slot.index()).ok_or(PlanFault { step: 0, refusal: Refusal::NoSuchSlot })?;
        let site = Site { origin: origin.unwrap_or(site.origin), ..site.clone() };
        let mut places = BTreeMap::new();
        let events = self.events.len();
        let built = plan.steps.iter().enumerate().try_for_each(|(index, step)| {
            let id = self.take_id(giver);
            self.take_step(id, slot, &site, step, &mut places).map_err(|refusal| PlanFault { step: index, refusal })
        });
        self.events.truncate(events);
        self.measure_wind();
        built
    }

    fn take_step<'a>(
        &mut self,
        id: Id,
        slot: Slot,
        site: &Site,
        step: &'a Step,
        places: &mut BTreeMap<&'a str, Vec2>,
    ) -> Result<(), Refusal> {
        let at = step.at.map(|at| site.origin + site.mirror(at));
        let place = |label: &Option<String>| label.as_deref().and_then(|label| places.get(label)).copied();
        let from = place(&step.from);
        let to = step.offset.zip(from).map(|(offset, from)| from + site.mirror(offset)).or(place(&step.to));
        if let Some((label, at)) = step.joint.as_deref().zip(at).or(step.to.as_deref().zip(to)) {
            places.insert(label, at);
        }
        let line = from.zip(to).map(|(from, to)| Segment::new(from, to));
        let Some(order) = self.order_for(slot, step, line, at) else { return Ok(()) };
        let device = self.grant(id, slot, &order)?.device.and_then(|device| self.find_device(device));
        if let Some((fort, index)) = device {
            self.forts[fort].devices[index].name = step.name.clone();
        }
        Ok(())
    }

    /// The order that does a step, unless it is done.
    fn order_for(&self, slot: Slot, step: &Step, line: Option<Segment>, at: Option<Vec2>) -> Option<Order> {
        let (fort, rules) = (self.fort(slot)?, self.rules_of(Some(slot)));
        let joint = |point: Vec2| fort.nearest_joint(point, rules.building.snap).map(|joint| joint.id);
        let there = line.and_then(|line| fort.strut_between(joint(line.from)?, joint(line.to)?));
        if let Some(material) = step.strut.clone() {
            return match there {
                Some(strut) if rules[strut.material].name == material => None,
                Some(strut) => Some(Order::Convert { material, strut: Spot::Id(strut.id) }),
                None => line.map(|line| Order::Build { material, from: line.from.into(), to: line.to.into() }),
            };
        }
        let device = step.device.clone()?;
        let kind = rules.device_named(&device)?;
        let mut at = at.or(line.map(|line| line.at(step.along.unwrap_or(0.5))))?;
        let is_base = |other: DeviceTypeId| rules.lineage(kind).skip(1).any(|base| base == other);
        // A step for a mine names no one place, so its upgrade takes the nearest that is there.
        let reach = if rules[kind].on_ore { f32::INFINITY } else { 0.6 };
        let bases = fort.devices.iter().filter(|other| is_base(other.kind)).map(|base| (base.at.distance(at), base.id));
        if let Some((_, base)) = least(bases).filter(|(gap, _)| *gap < reach) {
            return Some(Order::Upgrade { device: base.into(), to: device });
        }
        if rules[kind].on_ore {
            at = self.free_ore(slot, at)?;
        }
        let is_done = |other: &Device| other.at.distance(at) < 0.6 && rules.lineage(other.kind).any(|own| own == kind);
        let done = fort.devices.iter().any(is_done);
        (!done).then(|| Order::Place { device, at: at.into(), on: there.map(|strut| strut.id) })
    }

    /// The nearest ore in the slot's zone that has nothing on it.
    pub fn free_ore(&self, slot: Slot, near: Vec2) -> Option<Vec2> {
        let zone = self.map.sites.get(slot.index())?.zone;
        let taken =
            |ore: Vec2| self.forts.iter().flat_map(|fort| &fort.devices).any(|device| device.at.distance(ore) < 0.6);
        let free = self.map.ore.iter().filter(|&&ore| zone.contains(ore) && !taken(ore));
        least(free.map(|&ore| (ore.distance(near), ore))).map(|(_, ore)| ore)
    }
}
