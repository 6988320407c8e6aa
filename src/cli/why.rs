//! `redoubt why`: the last write to a script's variable.

use anyhow::Result;
use serde_json::Value;

use super::Verdict;
use super::arguments::FileArg;
use super::output::{self, Format};
use crate::debug::{self, Write};
use crate::record::{Time, moment};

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
        });
        drop(bar);
        let (write, warnings) = found?;
        opened.warn(warnings);
        let mut text = self.describe(&write);
        if let Some(change) = &write.change {
            text += &format!("\nthat left it as it was; the last change was\n{}", self.describe(change));
        }
        self.format.print(&write, text).map(|()| Verdict::Passed)
    }

    fn describe(&self, write: &Write) -> String {
        let by = match write.stack.first() {
            Some(call) => format!("{}:{}", call.file, call.line),
            None => "no line that the record can play".into(),
        };
        let mut text = format!("{} {}: {} was written by {by}", moment(write.tick), write.script, self.path.trim());
        text += &format!("\n  old: {}\n  new: {}", brief(&write.old), brief(&write.new));
        write.stack.iter().fold(text, |text, call| format!("{text}\n  in {call}"))
    }
}

fn brief(value: &Value) -> String {
    let text = if value.is_null() { "nil".into() } else { value.to_string() };
    match text.char_indices().nth(VALUE_CHARS) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text,
    }
}
