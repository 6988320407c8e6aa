//! The screens that choose what to play or watch.

mod campaign;
mod choices;
mod commanders;
pub mod gallery;
mod library;
mod missions;
mod mods;
mod seats;
mod skirmish;

pub use campaign::CampaignScreen;
pub use commanders::Commanders;
pub use library::LibraryScreen;
pub use missions::Missions;
pub use mods::Mods;
pub use skirmish::Skirmish;
