//! Seeking in the viewer, from the request to a still that is ready to draw, once the record has been scanned.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::playing::Recording;
use super::{Figure, timed};
use crate::balance::percentile;
use crate::record::Deck;
use crate::sim::{Random, Tick};

pub(super) const TIME: &str = "Indexing for the viewer, in the background";
pub(super) const MEMORY: &str = "Keyframes and events that the viewer then holds";

pub(super) fn figures(recording: &Recording) -> Result<Vec<Figure>> {
    let mut deck = Deck::scanning(recording.record.clone());
    let (scanned, scanning) = timed(|| wait(&mut deck, Duration::from_millis(5), |deck| deck.scanned().is_none()));
    scanned?;
    let bytes = deck.bytes();
    let mut random = Random::new(1, "seeks");
    let seek = |_| {
        deck.clock.seek(random.below(recording.record.end() as usize + 1) as Tick);
        let (settled, time) = timed(|| wait(&mut deck, Duration::from_micros(100), Deck::is_settled));
        settled.map(|()| time)
    };
    let seeks = (0..200).map(seek).collect::<Result<Vec<Duration>>>()?;
    Ok(vec![
        Figure::new(TIME, scanning.as_secs_f64(), "s"),
        Figure::new(MEMORY, bytes as f64 / 1e6, "MB"),
        Figure::millis("Seek to a random tick once the viewer has indexed, p99", percentile(&seeks, 99)).at_most(16.0),
    ])
}

/// Stands in for the window's frames.
fn wait(deck: &mut Deck, pause: Duration, is_done: impl Fn(&Deck) -> bool) -> Result<()> {
    loop {
        deck.advance(0.0);
        ensure!(deck.findings.warnings.is_empty(), "{}", deck.findings.warnings.join("; "));
        if is_done(deck) {
            return Ok(());
        }
        std::thread::sleep(pause);
    }
}
