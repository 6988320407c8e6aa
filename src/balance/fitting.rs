//! Fits the evaluation to duels between equal AIs, by logistic regression.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::battle::{self, Battle};
use crate::content::{Request, Who, shipped};
use crate::player::analysis::Evaluation;
use crate::player::analysis::evaluation::features;
use crate::sim::{TICKS_PER_SECOND, Team, Tick, World};

/// The shipped maps for one against one. Seeds take them in turn.
const MAPS: [&str; 8] = ["duel", "chasm", "cavern", "eyrie", "saddle", "highlands", "quarry", "straits"];
const SAMPLE_TICKS: Tick = 15 * TICKS_PER_SECOND;
const LONGEST: Tick = 30 * 60 * TICKS_PER_SECOND;
/// Pulls weights towards zero. Moments of one duel share its result, so there is less evidence than there are rows.
const RIDGE: f64 = 0.002;
/// How often each weight is stepped.
const ROUNDS: usize = 400;

/// The differences between the first team's features and the second's, and the first team's share of the win.
type Row<const N: usize> = ([f64; N], f64);

/// `normal` against `normal`, to the end. `visit` sees every tick.
/// Returns the first team's share of the win, where a draw or no result is a half.
pub(super) fn duel(seed: u64, mut visit: impl FnMut(&mut Battle)) -> Result<f64> {
    let map = MAPS[(seed % MAPS.len() as u64) as usize];
    let request = Request { stand_in: Some(Who::Ai("normal".into())), ..Request::new(shipped::address(map), seed) };
    let mut battle = Battle::start(Arc::new(battle::prepare(&request)?))?;
    while battle.world().outcome().is_none() && battle.tick() < LONGEST {
        visit(&mut battle);
        battle.step();
        battle.take_report();
    }
    let winner = battle.world().outcome().and_then(|outcome| outcome.winner);
    Ok(winner.map_or(0.5, |team| f64::from(team == Team::FIRST)))
}

/// The first fort's reactor health less the second's.
pub(super) fn health_lead(world: &World) -> f64 {
    f64::from(world.forts()[0].reactor_health() - world.forts()[1].reactor_health())
}

pub(super) fn logistic(score: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-score))
}

/// `played` is called after each duel.
pub fn fit(seeds: RangeInclusive<u64>, played: &(dyn Fn() + Sync)) -> Result<Evaluation> {
    let observe = |seed| {
        let mut seen = Vec::new();
        let won = duel(seed, |battle| {
            let world = battle.world();
            if world.tick().is_multiple_of(SAMPLE_TICKS) && world.teams_standing().len() == 2 {
                let [ours, theirs] = [0, 1].map(|fort| features(&world, world.forts()[fort].team));
                seen.push((std::array::from_fn(|index| ours[index] - theirs[index]), health_lead(&world)));
            }
        })?;
        played();
        Ok(seen.into_iter().map(|(all, health)| ((all, won), ([health], won))).collect::<Vec<_>>())
    };
    let duels = seeds.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(observe).collect::<Result<Vec<_>>>()?;
    let (all, health): (Vec<_>, Vec<_>) = duels.into_iter().flatten().unzip();
    ensure!(!all.is_empty(), "there are no duels to fit to");
    Ok(Evaluation::new(regress(&all), regress(&health)[0]))
}

/// Minimises the mean log loss with a ridge, one weight at a time. A step is never too long, since the loss
/// curves by at most a quarter of a feature's mean square.
pub(super) fn regress<const N: usize>(rows: &[Row<N>]) -> [f64; N] {
    let (mut weights, mut scores, count) = ([0.0; N], vec![0.0; rows.len()], rows.len() as f64);
    for index in (0..N).cycle().take(ROUNDS * N) {
        let (mut slope, mut curve) = (RIDGE * weights[index], RIDGE);
        for ((features, won), &score) in rows.iter().zip(&scores) {
            slope += (logistic(score) - won) * features[index] / count;
            curve += features[index] * features[index] / 4.0 / count;
        }
        weights[index] -= slope / curve;
        for (score, (features, _)) in scores.iter_mut().zip(rows) {
            *score -= slope / curve * features[index];
        }
    }
    weights
}
