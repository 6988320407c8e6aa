//! `redoubt new`: a starter to edit.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::Verdict;
use super::output::{Format, quoted};
use crate::author::starter::{self, Starter};
use crate::content::Mission;
use crate::content::landscape::Draw;

/// Write a working mission, campaign, mod, map or AI, with editor stubs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt new mission my-mission
  redoubt new campaign my-campaign
  redoubt new mod my-mod
  redoubt new mod my-tank --from tank
  redoubt new map my-map --seed 7 --slots 4
  redoubt new ai my-ai")]
pub struct New {
    #[arg(ignore_case = true)]
    what: Starter,
    /// The folder to write it in
    path: PathBuf,
    /// Begin with a copy of this mission or mod: a shipped one, a folder or a pack
    #[arg(long, value_name = "NAME|PATH")]
    from: Option<PathBuf>,
    /// For a map: the ground that `random` has with this seed [default: 1]
    #[arg(long, conflicts_with = "from")]
    seed: Option<u64>,
    /// For a map: how many forts, from 2 to 8 [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=8), conflicts_with = "from")]
    slots: Option<u8>,
    #[command(flatten)]
    format: Format,
}

impl New {
    pub fn run(self) -> Result<Verdict> {
        let is_map = self.what == Starter::Map;
        ensure!(is_map || self.seed.is_none() && self.slots.is_none(), "--seed and --slots are for `redoubt new map`");
        let draw = Draw { seed: self.seed.unwrap_or(1), forts: self.slots.unwrap_or(2).into(), landscape: None };
        let written = match &self.from {
            Some(name) => starter::copy(&self.original(name)?, &self.path)?,
            None if is_map => starter::map(draw, &self.path)?,
            None => self.what.write(&self.path)?,
        };
        let files: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
        // A bare name might be taken for a shipped mission's, or for a flag.
        let is_bare = Mission::passed_over(&self.path).is_some() || self.path.to_string_lossy().starts_with('-');
        let path = if is_bare { Path::new(".").join(&self.path) } else { self.path.clone() };
        let folder = quoted(path.display());
        let next = |play: String| format!("wrote {}\n  redoubt play {play}\n  redoubt test {folder}", files.join(", "));
        let text = match self.what {
            Starter::Mission => next(folder.clone()),
            Starter::Campaign => {
                next(quoted(path.join("landing").display())) + &format!("\n  redoubt install {folder}")
            }
            Starter::Mod => next(format!("duel --mod {folder}")),
            Starter::Map => format!(
                "wrote {}\n  redoubt edit {folder}\n  redoubt play {folder}\n  redoubt check {folder}",
                files[0]
            ),
            Starter::Ai => next(format!("duel --slot 2={}", quoted(&files[0]))),
            Starter::Stubs => format!("wrote the editor's stubs in {folder}"),
        };
        self.format.print(&json!({ "files": files }), text).map(|()| Verdict::Passed)
    }

    fn original(&self, name: &Path) -> Result<Mission> {
        let original = Mission::open(name)?;
        let (what, word) = if original.is_mod() { (Starter::Mod, "mod") } else { (Starter::Mission, "mission") };
        let is_map = self.what == Starter::Map && original.listed().kind == "map";
        ensure!(self.what == what || is_map, "{} is a {word}; copy it with `redoubt new {word}`", name.display());
        Ok(original)
    }
}
