//! `redoubt export`: a record as plain JSON files, for other tools.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::Verdict;
use super::arguments::{FileArg, Opened};
use super::info::info_json;
use super::output::{self, Format};
use super::transcript::line_json;
use crate::battle::{Line, show_hash};
use crate::record::{self, Log, Playback};

/// Write a record out as plain JSON files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt export a.replay --out a
  redoubt run duel --slot 1=human --seed 1 --orders a/orders.jsonl")]
pub struct Export {
    #[command(flatten)]
    file: FileArg,
    /// The folder for info.json, setup.json, start.json, end.json, orders.jsonl, hashes.jsonl and log.jsonl
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl Export {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let files = opened.about(files(&opened))?;
        let is_earlier_export = self.out.join("info.json").exists() && self.out.join("hashes.jsonl").exists();
        for path in files.iter().map(|(name, _)| self.out.join(name)) {
            opened.protect_from(&path)?;
            ensure!(is_earlier_export || !path.exists(), "{} is in the way; choose another folder", path.display());
        }
        for (name, text) in &files {
            record::replace_file(&self.out.join(name), text.as_bytes())?;
        }
        let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
        let folder = self.out.display().to_string();
        self.format
            .print(&json!({"folder": folder, "files": names}), format!("wrote {} in {folder}", names.join(", ")))?;
        Ok(Verdict::Passed)
    }
}

fn files(opened: &Opened) -> Result<Vec<(&'static str, String)>> {
    let record = &opened.record;
    let state = |tick| document(&Playback::at(record.clone(), tick)?.battle_mut().state());
    let mut setup = serde_json::to_value(record.setup())?;
    setup["seed"] = record.setup().seed.to_string().into();
    let bar = output::progress("exporting", record.end());
    let mut log = Log::new(record.clone(), record.start(), record.end(), &[])?;
    let follow = |line: Line| {
        bar.set_position(line.tick.into());
        line_json(&line)
    };
    let log_lines = log.by_ref().map(|line| line.map(follow)).collect::<Result<Vec<_>>>()?;
    drop(bar);
    opened.warn(log.take_warnings());
    Ok(vec![
        ("info.json", document(&info_json(record))?),
        ("setup.json", document(&setup)?),
        ("start.json", state(record.start())?),
        ("end.json", state(record.end())?),
        ("orders.jsonl", lines(record.orders())?),
        (
            "hashes.jsonl",
            lines(record.hashes().iter().map(|at| json!({"tick": at.tick, "world": show_hash(at.hash)})))?,
        ),
        ("log.jsonl", lines(log_lines)?),
    ])
}

fn document(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

fn lines(values: impl IntoIterator<Item = impl Serialize>) -> Result<String> {
    values.into_iter().map(|value| Ok(serde_json::to_string(&value)? + "\n")).collect()
}
