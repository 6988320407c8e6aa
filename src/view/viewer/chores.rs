//! Work on files, done in order on a thread of its own so that no frame waits for a disk.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use anyhow::Result;

type Chore<T> = Box<dyn FnOnce() -> Result<T> + Send>;

/// Dropping it waits for what has been added, so that closing the window loses nothing.
pub struct Chores<T> {
    queue: Option<Sender<Chore<T>>>,
    results: Receiver<Result<T>>,
    thread: Option<JoinHandle<()>>,
    pending: usize,
}

impl<T: Send + 'static> Default for Chores<T> {
    fn default() -> Self {
        let ((queue, chores), (report, results)) = (mpsc::channel::<Chore<T>>(), mpsc::channel());
        let thread = std::thread::spawn(move || chores.iter().for_each(|chore| drop(report.send(chore()))));
        Self { queue: Some(queue), results, thread: Some(thread), pending: 0 }
    }
}

impl<T> Chores<T> {
    pub fn add(&mut self, chore: impl FnOnce() -> Result<T> + Send + 'static) {
        self.pending += usize::from(self.queue.as_ref().is_some_and(|queue| queue.send(Box::new(chore)).is_ok()));
    }

    /// The results that have come since the last call.
    pub fn done(&mut self) -> Vec<Result<T>> {
        let results: Vec<_> = self.results.try_iter().collect();
        self.pending -= results.len();
        results
    }

    pub fn is_idle(&self) -> bool {
        self.pending == 0
    }
}

impl<T> Drop for Chores<T> {
    fn drop(&mut self) {
        self.queue = None;
        // A chore that panicked has already said so.
        drop(self.thread.take().map(JoinHandle::join));
    }
}
