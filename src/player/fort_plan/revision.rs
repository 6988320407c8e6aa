//! A plan brought up to date with the fort that it built, so that its author's labels and order stay.

use anyhow::{Context, Result};

use super::{Planner, rounded};
use crate::sim::geometry::least;
use crate::sim::{Device, Giver, Joint, Plan, Slot, Step, Vec2, World};

/// How far from where a step asks for it a device may stand.
const DEVICE_REACH: f32 = 0.6;

/// The steps of `plan` whose pieces are still in the slot's fort, and then steps for the rest of it. `world` must never
/// have been stepped, and `bare` is the same world with no forts.
pub fn revised_plan(plan: &Plan, world: &World, bare: &World, slot: Slot) -> Result<Plan> {
    let from = |steps: &[Step]| {
        let mut planner = Planner::new(world, slot)?;
        planner.keeps_names = true;
        for step in steps {
            planner.keep(step, world);
        }
        planner.add_the_rest();
        let revised = Plan { steps: planner.steps, ..plan.clone() };
        let mut rebuilt = bare.clone();
        revised.check(world.rules())?;
        rebuilt.prebuild(Giver::Start(slot), slot, &revised, None)?;
        anyhow::Ok((revised, rebuilt.fort(slot).map_or(0, |fort| fort.struts.len() + fort.devices.len())))
    };
    let afresh = from(&[]);
    match (from(&plan.steps), afresh) {
        (Ok((kept, pieces)), afresh) if afresh.as_ref().map_or(true, |(_, all)| pieces == *all) => Ok(kept),
        (_, afresh) => afresh.map(|(plan, _)| plan).context("no plan can build the fort so"),
    }
}

impl<'a> Planner<'a> {
    /// Takes a step over if what it built still stands, and all that it builds on has been kept.
    fn keep(&mut self, step: &Step, world: &World) -> Option<()> {
        let mut step = step.clone();
        if let Some((label, at)) = step.joint.as_ref().zip(step.at) {
            let joint = self.joint_near(at).filter(|joint| joint.footing || self.labels.contains_key(&joint.id))?;
            self.name_joint(joint, label, at);
        } else if step.strut.is_some() {
            let (from, start) = self.labelled(step.from.as_ref()?)?;
            let end = step.offset.map(|offset| rounded(start + offset));
            let to = end.map_or_else(|| Some(self.labelled(step.to.as_ref()?)?.0), |end| self.joint_near(end))?;
            let strut = self.fort.strut_between(from.id, to.id)?;
            let material = &self.rules[strut.material];
            if end.is_some() && !self.labels.contains_key(&to.id) && strut.rest > material.max_length + 0.05 {
                return None;
            }
            if let Some((label, end)) = step.to.as_ref().zip(end) {
                self.name_joint(to, label, end);
            }
            // A later step for the same strut changed its material, and now has nothing to do.
            if self.done.contains(&strut.id) && end.is_none() {
                return None;
            }
            step.strut = Some(material.name.clone());
            self.done.push(strut.id);
        } else {
            let device = self.device_of(&step, world)?;
            step.name = device.name.clone().filter(|name| !name.is_empty());
            self.done.extend((self.rules[device.kind].name == *step.device.as_ref()?).then_some(device.id));
        }
        self.steps.push(step);
        Some(())
    }

    /// The device that a step made, or an upgrade of it.
    fn device_of(&self, step: &Step, world: &World) -> Option<&'a Device> {
        let kind = self.rules.device_named(step.device.as_ref()?)?;
        let along = || {
            let ((from, start), (to, end)) = (self.labelled(step.from.as_ref()?)?, self.labelled(step.to.as_ref()?)?);
            self.fort.strut_between(from.id, to.id).filter(|floor| self.done.contains(&floor.id))?;
            Some(start.lerp(end, step.along.unwrap_or(0.5)))
        };
        let mut at = self.site.origin + self.site.mirror(step.at.or_else(along)?);
        if self.rules[kind].on_ore {
            let is_used = |ore: Vec2| {
                self.fort.devices.iter().any(|it| self.done.contains(&it.id) && it.at.distance(ore) < DEVICE_REACH)
            };
            let ore = world.map().ore.iter().filter(|&&ore| self.site.zone.contains(ore) && !is_used(ore));
            at = least(ore.map(|&ore| (ore.distance(at), ore)))?.1;
        }
        let is_it = |device: &&Device| {
            device.at.distance(at) < DEVICE_REACH
                && !device.is_falling()
                && !self.done.contains(&device.id)
                && self.rules.lineage(device.kind).any(|stage| stage == kind)
        };
        self.fort.devices.iter().find(is_it)
    }

    /// `at` is measured as the plan is.
    fn joint_near(&self, at: Vec2) -> Option<&'a Joint> {
        self.fort.nearest_joint(self.site.origin + self.site.mirror(at), self.rules.building.snap)
    }

    fn labelled(&self, label: &str) -> Option<(&'a Joint, Vec2)> {
        let &(id, at) = self.named.get(label)?;
        Some((self.fort.joint(id)?, at))
    }

    fn name_joint(&mut self, joint: &Joint, label: &str, at: Vec2) {
        self.named.insert(label.into(), (joint.id, at));
        self.labels.entry(joint.id).or_insert((label.into(), at));
    }
}
