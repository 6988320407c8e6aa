//! Redoubt: a fort-building artillery game whose AI and missions run in Lua.
//!
//! Each layer imports only those declared before it.

pub mod sim;

pub mod content;

pub mod script;

pub mod battle;

pub mod record;

pub mod tools;

pub mod net;

#[cfg(feature = "view")]
pub mod view;

pub mod cli;
