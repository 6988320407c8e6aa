//! Slots, teams, and the ids of things in the world.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::limits;

/// One of the forts in a battle, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Slot(u8);

/// A side in a battle, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Team(u8);

macro_rules! counted_from_one {
    ($type:ident, $word:literal) => {
        impl $type {
            pub const FIRST: Self = Self(1);

            pub fn new(number: u8) -> Option<Self> {
                (1..=limits::SLOTS as u8).contains(&number).then_some(Self(number))
            }

            pub fn all() -> impl Iterator<Item = Self> {
                (1..=limits::SLOTS as u8).map(Self)
            }

            pub fn number(self) -> u8 {
                self.0
            }
        }

        impl TryFrom<u8> for $type {
            type Error = String;

            fn try_from(number: u8) -> Result<Self, String> {
                Self::new(number).ok_or_else(|| format!("a {} is 1 to {}, not {number}", $word, limits::SLOTS))
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let number = text.trim().parse().ok().and_then(Self::new);
                number.ok_or_else(|| format!("a {} is 1 to {}, not {text:?}", $word, limits::SLOTS))
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}
counted_from_one!(Slot, "slot");
counted_from_one!(Team, "team");

impl Slot {
    pub fn index(self) -> usize {
        usize::from(self.0) - 1
    }
}

/// Who made a thing. Each giver counts its own orders, so what one does never shifts another's ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Giver {
    /// Shots.
    World,
    /// The slot's player, human or AI.
    Player(Slot),
    /// The fort that the slot starts with.
    Start(Slot),
    /// A script that builds for the slot's human player.
    Builder(Slot),
    /// A mission script, by its place among them.
    Mission(u8),
}

impl Giver {
    pub(super) const COUNT: usize = 40 + limits::MISSION_SCRIPTS;

    pub(super) fn index(self) -> usize {
        usize::from(match self {
            Giver::World => 0,
            Giver::Player(slot) => slot.0,
            Giver::Start(slot) => 10 + slot.0,
            Giver::Builder(slot) => 20 + slot.0,
            Giver::Mission(place) => 40 + place,
        })
    }
}

/// Names a joint, strut, device or shot for good. In decimal it reads: order, part (one digit), giver (two).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(pub u64);

impl Id {
    /// The first thing made by a giver's `order`th order.
    pub fn first(giver: Giver, order: u32) -> Self {
        Self(u64::from(order) * 1000 + giver.index() as u64)
    }

    /// The `part`th thing, 0 to 9, made by the same order as this first one.
    pub fn part(self, part: usize) -> Self {
        Self(self.0 + part as u64 * 100)
    }

    pub fn is_from(self, giver: Giver) -> bool {
        self.origin().0 == giver.index()
    }

    /// The giver's index, and which of its orders made this.
    pub(super) fn origin(self) -> (usize, u64) {
        ((self.0 % 100) as usize, self.0 / 1000)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
