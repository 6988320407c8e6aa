//! Builds each plan of a mission on its site, to find the step that cannot be built there.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};

use super::added::Missions;
use super::document::Document;
use super::{Folder, Mission, MissionSlot, Request, art, plans, text};
use crate::sim::time::ticks;
use crate::sim::{Fort, Giver, Plan, PlanFault, Refusal, Rules, Seat, Simulation, Slot, Vec2, World};

/// How long a finished plan is left to stand.
const SETTLING_SECONDS: f32 = 5.0;

#[derive(Default)]
pub struct Inspection {
    /// Each names the file and the line.
    pub faults: Vec<Error>,
    /// The same for plans that only the script builds, so that the battle can still be played.
    pub script_faults: Vec<Error>,
    /// Pictures and sounds that cannot be used, which the battle does without.
    pub art_faults: Vec<String>,
    pub warnings: Vec<String>,
    /// Where on the map a fault or a warning is, by its text.
    pub places: BTreeMap<String, Vec2>,
}

impl Inspection {
    /// The forts that slots start with, their names, and every plan that is listed or that the request gives.
    pub fn of(request: &Request) -> Result<Self> {
        let missions = Missions::open(request)?;
        let (mission, mut inspection) = (&missions.main, Self::default());
        for owner in missions.all() {
            for (index, name) in owner.plans.iter().enumerate() {
                match check_listed(owner, index, name, &mission.rules) {
                    Ok(fault) => inspection.script_faults.extend(fault),
                    Err(unreadable) => inspection.faults.push(unreadable),
                }
            }
            inspection.art_faults.extend(art::faults([owner]));
        }
        inspection.warnings.extend(misnamed_script(mission));
        let seats: Vec<Seat> = mission.slots.iter().map(|slot| Seat { team: slot.team, empty: false }).collect();
        let bare =
            World::new(Simulation::NEWEST, Arc::new(mission.rules.clone()), Arc::new(mission.map.clone()), &seats, 0);
        for (slot, spec) in Slot::all().zip(&mission.slots) {
            let site = Site { mission, slot };
            let start = match site.start(bare.clone(), spec, &mut inspection) {
                Ok(start) => start,
                Err(fault) => {
                    inspection.add_fault(fault, &site);
                    continue;
                }
            };
            let listed = spec
                .strategies
                .iter()
                .enumerate()
                .map(|(index, name)| (Path::new(name), Some(format!("strategies.{index}"))));
            let given =
                request.strategies.iter().filter(|(other, _)| *other == slot).map(|(_, name)| (name.as_path(), None));
            for (name, key) in listed.chain(given) {
                if key.is_none() && plans::style(name, mission)?.is_some() {
                    continue;
                }
                if let Err(fault) = site.build(start.clone(), name, key.as_deref(), &mut inspection) {
                    inspection.add_fault(fault, &site);
                }
            }
        }
        Ok(inspection)
    }

    fn add_fault(&mut self, fault: Error, site: &Site) {
        self.places.entry(format!("{fault:#}")).or_insert(site.place(Vec2::ZERO));
        self.faults.push(fault);
    }
}

struct Site<'a> {
    mission: &'a Mission,
    slot: Slot,
}

impl Site<'_> {
    fn start(&self, bare: World, spec: &MissionSlot, inspection: &mut Inspection) -> Result<World> {
        let world = match &spec.plan {
            Some(name) => self.build(bare, Path::new(name), Some("plan"), inspection)?,
            None => bare,
        };
        let unnamed = self.fort(&world).devices.iter().filter(|device| device.name.is_none());
        let mut kinds: Vec<&str> = unnamed.map(|device| world.rules()[device.kind].name.as_str()).collect();
        for (name, kind) in &spec.names {
            let unknown =
                || text::unknown("unnamed device in this slot's fort of the type", kind, kinds.iter().copied());
            let index = kinds.iter().position(|other| other == kind);
            kinds.remove(index.ok_or_else(|| self.error(&format!("names.{name}"), unknown()))?);
        }
        Ok(world)
    }

    /// `key` is where the slot's table names the plan. One that is not the starting fort is built by a player.
    fn build(&self, mut world: World, path: &Path, key: Option<&str>, inspection: &mut Inspection) -> Result<World> {
        let Site { mission, slot } = *self;
        let (rules, name) = (&mission.rules, &*path.to_string_lossy());
        let plan = match key {
            Some(key) => plans::named(name, mission, rules)?.ok_or_else(|| self.error(key, plans::unknown(name)))?,
            None => plans::chosen(path, mission, rules)?.1,
        };
        let beyond_player = (key != Some("plan")).then(|| beyond_a_player(&world, slot, &plan)).flatten();
        if let Some(fault) = world.prebuild(Giver::Start(slot), slot, &plan, None).err().or(beyond_player) {
            let message = format!(
                "slot {slot} of {} cannot build this: {} ({})",
                self.mission.name,
                fault.refusal,
                fault.refusal.name()
            );
            let document = match plans::document(name, mission)? {
                None if path.is_file() => Some(Document::new(name.into(), &text::read(path)?)),
                found => found,
            };
            let error = match document {
                Some(document) => document.error(&format!("steps.{}", fault.step), message),
                None => anyhow!("{name}: {message}"),
            };
            let step = plan.steps.get(fault.step);
            let at = step.and_then(|step| step.at.or_else(|| plan.place_of(step.to.as_ref()?)));
            inspection.places.extend(at.map(|at| (error.to_string(), self.place(at))));
            return Err(error);
        }
        let mut settled = world.clone();
        for _ in 0..ticks(SETTLING_SECONDS) {
            settled.step();
        }
        let lost = self.fort(&settled).tally.pieces_lost;
        let warning =
            format!("the plan {name:?} does not stand in slot {slot}: {lost} of its pieces break or fall at once");
        if lost > 0 {
            let fallen = self.fort(&world).struts.iter().find(|strut| settled.strut(strut.id).is_none());
            let at = fallen.map_or(self.place(Vec2::ZERO), |strut| self.fort(&world).line(strut).at(0.5));
            inspection.places.insert(warning.clone(), at);
            inspection.warnings.push(warning);
        }
        Ok(world)
    }

    /// Where a point of a plan is on the map.
    fn place(&self, at: Vec2) -> Vec2 {
        let site = &self.mission.map.sites[self.slot.index()];
        site.origin + site.mirror(at)
    }

    fn fort<'w>(&self, world: &'w World) -> &'w Fort {
        &world.forts()[self.slot.index()]
    }

    fn error(&self, key: &str, message: String) -> Error {
        self.mission.document.error(&format!("slot.{}.{key}", self.slot.index()), message)
    }
}

/// A file such as `misson.lua` or `mission.lua.txt`, in a mission that has no script.
fn misnamed_script(mission: &Mission) -> Option<String> {
    if mission.has_script {
        return None;
    }
    let (Folder::Disk(folder) | Folder::Edited(folder, _)) = &mission.folder else { return None };
    let names = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let is_like = |name: &String| {
        let stem = name.split('.').next().unwrap_or_default();
        name.to_lowercase().contains(".lua")
            && text::nearest(stem, ["mission", "missions"]).is_some_and(|(_, is_near)| is_near)
    };
    let name = names.filter(is_like).min()?;
    Some(format!("{} never runs; a mission's script is called mission.lua", mission.folder.show(&name)))
}

/// A plan for a script's use may go anywhere, so it is held only to what no ground could mend: its struts' lengths.
fn check_listed(mission: &Mission, index: usize, name: &str, rules: &Rules) -> Result<Option<Error>> {
    let unknown = || mission.document.error(&format!("plans.{index}"), plans::unknown(name));
    let (plan, document) =
        plans::named(name, mission, rules)?.zip(plans::document(name, mission)?).ok_or_else(unknown)?;
    let places = plans::places(&plan);
    let place = |label: &Option<String>| places.get(label.as_ref()?).copied();
    for (index, step) in plan.steps.iter().enumerate() {
        let material = step.strut.as_deref().and_then(|name| rules.material_named(name));
        let Some(((from, to), material)) = place(&step.from).zip(place(&step.to)).zip(material) else { continue };
        // Either end may snap to a joint that is there already.
        let (length, longest) = (from.distance(to), rules[material].max_link);
        if length - 2.0 * rules.building.snap > longest {
            let message =
                format!("no slot can build this: it is {length:.1} m long, and the most is {longest} m (too_long)");
            return Ok(Some(document.error(&format!("steps.{index}"), message)));
        }
    }
    Ok(None)
}

/// The first step that only a mission's powers could take: outside the zone, or before the device that it needs.
fn beyond_a_player(world: &World, slot: Slot, plan: &Plan) -> Option<PlanFault> {
    let (rules, fort) = (world.rules(), world.fort(slot)?);
    let site = world.site(fort);
    let places = plans::places(plan);
    let mut devices: Vec<&str> = fort.devices.iter().map(|device| rules[device.kind].name.as_str()).collect();
    plan.steps.iter().enumerate().find_map(|(index, step)| {
        let reached = step.offset.and_then(|_| places.get(step.to.as_ref()?).copied());
        let kind = step.device.as_deref().and_then(|name| rules.device_named(name)).map(|kind| &rules[kind]);
        let lacks_tech = kind.is_some_and(|kind| !kind.needs.is_empty() && !devices.contains(&kind.needs.as_str()));
        devices.extend(step.device.as_deref());
        let is_outside = reached.is_some_and(|place| !site.zone.contains(site.origin + site.mirror(place)));
        let refusal = is_outside.then_some(Refusal::OutsideZone).or(lacks_tech.then_some(Refusal::NoTech))?;
        Some(PlanFault { step: index, refusal })
    })
}
