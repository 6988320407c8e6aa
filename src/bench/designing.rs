//! Duels of two architects, each on other ground.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Bench, Figure, Scenario, timed};
use crate::battle::{self, Battle};
use crate::content::{Request, Setup, Who};
use crate::sim::Slot;

/// As (map, seed, level).
const DUELS: [(&str, u64, &str); 4] =
    [("duel", 1, "hard"), ("eyrie", 2, "hard"), ("random", 3, "master"), ("random", 4, "hard")];
/// A battle is exact, so each tick is taken at its best of several plays, which leaves out the machine's own pauses.
const PLAYS: usize = 3;

pub(super) fn measure(_: &Bench) -> Result<Vec<Figure>> {
    let (mut slowest_tick, mut slowest_duel) = (Duration::ZERO, f64::INFINITY);
    for (map, seed, level) in DUELS {
        let slots = Slot::all().take(2).map(|slot| (slot, Who::Ai(level.into()))).collect();
        let setup = Arc::new(battle::prepare(&Request { slots, ..Request::new(map, seed) })?);
        let mut best = play(&setup)?;
        for _ in 1..PLAYS {
            best = best.into_iter().zip(play(&setup)?).map(|(before, now)| before.min(now)).collect();
        }
        slowest_tick = best.iter().copied().fold(slowest_tick, Duration::max);
        slowest_duel = slowest_duel.min(best.len() as f64 / best.iter().sum::<Duration>().as_secs_f64());
    }
    Ok(vec![
        Figure::millis("The slowest tick, with both architects and the world", slowest_tick).at_most(4.0),
        Figure::new("Ticks a second, in the slowest duel", slowest_duel, "").at_least(15_000.0),
    ])
}

/// The time of each tick.
fn play(setup: &Arc<Setup>) -> Result<Vec<Duration>> {
    let (mut battle, mut times) = (Battle::start(setup.clone())?, Vec::new());
    while battle.world().outcome().is_none() && battle.tick() < 2 * Scenario::TICKS {
        times.push(timed(|| (battle.step(), battle.take_report())).1);
    }
    if let Some((name, error)) = battle.errors().next() {
        bail!("{name} stopped, so the figures would mean nothing: {}", error.message);
    }
    Ok(times)
}
