//! How cost grows with a battle's size and with its length.

use std::time::Duration;

use anyhow::Result;

use super::playing::Recording;
use super::{Bench, Figure, Scenario, mean, seeking, timed};
use crate::battle::Battle;
use crate::sim::TICKS_PER_SECOND;

/// The two battles take turns, a second at a time, so that noise falls on both alike.
pub(super) fn by_size(_: &Bench) -> Result<Vec<Figure>> {
    const SECONDS: u32 = 40;
    let mut battles = [Battle::start(Scenario::Large.setup()?)?, Battle::start(Scenario::Huge.setup()?)?];
    let (struts, mut times) = (battles[1].world().size(), [Duration::ZERO; 2]);
    for _ in 0..SECONDS {
        for (battle, time) in battles.iter_mut().zip(&mut times) {
            *time += timed(|| ((0..TICKS_PER_SECOND).for_each(|_| battle.step()), battle.take_report())).1;
        }
    }
    Ok(vec![
        Figure::new("Struts at the start", struts as f64, ""),
        Figure::millis("A tick, mean", times[1] / (SECONDS * TICKS_PER_SECOND)),
        Figure::ratio("A tick of huge / a tick of large", times[1], times[0]).at_most(12.0),
    ])
}

pub(super) fn by_length(bench: &Bench) -> Result<Vec<Figure>> {
    let short = bench.recording(Scenario::Duel)?;
    let long = Recording::make(Scenario::Duel, 10 * Scenario::TICKS, &bench.folder.path().join("long.replay"))?;
    let [short, long] = [mean(&seeking::times(&short.record)?), mean(&seeking::times(&long.record)?)];
    Ok(vec![
        Figure::millis("Seek in a 100-minute duel, mean", long),
        Figure::ratio("The same / in a 10-minute duel", long, short).at_most(1.5),
    ])
}
