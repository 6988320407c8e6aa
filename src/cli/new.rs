//! `redoubt new`: a starter to edit.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::Verdict;
use super::output::{Format, quoted};
use crate::author::starter::{self, Starter};
use crate::content::Mission;

/// Write a working mission, mod or AI, with a test and editor stubs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt new mission my-mission
  redoubt new mod my-mod
  redoubt new mod my-tank --from tank
  redoubt new ai my-ai")]
pub struct New {
    #[arg(ignore_case = true)]
    what: Starter,
    /// The folder to write it in
    path: PathBuf,
    /// Begin with a copy of this mission or mod: a shipped one, a folder or a pack
    #[arg(long, value_name = "NAME|PATH")]
    from: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl New {
    pub fn run(self) -> Result<Verdict> {
        let written = match &self.from {
            Some(name) => starter::copy(&self.original(name)?, &self.path)?,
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
            Starter::Mod => next(format!("duel --mod {folder}")),
            Starter::Ai => next(format!("duel --slot 2={}", quoted(&files[0]))),
            Starter::Stubs => format!("wrote the editor's stubs in {folder}"),
        };
        self.format.print(&json!({ "files": files }), text).map(|()| Verdict::Passed)
    }

    fn original(&self, name: &Path) -> Result<Mission> {
        let original = Mission::open(name)?;
        let (what, word) = if original.is_mod() { (Starter::Mod, "mod") } else { (Starter::Mission, "mission") };
        ensure!(self.what == what, "{} is a {word}; copy it with `redoubt new {word}`", name.display());
        Ok(original)
    }
}
