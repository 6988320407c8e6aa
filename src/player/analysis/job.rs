//! Watching an analysis from outside, and running one in the background.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Result, ensure};

use super::losses::losses;
use super::{Analysis, Cache, Loss, ShotValue, judge_shot};
use crate::record::Record;
use crate::sim::Event;
use crate::tasks;

/// What an analysis tells while it works, and how it is stopped.
#[derive(Default)]
pub struct Monitor {
    cancelled: AtomicBool,
    played: AtomicUsize,
    expected: AtomicUsize,
    chart: Mutex<Option<Arc<Analysis>>>,
}

impl Monitor {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.played.load(Relaxed) as f32 / self.expected.load(Relaxed).max(1) as f32).min(1.0)
    }

    /// The sharpest chart so far.
    pub fn chart(&self) -> Option<Arc<Analysis>> {
        self.chart.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn show(&self, chart: Analysis) {
        *self.chart.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(chart));
    }

    pub(super) async fn go_on(&self) -> Result<()> {
        tasks::pause().await;
        ensure!(!self.cancelled.load(Relaxed), "the analysis was cancelled");
        Ok(())
    }

    pub(super) fn expect_playouts(&self, count: usize) {
        self.expected.store(count, Relaxed);
    }

    pub(super) fn count_playout(&self) {
        self.played.fetch_add(1, Relaxed);
    }
}

/// Work in the background. Dropping it cancels it.
pub struct Job<T> {
    monitor: Arc<Monitor>,
    result: Arc<OnceLock<Result<T, String>>>,
}

impl Job<Analysis> {
    /// The finished chart is also the last that [`Monitor::chart`] gives.
    pub fn chart(record: Arc<Record>, cache: Cache) -> Self {
        Self::spawn(async move |monitor| {
            cache.analyse(&record, monitor).await.inspect(|chart| monitor.show(chart.clone()))
        })
    }
}

impl Job<Vec<Loss>> {
    /// They need no playouts, so they are there long before a chart.
    pub fn losses(record: Arc<Record>) -> Self {
        Self::spawn(async move |monitor| losses(&record, monitor).await)
    }
}

impl Job<ShotValue> {
    pub fn shot(record: Arc<Record>, fired: Event) -> Self {
        Self::spawn(async move |monitor| judge_shot(&record, &fired, monitor).await)
    }
}

impl<T: Send + Sync + 'static> Job<T> {
    fn spawn(work: impl AsyncFnOnce(&Monitor) -> Result<T> + Send + 'static) -> Self {
        let job = Self { monitor: Arc::default(), result: Arc::default() };
        let (monitor, result) = (job.monitor.clone(), job.result.clone());
        tasks::spawn(async move || _ = result.set(work(&monitor).await.map_err(|error| format!("{error:#}"))));
        job
    }

    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// None while it is working.
    pub fn result(&self) -> Option<&Result<T, String>> {
        self.result.get()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.monitor.cancel();
    }
}
