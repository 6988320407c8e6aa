//! A fitted guess at each team's chance from the state of the world, to score a playout that has not ended.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::content::shipped;
use crate::sim::time::seconds;
use crate::sim::{Condition, Fort, Rect, Team, World};

/// A quantity that is summed over a team's forts. Its feature is `ln(1 + amount / unit)`, since the first gun or
/// the last of a reactor's health matters most.
struct Measure {
    name: &'static str,
    unit: f32,
    of: fn(&Fort) -> f32,
}

const MEASURES: [Measure; 10] = [
    Measure { name: "reactor", unit: 0.2, of: Fort::reactor_health },
    Measure { name: "cover", unit: 800.0, of: cover },
    Measure { name: "walls", unit: 4_000.0, of: |fort| walls(fort, fort.bounds()) },
    Measure { name: "guns", unit: 400.0, of: |fort| guns(fort, false, true) },
    Measure { name: "guns_coming", unit: 400.0, of: |fort| guns(fort, false, false) },
    Measure { name: "guards", unit: 200.0, of: |fort| guns(fort, true, true) },
    Measure { name: "tech", unit: 600.0, of: tech },
    Measure { name: "metal_rate", unit: 5.0, of: |fort| fort.economy().income.metal },
    Measure { name: "energy_rate", unit: 100.0, of: |fort| fort.economy().income.energy },
    Measure { name: "metal", unit: 400.0, of: |fort| fort.stock.metal },
];

/// Each measure has a weight for the start of a battle and one for this many seconds in, and a blend between.
const LATE_SECONDS: f32 = 600.0;

pub const FEATURES: usize = 2 * MEASURES.len();
pub type Features = [f64; FEATURES];

/// The chances are the softmax of each team's weighted features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// By measure: early, then late.
    weights: BTreeMap<String, [f64; 2]>,
    /// The same kind of fit, on reactors' health alone, which the calibration compares it with.
    pub health_alone: f64,
}

impl Evaluation {
    pub const PATH: &str = "scripts/evaluation.toml";

    pub fn shipped() -> Result<Self> {
        toml::from_slice(&shipped::file(Self::PATH).context("the evaluation is missing")?).context(Self::PATH)
    }

    pub fn new(weights: Features, health_alone: f64) -> Self {
        let round = |weight: f64| (weight * 1e3).round() / 1e3;
        let pairs = MEASURES.iter().zip(weights.as_chunks::<2>().0);
        Self {
            weights: pairs.map(|(measure, pair)| (measure.name.into(), pair.map(round))).collect(),
            health_alone: round(health_alone),
        }
    }

    /// For each of `teams`, in that order.
    pub fn chances(&self, world: &World, teams: &[Team]) -> Vec<f64> {
        let standing = world.teams_standing();
        let odds = teams.iter().map(|&team| match world.outcome() {
            Some(outcome) => f64::from(outcome.winner.is_none_or(|winner| winner == team)),
            None if standing.contains(&team) => libm::exp(self.score(world, team)),
            None => f64::from(standing.is_empty()),
        });
        let odds: Vec<f64> = odds.collect();
        let total: f64 = odds.iter().sum();
        odds.into_iter().map(|odds| if total > 0.0 { odds / total } else { 0.0 }).collect()
    }

    fn score(&self, world: &World, team: Team) -> f64 {
        let weights = MEASURES.iter().flat_map(|measure| self.weights.get(measure.name).copied().unwrap_or_default());
        weights.zip(features(world, team)).map(|(weight, feature)| weight * feature).sum()
    }
}

pub fn features(world: &World, team: Team) -> Features {
    let lateness = f64::from((seconds(world.tick()) / LATE_SECONDS).min(1.0));
    let pairs = MEASURES.each_ref().map(|measure| {
        let forts = world.forts().iter().filter(|fort| fort.team == team && !fort.out);
        let amount = forts.fold(0.0, |sum, fort| sum + (measure.of)(fort));
        let feature = libm::log1p(f64::from(amount.max(0.0) / measure.unit));
        [feature * (1.0 - lateness), feature * lateness]
    });
    std::array::from_fn(|index| pairs[index / 2][index % 2])
}

fn left(condition: &Condition, health: f32) -> f32 {
    health - condition.damage
}

/// The health of the solid struts in an area.
fn walls(fort: &Fort, area: Rect) -> f32 {
    let rules = fort.rules();
    let solid = fort.struts_near(area).filter(|strut| rules[strut.material].solid && !fort.is_loose(strut));
    let inside = solid.filter(|strut| area.contains(fort.line(strut).at(0.5)));
    inside.fold(0.0, |sum, strut| sum + left(&strut.condition, rules[strut.material].health))
}

fn cover(fort: &Fort) -> f32 {
    let rules = fort.rules();
    let reactors = fort.devices.iter().filter(|device| rules[device.kind].vital);
    reactors.fold(0.0, |sum, reactor| sum + walls(fort, Rect::around(reactor.at, 7.0)))
}

/// What its weapons are worth in metal, less their damage.
fn guns(fort: &Fort, guards: bool, working: bool) -> f32 {
    let rules = fort.rules();
    let weapons = fort.devices.iter().filter(|device| device.gun.is_some() && device.is_working() == working);
    weapons.filter(|device| (rules.weapon(device.kind).guards > 0.0) == guards).fold(0.0, |sum, device| {
        let health = rules[device.kind].health;
        sum + rules.worth(device.kind).metal * (0.5 + 0.5 * left(&device.condition, health) / health)
    })
}

/// What its devices that unlock others are worth in metal.
fn tech(fort: &Fort) -> f32 {
    let rules = fort.rules();
    let kinds = fort.devices.iter().map(|device| device.kind).filter(|&kind| rules.is_tech(kind));
    kinds.fold(0.0, |sum, kind| sum + rules.worth(kind).metal)
}
