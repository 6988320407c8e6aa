//! Tests of the `redoubt` binary that need no display, a module for each topic.

#[cfg(feature = "view")]
mod film;
mod layers;
mod library;
mod records;
mod refusals;
mod guide;
mod missions;
mod rerun;
mod sandbox;
mod scripts;
