//! A Setup with its scripts read again from their sources, so that a battle can go on in edited code.
//!
//! A record never says where a file is: the player names each folder and file, or else it is shipped.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::added::names_a_mod;
use super::assemble::{Assembly, BUILDER, ai_name};
use super::{Control, Discover, Finder, Folder, LEVELS, Mission, Mod, Request, Script, Setup, art, shipped, text};
use crate::sim::{Map, Rules, Slot};

/// Where a battle's code is to be read from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// As a Request names it.
    pub mission: Option<PathBuf>,
    /// Its files, while the editor has it open.
    pub edited: Option<Folder>,
    /// Each replaces the mod, the mission script or the AI of its name.
    pub scripts: Vec<PathBuf>,
    /// Also takes this build's code for whatever came with the game.
    pub shipped: bool,
}

pub struct Reloaded {
    pub setup: Setup,
    /// What has been edited that a battle under way cannot take, or that was left as it is.
    pub notes: Vec<String>,
}

impl Sources {
    /// Whatever a request reads from disk.
    pub fn of(request: &Request) -> Result<Self> {
        let ais = request.slots.iter().filter_map(|(_, who)| who.script()).map(PathBuf::from);
        let on_disk = |name: &PathBuf| {
            let mission = Mission::open(name)?;
            anyhow::Ok(matches!(mission.folder, Folder::Disk(_)).then(|| mission.address()))
        };
        let mut scripts = Vec::new();
        for path in request.scripts.iter().chain(request.commanders.iter().map(|(_, path)| path)) {
            scripts.extend(if names_a_mod(path) { on_disk(path)? } else { Some(path.clone()) });
        }
        scripts.extend(ais.filter(|path| path.is_file()));
        let mission =
            if request.edited().is_some() { Some(request.mission.clone()) } else { on_disk(&request.mission)? };
        Ok(Self { mission, edited: request.edited().cloned(), scripts, shipped: false })
    }
}

pub fn reload(setup: &Setup, sources: &Sources, discover: Discover) -> Result<Reloaded> {
    let (mut assembly, mut notes) = (Assembly::new(setup.clone(), discover), Vec::new());
    if sources.shipped {
        assembly.reload_shipped(sources, &mut notes)?;
    }
    if let Some(name) = &sources.mission {
        assembly.reload_mission(&Mission::open_found(name, &sources.edited, Some(setup.edition))?, &mut notes)?;
    }
    for path in &sources.scripts {
        match names_a_mod(path) {
            true => assembly.reload_mod(&Mission::open_in(path, Some(setup.edition))?, &mut notes)?,
            false => assembly.reload_file(path)?,
        }
    }
    assembly.setup.validate()?;
    Ok(Reloaded { setup: assembly.setup, notes })
}

impl Assembly<'_> {
    fn reload_shipped(&mut self, sources: &Sources, notes: &mut Vec<String>) -> Result<()> {
        for name in LEVELS.into_iter().chain([BUILDER]) {
            // Before there was a level called `master`, a player's own AI could have that name.
            if self.setup.ais.get(name).is_some_and(|program| program.main == format!("ai/{name}.lua")) {
                self.setup.ais.remove(name);
                self.add_shipped_ai(name, self.slot_of(name))?;
            }
        }
        let is_given =
            |name: &str| sources.scripts.iter().any(|path| path.file_stem().is_some_and(|stem| stem == name));
        for Script { name, .. } in self.setup.scripts.clone().iter().filter(|script| !is_given(&script.name)) {
            let about = &self.setup.mission;
            let added = self.setup.mod_of(name).map(|added| &added.name);
            let wanted = if name == "mission" { &about.name } else { added.unwrap_or(name) };
            if added.is_some_and(|added| is_given(added)) {
                continue;
            }
            let advice = if added.is_some() { "its folder with --mod DIR" } else { "its file with --script FILE" };
            let found = shipped::missions().into_iter().find(|known| known == wanted);
            let found = found.map(|known| Mission::open_in(shipped::address(&known), Some(self.setup.edition)));
            match (name.as_str(), found.transpose()?) {
                ("mission", _) if sources.mission.is_some() => {}
                ("mission", Some(mission)) if mission.title == about.title => self.reload_mission(&mission, notes)?,
                ("mission", _) => {
                    bail!("{:?} did not come with the game; give its folder with --mission DIR", about.name)
                }
                (_, Some(added)) if added.is_mod() && self.has_titled(&added) => self.reload_mod(&added, notes)?,
                _ => notes.push(format!("the script {name:?} is as it was recorded; give {advice}")),
            }
        }
        Ok(())
    }

    /// Takes its scripts, regions, plans and new options.
    fn reload_mission(&mut self, mission: &Mission, notes: &mut Vec<String>) -> Result<()> {
        if mission.is_mod() && !self.scripts_of(mission).is_empty() {
            return self.reload_mod(mission, notes);
        }
        self.take_options_and_art(mission, notes);
        notes.extend(self.left_behind(mission));
        // Any others may be those of an added mission.
        Arc::make_mut(&mut self.setup.map).regions.extend(mission.map.regions.clone());
        self.setup.plans.retain(|name, _| !mission.plans.contains(name));
        for name in self.setup.ais.keys().cloned().collect::<Vec<_>>() {
            if mission.folder.read(&name)?.is_some() {
                self.set_ai(&name, &Finder { folder: mission.folder.clone(), main: name.clone() })?;
            }
        }
        self.add_spares(mission)?;
        if mission.has_script { self.set_script("mission", &mission.script()) } else { Ok(()) }
    }

    fn take_options_and_art(&mut self, mission: &Mission, notes: &mut Vec<String>) {
        for (key, spec) in &mission.options {
            self.setup.options.entry(key.clone()).or_insert_with(|| spec.default.clone());
        }
        notes.extend(art::gather(mission, Arc::make_mut(&mut self.setup.art)));
    }

    /// False if the battle's mod of that name was somebody else's.
    fn has_titled(&self, added: &Mission) -> bool {
        self.setup.mods.iter().all(|known| known.name != added.name || known.title == added.title)
    }

    /// A record of the first release knows a mod only by its script's name.
    fn scripts_of(&self, added: &Mission) -> Vec<String> {
        let mods = self.setup.mods.iter().filter(|known| known.name == added.name).map(Mod::script_name);
        let scripts = self.setup.scripts.iter().map(|script| script.name.clone()).filter(|name| *name == added.name);
        BTreeSet::from_iter(mods.chain(scripts)).into_iter().collect()
    }

    /// Takes its script and art, and the regions, plans, AIs and options that the battle lacks.
    fn reload_mod(&mut self, added: &Mission, notes: &mut Vec<String>) -> Result<()> {
        let (names, file) = (self.scripts_of(added), added.folder.show("mission.toml"));
        if names.is_empty() && added.name == self.setup.mission.name {
            return self.reload_mission(added, notes);
        }
        if names.is_empty() {
            let mods = self.setup.mods.iter().map(|known| known.name.as_str());
            bail!("{file}: in this battle {}", text::unknown("mod", &added.name, mods));
        }
        let hash = added.as_mod(None).rules_hash;
        if self.setup.mods.iter().any(|known| known.name == added.name && known.rules_hash != hash) {
            notes.push(format!(
                "the battle keeps the rules that it began with; those of {file} differ, and need a new one"
            ));
        }
        self.take_options_and_art(added, notes);
        for name in &added.own_regions {
            Arc::make_mut(&mut self.setup.map).regions.entry(name.clone()).or_insert(added.map.regions[name]);
        }
        self.add_spares(added)?;
        if added.has_script {
            for name in &names {
                self.set_script(name, &added.script())?;
            }
        }
        Ok(())
    }

    fn left_behind(&self, mission: &Mission) -> Option<String> {
        fn same(a: &impl Serialize, b: &impl Serialize) -> bool {
            rmp_serde::to_vec(a).ok() == rmp_serde::to_vec(b).ok()
        }
        let (Setup { mission: about, rules, map, .. }, file) = (&self.setup, mission.folder.show("mission.toml"));
        let same_land = |a: &Map, b: &Map| same(&(&a.grounds, &a.ore, &a.sites), &(&b.grounds, &b.ore, &b.sites));
        if about.name != mission.name && about.title != mission.title {
            return Some(format!("this battle is of {:?}, but {file} is {:?}", about.title, mission.title));
        }
        if mission.is_own() && mission.own_edition != mission.edition {
            return Some(format!(
                "the battle keeps edition {}; {file} is for edition {}",
                mission.edition, mission.own_edition
            ));
        }
        // A battle that is older than a key of the rules has not left its value behind.
        let as_of = |rules: &Rules| super::rules::as_of(rules, self.setup.simulation.0);
        let has_other_land = mission.draw.is_none() && !same_land(map, &mission.map);
        // Those of a battle with mods are a mixture, which no one file has.
        (self.setup.mods.is_empty() && as_of(rules) != as_of(&mission.rules) || has_other_land).then(|| {
            format!(
                "the battle keeps the rules and the map that it began with; those of {file} differ, and need a new one"
            )
        })
    }

    /// `waves.lua` is the mission script `waves`, or the AI that was read from such a file. Failing those,
    /// `ai2.lua` is the AI of slot 2.
    fn reload_file(&mut self, path: &Path) -> Result<()> {
        let (finder, stem) = (Finder::for_file(path)?, path.file_stem().unwrap_or_default().to_string_lossy());
        let players = self.setup.slots().filter(|(_, player)| player.control.ai().is_some());
        let seats: Vec<(String, Slot)> = players.map(|(slot, _)| (format!("ai{slot}"), slot)).collect();
        let of_that_file = self.setup.ais.iter().filter(|(_, program)| program.main == finder.main);
        let ais: Vec<String> = of_that_file.map(|(name, _)| name.clone()).collect();
        let named = [ai_name(path), finder.main.clone()].into_iter().find(|name| ais.contains(name));
        if self.setup.scripts.iter().any(|script| script.name == stem) {
            self.set_script(&stem, &finder)
        } else if let Some(name) = named.as_ref().or(ais.first().filter(|_| ais.len() == 1)) {
            self.set_ai(name, &finder)
        } else if !ais.is_empty() {
            bail!(
                "{}: this could be any of the AIs {}; put it in a folder of that name",
                path.display(),
                ais.join(", ")
            )
        } else if let Some(&(_, slot)) = seats.iter().find(|(name, _)| *name == stem) {
            let name = self.add_ai(&finder, &ai_name(path), slot)?;
            self.setup.players[slot.index()].control = Control::Ai(name);
            Ok(())
        } else {
            let files = self.setup.ais.keys().filter_map(|name| name.strip_suffix(".lua"));
            let names = self.setup.scripts.iter().map(|script| script.name.as_str()).chain(files);
            let unknown = text::unknown("script", &stem, names.chain(seats.iter().map(|(name, _)| name.as_str())));
            bail!("{}: in this battle {unknown}", path.display())
        }
    }

    fn set_script(&mut self, name: &str, finder: &Finder) -> Result<()> {
        let program = self.program(finder, name, None)?;
        match self.setup.scripts.iter_mut().find(|script| script.name == name) {
            Some(script) => script.program = program,
            None => self.setup.scripts.push(Script { name: name.into(), program }),
        }
        Ok(())
    }

    fn set_ai(&mut self, name: &str, finder: &Finder) -> Result<()> {
        let slot = self.slot_of(name);
        let program = self.program(finder, &format!("ai{slot}"), Some(slot))?;
        self.setup.ais.insert(name.into(), program);
        Ok(())
    }

    fn slot_of(&self, ai: &str) -> Slot {
        self.setup.slots().find(|(_, player)| player.control.label() == ai).map_or(Slot::FIRST, |(slot, _)| slot)
    }
}
