//! A token bucket: so many a second, with room for a burst.

use std::time::Duration;

pub(super) struct Allowance {
    each: Duration,
    burst: u32,
    /// When the bucket is full again.
    full_at: Duration,
}

impl Allowance {
    pub fn new(per_second: u32, burst: u32) -> Self {
        Self { each: Duration::from_secs(1) / per_second, burst, full_at: Duration::ZERO }
    }

    /// Takes one, if there is one.
    pub fn take(&mut self, now: Duration) -> bool {
        let full_at = self.full_at.max(now) + self.each;
        let is_allowed = full_at <= now + self.each * self.burst;
        if is_allowed {
            self.full_at = full_at;
        }
        is_allowed
    }
}
