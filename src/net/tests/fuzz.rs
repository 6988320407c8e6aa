//! Real messages with bytes changed, cut and repeated. Whatever comes, neither side may panic.

use std::time::Duration;

use bytes::Bytes;

use super::network::{FRAME, Network, SECRET};
use super::*;
use crate::net::link::Arrival;
use crate::net::message::{self, Hello, ToHost, encode};
use crate::net::{Ending, Guest};

/// `REDOUBT_FUZZ` gives more rounds.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("REDOUBT_FUZZ").map_or(150, |rounds| rounds.parse().unwrap())
}

fn mutate(frame: &[u8], random: &mut Random) -> Bytes {
    let mut bytes = frame.to_vec();
    let at = random.below(bytes.len());
    match random.below(6) {
        0 => bytes.truncate(at),
        1 => drop(bytes.splice(at..at, frame[random.below(at + 1)..at].iter().copied())),
        // The head of a list, a map or a string of four thousand million.
        2 => drop(bytes.splice(at..=at, [[0xdd, 0xdf, 0xdb, 0xc6][random.below(4)], 0xff, 0xff, 0xff, 0xff])),
        3 => bytes[at] = random.below(256) as u8,
        _ => bytes[at] ^= 1 << random.below(8),
    }
    bytes.into()
}

#[test]
fn the_battle_goes_on_whatever_a_guest_sends() {
    let mut network = Network::playing(&duel(), &["Ada"]);
    network.delay = Duration::ZERO;
    let (release, name) = (message::release(), "Eve".into());
    let hello = Hello {
        release,
        secret: SECRET,
        ticket: 1 << 70,
        name,
        wish: Wish::Watch,
        is_always_ready: true,
        resume: Some(3),
    };
    let requests = [
        ToHost::Order(slot(2), post(network.host.room(), slot(2)), 0),
        ToHost::Order(slot(2), Order::Fire { weapon: Vec2::ONE.into(), angle: i32::MAX, power: i32::MIN }, 0),
        ToHost::Chat("hello".into()),
        ToHost::Sit(Some(slot(2))),
        ToHost::Ping(u64::MAX, 9),
        ToHost::Report("desync".into()),
    ];
    let mut eve = network.admit("Eve", Wish::Play);
    for seed in seeds() {
        let mut random = Random::new(seed, "fuzz");
        println!("seed {seed}");
        if network.guest(eve).is_done() {
            eve = network.admit("Eve", Wish::Play);
        }
        network.forge(eve, mutate(&encode(&requests[random.below(requests.len())]), &mut random));
        let caller = network.call("Caller", Wish::Watch);
        network.machines[caller].forged_hello = Some(mutate(&encode(&hello), &mut random));
        network.run(0.1);
        network.guest(caller).leave();
    }
    assert_has(&network.host.room_mut().take_warnings(), "malformed");
    network.finish([0]);
    assert!(verified(network.guest(0)).orders().count() > 0);
}

#[test]
fn a_guest_survives_whatever_a_host_sends() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    let bob = network.guest(1);
    bob.order(slot(2), post(bob.room(), slot(2)), 0);
    bob.say("bye");
    network.run(0.3);
    network.guest(1).leave();
    network.run(0.3);
    network.finish([0]);
    let (frames, mut refusals) = (&network.machines[0].heard, 0);
    for seed in seeds() {
        let (mut random, mut guest) = (Random::new(seed, "fuzz"), Guest::new(knock("Ada", Wish::Play), SECRET, 0));
        println!("seed {seed}");
        guest.advance(Duration::ZERO);
        guest.receive(Duration::ZERO, Arrival::Opened(1));
        let spoilt = random.below(frames.len());
        for (index, frame) in frames.iter().enumerate() {
            let now = FRAME * 3 * index as u32;
            guest.receive(
                now,
                Arrival::Frame(1, if index == spoilt { mutate(frame, &mut random) } else { frame.clone() }),
            );
            guest.advance(now);
        }
        guest.advance(Duration::from_secs(60));
        refusals += usize::from(matches!(guest.room().ending, Some(Ending::Refused(_))));
    }
    assert!(refusals > 0);
}
