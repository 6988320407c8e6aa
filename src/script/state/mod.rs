//! A script's state as plain data.
//!
//! When the top level has run, all that it made is given a name and remembered as the baseline. A saved state holds only
//! what differs from that, and is restored by running the top level again and patching the result.

mod baseline;
mod capture;
mod changes;
mod edit;
mod json;
mod outline;
mod paths;
mod peek;
mod relink;
mod restore;
mod rewind;
mod saved;
mod starting;
mod variables;

pub use baseline::Baseline;
pub use capture::capture;
pub use edit::Edit;
pub use outline::outline;
pub use peek::{Peek, peek};
pub use restore::restore;
pub use rewind::rewind;
pub use saved::{Renumbering, ScriptState};
pub use variables::variables;
