//! Which missions the player has won, and how well. It is kept in `progress.toml` in the data folder.

mod carried;
mod fairness;
mod journey;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub use journey::{Journey, Standing};

use crate::content::campaign::DIFFICULTY;
use crate::content::{Campaign, Catalogue, Mission, Setup, home, put_toml, shipped, text};
use crate::files::Claim;
use crate::record::Live;
use crate::sim::{Progress, Slot, Tick, World, is_default};
use fairness::{is_as_written, is_played_through};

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
    /// See [`Best::by_difficulty`].
    #[serde(skip_serializing_if = "is_default")]
    times: BTreeMap<String, Tick>,
    /// These three are of the latest win: its place among all the player's, its difficulty, and the name of what it
    /// gave to `mission.carry`.
    #[serde(skip_serializing_if = "is_default")]
    turn: u32,
    #[serde(skip_serializing_if = "is_default")]
    difficulty: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    carried: Option<String>,
}

impl Best {
    /// The best time on each. Wins from before the mission had difficulties were on its usual one.
    pub fn by_difficulty(&self, mission: &Mission) -> BTreeMap<String, Tick> {
        match mission.options.get(DIFFICULTY).filter(|_| self.times.is_empty() && self.wins > 0) {
            Some(spec) => BTreeMap::from([(spec.default.to_string(), self.ticks)]),
            None => self.times.clone(),
        }
    }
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
pub struct Wins {
    shipped: BTreeMap<String, Best>,
    own: BTreeMap<String, Best>,
}

impl Wins {
    /// Nothing has been won until there is a file. One that cannot be read is an error, and is never written over.
    pub fn read() -> Result<Self> {
        let path = path()?;
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&text::read(&path)?)
            .with_context(|| format!("{} is damaged; mend it, or remove it to start afresh", path.display()))
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        toml::from_str(&text::decode(bytes)).ok()
    }

    pub fn best(&self, mission: &Mission) -> Option<&Best> {
        match own_key(mission) {
            Some(key) => self.own.get(&key),
            None => self.shipped.get(&mission.name),
        }
    }

    /// A message, if the player has won chapters that a campaign no longer has.
    pub fn dropped_from(&self, campaign: &Campaign) -> Option<String> {
        let (prefix, kept) = (chapter_key(&campaign.name, ""), Vec::from_iter(campaign.missions.iter().map(own_key)));
        let dropped = self.own.keys().filter(|&key| campaign.is_own() && !kept.contains(&Some(key.clone())));
        let names: Vec<&str> = dropped.filter_map(|key| key.strip_prefix(&prefix)).collect();
        (!names.is_empty()).then(|| {
            format!(
                "{} no longer has {}, which you have won. Your progress is kept, and counts again if a later version \
                 brings it back",
                campaign.title,
                names.join(" or ")
            )
        })
    }

    /// Call it once when any battle ends. It keeps a win of a listed mission that the player of `slot` has played from
    /// its start, and as it is written.
    pub fn keep_result(live: &Live, slot: Slot) -> Result<Option<Win>> {
        let setup = live.setup();
        let world = &*live.world();
        let is_won = world.outcome().is_some_and(|outcome| outcome.winner == Some(setup.mission.team));
        let is_skirmish = setup.scripts.is_empty() && setup.mission.campaign.is_none();
        if !is_won || is_skirmish || !is_played_through(live.record(), slot) {
            return Ok(None);
        }
        let catalogue = Catalogue::read();
        let is_fair = |mission: &&Mission| {
            is_as_written(setup, mission) && (!mission.rewind || is_as_written(live.record().setup(), mission))
        };
        let Some(mission) = catalogue.find(&setup.mission).filter(is_fair) else { return Ok(None) };
        // It is read afresh, since another game may have won something meanwhile.
        let claim = Claim::to_change(&path()?, text::SETTINGS_KIND)?;
        let mut wins = Self::read()?;
        let before = wins.best(mission).and_then(|best| best.carried.clone());
        let carried =
            world.story().carry.as_deref().filter(|_| mission.campaign.is_some()).map(carried::keep).transpose()?;
        let win = wins.add(mission, setup, world, carried);
        put_toml(claim, &toml::to_string(&wins)?)?;
        if let Some(unused) = before.filter(|name| wins.all().all(|best| best.carried.as_ref() != Some(name))) {
            // One that stays does no harm.
            let _ = carried::remove(&unused);
        }
        Ok(Some(win))
    }

    fn all(&self) -> impl Iterator<Item = &Best> {
        self.shipped.values().chain(self.own.values())
    }

    fn add(&mut self, mission: &Mission, setup: &Setup, world: &World, carried: Option<String>) -> Win {
        let turn = self.all().map(|best| best.turn).max().unwrap_or(0).saturating_add(1);
        let ticks = world.tick();
        let overall = self.best(mission).map(|best| best.ticks);
        let best = match own_key(mission) {
            Some(key) => self.own.entry(key).or_default(),
            None => self.shipped.entry(mission.name.clone()).or_default(),
        };
        let difficulty = setup.options.get(DIFFICULTY).filter(|_| mission.campaign.is_some()).map(ToString::to_string);
        let mut previous_best = overall;
        if let Some(difficulty) = &difficulty {
            best.times = best.by_difficulty(mission);
            previous_best = best.times.get(difficulty).copied();
            best.times.insert(difficulty.clone(), ticks.min(previous_best.unwrap_or(ticks)));
        }
        best.ticks = ticks.min(overall.unwrap_or(ticks));
        best.wins = best.wins.saturating_add(1);
        best.turn = turn;
        best.difficulty = difficulty;
        best.carried = carried;
        for bonus in world.story().objectives.iter().filter(|objective| objective.optional) {
            best.offered.insert(bonus.name.clone());
            best.bonuses.extend((bonus.progress == Progress::Done).then(|| bonus.name.clone()));
        }
        Win { ticks, previous_best }
    }
}

/// What a mission's wins are kept under, unless it is shipped and in no campaign of the player's.
fn own_key(mission: &Mission) -> Option<String> {
    let is_borrowed = |campaign: &&String| !shipped::campaigns().contains(campaign);
    match mission.campaign.as_ref().filter(|campaign| mission.is_own() || is_borrowed(campaign)) {
        Some(campaign) => Some(chapter_key(campaign, &mission.name)),
        None => mission.is_own().then(|| mission.name.clone()),
    }
}

fn chapter_key(campaign: &str, chapter: &str) -> String {
    format!("{campaign}/{chapter}").to_lowercase()
}

fn path() -> Result<PathBuf> {
    Ok(home()?.join("progress.toml"))
}
