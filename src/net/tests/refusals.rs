//! What the host turns away, always with a reason, while the battle goes on.

use bytes::Bytes;
use serde_json::json;

use super::network::{Network, SECRET};
use super::*;
use crate::net::message::{ToHost, encode};
use crate::net::{Guest, limits};

/// The guest at `index` ends refused for `reason`, and Ada plays on.
#[track_caller]
fn assert_refused(mut network: Network, index: usize, reason: &str) {
    let before = network.guest(0).room().tick();
    network.run(1.0);
    assert_has(network.refusal(index).as_slice(), reason);
    assert_has(&[network.host.room_mut().take_warnings(), talk(network.host.room())].concat(), reason);
    assert!(network.guest(0).room().tick() > before + 50);
    network.finish([0]);
}

fn battle() -> Network {
    Network::playing(&duel(), &["Ada", "Bob"])
}

#[test]
fn an_order_for_anothers_slot() {
    let mut network = battle();
    let spectator = network.admit("Cy", SeatRequest::Watch);
    network.guest(1).order(slot(1), Order::Surrender, 0);
    network.guest(spectator).order(slot(2), Order::Surrender, 0);
    network.run(1.0);
    assert_eq!(network.guest(1).room_mut().take_warnings(), ["an order was refused: Bob does not play slot 1"]);
    assert_eq!(network.guest(spectator).room_mut().take_warnings(), ["an order was refused: Cy does not play slot 2"]);
    network.finish(0..3);
    assert_eq!(live(&mut network.host).record().orders().count(), 0);
}

#[test]
fn a_wrong_secret() {
    let mut network = battle();
    let stranger = network.add(Guest::new(knock("Eve", SeatRequest::Watch), SECRET + 1, 99));
    network.run(0.5);
    assert!(network.machines[stranger].heard.is_empty());
    assert_refused(network, stranger, "secret is wrong");
}

#[test]
fn another_release() {
    let mut network = battle();
    let other = network.call("Eve", SeatRequest::Play);
    network.machines[other].forged_hello = Some(encode(&json!({"release": "9.0.0", "new_field": [1, 2]})));
    assert_refused(network, other, "and the guest 9.0.0; both need the same release");
}

#[test]
fn an_oversized_or_malformed_message() {
    let oversized = encode(&ToHost::Chat("x".repeat(limits::GUEST_MESSAGE_BYTES)));
    let cases =
        [(oversized, "past the limit of 2000"), (vec![0x91; 1_900].into(), "malformed"), (Bytes::new(), "malformed")];
    for (frame, reason) in cases {
        let mut network = battle();
        network.forge(1, frame.clone());
        assert_refused(network, 1, reason);

        let mut network = battle();
        let caller = network.call("Eve", SeatRequest::Play);
        network.machines[caller].forged_hello = Some(frame);
        assert_refused(network, caller, reason);
    }
}

#[test]
fn a_flood() {
    let mut network = battle();
    (0..5_000).for_each(|_| {
        network.forge(1, encode(&ToHost::Order(slot(2), Order::Repair { target: Vec2::ZERO.into() }, 0)))
    });
    assert_refused(network, 1, "a flood");
}

#[test]
fn an_honest_guest_with_many_orders_is_no_flood() {
    let mut network = battle();
    (0..1_200).for_each(|_| network.guest(1).order(slot(2), Order::Repair { target: Vec2::ZERO.into() }, 0));
    network.until(12.0, |network| live(&mut network.host).record().orders().count() == 1_200);
    network.finish(0..2);
}

#[test]
fn names_and_chat_stay_plain_text() {
    let mut network = Network::playing(&duel(), &["\u{1b}[2J../A\u{202e}da\n", " \u{200b}"]);
    network.forge(0, encode(&ToHost::Chat(format!("<b>$(hi)</b>\r\n\u{1b}]0;x\u{7}{}", "é".repeat(400)))));
    network.run(1.0);
    let room = network.guest(1).room();
    assert_eq!(Vec::from_iter(room.members.iter().map(|member| &*member.name)), ["[2J../Ada", "Guest"]);
    let line = room.talk_since(0).last().unwrap();
    assert!(line.text.starts_with("<b>$(hi)</b>  ]0;xéé"), "{}", line.text);
    assert_eq!(line.text.chars().count(), limits::CHAT_CHARS);
}
