//! `redoubt list`: the library's records.

use anyhow::Result;
use serde_json::{Value, json};

use super::Verdict;
use super::output::{self, Format, size};
use super::transcript::outcome_json;
use crate::record::{Budget, Library, Listing, Status, result_text};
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
        summary.with_mods(),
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
        "mods": summary.map(|summary| &summary.mods),
        "players": summary.map(|summary| &summary.players),
        "start": summary.map(|summary| summary.start),
        "tick": summary.map(|summary| summary.end),
        "outcome": outcome,
        "winner": winner,
        "marks": summary.map(|summary| summary.marks),
        "compact": summary.map(|summary| summary.compact),
    })
}
