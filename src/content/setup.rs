//! Everything that a battle is made from. A record holds it whole, and so needs no other file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Edition, OptionValue, Program, art};
use crate::sim::{Art, Giver, Map, Plan, Power, Rules, Seat, Simulation, Slot, Team, World, is_default, limits};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    #[serde(default, skip_serializing_if = "is_default")]
    pub simulation: Simulation,
    /// Where its rules, map and plans came from. Play does not depend on it; reading its mission again does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edition: Edition,
    pub seed: u64,
    pub mission: About,
    pub options: BTreeMap<String, OptionValue>,
    pub rules: Arc<Rules>,
    pub map: Arc<Map>,
    /// By slot.
    pub players: Vec<Player>,
    /// Mission scripts, in the order that they run.
    pub scripts: Vec<Script>,
    /// The AIs that players or the mission use, by name.
    pub ais: BTreeMap<String, Arc<Program>>,
    pub plans: BTreeMap<String, Arc<Plan>>,
    /// In the order that they were applied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mods: Vec<Mod>,
    #[serde(default, skip_serializing_if = "Art::is_empty")]
    pub art: Arc<Art>,
    /// What the mission before left for this one, as JSON.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carried: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub contest: Contest,
}

/// Limits that each AI is held to, on top of those for every script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    /// In any 60 seconds. Further ones are refused.
    pub orders_a_minute: Option<u32>,
    /// In the whole battle. It is stopped once it has used more.
    pub instructions: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mod {
    /// Its folder's name.
    pub name: String,
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<String>,
    /// The slot whose commander it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commands: Option<Slot>,
    /// Tells whether its rules have been edited since.
    pub rules_hash: u32,
}

impl Mod {
    /// What its script is called.
    pub fn script_name(&self) -> String {
        self.commands.map_or_else(|| self.name.clone(), |slot| format!("commander{slot}"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    /// Its folder's name.
    pub name: String,
    pub title: String,
    pub about: String,
    /// The team that the mission is written for, which is the one that `mission.lose` defeats.
    pub team: Team,
    /// The name of the one that it is played in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub campaign: Option<String>,
    /// The battle is played out unseen, for the player to take over at a moment of their choosing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rewind: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    pub name: String,
    pub program: Arc<Program>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub team: Team,
    pub control: Control,
    /// What the mission or an online player calls this slot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The plan of the fort that it starts with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fort: Option<String>,
    /// Names for devices of that fort, each with the type of device that it goes to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub names: BTreeMap<String, String>,
    /// The plan that an AI builds here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub strategy: Option<String>,
    /// The style in which an AI that can design a fort is to do so, in place of that plan.
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: Option<String>,
    /// The AI that builds that plan for a human.
    #[serde(default, skip_serializing_if = "is_default")]
    pub builder: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    Human,
    Idle,
    Empty,
    /// A key of [`Setup::ais`].
    Ai(String),
}

impl Control {
    /// `human`, `idle`, `empty`, or the AI's name.
    pub fn label(&self) -> &str {
        match self {
            Control::Human => "human",
            Control::Idle => "idle",
            Control::Empty => "empty",
            Control::Ai(name) => name,
        }
    }

    pub fn ai(&self) -> Option<&String> {
        if let Control::Ai(name) = self { Some(name) } else { None }
    }
}

impl Player {
    /// Its name, or else who plays it.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(self.control.label())
    }
}

impl Setup {
    pub fn slots(&self) -> impl Iterator<Item = (Slot, &Player)> {
        Slot::all().zip(&self.players)
    }

    pub fn player(&self, slot: Slot) -> Option<&Player> {
        self.players.get(slot.index())
    }

    pub fn humans(&self) -> impl Iterator<Item = Slot> {
        self.slots().filter(|(_, player)| player.control == Control::Human).map(|(slot, _)| slot)
    }

    pub fn commander_of(&self, slot: Slot) -> Option<&Mod> {
        self.mods.iter().find(|added| added.commands == Some(slot))
    }

    /// The mod that a script is of.
    pub fn mod_of(&self, script: &str) -> Option<&Mod> {
        self.mods.iter().find(|added| added.script_name() == script)
    }

    /// ` (in the mod tank)`, to follow a message about a mod's script, whose file has the same name as every other's.
    pub fn in_mod(&self, script: &str) -> String {
        self.mod_of(script).map(|added| format!(" (in the mod {})", added.name)).unwrap_or_default()
    }

    /// The titles of its mods, each once.
    pub fn mod_titles(&self) -> Vec<String> {
        let is_first =
            |&(place, added): &(usize, &Mod)| self.mods[..place].iter().all(|other| other.name != added.name);
        self.mods.iter().enumerate().filter(is_first).map(|(_, added)| added.title.clone()).collect()
    }

    /// What the battle calls the file that a script calls `path`.
    pub fn art_name(&self, script: &str, path: &str) -> String {
        art::name(self.mod_of(script).map_or(&self.mission.name, |added| &added.name), path)
    }

    /// What the battle hands to the next mission: what its scripts gave to `mission.carry`, or else what it was handed.
    pub fn carried_on<'a>(&'a self, world: &'a World) -> Option<&'a str> {
        world.story().carry.as_deref().or(self.carried.as_deref())
    }

    /// A new battle of the same rules, map, players and scripts.
    pub fn rematch(&self, seed: u64) -> Self {
        Self { simulation: Simulation::NEWEST, seed, ..self.clone() }
    }

    /// Checks one that came from a record or a peer.
    pub fn validate(&self) -> Result<()> {
        ensure!(self.simulation >= Simulation::FIRST, "there is no simulation {}", self.simulation);
        ensure!(
            self.simulation <= Simulation::NEWEST,
            "the battle is of simulation {}; update the game",
            self.simulation
        );
        self.rules.check().context("bad rules")?;
        self.map.check().context("bad map")?;
        ensure!(self.players.len() == self.map.sites.len(), "the players do not match the map's slots");
        check_script_count(self.scripts.len())?;
        ensure!(self.art.len() <= art::FILES, "a battle has at most {} pictures and sounds", art::FILES);
        ensure!(self.mods.len() <= limits::MISSION_SCRIPTS, "a battle has at most {} mods", limits::MISSION_SCRIPTS);
        let mut commanded = self.mods.iter().filter_map(|added| added.commands);
        ensure!(commanded.all(|slot| self.player(slot).is_some()), "a commander has no slot");
        if let Some(json) = &self.carried {
            ensure!(
                json.len() <= limits::CARRY_BYTES,
                "what is carried is past the limit of {} bytes",
                limits::CARRY_BYTES
            );
            serde_json::from_str::<serde_json::Value>(json).context("what is carried is damaged")?;
        }
        let counts = [self.plans.len(), self.ais.len(), self.options.len()];
        ensure!(
            counts.iter().all(|&count| count <= limits::LIST_ITEMS),
            "a battle has at most {} plans, AIs or options",
            limits::LIST_ITEMS
        );
        let mut names: BTreeSet<String> =
            Slot::all().flat_map(|slot| [format!("ai{slot}"), format!("builder{slot}")]).collect();
        for script in &self.scripts {
            ensure!(names.insert(script.name.clone()), "the script name {:?} is taken; rename the file", script.name);
        }
        for program in self.scripts.iter().map(|script| &script.program).chain(self.ais.values()) {
            program.check()?;
        }
        for (name, plan) in &self.plans {
            plan.check(&self.rules).with_context(|| format!("bad plan {name:?}"))?;
        }
        for (slot, player) in self.slots() {
            let has_plans = player.fort.iter().chain(&player.strategy).all(|plan| self.plans.contains_key(plan));
            let has_ais = player.control.ai().into_iter().chain(&player.builder).all(|ai| self.ais.contains_key(ai));
            ensure!(has_plans && has_ais, "slot {slot} uses a plan or an AI that the battle lacks");
        }
        Ok(())
    }

    /// The world at tick 0, before any script has run.
    pub fn world(&self) -> Result<World> {
        let seats: Vec<Seat> = self
            .players
            .iter()
            .map(|player| Seat { team: player.team, empty: player.control == Control::Empty })
            .collect();
        let world = World::new(self.simulation, self.rules.clone(), self.map.clone(), &seats, self.seed);
        let mut world = world.with_art(self.art.clone());
        for (slot, player) in self.slots().filter(|(_, player)| player.control != Control::Empty) {
            if let Some((name, plan)) = player.fort.as_ref().and_then(|name| self.plans.get_key_value(name)) {
                world
                    .prebuild(Giver::Start(slot), slot, plan, None)
                    .with_context(|| format!("slot {slot} cannot start with the plan {name:?}"))?;
            }
            for (name, kind) in &player.names {
                name_device(&mut world, slot, name, kind)?;
            }
        }
        Ok(world)
    }
}

/// Names the first device of a type that has no name, as a slot's `names` asks.
pub fn name_device(world: &mut World, slot: Slot, name: &str, kind: &str) -> Result<()> {
    let mut unnamed = world.forts()[slot.index()].devices.iter().filter(|device| device.name.is_none());
    let device = unnamed.find(|device| world.rules()[device.kind].name == kind);
    let device = device.with_context(|| format!("slot {slot}'s fort has no {kind:?} to name {name:?}"))?.id;
    world.wield(Giver::Start(slot), Power::Name { device, name: name.into() })?;
    Ok(())
}

pub(super) fn check_script_count(count: usize) -> Result<()> {
    ensure!(
        count <= limits::MISSION_SCRIPTS,
        "a battle has at most {} mission scripts, mods and commanders",
        limits::MISSION_SCRIPTS
    );
    Ok(())
}
