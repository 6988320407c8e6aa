//! Online battles. The host puts everyone's orders into ticks, and every peer runs and records the same battle.
//!
//! [`Host`] and [`Guest`] are the protocol, as state machines with no socket and no clock. A [`Session`] joins one
//! to QUIC and to real time, and is all that a window or a command needs. docs/online.md describes the whole.

mod allowance;
mod guest;
mod host;
mod invite;
pub mod limits;
mod link;
mod message;
mod quic;
mod room;
mod session;
#[cfg(test)]
mod tests;

pub use guest::Guest;
pub use host::{Host, Opening};
pub use invite::{Invite, PORT, listening_address};
pub use link::Peer;
pub use message::SeatRequest;
pub use room::{Ending, Member, Room};
pub use session::{Knock, Session};
