//! A host and its guests in one process, on loopback and the real clock, with a relay before each guest.

use std::net::Ipv4Addr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::relay::{Relay, Weather};
use crate::content::Setup;
use crate::net::{Knock, Opening, SeatRequest, Session};

const FRAME: Duration = Duration::from_millis(8);
/// It only shows that a wait ends.
const DEADLINE: Duration = Duration::from_secs(180);

pub struct Party {
    pub host: Session,
    pub guests: Vec<Session>,
    /// By guest.
    pub relays: Vec<Relay>,
    weather: Weather,
}

impl Party {
    /// A battle that has just begun, with a guest in each human slot.
    pub fn start(setup: &Setup, spectators: usize, weather: Weather) -> Result<Self> {
        let host = Session::host(Opening::new(setup)?, (Ipv4Addr::LOCALHOST, 0).into(), "")?;
        let mut party = Self { host, guests: Vec::new(), relays: Vec::new(), weather };
        for seat_request in
            setup.humans().map(SeatRequest::Slot).chain(std::iter::repeat_n(SeatRequest::Watch, spectators))
        {
            party.call(seat_request)?;
        }
        party.until("the lobby", |party| party.guests.iter().all(|guest| guest.room().setup.is_some()))?;
        party.host.as_host().context("the host is a guest")?.start()?;
        Ok(party)
    }

    /// Each guest is named by its place, so one who takes the place of another is taken for it.
    pub fn call(&mut self, seat_request: SeatRequest) -> Result<()> {
        let (invite, place) = (self.host.invite(), self.guests.len());
        let relay = Relay::to(invite.address.parse()?, self.weather, place as u64)?;
        let knock = Knock { name: format!("G{place}"), seat_request, is_always_ready: true };
        self.guests.push(Session::join(invite.at(&relay.address.to_string())?, knock)?);
        self.relays.push(relay);
        Ok(())
    }

    /// The last guest goes as if it were killed, and this gives what is left of it. Its goodbye reaches nobody.
    pub fn kill(&mut self) -> Option<Session> {
        self.relays.pop();
        self.guests.pop()
    }

    /// Plays until it is so, and says how long that took.
    pub fn until(&mut self, what: &str, mut is_so: impl FnMut(&mut Self) -> bool) -> Result<Duration> {
        let began = Instant::now();
        while !is_so(self) {
            ensure!(began.elapsed() < DEADLINE, "gave up waiting for {what}");
            self.host.pump();
            self.guests.iter_mut().for_each(Session::pump);
            std::thread::sleep(FRAME);
        }
        Ok(began.elapsed())
    }
}
