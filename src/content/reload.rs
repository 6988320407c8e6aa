//! A Setup with its scripts read again from their sources, so that a battle can go on in edited code.
//!
//! A record never says where a file is: the player names each folder and file, or else it is shipped.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::assemble::{Assembly, BUILDER, ai_name};
use super::{Control, Discover, Finder, LEVELS, Mission, Request, Script, Setup, shipped, text};
use crate::sim::{Map, Rules, Slot};

/// Where a battle's code is to be read from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// As a Request names it.
    pub mission: Option<PathBuf>,
    /// Each replaces the mission script or the AI of its name.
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
        let scripts = request.scripts.iter().cloned().chain(ais).filter(|path| path.is_file()).collect();
        let mission = Some(Mission::open(&request.mission)?).filter(Mission::is_own).map(|mission| mission.address());
        Ok(Self { mission, scripts, shipped: false })
    }
}

pub fn reload(setup: &Setup, sources: &Sources, discover: Discover) -> Result<Reloaded> {
    let (mut assembly, mut notes) = (Assembly::new(setup.clone(), discover), Vec::new());
    if sources.shipped {
        assembly.reload_shipped(sources, &mut notes)?;
    }
    if let Some(name) = &sources.mission {
        assembly.reload_mission(&Mission::open_in(name, Some(setup.edition))?, &mut notes)?;
    }
    sources.scripts.iter().try_for_each(|path| assembly.reload_file(path))?;
    assembly.setup.validate()?;
    Ok(Reloaded { setup: assembly.setup, notes })
}

impl Assembly<'_> {
    fn reload_shipped(&mut self, sources: &Sources, notes: &mut Vec<String>) -> Result<()> {
        for name in LEVELS.into_iter().chain([BUILDER]) {
            if self.setup.ais.remove(name).is_some() {
                self.add_shipped_ai(name, self.slot_of(name))?;
            }
        }
        let is_given =
            |name: &str| sources.scripts.iter().any(|path| path.file_stem().is_some_and(|stem| stem == name));
        for Script { name, .. } in self.setup.scripts.clone().iter().filter(|script| !is_given(&script.name)) {
            let about = &self.setup.mission;
            let wanted = if name == "mission" { &about.name } else { name };
            let found = shipped::missions().into_iter().find(|known| known == wanted);
            let found = found.map(|known| Mission::open_in(shipped::address(&known), Some(self.setup.edition)));
            match (name.as_str(), found.transpose()?) {
                ("mission", _) if sources.mission.is_some() => {}
                ("mission", Some(mission)) if mission.title == about.title => self.reload_mission(&mission, notes)?,
                ("mission", _) => {
                    bail!("{:?} did not come with the game; give its folder with --mission DIR", about.name)
                }
                (_, Some(added)) if added.addable => self.reload_added(&added)?,
                _ => notes.push(format!("the script {name:?} is as it was recorded; give its file with --script FILE")),
            }
        }
        Ok(())
    }

    /// Takes its scripts, regions, plans and new options.
    fn reload_mission(&mut self, mission: &Mission, notes: &mut Vec<String>) -> Result<()> {
        for (key, spec) in &mission.options {
            self.setup.options.entry(key.clone()).or_insert_with(|| spec.default.clone());
        }
        if mission.addable && self.setup.scripts.iter().any(|script| script.name == mission.name) {
            return self.reload_added(mission);
        }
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

    /// Takes its script, and the regions, plans and AIs that the battle lacks.
    fn reload_added(&mut self, added: &Mission) -> Result<()> {
        for name in &added.own_regions {
            Arc::make_mut(&mut self.setup.map).regions.entry(name.clone()).or_insert(added.map.regions[name]);
        }
        self.add_spares(added)?;
        self.set_script(&added.name, &added.script())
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
        (as_of(rules) != as_of(&mission.rules) || !same_land(map, &mission.map))
            .then(|| format!("the battle keeps the rules and the map that it began with; those of {file} differ"))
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
            self.add_ai(&finder, &ai_name(path), slot)
                .map(|name| self.setup.players[slot.index()].control = Control::Ai(name))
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
