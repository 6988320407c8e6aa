//! Tests of the `redoubt` binary that need no display, a module for each topic.

#[cfg(feature = "view")]
mod film;
mod layers;
mod records;
mod sandbox;
mod scripts;
