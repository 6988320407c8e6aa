//! Tests of the `redoubt` binary that need no display, a module for each topic.

mod ai;
mod architect;
mod campaigns;
mod contest;
mod debugging;
mod editions;
mod files;
#[cfg(feature = "view")]
mod film;
mod fixtures;
mod goldens;
mod guide;
mod layers;
mod library;
mod limits;
mod links;
mod missions;
mod mistakes;
mod mods;
mod music;
mod online;
mod packs;
mod records;
mod refusals;
mod rerun;
mod sandbox;
mod scripts;
mod tasks;
mod testing;
#[cfg(feature = "view")]
mod window;
mod world;
