//! Work on files, done in order on a thread of its own so that no frame waits for a disk.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use anyhow::Result;

type Job<T> = Box<dyn FnOnce() -> Result<T> + Send>;

/// Dropping it waits for what has been added, so that closing the window loses nothing.
pub struct FileWorker<T> {
    queue: Option<Sender<Job<T>>>,
    results: Receiver<Result<T>>,
    thread: Option<JoinHandle<()>>,
    pending: usize,
}

impl<T: Send + 'static> Default for FileWorker<T> {
    fn default() -> Self {
        let ((queue, jobs), (report, results)) = (mpsc::channel::<Job<T>>(), mpsc::channel());
        let thread = std::thread::spawn(move || jobs.iter().for_each(|job| drop(report.send(job()))));
        Self { queue: Some(queue), results, thread: Some(thread), pending: 0 }
    }
}

impl<T> FileWorker<T> {
    pub fn add(&mut self, job: impl FnOnce() -> Result<T> + Send + 'static) {
        self.pending += usize::from(self.queue.as_ref().is_some_and(|queue| queue.send(Box::new(job)).is_ok()));
    }

    /// The results that have come since the last call.
    pub fn done(&mut self) -> Vec<Result<T>> {
        let results: Vec<_> = self.results.try_iter().collect();
        self.pending -= results.len();
        results
    }

    /// Waits for all the results that are still to come.
    pub fn finish(&mut self) -> Vec<Result<T>> {
        self.results.iter().take(std::mem::take(&mut self.pending)).collect()
    }

    pub fn is_idle(&self) -> bool {
        self.pending == 0
    }
}

impl<T> Drop for FileWorker<T> {
    fn drop(&mut self) {
        self.queue = None;
        // A job that panicked has already said so.
        drop(self.thread.take().map(JoinHandle::join));
    }
}
