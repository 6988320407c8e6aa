//! Where a battle was decided: each team's chance to win over time, from playing its moments on many times.
//! docs/analysis.md gives the method and how well it is calibrated.

mod cache;
mod chart;
pub mod evaluation;
mod job;
mod losses;
pub mod playout;
mod sample;
mod shot;
#[cfg(test)]
mod tests;
mod turning;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use cache::Cache;
pub use chart::analyse;
pub use evaluation::Evaluation;
pub use job::{Job, Monitor};
pub use losses::Loss;
pub use shot::{ShotValue, find_shot, judge_shot};

use crate::sim::{Team, Tick};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// In order of tick.
    pub chances: Vec<Chance>,
    pub turning_points: Vec<TurningPoint>,
    /// Why each side that did not win was behind. Only the finished chart has them.
    #[serde(default)]
    pub losses: Vec<Loss>,
    /// How the chances were made, in words for the player.
    pub method: String,
    /// False for the rougher charts that come first.
    pub finished: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chance {
    pub tick: Tick,
    /// From 0 to 1. A draw is shared equally, so they add up to 1.
    pub teams: BTreeMap<Team, f64>,
    /// Standard errors. They cover the luck of the playouts, and not the evaluation's own mistakes.
    pub errors: BTreeMap<Team, f64>,
    pub playouts: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurningPoint {
    /// Of the event behind it.
    pub tick: Tick,
    /// Where the chart shows it, which can be earlier, since playouts see what is about to happen.
    pub foreseen_tick: Tick,
    /// Who gained by it.
    pub team: Team,
    /// By how much, between the two moments that were compared.
    pub change: f64,
    pub error: f64,
    pub between: [Tick; 2],
    /// Such as "Slot 1's cannon set off slot 2's battery".
    pub text: String,
}
