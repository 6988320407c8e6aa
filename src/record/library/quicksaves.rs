//! The quicksave, and the few before it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::record::{Library, QUICKSAVE};

const EARLIER_KEPT: usize = 4;

impl Library {
    /// Where a new quicksave is written, so that one which fails displaces nothing.
    pub fn new_quicksave_path(&self) -> Result<PathBuf> {
        self.named_path(&format!("{QUICKSAVE}-new"))
    }

    /// Makes `written` the quicksave. Each earlier one goes back a place, and the oldest goes if there is none left.
    pub fn keep_quicksave(&self, written: &Path) -> Result<PathBuf> {
        let mut taken = Vec::new();
        for back in 0..=EARLIER_KEPT {
            let path = self.named_path(&name(back))?;
            if !path.exists() {
                break;
            } else if back == EARLIER_KEPT {
                Self::remove(&path)?;
            } else {
                taken.push(path);
            }
        }
        for (back, path) in taken.iter().enumerate().rev() {
            self.rename(path, &name(back + 1))?;
        }
        self.rename(written, QUICKSAVE)
    }

    /// The newest that the player has not removed or renamed.
    pub fn quicksave(&self) -> Option<PathBuf> {
        (0..=EARLIER_KEPT).filter_map(|back| self.named_path(&name(back)).ok()).find(|path| path.exists())
    }
}

fn name(back: usize) -> String {
    if back == 0 { QUICKSAVE.into() } else { format!("{QUICKSAVE}-{back}-back") }
}
