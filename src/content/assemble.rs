//! From a request to a Setup: reads the mission, and every plan and script that it and its players need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use super::added::{Added, Missions};
use super::{
    About, Control, Finder, Folder, Mission, Player, Program, Request, Script, Setup, Who, options, plans, text,
};
use crate::sim::{Random, Simulation, Slot, Team};

/// Runs a script's top level to learn which files it loads, which only the layers below this one can do.
/// It is given the script's name and, for an AI, its slot.
pub type Discover<'a> = &'a dyn Fn(&Finder, &Setup, &str, Option<Slot>) -> Result<Vec<String>>;

/// The shipped script that builds a plan for a human.
pub(super) const BUILDER: &str = "builder";

/// A mission that is made to be rewound is one battle, which its author has seen lost.
const REWIND_SEED: u64 = 1;

pub fn assemble(request: &Request, discover: Discover) -> Result<Setup> {
    let missions = Missions::open(request)?;
    let mission = &missions.main;
    let request = &Request { seed: if mission.rewind { REWIND_SEED } else { request.seed }, ..request.clone() };
    let named = request.slots.iter().map(|given| given.0).chain(request.teams.iter().map(|given| given.0));
    let with_paths = request.strategies.iter().chain(&request.commanders);
    check_slots(named.chain(with_paths.map(|given| given.0)), mission.slots.len(), &mission.name)?;
    let finders = missions.scripts()?;
    let mut specs = BTreeMap::new();
    for (name, spec) in missions.all().flat_map(|mission| &mission.options) {
        specs.entry(name.clone()).or_insert_with(|| spec.clone());
    }
    let has_file = missions.added.iter().any(|added| matches!(added, Added::Script(_)));
    let mut rules = mission.rules.clone();
    if request.sandbox {
        (rules.battle.free_building, rules.battle.reactors_decide) = (true, false);
    }
    let setup = Setup {
        simulation: Simulation::NEWEST,
        edition: mission.edition,
        seed: request.seed,
        mission: about(mission, request),
        options: options::settle(&specs, &request.options, has_file)?,
        rules: Arc::new(rules),
        map: Arc::new(mission.map.clone()),
        players: Vec::new(),
        scripts: Vec::new(),
        ais: BTreeMap::new(),
        plans: BTreeMap::new(),
        mods: missions.mods().map(|(added, slot)| added.as_mod(slot)).collect(),
        art: Arc::new(missions.art().0),
        carried: request.carried.clone(),
        contest: request.contest,
    };
    let mut assembly = Assembly::new(setup, discover);
    assembly.add_players(mission, request)?;
    for mission in missions.all() {
        assembly.add_spares(mission)?;
    }
    for (name, finder) in finders {
        let program = assembly.program(&finder, &name, None)?;
        assembly.setup.scripts.push(Script { name, program });
    }
    assembly.setup.validate()?;
    Ok(assembly.setup)
}

/// The same battle with other players in some slots. An AI that the battle has already keeps its recorded source.
pub fn recast(setup: &Setup, slots: &[(Slot, Who)], discover: Discover) -> Result<Setup> {
    check_slots(slots.iter().map(|given| given.0), setup.players.len(), &setup.mission.name)?;
    let mut assembly = Assembly::new(setup.clone(), discover);
    for (slot, who) in slots {
        let was_empty = setup.players[slot.index()].control == Control::Empty;
        ensure!(
            was_empty == (*who == Who::Empty),
            "a slot cannot become or stop being empty once the battle has begun"
        );
        let control = assembly.control(*slot, who, None)?;
        let player = &mut assembly.setup.players[slot.index()];
        player.builder.take_if(|_| control != Control::Human);
        player.control = control;
    }
    Ok(assembly.setup)
}

/// That of its file, or of its folder if the file has the name that `redoubt new ai` gives them all.
pub(super) fn ai_name(path: &Path) -> String {
    let file = path.file_name().unwrap_or_default();
    let folder = path.parent().filter(|_| file.eq_ignore_ascii_case("ai.lua")).and_then(Path::file_name);
    folder.unwrap_or(file).to_string_lossy().into()
}

fn check_slots(mut slots: impl Iterator<Item = Slot>, count: usize, mission: &str) -> Result<()> {
    match slots.find(|slot| slot.index() >= count) {
        Some(slot) => bail!("{mission:?} has slots 1 to {count}, so there is no slot {slot}"),
        None => Ok(()),
    }
}

/// The last word that a request has on a slot.
fn given<T>(list: &[(Slot, T)], slot: Slot) -> Option<&T> {
    list.iter().rfind(|(other, _)| *other == slot).map(|(_, value)| value)
}

fn about(mission: &Mission, request: &Request) -> About {
    let hero = Slot::all().zip(&mission.slots).find(|(_, slot)| slot.player == Who::Human);
    let team = hero.map_or(Team::FIRST, |(number, slot)| *given(&request.teams, number).unwrap_or(&slot.team));
    let campaign = request.campaign.clone().or(mission.campaign.clone());
    let Mission { name, title, about, rewind, .. } = mission;
    About { name: name.clone(), title: title.clone(), about: about.clone(), team, campaign, rewind: *rewind }
}

pub(super) struct Assembly<'a> {
    pub setup: Setup,
    discover: Discover<'a>,
    /// The name that each AI script was given, by where it was found.
    found: Vec<(Folder, String, String)>,
}

impl<'a> Assembly<'a> {
    pub fn new(setup: Setup, discover: Discover<'a>) -> Self {
        Self { setup, discover, found: Vec::new() }
    }

    fn add_players(&mut self, mission: &Mission, request: &Request) -> Result<()> {
        for (number, slot) in Slot::all().zip(&mission.slots) {
            let key = |key: &str| format!("slot.{}.{key}", number.index());
            let fort = slot.plan.as_ref().map(|plan| self.add_plan(mission, &key("plan"), plan)).transpose()?;
            let (team, name) = (*given(&request.teams, number).unwrap_or(&slot.team), slot.name.clone());
            let asked_style = match given(&request.strategies, number) {
                Some(choice) => plans::style(choice, mission)?,
                None => None,
            };
            let asked_plan = given(&request.strategies, number).filter(|_| asked_style.is_none());
            let strategy = self.strategy(mission, asked_plan, number)?;
            let style = match &slot.styles[..] {
                _ if asked_style.is_some() || asked_plan.is_some() => asked_style.clone(),
                [] => None,
                styles => {
                    Some(styles[Random::new(request.seed, &format!("style{number}")).below(styles.len())].clone())
                }
            };
            let (control, names) = (Control::Idle, slot.names.clone());
            self.setup.players.push(Player { team, control, name, fort, names, strategy, style, builder: None });

            let asked = given(&request.slots, number);
            let human = *asked.unwrap_or(&slot.player) == Who::Human;
            let control = match request.stand_in.as_ref().filter(|_| human).or(asked) {
                Some(who) => self.control(number, who, None)?,
                None => self.control(number, &slot.player, Some((mission, &key("player"))))?,
            };
            if let Some(style) = asked_style.filter(|_| control == Control::Human) {
                bail!(
                    "{style} is a style in which an AI designs its fort, but a person plays slot {number}; choose a plan"
                );
            }
            if control == Control::Human && asked_plan.is_some() {
                self.setup.players[number.index()].builder = Some(self.add_shipped_ai(BUILDER, number)?);
            }
            self.setup.players[number.index()].control = control;
        }
        Ok(())
    }

    /// The plans and AIs that the mission's script may call on.
    pub fn add_spares(&mut self, mission: &Mission) -> Result<()> {
        for (index, plan) in mission.plans.iter().enumerate() {
            self.add_plan(mission, &format!("plans.{index}"), plan)?;
        }
        for (index, ai) in mission.ais.iter().enumerate() {
            let Ok(who) = ai.parse();
            self.control(Slot::FIRST, &who, Some((mission, &format!("ais.{index}"))))?;
        }
        Ok(())
    }

    /// The plan that was asked for, or else one of those that suit the slot, by the seed.
    fn strategy(&mut self, mission: &Mission, asked: Option<&PathBuf>, slot: Slot) -> Result<Option<String>> {
        if let Some(choice) = asked {
            let (mut name, plan) = plans::chosen(choice, mission, &self.setup.rules)?;
            if self.setup.plans.get(&name).is_some_and(|other| **other != plan) {
                name = format!("{name} ({slot})");
            }
            self.setup.plans.insert(name.clone(), Arc::new(plan));
            return Ok(Some(name));
        }
        let fitting = &mission.slots[slot.index()].strategies;
        if fitting.is_empty() {
            return Ok(None);
        }
        let index = Random::new(self.setup.seed, &format!("strategy{slot}")).below(fitting.len());
        self.add_plan(mission, &format!("slot.{}.strategies.{index}", slot.index()), &fitting[index]).map(Some)
    }

    fn add_plan(&mut self, mission: &Mission, key: &str, name: &str) -> Result<String> {
        if !self.setup.plans.contains_key(name) {
            let plan = plans::named(name, mission, &self.setup.rules)?;
            let plan = plan.ok_or_else(|| mission.document.error(key, plans::unknown(name)))?;
            self.setup.plans.insert(name.into(), Arc::new(plan));
        }
        Ok(name.into())
    }

    /// A script that a key of mission.toml names is in the mission's folder; any other is a path.
    fn control(&mut self, slot: Slot, who: &Who, key: Option<(&Mission, &str)>) -> Result<Control> {
        let path = match who {
            Who::Human => return Ok(Control::Human),
            Who::Idle => return Ok(Control::Idle),
            Who::Empty => return Ok(Control::Empty),
            Who::Ai(level) => return self.add_shipped_ai(level, slot).map(Control::Ai),
            Who::Script(path) => path,
        };
        let name = &*path.to_string_lossy();
        let unknown = format!("{} (or give the path of an AI script)", text::unknown("player", name, Who::words()));
        let (finder, name) = match key {
            Some((mission, _)) if mission.folder.read(name)?.is_some() => {
                (Finder { folder: mission.folder.clone(), main: name.into() }, name.into())
            }
            Some((mission, key)) => return Err(mission.document.error(key, unknown)),
            None if path.exists() || name.contains(['.', '/', '\\']) => (Finder::for_file(path)?, ai_name(path)),
            None => return Err(anyhow!(unknown)),
        };
        self.add_ai(&finder, &name, slot).map(Control::Ai)
    }

    pub fn add_shipped_ai(&mut self, name: &str, slot: Slot) -> Result<String> {
        if !self.setup.ais.contains_key(name) {
            let finder = Finder { folder: Folder::Shipped("scripts".into()), main: format!("ai/{name}.lua") };
            let program = self.program(&finder, &format!("ai{slot}"), Some(slot))?;
            self.setup.ais.insert(name.into(), program);
        }
        Ok(name.into())
    }

    /// It goes by `name`, with a number if that is another's.
    pub fn add_ai(&mut self, finder: &Finder, name: &str, slot: Slot) -> Result<String> {
        if let Some((.., name)) =
            self.found.iter().find(|(folder, main, _)| (folder, main) == (&finder.folder, &finder.main))
        {
            return Ok(name.clone());
        }
        let program = self.program(finder, &format!("ai{slot}"), Some(slot))?;
        let is_shipped = |name: &str| Who::words().chain([BUILDER]).any(|word| word == name);
        let is_free =
            |name: &String| !is_shipped(name) && self.setup.ais.get(name).is_none_or(|other| *other == program);
        let mut names = (1..).map(|count| if count == 1 { name.into() } else { format!("{name} ({count})") });
        let name = names.find(is_free).unwrap_or_default();
        self.found.push((finder.folder.clone(), finder.main.clone(), name.clone()));
        self.setup.ais.insert(name.clone(), program);
        Ok(name)
    }

    pub fn program(&self, finder: &Finder, name: &str, slot: Option<Slot>) -> Result<Arc<Program>> {
        let loaded = (self.discover)(finder, &self.setup, name, slot).map_err(|error| finder.explain(&error))?;
        finder.gather(loaded).map(Arc::new)
    }
}
