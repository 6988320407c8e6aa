//! `redoubt bench`: the game's speed, size and memory, beside their targets. docs/figures.md explains each figure.

#[cfg(not(web))]
pub mod against;
mod analysing;
mod composing;
mod debugging;
mod designing;
#[cfg(feature = "view")]
pub mod frame;
mod growth;
mod indexing;
mod listing;
pub mod mods;
#[cfg(not(web))]
pub mod online;
mod playing;
mod scaling;
pub mod scenarios;
mod scripts;
mod seeking;
mod sharing;
#[cfg(test)]
mod soak;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use playing::Recording;
pub use playing::resident_bytes;
pub use scenarios::Scenario;

/// A group of figures that `--only` can pick.
pub struct Section {
    pub name: &'static str,
    pub measure: fn(&Bench) -> Result<Vec<Figure>>,
}

pub const SECTIONS: &[Section] = &[
    Section { name: "duel", measure: |bench| bench.scenario(Scenario::Duel) },
    Section { name: "large", measure: |bench| bench.scenario(Scenario::Large) },
    Section { name: "mods", measure: mods::measure },
    Section { name: "architect", measure: designing::measure },
    Section { name: "scripts", measure: scripts::measure },
    Section { name: "growth", measure: growth::measure },
    Section { name: "debug", measure: debugging::measure },
    Section { name: "share", measure: sharing::measure },
    Section { name: "library", measure: listing::measure },
    Section { name: "huge", measure: scaling::by_size },
    Section { name: "long", measure: scaling::by_length },
    Section { name: "analysis", measure: analysing::measure },
    Section { name: "music", measure: composing::measure },
    #[cfg(not(web))]
    Section { name: "online", measure: online::measure },
    #[cfg(feature = "view")]
    Section { name: "frame", measure: frame::measure },
];

#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    pub name: String,
    pub value: f64,
    pub unit: &'static str,
    #[serde(flatten)]
    pub target: Option<Target>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Figure {
    pub fn new(name: &str, value: f64, unit: &'static str) -> Self {
        Self { name: name.into(), value, unit, target: None }
    }

    pub fn millis(name: &str, time: Duration) -> Self {
        Self::new(name, time.as_secs_f64() * 1e3, "ms")
    }

    pub fn ratio(name: &str, time: Duration, other: Duration) -> Self {
        Self::new(name, time.div_duration_f64(other), "x")
    }

    pub fn at_least(self, target: f64) -> Self {
        Self { target: Some(Target::AtLeast(target)), ..self }
    }

    pub fn at_most(self, target: f64) -> Self {
        Self { target: Some(Target::AtMost(target)), ..self }
    }

    pub fn is_met(&self) -> Option<bool> {
        self.target.map(|target| match target {
            Target::AtLeast(least) => self.value >= least,
            Target::AtMost(most) => self.value <= most,
        })
    }
}

/// One run, in which each scenario is played and recorded at most once.
pub struct Bench {
    folder: tempfile::TempDir,
    recordings: [OnceCell<Recording>; 2],
}

impl Bench {
    pub fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, recordings: Default::default() })
    }

    /// Of `Scenario::Duel` or `Scenario::Large`.
    pub fn recording(&self, scenario: Scenario) -> Result<&Recording> {
        let cell = &self.recordings[scenario.pick(0, 1)];
        if let Some(recording) = cell.get() {
            return Ok(recording);
        }
        let recording =
            Recording::make(scenario, Scenario::TICKS, &self.folder.path().join(format!("{scenario:?}.replay")))?;
        Ok(cell.get_or_init(|| recording))
    }

    fn scenario(&self, scenario: Scenario) -> Result<Vec<Figure>> {
        let recording = self.recording(scenario)?;
        Ok([
            playing::figures(scenario, recording)?,
            seeking::figures(scenario, recording)?,
            indexing::figures(recording)?,
        ]
        .concat())
    }
}

/// The figure of `duel` that a browser is held against. The record goes to `path`.
#[cfg(web)]
pub fn duel_speed(path: &std::path::Path) -> Result<Figure> {
    Ok(Recording::make(Scenario::Duel, Scenario::TICKS, path)?.speed())
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (std::hint::black_box(work()), start.elapsed())
}

pub fn mean(times: &[Duration]) -> Duration {
    times.iter().sum::<Duration>() / times.len().max(1) as u32
}
