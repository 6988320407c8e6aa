//! `redoubt edit`: the editor, in a window.

use std::path::PathBuf;

use anyhow::Result;

use super::Verdict;
use crate::author::editor::Draft;
use crate::content::{Folder, Mission};
use crate::view::editor::{Editor, EditorStart};
use crate::view::{self, Go};

/// Draw a map or a mission in a window
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt edit my-map
  redoubt edit duel")]
pub struct Edit {
    /// A mission's folder; a folder to make a new map in; or a shipped map or a pack, to copy
    path: Option<PathBuf>,
}

impl Edit {
    pub fn run(self) -> Result<Verdict> {
        let start = match self.path.as_deref().map(|path| (path, Mission::folder_of(path))) {
            None => EditorStart::new(),
            Some((path, folder)) => match folder? {
                None => EditorStart::in_folder(path),
                Some(Folder::Disk(folder)) => {
                    let draft = Draft::open(&folder)?;
                    return view::run(|app| Ok(Go::push(Editor::new(app, draft)))).map(|()| Verdict::Passed);
                }
                Some(_) => EditorStart::copying(Mission::open(path)?),
            },
        };
        view::run(|_| Ok(Go::push(start))).map(|()| Verdict::Passed)
    }
}
