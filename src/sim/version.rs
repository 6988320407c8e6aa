//! Versions of the simulation, and every difference between them. docs/compatibility.md says when to add one.

use serde::{Deserialize, Serialize};

/// What a battle's world does with its orders. A battle keeps the one that it began under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Simulation(pub u32);

/// Something that the world does, and under an earlier simulation did not.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    /// Each round of a volley looks for its own fort's walls. Before, only the order to fire did, so the later rounds
    /// went through a wall that was built meanwhile, or that a guarding gun had swung towards.
    RoundsMeetOwnWalls,
}

impl Simulation {
    pub const FIRST: Self = Self(1);
    /// That of every new battle.
    pub const NEWEST: Self = Self(2);

    pub(super) fn has(self, change: Change) -> bool {
        let since = match change {
            Change::RoundsMeetOwnWalls => 2,
        };
        self.0 >= since
    }
}

/// A Setup that names none is of the first.
impl Default for Simulation {
    fn default() -> Self {
        Self::FIRST
    }
}

impl std::fmt::Display for Simulation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
