//! A battle's lines and its summary, printed alike by `run`, `log` and the headless online commands.

use anyhow::Result;
use serde_json::{Value, json};

use super::Verdict;
use super::output::{self, Format};
use crate::battle::{Line, show_hash};
use crate::record::{self, Live, moment, result_text};
use crate::sim::time::clock;
use crate::sim::{Outcome, Tick};

/// Prints a battle as it happens, and remembers whether a script failed.
pub struct Transcript {
    format: Format,
    has_error: bool,
}

impl Transcript {
    pub fn new(format: Format) -> Self {
        Self { format, has_error: false }
    }

    /// Prints what `live` has reported since the last call. Call it after every step.
    pub fn follow(&mut self, live: &mut Live) -> Result<()> {
        output::warn_each(live.take_warnings());
        let report = live.take_report();
        for line in record::lines(&report, &live.world()) {
            self.has_error |= line.kind == "error";
            print_line(self.format, &line)?;
        }
        Ok(())
    }

    /// Prints the summary. The verdict is `Failed` after a script error.
    pub fn finish(self, tick: Tick, hash: u64, outcome: Option<&Outcome>) -> Result<Verdict> {
        let (word, winner) = outcome_json(outcome);
        let hash = show_hash(hash);
        self.format.print(
            &json!({"kind": "summary", "tick": tick, "hash": hash, "outcome": word, "winner": winner}),
            format!("{} at {}, hash {hash}", result_with_reason(outcome), moment(tick)),
        )?;
        Ok(Verdict::passed_if(!self.has_error))
    }
}

pub fn print_line(format: Format, line: &Line) -> Result<()> {
    if format.json {
        return output::json(&line_json(line));
    }
    let (source, kind) = (output::plain(&line.source, " "), line.kind);
    let text = output::plain(&line.text, "\n        ");
    output::say(format!("{:>5} {:>7}  {source:<8} {kind:<16} {text}", clock(line.tick), format!("t{}", line.tick)))
}

pub fn line_json(line: &Line) -> Value {
    json!({"tick": line.tick, "source": line.source, "kind": line.kind, "slot": line.slot, "text": line.text})
}

/// The values of the keys `outcome` and `winner`.
pub fn outcome_json(outcome: Option<&Outcome>) -> (&'static str, Value) {
    match outcome.map(|outcome| outcome.winner) {
        Some(Some(team)) => ("win", json!(team)),
        Some(None) => ("draw", Value::Null),
        None => ("unfinished", Value::Null),
    }
}

pub fn result_with_reason(outcome: Option<&Outcome>) -> String {
    let reason = outcome.map(|outcome| output::plain(&outcome.reason, " ")).filter(|reason| !reason.is_empty());
    format!("{}{}", result_text(outcome), reason.map(|reason| format!(" ({reason})")).unwrap_or_default())
}
