//! Turns a fort that stands in a battle into a plan that builds it again.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::content::{plans, text};
use crate::record::{self, Playback, Record};
use crate::sim::{Device, Fort, Giver, Id, Joint, Mount, Plan, Rules, Site, Slot, Step, Strut, Tick, Vec2, World};

/// The steps come in the order that the pieces were ordered, except that each waits for what it stands on.
pub fn plan_of_fort(world: &World, slot: Slot, title: &str) -> Result<Plan> {
    let fort =
        world.fort(slot).with_context(|| format!("this battle has slots 1 to {}, not {slot}", world.forts().len()))?;
    let struts = fort.struts.iter().filter(|strut| !fort.is_loose(strut)).map(|strut| (strut.id, Piece::Strut(strut)));
    let devices =
        fort.devices.iter().filter(|device| !device.is_falling()).map(|device| (device.id, Piece::Device(device)));
    let mut pieces: Vec<(Id, Piece)> = struts.chain(devices).collect();
    pieces.sort_by_key(|&(id, _)| (!id.is_from(Giver::Start(slot)), id));

    let mut planner = Planner {
        fort,
        rules: world.rules(),
        site: world.site(fort),
        labels: BTreeMap::new(),
        done: Vec::new(),
        steps: Vec::new(),
    };
    let mut waiting = Vec::new();
    for (_, piece) in pieces {
        waiting.push(piece);
        while let Some(ready) = waiting.iter().position(|&piece| planner.add(piece)) {
            waiting.remove(ready);
        }
    }
    ensure!(!planner.steps.is_empty(), "slot {slot} has nothing standing at that moment");
    Ok(Plan { title: title.into(), about: String::new(), steps: planner.steps })
}

/// The keyframe, or the end, at which a slot's fort had the most pieces; the last of several.
pub fn finest_hour(record: &Arc<Record>, slot: Slot) -> Result<Tick> {
    let (mut playback, mut best) = (Playback::at(record.clone(), record.start())?, (0, record.start()));
    for tick in record.keyframes().iter().map(|keyframe| keyframe.tick).chain([record.end()]) {
        playback.seek(tick)?;
        best = best.max((playback.world().fort(slot).map_or(0, |fort| fort.struts.len() + fort.devices.len()), tick));
    }
    Ok(best.1)
}

/// The plan's file, a step to a line.
pub fn plan_text(plan: &Plan) -> Result<String> {
    let line = |step: &Step| Ok(format!("  {},\n", text::as_written::<toml::Value>(step)?));
    let steps = plan.steps.iter().map(line).collect::<Result<String>>()?;
    Ok(format!("title = {}\nsteps = [\n{steps}]\n", toml::Value::from(plan.title.as_str())))
}

/// Writes it where there is no file, or another plan.
pub fn write_plan(plan: &Plan, path: &Path) -> Result<()> {
    let is_free = !path.exists() || plans::is_plan(path);
    ensure!(is_free, "{}: exists and is not a plan, so it is left alone; choose another name", path.display());
    record::replace_file(path, plan_text(plan)?.as_bytes())
}

/// Saves it among the player's plans, under a name made from its title that no other has.
pub fn keep_plan(plan: &Plan) -> Result<PathBuf> {
    let folder = plans::player_folder()?;
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let stem = text::slug(&format!("my {}", plan.title));
    let mut paths = (1..)
        .map(|count| folder.join(if count == 1 { format!("{stem}.toml") } else { format!("{stem}-{count}.toml") }));
    let path = paths.find(|path| !path.exists()).unwrap_or_default();
    write_plan(plan, &path).map(|()| path)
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
    done: Vec<Id>,
    steps: Vec<Step>,
}

impl Planner<'_> {
    /// Returns false, and adds nothing, if the piece cannot be built yet.
    fn add(&mut self, piece: Piece) -> bool {
        let (id, step) = match piece {
            Piece::Strut(strut) => (strut.id, self.strut(strut)),
            Piece::Device(device) => (device.id, self.device(device)),
        };
        step.map(|step| (self.steps.push(step), self.done.push(id))).is_some()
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
        let step = Step { device: Some(kind.name.clone()), ..Step::default() };
        let Mount::Strut { strut, along } = device.mount else {
            return kind.on_ore.then(|| Step { at: Some(self.place(device.at)), ..step });
        };
        let floor = self.fort.strut(strut).filter(|floor| self.done.contains(&floor.id))?;
        let [from, to] = floor.joints.map(|joint| self.labels.get(&joint).map(|(label, _)| label.clone()));
        Some(Step { from, to, along: Some((along * 100.0).round() / 100.0), ..step })
    }

    fn label(&mut self, joint: &Joint) -> (String, Vec2) {
        let fresh = (format!("j{}", self.labels.len() + 1), self.place(joint.at));
        self.labels.entry(joint.id).or_insert(fresh).clone()
    }

    fn place(&self, at: Vec2) -> Vec2 {
        rounded(self.site.mirror(at - self.site.origin))
    }
}

/// To centimetres, and never minus zero.
fn rounded(metres: Vec2) -> Vec2 {
    (metres * 100.0).round() / 100.0 + 0.0
}
