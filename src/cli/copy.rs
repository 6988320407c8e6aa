//! `redoubt clip` and `redoubt compact`: a smaller record made from another.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::arguments::{FileArg, SpanArgs};
use super::output::{self, Format, size};
use crate::files::Claim;
use crate::record::{FILE_KIND, Record};
use crate::sim::time::clock;
use crate::tasks::Finish;

/// Copy a stretch of a record into a record of its own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt clip latest --from m1-10 --to m1+5 --out collapse.replay")]
pub struct Clip {
    #[command(flatten)]
    file: FileArg,
    #[command(flatten)]
    span: SpanArgs,
    /// Write the clip here
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl Clip {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let claim = opened.claim(&self.out, FILE_KIND)?;
        let clip = self.span.within(&opened.record).and_then(|(from, to)| opened.record.clip(from, to));
        write(&opened.about(clip)?, claim, self.format)
    }
}

/// Copy a record without its keyframes: far smaller, plays the same, and slower to seek in
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt compact a.replay --out small.replay")]
pub struct Compact {
    #[command(flatten)]
    file: FileArg,
    /// Write the compact record here
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl Compact {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let claim = opened.claim(&self.out, FILE_KIND)?;
        let bar = output::progress("compacting", opened.record.end() - opened.record.start());
        let compact = opened.about(opened.record.compact(&|ticks| bar.inc(ticks.into())).finish())?;
        drop(bar);
        let kept = compact.keyframes().iter().filter(|keyframe| keyframe.anchor.is_none()).count();
        if kept > 0 {
            opened.warn(vec![format!("{kept} keyframes could not be rebuilt, so they are kept; see `redoubt verify`")]);
        }
        write(&compact, claim, self.format)
    }
}

/// Writes `record`, and says so.
pub fn write(record: &Record, claim: Claim, format: Format) -> Result<Verdict> {
    let out = claim.path().to_owned();
    record.write_to(claim)?;
    let (name, bytes) = (out.display().to_string(), out.metadata()?.len());
    format.print(
        &json!({"file": name, "start": record.start(), "tick": record.end(), "bytes": bytes}),
        format!("wrote {name}: {} to {}, {}", clock(record.start()), clock(record.end()), size(bytes)),
    )?;
    Ok(Verdict::Passed)
}
