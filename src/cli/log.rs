//! `redoubt log`: a record's events and script output, got by playing it.

use std::collections::BTreeSet;
use std::io::IsTerminal;

use anyhow::Result;

use super::Verdict;
use super::arguments::{FileArg, SpanArgs};
use super::output::{self, Format};
use super::transcript::print_line;
use crate::record::{self, Record, Time};
use crate::sim::{Slot, TICKS_PER_SECOND, Tick};

/// Print a record's events and script output
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt log latest --around m1
  redoubt log a.replay --from 1:00 --to 1:30 --slot 2 --kind built")]
pub struct Log {
    #[command(flatten)]
    file: FileArg,
    #[command(flatten)]
    span: SpanArgs,
    /// From 20 seconds before this to 5 after
    #[arg(long, value_name = "TIME", conflicts_with_all = ["from", "to"])]
    around: Option<Time>,
    /// Only lines about this slot
    #[arg(long, value_name = "N")]
    slot: Option<Slot>,
    /// Only lines of this kind, such as log, error or built. Minor events, such as damaged, show only this way
    #[arg(long, value_name = "K", value_delimiter = ',')]
    kind: Vec<String>,
    #[command(flatten)]
    format: Format,
}

impl Log {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let (from, to) = opened.about(self.window(&opened.record))?;
        let kinds = self.kind.iter().map(|kind| record::line_kind(kind)).collect::<Result<Vec<_>>>()?;
        let mut log = opened.about(record::Log::new(opened.record.clone(), from, to, &kinds))?;
        let (mut other_kinds, mut has_matched) = (BTreeSet::new(), false);
        let bar = output::progress("reading", to - from);
        let shares_terminal = std::io::stdout().is_terminal();
        while !output::is_closed()
            && let Some(line) = opened.about(log.next_line(&|ticks| bar.inc(ticks.into())))?
        {
            if !kinds.is_empty() && !kinds.contains(&line.kind) {
                other_kinds.insert(line.kind);
            } else if self.slot.is_none() || self.slot == line.slot {
                has_matched = true;
                let print = || print_line(self.format, &line);
                if shares_terminal { bar.suspend(print) } else { print() }?;
            }
        }
        drop(bar);
        opened.warn(log.take_warnings());
        if !has_matched && !other_kinds.is_empty() && !self.format.json {
            output::note(format!(
                "no line matches; the other kinds here are {}",
                Vec::from_iter(other_kinds).join(", ")
            ));
        }
        Ok(Verdict::Passed)
    }

    fn window(&self, record: &Record) -> Result<(Tick, Tick)> {
        let Some(around) = self.around else { return self.span.within(record) };
        let tick = around.tick(record)?;
        let (from, to) = (tick.saturating_sub(20 * TICKS_PER_SECOND), tick + 5 * TICKS_PER_SECOND);
        SpanArgs { from: Some(Time::Tick(from)), to: Some(Time::Tick(to)) }.within(record)
    }
}
