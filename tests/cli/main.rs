//! Tests of the `redoubt` binary that need no display, a module for each topic.

#[cfg(feature = "view")]
mod film;
mod layers;
mod library;
mod records;
mod refusals;
mod sandbox;
mod scripts;
