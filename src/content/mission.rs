//! Finding a mission and reading it: a map, its slots, and what the mission adds to them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::document::Document;
use super::mission_file::MissionFile;
use super::{Finder, Folder, OptionSpec, Who, home, rules, shipped, text};
use crate::sim::{Map, Rules, Team};

/// A mission that has been read and checked. A skirmish map is one without a script.
#[derive(Clone, Debug)]
pub struct Mission {
    pub name: String,
    pub title: String,
    pub about: String,
    pub folder: Folder,
    pub has_script: bool,
    /// Its script can be added to any battle.
    pub addable: bool,
    /// Its place in the campaign.
    pub chapter: Option<u32>,
    pub options: BTreeMap<String, OptionSpec>,
    pub rules: Rules,
    pub map: Map,
    pub slots: Vec<MissionSlot>,
    /// For its script to use.
    pub plans: Vec<String>,
    pub ais: Vec<String>,
    pub(super) document: Document,
}

#[derive(Clone, Debug)]
pub struct MissionSlot {
    pub team: Team,
    pub player: Who,
    pub name: Option<String>,
    /// The fort that it starts with.
    pub plan: Option<String>,
    pub names: BTreeMap<String, String>,
    /// The plans that suit an AI here.
    pub strategies: Vec<String>,
}

impl Mission {
    /// By its shipped name, its folder or its mission.toml, or its name in the player's data folder.
    pub fn open(name: &str) -> Result<Self> {
        let (known, path) = (shipped::missions(), Path::new(name));
        if let Some(name) = known.iter().find(|known| known.eq_ignore_ascii_case(name.trim())) {
            return Self::read(Folder::Shipped(format!("missions/{name}")), name.clone());
        }
        let own = home().map(|home| home.join("missions").join(name)).ok().filter(|folder| folder.is_dir());
        let folder = match own {
            _ if path.is_dir() => path.to_owned(),
            _ if path.is_file() && path.ends_with("mission.toml") => path.with_file_name("."),
            Some(folder) => folder,
            None => bail!(
                "{} (or give a mission's folder)",
                text::unknown("mission", name, known.iter().map(String::as_str))
            ),
        };
        let name = folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into();
        Self::read(Folder::Disk(folder), name)
    }

    pub(super) fn script(&self) -> Finder {
        Finder { folder: self.folder.clone(), main: "mission.lua".into() }
    }

    fn read(folder: Folder, name: String) -> Result<Self> {
        let missing = || format!("{} is missing; `redoubt new mission` writes a starter", folder.show("mission.toml"));
        let document = folder.document("mission.toml")?.with_context(missing)?;
        let file: MissionFile = document.parse()?;
        file.check_lists(&document)?;
        let (mut map, mut slots, mut overrides) = (Map::default(), Vec::new(), Vec::new());
        let base = file.base(&document)?;
        for (document, file) in base.iter().map(|(document, file)| (document, file)).chain([(&document, &file)]) {
            file.lay_map(document, &mut map)?;
            file.lay_slots(document, &mut map, &mut slots)?;
            overrides.push((document, &file.rules));
        }
        // The mission's own ground comes first, so that the check's keys are those of its file.
        map.check().map_err(|fault| document.fault(fault))?;
        for (key, spec) in &file.options {
            spec.read(&spec.default.to_string())
                .map_err(|why| document.error(&format!("options.{key}.default"), why))?;
        }
        let (rules, has_script) = (rules::load(&overrides)?, folder.read("mission.lua")?.is_some());
        let MissionFile { title, about, addable, chapter, options, plans, ais, .. } = file;
        let title = title.unwrap_or_else(|| name.clone());
        Ok(Self {
            name,
            title,
            about,
            folder,
            has_script,
            addable,
            chapter,
            options,
            rules,
            map,
            slots,
            plans,
            ais,
            document,
        })
    }
}
