//! The game with no command, as a file manager starts it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::CommandFactory;

use super::arguments::Opened;
use super::{Cli, Verdict};
use crate::content::Pack;
use crate::record::Record;

/// Whether the only argument is a file to open. The name of a command never is.
pub fn is_meant(only: &Path) -> bool {
    let is_command = only == "help" || Cli::command().find_subcommand(only).is_some();
    let is_flag = only.as_os_str().as_encoded_bytes().starts_with(b"-");
    !is_command && !is_flag && (only.is_file() || only.extension().is_some())
}

pub fn open(file: Option<PathBuf>) -> Result<Verdict> {
    let file = match file {
        Some(file) if Record::is_at(&file) => Some(Opened::new(&file)?.path),
        Some(file) => {
            ensure!(file.exists(), "{}: no such file, and no command of that name", file.display());
            ensure!(Pack::is_at(&file), "{} is neither a record nor a pack", file.display());
            Some(file)
        }
        None => None,
    };
    window(file).map(|()| Verdict::Passed)
}

#[cfg(feature = "view")]
fn window(file: Option<PathBuf>) -> Result<()> {
    use crate::view::{self, Go};
    view::run(|app| Ok(view::open(app, None, file.into_iter().collect()).unwrap_or(Go::Menu)))
}

#[cfg(not(feature = "view"))]
fn window(_: Option<PathBuf>) -> Result<()> {
    anyhow::bail!("this build has no window; `redoubt run` plays a battle headless, and `--help` lists the commands")
}
