//! Extra keyframes, made in memory by background tasks, that shorten a viewer's seeks.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::Result;

use super::stored::{Stored, StoredSetup};
use super::{Playback, Record, StoredKeyframe};
use crate::battle::Keyframe;
use crate::sim::Tick;
use crate::tasks;

/// In a large battle, a restore and this many steps fit in a frame.
const SPACING_TICKS: Tick = 45;

/// A shared handle. The tasks end at the end of the record, or when the last handle is dropped.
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

    /// Thins its keyframes out evenly to stay within `budget_bytes`.
    /// It shows the task's cursor to `watch` after each step.
    pub(super) fn spawn(
        record: Arc<Record>,
        budget_bytes: usize,
        watch: impl FnMut(&mut Playback) + Send + 'static,
    ) -> Self {
        let index = Self(Arc::new(Mutex::new(Keyframes {
            by_tick: BTreeMap::new(),
            spacing_ticks: SPACING_TICKS,
            bytes: 0,
            budget_bytes,
            reached: record.start(),
            is_done: false,
        })));
        let (captured, to_pack) = mpsc::channel();
        let (ready, is_ready) = mpsc::channel();
        let (for_player, for_packer) = (Arc::downgrade(&index.0), Arc::downgrade(&index.0));
        tasks::spawn(async move || pack(&for_packer, &to_pack, &ready).await);
        tasks::spawn(async move || {
            // The viewer's own playback will meet any error too, and report it.
            let _ = play(record, &for_player, watch, &captured, &is_ready).await;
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

type Captured = (Keyframe, Arc<StoredSetup>);

/// It waits for the packer before it hands on another keyframe, so they never pile up.
async fn play(
    record: Arc<Record>,
    index: &Weak<Mutex<Keyframes>>,
    mut watch: impl FnMut(&mut Playback),
    packer: &Sender<Captured>,
    is_ready: &Receiver<()>,
) -> Result<()> {
    let mut playback = Playback::new(record)?;
    while let Some(index) = index.upgrade().map(Index)
        && playback.step()?
    {
        watch(&mut playback);
        playback.take_report();
        let tick = playback.tick();
        if tick.is_multiple_of(index.lock().spacing_ticks) {
            let captured = playback.capture();
            tasks::receive(is_ready).await;
            // The packer outlives this task, unless it has panicked and said so.
            let _ = packer.send(captured);
        }
        index.lock().reached = tick;
        tasks::pause().await;
    }
    Ok(())
}

/// Encoding and compressing take longer than capturing, and need not hold the playing up.
async fn pack(index: &Weak<Mutex<Keyframes>>, captured: &Receiver<Captured>, ready: &Sender<()>) {
    let _ = ready.send(());
    while let Some((keyframe, setup)) = tasks::receive(captured).await
        && let Some(index) = index.upgrade().map(Index)
    {
        let stored = StoredKeyframe::of(&keyframe, &setup);
        drop(keyframe);
        let bytes = stored.state.as_ref().map_or(0, Stored::shrink);
        index.lock().insert(stored, bytes);
        let _ = ready.send(());
    }
    if let Some(index) = index.upgrade().map(Index) {
        index.lock().is_done = true;
    }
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
