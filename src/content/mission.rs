//! Reading a mission: a map, its slots, and what the mission adds to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::document::Document;
use super::landscape::{self, Draw};
use super::locating::{find_own, locate, not_a_mission};
use super::mission_file::{Laid, MissionFile};
use super::{Edition, Finder, Folder, OptionSpec, OptionValue, Request, Who, art, options, rules, shipped, text};
use crate::sim::{ArtFile, Map, Rules, Team};

/// A mission that has been read and checked. A skirmish map is one without a script.
#[derive(Clone, Debug)]
pub struct Mission {
    pub name: String,
    pub title: String,
    pub about: String,
    pub author: Option<String>,
    pub version: Option<String>,
    /// The name in its art of the one that menus show.
    pub picture: Option<String>,
    pub folder: Folder,
    /// The one that its rules, map and plans are of.
    pub edition: Edition,
    /// The one that its file asks for.
    pub own_edition: Edition,
    pub has_script: bool,
    /// It is a mod, which can be added to any battle.
    pub addable: bool,
    /// It is a mod for one slot.
    pub commander: bool,
    /// Its place among the player's own in the menu.
    pub chapter: Option<u32>,
    /// The name of the campaign that it is a chapter of.
    pub campaign: Option<String>,
    /// The player is shown it lost, and takes over the first slot at a moment of their choosing.
    pub rewind: bool,
    /// The names of those that it is always played with.
    pub mods: Vec<String>,
    pub options: BTreeMap<String, OptionSpec>,
    pub rules: Rules,
    pub map: Map,
    /// What its map was drawn from, if that is random.
    pub draw: Option<Draw>,
    pub slots: Vec<MissionSlot>,
    /// For its script to use.
    pub plans: Vec<String>,
    pub ais: Vec<String>,
    pub(super) document: Document,
    /// The `rules` of its map's file, if it has one, and then of its own.
    pub(super) overrides: Vec<(Document, toml::Table)>,
    pub(super) own_rules: toml::Table,
    /// Those that are not its map's.
    pub(super) own_regions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MissionSlot {
    pub team: Team,
    pub player: Who,
    pub name: Option<String>,
    pub commander: Option<String>,
    /// The fort that it starts with.
    pub plan: Option<String>,
    pub names: BTreeMap<String, String>,
    /// The plans that suit an AI here.
    pub strategies: Vec<String>,
    /// With any, an AI that can design its own fort does so, in one of them.
    pub styles: Vec<String>,
}

impl MissionSlot {
    pub fn new(team: Team, player: Who) -> Self {
        let (name, commander, plan, names, strategies, styles) = Default::default();
        Self { team, player, name, commander, plan, names, strategies, styles }
    }
}

impl Mission {
    /// By its shipped name, its folder, pack or mission.toml, or its name in the player's data folder.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(name, None)
    }

    /// The same, under another edition than its own if one is given.
    pub fn open_in(name: impl AsRef<Path>, edition: Option<Edition>) -> Result<Self> {
        let given = name.as_ref();
        let folder = locate(given, find_own(given), shipped::FIRST_MISSIONS)?;
        if folder.is_campaign() {
            return Err(not_a_mission(given, folder));
        }
        Self::of_folder(folder, edition)
    }

    /// The same, unless its folder has been `found` already.
    pub(super) fn open_found(name: &Path, found: &Option<Folder>, edition: Option<Edition>) -> Result<Self> {
        found.clone().map_or_else(|| Self::open_in(name, edition), |folder| Self::of_folder(folder, edition))
    }

    /// The one that a request is for. A random map is drawn from its seed and the options `forts` and `landscape`,
    /// with a fort for every slot that it names.
    pub fn asked_by(request: &Request) -> Result<Self> {
        let mission = Self::open_found(&request.mission, &request.folder, request.edition)?;
        if mission.draw.is_none() {
            return Ok(mission);
        }
        let options = options::settle(&mission.options, &request.options, true)?;
        let option = |name: &str| options.get(name).filter(|_| mission.options.contains_key(name));
        let asked = if let Some(&OptionValue::Whole(forts)) = option("forts") {
            forts.clamp(0, i32::MAX.into()) as usize
        } else {
            0
        };
        let named = request.slots.iter().map(|(slot, _)| slot.index() + 1);
        let forts = named.fold(asked.max(*landscape::FORTS.start()), usize::max);
        let landscape = option("landscape").and_then(|name| name.to_string().parse().ok());
        Self::read(mission.folder, mission.name, request.edition, Draw { seed: request.seed, forts, landscape })
    }

    pub fn of_folder(folder: Folder, edition: Option<Edition>) -> Result<Self> {
        let name = folder.name()?;
        Self::read(folder, name, edition, Draw::default())
    }

    /// The mod that one of its keys names: a folder in its own or in its campaign's, or else a shipped one.
    pub(super) fn mod_named(&self, key: &str, name: &str) -> Result<Self> {
        let own = self.folder.with_shared().find_map(|folder| folder.inner(name.trim()).transpose()).transpose()?;
        let unknown = || {
            let shipped = shipped::missions().into_iter().filter_map(|name| Self::open(shipped::address(&name)).ok());
            let names: Vec<String> = shipped.filter(Self::is_mod).map(|added| added.name).collect();
            self.document.error(key, text::unknown("mod", name, names.iter().map(String::as_str)))
        };
        Self::of_folder(own.or_else(|| shipped::folder(name)).ok_or_else(unknown)?, Some(self.edition))
    }

    pub fn is_own(&self) -> bool {
        !matches!(self.folder, Folder::Shipped(_))
    }

    /// What a [`Request`] calls it, as its mission or as an added script.
    pub fn address(&self) -> PathBuf {
        self.folder.address()
    }

    pub fn is_mod(&self) -> bool {
        self.addable || self.commander
    }

    /// As against a commander, which needs a slot.
    pub fn is_mod_for_all(&self) -> bool {
        self.addable && !self.commander
    }

    /// The file of its `picture`.
    pub fn picture_file(&self) -> Option<ArtFile> {
        let (_, path) = self.picture.as_ref()?.split_once('/')?;
        self.folder.art_file(&format!("art/{path}")).ok()?
    }

    pub(super) fn script(&self) -> Finder {
        let folder = match &self.folder {
            Folder::Shipped(folder) => self.edition.holder(folder, "mission.lua"),
            own => own.clone(),
        };
        Finder { folder, main: "mission.lua".into() }
    }

    fn read(folder: Folder, name: String, edition: Option<Edition>, draw: Draw) -> Result<Self> {
        let missing = || format!("{} is missing; `redoubt new mission` writes a starter", folder.show("mission.toml"));
        let document = match (&folder, edition) {
            (Folder::Shipped(folder), Some(edition)) => edition.document(folder, "mission.toml")?,
            _ => folder.document("mission.toml")?,
        };
        let document = document.with_context(missing)?;
        let mut file = MissionFile::read(&document)?;
        rules::name_art(&mut file.rules, &name);
        let own_edition = file.edition;
        let edition = edition.unwrap_or(own_edition);
        let draw = file.draw(draw);
        let Laid { map, slots, overrides } = file.laid(&document, edition, draw)?;
        // The mission's own ground comes first, so that the check's keys are those of its file.
        map.check().map_err(|fault| document.fault(fault))?;
        for (key, spec) in &file.options {
            spec.read(&spec.default.to_string())
                .map_err(|why| document.error(&format!("options.{key}.default"), why))?;
        }
        let (rules, has_script) = (rules::load(edition, &overrides)?, folder.read("mission.lua")?.is_some());
        if (file.addable || file.commander) && !file.mods.is_empty() {
            return Err(document.error("mods", "a mod cannot bring other mods; only a mission can"));
        }
        if let Some(uses) = file.uses.as_ref().filter(|uses| shipped::campaign_named(uses).is_none()) {
            let known = shipped::campaigns();
            return Err(document.error("uses", text::unknown("campaign", uses, known.iter().map(String::as_str))));
        }
        if file.rewind && slots.first().is_none_or(|slot| slot.player == Who::Human) {
            return Err(document.error("rewind", "slot 1 needs a `player` who loses the battle, such as an AI file"));
        }
        let own_regions = file.regions.keys().cloned().collect();
        let MissionFile {
            title,
            about,
            author,
            version,
            picture,
            addable,
            commander,
            chapter,
            rewind,
            mods,
            options,
            plans,
            ais,
            ..
        } = file;
        let campaign = folder.campaign().map(|campaign| campaign.name()).transpose()?;
        let title = title.unwrap_or_else(|| name.clone());
        Ok(Self {
            picture: picture.map(|picture| art::name(&name, &picture)),
            name,
            title,
            about,
            author: author.filter(|it| !it.trim().is_empty()),
            version: version.filter(|it| !it.trim().is_empty()),
            folder,
            edition,
            own_edition,
            has_script,
            addable,
            commander,
            chapter,
            campaign,
            rewind,
            mods,
            options,
            rules,
            map,
            draw,
            slots,
            plans,
            ais,
            document,
            overrides,
            own_rules: file.rules,
            own_regions,
        })
    }
}
