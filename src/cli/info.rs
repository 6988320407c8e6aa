//! `redoubt info`: what a record holds, without playing it.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Verdict;
use super::arguments::FileArg;
use super::output::{self, Format, size};
use super::transcript::{outcome_json, result_with_reason};
use crate::content::Mod;
use crate::record::{self, Record, moment};
use crate::sim::TICKS_PER_SECOND;
use crate::sim::time::clock;

/// Show a record's setup, length, result, marks and bytes by kind
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt info latest")]
pub struct Info {
    #[command(flatten)]
    file: FileArg,
    #[command(flatten)]
    format: Format,
}

impl Info {
    pub fn run(self) -> Result<Verdict> {
        let record = self.file.open()?.record;
        self.format.print(&info_json(&record), output::table(&rows(&record)))?;
        Ok(Verdict::Passed)
    }
}

pub fn info_json(record: &Record) -> Value {
    let summary = record.summary();
    let (outcome, winner) = outcome_json(record.outcome());
    let anchor =
        |at: &&record::StoredKeyframe| json!({"tick": at.tick, "reason": at.anchor.as_ref().map(|why| &why.reason)});
    json!({
        "tick": record.end(),
        "outcome": outcome,
        "winner": winner,
        "seed": record.setup().seed.to_string(),
        "keyframes": record.keyframes().iter().map(|keyframe| keyframe.tick).collect::<Vec<_>>(),
        "start": record.start(),
        "reason": record.outcome().map(|outcome| &outcome.reason),
        "mission": summary.mission,
        "title": summary.title,
        "players": summary.players,
        "date": summary.timestamp().to_string(),
        "build": record.build(),
        "simulation": record.setup().simulation,
        "edition": record.setup().edition,
        "mods": Vec::from_iter(record.setup().mods.iter().map(mod_json)),
        "compact": summary.compact,
        "orders": record.orders().count(),
        "anchors": record.anchors().iter().map(anchor).collect::<Vec<_>>(),
        "marks": record.marks(),
        "bytes": record.bytes_by_kind().iter().map(|&(kind, bytes)| (kind.into(), bytes.into())).collect::<Map<_, _>>(),
        "flaws": record.flaws().iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}

fn mod_json(added: &Mod) -> Value {
    json!({ "name": added.name, "title": added.title, "version": added.version, "slot": added.commands })
}

fn rows(record: &Record) -> Vec<Vec<String>> {
    let summary = record.summary();
    let mut rows = Vec::new();
    let mut row = |name: &str, value: String| rows.push(vec![name.to_owned(), value]);
    row("mission", format!("{} ({})", summary.title, summary.mission));
    row("edition", format!("{}, simulation {}", record.setup().edition, record.setup().simulation));
    row("seed", record.setup().seed.to_string());
    for player in &summary.players {
        row(&format!("slot {}", player.slot), format!("{}, team {}", player.name, player.team));
    }
    for added in &record.setup().mods {
        let sort = added.commands.map_or("mod".into(), |slot| format!("commander {slot}"));
        let version = added.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        row(&sort, format!("{} ({}{version})", added.title, added.name));
    }
    row("length", format!("{}, from {} to {}", clock(summary.length()), moment(summary.start), moment(summary.end)));
    row("result", result_with_reason(record.outcome()));
    let note =
        if record.build() == record::build() { String::new() } else { format!(" (this is {})", record::build()) };
    row("recorded", format!("{} by Redoubt {}{note}", summary.date(), record.build()));
    row("keyframes", format!("{}{}", record.keyframes().len(), if summary.compact { " (compact)" } else { "" }));
    row("orders", record.orders().count().to_string());
    for (at, anchor) in record.anchors().iter().filter_map(|at| Some((at.tick, at.anchor.as_ref()?))).skip(1) {
        row("anchor", format!("{}  {}", moment(at), anchor.reason));
    }
    for (index, mark) in record.marks().iter().enumerate() {
        row(&format!("mark m{}", index + 1), format!("{}  {}", moment(mark.tick), mark.text));
    }
    let total: u64 = record.bytes_by_kind().iter().map(|(_, bytes)| bytes).sum();
    let minutes = f64::from(summary.length()) / f64::from(60 * TICKS_PER_SECOND);
    let rate = (minutes >= 1.0).then(|| format!(", {} a minute", size((total as f64 / minutes) as u64)));
    row("size", format!("{}{}", size(total), rate.unwrap_or_default()));
    for &(kind, bytes) in record.bytes_by_kind() {
        row(&format!("  {kind}"), size(bytes));
    }
    rows
}
