//! Keeps the automatic records within their size budget, and closes those that a crash left open.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Library, Listing, Status, files_in};
use crate::content;
use crate::record::{Record, files};

const MEGABYTE: u64 = 1_000_000;
/// A draft has no lock for an instant after it is made, so only an old one is taken for litter.
const DRAFT_LIFE: Duration = Duration::from_secs(3600);

#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    budget_mb: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { budget_mb: 300 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub used_bytes: u64,
    pub limit_bytes: u64,
}

/// The names of the records that tidying touched.
#[derive(Debug, Default, Serialize)]
pub struct Tidied {
    pub closed: Vec<String>,
    pub compacted: Vec<String>,
    pub removed: Vec<String>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Library {
    /// How much of the budget `listings` use.
    pub fn budget(&self, listings: &[Listing]) -> Result<Budget> {
        let path = self.settings_path();
        let settings: Settings = match fs::read(&path) {
            Ok(bytes) => toml::from_str(&content::text::decode(&bytes))
                .map_err(|error| anyhow::anyhow!("{}; write `budget_mb = 300`", error.message())),
            Err(_) if !path.exists() => Ok(Settings::default()),
            Err(error) => Err(error.into()),
        }
        .with_context(|| path.display().to_string())?;
        let used_bytes = listings.iter().filter(|listing| listing.is_automatic).map(|listing| listing.bytes).sum();
        Ok(Budget { used_bytes, limit_bytes: u64::from(settings.budget_mb) * MEGABYTE })
    }

    /// It takes effect at the next `tidy`.
    pub fn set_budget(&self, budget_mb: u32) -> Result<()> {
        files::replace_file(&self.settings_path(), toml::to_string(&Settings { budget_mb })?.as_bytes())
    }

    fn settings_path(&self) -> PathBuf {
        self.folder.join("library.toml")
    }

    /// Closes crashed records; then, while over budget, compacts the oldest, and only after that removes them.
    /// Compacting plays each battle through, so a game calls this on a thread of its own. It is safe to quit
    /// meanwhile, and it does nothing while another game is at it.
    pub fn tidy(&self) -> Result<Tidied> {
        self.tidy_within(self.budget(&[])?.limit_bytes)
    }

    pub(in crate::record) fn tidy_within(&self, limit_bytes: u64) -> Result<Tidied> {
        let mut tidied = Tidied::default();
        let lock = self.lock_file(".tidy.lock")?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            tidied.warnings.push("another game is tidying the library".to_owned());
            return Ok(tidied);
        }
        self.remove_stale_drafts();
        for listing in self.list().iter().filter(|listing| listing.is_automatic && listing.status == Status::Cut) {
            note(Record::edit(&listing.path, |_| Ok(())), listing, &mut tidied.closed, &mut tidied.warnings);
        }
        let is_full = |listing: &Listing| listing.summary.as_ref().is_some_and(|summary| !summary.compact);
        self.shrink(limit_bytes, is_full, |listing| {
            let compact = |record: &mut Record| record.compact(&|_| ()).map(|compact| *record = compact);
            note(Record::edit(&listing.path, compact), listing, &mut tidied.compacted, &mut tidied.warnings);
        });
        self.shrink(
            limit_bytes,
            |_| true,
            |listing| {
                note(remove_unless_marked(listing), listing, &mut tidied.removed, &mut tidied.warnings);
            },
        );
        Ok(tidied)
    }

    /// Applies `shrink` to the unprotected records that `suits`, oldest first, until all fit.
    fn shrink(&self, limit_bytes: u64, suits: impl Fn(&Listing) -> bool, mut shrink: impl FnMut(&Listing)) {
        let automatic: Vec<Listing> = self.list().into_iter().filter(|listing| listing.is_automatic).collect();
        let mut used_bytes: u64 = automatic.iter().map(|listing| listing.bytes).sum();
        for listing in automatic.iter().rev().filter(|listing| !listing.is_protected && suits(listing)) {
            if used_bytes <= limit_bytes {
                return;
            }
            shrink(listing);
            used_bytes = used_bytes - listing.bytes + listing.path.metadata().map_or(0, |metadata| metadata.len());
        }
    }

    /// What a game that was killed in the middle of a save left behind.
    fn remove_stale_drafts(&self) {
        for path in files_in(&self.folder).chain(files_in(&self.automatic_folder())) {
            let is_draft = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(files::DRAFT_PREFIX));
            let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
            if is_draft && age().is_some_and(|age| age > DRAFT_LIFE) && !files::is_busy(&path) {
                // Litter that will not go is no reason to stop.
                let _ = fs::remove_file(&path);
            }
        }
    }
}

/// Looks again under the lock, as another game may have marked it since it was listed.
fn remove_unless_marked(listing: &Listing) -> Result<()> {
    let _lock = files::hold(&listing.path)?;
    let is_protected = Listing::read(listing.path.clone(), true).is_none_or(|now| now.is_protected);
    anyhow::ensure!(!is_protected, "{} has just been marked, and stays", listing.name);
    fs::remove_file(&listing.path).with_context(|| format!("cannot remove {}", listing.path.display()))
}

fn note(result: Result<()>, listing: &Listing, done: &mut Vec<String>, warnings: &mut Vec<String>) {
    match result {
        Ok(()) => done.push(listing.name.clone()),
        Err(error) => warnings.push(format!("{error:#}")),
    }
}
