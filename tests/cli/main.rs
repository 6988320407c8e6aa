//! Tests of the `redoubt` binary that need no display, a module for each topic.

mod records;
mod sandbox;
mod scripts;
