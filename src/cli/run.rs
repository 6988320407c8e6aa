//! `redoubt run`: a battle with no window, new or continued.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::Verdict;
use super::arguments::{DEFAULT_TICKS, Opened, SetupArgs, claim_record, stand_in, update_scripts};
use super::interrupt::Interrupt;
use super::orders::Orders;
use super::output::{self, Format};
use super::transcript::Transcript;
use crate::record::{Live, Playback, Time, limits, moment};
use crate::sim::Tick;

/// Play a battle headless, or continue a recorded one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt run duel --slot 1=hard --slot 2=easy --seed 1 --out a.replay
  redoubt run --from a.replay --at 2:00 --slot 2=hard --out b.replay")]
pub struct Run {
    #[command(flatten)]
    setup: SetupArgs,
    /// Continue this record: a path, a name in the library, or `latest`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["mission", "edition", "options", "seed", "teams", "plans", "sandbox", "commanders", "carry"])]
    from: Option<PathBuf>,
    /// Where to continue from; later orders are dropped [default: end]
    #[arg(long, value_name = "TIME", requires = "from")]
    at: Option<Time>,
    /// Go on in today's code: that of the game, of `--mission` and of each `--mod` or `--script`
    #[arg(long, requires = "from")]
    update_scripts: bool,
    /// The folder to take the mission's scripts from, unless it is a shipped one
    #[arg(long = "mission", value_name = "DIR", requires = "update_scripts")]
    mission_folder: Option<PathBuf>,
    /// Stop here if there is no result yet: 90 (seconds), 1:30 or t5400 [default: 30:00]
    #[arg(long, value_name = "TIME")]
    until: Option<Time>,
    /// Write the record here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Orders for the human slots, as JSON Lines. Without it, `normal` plays them
    #[arg(long, value_name = "FILE")]
    orders: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Run {
    pub fn run(self) -> Result<Verdict> {
        let from = self.from.as_deref().map(Opened::new).transpose()?;
        let inputs = self.orders.iter().chain(self.setup.inputs()).chain(from.iter().map(|from| &from.path));
        let claim = claim_record(self.out.as_deref(), inputs)?;
        let (mut live, until) = match &from {
            Some(from) => self.resume(from)?,
            None => {
                let until = self.until.map_or(Ok(DEFAULT_TICKS), Time::deadline)?;
                (Live::start(self.setup.headless(self.orders.is_some())?)?, until)
            }
        };
        let mut orders = Orders::for_humans(self.orders.as_deref(), live.setup())?;
        orders.skip_to(live.tick(), live.record().orders());
        let interrupt = Interrupt::catch()?;
        if let Some(claim) = claim {
            live.record_to_claim(claim)?;
        }
        let mut transcript = Transcript::new(self.format);
        self.play(&mut live, until, orders, &mut transcript, &interrupt)?;
        let record = live.close()?;
        output::warn_each(live.take_warnings());
        let hash = match record.inputs().last() {
            // The battle at a tick is what it was before that tick's orders, here as in `state`.
            Some(input) if input.tick() == record.end() => Playback::at(record.clone().into(), record.end())?.hash(),
            _ => live.battle_mut().hash(),
        };
        transcript.finish(record.end(), hash, record.outcome()).map(|verdict| interrupt.or(verdict))
    }

    /// The battle with its new players, and the tick to stop at.
    fn resume(&self, from: &Opened) -> Result<(Live, Tick)> {
        ensure!(
            self.update_scripts || self.setup.scripts.is_empty(),
            "a record goes on with its own scripts; add --update-scripts to replace one with --mod or --script"
        );
        let at = from.about(self.at.unwrap_or(Time::End).within(&from.record))?;
        let default = if at < DEFAULT_TICKS { DEFAULT_TICKS } else { limits::BATTLE_TICKS.min(at + DEFAULT_TICKS) };
        let until = from.about(self.until.map_or(Ok(default), |until| until.tick(&from.record)))?;
        ensure!(until >= at, "--until {} is before {}, where the battle continues from", moment(until), moment(at));
        let mut live = from.about(Live::resume(&from.record, at))?;
        if live.record().outcome().is_some() {
            output::note(format!("the battle is over at {}; give an earlier --at to play on from there", moment(at)));
            return Ok((live, at));
        }
        if self.update_scripts {
            update_scripts(&mut live, self.mission_folder.clone(), self.setup.scripts.clone())?;
        }
        live.recast(&self.setup.slots)?;
        if self.orders.is_none() {
            live.recast(&Vec::from_iter(live.setup().humans().map(|slot| (slot, stand_in()))))?;
        }
        Ok((live, until))
    }

    fn play(
        &self,
        live: &mut Live,
        until: Tick,
        mut orders: Orders,
        transcript: &mut Transcript,
        interrupt: &Interrupt,
    ) -> Result<()> {
        // On a terminal, the lines themselves show the progress.
        let ticks = until - live.tick();
        let bar =
            if std::io::stdout().is_terminal() { ProgressBar::hidden() } else { output::progress("playing", ticks) };
        transcript.follow(live)?;
        let is_wanted = || !interrupt.has_come() && (self.out.is_some() || !output::is_closed());
        while live.tick() < until && !live.is_over() && is_wanted() {
            while let Some(stamped) = orders.next_due(live.tick()) {
                // A refusal is an event, and is printed with the rest.
                let _ = live.order(stamped.slot, &stamped.order);
            }
            live.step();
            live.pace();
            transcript.follow(live)?;
            bar.inc(1);
        }
        Ok(())
    }
}
