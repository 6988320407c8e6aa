//! The library's public surface: playing a battle and seeking in a record, for other programs.
//! Orders and state are the JSON of the command line, so the inner layers stay free to change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use serde_json::Value;

use crate::battle;
use crate::content::Request;
use crate::record::{Live, Playback, Record};
use crate::sim::{Slot, Team};

/// Why something was refused, in one line for a person to read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn refused(error: anyhow::Error) -> Error {
    Error(format!("{error:#}"))
}

fn slot(number: u8) -> anyhow::Result<Slot> {
    Slot::try_from(number).map_err(|message| anyhow!(message))
}

/// What to play: the SETUP of the command line.
#[derive(Clone, Debug)]
pub struct Setup {
    request: Request,
    players: Vec<(u8, String)>,
}

impl Setup {
    /// `mission` is a shipped name or a folder.
    pub fn new(mission: &str, seed: u64) -> Self {
        Self { request: Request::new(mission, seed), players: Vec::new() }
    }

    /// `who` is `human`, `idle`, `empty`, `easy`, `normal`, `hard`, `master` or the path of an AI script.
    #[must_use]
    pub fn slot(mut self, number: u8, who: &str) -> Self {
        self.players.push((number, who.into()));
        self
    }

    /// Adds a mission script.
    #[must_use]
    pub fn script(mut self, path: impl Into<PathBuf>) -> Self {
        self.request.scripts.push(path.into());
        self
    }

    /// Sets one of the mission's options.
    #[must_use]
    pub fn option(mut self, key: &str, value: &str) -> Self {
        self.request.options.push((key.into(), value.into()));
        self
    }

    /// The battle at tick 0.
    pub fn start(mut self) -> Result<Battle, Error> {
        let players = self.players.iter().map(|(number, who)| Ok((slot(*number)?, who.parse()?)));
        self.request.slots = players.collect::<anyhow::Result<_>>().map_err(refused)?;
        battle::prepare(&self.request).and_then(|setup| Live::start(Arc::new(setup))).map(Battle).map_err(refused)
    }
}

/// How a battle ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// A team, or None for a draw.
    pub winner: Option<u8>,
    pub reason: String,
}

/// A battle being played. Its record grows in memory beside it.
pub struct Battle(Live);

impl Battle {
    /// Plays on to a tick, at 60 a second, or to the result or a limit on the record if that comes first.
    pub fn play_to(&mut self, tick: u32) {
        while self.tick() < tick && !self.0.is_over() {
            self.0.step();
            self.0.take_report();
        }
    }

    /// Gives an order for a human's slot, such as `{"kind": "surrender"}`. A refusal begins with its name.
    pub fn order(&mut self, number: u8, order: &Value) -> Result<(), Error> {
        let mut give = || {
            let slot = self.0.setup().humans().find(|slot| slot.number() == number);
            let slot = slot.with_context(|| format!("slot {number} is not a human's"))?;
            let made = self.0.order(slot, &serde_json::from_value(order.clone())?);
            made.map(drop).map_err(|refusal| anyhow!("{}: {refusal}", refusal.name()))
        };
        give().map_err(refused)
    }

    pub fn tick(&self) -> u32 {
        self.0.tick()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = self.0.world().outcome().cloned()?;
        Some(Outcome { winner: outcome.winner.map(Team::number), reason: outcome.reason })
    }

    /// The whole battle, as `redoubt state --json` prints it.
    pub fn state(&mut self) -> Value {
        self.0.battle_mut().state()
    }

    /// Writes the record so far. The battle can go on.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.0.close().and_then(|record| record.write(path.as_ref())).map_err(refused)
    }
}

/// A record, open at some tick.
pub struct Replay(Playback);

impl Replay {
    /// At its first tick.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Record::open(path.as_ref()).and_then(|record| Playback::new(Arc::new(record))).map(Self).map_err(refused)
    }

    /// Its last tick.
    pub fn end(&self) -> u32 {
        self.0.record().end()
    }

    /// What is damaged or missing in the file. It is empty for a whole one.
    pub fn flaws(&self) -> Vec<String> {
        self.0.record().flaws().iter().map(ToString::to_string).collect()
    }

    /// Goes to any tick that the record holds, forwards or back.
    pub fn seek(&mut self, tick: u32) -> Result<(), Error> {
        self.0.record().check_covers(tick).and_then(|()| self.0.seek(tick)).map_err(refused)
    }

    /// The whole battle at this tick, as `redoubt state --json` prints it.
    pub fn state(&mut self) -> Value {
        self.0.battle_mut().state()
    }

    /// Plays on from this tick, with the history up to it. The file is left as it is.
    pub fn resume(&self) -> Result<Battle, Error> {
        Live::resume(self.0.record(), self.0.tick()).map(Battle).map_err(refused)
    }
}
