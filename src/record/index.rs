//! Extra keyframes, made in memory by background tasks, that shorten a viewer's seeks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::Result;

use super::stored::Stored;
use super::{Playback, Record, StoredKeyframe};
use crate::sim::Tick;
use crate::tasks;

/// In a large battle, a restore and this many steps fit in a frame.
const SPACING_TICKS: Tick = 45;

/// A shared handle. The tasks end with the record, or when the last handle is dropped.
#[derive(Clone)]
pub struct Index(Arc<Mutex<Keyframes>>);

struct Keyframes {
    /// With each one's packed size.
    by_tick: BTreeMap<Tick, (StoredKeyframe, usize)>,
    spacing_ticks: Tick,
    bytes: usize,
    budget_bytes: usize,
    /// How far each task that is under way has played, by the tick that it began at.
    reached: BTreeMap<Tick, Tick>,
}

impl Index {
    pub const DEFAULT_BUDGET_BYTES: usize = 128_000_000;

    /// Plays each half of the record in a task, and thins its keyframes out evenly to stay within `budget_bytes`.
    /// `watcher` is given each task's first tick in turn. What it makes is shown that task's cursor after each step.
    pub(super) fn spawn<W: FnMut(&mut Playback) + Send + 'static>(
        record: Arc<Record>,
        budget_bytes: usize,
        mut watcher: impl FnMut(Tick) -> W,
    ) -> Self {
        let stretches = halves(&record);
        let index = Self(Arc::new(Mutex::new(Keyframes {
            by_tick: BTreeMap::new(),
            spacing_ticks: SPACING_TICKS,
            bytes: 0,
            budget_bytes,
            reached: stretches.iter().map(|&(from, _)| (from, from)).collect(),
        })));
        for (from, to) in stretches {
            let (record, weak, watch) = (record.clone(), Arc::downgrade(&index.0), watcher(from));
            tasks::spawn(async move || {
                // The viewer's own playback will meet any error too, and report it.
                let _ = fill(record, (from, to), &weak, watch).await;
                if let Some(index) = weak.upgrade().map(Self) {
                    index.lock().reached.remove(&from);
                }
            });
        }
        index
    }

    /// The tick up to which all has been played, until all of the record has.
    pub fn reached(&self) -> Option<Tick> {
        self.lock().reached.values().next().copied()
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

/// They meet at a keyframe. With none to meet at, there is one stretch.
fn halves(record: &Record) -> Vec<(Tick, Tick)> {
    let (start, end) = (record.start(), record.end());
    match record.keyframe_after(start.midpoint(end)) {
        Some(middle) if middle.tick < end => vec![(start, middle.tick), (middle.tick, end)],
        _ => vec![(start, end)],
    }
}

async fn fill(
    record: Arc<Record>,
    (from, to): (Tick, Tick),
    index: &Weak<Mutex<Keyframes>>,
    mut watch: impl FnMut(&mut Playback),
) -> Result<()> {
    let mut playback = Playback::reach(record, from).await?;
    if from > playback.record().start() {
        // The task before this one sees that.
        playback.take_report();
    }
    while let Some(index) = index.upgrade().map(Index)
        && playback.tick() < to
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
        index.lock().reached.insert(from, tick);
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
