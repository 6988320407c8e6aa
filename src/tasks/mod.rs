//! Work that goes on beside the frames: on threads, or in a browser, which has none to give, in turns between frames.
//!
//! Long work is `async`, and calls [`pause`] wherever it may be set aside. On a thread no such future is ever pending,
//! so it runs as plain code does.

#[cfg(not(web))]
mod threads;
#[cfg(any(web, test))]
#[cfg_attr(not(web), allow(dead_code))]
mod turns;

#[cfg(not(web))]
use threads as system;
#[cfg(web)]
use turns as system;

pub use system::{Task, beside, both, each, pause, receive, receive_within, sleep, spawn};
#[cfg(web)]
pub use turns::take_turns;

pub trait Finish: Future + Sized {
    /// Does all of it here and now.
    fn finish(self) -> Self::Output {
        system::finish(self)
    }
}

impl<F: Future> Finish for F {}
