//! `redoubt trace`: one value of the battle over time.

use anyhow::Result;
use serde_json::{Value, json};

use super::Verdict;
use super::arguments::{FileArg, SpanArgs};
use super::output::{self, Format};
use crate::battle::Probe;
use crate::record::Playback;
use crate::sim::Tick;
use crate::sim::time::clock;

/// Print each tick on which a value changed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt trace latest --path scripts.mission.data.left --to m1")]
pub struct Trace {
    #[command(flatten)]
    file: FileArg,
    /// The value, as `state --path` names it
    #[arg(long, value_name = "P")]
    path: String,
    #[command(flatten)]
    span: SpanArgs,
    #[command(flatten)]
    format: Format,
}

impl Trace {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let (from, to) = opened.about(self.span.within(&opened.record))?;
        let mut playback = opened.about(Playback::at(opened.record.clone(), from))?;
        let bar = output::progress("tracing", to - from);
        let (mut last, mut has_existed) = (None, false);
        let mut probe = Probe::new(&self.path);
        loop {
            let found = probe.read(playback.battle_mut());
            let is_same = match (&last, &found) {
                (Some(last), Some(found)) => Probe::is_same(last, found),
                _ => last == found,
            };
            if !is_same {
                (last, has_existed) = (found, true);
                bar.suspend(|| self.print(playback.tick(), last.as_ref()))?;
            }
            if playback.tick() >= to || output::is_closed() {
                break;
            }
            opened.about(playback.step_to(playback.tick() + 1))?;
            bar.inc(1);
        }
        drop(bar);
        opened.warn(playback.take_warnings());
        // A path that never named anything is a mistake, and the error says what there is instead.
        if has_existed { Ok(Verdict::Passed) } else { probe.select(playback.battle_mut()).map(|_| Verdict::Passed) }
    }

    fn print(&self, tick: Tick, value: Option<&Value>) -> Result<()> {
        let text = value.map_or("(gone)".to_owned(), Value::to_string);
        let line = format!("{:>5} {:>7}  {text}", clock(tick), format!("t{tick}"));
        self.format.print(&json!({"tick": tick, "value": value}), line)
    }
}
