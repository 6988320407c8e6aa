//! The commands that look after the library: `list`, `rename`, `remove`, `mark` and `tidy`.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Verdict;
use super::arguments::{FileArg, find};
use super::output::{self, Format, size};
use super::transcript::outcome_json;
use crate::record::{self, Budget, Library, Listing, Record, Status, Time, moment, result_text};
use crate::sim::limits::TEXT_BYTES;
use crate::sim::time::clock;

/// List the library's records, newest first, and its size budget
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  redoubt list\n  redoubt list siege unfinished")]
pub struct List {
    /// Only records with all these words in their name, mission, players, result or date
    words: Vec<String>,
    #[command(flatten)]
    format: Format,
}

impl List {
    pub fn run(self) -> Result<Verdict> {
        let library = Library::open()?;
        let mut listings = library.list();
        let Budget { used_bytes, limit_bytes } = library.budget(&listings)?;
        listings.retain(|listing| listing.matches(&self.words.join(" ")));
        let folder = library.folder().display().to_string();
        if self.format.json {
            let records: Vec<Value> = listings.iter().map(listing_json).collect();
            let budget = json!({"used": used_bytes, "limit": limit_bytes});
            output::json(&json!({"folder": folder, "records": records, "budget": budget}))?;
            return Ok(Verdict::Passed);
        }
        if !listings.is_empty() {
            let head = ["NAME", "DATE", "MISSION", "PLAYERS", "RESULT", "LENGTH", "SIZE", "NOTES"].map(String::from);
            output::say(output::table(&Vec::from_iter([head.into()].into_iter().chain(listings.iter().map(row)))))?;
        }
        let count = output::count(listings.len(), "record");
        let (used, limit) = (size(used_bytes), size(limit_bytes));
        output::say(format!("{count} in {folder}; automatic records use {used} of a budget of {limit}"))?;
        Ok(Verdict::Passed)
    }
}

fn row(listing: &Listing) -> Vec<String> {
    let Some(summary) = &listing.summary else { return vec![listing.name.clone(), status_text(&listing.status)] };
    let notes = [
        (listing.status != Status::Closed).then(|| status_text(&listing.status)),
        (summary.marks > 0).then(|| output::count(summary.marks, "mark")),
        summary.compact.then(|| "compact".to_owned()),
        listing.is_protected.then(|| "kept".to_owned()),
    ];
    vec![
        listing.name.clone(),
        summary.date(),
        summary.mission.clone(),
        summary.sides(),
        result_text(summary.outcome.as_ref()),
        clock(summary.length()),
        size(listing.bytes),
        Vec::from_iter(notes.into_iter().flatten()).join(", "),
    ]
}

fn status_text(status: &Status) -> String {
    match status {
        Status::Closed => "closed".to_owned(),
        Status::BeingWritten => "being written".to_owned(),
        Status::Cut => "cut short".to_owned(),
        Status::Unreadable(cause) => format!("unreadable: {cause}"),
    }
}

fn listing_json(listing: &Listing) -> Value {
    let summary = listing.summary.as_ref();
    let (outcome, winner) = summary.map(|summary| outcome_json(summary.outcome.as_ref())).unzip();
    json!({
        "name": listing.name,
        "file": listing.path.display().to_string(),
        "bytes": listing.bytes,
        "automatic": listing.is_automatic,
        "protected": listing.is_protected,
        "status": status_text(&listing.status),
        "date": summary.map(|summary| summary.timestamp().to_string()),
        "mission": summary.map(|summary| &summary.mission),
        "players": summary.map(|summary| &summary.players),
        "start": summary.map(|summary| summary.start),
        "tick": summary.map(|summary| summary.end),
        "outcome": outcome,
        "winner": winner,
        "marks": summary.map(|summary| summary.marks),
        "compact": summary.map(|summary| summary.compact),
    })
}

/// Name a record of the library, which keeps it for good
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt rename latest \"First win on hard\"")]
pub struct Rename {
    #[command(flatten)]
    file: FileArg,
    /// Its new name
    name: String,
    #[command(flatten)]
    format: Format,
}

impl Rename {
    pub fn run(self) -> Result<Verdict> {
        let path = Library::open()?.rename(&find(&self.file.file)?, &self.name)?.display().to_string();
        self.format.print(&json!({"name": self.name.trim(), "file": path}), format!("renamed to {path}"))?;
        Ok(Verdict::Passed)
    }
}

/// Delete a record
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt remove quicksave")]
pub struct Remove {
    #[command(flatten)]
    file: FileArg,
    #[command(flatten)]
    format: Format,
}

impl Remove {
    pub fn run(self) -> Result<Verdict> {
        let path = find(&self.file.file)?;
        Library::remove(&path)?;
        let path = path.display().to_string();
        self.format.print(&json!({"removed": path}), format!("removed {path}"))?;
        Ok(Verdict::Passed)
    }
}

/// Mark a moment of a record, or release a mark. The budget spares a marked record
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt mark latest --at 1:30 --text \"the tower falls\"
  redoubt mark latest --release m1")]
pub struct Mark {
    #[command(flatten)]
    file: FileArg,
    /// The moment to mark: 90 (seconds), 1:30, t5400 (a tick), or end
    #[arg(long, value_name = "TIME", required_unless_present = "release")]
    at: Option<Time>,
    /// What to call it
    #[arg(long, requires = "at")]
    text: Option<String>,
    /// The mark to release, such as m1
    #[arg(long, value_name = "MARK", conflicts_with = "at")]
    release: Option<Time>,
    #[command(flatten)]
    format: Format,
}

impl Mark {
    pub fn run(self) -> Result<Verdict> {
        let mut marks = Vec::new();
        Record::edit(&find(&self.file.file)?, |record| {
            if let Some(at) = self.at {
                let is_short = self.text.as_ref().is_none_or(|text| text.len() <= TEXT_BYTES);
                ensure!(is_short, "a mark's text is limited to {TEXT_BYTES} bytes");
                record.add_mark(record::Mark { tick: at.within(record)?, text: self.text.unwrap_or_default() });
            }
            if let Some(tick) = self.release.map(|mark| mark.tick(record)).transpose()? {
                ensure!(record.marks().iter().any(|mark| mark.tick == tick), "there is no mark at {}", moment(tick));
                record.release_mark(tick);
            }
            marks = record.marks().to_vec();
            Ok(())
        })?;
        let row =
            |(mark, number): (&record::Mark, usize)| vec![format!("m{number}"), moment(mark.tick), mark.text.clone()];
        let rows: Vec<_> = marks.iter().zip(1..).map(row).collect();
        let text = if rows.is_empty() { "no marks are left".to_owned() } else { output::table(&rows) };
        self.format.print(&json!({"marks": marks}), text)?;
        Ok(Verdict::Passed)
    }
}

/// Bring the automatic records within their budget now, as the game does by itself
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt tidy --budget 1000")]
pub struct Tidy {
    /// First set the budget, in megabytes; it starts at 300
    #[arg(long, value_name = "MB")]
    budget: Option<u32>,
    #[command(flatten)]
    format: Format,
}

impl Tidy {
    pub fn run(self) -> Result<Verdict> {
        let library = Library::open()?;
        self.budget.into_iter().try_for_each(|megabytes| library.set_budget(megabytes))?;
        let tidied = library.tidy()?;
        tidied.warnings.iter().for_each(output::warn);
        let (closed, compacted, removed) = (tidied.closed.len(), tidied.compacted.len(), tidied.removed.len());
        self.format
            .print(&tidied, format!("closed {closed} after a crash, compacted {compacted}, removed {removed}"))?;
        Ok(Verdict::Passed)
    }
}
