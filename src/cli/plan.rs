//! `redoubt plan`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::arguments::FileArg;
use super::output::{self, Format};
use crate::player::fort_plan;
use crate::record::{Playback, Time};
use crate::sim::Slot;
use crate::sim::time::clock;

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
        self.out.iter().try_for_each(|out| opened.protect_from(out))?;
        let record = &opened.record;
        let tick =
            opened.about(self.at.map_or_else(|| fort_plan::finest_hour(record, self.slot), |at| at.within(record)))?;
        let mut playback = opened.about(Playback::at(record.clone(), tick))?;
        playback.give_orders()?;
        let title = self.out.as_ref().unwrap_or(&opened.path).file_stem().unwrap_or_default().to_string_lossy();
        let plan = opened.about(fort_plan::plan_of_fort(&playback.world(), self.slot, &title))?;
        let path = match &self.out {
            Some(path) => fort_plan::write_plan(&plan, path).map(|()| path.clone())?,
            None => fort_plan::keep_plan(&plan)?,
        };
        let steps = output::count(plan.steps.len(), "step");
        let text = format!("wrote {}: {steps}, from slot {}'s fort at {}", path.display(), self.slot, clock(tick));
        self.format.print(&json!({ "file": path.to_string_lossy(), "steps": plan.steps.len(), "tick": tick }), text)?;
        Ok(Verdict::Passed)
    }
}
