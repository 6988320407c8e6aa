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
    /// went through a wall that was built meanwhile, or that a guarding gun had swung towards. A round also went through
    /// a wall that was built just after it left, or that stood within a tick's flight past the muzzle's clearance.
    RoundsMeetOwnWalls,
    /// A strut serves as its old material until the new one is finished. Before, the new one served at once, so a
    /// conversion that was taken back had put out a fire, shut a door or let a shot out, for nothing.
    OldMaterialServes,
    /// Damage comes off the refund for an unfinished piece, and no refund lifts a stock over its cap.
    RefundsAreFair,
    /// An unfinished strut between two joints that are still propped up stops nothing. Before, one could be hung
    /// in the air before each shot, for next to nothing.
    ScaffoldingStopsNothing,
    /// A repair that cannot be paid for does not put out a fire.
    DousingNeedsStock,
    /// A repair that a mission grants is free and done at once. Before, it was a player's.
    GrantedRepairIsInstant,
    /// A rule that is too small to work with counts as the least that works, and a shot never strikes its own gun
    /// on the way out, however small the muzzle's clearance.
    LeastRulesWork,
    /// A strut that hangs by one end drops. Before, it hung for ever.
    DanglingStrutsDrop,
    /// A device slides off a floor that tips, and is harmed by the whole height that it falls, with its floor or
    /// without. Before, only its speed on landing counted, and only once its floor was gone.
    DevicesTipAndFall,
    /// Blame says whose device exploded, and whose shot a shield turned back.
    BlameNamesOwner,
    /// A joint takes its last strut, and a fort its last joints. Before, they were refused a little short of the limit.
    LimitsAreReached,
    /// The log says what a refused order was, and where a script gave it or a power.
    RefusalsAreExplained,
    /// Events say which shot they are about.
    EventsNameShots,
    /// A device that a mission makes is announced, so that the mod whose kind it is hears of it.
    SpawnsAreAnnounced,
    /// A fort has a queue of orders.
    OrdersCanWait,
}

impl Simulation {
    pub const FIRST: Self = Self(1);
    /// That of every new battle.
    pub const NEWEST: Self = Self(2);

    #[inline]
    pub(super) fn has(self, change: Change) -> bool {
        let since = match change {
            Change::RoundsMeetOwnWalls
            | Change::OldMaterialServes
            | Change::RefundsAreFair
            | Change::ScaffoldingStopsNothing
            | Change::DousingNeedsStock
            | Change::GrantedRepairIsInstant
            | Change::LeastRulesWork
            | Change::DanglingStrutsDrop
            | Change::DevicesTipAndFall
            | Change::BlameNamesOwner
            | Change::LimitsAreReached
            | Change::RefusalsAreExplained
            | Change::EventsNameShots
            | Change::SpawnsAreAnnounced
            | Change::OrdersCanWait => 2,
        };
        self.0 >= since
    }

    /// Whether scripts log their own refused orders and powers.
    pub fn explains_refusals(self) -> bool {
        self.has(Change::RefusalsAreExplained)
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
