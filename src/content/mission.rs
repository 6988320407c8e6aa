//! mission.toml: a map, its slots, and what a mission adds to them. docs/missions.md describes each key.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::document::Document;
use super::{Finder, Folder, OptionSpec, Who, home, rules, shipped, text};
use crate::sim::{Ground, Map, Rect, Rules, Site, Slot, Team, Vec2, limits};

pub const PALETTES: [&str; 3] = ["dusk", "morning", "night"];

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

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MissionFile {
    title: Option<String>,
    about: String,
    map: Option<String>,
    addable: bool,
    chapter: Option<u32>,
    palette: Option<String>,
    bounds: Option<Area>,
    ore: Vec<Vec2>,
    ground: Vec<GroundFile>,
    regions: BTreeMap<String, Area>,
    slot: Vec<SlotFile>,
    options: BTreeMap<String, OptionSpec>,
    plans: Vec<String>,
    ais: Vec<String>,
    rules: toml::Table,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Area {
    x: [f32; 2],
    y: [f32; 2],
}

impl From<Area> for Rect {
    fn from(Area { x, y }: Area) -> Self {
        Rect { min: Vec2::new(x[0], y[0]), max: Vec2::new(x[1], y[1]) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GroundFile {
    points: Vec<Vec2>,
    buildable: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SlotFile {
    team: Option<Team>,
    player: Option<String>,
    name: Option<String>,
    plan: Option<String>,
    names: BTreeMap<String, String>,
    strategies: Option<Vec<String>>,
    origin: Option<Vec2>,
    faces: Option<String>,
    zone: Option<Area>,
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

impl MissionFile {
    /// Before anything that they name is read or run.
    fn check_lists(&self, document: &Document) -> Result<()> {
        for (key, count) in [("plans", self.plans.len()), ("ais", self.ais.len()), ("options", self.options.len())] {
            if count > limits::LIST_ITEMS {
                return Err(document.error(key, format!("{count} is past the limit of {}", limits::LIST_ITEMS)));
            }
        }
        Ok(())
    }

    /// The shipped map that it builds on. With no ground of its own and no `map`, that is `duel`.
    fn base(&self, document: &Document) -> Result<Option<(Document, Self)>> {
        let Some(name) = self.map.as_deref().or(self.ground.is_empty().then_some("duel")) else { return Ok(None) };
        let open = |name: &str| -> Result<Option<(Document, Self)>> {
            let document = Folder::Shipped("missions".into()).document(&format!("{name}/mission.toml"))?;
            let base = document.map(|document| document.parse().map(|file: Self| (document, file))).transpose()?;
            Ok(base.filter(|(_, file)| file.map.is_none() && !file.ground.is_empty()))
        };
        if let Some(base) = open(&name.to_lowercase())? {
            return Ok(Some(base));
        }
        let maps: Vec<String> =
            shipped::missions().into_iter().filter(|name| matches!(open(name), Ok(Some(_)))).collect();
        Err(document.error("map", text::unknown("map", name, maps.iter().map(String::as_str))))
    }

    fn lay_map(&self, document: &Document, map: &mut Map) -> Result<()> {
        if let Some(palette) = self.palette.as_deref().or(map.palette.is_empty().then_some(PALETTES[0])) {
            map.palette = choose(document, "palette", palette, &PALETTES)?.into();
        }
        let own = self
            .ground
            .iter()
            .map(|ground| Ground { points: ground.points.clone(), buildable: ground.buildable.unwrap_or(true) });
        map.grounds.splice(..0, own);
        map.ore.extend(&self.ore);
        map.regions.extend(self.regions.iter().map(|(name, &area)| (name.clone(), area.into())));
        match self.bounds {
            Some(bounds) => map.bounds = bounds.into(),
            None if map.bounds == Rect::default() => {
                return Err(document.error("bounds", "a map with its own ground needs `bounds`"));
            }
            None => {}
        }
        Ok(())
    }

    /// Each `[[slot]]` changes the map's slot of the same number, or adds one.
    fn lay_slots(&self, document: &Document, map: &mut Map, slots: &mut Vec<MissionSlot>) -> Result<()> {
        if self.slot.len() > limits::SLOTS {
            return Err(
                document.error(&format!("slot.{}", limits::SLOTS), format!("the limit is {} slots", limits::SLOTS))
            );
        }
        for ((number, team), file) in Slot::all().zip(Team::all()).zip(&self.slot) {
            let key = format!("slot.{}", number.index());
            if number.index() == slots.len() {
                let needs = || document.error(&key, "a slot that the map lacks needs `origin` and `zone`");
                let (origin, zone) = file.origin.zip(file.zone).ok_or_else(needs)?;
                map.sites.push(Site { origin, faces_left: origin.x > 0.0, zone: zone.into() });
                let player = if number == Slot::FIRST { Who::Human } else { Who::Ai("normal".into()) };
                let (name, plan, names, strategies) = Default::default();
                slots.push(MissionSlot { team, player, name, plan, names, strategies });
            }
            let site = &mut map.sites[number.index()];
            if let Some(faces) = &file.faces {
                site.faces_left = choose(document, &format!("{key}.faces"), faces, &["left", "right"])? == "left";
            }
            (site.origin, site.zone) = (file.origin.unwrap_or(site.origin), file.zone.map_or(site.zone, Rect::from));
            file.apply(&mut slots[number.index()]);
        }
        Ok(())
    }
}

impl SlotFile {
    fn apply(&self, slot: &mut MissionSlot) {
        slot.team = self.team.unwrap_or(slot.team);
        if let Some(Ok(player)) = self.player.as_deref().map(str::parse) {
            slot.player = player;
        }
        slot.name = self.name.clone().or(slot.name.take());
        slot.plan = self.plan.clone().or(slot.plan.take()).filter(|plan| !plan.is_empty());
        slot.names.extend(self.names.clone());
        // The map's strategies were drawn round its own starting fort, on its own site.
        if self.strategies.is_some() || self.plan.is_some() || self.origin.is_some() || self.zone.is_some() {
            slot.strategies = self.strategies.clone().unwrap_or_default();
        }
    }
}

fn choose<'a>(document: &Document, key: &str, typed: &str, choices: &[&'a str]) -> Result<&'a str> {
    let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(typed.trim()));
    choice.copied().ok_or_else(|| document.error(key, text::unknown("choice", typed, choices.iter().copied())))
}
