//! Tools for those who write missions and AIs: starters, checks, tests, hot reload and reruns.

pub mod check;
#[cfg(any(test, feature = "view"))]
pub mod editor;
pub mod lint;
pub mod reference;
pub mod reload;
pub mod rerun;
pub mod starter;
pub mod testing;
