//! The player's records: two folders of files and nothing else, so that games, and people, can share them freely.
//!
//! `replays/automatic` holds every battle played, within a budget. A record with a name, be it a save, a clip or a
//! renamed battle, is in `replays` itself, and only the player removes it.

mod budget;
mod continuing;
mod listing;
mod names;
mod quicksaves;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use budget::Budget;
pub use listing::{Listing, Status};

use super::summary::local_date;
use super::{FILE_KIND, Record};
use crate::content;
use crate::files::{self, Claim, Held};

pub const EXTENSION: &str = "replay";
pub const QUICKSAVE: &str = "quicksave";
const LATEST: &str = "latest";

#[derive(Clone, Debug)]
pub struct Library {
    folder: PathBuf,
}

impl Library {
    /// The one in the data folder. Nothing is made until something is written.
    pub fn open() -> Result<Self> {
        Ok(Self::at(&content::home()?))
    }

    /// The one in the data folder `home`.
    pub fn at(home: &Path) -> Self {
        Self { folder: home.join("replays") }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn automatic_folder(&self) -> PathBuf {
        self.folder.join("automatic")
    }

    /// The name to try first for a new recording.
    pub(super) fn automatic_path(&self, record: &Record) -> PathBuf {
        let date = local_date(record.date_ms, "%Y-%m-%d-%H%M%S");
        self.automatic_folder().join(format!("{date}-{}.{EXTENSION}", names::slug(&record.summary().mission)))
    }

    /// Where a save or a clip called `name` goes. It may exist: names that differ only in case are one name.
    pub fn named_path(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(names::file_name(name)?);
        Ok(named(&self.folder, name).unwrap_or(path))
    }

    /// What a record's file is called in the library, or would be.
    pub fn name_of(path: &Path) -> String {
        names::of(path)
    }

    /// The file that a command's FILE means: a path, a name in the library, or `latest`.
    pub fn find(&self, file: &Path) -> Result<PathBuf> {
        if file.is_file() {
            return Ok(file.to_owned());
        }
        let name = file.to_string_lossy();
        if name.eq_ignore_ascii_case(LATEST) {
            let latest = self.list().into_iter().find(|listing| listing.summary.is_some());
            let empty = || format!("there is no latest record in {}; play a battle first", self.folder.display());
            return latest.map(|listing| listing.path).with_context(empty);
        }
        let stem = name.strip_suffix(&format!(".{EXTENSION}")).unwrap_or(&name);
        let folders = [self.folder.clone(), self.automatic_folder()];
        match [&*name, stem].iter().find_map(|name| folders.iter().find_map(|folder| named(folder, name))) {
            Some(path) => Ok(path),
            None if file.exists() => bail!("{name}: not a plain file; give a .replay file"),
            None => bail!("{name}: no such file, and no record of that name; `redoubt list` shows the library"),
        }
    }

    /// Gives a record of the library a name, which also takes it out of the budget. Returns its new path.
    pub fn rename(&self, path: &Path, name: &str) -> Result<PathBuf> {
        let ours = [self.folder.clone(), self.automatic_folder()].map(|folder| files::resolved(&folder).ok());
        let is_ours = |path: &PathBuf| {
            let parent = path.parent().and_then(|parent| files::resolved(parent).ok());
            parent.is_some() && ours.contains(&parent)
        };
        // A link in the library is one of its records, and a link into the library means one.
        let places = [std::path::absolute(path), files::resolved(path)];
        let path = places.into_iter().flatten().find(is_ours).with_context(|| {
            format!("{}: not in the library; to add it, copy it into {}", path.display(), self.folder.display())
        })?;
        let target = self.folder.join(names::file_name(name)?);
        let _names = self.lock()?;
        let held = Self::hold(&path)?;
        let is_taken = named(&self.folder, name).is_some_and(|other| !files::is_same(&path, &other));
        ensure!(!is_taken, "there is already a record called {name:?}; choose another name, or remove that one");
        held.rename(&target).map(|()| target)
    }

    /// Moves a record in from elsewhere, under its own name if that is allowed and free. Returns its new path.
    pub fn take_in(&self, path: &Path) -> Result<PathBuf> {
        let wanted = self.named_path(&names::of(path)).or_else(|_| self.named_path("Added"))?;
        let target = Claim::numbered(&wanted)?.path().to_owned();
        Self::hold(path)?.rename(&target).map(|()| target)
    }

    /// Deletes a record. It refuses one that is being written, and a file that is plainly something else.
    pub fn remove(path: &Path) -> Result<()> {
        Self::hold(path)?.remove()
    }

    /// What is called a record may be one whose start is damaged.
    fn hold(path: &Path) -> Result<Held<'_>> {
        let held = Held::new(path)?;
        if has_extension(path) { Ok(held) } else { held.of_kind(FILE_KIND) }
    }

    /// Keeps two games from giving out the same name at once.
    fn lock(&self) -> Result<fs::File> {
        let lock = files::lock_file(&self.folder.join(".names.lock"))?;
        // Only one tab of a browser has the library.
        if !cfg!(web) {
            lock.lock().with_context(|| files::cannot_write(&self.folder))?;
        }
        Ok(lock)
    }
}

fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn records_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_in(folder).filter(|path| has_extension(path) && path.is_file())
}

/// The record called `name`, in that very case if there is one.
fn named(folder: &Path, name: &str) -> Option<PathBuf> {
    let (name, lower) = (name.trim(), name.trim().to_lowercase());
    let matches = records_in(folder).filter(|path| names::of(path).to_lowercase() == lower);
    matches.max_by_key(|path| names::of(path) == name)
}
