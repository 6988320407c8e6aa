//! `redoubt plan`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::arguments::FileArg;
use super::output::{self, Format};
use crate::content::plans;
use crate::player::fort_plan;
use crate::record::{Library, Playback, Record, Time};
use crate::sim::time::clock;
use crate::sim::{Slot, Tick};

/// Turn a fort from a record into a plan that the AI can build
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt plan latest --slot 1 --out tower.toml
  redoubt play duel --slot 2=hard --plan 2=tower.toml")]
pub struct Plan {
    #[command(flatten)]
    file: FileArg,
    /// Whose fort
    #[arg(long, value_name = "N")]
    slot: Slot,
    /// The moment to take it from [default: when it was largest]
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
    /// Where to write it [default: among your plans, where Skirmish lists it]
    #[arg(long, value_name = "PLAN")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Plan {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let claim = self.out.as_ref().map(|out| opened.claim(out, plans::FILE_KIND)).transpose()?;
        let record = &opened.record;
        let tick = opened.about(self.at.map_or_else(|| finest_hour(record, self.slot), |at| at.within(record)))?;
        let mut playback = opened.about(Playback::at(record.clone(), tick))?;
        playback.give_orders()?;
        let title = match &self.out {
            Some(out) => out.file_stem().unwrap_or_default().to_string_lossy().into(),
            None => Library::name_of(&opened.path),
        };
        let plan = opened.about(fort_plan::plan_of_fort(&playback.world(), self.slot, &title))?;
        let path = match claim {
            Some(claim) => fort_plan::write_plan(&plan, claim)?,
            None => fort_plan::keep_plan(&plan)?,
        };
        let steps = output::count(plan.steps.len(), "step");
        let text = format!("wrote {}: {steps}, from slot {}'s fort at {}", path.display(), self.slot, clock(tick));
        self.format.print(&json!({ "file": path.to_string_lossy(), "steps": plan.steps.len(), "tick": tick }), text)?;
        Ok(Verdict::Passed)
    }
}

fn finest_hour(record: &Arc<Record>, slot: Slot) -> Result<Tick> {
    let bar = output::progress("searching", record.end() - record.start());
    let unwatched = Record::clone(record).watch_seeks(|_, _| ());
    fort_plan::finest_hour(&Arc::new(unwatched), slot, &|ticks| bar.inc(ticks.into()))
}
