//! Turns a fort that stands in a battle into a plan that builds it again.

#[cfg(any(test, feature = "view"))]
mod revision;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

#[cfg(any(test, feature = "view"))]
pub use revision::revised_plan;

use crate::content::{plans, put_toml, text};
use crate::files::Claim;
use crate::record::{Playback, Progress, Record};
use crate::sim::{
    Device, Fort, Giver, Id, Joint, Mount, Plan, Rules, Site, Slot, Step, Strut, TICKS_PER_SECOND, Tick, Vec2, World,
    limits,
};

/// The steps come in the order that the pieces were ordered, except that each waits for what it stands on.
pub fn plan_of_fort(world: &World, slot: Slot, title: &str) -> Result<Plan> {
    let mut planner = Planner::new(world, slot)?;
    planner.add_the_rest();
    ensure!(!planner.steps.is_empty(), "slot {slot} has nothing standing at that moment");
    Ok(Plan { title: title.into(), about: String::new(), steps: planner.steps })
}

/// When a slot's fort had the most pieces, to the nearest keyframe or ten seconds; the last of several.
pub fn finest_hour(record: &Arc<Record>, slot: Slot, progress: Progress) -> Result<Tick> {
    const SPACING_TICKS: Tick = 10 * TICKS_PER_SECOND;
    let regular = (record.start().next_multiple_of(SPACING_TICKS)..record.end()).step_by(SPACING_TICKS as usize);
    let keyframes = record.keyframes().iter().map(|keyframe| keyframe.tick);
    let ticks: BTreeSet<Tick> = regular.chain(keyframes).chain([record.end()]).collect();
    let mut playback = Playback::new(record.clone())?;
    let mut best = (0, record.start());
    for tick in ticks {
        let before = playback.tick();
        playback.seek(tick)?;
        progress(playback.tick().saturating_sub(before));
        let pieces = playback.world().fort(slot).map_or(0, |fort| fort.struts.len() + fort.devices.len());
        best = best.max((pieces, playback.tick()));
    }
    Ok(best.1)
}

/// The plan's file, a step to a line.
pub fn plan_text(plan: &Plan) -> Result<String> {
    let line = |step: &Step| Ok(format!("  {},\n", text::as_written::<toml::Value>(step)?));
    let steps = plan.steps.iter().map(line).collect::<Result<String>>()?;
    Ok(format!("title = {}\nsteps = [\n{steps}]\n", toml::Value::from(plan.title.as_str())))
}

/// Refuses a plan that could not be read back. Returns its path.
pub fn write_plan(plan: &Plan, claim: Claim) -> Result<PathBuf> {
    ensure!(plan.steps.len() <= limits::PLAN_STEPS, "this fort is past a plan's limit of {} steps", limits::PLAN_STEPS);
    let path = claim.path().to_owned();
    put_toml(claim, &plan_text(plan)?).map(|()| path)
}

/// Saves it among the player's plans, under a name made from its title that no other has.
pub fn keep_plan(plan: &Plan) -> Result<PathBuf> {
    let name = format!("{}.toml", text::slug(&format!("my {}", plan.title)));
    write_plan(plan, Claim::numbered(&plans::player_folder()?.join(name))?)
}

#[derive(Clone, Copy)]
enum Piece<'a> {
    Strut(&'a Strut),
    Device(&'a Device),
}

struct Planner<'a> {
    fort: &'a Fort,
    rules: &'a Rules,
    site: &'a Site,
    /// Each joint so far, with where the plan puts it.
    labels: BTreeMap<Id, (String, Vec2)>,
    /// The labels that a new joint must not get.
    reserved: BTreeSet<String>,
    /// Those that joints had in an earlier plan, and get again.
    former: BTreeMap<Id, String>,
    /// It also keeps what only a mission can build again: names, and devices that stand on the ground.
    is_exact: bool,
    done: BTreeSet<Id>,
    steps: Vec<Step>,
}

impl<'a> Planner<'a> {
    fn new(world: &'a World, slot: Slot) -> Result<Self> {
        let none = || format!("this battle has slots 1 to {}, not {slot}", world.forts().len());
        let fort = world.fort(slot).with_context(none)?;
        let (labels, reserved, former, done, steps) = Default::default();
        let (rules, site) = (world.rules(), world.site(fort));
        Ok(Self { fort, rules, site, labels, reserved, former, is_exact: false, done, steps })
    }

    /// Adds steps for every piece that has none yet.
    fn add_the_rest(&mut self) {
        let fort = self.fort;
        let struts = fort.struts.iter().filter(|it| !fort.is_loose(it)).map(|strut| (strut.id, Piece::Strut(strut)));
        let devices = fort.devices.iter().filter(|it| !it.is_falling()).map(|it| (it.id, Piece::Device(it)));
        let mut pieces: Vec<(Id, Piece)> = struts.chain(devices).filter(|(id, _)| !self.done.contains(id)).collect();
        pieces.sort_by_key(|&(id, _)| (!id.is_from(Giver::Start(fort.slot)), id));
        let mut waiting = Vec::new();
        for (_, piece) in pieces {
            waiting.push(piece);
            while let Some(ready) = waiting.iter().position(|&piece| self.add(piece)) {
                waiting.remove(ready);
            }
        }
    }

    /// Returns false, and adds nothing, if the piece cannot be built yet.
    fn add(&mut self, piece: Piece) -> bool {
        let (id, step) = match piece {
            Piece::Strut(strut) => (strut.id, self.strut(strut)),
            Piece::Device(device) => (device.id, self.device(device)),
        };
        let Some(step) = step else { return false };
        self.steps.push(step);
        self.done.insert(id);
        true
    }

    fn strut(&mut self, strut: &Strut) -> Option<Step> {
        let (material, mut ends) = (&self.rules[strut.material], strut.ends.map(|end| &self.fort.joints[end as usize]));
        let is_new = |planner: &Self, joint: &Joint| !planner.labels.contains_key(&joint.id);
        ends.sort_by_key(|joint| (is_new(self, joint), !joint.footing));
        let [from, to] = ends;
        if is_new(self, from) && !from.footing || is_new(self, to) && strut.rest > material.max_length + 0.05 {
            return None;
        }
        for footing in ends.into_iter().filter(|joint| joint.footing) {
            if is_new(self, footing) {
                let (joint, at) = self.label(footing);
                self.steps.push(Step { joint: Some(joint), at: Some(at), ..Step::default() });
            }
        }
        let (reaches_out, (from, start), (to, end)) = (is_new(self, to), self.label(from), self.label(to));
        let offset = reaches_out.then(|| rounded(end - start));
        Some(Step { strut: Some(material.name.clone()), from: Some(from), to: Some(to), offset, ..Step::default() })
    }

    fn device(&mut self, device: &Device) -> Option<Step> {
        let kind = &self.rules[device.kind];
        let mut tech = self.fort.devices.iter().filter(|other| self.rules[other.kind].name == kind.needs).peekable();
        if tech.peek().is_some() && !tech.any(|other| self.done.contains(&other.id)) {
            return None;
        }
        let name = device.name.clone().filter(|name| self.is_exact && !name.is_empty());
        let step = Step { device: Some(kind.name.clone()), name, ..Step::default() };
        let Mount::Strut { strut, along } = device.mount else {
            return (kind.on_ore || self.is_exact).then(|| Step { at: Some(self.place(device.at)), ..step });
        };
        let floor = self.fort.strut(strut).filter(|floor| self.done.contains(&floor.id))?;
        let [from, to] = floor.joints.map(|joint| self.labels.get(&joint).map(|(label, _)| label.clone()));
        Some(Step { from, to, along: Some((along * 100.0).round() / 100.0), ..step })
    }

    fn label(&mut self, joint: &Joint) -> (String, Vec2) {
        if !self.labels.contains_key(&joint.id) {
            let mut labels = (self.labels.len() + 1..).map(|number| format!("j{number}"));
            let fresh = labels.find(|label| !self.reserved.contains(label)).unwrap_or_default();
            let label = self.former.remove(&joint.id).unwrap_or(fresh);
            self.reserved.insert(label.clone());
            self.labels.insert(joint.id, (label, self.place(joint.at)));
        }
        self.labels[&joint.id].clone()
    }

    fn place(&self, at: Vec2) -> Vec2 {
        rounded(self.site.mirror(at - self.site.origin))
    }
}

/// To centimetres, and never minus zero.
fn rounded(metres: Vec2) -> Vec2 {
    (metres * 100.0).round() / 100.0 + 0.0
}
