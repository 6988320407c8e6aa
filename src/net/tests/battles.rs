//! Whole battles, and how orders get into them.

use std::time::Duration;

use super::network::Network;
use super::*;
use crate::net::message::{Beat, ToGuest};
use crate::sim::{Id, TICKS_PER_SECOND};
use crate::tasks::Finish;

/// Everyone gives about two orders a second. Every peer must end on one hash, with a record that verifies.
fn play_out(setup: &Setup, spectators: usize, seconds: u32) -> Network {
    let (mut network, mut random) = (Network::new(setup), Random::new(2, "orders"));
    let players = setup.humans().count();
    for index in 0..players + spectators {
        network.admit(&format!("G{index}"), if index < players { SeatRequest::Play } else { SeatRequest::Watch });
    }
    network.host.start().unwrap();
    while network.host.room().tick() < (seconds + 2) * TICKS_PER_SECOND && network.host.room().ending.is_none() {
        network.frame();
        for machine in &mut network.machines {
            if random.below(30) == 0 {
                give_random_order(&mut machine.guest, &mut random);
            }
            machine.guest.room_mut().live.iter_mut().for_each(|live| drop(live.take_report()));
        }
    }
    network.finish(0..players + spectators);
    let host = verified(&mut network.host);
    assert!(host.end() >= seconds * TICKS_PER_SECOND, "it ended early: {:?}", host.outcome());
    assert!(host.orders().count() > players * seconds as usize / 2);
    let built = |slot| live(&mut network.host).world().fort(slot).unwrap().tally.pieces_built;
    assert!(setup.humans().map(built).sum::<u32>() >= players as u32);
    for machine in &mut network.machines {
        let record = verified(&mut machine.guest);
        assert!(record.orders().eq(host.orders()));
        assert_eq!(record.anchors().len(), 1, "nobody was dropped or put right");
        // The rest of the 5 kB is for packets' headers, which the bench counts.
        assert!(
            machine.heard.iter().skip(8).map(bytes::Bytes::len).sum::<usize>() < 2_500 * seconds as usize + 100_000
        );
    }
    network
}

fn mixed(seconds: u32) {
    let mut request = request("siege", "human normal human idle easy human hard human");
    request.scripts = vec!["countdown".into()];
    // Only the team with `hard` on it lasts ten minutes.
    request.options = vec![("seconds".into(), seconds.to_string()), ("defenders".into(), "2".into())];
    let mut network = play_out(&endless(&request), 4, seconds);
    assert!(live(network.guest(0)).record().outcome().is_some());
    assert_eq!(live(network.guest(0)).battle().errors().count(), 0);
}

#[test]
fn eight_guests_and_four_spectators_end_on_one_hash() {
    play_out(&eight_people(), 4, 15);
}

#[test]
fn people_ais_and_a_countdown_end_on_one_hash() {
    mixed(12);
}

#[test]
#[ignore = "takes minutes"]
fn eight_guests_and_four_spectators_end_on_one_hash_after_ten_minutes() {
    play_out(&eight_people(), 4, 600);
}

#[test]
#[ignore = "takes minutes"]
fn people_ais_and_a_countdown_end_on_one_hash_after_ten_minutes() {
    mixed(600);
}

#[test]
fn a_ghost_shows_at_once_and_can_be_built_on() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    let new_joint = |room: &Room| -> Id {
        let (ghostly, real) = (room.foreseen().unwrap(), room.live.as_ref().unwrap().world());
        let joints = &ghostly.fort(slot(1)).unwrap().joints;
        joints.iter().find(|joint| !joint.footing && real.joint(joint.id).is_none()).unwrap().id
    };
    let ada = network.guest(0);
    ada.order(slot(1), post(ada.room(), slot(1)), 0);
    let top = new_joint(ada.room());
    let at = ada.room().foreseen().unwrap().joint(top).unwrap().1.at;
    ada.order(
        slot(1),
        Order::Build { material: "timber".into(), from: top.into(), to: (at + Vec2::new(-1.5, -2.0)).into() },
        0,
    );
    let ghosts =
        Vec::from_iter(ada.room().foreseen().unwrap().fort(slot(1)).unwrap().struts.iter().map(|strut| strut.id));
    assert_eq!(ghosts.len(), live(ada).world().fort(slot(1)).unwrap().struts.len() + 2);

    network.until(1.0, |network| network.guest(0).room().foreseen().is_none());
    assert!(ghosts.iter().all(|&ghost| live(&mut network.host).world().strut(ghost).is_some()));
}

#[test]
fn input_delay_follows_the_round_trip_and_play_is_smooth() {
    for one_way_ms in [5, 150] {
        let mut network = Network::new(&duel());
        network.delay = Duration::from_millis(one_way_ms);
        network.admit("Ada", SeatRequest::Play);
        network.host.start().unwrap();
        network.run(3.0);
        let (ada, given_at) = (&mut network.machines[0].guest, network.now);
        ada.order(slot(1), post(ada.room(), slot(1)), 0);
        network.until(1.0, |network| network.guest(0).room().foreseen().is_none());
        let delay_ms = (network.now - given_at).as_millis() as u64;
        assert!((2 * one_way_ms..3 * one_way_ms + 130).contains(&delay_ms), "{delay_ms} ms for {one_way_ms}");

        let shown = |network: &mut Network| network.guest(0).room().tick() as f32 + network.guest(0).room().fraction;
        let is_jerky = |_: &u32| {
            let before = shown(&mut network);
            network.frame();
            !(0.6..1.4).contains(&(shown(&mut network) - before))
        };
        assert!((0..300).filter(is_jerky).count() <= 6);
    }
}

#[test]
fn ticks_go_out_three_to_a_frame() {
    let mut network = Network::playing(&duel(), &["Ada"]);
    network.machines[0].heard.clear();
    network.run(1.0);
    let steps = |frame: &bytes::Bytes| match record::decode(frame).unwrap() {
        ToGuest::Beats(_, beats) => Some(beats.iter().filter(|beat| matches!(beat, Beat::Step)).count()),
        _ => None,
    };
    assert_eq!(Vec::from_iter(network.machines[0].heard.iter().filter_map(steps))[..19], [3; 19]);
}

#[test]
fn an_order_sent_early_waits_for_its_tick() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    let bob = network.guest(1);
    bob.order(slot(2), post(bob.room(), slot(2)), 150);
    network.run(2.0);
    assert_eq!(Vec::from_iter(live(&mut network.host).record().orders().map(|order| order.tick)), [150]);
}

#[test]
fn a_guest_joins_late_while_a_task_waits() {
    let story = "local task = require 'task'
        task.spawn(function() for lap = 1, 99 do pcall(task.wait, 4); mission.give(1, { metal = lap }); log(lap) end end)";
    let folder = battle::tests::folder(&[("mission.toml", ""), ("mission.lua", story)]);
    let mut network = Network::playing(&endless(&request(folder.path().to_str().unwrap(), "human idle")), &["Ada"]);
    network.run(5.0);
    let late = network.admit("Cy", SeatRequest::Watch);
    network.run(8.0);
    network.finish([0, late]);
    let lines = live(network.guest(late)).take_report().lines;
    assert_eq!(Vec::from_iter(lines.iter().filter(|line| line.kind == "log").map(|line| &line.text)), ["2", "3"]);
    assert!(lines.iter().all(|line| line.kind != "anchor") && verified(network.guest(late)).start() > 240);
}

#[test]
fn every_record_has_the_names_chat_joins_and_drops_and_a_share_code_no_chat() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    let late = network.admit("Cy", SeatRequest::Watch);
    network.guest(1).say("good luck");
    network.run(0.5);
    network.guest(1).leave();
    network.run(1.0);
    network.finish([0, late]);
    let lines = |record: &Record| Vec::from_iter(record.chat().iter().map(|chat| (chat.tick, chat.line().text)));
    let (host, ada) = (verified(&mut network.host), verified(network.guest(0)));
    assert_eq!(lines(&host), lines(&ada));
    let said = Vec::from_iter(lines(&ada).into_iter().map(|(_, text)| text));
    assert_eq!(said[2..], ["Cy has joined, to watch", "Bob: good luck", "Bob has left; an AI minds slot 2"]);
    assert_eq!(Vec::from_iter(ada.setup().players.iter().map(|player| player.label())), ["Ada", "Bob"]);
    assert!(verified(network.guest(late)).start() > 0);
    assert!(Record::from_share_code(&ada.share_code(&|_| ()).finish().unwrap()).unwrap().chat().is_empty());
}
