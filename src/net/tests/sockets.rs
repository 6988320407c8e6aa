//! QUIC on loopback, in real time. The deadlines only show that things end.

use std::time::{Duration, Instant};

use super::*;
use crate::bench::online::{self, Party, Weather};
use crate::net::link::{Arrival, Departure};
use crate::net::quic::Transport;
use crate::net::{Invite, Session, limits};
use crate::sim::TICKS_PER_SECOND;

fn play_through_relays(setup: &Setup, spectators: usize) {
    let (mut party, mut random) = (Party::start(setup, spectators, Weather::FOUL).unwrap(), Random::new(3, "orders"));
    party.host.stop_at(20 * TICKS_PER_SECOND);
    let play = |party: &mut Party| {
        for guest in party.guests.iter_mut().filter(|guest| !guest.is_done()) {
            if random.below(60) == 0 {
                give_random_order(&mut **guest, &mut random);
            }
        }
        party.guests.iter().all(|guest| guest.is_done())
    };
    party.until("the end", play).unwrap();

    let hash = live(&mut *party.host).battle_mut().hash();
    for session in party.guests.iter_mut().chain([&mut party.host]) {
        assert_eq!((&session.room().ending, session.room().tick()), (&Some(Ending::Finished), 20 * TICKS_PER_SECOND));
        assert_eq!(live(&mut **session).battle_mut().hash(), hash);
        assert!(verified(&mut **session).orders().count() > setup.humans().count());
    }
}

#[test]
fn eight_guests_and_four_spectators_play_over_a_bad_network() {
    play_through_relays(&eight_people(), 4);
}

#[test]
fn people_ais_and_a_countdown_play_over_a_bad_network() {
    let players = request("siege", "human easy idle idle human idle idle idle");
    play_through_relays(&endless(&Request { scripts: vec!["countdown".into()], ..players }), 1);
}

#[test]
fn a_killed_guest_rejoins_and_a_desync_heals_over_a_bad_network() {
    online::recover(&endless(&request("duel", "human easy")), Weather::FOUL).unwrap();
}

#[test]
fn refusals_reach_the_guest_with_their_reasons() {
    let mut party = Party::start(&duel(), 0, Weather::FAIR).unwrap();
    let invite = party.host.invite().clone();
    let (secret, fingerprint) = (invite.secret ^ 1, invite.fingerprint ^ 1);
    for invite in [Invite { secret, ..invite.clone() }, Invite { fingerprint, ..invite }] {
        party.guests.push(Session::join(invite, knock("Eve", SeatRequest::Play)).unwrap());
    }
    party.guests[1].order(slot(2), Order::Answer { question: "x".repeat(100_000), choice: 1 }, 0);
    party.until("refusals", |party| party.guests[1..].iter().all(|guest| guest.is_done())).unwrap();
    for (guest, reason) in party.guests[1..].iter().zip(["past the limit of 2000", "secret is wrong", "fingerprint"]) {
        assert_has(refusal(guest.room()).as_slice(), reason);
    }
    let tick = party.host.room().tick();
    party.until("play to go on", |party| party.guests[0].room().tick() > tick).unwrap();
}

#[test]
fn a_guest_calls_again_when_the_host_falls_silent() {
    let mut party = Party::start(&duel(), 0, Weather::FAIR).unwrap();
    party.relays.pop();
    party.until("the guest to notice", |party| party.guests[1].room().is_reconnecting).unwrap();
}

/// The two ends of the transport alone, after this many calls.
fn dial(calls: usize) -> [Transport; 2] {
    let (host, address, fingerprint) = Transport::listen("127.0.0.1:0".parse().unwrap()).unwrap();
    let guest = Transport::towards(&Invite { address: address.to_string(), fingerprint, secret: 0 }).unwrap();
    (0..calls).for_each(|_| guest.send(Departure::Dial));
    [host, guest]
}

fn next_arrival(transport: &mut Transport) -> Arrival {
    let began = Instant::now();
    loop {
        if let Some(arrival) = transport.take_arrivals().next() {
            return arrival;
        }
        assert!(began.elapsed() < Duration::from_secs(60), "nothing arrived");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Waits for a call to be answered, and says a word on it, which is when the host learns of it.
fn answer(guest: &mut Transport) -> Option<String> {
    match next_arrival(guest) {
        Arrival::Opened(link) => guest.send(Departure::Frame(link, "hello".into())),
        Arrival::Closed(_, farewell) => return Some(farewell.reason),
        Arrival::Frame(..) => panic!("a frame came"),
    }
    None
}

#[test]
fn one_connection_past_the_limit_is_refused() {
    let [_host, mut guest] = dial(limits::CONNECTIONS + 1);
    let refusals = Vec::from_iter((0..=limits::CONNECTIONS).filter_map(|_| answer(&mut guest)));
    assert_eq!(refusals.len(), 1, "{refusals:?}");
    assert_has(&refusals, "limit of 96 connections");
}

#[test]
fn a_hosts_message_past_the_limit_is_refused_by_its_length() {
    let [mut host, mut guest] = dial(1);
    assert_eq!(answer(&mut guest), None);
    let Arrival::Opened(link) = next_arrival(&mut host) else { panic!("the link did not open") };
    host.send(Departure::Frame(link, vec![0; limits::HOST_MESSAGE_BYTES + 1].into()));
    assert_has(answer(&mut guest).as_slice(), "past the limit of 64000000");
}
