//! The missions that a request adds to its own, and what they bring to it besides their scripts.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Mission, Request, plans, rules, shipped};

/// A request's mission, with the rules and the regions of the added ones laid over it.
pub(super) struct Missions {
    pub main: Mission,
    /// One for each of the request's scripts, unless that is a plain file.
    pub added: Vec<Option<Mission>>,
    /// What an added one brings that the battle has already.
    pub warnings: Vec<String>,
}

impl Missions {
    pub fn open(request: &Request) -> Result<Self> {
        let main = Mission::open_in(&request.mission, request.edition)?;
        super::setup::check_script_count(usize::from(main.has_script) + request.scripts.len())?;
        let mut missions = Self { main, added: Vec::new(), warnings: Vec::new() };
        for path in &request.scripts {
            let added = names_a_mission(path).then(|| missions.add(path)).transpose()?;
            missions.added.push(added);
        }
        Ok(missions)
    }

    fn add(&mut self, path: &Path) -> Result<Mission> {
        let added = Mission::open_in(path, Some(self.main.edition))?;
        ensure!(added.addable && added.has_script, "the mission {path:?} cannot be added to another");
        let clash = |key: String, sort: &str| {
            added
                .document
                .error(&key, format!("the battle has a {sort} of this name already, and keeps it"))
                .to_string()
        };
        if let Some(own) = added.overrides.last().filter(|(_, changes)| !changes.is_empty()) {
            self.main.overrides.push(own.clone());
            self.main.rules = rules::load(self.main.edition, &self.main.overrides)?;
        }
        for name in &added.own_regions {
            let region = added.map.regions[name];
            if *self.main.map.regions.entry(name.clone()).or_insert(region) != region {
                self.warnings.push(clash(format!("regions.{name}"), "region"));
            }
        }
        for (index, name) in added.plans.iter().enumerate() {
            let mut earlier = self.added.iter().flatten().chain([&self.main]).filter(|other| other.names_plan(name));
            let plan = |mission| plans::named(name, mission, &self.main.rules).ok();
            if earlier.any(|other| plan(other) != plan(&added)) {
                self.warnings.push(clash(format!("plans.{index}"), "plan"));
            }
        }
        Ok(added)
    }

    /// The main one, then those that are added.
    pub fn all(&self) -> impl Iterator<Item = &Mission> {
        [&self.main].into_iter().chain(self.added.iter().flatten())
    }
}

fn names_a_mission(script: &Path) -> bool {
    script.is_dir() || !script.is_file() && shipped::mission_named(&script.to_string_lossy()).is_some()
}

impl Mission {
    fn names_plan(&self, name: &String) -> bool {
        let has_it = |slot: &super::MissionSlot| slot.plan.as_ref() == Some(name) || slot.strategies.contains(name);
        self.plans.contains(name) || self.slots.iter().any(has_it)
    }
}

impl Request {
    /// Whatever it could have meant, or brings, that the battle will be without.
    pub fn warnings(&self) -> Result<Vec<String>> {
        let names = self.scripts.iter().filter(|script| names_a_mission(script)).chain([&self.mission]);
        Ok(names.filter_map(Mission::passed_over).chain(Missions::open(self)?.warnings).collect())
    }
}
