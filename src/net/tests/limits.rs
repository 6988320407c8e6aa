//! Each limit on a peer: what is just within it passes, and what is just past it is refused by name.
//! `sockets` has those of the transport.

use std::time::Duration;

use bytes::Bytes;

use super::network::{Network, SECRET};
use super::*;
use crate::net::link::Arrival;
use crate::net::message::{Beat, ToGuest, ToHost, encode};
use crate::net::{Guest, limits};
use crate::record::tests::capped::capped;

/// A lobby with two guests, on a network with no delay.
fn lobby() -> Network {
    let mut network = Network::new(&duel());
    network.delay = Duration::ZERO;
    ["Ada", "Bob"].into_iter().for_each(|name| _ = network.admit(name, SeatRequest::Play));
    network
}

/// The first guest stays, and the second is dropped for `reason`.
#[track_caller]
fn assert_second_is_dropped(network: &mut Network, reason: &str) {
    network.run(0.3);
    assert_eq!(network.refusal(0), None);
    assert_has(network.refusal(1).as_slice(), reason);
}

#[test]
fn people() {
    let mut network = lobby();
    (2..limits::MEMBERS).for_each(|_| _ = network.call("Fan", SeatRequest::Watch));
    network.run(1.0);
    let last = network.call("Fan", SeatRequest::Watch);
    network.run(1.0);
    assert_eq!(network.host.room().members.len(), limits::MEMBERS);
    assert_eq!(network.refusal(last).unwrap(), "the battle is full, with 32 people");
}

#[test]
fn a_name() {
    let mut network = lobby();
    let caller = network.call("", SeatRequest::Watch);
    network.machines[caller].forged_hello = Some(encode(&hello(&"é".repeat(limits::NAME_CHARS + 1))));
    network.run(0.5);
    assert_eq!(network.host.room().members[2].name, "é".repeat(limits::NAME_CHARS));
}

#[test]
fn chat() {
    let mut network = lobby();
    let mut heard_of = |lines: u32| {
        let before = network.host.room().said();
        (0..lines).for_each(|_| network.guest(0).say("hello"));
        network.run(1.1);
        assert_eq!(network.guest(0).room_mut().take_warnings(), ["too much at once; wait a second"]);
        (network.host.room().said() - before) as u32
    };
    assert_eq!([heard_of(limits::CHAT_BURST + 1), heard_of(2)], [limits::CHAT_BURST, 1]);
}

#[test]
fn a_guests_message() {
    let mut network = lobby();
    let chat = |chars| encode(&ToHost::Chat("x".repeat(chars)));
    let longest = limits::GUEST_MESSAGE_BYTES - (chat(1_000).len() - 1_000);
    (0..2).for_each(|guest| network.forge(guest, chat(longest + guest)));
    assert_second_is_dropped(&mut network, "2001 bytes is past the limit of 2000");
}

#[test]
fn a_burst_of_messages() {
    let mut network = lobby();
    // A guest's own ping may have taken one.
    for (guest, count) in [limits::MESSAGE_BURST - 1, limits::MESSAGE_BURST + 1].into_iter().enumerate() {
        (0..count).for_each(|_| network.forge(guest, encode(&ToHost::WantState)));
    }
    assert_second_is_dropped(&mut network, "more than 200 messages a second");
}

#[test]
fn messages_a_second() {
    let mut network = lobby();
    let began = network.now;
    let mut sent = [0, 0];
    network.until(120.0, |network| {
        for (guest, rate) in [limits::MESSAGES_PER_SECOND - 5, limits::MESSAGES_PER_SECOND + 10].into_iter().enumerate()
        {
            let due = ((network.now - began) * rate).as_secs();
            (std::mem::replace(&mut sent[guest], due)..due)
                .for_each(|_| network.forge(guest, encode(&ToHost::WantState)));
        }
        network.guest(1).is_done()
    });
    assert_second_is_dropped(&mut network, "more than 200 messages a second");
}

#[test]
fn orders_waiting_for_their_tick() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    for guest in 0..2 {
        let slot = slot(guest as u8 + 1);
        (0..limits::HELD_ORDERS + guest).for_each(|_| network.guest(guest).order(slot, Order::Surrender, 100_000));
    }
    network.run(10.0);
    assert_second_is_dropped(&mut network, "over 1000 waiting orders");
}

#[test]
fn silence_in_a_lobby_and_in_a_battle() {
    for (mut network, seconds) in [(lobby(), 30), (Network::playing(&duel(), &["Ada", "Bob"]), 5)] {
        network.machines[1].is_frozen = true;
        network.run(f64::from(seconds) - 1.0);
        assert_eq!(network.host.room().members.len(), 2);
        network.run(1.5);
        assert_has(&talk(network.host.room()), &format!("Bob has left (silent for {seconds} s)"));
    }
}

/// Why a new guest hangs up on a host who sends these at once.
fn refusal_of(frames: impl IntoIterator<Item = Bytes>) -> Option<String> {
    let mut guest = Guest::new(knock("Ada", SeatRequest::Play), SECRET, 0);
    guest.advance(Duration::ZERO);
    guest.receive(Duration::ZERO, Arrival::Opened(1));
    frames.into_iter().for_each(|frame| guest.receive(Duration::ZERO, Arrival::Frame(1, frame)));
    refusal(guest.room())
}

#[test]
fn what_a_host_sends() {
    capped(|| {
        let chat = |bytes| encode(&ToGuest::Beats(1, vec![Beat::Chat(String::new(), "x".repeat(bytes))]));
        assert_has(refusal_of([chat(limits::HOST_MESSAGE_BYTES)]).as_slice(), "past the limit of 64000000");
        let tenth = chat(limits::BACKLOG_BYTES / 10);
        assert_eq!(refusal_of(vec![tenth.clone(); 9]), None);
        assert_has(refusal_of(vec![tenth; 10]).as_slice(), "past the limit of 256000000");
        // `{"Beats": [1, [...]]}`, with steps of one byte each.
        let count = limits::HOST_MESSAGE_BYTES - 20;
        let steps = [&b"\x81\xa5Beats\x92\x01\xdd"[..], &(count as u32).to_be_bytes(), &vec![0; count]].concat();
        assert_has(refusal_of([steps.into()]).as_slice(), "past the limit of 1000000 values");
    });
}
