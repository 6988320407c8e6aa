//! A dedicated server or a scripted guest: it plays in real time, and prints as `run` does.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use crate::cli::Verdict;
use crate::cli::arguments::claim_record;
use crate::cli::interrupt::Interrupt;
use crate::cli::orders::Orders;
use crate::cli::output::{self, Format};
use crate::cli::transcript::{Transcript, print_line};
use crate::files::Claim;
use crate::net::{Ending, Session};
use crate::record::Time;
use crate::sim::{Slot, TICKS_PER_SECOND, Tick};

const NAP: Duration = Duration::from_millis(8);
/// Orders from a file go to the host this early, so that they take effect on their own tick.
const AHEAD_TICKS: Tick = 2 * TICKS_PER_SECOND;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Headless {
    /// Open no window. A host starts once its human slots are filled
    #[arg(long = "headless", id = "headless")]
    pub is_on: bool,
    /// Stop here if there is no result yet: 90 (seconds), 1:30 or t5400
    #[arg(long, value_name = "TIME", requires = "headless")]
    pub until: Option<Time>,
    /// Write the record here
    #[arg(long, value_name = "FILE", requires = "headless")]
    out: Option<PathBuf>,
    /// Play these orders, as JSON Lines, in the slot that they name
    #[arg(long, value_name = "FILE", requires = "headless")]
    orders: Option<PathBuf>,
    #[command(flatten)]
    pub format: Format,
}

impl Headless {
    pub fn has_orders(&self) -> bool {
        self.orders.is_some()
    }

    /// Takes `--out` before anyone has waited for the battle. `inputs` are what that is made from.
    pub fn claim_out<'a>(&'a self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Option<Claim>> {
        claim_record(self.out.as_deref(), self.orders.iter().chain(inputs))
    }

    pub fn read_orders(&self, slots: &[Slot]) -> Result<Orders> {
        self.orders.as_ref().map_or(Ok(Orders::default()), |path| Orders::read(path, slots))
    }

    pub fn play(&self, mut session: Session, mut orders: Orders, mut claim: Option<Claim>) -> Result<Verdict> {
        let interrupt = Interrupt::catch()?;
        let (mut transcript, mut said, mut has_begun) = (Transcript::new(self.format), 0, false);
        while !session.is_done() && !interrupt.has_come() {
            std::thread::sleep(NAP);
            session.pump();
            let is_full = session.room().live.is_none() && session.room().vacant.is_empty();
            if is_full
                && let Some(host) = session.as_host()
                && host.is_everyone_ready()
            {
                host.start()?;
            }
            let room = session.room_mut();
            output::warn_each(room.take_warnings());
            room.talk_since(said).try_for_each(|chat| print_line(self.format, &chat.line()))?;
            said = room.said();
            let Some(live) = &mut room.live else { continue };
            if !std::mem::replace(&mut has_begun, true) {
                if let Some(claim) = claim.take() {
                    live.record_to_claim(claim)?;
                }
                orders.skip_to(live.record().start(), std::iter::empty());
            }
            transcript.follow(live)?;
            give_orders(&mut session, &mut orders);
        }
        session.close();
        finish(session, transcript).map(|verdict| interrupt.or(verdict))
    }
}

fn give_orders(session: &mut Session, orders: &mut Orders) {
    let room = session.room();
    if room.ending.is_none() && !room.is_reconnecting {
        let horizon = room.tick() + AHEAD_TICKS;
        while let Some(stamped) = orders.next_due(horizon) {
            session.order(stamped.slot, stamped.order, stamped.tick);
        }
    }
}

/// Whatever the ending, the record is closed as a save.
fn finish(mut session: Session, transcript: Transcript) -> Result<Verdict> {
    let room = session.room_mut();
    let mut verdict = Verdict::Passed;
    if let Some(live) = &mut room.live {
        let record = live.close()?;
        output::warn_each(live.take_warnings());
        verdict = transcript.finish(record.end(), live.battle_mut().hash(), record.outcome())?;
    }
    match &room.ending {
        Some(Ending::Refused(reason)) => bail!("{reason}"),
        Some(Ending::Lost(reason)) => {
            output::refuse(&anyhow!("lost the host ({reason}); `redoubt host --from FILE` goes on from any record"));
            Ok(Verdict::Failed)
        }
        _ => Ok(verdict),
    }
}
