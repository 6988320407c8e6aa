//! What the library holds. Only the end of a closed file is read, so a list is quick however long the battles are.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::File;
use std::path::PathBuf;

use rayon::prelude::*;

use super::continuing::Origin;
use super::{Library, names, records_in};
use crate::files;
use crate::record::summary::Closing;
use crate::record::{Record, Summary, result_text};

/// How many of the newest unfinished battles the budget spares.
const SPARED_UNFINISHED: usize = 5;

#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    pub path: PathBuf,
    pub bytes: u64,
    /// It has no name of the player's, and counts against the budget.
    pub is_automatic: bool,
    /// The budget will neither compact nor remove it.
    pub is_protected: bool,
    /// It is automatic and unfinished, and its battle has since gone on in another automatic record.
    pub is_superseded: bool,
    pub status: Status,
    /// `None` only when it is unreadable.
    pub summary: Option<Summary>,
    /// Of an automatic one.
    origin: Option<Origin>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Closed,
    BeingWritten,
    /// Its game was killed. It plays and continues like any other.
    Cut,
    Unreadable(String),
}

impl Library {
    /// Every record, newest first.
    pub fn list(&self) -> Vec<Listing> {
        let named = records_in(&self.folder).map(|path| (path, false));
        let paths: Vec<_> = named.chain(records_in(&self.automatic_folder()).map(|path| (path, true))).collect();
        let mut listings: Vec<Listing> =
            paths.into_par_iter().filter_map(|(path, is_automatic)| Listing::read(path, is_automatic)).collect();
        listings.sort_by_cached_key(|listing| Reverse((listing.date_ms(), listing.name.clone())));
        let automatic = listings.iter_mut().filter(|listing| listing.is_automatic);
        let mut unfinished = 0;
        let mut battles = HashSet::new();
        for (rank, listing) in automatic.enumerate() {
            let has_gone_on = listing.origin.is_some_and(|origin| !battles.insert(origin));
            listing.is_superseded = has_gone_on && listing.is_unfinished() && listing.status != Status::BeingWritten;
            unfinished += usize::from(listing.is_unfinished());
            // The newest is the battle just played, which "Watch replay" needs whatever the budget.
            listing.is_protected |= rank == 0 || (listing.is_unfinished() && unfinished <= SPARED_UNFINISHED);
        }
        listings
    }

    /// What "Continue" offers, newest first: saves, and battles that were quit or killed.
    pub fn saves(&self) -> Vec<Listing> {
        self.list().into_iter().filter(|listing| listing.can_continue() && !listing.is_superseded).collect()
    }
}

impl Listing {
    /// `None` if another game has just removed it.
    pub(super) fn read(path: PathBuf, is_automatic: bool) -> Option<Self> {
        let bytes = path.metadata().ok()?.len();
        let (status, summary) = match File::open(&path).ok().as_ref().and_then(Closing::peek) {
            Some(closing) => (Status::Closed, Some(closing.summary)),
            None => match Record::open(&path) {
                Ok(record) if files::is_busy(&path) => (Status::BeingWritten, Some(record.summary())),
                Ok(record) => (Status::Cut, Some(record.summary())),
                Err(error) => (Status::Unreadable(error.root_cause().to_string()), None),
            },
        };
        // What cannot be read may be a newer release's, and marked.
        let is_kept = summary.as_ref().is_none_or(|summary| summary.marks > 0);
        let is_protected = !is_automatic || is_kept || status == Status::BeingWritten;
        let origin = if is_automatic { Origin::of(&path) } else { None };
        let name = names::of(&path);
        Some(Self { name, path, bytes, is_automatic, is_protected, is_superseded: false, status, summary, origin })
    }

    fn date_ms(&self) -> Option<i64> {
        self.summary.as_ref().map(|summary| summary.date_ms)
    }

    pub fn is_unfinished(&self) -> bool {
        self.summary.as_ref().is_some_and(|summary| summary.outcome.is_none())
    }

    pub fn can_continue(&self) -> bool {
        self.is_unfinished() && self.status != Status::BeingWritten
    }

    /// Reads its PNG from the file, so call it only for the rows on show.
    pub fn picture(&self) -> Option<Vec<u8>> {
        Some(Closing::peek(&File::open(&self.path).ok()?)?.picture.into_vec()).filter(|png| !png.is_empty())
    }

    /// Whether each word of `query` is in its name, mission, players, result or date.
    pub fn matches(&self, query: &str) -> bool {
        let details = self.summary.as_ref().map(|summary| {
            let result = result_text(summary.outcome.as_ref());
            format!(
                "{} {} {} {} {result} {}",
                summary.mission,
                summary.title,
                summary.mods.join(" "),
                summary.sides(),
                summary.date()
            )
        });
        let text = format!("{} {}", self.name, details.unwrap_or_default()).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}
