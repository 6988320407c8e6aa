//! Finding and reading plans: a mission's own, the shipped ones, and the player's.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::document::Document;
use super::{Folder, home, shipped, text};
use crate::sim::{Plan, Rules};

/// Where "Save as AI plan" writes.
pub fn player_folder() -> Result<PathBuf> {
    Ok(home()?.join("plans"))
}

pub fn shipped_names() -> Vec<String> {
    shipped::names("scripts/plans/", ".toml")
}

/// Reads a plan by name, from the mission's folder or else the shipped plans.
pub(super) fn named(name: &str, mission: &Folder, rules: &Rules) -> Result<Option<Plan>> {
    document(name, mission)?.map(|document| read(&document, rules)).transpose()
}

/// The file of the plan that has this name.
pub(super) fn document(name: &str, mission: &Folder) -> Result<Option<Document>> {
    let shipped = Folder::Shipped("scripts".into());
    let places = [(mission, format!("plans/{name}.toml")), (&shipped, format!("plans/{}.toml", name.to_lowercase()))];
    for (folder, path) in places {
        if let Some(document) = folder.document(&path)? {
            return Ok(Some(document));
        }
    }
    Ok(None)
}

/// Reads the plan that a player asked for: a file, or a name as above or among their own. Returns its name too.
pub fn chosen(choice: &str, mission: &Folder, rules: &Rules) -> Result<(String, Plan)> {
    let path = Path::new(choice);
    if path.is_file() {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        return Ok((name, read(&Document::new(choice.into(), &text::read(path)?), rules)?));
    }
    if let Some(plan) = named(choice, mission, rules)? {
        return Ok((choice.into(), plan));
    }
    match Folder::Disk(player_folder()?).document(&format!("{choice}.toml"))? {
        Some(document) => Ok((choice.into(), read(&document, rules)?)),
        None => bail!(unknown(choice)),
    }
}

pub(super) fn unknown(name: &str) -> String {
    text::unknown("plan", name, shipped_names().iter().map(String::as_str))
}

fn read(document: &Document, rules: &Rules) -> Result<Plan> {
    let plan: Plan = document.parse()?;
    for (index, step) in plan.steps.iter().enumerate() {
        if let Some(name) = step.strut.as_ref().filter(|name| rules.material_named(name).is_none()) {
            return Err(document
                .error(&format!("steps.{index}.strut"), text::unknown("material", name, rules.material_names())));
        }
        if let Some(name) = step.device.as_ref().filter(|name| rules.device_named(name).is_none()) {
            return Err(
                document.error(&format!("steps.{index}.device"), text::unknown("device", name, rules.device_names()))
            );
        }
    }
    plan.check(rules).map_err(|fault| document.fault(fault))?;
    Ok(plan)
}
