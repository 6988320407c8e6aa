//! Seeking in a record that has just been opened.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::playing::Recording;
use super::{Figure, Scenario, mean, timed};
use crate::balance::percentile;
use crate::record::{Playback, Record};
use crate::sim::Random;

pub(super) const JUST_OPENED: &str = "Seek to a random tick, file just opened, p99";

pub(super) fn figures(scenario: Scenario, recording: &Recording) -> Result<Vec<Figure>> {
    let (opened, opening) = timed(|| Record::open(&recording.path));
    let seeks = times(&Arc::new(opened?))?;
    Ok(vec![
        Figure::millis("Opening the record", opening),
        Figure::millis("Seek to a random tick, mean", mean(&seeks)),
        Figure::millis(JUST_OPENED, percentile(&seeks, 99)).at_most(scenario.pick(50.0, 200.0)),
        Figure::ratio("Mean time to step there from tick 0 / mean seek", time_from_start(recording)?, mean(&seeks))
            .at_least(scenario.pick(20.0, 30.0)),
    ])
}

/// Each seek has a new cursor, so none gains from the one before.
pub(super) fn times(record: &Arc<Record>) -> Result<Vec<Duration>> {
    let mut random = Random::new(1, "seeks");
    let seek = |_| {
        let tick = random.below(record.end() as usize + 1) as u32;
        let (playback, time) = timed(|| Playback::at(record.clone(), tick));
        playback.map(|_| time)
    };
    (0..200).map(seek).collect()
}

/// The mean, over ticks spread evenly through the record, of the time to play from the start to that tick.
fn time_from_start(recording: &Recording) -> Result<Duration> {
    const STRETCHES: u32 = 50;
    let (record, mut elapsed) = (&recording.record, Duration::ZERO);
    let mut playback = Playback::at(record.clone(), 0)?;
    let reach = |stretch| {
        let (played, time) =
            timed(|| playback.step_to(record.end() / STRETCHES * stretch - record.end() / STRETCHES / 2));
        elapsed += time;
        played.map(|_| elapsed)
    };
    (1..=STRETCHES).map(reach).collect::<Result<Vec<Duration>>>().map(|times| mean(&times))
}
