//! `redoubt verify`: is each record whole, and does it play exactly as recorded?

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result};
use serde_json::json;

use super::Verdict;
use super::arguments::find;
use super::output::{self, Format};
use crate::record::{self, Record};
use crate::sim::time::clock;

/// Play records from the start, and from every keyframe, against their stored hashes and keyframes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt verify a.replay replays/*.replay")]
pub struct Verify {
    /// Paths, names in the library, or `latest`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Verify {
    pub fn run(self) -> Result<Verdict> {
        let verdicts =
            self.files.iter().map(|file| self.verify(file).unwrap_or_else(|error| self.refuse(file, &error)));
        Ok(verdicts.max().unwrap_or(Verdict::Passed))
    }

    /// JSON has a line for each file, even one that does not open.
    fn refuse(&self, file: &Path, error: &Error) -> Verdict {
        let line = json!({"file": file.to_string_lossy(), "ok": false, "tick": null, "faults": [format!("{error:#}")]});
        if self.format.json {
            // The error below is the one to tell of.
            let _ = output::json(&line);
        }
        output::refuse(error)
    }

    fn verify(&self, file: &Path) -> Result<Verdict> {
        let path = find(file)?;
        let record = Arc::new(Record::open(&path)?);
        let (name, ticks) = (path.display().to_string(), record.end() - record.start());
        let bar = output::progress("verifying", 2 * ticks);
        let faults = record::verify(&record, &|ticks| bar.inc(ticks.into()));
        drop(bar);
        let keyframes = output::count(record.keyframes().len(), "keyframe");
        let hashes = output::count(record.hashes().len(), "hash");
        let text = match &faults[..] {
            [] => format!("{name}: ok, {} with {keyframes} and {hashes}", clock(ticks)),
            faults => format!("{name}: failed\n  {}", faults.join("\n  ")),
        };
        self.format
            .print(&json!({"file": name, "ok": faults.is_empty(), "tick": record.end(), "faults": faults}), text)?;
        if !faults.is_empty() && record.build() != record::build() {
            output::note(format!("{name} was recorded by Redoubt {}; this is {}", record.build(), record::build()));
        }
        Ok(Verdict::passed_if(faults.is_empty()))
    }
}
