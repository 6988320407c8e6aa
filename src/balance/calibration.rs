//! Measures how far the chart can be trusted, on duels that the evaluation was not fitted to.

use std::ops::RangeInclusive;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::fitting::{duel, health_lead, logistic};
use crate::battle::{Battle, Mode};
use crate::player::analysis::Monitor;
use crate::player::analysis::playout::{Method, Position};
use crate::tasks::Finish;

/// How far through each duel the moments are, in tenths.
const MOMENTS: [usize; 5] = [1, 3, 5, 7, 9];

/// All for the first team.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    pub chance: f64,
    pub from_health: f64,
    pub won: f64,
}

#[derive(Debug, Serialize)]
pub struct Calibration {
    pub duels: usize,
    /// The mean square of chance less result. Always saying 50% scores 0.25.
    pub brier: f64,
    pub brier_from_health: f64,
    /// At each of the five moments.
    pub brier_by_moment: Vec<f64>,
    pub overall: Bin,
    pub tenths: Vec<Bin>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Bin {
    pub forecasts: usize,
    pub predicted: f64,
    pub real: f64,
}

/// `played` is called after each duel.
pub fn calibrate(seeds: RangeInclusive<u64>, played: &(dyn Fn() + Sync)) -> Result<Calibration> {
    let duels =
        seeds.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(|seed| forecasts(seed).inspect(|_| played()));
    Ok(Calibration::of(&duels.collect::<Result<Vec<_>>>()?.concat()))
}

/// Made as the chart makes them, at the keyframes nearest to the five moments.
fn forecasts(seed: u64) -> Result<Vec<Forecast>> {
    let mut keyframes = Vec::new();
    let won = duel(seed, |battle| {
        keyframes.extend(battle.keyframe_due().then(|| (battle.setup().clone(), battle.capture())))
    })?;
    let forecast = |tenths: usize| {
        let (setup, keyframe) = &keyframes[keyframes.len() * tenths / 10];
        let (method, mut battle) = (Method::of(setup)?, Battle::restore(setup.clone(), keyframe, Mode::Playback)?);
        let mut moment = [Position::of(&mut battle, &method)?];
        method.sample(&mut moment, method.playouts(), &Monitor::default()).finish()?;
        let from_health = logistic(method.evaluation.health_alone * health_lead(&battle.world()));
        Ok(Forecast { chance: moment[0].estimate(0).mean, from_health, won })
    };
    MOMENTS.into_iter().map(forecast).collect()
}

impl Calibration {
    /// The forecasts come a duel at a time.
    pub(super) fn of(forecasts: &[Forecast]) -> Self {
        let miss = |chance: f64, forecast: &Forecast| (chance - forecast.won) * (chance - forecast.won);
        let brier = |first, step| {
            mean(forecasts.iter().skip(first).step_by(step).map(|forecast| miss(forecast.chance, forecast)))
        };
        let bin = |holds: &dyn Fn(f64) -> bool| {
            let inside = || forecasts.iter().filter(|forecast| holds(forecast.chance));
            Bin {
                forecasts: inside().count(),
                predicted: mean(inside().map(|one| one.chance)),
                real: mean(inside().map(|one| one.won)),
            }
        };
        Self {
            duels: forecasts.len() / MOMENTS.len(),
            brier: brier(0, 1),
            brier_from_health: mean(forecasts.iter().map(|forecast| miss(forecast.from_health, forecast))),
            brier_by_moment: (0..MOMENTS.len()).map(|moment| brier(moment, MOMENTS.len())).collect(),
            overall: bin(&|_| true),
            tenths: (0..10).map(|tenth| bin(&|chance| ((chance * 10.0) as usize).min(9) == tenth)).collect(),
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}
