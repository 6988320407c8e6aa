//! Tests of online play. All but `sockets` run on a simulated network and clock.

mod battles;
mod fuzz;
mod invites;
mod limits;
mod lobby;
mod mods;
mod network;
mod recovery;
mod refusals;
mod sockets;

use std::sync::Arc;

use super::message::{self, Hello};
use super::{Ending, Knock, Peer, Room, SeatRequest};
use crate::battle;
use crate::content::{Request, Setup, Who};
use crate::record::{self, Live, Record};
use crate::sim::tests::fuzz::random_order;
use crate::sim::{Order, Random, Slot, Vec2};

fn slot(number: u8) -> Slot {
    Slot::new(number).unwrap()
}

/// A mission with these players, from slot 1 on.
fn request(mission: &str, players: &str) -> Request {
    let slots = Slot::all().zip(players.split(' ').map(|who| who.parse::<Who>().unwrap())).collect();
    Request { slots, ..Request::new(mission, 7) }
}

/// Losing a reactor ends nothing, so that it lasts as long as a test wants.
fn endless(request: &Request) -> Setup {
    let mut setup = battle::prepare(request).unwrap();
    Arc::make_mut(&mut setup.rules).battle.reactors_decide = false;
    setup
}

fn duel() -> Setup {
    endless(&request("duel", "human human"))
}

fn eight_people() -> Setup {
    endless(&request("siege", &["human"; 8].join(" ")))
}

fn knock(name: &str, seat_request: SeatRequest) -> Knock {
    Knock { name: name.into(), seat_request, is_always_ready: true }
}

fn hello(name: &str) -> Hello {
    let (release, name, secret) = (message::release(), name.into(), network::SECRET);
    Hello {
        release,
        secret,
        // No fuzzer can turn it into the small number that another guest has here.
        ticket: u128::MAX / 3,
        name,
        seat_request: SeatRequest::Watch,
        is_always_ready: true,
        resume: None,
    }
}

fn refusal(room: &Room) -> Option<String> {
    if let Some(Ending::Refused(why)) = &room.ending { Some(why.clone()) } else { None }
}

fn live(peer: &mut dyn Peer) -> &mut Live {
    peer.room_mut().live.as_mut().expect("the battle has begun")
}

fn talk(room: &Room) -> Vec<String> {
    room.talk_since(0).map(|chat| chat.line().text).collect()
}

#[track_caller]
fn assert_has(lines: &[String], text: &str) {
    assert!(lines.iter().any(|line| line.contains(text)), "no {text:?} in {lines:#?}");
}

/// A strut that stands on the ground behind a slot's starting fort.
fn post(room: &Room, slot: Slot) -> Order {
    let site = &room.live.as_ref().unwrap().setup().map.sites[slot.index()];
    let foot = site.origin + site.mirror(Vec2::new(-7.0, 0.0));
    Order::Build { material: "timber".into(), from: foot.into(), to: (foot + Vec2::Y * 2.0).into() }
}

/// Any order but one that would put the peer out of the battle.
fn give_random_order(peer: &mut dyn Peer, random: &mut Random) {
    let Some(slot) = peer.room().my_slot() else { return };
    let order = random_order(&live(peer).world(), slot, random);
    if order != Order::Surrender {
        peer.order(slot, order, 0);
    }
}

/// Closes the record, and checks that it plays exactly.
#[track_caller]
fn verified(peer: &mut dyn Peer) -> Arc<Record> {
    let record = Arc::new(live(peer).close().unwrap());
    assert_eq!(record::verify(&record, &|_| ()), Vec::<String>::new());
    record
}
