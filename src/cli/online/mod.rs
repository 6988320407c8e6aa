//! `redoubt host` and `redoubt join`: online battles, in a window or headless.

mod headless;
mod windowed;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use headless::Headless;
use serde_json::json;

use super::Verdict;
use super::arguments::{Opened, SetupArgs};
use super::output;
use crate::net::{Invite, Knock, Opening, PORT, SeatRequest, Session, listening_address};
use crate::record::{Time, limits, moment};
use crate::sim::{Slot, Tick};

/// Host an online battle, new or saved
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt host duel --slot 2=human
  redoubt host duel --slot 1=human --slot 2=human --headless --address example.org --out a.replay
  redoubt host --from a.replay")]
pub struct Host {
    #[command(flatten)]
    setup: SetupArgs,
    /// Go on with this record: a path, a name in the library, or `latest`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["mission", "edition", "scripts", "commanders", "carry", "options", "seed"])]
    from: Option<PathBuf>,
    /// Where to go on from [default: end]
    #[arg(long, value_name = "TIME", requires = "from")]
    at: Option<Time>,
    /// The address and UDP port to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDR", value_parser = listening_address, default_value_t = (Ipv4Addr::UNSPECIFIED, PORT).into())]
    listen: SocketAddr,
    /// The name or address that the invite gives, if guests come through a router [default: this machine's]
    #[arg(long, value_name = "HOST[:PORT]")]
    address: Option<String>,
    /// What the others call you
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    headless: Headless,
}

impl Host {
    pub fn run(self) -> Result<Verdict> {
        let from = self.from.as_deref().map(Opened::new).transpose()?;
        let claim = self.headless.claim_out(self.setup.inputs().chain(from.iter().map(|from| &from.path)))?;
        let (opening, until) = self.opening(from)?;
        let mut orders = self.headless.read_orders(&Vec::from_iter(opening.setup().humans()))?;
        orders.skip_to(opening.tick(), opening.orders_given());
        let mut own_slots = orders.slots();
        if own_slots.is_empty() && self.headless.has_orders() {
            own_slots.extend(opening.setup().humans().next());
        }
        let mut session = Session::host(opening, self.listen, self.address.as_deref().unwrap_or_default())?;
        let invite = session.invite().to_string();
        self.headless.format.print(&json!({"kind": "invite", "text": invite}), &invite)?;
        if !self.headless.is_on {
            return windowed::open(self.name, |name| {
                if let Some(host) = session.as_host() {
                    host.attend(name, SeatRequest::Play);
                }
                Ok(session)
            });
        }
        if let Some(host) = session.as_host() {
            for slot in own_slots {
                host.attend(self.name.as_deref().unwrap_or_default(), SeatRequest::Slot(slot));
            }
        }
        if !session.room().vacant.is_empty() {
            output::note(format!("waiting for {}", output::count(session.room().vacant.len(), "player")));
        }
        session.stop_at(until);
        self.headless.play(session, orders, claim)
    }

    /// With the tick to stop on.
    fn opening(&self, from: Option<Opened>) -> Result<(Opening, Tick)> {
        let until = self.headless.until.map_or(Ok(limits::BATTLE_TICKS), Time::deadline)?;
        let Some(from) = from else {
            let seed = if self.headless.is_on { SetupArgs::HEADLESS_SEED } else { windowed::seed()? };
            let request = self.setup.request(seed)?;
            output::warn_each(request.warnings()?);
            return Ok((Opening::of(request)?, until));
        };
        let at = from.about(self.at.unwrap_or(Time::End).within(&from.record))?;
        ensure!(until >= at, "--until {} is before {}, where the battle goes on from", moment(until), moment(at));
        Ok((from.about(Opening::from_save(&from.record, at, &self.setup.slots))?, until))
    }
}

/// Join an online battle, to play or to watch
#[derive(clap::Args)]
#[command(after_help = "Examples:
  redoubt join INVITE --name Ada
  redoubt join INVITE --headless --orders moves.jsonl --out a.replay")]
pub struct Join {
    /// The line that the host gave you, which begins with redoubt://
    invite: String,
    /// What the others call you. Come back under the same name to get your fort back
    #[arg(long)]
    name: Option<String>,
    /// The slot to play, if it is vacant [default: your own, or the first vacant one]
    #[arg(long = "as", value_name = "SLOT")]
    slot: Option<Slot>,
    /// Only watch
    #[arg(long, conflicts_with_all = ["slot", "orders"])]
    spectate: bool,
    #[command(flatten)]
    headless: Headless,
}

impl Join {
    pub fn run(self) -> Result<Verdict> {
        let invite: Invite = self.invite.parse()?;
        let until = self.headless.until.map(Time::deadline).transpose()?;
        let claim = self.headless.claim_out(None)?;
        let orders = self.headless.read_orders(&Vec::from_iter(Slot::all()))?;
        let slot = self.slot.or(orders.slots().first().copied());
        let seat_request =
            if self.spectate { SeatRequest::Watch } else { slot.map_or(SeatRequest::Play, SeatRequest::Slot) };
        let is_always_ready = self.headless.is_on;
        let call = move |name: &str| Session::join(invite, Knock { name: name.into(), seat_request, is_always_ready });
        if !self.headless.is_on {
            return windowed::open(self.name, call);
        }
        let mut session = call(self.name.as_deref().unwrap_or_default())?;
        if let Some(until) = until {
            session.stop_at(until);
        }
        self.headless.play(session, orders, claim)
    }
}
