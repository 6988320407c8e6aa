//! What `check` would say of a draft before it plays, with the place on the map of whatever has one.

use crate::author::lint::lint;
use crate::battle;
use crate::content::{Inspection, Layout, Request, Stage};
use crate::sim::{Slot, Vec2};

/// A mine is placed on ore that is this near the ground's surface.
const ORE_REACH: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub text: String,
    /// It keeps the map from being played, or fails `check`.
    pub is_fault: bool,
    pub at: Option<Vec2>,
}

/// It builds each fort and lets it stand for some seconds, so a window calls it on a thread.
pub fn problems(request: &Request, layout: &Layout) -> Vec<Problem> {
    let inspection = match Inspection::of(request) {
        Ok(inspection) => inspection,
        Err(error) => {
            return vec![Problem { text: format!("{error:#}"), is_fault: true, at: fault_on_the_map(layout) }];
        }
    };
    let mut faults: Vec<String> =
        inspection.faults.iter().chain(&inspection.script_faults).map(|it| format!("{it:#}")).collect();
    let mut warnings = [inspection.warnings, inspection.art_faults, request.warnings().unwrap_or_default()].concat();
    match battle::prepare(request) {
        Ok(setup) => warnings.extend(lint(&setup)),
        Err(error) => faults.extend(faults.is_empty().then(|| format!("{error:#}"))),
    }
    let mut problems: Vec<Problem> = Vec::new();
    for (text, is_fault) in faults.into_iter().map(|it| (it, true)).chain(warnings.into_iter().map(|it| (it, false))) {
        if problems.iter().all(|problem| problem.text != text) {
            problems.push(Problem { at: inspection.places.get(&text).copied(), text, is_fault });
        }
    }
    problems.extend(Stage::of(request).map(|stage| advice(&stage)).unwrap_or_default());
    problems
}

fn fault_on_the_map(layout: &Layout) -> Option<Vec2> {
    let key = layout.map().check().err()?.key;
    let (sort, rest) = key.split_once('.')?;
    let index = rest.split('.').next()?.parse::<usize>();
    match sort {
        "ground" => {
            let ground = layout.grounds.get(index.ok()?)?;
            ground.kink().or(ground.points.first().copied())
        }
        "slot" => layout.slots.get(index.ok()?).map(|(site, _)| site.origin),
        _ => layout.regions.get(rest).map(|region| region.centre()),
    }
}

/// What is allowed, but is seldom meant.
fn advice(Stage { mission, forts, .. }: &Stage) -> Vec<Problem> {
    let (map, rules) = (&mission.map, &mission.rules);
    let mut found: Vec<(String, Option<Vec2>)> = Vec::new();
    for &ore in map.ore.iter().filter(|&&ore| map.terrain().surface_near(ore, ORE_REACH).is_none()) {
        found.push((format!("the ore at {ore} is not on the ground's surface"), Some(ore)));
    }
    if rules.battle.hold_seconds > 0.0 && rules.battle.hold_slot as usize > map.sites.len() {
        found.push((
            format!("the rule battle.hold_slot names fort {}, which is not there", rules.battle.hold_slot),
            None,
        ));
    }
    if rules.battle.reactors_decide && !mission.has_script && !mission.is_mod() {
        let is_vital = |name: &String| rules.device_named(name).is_some_and(|kind| rules[kind].vital);
        for ((slot, site), fort) in Slot::all().zip(&map.sites).zip(forts) {
            if !fort.iter().flat_map(|plan| &plan.steps).any(|step| step.device.as_ref().is_some_and(is_vital)) {
                found.push((format!("fort {slot} starts with no reactor"), Some(site.origin)));
            }
            if !map.ore.iter().any(|&ore| site.zone.contains(ore)) {
                found.push((format!("fort {slot} has no ore in its zone, so it can have no mine"), Some(site.origin)));
            }
        }
        if mission.slots.iter().all(|slot| slot.team == mission.slots[0].team) {
            found.push(("every fort is on one team, so there is nobody to fight".into(), None));
        }
    }
    found.into_iter().map(|(text, at)| Problem { text, is_fault: false, at }).collect()
}
