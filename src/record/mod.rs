//! The `.replay` file: recording a battle, playing it back, seeking, continuing, and the player's library.
//!
//! [`Live`] is a battle being recorded, [`Record`] what it has recorded, and [`Playback`] a cursor in that.
//! docs/file-format.md specifies the bytes.

mod block;
mod columns;
mod contents;
mod deck;
mod edit;
mod encoder;
mod entry;
mod flaw;
mod index;
mod ledger;
mod library;
pub mod limits;
mod live;
mod packing;
mod pieces;
mod playback;
mod reader;
mod recorder;
mod report;
mod share;
mod sink;
mod standpoint;
mod stored;
mod summary;
#[cfg(test)]
pub(crate) mod tests;
mod time;
mod verify;

pub use block::FILE_KIND;
pub use contents::{Record, build};
pub use deck::{Blow, Clock, Deck, LOG_LINES, RECENT_TICKS, SPEEDS, Variables};
pub use entry::{Camera, Chat, Highlight, Input, Mark, StampedOrder, WorldHash};
pub use flaw::Flaw;
pub use index::Index;
pub use library::{Budget, Library, Listing, QUICKSAVE, Status};
pub use live::Live;
pub use packing::decode;
pub use playback::{Desync, Playback};
pub use recorder::Saving;
pub use report::{KeptLine, Log, line_kind, lines, minor_lines};
pub use share::make_dictionary;
pub use standpoint::Standpoint;
pub use stored::{Anchor, StoredKeyframe, check_keyframe, pack_keyframe, unpack_keyframe};
pub use summary::{Summary, result_text, size_text};
pub use time::{Time, moment};
pub use verify::{verify, verify_restores};

/// Told how many more ticks have been played, from any thread. `&|_| ()` ignores them.
pub type Progress<'a> = &'a (dyn Fn(crate::sim::Tick) + Sync);
