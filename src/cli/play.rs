//! `redoubt play` and `redoubt continue`: a battle in the window.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Verdict;
use super::arguments::{FileArg, SetupArgs, prepare, stand_in, update_scripts};
use crate::content::{Setup, Who};
use crate::record::{Library, Live, Time, moment};
use crate::sim::Slot;
use crate::view::app::fresh_seed;
use crate::view::play::BattleScreen;
use crate::view::{self, Go};

/// Start a battle in a window
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt play duel --slot 2=hard
  redoubt play tutorial")]
pub struct Play {
    #[command(flatten)]
    setup: SetupArgs,
}

impl Play {
    pub fn run(self) -> Result<Verdict> {
        let request = self.setup.request(fresh_seed())?;
        let setup = prepare(&request)?;
        view::run(move |app| BattleScreen::begin(app, &request, setup))?;
        Ok(Verdict::Passed)
    }
}

/// Play on from a save, or from any moment of a replay
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt continue quicksave
  redoubt continue latest --at 4:30 --as 2")]
pub struct Continue {
    #[command(flatten)]
    file: FileArg,
    /// Where to continue from: 90 (seconds), 1:30, t5400 or m1 [default: end]
    #[arg(long, value_name = "TIME")]
    at: Option<Time>,
    /// The slot to play; the AI takes over any other human one [default: as recorded, or else the first]
    #[arg(long = "as", value_name = "SLOT")]
    slot: Option<Slot>,
    /// Go on in today's code: that of the game, of `--mission` and of each `--mod` or `--script`
    #[arg(long)]
    update_scripts: bool,
    /// The folder to take the mission's scripts from, unless it is a shipped one
    #[arg(long, value_name = "DIR", requires = "update_scripts")]
    mission: Option<PathBuf>,
    /// Take the mod of this name, folder or pack, or the script of this file's name
    #[arg(long = "mod", visible_alias = "script", value_name = "NAME|PATH", requires = "update_scripts")]
    scripts: Vec<PathBuf>,
}

impl Continue {
    pub fn run(self) -> Result<Verdict> {
        let from = self.file.open()?;
        let at = from.about(self.at.unwrap_or(Time::End).within(&from.record))?;
        let mut live = from.about(Live::resume(&from.record, at))?;
        ensure!(
            live.record().outcome().is_none(),
            "{}: the battle is over at {}; give an earlier --at, or see it with `redoubt watch`",
            from.path.display(),
            moment(at)
        );
        if self.update_scripts {
            update_scripts(&mut live, self.mission, self.scripts)?;
        }
        let standing = live.world().forts().iter().find(|fort| !fort.out).map(|fort| fort.slot);
        let slot = self.slot.or(standing.filter(|_| live.setup().humans().next().is_none()));
        if let Some(slot) = slot {
            let is_out = live.world().fort(slot).is_some_and(|fort| fort.out);
            ensure!(!is_out, "slot {slot} is out of the battle at {}; choose another with --as", moment(at));
            live.recast(&taking(live.setup(), slot))?;
        }
        view::run(move |app| {
            if let Ok(library) = Library::open() {
                library.go_on_in(&from.path, &from.record, &mut live);
            }
            Ok(Go::push(BattleScreen::resume(app, live, slot)))
        })?;
        Ok(Verdict::Passed)
    }
}

/// The changes that leave `slot` as the only human one.
fn taking(setup: &Setup, slot: Slot) -> Vec<(Slot, Who)> {
    let others = setup.humans().filter(|&other| other != slot).map(|other| (other, stand_in()));
    others.chain(setup.humans().all(|other| other != slot).then_some((slot, Who::Human))).collect()
}
