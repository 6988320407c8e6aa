//! Playing a record's scripts again, line by line: the debugger, `why` and the profiler.
//!
//! Nothing is ever paused. A stop is a [`Position`](crate::script::watch::Position), and each question about it plays
//! that one tick again, so going back is the same as going on.

pub mod adapter;
mod breakpoints;
mod debugger;
mod profile;
mod replayer;
mod search;
mod sources;
mod speedscope;
#[cfg(test)]
mod tests;
mod why;

pub use debugger::{Debugger, Listener, Motion, Thread};
pub use profile::Profile;
pub use why::{Write, why};
