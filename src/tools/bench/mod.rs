//! `redoubt bench`: the game's speed, size and memory, beside their targets. docs/figures.md explains each figure.

mod analysing;
mod indexing;
mod listing;
mod playing;
mod scaling;
pub mod scenes;
mod scripts;
mod seeking;
mod sharing;

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use playing::Recording;
pub use playing::resident_bytes;
pub use scenes::Scene;

/// A group of figures that `--only` can pick.
pub struct Section {
    pub name: &'static str,
    pub measure: fn(&Bench) -> Result<Vec<Figure>>,
}

pub const SECTIONS: &[Section] = &[
    Section { name: "duel", measure: |bench| bench.scene(Scene::Duel) },
    Section { name: "large", measure: |bench| bench.scene(Scene::Large) },
    Section { name: "scripts", measure: scripts::measure },
    Section { name: "share", measure: sharing::measure },
    Section { name: "library", measure: listing::measure },
    Section { name: "huge", measure: scaling::by_size },
    Section { name: "long", measure: scaling::by_length },
    Section { name: "analysis", measure: analysing::measure },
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

/// One run, in which each scene is played and recorded at most once.
pub struct Bench {
    folder: tempfile::TempDir,
    recordings: [OnceCell<Recording>; 2],
}

impl Bench {
    pub fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, recordings: Default::default() })
    }

    /// Of `Scene::Duel` or `Scene::Large`.
    pub fn recording(&self, scene: Scene) -> Result<&Recording> {
        let cell = &self.recordings[scene.pick(0, 1)];
        if let Some(recording) = cell.get() {
            return Ok(recording);
        }
        let recording = Recording::make(scene, Scene::TICKS, &self.folder.path().join(format!("{scene:?}.replay")))?;
        Ok(cell.get_or_init(|| recording))
    }

    fn scene(&self, scene: Scene) -> Result<Vec<Figure>> {
        let recording = self.recording(scene)?;
        Ok([
            playing::figures(scene, recording)?,
            seeking::figures(scene, recording)?,
            indexing::figures(scene, recording)?,
        ]
        .concat())
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (std::hint::black_box(work()), start.elapsed())
}

/// By nearest rank.
pub fn percentile<T: Copy + Default + Ord>(values: &[T], percent: usize) -> T {
    let mut values = values.to_vec();
    values.sort_unstable();
    values.get((values.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
}

pub fn mean(times: &[Duration]) -> Duration {
    times.iter().sum::<Duration>() / times.len().max(1) as u32
}
