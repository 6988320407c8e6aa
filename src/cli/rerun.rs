//! `redoubt rerun`: a recorded battle, played on in edited scripts.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::Verdict;
use super::arguments::FileArg;
use super::output::{self, Format};
use super::transcript::{line_json, outcome_json, print_line, result_with_reason};
use crate::author::rerun::{self, Findings, First};
use crate::content::{Mission, Sources};
use crate::record::{FILE_KIND, Record, Time, moment};
use crate::sim::Tick;

/// How many refused orders and new lines the text lists. JSON has more.
const SHOWN: usize = 20;

/// Go on from a recorded moment with the same orders in edited scripts, and say what changes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt rerun latest --at m1-10 --mission my-mission
  redoubt rerun a.replay --at 1:30 --script waves.lua --out fixed.replay")]
pub struct Rerun {
    #[command(flatten)]
    file: FileArg,
    /// Where the new code takes over: 90 (seconds), 1:30, t5400 (a tick), m1 or m1-5 (a mark, less seconds)
    #[arg(long, value_name = "TIME")]
    at: Time,
    /// Stop here if there is no result yet [default: the record's end]
    #[arg(long, value_name = "TIME")]
    until: Option<Time>,
    /// Take the mission's scripts from this folder, or from the shipped mission of this name
    #[arg(long, value_name = "DIR")]
    mission: Option<PathBuf>,
    /// Take the mod of this name, folder or pack, or the script of this file's name
    #[arg(long = "mod", visible_alias = "script", value_name = "NAME|PATH")]
    scripts: Vec<PathBuf>,
    /// Write the new record here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Rerun {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let claim = self.out.as_ref().map(|out| opened.claim(out, FILE_KIND)).transpose()?;
        let at = opened.about(self.at.within(&opened.record))?;
        let until = opened.about(self.until.unwrap_or(Time::End).tick(&opened.record))?;
        output::warn_each(self.mission.iter().filter_map(Mission::passed_over));
        let sources = Sources { mission: self.mission.clone(), scripts: self.scripts.clone(), ..Sources::default() };
        let mut rerun = rerun::Rerun::new(opened.record.clone(), at, sources)?;
        let bar = output::progress("rerunning", until.saturating_sub(at));
        let findings = rerun.run(until, &|ticks| bar.inc(ticks.into()))?;
        drop(bar);
        let record = rerun.live.close()?;
        output::warn_each(rerun.live.take_warnings());
        if let Some(claim) = claim {
            record.write_to(claim)?;
        }
        if self.format.json {
            output::json(&as_json(&findings, at, &record))?;
        } else {
            self.print(&findings, at, &record, &opened.record)?;
        }
        Ok(Verdict::passed_if(!findings.has_error))
    }

    fn print(&self, findings: &Findings, at: Tick, now: &Record, then: &Record) -> Result<()> {
        let Findings { swap, divergences, refused, new_lines, .. } = findings;
        output::say(match divergences.tick() {
            Some(tick) => format!("parts at {}; {}", moment(tick), swap.headline()),
            None => format!("exact from {} to {}; {}", moment(at), moment(now.end().min(then.end())), swap.headline()),
        })?;
        for (sort, first) in
            [("event", &divergences.event), ("variable", &divergences.variable), ("world", &divergences.world)]
        {
            if let Some(first) = first {
                output::say(describe(sort, first))?;
            }
        }
        swap.notes.iter().try_for_each(|note| output::say(format!("not carried over: {note}")))?;
        for rerun::Refused { tick, slot, order, reason } in refused.iter().take(SHOWN) {
            output::say(format!("now refused at {}: slot {slot}'s {} ({reason})", moment(*tick), json!(order)))?;
        }
        if !new_lines.is_empty() {
            output::say("newly logged:")?;
        }
        new_lines.iter().take(SHOWN).try_for_each(|line| print_line(self.format, line))?;
        if refused.len().max(new_lines.len()) > SHOWN {
            output::say(format!("only the first {SHOWN} are listed; --json lists more"))?;
        }
        let end = |record: &Record| format!("{} at {}", result_with_reason(record.outcome()), moment(record.end()));
        output::say(format!("recorded: {}\nnow:      {}", end(then), end(now)))
    }
}

fn describe(sort: &str, First { tick, path, recorded, now }: &First) -> String {
    let show = |value: &Value| match value {
        Value::Null => "nothing".to_owned(),
        Value::String(text) if path.is_empty() => output::plain(text, " "),
        other => other.to_string().chars().take(200).collect(),
    };
    let heading = format!("first {sort} difference at {}: {}", moment(*tick), output::plain(path, " "));
    format!("{}\n  recorded: {}\n  now:      {}", heading.trim_end(), show(recorded), show(now))
}

fn as_json(findings: &Findings, at: Tick, record: &Record) -> Value {
    let Findings { swap, divergences, refused, new_lines, .. } = findings;
    let (outcome, winner) = outcome_json(record.outcome());
    json!({
        "result": if divergences.tick().is_some() { "parts" } else { "exact" },
        "tick": divergences.tick(), "from": at, "to": record.end(), "edited": swap.edited,
        "event": divergences.event, "variable": divergences.variable, "world": divergences.world,
        "not_carried": swap.notes, "refused": refused, "logged": Vec::from_iter(new_lines.iter().map(line_json)),
        "outcome": outcome, "winner": winner,
    })
}
