//! `redoubt export`: a record as plain JSON files, for other tools.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json, to_string_pretty};

use super::Verdict;
use super::arguments::{FileArg, Opened};
use super::info::info_json;
use super::output::{self, Format};
use super::transcript::line_json;
use crate::battle::show_hash;
use crate::content::{Program, Setup};
use crate::files::{Kind, cannot_write};
use crate::record::{Log, Playback};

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

/// An earlier export is known by these two, so they are the first to be given their names.
const MARKERS: [&str; 2] = ["info.json", "hashes.jsonl"];
const NAMES: [&str; 7] = [MARKERS[0], "setup.json", "start.json", "end.json", "orders.jsonl", MARKERS[1], "log.jsonl"];
const KIND: Kind = Kind { name: "part of an export", begins: |start| start.starts_with(b"{") };

impl Export {
    /// No file gets its name until all are written.
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let is_earlier_export = MARKERS.iter().all(|name| self.out.join(name).exists());
        let mut claims = Vec::new();
        for name in NAMES {
            let path = self.out.join(name);
            ensure!(is_earlier_export || !path.exists(), "{} is in the way; choose another folder", path.display());
            // Newest first, so that after a failure the one that made the folder is the last to leave it.
            claims.insert(0, (name, opened.claim(&path, KIND)?));
        }
        for (name, claim) in &mut claims {
            let path = claim.path().to_owned();
            let mut out = BufWriter::new(claim.file());
            let mut put =
                |json: String| writeln!(out, "{}", output::escaped(json)).with_context(|| cannot_write(&path));
            opened.about(write(&opened, name, &mut put))?;
            out.flush().with_context(|| cannot_write(&path))?;
        }
        claims.sort_by_key(|(name, _)| !MARKERS.contains(name));
        for (_, claim) in &mut claims {
            claim.publish()?;
        }
        let folder = self.out.display().to_string();
        self.format
            .print(&json!({"folder": folder, "files": NAMES}), format!("wrote {} in {folder}", NAMES.join(", ")))?;
        Ok(Verdict::Passed)
    }
}

/// Takes a line or a document of JSON.
type Put<'a> = &'a mut dyn FnMut(String) -> Result<()>;

fn write(opened: &Opened, name: &str, put: Put) -> Result<()> {
    let record = &opened.record;
    let state = |tick| anyhow::Ok(Playback::at(record.clone(), tick)?.battle_mut().state());
    match name {
        "info.json" => put(to_string_pretty(&info_json(record))?),
        "setup.json" => put(to_string_pretty(&setup_json(record.setup())?)?),
        "start.json" => put(to_string_pretty(&state(record.start())?)?),
        "end.json" => put(to_string_pretty(&state(record.end())?)?),
        "orders.jsonl" => record.orders().try_for_each(|order| put(serde_json::to_string(order)?)),
        "hashes.jsonl" => record
            .hashes()
            .iter()
            .try_for_each(|at| put(json!({"tick": at.tick, "world": show_hash(at.hash)}).to_string())),
        _ => write_log(opened, put),
    }
}

fn write_log(opened: &Opened, put: Put) -> Result<()> {
    let record = &opened.record;
    let mut log = Log::new(record.clone(), record.start(), record.end(), &[])?;
    let bar = output::progress("exporting", record.end() - record.start());
    while let Some(line) = log.next_line(&|ticks| bar.inc(ticks.into()))? {
        put(line_json(&line).to_string())?;
    }
    drop(bar);
    opened.warn(log.take_warnings());
    Ok(())
}

/// With the seed and each source as text. A source that is not UTF-8 is tagged, as such a string is in a state.
fn setup_json(setup: &Setup) -> Result<Value> {
    let sources = |program: &Program| {
        let text = |bytes: &[u8]| match str::from_utf8(bytes) {
            Ok(text) => json!(text),
            Err(_) => json!({ "$": "bytes", "value": bytes.escape_ascii().to_string() }),
        };
        Value::from_iter(program.files.iter().map(|(path, source)| (path.clone(), text(source))))
    };
    let mut json = serde_json::to_value(setup)?;
    json["seed"] = setup.seed.to_string().into();
    for (name, file) in setup.art.iter() {
        json["art"][name] = show_hash(file.hash).into();
    }
    for (index, script) in setup.scripts.iter().enumerate() {
        json["scripts"][index]["program"]["files"] = sources(&script.program);
    }
    for (name, program) in &setup.ais {
        json["ais"][name]["files"] = sources(program);
    }
    Ok(json)
}
