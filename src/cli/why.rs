//! `redoubt why`: the last write to a script's variable.

use anyhow::Result;
use serde_json::Value;

use super::Verdict;
use super::arguments::FileArg;
use super::output::{self, Format};
use crate::debug::{self, Write};
use crate::record::{Time, moment};
use crate::sim::Tick;
use crate::tasks::Finish;

/// More of a value is left to `--json`.
const VALUE_CHARS: usize = 500;

/// Find the line that last wrote a script's variable
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt why latest --path scripts.mission.data.left --at m1")]
pub struct Why {
    #[command(flatten)]
    file: FileArg,
    /// The variable, as `state --path` names it
    #[arg(long, value_name = "P")]
    path: String,
    /// Look back from here: 90 (seconds), 1:30, t5400 (a tick), m1 or m1-5 (a mark, less seconds), or end
    #[arg(long, value_name = "TIME", default_value = "end")]
    at: Time,
    #[command(flatten)]
    format: Format,
}

impl Why {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let tick = opened.about(self.at.within(&opened.record))?;
        let bar = output::progress("looking back", tick - opened.record.start());
        let found = debug::why(opened.record.clone(), &self.path, tick, &|| {
            bar.inc(1);
            true
        })
        .finish();
        drop(bar);
        let (write, warnings) = found?;
        opened.warn(warnings);
        let start = opened.record.start();
        let mut text = self.describe(&write, start);
        if let Some(change) = &write.change {
            text += &format!("\nthat left it as it was; the last change was\n{}", self.describe(change, start));
        }
        self.format.print(&write, text).map(|()| Verdict::Passed)
    }

    fn describe(&self, write: &Write, start: Tick) -> String {
        let subject = format!("{} {}: {}", moment(write.tick), write.script, self.path.trim());
        let [old, new] = brief([&write.old, &write.new]);
        let text = match write.stack.first() {
            Some(call) => format!("{subject} was written by {}:{}", call.file, call.line),
            None if write.tick == start => return format!("{subject} was {new} when the record began"),
            None => format!("{subject} was changed by an edit, the game or a library"),
        };
        write
            .stack
            .iter()
            .fold(format!("{text}\n  old: {old}\n  new: {new}"), |text, call| format!("{text}\n  in {call}"))
    }
}

/// Long ones are cut to the part in which they differ.
fn brief(values: [&Value; 2]) -> [String; 2] {
    let texts = values.map(|value| if value.is_null() { "nil".into() } else { value.to_string() });
    let alike = texts[0].chars().zip(texts[1].chars()).take_while(|(old, new)| old == new).count();
    let skipped = if alike > VALUE_CHARS / 2 && texts[0] != texts[1] { alike - VALUE_CHARS / 10 } else { 0 };
    texts.map(|text| {
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        let mut rest = text.chars().skip(skipped);
        let part: String = rest.by_ref().take(VALUE_CHARS).collect();
        format!("{}{part}{}", dots(skipped > 0), dots(rest.next().is_some()))
    })
}
