//! `redoubt music`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::json;

use super::Verdict;
use super::arguments::{FileArg, Opened};
use super::output;
use crate::content::music_style::MusicStyle;
use crate::music::{Chronicle, Format, Piece};
use crate::sim::time::{clock, ticks};
use crate::tasks::Finish;

/// Write a record as a piece of music, in WAV or MIDI
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt music latest --out duel.wav
  redoubt music a.replay --style ambient --out duel.mid")]
pub struct Music {
    #[command(flatten)]
    file: FileArg,
    /// The .wav or .mid file to write
    #[arg(long, value_name = "WAV|MID")]
    out: PathBuf,
    /// chiptune, techno, ambient, one that a mod adds, or a .toml file
    #[arg(long, value_name = "NAME", default_value = MusicStyle::USUAL)]
    style: String,
    #[command(flatten)]
    format: output::Format,
}

impl Music {
    pub fn run(self) -> Result<Verdict> {
        let path = self.out.display().to_string();
        let format = Format::of(&self.out).with_context(|| format!("{path}: --out must end in .wav or .mid"))?;
        let style = MusicStyle::open(&self.style)?;
        let opened = self.file.open()?;
        let claim = opened.claim(&self.out, format.kind())?;
        let piece = compose(&opened, style)?;
        format.write(&piece, claim).finish()?;
        let (style, key, bytes) = (&piece.style, piece.key_name(), self.out.metadata()?.len());
        let facts = json!({
            "path": path, "style": style.name, "key": key, "tempo": style.tempo, "bars": piece.bars(),
            "seconds": piece.seconds(), "notes": piece.notes.len(), "bytes": bytes,
        });
        let length = clock(ticks(piece.seconds() as f32));
        self.format
            .print(&facts, format!("wrote {path}: {length} of {} in {key}, {}", style.name, output::size(bytes)))?;
        Ok(Verdict::Passed)
    }
}

pub fn compose(opened: &Opened, style: MusicStyle) -> Result<Piece> {
    let bar = output::progress("listening", opened.record.end() - opened.record.start());
    let go_on = |ticks: u32| {
        bar.inc(ticks.into());
        Ok(())
    };
    let chronicle = opened.about(Chronicle::of(&opened.record, &go_on).finish())?;
    drop(bar);
    opened.warn(chronicle.warnings.clone());
    Ok(Piece::new(&chronicle, Arc::new(style)))
}
