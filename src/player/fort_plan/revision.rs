//! A plan brought up to date with the fort that it built, so that its author's labels and order stay.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::{Planner, rounded};
use crate::content::plans;
use crate::sim::geometry::least;
use crate::sim::{Device, Fort, Giver, Id, Joint, Plan, Slot, Step, Vec2, World};

/// The steps of `plan` whose pieces are still in the slot's fort, and then steps for the rest of it. `world` must never
/// have been stepped, and `bare` is the same world with no forts. Only with `may_drop` can pieces be left out, as those
/// must be that a sale has cut off from the ground.
pub fn revised_plan(plan: &Plan, world: &World, bare: &World, slot: Slot, may_drop: bool) -> Result<Plan> {
    let built = |plan: &Plan| {
        let mut built = bare.clone();
        plan.check(world.rules())?;
        built.prebuild(Giver::Start(slot), slot, plan, None)?;
        anyhow::Ok(built.forts()[slot.index()].clone())
    };
    let mut revision = Revision::new(Planner::new(world, slot)?, plan, built(plan)?);
    let mut waiting = Vec::new();
    for step in &plan.steps {
        waiting.push((step, revision.made_by(step)));
        // A step that reaches a new joint may be what an earlier one was waiting for.
        while let Some(ready) = waiting.iter().position(|&(step, device)| revision.keep(step, device).is_some()) {
            waiting.remove(ready);
        }
    }
    let unused = revision.places.keys().filter(|label| !revision.reached.contains(*label));
    let former = unused.filter_map(|label| Some((revision.joint(label)?.id, label.clone()))).collect();
    let mut planner = Planner { former, ..revision.planner };
    planner.add_the_rest();
    let count = |fort: &Fort| fort.struts.len() + fort.devices.len();
    let wanted = if may_drop { planner.done.len() } else { count(planner.fort) };
    let revised = Plan { steps: planner.steps, ..plan.clone() };
    ensure!(count(&built(&revised)?) == wanted, "a plan cannot hold that; join it to the fort in shorter struts");
    Ok(revised)
}

struct Revision<'a> {
    planner: Planner<'a>,
    /// The fort as the plan built it.
    before: Fort,
    /// Where the plan put each of its labels.
    places: BTreeMap<String, Vec2>,
    /// Those that the steps kept so far have given.
    reached: BTreeSet<String>,
    /// The devices of that fort which a step has been found for, each with the type that the step gave it.
    traced: BTreeSet<(Id, String)>,
    /// A step for a mine takes the nearest free ore, which may be another once a mine has gone.
    has_lost_a_mine: bool,
}

impl<'a> Revision<'a> {
    fn new(mut planner: Planner<'a>, plan: &Plan, before: Fort) -> Self {
        planner.is_exact = true;
        let places = plans::places(plan);
        planner.reserved = places.keys().cloned().collect();
        Self { planner, before, places, reached: BTreeSet::new(), traced: BTreeSet::new(), has_lost_a_mine: false }
    }

    /// The device that a step made or upgraded, if it still stands where it did.
    fn made_by(&mut self, step: &Step) -> Option<&'a Device> {
        let Planner { fort, rules, site, .. } = self.planner;
        let name = step.device.as_ref()?;
        let kind = rules.device_named(name)?;
        let place = |label: &Option<String>| self.places.get(label.as_ref()?).copied();
        let along = || Some(place(&step.from)?.lerp(place(&step.to)?, step.along.unwrap_or(0.5)));
        let at = site.origin + site.mirror(step.at.or_else(along)?);
        let is_free = |device: &&Device| {
            rules.lineage(device.kind).any(|stage| stage == kind) && !self.traced.contains(&(device.id, name.clone()))
        };
        let (_, old) = least(self.before.devices.iter().filter(is_free).map(|it| (it.at.distance(at), it)))?;
        self.traced.insert((old.id, name.clone()));
        let device = fort.device(old.id).filter(|device| device.at.distance(old.at) < 0.01 && !device.is_falling());
        self.has_lost_a_mine |= device.is_none() && rules[kind].on_ore;
        device
    }

    /// Takes a step over if what it built still stands, and all that it builds on is there already.
    fn keep(&mut self, step: &Step, device: Option<&Device>) -> Option<()> {
        let step = match (&step.joint, &step.strut) {
            (Some(label), _) => {
                self.joint(label).filter(|it| it.footing || self.planner.labels.contains_key(&it.id))?;
                self.reached.insert(label.clone());
                step.clone()
            }
            (_, Some(_)) => self.strut(step)?,
            _ => self.device(step, device?)?,
        };
        self.planner.steps.push(step);
        Some(())
    }

    /// If the step that reached one of its ends has gone, this one reaches it.
    fn strut(&mut self, step: &Step) -> Option<Step> {
        let mut ends = [step.from.as_ref()?, step.to.as_ref()?];
        ends.sort_by_key(|label| !self.reached.contains(*label));
        let [from, to] = ends;
        let reaches_out = !self.reached.contains(to);
        let strut = self.planner.fort.strut_between(self.joint(from)?.id, self.joint(to)?.id)?;
        let material = &self.planner.rules[strut.material];
        // A strut may be longer between joints that are both there, and a place that is only labelled is not.
        let makes_joint = strut.joints.iter().any(|joint| !self.planner.labels.contains_key(joint));
        let is_too_long = makes_joint && strut.rest > material.max_length + 0.05;
        if !self.reached.contains(from) || is_too_long || self.planner.done.contains(&strut.id) && !reaches_out {
            return None;
        }
        let own_offset = step.offset.filter(|_| step.to.as_ref() == Some(to));
        let offset = reaches_out.then(|| own_offset.unwrap_or(rounded(self.places[to] - self.places[from])));
        for label in ends {
            self.reached.insert(label.clone());
            self.planner.labels.entry(self.joint(label)?.id).or_insert((label.clone(), self.places[label]));
        }
        self.planner.done.insert(strut.id);
        let [from, to] = [from, to].map(|label| Some(label.clone()));
        Some(Step { strut: Some(material.name.clone()), from, to, offset, ..step.clone() })
    }

    fn device(&mut self, step: &Step, device: &Device) -> Option<Step> {
        let has_labels = step.from.iter().chain(&step.to).all(|label| self.reached.contains(label));
        if !has_labels || device.strut().is_some_and(|floor| !self.planner.done.contains(&floor)) {
            return None;
        }
        let kind = &self.planner.rules[device.kind];
        if Some(&kind.name) == step.device.as_ref() {
            self.planner.done.insert(device.id);
        }
        let at = if kind.on_ore && self.has_lost_a_mine { Some(self.planner.place(device.at)) } else { step.at };
        Some(Step { at, name: device.name.clone().filter(|name| !name.is_empty()), ..step.clone() })
    }

    fn joint(&self, label: &str) -> Option<&'a Joint> {
        let Planner { fort, rules, site, .. } = self.planner;
        fort.nearest_joint(site.origin + site.mirror(*self.places.get(label)?), rules.building.snap)
    }
}
