//! Finding and reading plans: a mission's own, the shipped ones, and the player's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::document::Document;
use super::{Folder, Mission, STYLES, file_in, home, shipped, text};
use crate::files::Kind;
use crate::sim::{Plan, RuleFault, Rules, Vec2};

/// Where "Save as AI plan" writes.
pub fn player_folder() -> Result<PathBuf> {
    Ok(home()?.join("plans"))
}

pub fn shipped_names() -> Vec<String> {
    shipped::names("scripts/plans/", ".toml")
}

/// That of the plan of this name in a folder, if it can be read.
pub(super) fn title(folder: &Folder, name: &str) -> Option<String> {
    Some(folder.document(&format!("{name}.toml")).ok()??.parse::<Plan>().ok()?.title)
}

/// Reads a plan by name, from the mission's folder, its campaign's, or else the shipped plans of its edition.
pub(super) fn named(name: &str, mission: &Mission, rules: &Rules) -> Result<Option<Plan>> {
    document(name, mission)?.map(|document| read(&document, rules)).transpose()
}

/// The file of the plan that has this name.
pub(super) fn document(name: &str, mission: &Mission) -> Result<Option<Document>> {
    let mut found = mission.folder.with_shared().map(|folder| folder.document(&format!("plans/{name}.toml")));
    match found.find_map(Result::transpose).transpose()? {
        Some(own) => Ok(Some(own)),
        None => mission.edition.document("scripts", &format!("plans/{}.toml", name.to_lowercase())),
    }
}

/// Its bytes.
#[cfg(any(test, feature = "view"))]
pub fn source(name: &str, mission: &Mission) -> Result<Option<Vec<u8>>> {
    match mission.folder.read(&format!("plans/{name}.toml"))? {
        Some(own) => Ok(Some(own)),
        None => Ok(document(name, mission)?.map(|document| document.text().into())),
    }
}

/// Reads the plan that a player asked for: a file, or a name as above or among their own. Returns its name too.
pub fn chosen(path: &Path, mission: &Mission, rules: &Rules) -> Result<(String, Plan)> {
    let choice = &*path.to_string_lossy();
    if path.is_file() {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        return Ok((name, read(&Document::new(choice.into(), &text::read(path)?), rules)?));
    }
    if let Some(plan) = named(choice, mission, rules)? {
        return Ok((choice.into(), plan));
    }
    match Folder::Disk(player_folder()?).document(&format!("{choice}.toml"))? {
        Some(document) => Ok((choice.into(), read(&document, rules)?)),
        None => {
            let plans = shipped_names();
            bail!(text::unknown("plan", choice, plans.iter().map(String::as_str).chain(STYLES.map(|(name, _)| name))))
        }
    }
}

/// The style that a player asked for in place of a plan. Any plan of that name wins.
pub(super) fn style(choice: &Path, mission: &Mission) -> Result<Option<String>> {
    let Some((name, _)) = STYLES.iter().find(|(name, _)| choice.as_os_str().eq_ignore_ascii_case(name)) else {
        return Ok(None);
    };
    let own = player_folder().ok().and_then(|folder| file_in(&folder, &format!("{name}.toml")));
    let is_plan = choice.is_file() || own.is_some() || document(name, mission)?.is_some();
    Ok((!is_plan).then(|| name.to_string()))
}

pub(super) fn unknown(name: &str) -> String {
    text::unknown("plan", name, shipped_names().iter().map(String::as_str))
}

/// Where each label of a checked plan would be if nothing sagged, measured as the plan is.
pub fn places(plan: &Plan) -> BTreeMap<String, Vec2> {
    let mut places = BTreeMap::<String, Vec2>::new();
    for step in &plan.steps {
        let reached = step.offset.and_then(|offset| Some(*places.get(step.from.as_ref()?)? + offset));
        places.extend(step.joint.clone().zip(step.at).or(step.to.clone().zip(reached)));
    }
    places
}

/// A file that has the form of a plan, under whatever rules.
pub const FILE_KIND: Kind = Kind {
    name: "a plan",
    begins: |start| Document::new(String::new(), start).parse().is_ok_and(|plan: Plan| !plan.steps.is_empty()),
};

fn read(document: &Document, rules: &Rules) -> Result<Plan> {
    let plan: Plan = document.parse()?;
    plan.check(rules).map_err(|fault| document.fault(with_advice(fault, &plan, rules)))?;
    Ok(plan)
}

/// The world's check knows nothing of spelling, so the nearest material or device is added here.
fn with_advice(fault: RuleFault, plan: &Plan, rules: &Rules) -> RuleFault {
    let step = fault.key.strip_prefix("steps.").and_then(|index| plan.steps.get(index.parse::<usize>().ok()?));
    let advice = |sort, name: &Option<String>, known: Vec<&str>| {
        name.as_deref().filter(|name| !known.contains(name)).map(|name| text::unknown(sort, name, known))
    };
    let message = step.and_then(|step| {
        advice("material", &step.strut, rules.material_names().collect())
            .or_else(|| advice("device", &step.device, rules.device_names().collect()))
    });
    RuleFault { message: message.unwrap_or(fault.message), ..fault }
}
