//! Builds each plan of a mission on its site, to find the step that cannot be built there.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};

use super::document::Document;
use super::{Mission, MissionSlot, Request, plans, text};
use crate::sim::time::ticks;
use crate::sim::{Fort, Giver, Plan, PlanFault, Refusal, Seat, Simulation, Slot, World};

/// How long a finished plan is left to stand.
const SETTLING_SECONDS: f32 = 5.0;

#[derive(Default)]
pub struct Inspection {
    /// Each names the file and the line.
    pub faults: Vec<Error>,
    pub warnings: Vec<String>,
}

impl Inspection {
    /// The forts that slots start with, their names, and every plan that a slot lists or the request gives it.
    pub fn of(request: &Request) -> Result<Self> {
        let (mission, mut inspection) = (Mission::open_in(&request.mission, request.edition)?, Self::default());
        let seats: Vec<Seat> = mission.slots.iter().map(|slot| Seat { team: slot.team, empty: false }).collect();
        let bare =
            World::new(Simulation::NEWEST, Arc::new(mission.rules.clone()), Arc::new(mission.map.clone()), &seats, 0);
        for (slot, spec) in Slot::all().zip(&mission.slots) {
            let site = Site { mission: &mission, slot };
            let start = site.start(bare.clone(), spec, &mut inspection);
            let Some(start) = start.map_err(|fault| inspection.faults.push(fault)).ok() else { continue };
            let listed =
                spec.strategies.iter().enumerate().map(|(index, name)| (name, Some(format!("strategies.{index}"))));
            let given = request.strategies.iter().filter(|(other, _)| *other == slot).map(|(_, name)| (name, None));
            for (name, key) in listed.chain(given) {
                let built = site.build(start.clone(), name, key.as_deref(), &mut inspection);
                inspection.faults.extend(built.err());
            }
        }
        Ok(inspection)
    }
}

struct Site<'a> {
    mission: &'a Mission,
    slot: Slot,
}

impl Site<'_> {
    fn start(&self, bare: World, spec: &MissionSlot, inspection: &mut Inspection) -> Result<World> {
        let world = match &spec.plan {
            Some(name) => self.build(bare, name, Some("plan"), inspection)?,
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
    fn build(&self, mut world: World, name: &str, key: Option<&str>, inspection: &mut Inspection) -> Result<World> {
        let Site { mission, slot } = *self;
        let rules = &mission.rules;
        let plan = match key {
            Some(key) => plans::named(name, mission, rules)?.ok_or_else(|| self.error(key, plans::unknown(name)))?,
            None => plans::chosen(name, mission, rules)?.1,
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
                None if Path::new(name).is_file() => Some(Document::new(name.into(), &text::read(Path::new(name))?)),
                found => found,
            };
            return Err(match document {
                Some(document) => document.error(&format!("steps.{}", fault.step), message),
                None => anyhow!("{name}: {message}"),
            });
        }
        let mut settled = world.clone();
        (0..ticks(SETTLING_SECONDS)).for_each(|_| settled.step());
        let lost = self.fort(&settled).tally.pieces_lost;
        let warning =
            format!("the plan {name:?} does not stand in slot {slot}: {lost} of its pieces break or fall at once");
        inspection.warnings.extend((lost > 0).then_some(warning));
        Ok(world)
    }

    fn fort<'w>(&self, world: &'w World) -> &'w Fort {
        &world.forts()[self.slot.index()]
    }

    fn error(&self, key: &str, message: String) -> Error {
        self.mission.document.error(&format!("slot.{}.{key}", self.slot.index()), message)
    }
}

/// The first step that only a mission's powers could take: outside the zone, or before the device that it needs.
fn beyond_a_player(world: &World, slot: Slot, plan: &Plan) -> Option<PlanFault> {
    let (rules, fort) = (world.rules(), world.fort(slot)?);
    let (site, mut places) = (world.site(fort), BTreeMap::new());
    let mut devices: Vec<&str> = fort.devices.iter().map(|device| rules[device.kind].name.as_str()).collect();
    plan.steps.iter().enumerate().find_map(|(index, step)| {
        let reached = step.offset.and_then(|offset| Some(*places.get(step.from.as_ref()?)? + offset));
        places.extend(step.joint.as_ref().zip(step.at).or(step.to.as_ref().zip(reached)));
        let kind = step.device.as_deref().and_then(|name| rules.device_named(name)).map(|kind| &rules[kind]);
        let lacks_tech = kind.is_some_and(|kind| !kind.needs.is_empty() && !devices.contains(&kind.needs.as_str()));
        devices.extend(step.device.as_deref());
        let is_outside = reached.is_some_and(|place| !site.zone.contains(site.origin + site.mirror(place)));
        let refusal = is_outside.then_some(Refusal::OutsideZone).or(lacks_tech.then_some(Refusal::NoTech))?;
        Some(PlanFault { step: index, refusal })
    })
}
