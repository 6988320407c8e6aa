//! Missions, rules, plans and script sources, from the binary or from disk, validated into one `Setup`.

mod added;
pub mod art;
mod assemble;
pub mod campaign;
mod catalogue;
mod document;
mod edition;
mod folder;
mod hush;
mod inspection;
pub mod keys;
pub mod landscape;
#[cfg(any(test, feature = "view"))]
pub mod layout;
mod locating;
mod mission;
mod mission_file;
pub mod music_style;
mod options;
pub mod pack;
pub mod plans;
mod program;
mod reload;
mod request;
pub mod rules;
mod setup;
pub mod shipped;
#[cfg(any(test, feature = "view"))]
mod stage;
#[cfg(test)]
pub(crate) mod tests;
pub mod text;
pub mod tokens;

use std::path::PathBuf;

use anyhow::{Context, Result};

pub use assemble::{Discover, assemble, recast};
pub use campaign::Campaign;
pub use catalogue::{Catalogue, Content, Listed, own_files};
pub(crate) use document::Document;
pub use document::put_toml;
pub use edition::Edition;
pub use folder::{Files, Folder, file_in};
pub(crate) use hush::{are_panics_hushed, hush_panics, unless_it_panics};
pub use inspection::Inspection;
#[cfg(any(test, feature = "view"))]
pub use layout::Layout;
pub use mission::{Mission, MissionSlot};
pub use mission_file::PALETTES;
pub use options::{OptionSpec, OptionValue};
pub use pack::Pack;
pub use program::{API_VERSION, Finder, Program};
pub use reload::{Reloaded, Sources, reload};
pub use request::{LEVELS, Request, STYLES, Who};
#[cfg(any(test, feature = "view"))]
pub use setup::name_device;
pub use setup::{About, Contest, Control, Mod, Player, Script, Setup};
#[cfg(any(test, feature = "view"))]
pub use stage::Stage;

/// The player's data folder. It is not made here, since headless commands write to it only when asked.
pub fn home() -> Result<PathBuf> {
    if let Some(home) = std::env::var_os("REDOUBT_HOME").filter(|home| !home.is_empty()) {
        return Ok(home.into());
    }
    let folders = directories::ProjectDirs::from("", "", "redoubt");
    Ok(folders.context("this system has no data folder; set REDOUBT_HOME to one")?.data_dir().to_owned())
}
