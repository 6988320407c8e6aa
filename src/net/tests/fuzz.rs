//! Real messages with nonsense in them, down to the Setups and keyframes that they pack. Neither side may panic.

use std::time::Duration;

use super::network::{FRAME, Network, SECRET};
use super::*;
use crate::net::Guest;
use crate::net::link::Arrival;
use crate::net::message::{ToHost, encode};
use crate::record::tests::spoiler::{Spoiler, fuzz, pick};

fn any_request(network: &mut Network, random: &mut Random) -> ToHost {
    match random.below(12) {
        0 => ToHost::Chat("hello".into()),
        1 => ToHost::Sit(Some(slot(2))),
        2 => ToHost::Ready(true),
        3 => ToHost::Ping(u64::MAX, 9),
        4 => ToHost::Report("desync".into()),
        5 => ToHost::WantState,
        _ => ToHost::Order(slot(2), random_order(&live(&mut network.host).world(), slot(2), random), 0),
    }
}

#[test]
fn the_battle_goes_on_whatever_a_guest_sends() {
    let spoiler = Spoiler::default();
    fuzz(12, |random| {
        let mut network = Network::playing(&duel(), &["Ada", "Eve"]);
        network.delay = Duration::ZERO;
        let (caller, hello) = (network.call("", SeatRequest::Watch), Hello { resume: Some(3), ..hello("Caller") });
        network.machines[caller].forged_hello = Some(spoiler.spoil(&encode(&hello), random).into());
        let mut eve = 1;
        for _ in 0..20 {
            if network.guest(eve).is_done() {
                eve = network.admit("Eve", SeatRequest::Play);
            }
            let request = encode(&any_request(&mut network, random));
            network.forge(eve, spoiler.spoil(&request, random).into());
            network.run(0.05);
        }
        network.finish([0]);
        verified(network.guest(0));
        network.refusal(caller).is_none()
    });
}

/// What a guest is sent in a short battle with every kind of message in it.
fn overhear() -> Vec<bytes::Bytes> {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    let bob = network.guest(1);
    bob.order(slot(2), post(bob.room(), slot(2)), 0);
    bob.say("bye");
    network.guest(0).order(slot(2), Order::Surrender, 0);
    network.forge(0, encode(&ToHost::WantState));
    network.run(0.3);
    network.guest(1).leave();
    network.run(0.3);
    network.finish([0]);
    network.machines.swap_remove(0).heard
}

#[test]
fn a_guest_survives_whatever_a_host_sends() {
    let (frames, mut spoiler) = (overhear(), Spoiler::default());
    frames.iter().for_each(|frame| spoiler.learn(frame));
    // Most frames are three steps and nothing else.
    let lots = Vec::from_iter((0..frames.len()).flat_map(|index| vec![index; (frames[index].len() / 10).clamp(1, 30)]));
    fuzz(60, |random| {
        let (spoilt, mut guest) = (*pick(&lots, random), Guest::new(knock("Ada", SeatRequest::Play), SECRET, 0));
        guest.advance(Duration::ZERO);
        guest.receive(Duration::ZERO, Arrival::Opened(1));
        for (index, frame) in frames.iter().enumerate() {
            let frame = if index == spoilt { spoiler.spoil(frame, random).into() } else { frame.clone() };
            guest.receive(FRAME * 3 * index as u32, Arrival::Frame(1, frame));
            guest.advance(FRAME * 3 * index as u32);
            guest.order(slot(1), Order::Repair { target: Vec2::ZERO.into() }, 0);
            _ = (guest.room().my_slot(), guest.room().foreseen());
        }
        guest.advance(Duration::from_secs(60));
        if let Some(live) = &mut guest.room_mut().live {
            Record::from_bytes(live.close().unwrap().to_bytes().into()).expect("its record opens");
        }
        refusal(guest.room()).is_none()
    });
}
