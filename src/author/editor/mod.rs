//! The editor without its window: a mission's files in memory, the edits to them, and what is wrong with them.

mod disk;
mod draft;
mod forts;
mod handles;
mod lines;
mod patch;
mod problems;
mod sharing;
mod start;
mod surface;
#[cfg(test)]
mod tests;

pub use disk::Spare;
pub use draft::Draft;
pub use forts::Yard;
pub use handles::{Handle, Thing};
pub use problems::{Problem, problems};
pub use start::{Origin, create};
