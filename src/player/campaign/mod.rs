//! Which missions the player has won, and how well. It is kept in `progress.toml` in the data folder.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::content::{Catalogue, Control, LEVELS, Mission, Setup, Who, home, put_toml, text};
use crate::files::Claim;
use crate::record::{Live, Record};
use crate::sim::{Progress, Slot, Tick, World};

/// The best of all the wins of one mission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Best {
    pub ticks: Tick,
    pub wins: u32,
    /// The optional objectives that have been done in some win...
    pub bonuses: BTreeSet<String>,
    /// ...out of those that wins have offered.
    pub offered: BTreeSet<String>,
}

/// A win that has just been kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Win {
    pub ticks: Tick,
    /// None for a first win.
    pub previous_best: Option<Tick>,
}

impl Win {
    pub fn is_best(&self) -> bool {
        self.previous_best.is_none_or(|best| self.ticks < best)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Campaign {
    shipped: BTreeMap<String, Best>,
    own: BTreeMap<String, Best>,
}

impl Campaign {
    /// Nothing has been won until there is a file. One that cannot be read is an error, and is never written over.
    pub fn read() -> Result<Self> {
        let path = path()?;
        if !path.exists() {
            return Ok(Self::default());
        }
        let parsed = toml::from_str(&text::decode(&text::read(&path)?));
        parsed.ok().with_context(|| format!("{} is damaged; mend it, or remove it to start afresh", path.display()))
    }

    pub fn best(&self, mission: &Mission) -> Option<&Best> {
        if mission.is_own() { &self.own } else { &self.shipped }.get(&mission.name)
    }

    /// Call it once when any battle ends. It keeps a win of a listed mission that the player of `slot` has played from
    /// its start, and as it is written.
    pub fn keep_result(live: &Live, slot: Slot) -> Result<Option<Win>> {
        let setup = live.setup();
        let world = &*live.world();
        let is_won = world.outcome().is_some_and(|outcome| outcome.winner == Some(setup.mission.team));
        if !is_won || setup.scripts.is_empty() || !is_played_through(live.record(), slot) {
            return Ok(None);
        }
        let catalogue = Catalogue::read();
        let Some(mission) = catalogue.find(&setup.mission).filter(|mission| is_as_written(setup, mission)) else {
            return Ok(None);
        };
        // It is read afresh, since another game may have won something meanwhile.
        let claim = Claim::to_change(&path()?, text::SETTINGS_KIND)?;
        let mut campaign = Self::read()?;
        let win = campaign.add(mission, world);
        put_toml(claim, &toml::to_string(&campaign)?)?;
        Ok(Some(win))
    }

    fn add(&mut self, mission: &Mission, world: &World) -> Win {
        let win = Win { ticks: world.tick(), previous_best: self.best(mission).map(|best| best.ticks) };
        let list = if mission.is_own() { &mut self.own } else { &mut self.shipped };
        let best = list.entry(mission.name.clone()).or_default();
        best.ticks = win.ticks.min(win.previous_best.unwrap_or(Tick::MAX));
        best.wins = best.wins.saturating_add(1);
        for bonus in world.story().objectives.iter().filter(|objective| objective.optional) {
            best.offered.insert(bonus.name.clone());
            best.bonuses.extend((bonus.progress == Progress::Done).then(|| bonus.name.clone()));
        }
        win
    }
}

fn path() -> Result<PathBuf> {
    Ok(home()?.join("progress.toml"))
}

/// Whether a person on the mission's side had `slot` all along, against the same opponents. A record keeps its
/// history when it is saved and continued, so that does not hide a change.
fn is_played_through(record: &Record, slot: Slot) -> bool {
    let first = record.setup();
    let is_alike = |setup: &Setup| {
        let mut pairs = setup.players.iter().zip(&first.players);
        setup.player(slot).is_some_and(|player| player.control == Control::Human && player.team == first.mission.team)
            && pairs.all(|(now, then)| now.control == then.control || then.control == Control::Human)
    };
    record.start() == 0 && !record.is_after_a_win() && record.anchors().iter().all(|anchor| is_alike(anchor.setup()))
}

/// With its own script alone, its usual options, and the players that it names.
fn is_as_written(setup: &Setup, mission: &Mission) -> bool {
    let is_meant = |control: &Control, who: &Who| match who.script() {
        Some(_) => control.ai().is_some_and(|name| !LEVELS.contains(&name.as_str())),
        None => control.label() == who.to_string(),
    };
    mission.has_script
        && setup.scripts.len() == 1
        && setup.mods.is_empty()
        && mission.options.iter().all(|(key, spec)| setup.options.get(key) == Some(&spec.default))
        && setup.rules.battle.free_building == mission.rules.battle.free_building
        && setup.players.len() == mission.slots.len()
        && setup.players.iter().zip(&mission.slots).all(|(player, slot)| is_meant(&player.control, &slot.player))
}
