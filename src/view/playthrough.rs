//! Work in the background that plays a record through. Once it is dropped, its `Progress` tells the work to stop.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};

use crate::record::Record;
use crate::sim::Tick;
use crate::tasks::{self, Task};

pub struct Playthrough<T> {
    progress: Progress,
    task: Option<Task<Result<T>>>,
}

/// The ticks played, and those that there are.
#[derive(Clone, Default)]
pub struct Progress(Arc<[AtomicU32; 2]>);

impl Progress {
    pub fn expect(&self, record: &Record) {
        self.0[1].store(record.end() - record.start(), Relaxed);
    }

    pub fn go_on(&self, ticks: Tick) -> Result<()> {
        self.0[0].fetch_add(ticks, Relaxed);
        ensure!(self.is_wanted(), "nobody is waiting for it");
        Ok(())
    }

    pub fn is_wanted(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl<T: Send + 'static> Playthrough<T> {
    pub fn start(work: impl AsyncFnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Progress::default();
        let shared = progress.clone();
        Self { progress, task: Some(tasks::spawn(async move || work(&shared).await)) }
    }

    /// From 0 to 1, until its result has been taken.
    pub fn progress(&self) -> Option<f32> {
        let [played, all] = self.progress.0.each_ref().map(|ticks| ticks.load(Relaxed) as f32);
        self.task.as_ref().map(|_| played / all.max(1.0))
    }

    /// Once, when it has finished.
    pub fn take(&mut self) -> Option<Result<T>> {
        self.task.take_if(|task| task.is_finished())?.join()
    }
}
