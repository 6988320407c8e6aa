//! The ways in which a record that opens can still fall short of whole.

use std::fmt;

use super::moment;
use crate::sim::Tick;

#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    /// It has no closing block yet, and a game holds its lock.
    BeingWritten { end: Tick },
    /// It has no closing block.
    Cut { end: Tick },
    /// Some bytes fail their checksums. That costs no play unless a `Lost` says so.
    Damaged { first_offset: usize, places: usize },
    /// Orders or an anchor are missing. Playback jumps to `to`, or ends here if there is none.
    Lost { from: Tick, to: Option<Tick> },
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::BeingWritten { end } => write!(f, "still being written; so far it plays to {}", moment(end)),
            Self::Cut { end } => {
                write!(f, "cut short, as when a game is killed or a copy is unfinished; it plays to {}", moment(end))
            }
            Self::Damaged { first_offset, places: 1 } => write!(f, "damaged at byte {first_offset}"),
            Self::Damaged { first_offset, places } => write!(f, "damaged in {places} places, from byte {first_offset}"),
            Self::Lost { from, to: Some(to) } => write!(f, "{} to {} is lost", moment(from), moment(to)),
            Self::Lost { from, to: None } => write!(f, "all after {} is lost", moment(from)),
        }
    }
}
