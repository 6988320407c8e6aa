//! `redoubt profile`: which functions spend a record's instructions.

use std::path::PathBuf;

use anyhow::Result;

use super::Verdict;
use super::arguments::{FileArg, SpanArgs};
use super::output::{self, Format};
use crate::debug;
use crate::record::moment;

/// `--json` has them all.
const FUNCTIONS_SHOWN: usize = 25;

/// Count the instructions of each function of each script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt profile latest
  redoubt profile a.replay --from 1:00 --to 2:00 --out a.speedscope.json")]
pub struct Profile {
    #[command(flatten)]
    file: FileArg,
    #[command(flatten)]
    span: SpanArgs,
    /// Also write a flame graph, which speedscope opens
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Profile {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let (from, to) = opened.about(self.span.within(&opened.record))?;
        let claim = self.out.as_deref().map(|out| opened.claim(out, debug::Profile::FILE_KIND)).transpose()?;
        // What led to `from` came before it, so spans add up. But the start has its scripts' top levels.
        let first = if from == opened.record.start() { from } else { to.min(from + 1) };
        let bar = output::progress("profiling", to - first);
        let profile = opened.about(debug::Profile::of(opened.record.clone(), first..=to, &|| bar.inc(1)))?;
        drop(bar);
        opened.warn(profile.warnings.clone());
        if let Some(claim) = claim {
            let name = opened.path.file_stem().unwrap_or_default().to_string_lossy();
            claim.put(profile.to_speedscope(&name).to_string().as_bytes())?;
        }
        if self.format.json {
            profile.dearest_first().iter().try_for_each(output::json)?;
        } else {
            output::say(tables(&profile))?;
        }
        Ok(Verdict::Passed)
    }
}

fn tables(profile: &debug::Profile) -> String {
    let costs = profile.dearest_first();
    let total: u64 = costs.iter().map(|cost| cost.instructions).sum();
    if total == 0 {
        return "no script ran in that time".into();
    }
    let share = |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole as f64);
    let mut functions =
        vec![["instructions", "share", "calls", "most in a tick", "script", "function"].map(String::from).into()];
    for cost in costs.iter().take(FUNCTIONS_SHOWN) {
        let most = format!("{} at t{}", cost.most_in_a_tick, cost.dearest_tick);
        let figures = [cost.instructions.to_string(), share(cost.instructions, total), cost.calls.to_string(), most];
        functions.push([&figures[..], &[cost.script.clone(), cost.function.to_string()]].concat());
    }
    let mut ticks = vec![["dearest ticks", "instructions", "most of them"].map(String::from).into()];
    for dear in &profile.ticks {
        let (cost, most) = (&profile.functions[dear.dearest.0], share(dear.dearest.1, dear.instructions));
        let most = format!("{most} in {}'s {}", cost.script, cost.function);
        ticks.push(vec![moment(dear.tick), dear.instructions.to_string(), most]);
    }
    let all = format!("{total} instructions in {}", output::count(costs.len(), "function"));
    let hint = if costs.len() > FUNCTIONS_SHOWN { "; --json lists them all" } else { "" };
    format!("{}\n{all}{hint}\n\n{}", output::table(&functions), output::table(&ticks))
}
