//! Each task has a thread, which blocks where it has to wait.

use std::pin::pin;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::task::{Context, Poll, Waker};
pub use std::thread::sleep;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

/// Dropping it lets the work go on.
pub struct Task<T>(JoinHandle<T>);

impl<T> Task<T> {
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for it. `None` if it panicked, which it has said.
    pub fn join(self) -> Option<T> {
        self.0.join().ok()
    }
}

pub fn spawn<T: Send + 'static>(work: impl AsyncFnOnce() -> T + Send + 'static) -> Task<T> {
    Task(thread::spawn(move || finish(work())))
}

pub(super) fn finish<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("all that a task can await blocks its thread"),
    }
}

/// No lock or borrow that another task may want is to be held over it.
pub async fn pause() {}

/// `None` once every sender has gone.
pub async fn receive<T>(inbox: &Receiver<T>) -> Option<T> {
    inbox.recv().ok()
}

pub async fn receive_within<T>(inbox: &Receiver<T>, time: Duration) -> Result<T, RecvTimeoutError> {
    inbox.recv_timeout(time)
}

/// The results in order, made on all cores.
pub async fn each<I: Sync, T: Send>(items: &[I], work: impl AsyncFn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
    items.par_iter().with_max_len(1).map(|item| finish(work(item))).collect()
}

pub async fn both<A: Send, B: Send>(
    one: impl AsyncFnOnce() -> A + Send,
    other: impl AsyncFnOnce() -> B + Send,
) -> (A, B) {
    rayon::join(|| finish(one()), || finish(other()))
}

/// Does `there` on a thread of its own while this one does `here`. It never waits for a busy pool, as [`both`] may.
pub fn beside<A: Send, B>(there: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let there = scope.spawn(there);
        let here = here();
        (there.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), here)
    })
}
