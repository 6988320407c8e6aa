//! When a guest plays each step. Steps come in bunches and at uneven times; a guest stays just far enough behind the
//! newest to have run smoothly through the last few seconds.

use std::collections::VecDeque;
use std::time::Duration;

use crate::sim::TICKS_PER_SECOND;

/// How long a late frame is remembered.
const MEMORY: Duration = Duration::from_secs(4);
/// Past this many steps in hand, a hiccup is better than more delay.
const MOST_IN_HAND: f64 = 20.0;
/// The share of its error that the playhead makes up in a second.
const EASING: f64 = 3.0;

/// Everything is in steps since joining.
#[derive(Default)]
pub(super) struct Pace {
    received: u64,
    /// For each recent frame, when it came and how far ahead of the clock the steps before it had reached.
    leads: VecDeque<(Duration, f64)>,
    playhead: f64,
    moved_at: Duration,
}

fn in_steps(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICKS_PER_SECOND)
}

impl Pace {
    pub fn received(&self) -> u64 {
        self.received
    }

    pub fn arrive(&mut self, now: Duration, steps: u64) {
        while self.leads.pop_front_if(|(at, _)| *at + MEMORY < now).is_some() {}
        self.leads.push_back((now, self.received as f64 - in_steps(now)));
        self.received += steps;
    }

    /// How many steps should have been played by now. It never goes back.
    pub fn playhead(&mut self, now: Duration) -> f64 {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.moved_at, now));
        let Some(&(_, newest)) = self.leads.back() else { return self.playhead };
        let safe = self.leads.iter().map(|&(_, lead)| lead).fold(newest, f64::min).max(newest - MOST_IN_HAND);
        let steady = self.playhead + in_steps(elapsed);
        let error = in_steps(now) + safe - steady;
        let share = if error > MOST_IN_HAND { 1.0 } else { (EASING * elapsed.as_secs_f64()).min(1.0) };
        self.playhead = (steady + error * share).clamp(self.playhead, self.received as f64);
        self.playhead
    }
}
