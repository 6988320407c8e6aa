//! `redoubt new`: a starter to edit.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::output::Format;
use crate::author::starter::Starter;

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
        let folder = self.path.display();
        let next = |play: String| format!("wrote {}\n  redoubt play {play}\n  redoubt test {folder}", files.join(", "));
        let text = match self.what {
            Starter::Mission => next(folder.to_string()),
            Starter::Ai => next(format!("duel --slot 2={}", files[0])),
            Starter::Stubs => format!("wrote the editor's stubs in {folder}"),
        };
        self.format.print(&json!({ "files": files }), text).map(|()| Verdict::Passed)
    }
}
