//! `redoubt new`: a starter to edit.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::output::{Format, quoted};
use crate::author::starter::Starter;
use crate::content::Mission;

/// Write a working mission or AI, with a test and editor stubs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt new mission my-mission
  redoubt new ai my-ai")]
pub struct New {
    #[arg(ignore_case = true)]
    what: Starter,
    /// The folder to write it in
    path: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl New {
    pub fn run(self) -> Result<Verdict> {
        let files: Vec<String> = self.what.write(&self.path)?.iter().map(|path| path.display().to_string()).collect();
        // A bare name might be taken for a shipped mission's, or for a flag.
        let is_bare = Mission::passed_over(&self.path).is_some() || self.path.to_string_lossy().starts_with('-');
        let path = if is_bare { Path::new(".").join(&self.path) } else { self.path.clone() };
        let folder = quoted(path.display());
        let next = |play: String| format!("wrote {}\n  redoubt play {play}\n  redoubt test {folder}", files.join(", "));
        let text = match self.what {
            Starter::Mission => next(folder.clone()),
            Starter::Ai => next(format!("duel --slot 2={}", quoted(&files[0]))),
            Starter::Stubs => format!("wrote the editor's stubs in {folder}"),
        };
        self.format.print(&json!({ "files": files }), text).map(|()| Verdict::Passed)
    }
}
