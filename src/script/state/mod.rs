//! A script's state as plain data.
//!
//! When the top level has run, all that it made is given a name and remembered as the baseline. A saved state holds only
//! what differs from that, and is restored by running the top level again and patching the result.

mod baseline;
mod capture;
mod census;
mod changes;
mod context;
mod disturbed;
mod edit;
mod json;
mod old_code;
mod outline;
mod paths;
mod peek;
mod relink;
mod restore;
mod rewind;
mod saved;
mod starting;
mod variables;
mod waiting;

pub use baseline::Baseline;
pub use capture::capture;
pub use context::Context;
pub use edit::Edit;
pub use json::{key as json_key, render_one};
pub use old_code::{MARK as OLD_CODE_MARK, Outdated};
pub use outline::outline;
pub use paths::is_identifier;
pub use peek::{Peek, peek, route};
pub use restore::{Restored, restore};
pub use rewind::rewind;
#[cfg(test)]
pub use saved::Saved;
pub use saved::{Renumbering, ScriptState};
pub use variables::variables;
pub use waiting::{Function, Reader};
