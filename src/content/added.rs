//! The mods and commanders that a request adds to its mission, and where they clash.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};

use super::{Finder, Mission, Mod, Pack, Request, art, plans, rules, shipped};
use crate::sim::{Art, Slot};

/// A request's mission, with the rules and the regions of its mods laid over it.
pub(super) struct Missions {
    pub main: Mission,
    /// Its own mods, then mods and lone scripts as the request has them, then commanders by slot.
    pub added: Vec<Added>,
    /// Where one clashes with an earlier one.
    pub warnings: Vec<String>,
}

pub(super) enum Added {
    Script(PathBuf),
    /// With the slot that it commands, if it is a commander.
    Mod(Box<Mission>, Option<Slot>),
}

/// A slot's commander, as its mission or the request names it.
enum Named<'a> {
    Own(String),
    Asked(&'a Path),
}

impl Missions {
    pub fn open(request: &Request) -> Result<Self> {
        let main = Mission::asked_by(request)?;
        let own =
            Slot::all().zip(&main.slots).filter_map(|(slot, spec)| Some((slot, Named::Own(spec.commander.clone()?))));
        let asked = request.commanders.iter().map(|(slot, path)| (*slot, Named::Asked(path)));
        let commanders = BTreeMap::from_iter(own.chain(asked));
        let added = main.mods.len() + request.scripts.len() + commanders.len();
        super::setup::check_script_count(usize::from(main.has_script) + added)?;
        let mut missions = Self { main, added: Vec::new(), warnings: Vec::new() };
        // A commander that is played by itself commands the first slot.
        if missions.main.commander && !commanders.contains_key(&Slot::FIRST) {
            missions.added.push(Added::Mod(Box::new(missions.main.clone()), Some(Slot::FIRST)));
        }
        missions.main.has_script &= !missions.main.commander;
        for (index, name) in missions.main.mods.clone().iter().enumerate() {
            missions.add_own(&format!("mods.{index}"), name, None)?;
        }
        for path in &request.scripts {
            match names_a_mod(path) {
                true => missions.add_asked(path, None)?,
                false => missions.added.push(Added::Script(path.clone())),
            }
        }
        for (slot, named) in commanders {
            match named {
                Named::Own(name) => missions.add_own(&format!("slot.{}.commander", slot.index()), &name, Some(slot))?,
                Named::Asked(path) => missions.add_asked(path, Some(slot))?,
            }
        }
        Ok(missions)
    }

    fn add_own(&mut self, key: &str, name: &str, slot: Option<Slot>) -> Result<()> {
        let added = self.main.mod_named(key, name)?;
        self.add(added, Path::new(name), slot).map_err(|error| self.main.document.error(key, format!("{error:#}")))
    }

    fn add_asked(&mut self, path: &Path, slot: Option<Slot>) -> Result<()> {
        let added = Mission::open_in(path, Some(self.main.edition))?;
        let is_brought = self.mods().take(self.main.mods.len()).any(|(other, _)| other.folder == added.folder);
        if is_brought && slot.is_none() { Ok(()) } else { self.add(added, path, slot) }
    }

    fn add(&mut self, added: Mission, path: &Path, slot: Option<Slot>) -> Result<()> {
        match slot {
            Some(_) => ensure!(added.commander, "{path:?} is not a commander; one has `commander = true`"),
            None => {
                ensure!(!added.commander, "{path:?} is a commander; give it a slot with --commander 1=...");
                ensure!(added.addable, "the mission {path:?} cannot be added to another; a mod has `addable = true`");
            }
        }
        let namesake = self.mods().find(|(other, _)| other.name == added.name);
        match namesake {
            // Its second slot brings nothing more.
            Some((other, Some(_))) if slot.is_some() && other.folder == added.folder => {}
            Some((other, _)) => anyhow::bail!(
                "two mods are called {:?}: {} and {}",
                added.name,
                other.folder.show("mission.toml"),
                added.folder.show("mission.toml")
            ),
            None => self.lay(&added)?,
        }
        self.added.push(Added::Mod(Box::new(added), slot));
        Ok(())
    }

    fn lay(&mut self, added: &Mission) -> Result<()> {
        let warnings: Vec<String> = self.all().flat_map(|earlier| self.clashes(earlier, added)).collect();
        self.warnings.extend(warnings);
        if let Some(own) = added.overrides.last().filter(|(_, changes)| !changes.is_empty()) {
            self.main.overrides.push(own.clone());
            // Each is sound by itself, so a fault comes of the mixture.
            let rules = rules::load(self.main.edition, &self.main.overrides).with_context(|| {
                let ruling = self.all().filter(|earlier| !earlier.own_rules.is_empty());
                let names: Vec<&str> = ruling.map(|earlier| earlier.name.as_str()).collect();
                format!("{} clashes with {}", added.name, names.join(" or "))
            });
            self.main.rules = rules?;
        }
        for name in &added.own_regions {
            self.main.map.regions.entry(name.clone()).or_insert(added.map.regions[name]);
        }
        Ok(())
    }

    fn clashes(&self, earlier: &Mission, added: &Mission) -> Vec<String> {
        let mut found = Vec::new();
        let mut clash = |key: String, what: &str| {
            found.push(added.document.error(&key, format!("{what} ({} clashes with {})", added.name, earlier.name)));
        };
        let kept = |sort: &str| format!("the battle has {sort} of this name already, and keeps it");
        for name in &added.own_regions {
            let is_theirs = earlier.own_regions.contains(name);
            if is_theirs && earlier.map.regions[name] != added.map.regions[name] {
                clash(format!("regions.{name}"), &kept("a region"));
            }
        }
        for (index, name) in added.plans.iter().enumerate().filter(|(_, name)| earlier.names_plan(name)) {
            let plan = |mission| plans::named(name, mission, &self.main.rules).ok();
            if plan(earlier) != plan(added) {
                clash(format!("plans.{index}"), &kept("a plan"));
            }
        }
        for (name, spec) in &added.options {
            if earlier.options.get(name).is_some_and(|other| other != spec) {
                clash(format!("options.{name}"), &kept("an option"));
            }
        }
        for key in differences(&earlier.own_rules, &added.own_rules, "rules") {
            clash(key, "both set this, and the later one wins");
        }
        found.iter().map(ToString::to_string).collect()
    }

    pub fn mods(&self) -> impl Iterator<Item = (&Mission, Option<Slot>)> {
        self.added.iter().filter_map(|added| match added {
            Added::Mod(mission, slot) => Some((&**mission, *slot)),
            Added::Script(_) => None,
        })
    }

    /// The main one, then the mods.
    pub fn all(&self) -> impl Iterator<Item = &Mission> {
        [&self.main].into_iter().chain(self.mods().map(|(mission, _)| mission))
    }

    /// Each script with its name, in the order that they run.
    pub fn scripts(&self) -> Result<Vec<(String, Finder)>> {
        let mut scripts = Vec::from_iter(self.main.has_script.then(|| ("mission".into(), self.main.script())));
        for added in &self.added {
            match added {
                Added::Mod(mission, slot) => {
                    scripts.extend(mission.has_script.then(|| (mission.as_mod(*slot).script_name(), mission.script())));
                }
                Added::Script(path) => {
                    scripts
                        .push((path.file_stem().unwrap_or_default().to_string_lossy().into(), Finder::for_file(path)?));
                }
            }
        }
        Ok(scripts)
    }

    /// Also says why any file is left out.
    pub fn art(&self) -> (Art, Vec<String>) {
        let mut art = Art::new();
        let mut faults: Vec<String> = self.all().flat_map(|mission| art::gather(mission, &mut art)).collect();
        faults.dedup();
        (art, faults)
    }
}

/// The keys that both set, to different values. A kind that both add counts as one.
fn differences(earlier: &Table, later: &Table, path: &str) -> Vec<String> {
    let of_entry = |(key, value): (&String, &Value)| {
        let path = format!("{path}.{key}");
        let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
        match (earlier.get(key), value) {
            (Some(Value::Table(old)), Value::Table(new)) if !new.contains_key("like") => differences(old, new, &path),
            (Some(old), new) if old != new && (number(old).is_none() || number(old) != number(new)) => vec![path],
            _ => Vec::new(),
        }
    };
    later.iter().flat_map(of_entry).collect()
}

/// As against a lone script.
pub(super) fn names_a_mod(path: &Path) -> bool {
    if path.is_file() {
        return Pack::is_at(path) || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mission.toml"));
    }
    let is_known =
        shipped::mission_named(&path.to_string_lossy()).is_some() || super::locating::find_own(path).is_some();
    is_known || path.extension().is_none()
}

impl Mission {
    fn names_plan(&self, name: &String) -> bool {
        let has_it = |slot: &super::MissionSlot| slot.plan.as_ref() == Some(name) || slot.strategies.contains(name);
        self.plans.contains(name) || self.slots.iter().any(has_it)
    }

    pub(super) fn as_mod(&self, commands: Option<Slot>) -> Mod {
        let rules_hash = xxhash_rust::xxh3::xxh3_64(self.own_rules.to_string().as_bytes()) as u32;
        Mod { name: self.name.clone(), title: self.title.clone(), version: self.version.clone(), commands, rules_hash }
    }
}

impl Request {
    /// Whatever it could have meant, or brings, that the battle will be without.
    pub fn warnings(&self) -> Result<Vec<String>> {
        let mods = self.scripts.iter().filter(|script| names_a_mod(script));
        let names = mods.chain(self.commanders.iter().map(|(_, name)| name)).chain([&self.mission]);
        let missions = Missions::open(self)?;
        let (art, left_out) = missions.art();
        let missing = art::missing(&missions.main.rules, &art);
        Ok(names.filter_map(Mission::passed_over).chain(missions.warnings).chain(left_out).chain(missing).collect())
    }
}
