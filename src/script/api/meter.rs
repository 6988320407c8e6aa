//! What one AI has used of a contest's limits.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::content::Contest;
use crate::sim::{Refusal, TICKS_PER_SECOND, Tick};

const MINUTE: Tick = 60 * TICKS_PER_SECOND;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meter {
    pub instructions: u64,
    pub orders: u64,
    /// When each order of the last minute was given, if there is a limit on them.
    recent: VecDeque<Tick>,
}

impl Meter {
    pub fn allows_order(&self, contest: Contest, now: Tick) -> Result<(), Refusal> {
        let oldest = contest.orders_a_minute.and_then(|most| self.recent.len().checked_sub(most as usize));
        match oldest.and_then(|index| self.recent.get(index)) {
            Some(&given) if now.saturating_sub(given) < MINUTE => Err(Refusal::OutOfOrders),
            _ => Ok(()),
        }
    }

    pub fn count_order(&mut self, contest: Contest, now: Tick) -> Result<(), Refusal> {
        self.allows_order(contest, now)?;
        self.orders = self.orders.saturating_add(1);
        while self.recent.pop_front_if(|given| now.saturating_sub(*given) >= MINUTE).is_some() {}
        if contest.orders_a_minute.is_some() {
            self.recent.push_back(now);
        }
        Ok(())
    }
}
