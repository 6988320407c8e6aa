//! The commands that look after the library: `rename`, `remove`, `mark` and `tidy`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::Verdict;
use super::arguments::{FileArg, find};
use super::output::{self, Format};
use crate::record::{self, Library, Record, Time, moment};
use crate::sim::limits::TEXT_BYTES;
use crate::tasks::Finish;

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
    /// What to call it [default: what a mark on that tick is called already]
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
                let tick = at.within(record)?;
                let earlier = record.marks().iter().find(|mark| mark.tick == tick).map(|mark| mark.text.clone());
                record.add_mark(record::Mark { tick, text: self.text.or(earlier).unwrap_or_default() });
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
        if let Some(megabytes) = self.budget {
            library.set_budget(megabytes)?;
        }
        let tidied = library.tidy().finish()?;
        output::warn_each(&tidied.warnings);
        let (closed, compacted, removed) = (tidied.closed.len(), tidied.compacted.len(), tidied.removed.len());
        self.format
            .print(&tidied, format!("closed {closed} after a crash, compacted {compacted}, removed {removed}"))?;
        Ok(Verdict::Passed)
    }
}
