//! Before the battle.

use super::network::{Network, SECRET};
use super::*;
use crate::net::{Ending, Guest, Opening};

fn seating(room: &Room) -> Vec<(&str, Option<u8>)> {
    room.members.iter().map(|member| (&*member.name, member.slot.map(Slot::number))).collect()
}

#[test]
fn guests_see_the_battle_choose_slots_and_say_when_they_are_ready() {
    let mut network = Network::new(&endless(&request("siege", "human human easy idle human human empty normal")));
    network.host.attend("Hal", SeatRequest::Play);
    let ada = network.add(Guest::new(
        Knock { is_always_ready: false, ..knock("Ada", SeatRequest::Slot(slot(6))) },
        SECRET,
        9,
    ));
    network.run(1.0);
    assert_eq!(network.guest(ada).room().setup.as_ref().unwrap().mission.name, "siege");
    assert_eq!(seating(network.guest(ada).room()), [("Hal", Some(1)), ("Ada", Some(6))]);
    assert!(!network.host.is_everyone_ready());

    [1, 3, 5].into_iter().for_each(|number| network.guest(ada).sit(Some(slot(number))));
    network.guest(ada).set_ready(true);
    network.host.say("welcome");
    network.run(1.0);
    assert_eq!(network.guest(ada).room_mut().take_warnings(), ["slot 1 is not vacant", "slot 3 is not vacant"]);
    assert_eq!(seating(network.guest(ada).room())[1], ("Ada", Some(5)));
    assert_has(&talk(network.guest(ada).room()), "Hal: welcome");
    assert!(network.host.is_everyone_ready());

    network.host.change(Opening::new(&duel()).unwrap());
    network.run(1.0);
    assert_eq!(network.guest(ada).room().setup.as_ref().unwrap().mission.name, "duel");
    assert_eq!(seating(network.guest(ada).room()), [("Hal", Some(1)), ("Ada", Some(2))]);
    assert!(!network.host.is_everyone_ready());

    network.machines[ada].is_frozen = true;
    network.run(10.0);
    let mut named = duel();
    named.players[1].name = Some("Hal".into());
    network.host.change(Opening::new(&named).unwrap());
    assert_eq!(seating(network.host.room()), [("Hal", Some(2)), ("Ada", Some(1))]);
}

#[test]
fn a_guest_too_slow_to_say_hello_calls_again() {
    let mut network = Network::new(&duel());
    let ada = network.call("Ada", SeatRequest::Play);
    network.frame();
    network.machines[ada].is_frozen = true;
    network.run(6.0);
    assert_has(&network.host.room_mut().take_warnings(), "turned away: silent for 5 s");
    network.machines[ada].is_frozen = false;
    network.until(2.0, |network| network.guest(ada).room().me().is_some());
}

#[test]
fn a_spectator_takes_over_a_vacant_slot_in_mid_battle() {
    let mut network = Network::playing(&duel(), &["Ada"]);
    let cy = network.admit("Cy", SeatRequest::Watch);
    assert_eq!(live(network.guest(cy)).setup().players[1].label(), "normal");
    network.guest(cy).sit(Some(slot(2)));
    network.until(1.0, |network| network.guest(cy).room().my_slot() == Some(slot(2)));
    network.finish([0, cy]);
}

#[test]
fn guests_are_told_when_they_are_removed_or_the_lobby_closes() {
    let mut network = Network::new(&duel());
    let (ada, bob) = (network.admit("Ada", SeatRequest::Play), network.admit("Bob", SeatRequest::Play));
    let id = network.guest(ada).room().me().unwrap().id;
    network.host.remove(id);
    assert_eq!(network.host.room().vacant, [slot(1)]);
    network.host.leave();
    network.run(1.0);
    assert_eq!(network.guest(ada).room().ending, Some(Ending::Refused("removed by the host".into())));
    assert_eq!(network.guest(bob).room().ending, Some(Ending::Refused("the host has left".into())));
}

#[test]
fn each_player_chooses_a_commander_until_the_battle_begins() {
    let mut network = Network::opening(Opening::of(request("duel", "human human")).unwrap());
    network.host.attend("Hal", SeatRequest::Play);
    let (ada, cy) = (network.admit("Ada", SeatRequest::Play), network.admit("Cy", SeatRequest::Watch));
    network.host.choose_commander(Some("smith"));
    for name in ["forester", "rigger", "missions/smith", "tank"] {
        network.guest(ada).choose_commander(Some(name));
    }
    network.guest(cy).choose_commander(Some("smith"));
    network.run(1.0);
    assert_eq!(network.guest(ada).room_mut().take_warnings(), ["the host does not have that commander"; 2]);
    assert_eq!(network.guest(cy).room_mut().take_warnings(), ["a spectator has no commander"]);

    network.host.start().unwrap();
    network.run(1.0);
    network.guest(ada).choose_commander(None);
    network.run(1.0);
    assert_eq!(network.guest(ada).room_mut().take_warnings(), ["commanders are chosen before the battle"]);
    let setup = live(network.guest(ada)).setup().clone();
    assert_eq!([1, 2].map(|number| &setup.commander_of(slot(number)).unwrap().name), ["smith", "rigger"]);
    network.finish([ada, cy]);
}
