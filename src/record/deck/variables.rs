//! The scripts' variables at a tick, beside what they were just before.

use anyhow::Result;
use serde_json::Value;

use crate::record::Playback;
use crate::sim::{TICKS_PER_SECOND, Tick};

/// Each value is by script, as `Battle::variables` gives it. They depend on the tick alone, not on the way there.
pub struct Variables {
    pub tick: Tick,
    pub now: Value,
    pub tick_before: Value,
    pub second_before: Value,
}

impl Variables {
    pub(super) fn read(playback: &mut Playback, tick: Tick) -> Result<Self> {
        let mut earlier = |ticks: Tick| {
            playback.seek(tick.saturating_sub(ticks))?;
            anyhow::Ok(playback.battle_mut().variables())
        };
        let (second_before, tick_before, now) = (earlier(TICKS_PER_SECOND)?, earlier(1)?, earlier(0)?);
        Ok(Self { tick: playback.tick(), now, tick_before, second_before })
    }
}
