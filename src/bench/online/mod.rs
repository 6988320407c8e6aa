//! The bench's `online` section: how long a guest takes to recover, and what it sends and receives.

mod party;
mod relay;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
pub use party::Party;
pub use relay::{Relay, Weather};

use super::{Bench, Figure, Scenario, scenarios};
use crate::content::{Control, Request, Setup, Who};
use crate::net::{SeatRequest, Session};
use crate::sim::{Order, Random, Slot, TICKS_PER_SECOND, Tick, Vec2};

/// Until then, a guest's traffic is mostly the Setup and the first keyframe.
const SETTLED: Tick = 10 * TICKS_PER_SECOND;
const STEADY_TICKS: Tick = 20 * TICKS_PER_SECOND;
const ORDER_EVERY: Tick = TICKS_PER_SECOND / 2;
/// The first figure of this name is of rejoining.
pub(super) const ON_A_BAD_NETWORK: &str = "The same on a bad network";

pub(super) fn measure(_: &Bench) -> Result<Vec<Figure>> {
    let mut large = Setup::clone(&*Scenario::Large.setup()?);
    large.players[0].control = Control::Human;
    let ([rejoin, heal], [foul_rejoin, foul_heal]) = (recover(&large, Weather::FAIR)?, recover(&large, Weather::FOUL)?);
    let seconds = |name, time: Duration| Figure::new(name, time.as_secs_f64(), "s");
    Ok(vec![
        seconds("A killed guest plays large again", rejoin).at_most(3.0),
        seconds(ON_A_BAD_NETWORK, foul_rejoin),
        seconds("A desync in large heals", heal).at_most(2.0),
        seconds(ON_A_BAD_NETWORK, foul_heal),
        Figure::new("A guest's traffic on a bad network, most", bytes_per_second()? / 1e3, "kB/s").at_most(5.0),
    ])
}

/// How long the guest in the one human slot takes to rejoin, and then to heal.
pub fn recover(setup: &Setup, weather: Weather) -> Result<[Duration; 2]> {
    let mut party = Party::start(setup, 0, weather)?;
    party.until("play", |party| party.guests[0].room().tick() >= 2 * TICKS_PER_SECOND)?;
    let killed = party.kill();
    let rejoined = rejoin(&mut party)?;
    drop(killed);
    Ok([rejoined, heal(&mut party)?])
}

/// From the new guest's start, until it has given an order and seen it carried out.
fn rejoin(party: &mut Party) -> Result<Duration> {
    party.call(SeatRequest::Play)?;
    let mut random = Random::new(1, "orders");
    party.until("an order", |party| {
        let guest = &mut party.guests[0];
        if guest.room().is_confirmed() {
            give_order(guest, &mut random);
        }
        guest.room().live.iter().any(|live| live.record().orders().next().is_some())
    })
}

/// The desync comes just after a check, so that it goes unseen for as long as it can.
fn heal(party: &mut Party) -> Result<Duration> {
    let check = party.host.room().tick().next_multiple_of(TICKS_PER_SECOND) + TICKS_PER_SECOND;
    party.until("a check", |party| party.guests[0].room().tick() > check)?;
    party.guests[0].room_mut().live.as_mut().context("the guest has no battle")?.battle_mut().reseed(99);
    party.until("the report", |party| party.guests[0].room_mut().take_warnings().concat().starts_with("desync"))
}

/// Both ways with IP and UDP headers, for the busiest of 8 players and 4 spectators.
fn bytes_per_second() -> Result<f64> {
    let slots = Slot::all().map(|slot| (slot, Who::Human)).collect();
    let mut party =
        Party::start(&scenarios::prepare(Request { slots, ..Request::new("siege", 1) })?, 4, Weather::FOUL)?;
    party.until("steady play", |party| party.host.room().tick() >= SETTLED)?;
    let (before, mut random) = (Vec::from_iter(party.relays.iter().map(Relay::bytes)), Random::new(1, "orders"));
    let mut due = Vec::from_iter(party.guests.iter().map(|_| SETTLED + random.below(ORDER_EVERY as usize) as Tick));
    let time = party.until("the end", |party| {
        let tick = party.host.room().tick();
        for (guest, due) in party.guests.iter_mut().zip(&mut due).filter(|(_, due)| **due <= tick) {
            *due += ORDER_EVERY;
            give_order(guest, &mut random);
        }
        tick >= SETTLED + STEADY_TICKS
    })?;
    ensure!(party.host.room().members.len() == party.guests.len(), "a guest was dropped, so the figure would be low");
    let bytes = party.relays.iter().zip(before).map(|(relay, before)| relay.bytes() - before).max();
    Ok(bytes.unwrap_or_default() as f64 / time.as_secs_f64())
}

/// A strut from one of a player's joints, which is as long on the wire as orders commonly are.
fn give_order(guest: &mut Session, random: &mut Random) {
    let (Some(slot), Some(live)) = (guest.room().my_slot(), &guest.room().live) else { return };
    let joints = live.world().forts()[slot.index()].joints.clone();
    let Some(joint) = joints.get(random.below(joints.len().max(1))) else { return };
    let to = joint.at + Vec2::new(random.scatter(), random.unit()) * 3.0;
    guest.order(slot, Order::Build { material: "timber".into(), from: joint.id.into(), to: to.into() }, 0);
}
