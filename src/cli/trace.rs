//! `redoubt trace`: one value of the battle over time.

use anyhow::Result;
use serde_json::{Value, json};

use super::Verdict;
use super::arguments::{FileArg, SpanArgs};
use super::output::{self, Format};
use crate::battle::{self, Battle};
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
        let found = loop {
            let found = probe.read(playback.battle_mut());
            if found.as_ref().ok() != last.as_ref() {
                (last, has_existed) = (found.as_ref().ok().cloned(), true);
                bar.suspend(|| self.print(playback.tick(), last.as_ref()))?;
            }
            if playback.tick() >= to || output::is_closed() {
                break found;
            }
            opened.about(playback.step_to(playback.tick() + 1))?;
            bar.inc(1);
        };
        drop(bar);
        opened.warn(playback.take_warnings());
        // A path that never named anything is a mistake, and the error says what there is instead.
        if has_existed { Ok(Verdict::Passed) } else { found.map(|_| Verdict::Passed) }
    }

    fn print(&self, tick: Tick, value: Option<&Value>) -> Result<()> {
        let text = value.map_or("(gone)".to_owned(), Value::to_string);
        let line = format!("{:>5} {:>7}  {text}", clock(tick), format!("t{tick}"));
        self.format.print(&json!({"tick": tick, "value": value}), line)
    }
}

/// Reads one path on every tick. Turning the whole battle into JSON costs far more than a step, so it turns only the
/// part that the path is known to lie in.
struct Probe<'a> {
    path: &'a str,
    part: Option<Part>,
}

#[derive(Clone, Copy)]
enum Part {
    Scripts,
    World,
}

impl<'a> Probe<'a> {
    fn new(path: &'a str) -> Self {
        let part = match path.trim().split(['.', '[']).next() {
            Some("scripts" | "data") => Some(Part::Scripts),
            Some("world") => Some(Part::World),
            _ => None,
        };
        Self { path, part }
    }

    fn read(&mut self, battle: &mut Battle) -> Result<Value> {
        let state = self.part.map(|part| part.state(battle)).unwrap_or_else(|| battle.state());
        let value = battle::select(&state, self.path)?.clone();
        let holds_it = |part: &Part| battle::select(&part.state(battle), self.path).is_ok_and(|found| *found == value);
        self.part = self.part.or_else(|| [Part::Scripts, Part::World].into_iter().find(holds_it));
        Ok(value)
    }
}

impl Part {
    fn state(self, battle: &mut Battle) -> Value {
        match self {
            Self::Scripts => Value::from_iter([("scripts", battle.variables())]),
            Self::World => Value::from_iter([("world", battle::world_json(&battle.world()))]),
        }
    }
}
