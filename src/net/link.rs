//! What passes between a peer and whatever carries its messages: whole frames, in order, on numbered links.

use std::time::Duration;

use bytes::Bytes;

use super::Room;
use crate::sim::{Order, Slot, Tick};

/// One connection, counted from 1. A number is never used again.
pub type Link = u64;

#[derive(Clone, Debug)]
pub enum Arrival {
    Opened(Link),
    Frame(Link, Bytes),
    /// Also the answer to a `Dial` that failed.
    Closed(Link, Farewell),
}

#[derive(Clone, Debug)]
pub enum Departure {
    /// Call the host.
    Dial,
    Frame(Link, Bytes),
    /// What was sent before is still delivered, if it can be.
    Close(Link, Farewell),
}

/// Why a link closed.
#[derive(Clone, Debug)]
pub struct Farewell {
    pub reason: String,
    /// Calling again would not help.
    pub is_final: bool,
}

impl Farewell {
    pub fn for_good(reason: impl std::fmt::Display) -> Self {
        Self { reason: format!("{reason:#}"), is_final: true }
    }

    pub fn for_now(reason: impl std::fmt::Display) -> Self {
        Self { reason: format!("{reason:#}"), is_final: false }
    }
}

/// A host or a guest. Times are counted from any fixed moment.
pub trait Peer {
    fn room(&self) -> &Room;

    fn room_mut(&mut self) -> &mut Room;

    fn receive(&mut self, now: Duration, arrival: Arrival);

    /// Plays the ticks that are due. Call it every few milliseconds, after `receive` has had all that arrived.
    fn advance(&mut self, now: Duration);

    fn take_departures(&mut self) -> Vec<Departure>;

    /// Asks for an order to be carried out on tick `at`, or as soon after as it can be.
    fn order(&mut self, slot: Slot, order: Order, at: Tick);

    fn say(&mut self, text: &str);

    /// Moves to a vacant slot, or to the spectators.
    fn sit(&mut self, slot: Option<Slot>);

    /// In a lobby, for its own slot, by the name of the commander's folder.
    fn choose_commander(&mut self, name: Option<&str>);

    fn set_ready(&mut self, is_ready: bool);

    /// Stops on this tick, if the battle lasts so long. A host stops everyone.
    fn stop_at(&mut self, tick: Tick);

    /// Goes now. A host ends the battle for everyone.
    fn leave(&mut self);

    /// It has ended, and nobody needs it any more.
    fn is_done(&self) -> bool;
}
