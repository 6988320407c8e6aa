//! A battle as a piece of music. docs/music.md tells what is made of what.
//!
//! A record is played into a `Chronicle`, which `form` cuts into bars. The `Composer` writes the notes of one bar at a
//! time, for a piece or for a live battle, and the `Performer` makes samples of them.

mod chronicle;
mod composer;
mod files;
mod form;
mod harmony;
mod live;
mod mastering;
mod performer;
mod score;
#[cfg(test)]
mod tests;
mod theme;
mod voice;

pub use chronicle::Chronicle;
pub use files::Format;
pub use form::Piece;
pub use live::Accompanist;
pub use mastering::{SAMPLE_RATE, master};
pub use performer::Performer;
pub use score::Note;
