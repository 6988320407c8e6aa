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
    pub(super) async fn read(playback: &mut Playback, tick: Tick) -> Result<Self> {
        let mut earlier = async |ticks: Tick| {
            playback.go_to(tick.saturating_sub(ticks)).await?;
            anyhow::Ok(playback.battle_mut().variables())
        };
        let (second_before, tick_before, now) =
            (earlier(TICKS_PER_SECOND).await?, earlier(1).await?, earlier(0).await?);
        Ok(Self { tick: playback.tick(), now, tick_before, second_before })
    }
}
