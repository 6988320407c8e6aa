//! Redoubt: a fort-building artillery game whose AI and missions run in Lua.
//!
//! The library runs a battle, seeks in its record, and continues it from any tick:
//!
//! ```
//! use redoubt::{Replay, Setup};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("duel.replay");
//! let mut battle = Setup::new("duel", 1).slot(1, "hard").slot(2, "easy").start()?;
//! battle.play_to(60 * 60);
//! battle.save(&path)?;
//!
//! let mut replay = Replay::open(&path)?;
//! replay.seek(25 * 60)?;
//! println!("{}", replay.state()["scripts"]["ai1"]["data"]["goal"]);
//!
//! let mut continued = replay.resume()?;
//! continued.play_to(60 * 60);
//! assert_eq!(continued.state()["hash"], battle.state()["hash"]);
//! # Ok(())
//! # }
//! ```

// Much of what the inner layers offer is there for the window, or for the commands.
#![cfg_attr(any(web, not(feature = "view")), allow(dead_code, unused_imports))]

// Each layer imports only those declared before it.
mod sim;

mod tasks;

mod files;

mod content;

mod script;

mod battle;

mod record;

mod player;

mod music;

mod author;

mod debug;

mod balance;

#[cfg(not(web))]
mod net;

#[cfg(feature = "view")]
mod view;

mod bench;

#[cfg(not(web))]
mod cli;

#[cfg(web)]
mod web;

mod public;

#[cfg(not(web))]
pub use cli::main;
pub use public::{Battle, Error, Outcome, Replay, Setup};
#[cfg(web)]
pub use web::main;
