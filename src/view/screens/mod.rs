//! The menu, and the screens that lead from it to a battle.

mod backdrop;
mod menu;

pub(super) use backdrop::Backdrop;
pub use menu::Menu;

/// A seed for a new battle, short enough to read out.
pub fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) % 1_000_000
}
