//! The cursor that follows the clock, and fills the cache with what it needs most.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::cache::{Cache, batch_length};
use super::clock::{Prefetch, playable};
use crate::record::{Playback, Record, moment};
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::tasks;

/// Does one short job: the clock's world, else its recent events, else the worlds to come. `false` if there was none.
pub(super) async fn serve(playback: &mut Playback, cache: &Cache, prefetch: Prefetch) -> Result<bool> {
    let record = playback.record().clone();
    let batch = batch_length(&playback.world()) as Tick;
    // A battle can only be stepped forwards, so in reverse each seek is made to pay for a whole batch.
    let run_up = if prefetch.is_reversed { batch * prefetch.stride } else { 0 };
    let (world, events) = {
        let cache = cache.lock();
        let world = wanted(&record, prefetch, batch).find(|&tick| !cache.has_world(tick));
        (world, cache.missing_events(&record, prefetch.tick).filter(|_| world != Some(prefetch.tick)))
    };
    match (events, world) {
        (Some((first, last)), _) => {
            go_to(playback, cache, playable(&record, (first - 1).saturating_sub(run_up), true)).await?;
            while playback.tick() < last {
                step(playback, cache).await?;
            }
        }
        (None, Some(tick)) => {
            go_to(playback, cache, playable(&record, tick.saturating_sub(run_up), false)).await?;
            while playback.tick() < tick {
                if playback.tick().is_multiple_of(prefetch.stride) {
                    keep_world(playback, cache);
                }
                step(playback, cache).await?;
            }
            ensure!(playback.tick() == tick, "the record does not play to {}", moment(tick));
            keep_world(playback, cache);
        }
        (None, None) => return Ok(false),
    }
    Ok(true)
}

/// The ticks that the clock will show, soonest first.
fn wanted(record: &Record, prefetch: Prefetch, batch: Tick) -> impl Iterator<Item = Tick> {
    let first = prefetch.tick.next_multiple_of(prefetch.stride);
    let coming = (0..if prefetch.is_playing { batch } else { 0 }).map(move |count| {
        let away = count * prefetch.stride;
        playable(
            record,
            if prefetch.is_reversed { first.saturating_sub(away) } else { first + away },
            prefetch.is_reversed,
        )
    });
    std::iter::once(prefetch.tick).chain(coming)
}

/// A short way forwards is stepped, which also gives its events.
async fn go_to(playback: &mut Playback, cache: &Cache, tick: Tick) -> Result<()> {
    if tick.checked_sub(playback.tick()).is_none_or(|ahead| ahead > TICKS_PER_SECOND / 2) {
        playback.go_to(tick).await?;
    }
    while playback.tick() < tick {
        step(playback, cache).await?;
    }
    Ok(())
}

async fn step(playback: &mut Playback, cache: &Cache) -> Result<()> {
    tasks::pause().await;
    playback.take_report();
    ensure!(playback.step()?, "the record ends at {}", moment(playback.tick()));
    let events = playback.take_report().events;
    cache.lock().add_events(playback.tick(), events);
    Ok(())
}

fn keep_world(playback: &Playback, cache: &Cache) {
    let world = Arc::new(playback.world().clone());
    cache.lock().add_world(world);
}
