//! Lua: the sandbox, the game API, and the capture and restore of state.

pub mod api;
mod chunks;
mod executor;
mod fault;
mod limits;
mod log;
mod metered;
mod native;
mod prelude;
mod spenders;
mod state;
mod vm;
pub mod watch;

pub use fault::Fault;
pub use metered::{Metered, Overrun, unmetered};
pub use native::restart_clock;
pub use prelude::Prelude;
pub use prelude::bindings::{charge, word};
pub use state::{OLD_CODE_MARK, Peek, Renumbering, ScriptState};
pub use vm::{Launch, Modules, Vm};

#[cfg(test)]
mod tests;
