//! Keeps the automatic records within their size budget, and closes those that a crash left open.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Library, Listing, Status};
use crate::content::text;
use crate::files::{self, Claim, Held};
use crate::record::{FILE_KIND, Record};
use crate::tasks;

const MEGABYTE: u64 = 1_000_000;

#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    budget_mb: u32,
}

impl Default for Settings {
    fn default() -> Self {
        // A browser holds them all in memory.
        Self { budget_mb: if cfg!(web) { 50 } else { 300 } }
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
    /// Those that a step failed on.
    #[serde(skip)]
    failed: Vec<PathBuf>,
}

impl Library {
    /// How much of the budget `listings` use.
    pub fn budget(&self, listings: &[Listing]) -> Result<Budget> {
        let path = self.settings_path();
        let settings: Settings = match fs::read(&path) {
            Ok(bytes) => toml::from_str(&text::decode(&bytes))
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
        files::write(&self.settings_path(), text::SETTINGS_KIND, toml::to_string(&Settings { budget_mb })?.as_bytes())
    }

    fn settings_path(&self) -> PathBuf {
        self.folder.join("library.toml")
    }

    /// Closes crashed records; then, while over budget, compacts the oldest, and only after that removes them.
    /// Compacting plays each battle through, so a game calls this in a task of its own. It is safe to quit
    /// meanwhile, and it does nothing while another game is at it. A record that a step fails on is left as it is, and
    /// is not counted, so that no other pays for the failure.
    pub async fn tidy(&self) -> Result<Tidied> {
        self.tidy_within(self.budget(&[])?.limit_bytes).await
    }

    pub(in crate::record) async fn tidy_within(&self, limit_bytes: u64) -> Result<Tidied> {
        let mut tidied = Tidied::default();
        let lock = files::lock_file(&self.folder.join(".tidy.lock"))?;
        if !files::try_lock(&lock) {
            tidied.warnings.push("another game is tidying the library".to_owned());
            return Ok(tidied);
        }
        files::remove_abandoned_drafts(&self.folder);
        files::remove_abandoned_drafts(&self.automatic_folder());
        for listing in self.list().iter().filter(|listing| listing.is_automatic && listing.status == Status::Cut) {
            tidied.take(Step::Close, listing).await;
        }
        self.shrink(limit_bytes, Step::Compact, &mut tidied).await;
        self.shrink(limit_bytes, Step::Remove, &mut tidied).await;
        Ok(tidied)
    }

    /// Takes `step` on the unprotected records, oldest first, until all fit.
    async fn shrink(&self, limit_bytes: u64, step: Step, tidied: &mut Tidied) {
        let is_counted = |listing: &Listing| listing.is_automatic && !tidied.failed.contains(&listing.path);
        let counted: Vec<Listing> = self.list().into_iter().filter(is_counted).collect();
        let mut used_bytes: u64 = counted.iter().map(|listing| listing.bytes).sum();
        for listing in counted.iter().rev().filter(|listing| !listing.is_protected) {
            if used_bytes <= limit_bytes {
                return;
            }
            used_bytes -= listing.bytes;
            if tidied.take(step, listing).await {
                used_bytes += listing.path.metadata().map_or(0, |metadata| metadata.len());
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Step {
    Close,
    Compact,
    Remove,
}

impl Tidied {
    /// False if it failed.
    async fn take(&mut self, step: Step, listing: &Listing) -> bool {
        tasks::pause().await;
        let (is_changed, done) = match step {
            Step::Close => (Record::edit(&listing.path, |_| Ok(())).map(|()| true), &mut self.closed),
            Step::Compact => (compact(listing).await, &mut self.compacted),
            Step::Remove => (remove(listing), &mut self.removed),
        };
        match is_changed {
            Ok(true) => done.push(listing.name.clone()),
            Ok(false) => {}
            Err(error) => {
                self.warnings.push(format!("{error:#}"));
                self.failed.push(listing.path.clone());
                return false;
            }
        }
        true
    }
}

/// The record is locked only once it has been played through, so that it can be marked meanwhile.
async fn compact(listing: &Listing) -> Result<bool> {
    if listing.summary.as_ref().is_none_or(|summary| summary.compact) || is_spared(listing) {
        return Ok(false);
    }
    let compact =
        Record::open_to_change(&listing.path)?.compact(&|_| ()).await.with_context(|| listing.name.clone())?;
    let claim = Claim::to_change(&listing.path, FILE_KIND)?;
    if is_spared(listing) {
        return Ok(false);
    }
    compact.write_to(claim).map(|()| true)
}

fn remove(listing: &Listing) -> Result<bool> {
    let held = Held::new(&listing.path)?;
    if is_spared(listing) { Ok(false) } else { held.remove().map(|()| true) }
}

/// Whether it has changed since it was listed, as a mark changes it; or is read-only, or a link to a file elsewhere.
fn is_spared(listing: &Listing) -> bool {
    let is_as_listed = |now: Listing| !now.is_protected && now.bytes == listing.bytes;
    let is_plain = |metadata: fs::Metadata| metadata.is_file() && !files::is_read_only(&metadata);
    !listing.path.symlink_metadata().is_ok_and(is_plain)
        || !Listing::read(listing.path.clone(), true).is_some_and(is_as_listed)
}
