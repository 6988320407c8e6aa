//! The Lua that runs in every VM before its script.

pub mod bindings;
