//! `redoubt state`: the battle's values at one moment.

use anyhow::Result;

use super::Verdict;
use super::arguments::FileArg;
use super::output::Format;
use crate::battle;
use crate::record::{Playback, Time};

/// Print the whole battle at a moment: the world and every script's variables
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt state a.replay --at 1:30 --path scripts.ai1.data
  redoubt state latest --at m1-5 --json")]
pub struct State {
    #[command(flatten)]
    file: FileArg,
    /// 90 (seconds), 1:30, t5400 (a tick), m1 or m1-5 (a mark, less seconds), or end
    #[arg(long, value_name = "TIME", default_value = "end")]
    at: Time,
    /// Only this part, such as scripts.mission.data.left
    #[arg(long, value_name = "P")]
    path: Option<String>,
    #[command(flatten)]
    format: Format,
}

impl State {
    pub fn run(self) -> Result<Verdict> {
        let opened = self.file.open()?;
        let tick = opened.about(self.at.within(&opened.record))?;
        let mut playback = opened.about(Playback::at(opened.record.clone(), tick))?;
        opened.warn(playback.take_warnings());
        let state = playback.battle_mut().state();
        let part = self.path.as_deref().map_or(Ok(&state), |path| battle::select(&state, path))?;
        self.format.print(part, format_args!("{part:#}"))?;
        Ok(Verdict::Passed)
    }
}
