//! Work on files, done in order by a task of its own so that no frame waits for a disk.

use std::pin::Pin;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Result;

use crate::tasks::{self, Finish, Task};

type Job<T> = Box<dyn FnOnce() -> Pin<Box<dyn Future<Output = Result<T>>>> + Send>;

/// Dropping it waits for what has been added, so that closing the window loses nothing.
pub struct FileWorker<T> {
    queue: Option<Sender<Job<T>>>,
    results: Receiver<Result<T>>,
    task: Option<Task<()>>,
    pending: usize,
}

impl<T: Send + 'static> Default for FileWorker<T> {
    fn default() -> Self {
        let (queue, jobs) = mpsc::channel::<Job<T>>();
        let (report, results) = mpsc::channel();
        let task = tasks::spawn(async move || {
            while let Some(job) = tasks::receive(&jobs).await {
                drop(report.send(job().await));
            }
        });
        Self { queue: Some(queue), results, task: Some(task), pending: 0 }
    }
}

impl<T: 'static> FileWorker<T> {
    pub fn add(&mut self, job: impl AsyncFnOnce() -> Result<T> + Send + 'static) {
        let job: Job<T> = Box::new(|| Box::pin(job()));
        self.pending += usize::from(self.queue.as_ref().is_some_and(|queue| queue.send(job).is_ok()));
    }

    /// The results that have come since the last call.
    pub fn done(&mut self) -> Vec<Result<T>> {
        let results: Vec<_> = self.results.try_iter().collect();
        self.pending -= results.len();
        results
    }

    /// Waits for all the results that are still to come.
    pub fn finish(&mut self) -> Vec<Result<T>> {
        (0..std::mem::take(&mut self.pending)).map_while(|_| tasks::receive(&self.results).finish()).collect()
    }

    pub fn is_idle(&self) -> bool {
        self.pending == 0
    }
}

impl<T> Drop for FileWorker<T> {
    fn drop(&mut self) {
        self.queue = None;
        // A page cannot wait, and its tasks go on until it is closed.
        if cfg!(web) {
            return;
        }
        // A job that panicked has already said so.
        self.task.take().map(Task::join);
    }
}
