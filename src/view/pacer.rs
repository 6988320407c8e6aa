//! Keeps frames from coming faster than a limit, for a driver that does not wait for the monitor.

use std::time::{Duration, Instant};

pub(super) struct Pacer {
    last: Instant,
}

impl Pacer {
    /// After a stall, the game picks up where it was and does not race to catch up.
    const LONGEST_FRAME_SECONDS: f32 = 0.25;

    pub fn new() -> Self {
        Self { last: Instant::now() }
    }

    /// Waits until the next frame is due, and returns the seconds since the last.
    pub fn wait(&mut self, frames_per_second: u32) -> f32 {
        // A browser always waits for the monitor.
        if !cfg!(web) {
            std::thread::sleep((Duration::from_secs(1) / frames_per_second).saturating_sub(self.last.elapsed()));
        }
        let last = std::mem::replace(&mut self.last, Instant::now());
        (self.last - last).as_secs_f32().min(Self::LONGEST_FRAME_SECONDS)
    }
}
