//! Extra keyframes, made in memory by a background task, that shorten a viewer's seeks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::Result;

use super::stored::Stored;
use super::{Playback, Record, StoredKeyframe};
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::tasks;

/// A shared handle. The task ends at the end of the record, or when the last handle is dropped.
#[derive(Clone)]
pub struct Index(Arc<Mutex<Keyframes>>);

struct Keyframes {
    /// With each one's packed size.
    by_tick: BTreeMap<Tick, (StoredKeyframe, usize)>,
    spacing_ticks: Tick,
    bytes: usize,
    budget_bytes: usize,
    reached: Tick,
    is_done: bool,
}

impl Index {
    pub const DEFAULT_BUDGET_BYTES: usize = 128_000_000;

    /// Starts at two keyframes a second, and thins them out evenly to stay within `budget_bytes`.
    /// It shows the task's cursor to `watch` after each step.
    pub(super) fn spawn(
        record: Arc<Record>,
        budget_bytes: usize,
        watch: impl FnMut(&mut Playback) + Send + 'static,
    ) -> Self {
        let index = Self(Arc::new(Mutex::new(Keyframes {
            by_tick: BTreeMap::new(),
            spacing_ticks: TICKS_PER_SECOND / 2,
            bytes: 0,
            budget_bytes,
            reached: record.start(),
            is_done: false,
        })));
        let weak = Arc::downgrade(&index.0);
        tasks::spawn(async move || {
            // The viewer's own playback will meet any error too, and report it.
            let _ = fill(record, &weak, watch).await;
            weak.upgrade().into_iter().for_each(|index| Self(index).lock().is_done = true);
        });
        index
    }

    /// How far the task has played.
    pub fn reached(&self) -> Tick {
        self.lock().reached
    }

    pub fn is_done(&self) -> bool {
        self.lock().is_done
    }

    pub fn bytes(&self) -> usize {
        self.lock().bytes
    }

    pub(super) fn before(&self, tick: Tick) -> Option<StoredKeyframe> {
        self.lock().by_tick.range(..=tick).next_back().map(|(_, (stored, _))| stored.clone())
    }

    fn lock(&self) -> MutexGuard<'_, Keyframes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn fill(record: Arc<Record>, index: &Weak<Mutex<Keyframes>>, mut watch: impl FnMut(&mut Playback)) -> Result<()> {
    let mut playback = Playback::new(record)?;
    while let Some(index) = index.upgrade().map(Index)
        && playback.step()?
    {
        watch(&mut playback);
        playback.take_report();
        let tick = playback.tick();
        if tick.is_multiple_of(index.lock().spacing_ticks) {
            let stored = playback.store();
            let bytes = stored.state.as_ref().map_or(0, Stored::shrink);
            index.lock().insert(stored, bytes);
        }
        index.lock().reached = tick;
        tasks::pause().await;
    }
    Ok(())
}

impl Keyframes {
    fn insert(&mut self, stored: StoredKeyframe, bytes: usize) {
        self.bytes += bytes;
        self.by_tick.insert(stored.tick, (stored, bytes));
        while self.bytes > self.budget_bytes {
            self.spacing_ticks *= 2;
            self.by_tick.retain(|tick, _| tick.is_multiple_of(self.spacing_ticks));
            self.bytes = self.by_tick.values().map(|(_, bytes)| bytes).sum();
        }
    }
}
