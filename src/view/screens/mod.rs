//! The menu, and the screens that lead from it to a battle.

mod backdrop;
pub(super) mod gallery;
mod menu;
mod missions;
mod outcome;
mod preferences;
mod seats;
mod skirmish;

pub(super) use backdrop::Backdrop;
pub use menu::Menu;
pub use outcome::Outcome;
pub use preferences::Preferences;
pub(super) use skirmish::Skirmish;

/// A seed for a new battle, short enough to read out.
pub fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) % 1_000_000
}
