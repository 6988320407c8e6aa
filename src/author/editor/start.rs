//! A new folder for the editor to open.

use std::path::Path;

use anyhow::Result;

use super::Draft;
use crate::author::starter;
use crate::content::landscape::Draw;
use crate::content::{Layout, Mission};

pub enum Origin<'a> {
    /// Level ground and two forts.
    Nothing,
    Random(Draw),
    Copy(&'a Mission),
}

const LEVEL: &str = r#"title = "Starter"
edition = 2
palette = "morning"
bounds = { x = [-110, 110], y = [-24, 70] }
ore = [
  [-51, 0], [-47, 0], [47, 0], [51, 0],
]

[[ground]]
points = [
  [-120, -34], [-120, 0], [120, 0], [120, -34],
]

[[slot]]
team = 1
origin = [-32, 0]
zone = { x = [-54, -14], y = [-3, 34] }
plan = "keep"
styles = ["rush", "turtle", "tower", "siege"]

[[slot]]
team = 2
origin = [32, 0]
zone = { x = [14, 54], y = [-3, 34] }
plan = "keep"
styles = ["rush", "turtle", "tower", "siege"]
"#;

/// Nothing that is in the folder already is written over.
pub fn create(origin: Origin, folder: &Path, title: &str) -> Result<Draft> {
    match origin {
        Origin::Nothing => starter::map_of(LEVEL.into(), folder),
        Origin::Random(draw) => starter::map(draw, folder),
        Origin::Copy(original) => starter::copy(original, folder),
    }?;
    let mut draft = Draft::open(folder)?;
    draft.edit(&Layout { title: title.into(), ..draft.layout().clone() })?;
    draft.save()?;
    Draft::open(folder)
}
