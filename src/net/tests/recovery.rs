//! Drops, stalls, desyncs and saves.

use super::network::Network;
use super::*;
use crate::battle::{Battle, Keyframe, Mode};
use crate::bench::Scenario;
use crate::content::Control;
use crate::net::{Ending, Opening};
use crate::record::Flaw;
use crate::record::tests::spoiler::field;

fn control(network: &mut Network, number: u8) -> String {
    live(&mut network.host).setup().player(slot(number)).unwrap().control.label().into()
}

/// Runs until the guest has given an order and seen it carried out.
#[track_caller]
fn assert_plays_within(network: &mut Network, seconds: f64, index: usize, number: u8) {
    let mut has_ordered = false;
    network.until(seconds, |network| {
        let guest = network.guest(index);
        if guest.room().my_slot() == Some(slot(number)) && !std::mem::replace(&mut has_ordered, true) {
            guest.order(slot(number), Order::Repair { target: Vec2::ZERO.into() }, 0);
        }
        has_ordered && guest.room().foreseen().is_none()
    });
    assert_eq!(live(network.guest(index)).record().orders().last().map(|order| order.slot), Some(slot(number)));
}

#[test]
fn a_killed_guest_is_playing_a_large_battle_again_within_three_seconds() {
    let mut setup = Setup::clone(&Scenario::Large.setup().unwrap());
    setup.players[2].control = Control::Human;
    let mut network = Network::playing(&setup, &["Ada"]);
    assert!(live(&mut network.host).world().size() > 3_000);
    network.machines[0].is_frozen = true;
    let again = network.call("Ada", SeatRequest::Play);
    assert_plays_within(&mut network, 3.0, again, 3);
    assert_eq!(network.guest(again).room().me().unwrap().name, "Ada");
    network.finish([again]);
}

#[test]
fn an_ai_minds_the_fort_of_a_guest_who_has_gone() {
    let mut network = Network::playing(&duel(), &["Guest", "Guest"]);
    network.machines[1].is_frozen = true;
    network.until(6.0, |network| control(network, 2) == "normal");
    assert_has(&talk(network.host.room()), "Guest 2 has left (silent for 5 s); an AI minds slot 2");
    network.until(30.0, |network| live(&mut network.host).world().fort(slot(2)).unwrap().tally.metal_spent > 0.0);

    let again = network.call("Guest", SeatRequest::Play);
    assert_plays_within(&mut network, 1.0, again, 2);
    assert_eq!(control(&mut network, 2), "human");
    network.finish([0, again]);
    assert_eq!(verified(network.guest(0)).anchors().len(), 3);
    verified(network.guest(again));
    verified(&mut network.host);
}

#[test]
fn a_guest_whose_first_keyframe_is_slow_to_arrive_is_not_taken_for_silent() {
    let mut network = Network::playing(&endless(&request("duel", "human idle")), &["Ada"]);
    network.bytes_per_second = 2_000.0;
    let (cy, called_at) = (network.call("Cy", SeatRequest::Watch), network.now);
    network.until(40.0, |network| network.guest(cy).room().live.is_some());
    assert!(network.now - called_at > crate::net::limits::SILENCE);
    assert!(!talk(network.host.room()).concat().contains("Cy has left"));
    network.finish([0, cy]);
}

#[test]
fn a_namesake_does_not_unseat_a_guest_who_is_there() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    let other = network.admit("Ada", SeatRequest::Slot(slot(1)));
    let me = network.guest(other).room().me().unwrap();
    assert_eq!((&*me.name, me.slot), ("Ada 2", None));
    assert_eq!(network.guest(0).room().my_slot(), Some(slot(1)));
}

#[test]
fn a_guest_who_loses_the_connection_calls_back_and_keeps_a_whole_record() {
    for seconds in [1.0, 8.0] {
        let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
        network.unplug(1, seconds);
        assert!(network.guest(1).room().is_reconnecting);
        network.run(1.5);
        assert_plays_within(&mut network, 1.0, 1, 2);
        network.finish([0, 1]);
        let record = verified(network.guest(1));
        assert_eq!((record.start(), record.flaws().len()), (0, 0));
    }
}

#[test]
fn stalled_guests_hold_up_nobody_and_catch_up() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob", "Cy"]);
    let before = network.guest(0).room().tick();
    (network.machines[1].is_frozen, network.machines[2].is_frozen) = (true, true);
    network.run(4.0);
    network.machines[1].is_frozen = false;
    network.run(36.0);
    assert!(network.guest(0).room().tick().abs_diff(before + 40 * 60) < 6);
    network.machines[2].is_frozen = false;
    network.run(3.0);
    network.finish([0, 1, 2]);
    assert_eq!(verified(network.guest(1)).anchors().len(), 1);
    assert!(matches!(live(network.guest(2)).record().flaws()[..], [Flaw::Lost { .. }]));
}

#[test]
fn a_slow_spectator_holds_up_nobody_and_jumps_only_when_over_45_seconds_behind() {
    let mut network = Network::playing(&endless(&request("duel", "human idle")), &["Ada", "Cy", "Di"]);
    let before = network.guest(0).room().tick();
    (network.machines[1].is_lagging, network.machines[2].is_lagging) = (true, true);
    network.run(44.0);
    network.machines[1].is_lagging = false;
    network.run(2.0);
    network.machines[2].is_lagging = false;
    network.run(3.0);
    assert!(network.guest(0).room().tick().abs_diff(before + 49 * 60) < 6);
    network.finish([0, 1, 2]);
    assert_eq!(verified(network.guest(1)).anchors().len(), 1);
    assert!(matches!(live(network.guest(2)).record().flaws()[..], [Flaw::Lost { .. }]));
}

#[test]
fn a_desync_heals_within_two_seconds_and_names_the_first_value() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    // Just after a check, so that it goes unseen for as long as it can.
    network.until(2.0, |network| network.guest(1).room().tick() > 120);
    let order = post(network.guest(1).room(), slot(2));
    live(network.guest(1)).order(slot(2), &order).unwrap();
    network.until(2.0, |network| live(network.guest(1)).record().anchors().len() == 2);
    let report = "desync at 0:03 (t180), guest against host: world.forts[2].stock.metal is ";
    assert_has(&network.guest(1).room_mut().take_warnings(), report);
    network.run(2.0);
    network.finish([0, 1]);
    assert!(verified(network.guest(1)).anchors()[1].anchor.as_ref().unwrap().reason.starts_with(report));
    assert_eq!(verified(network.guest(0)).anchors().len(), 1);
    let notices = Vec::from_iter(verified(&mut network.host).chat().iter().map(|chat| chat.text.clone()));
    assert_has(&notices, &format!("Bob was put right: {report}"));
}

#[test]
fn a_desync_in_a_script_alone_is_found_at_the_next_keyframe() {
    let setup = endless(&Request { scripts: vec!["countdown".into()], ..request("duel", "human idle") });
    let mut network = Network::playing(&setup, &["Ada"]);
    let battle = live(network.guest(0)).battle_mut();
    let mut keyframe: rmpv::Value = record::decode(&battle.capture().encode()).unwrap();
    let rmpv::Value::Array(scripts) = field(&mut keyframe, "scripts") else { panic!("the scripts are no list") };
    *field(field(&mut scripts[0], "state"), "random") = vec![rmpv::Value::from(1); 4].into();
    let keyframe = Keyframe::decode(&message::encode(&keyframe)).unwrap();
    *battle = Battle::restore(battle.setup().clone(), &keyframe, Mode::Playback).unwrap();
    network.run(11.0);
    let report = "desync at 0:10 (t600), guest against host: keyframe.scripts[1].state.random[1] is 1 in one";
    assert_has(&network.guest(0).room_mut().take_warnings(), report);
    network.finish([0]);
}

#[test]
fn a_guest_who_parts_on_the_last_tick_or_ends_alone_is_put_right_too() {
    let mut network = Network::playing(&battle::prepare(&request("duel", "human human")).unwrap(), &["Ada", "Bob"]);
    live(network.guest(0)).order(slot(1), &Order::Surrender).unwrap();
    network.until(3.0, |network| talk(network.host.room()).concat().contains("Ada was put right"));
    live(network.guest(1)).battle_mut().reseed(99);
    network.finish([0, 1]);
    assert_has(&network.guest(1).room_mut().take_warnings(), "desync");
}

#[test]
fn only_the_host_stops_a_script_for_memory() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("glutton.lua");
    let source = "local piece = ('x'):rep(1 << 20)
        function on_tick(tick) if tick > 60 then data[#data + 1] = piece .. tick end end";
    std::fs::write(&script, source).unwrap();
    let mut network =
        Network::playing(&endless(&Request { scripts: vec![script], ..request("duel", "human idle") }), &["Ada"]);
    network.run(2.5);
    network.finish([0]);
    let stop = |peer: &mut dyn Peer| live(peer).battle().errors().next().unwrap().1.clone();
    assert_eq!(stop(network.guest(0)), stop(&mut network.host));
    assert!(!stop(&mut network.host).repeatable);
    assert_eq!(network.guest(0).room_mut().take_warnings(), [""; 0]);
}

#[test]
fn a_guests_record_can_be_hosted_after_the_host_has_crashed() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    network.guest(0).leave();
    network.run(1.0);
    network.unplug(1, 22.0);
    assert!(matches!(network.guest(1).room().ending, Some(Ending::Lost(_))));
    let save = verified(network.guest(1));
    assert_eq!(save.anchors().last().unwrap().setup().players[0].control.label(), "normal");

    let mut network = Network::opening(Opening::from_save(&save, save.end(), &[]).unwrap());
    network.host.attend("Bob", SeatRequest::Play);
    let ada = network.admit("Ada", SeatRequest::Play);
    assert_eq!(network.host.room().me().unwrap().slot, Some(slot(2)));
    network.host.start().unwrap();
    assert_plays_within(&mut network, 1.0, ada, 1);
    network.finish([ada]);
    assert_eq!((verified(&mut network.host).start(), verified(network.guest(ada)).start()), (0, save.end()));
}

#[test]
fn the_fort_of_a_guest_who_has_crashed_is_kept_for_them() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    network.machines[1].is_frozen = true;
    network.until(6.0, |network| control(network, 2) == "normal");
    let cy = network.admit("Cy", SeatRequest::Play);
    assert_eq!(network.guest(cy).room().me().unwrap().slot, None);
    // One who asks for that very fort has it only until its owner is back.
    network.guest(cy).sit(Some(slot(2)));
    assert_plays_within(&mut network, 1.0, cy, 2);
    let bob = network.call("Bob", SeatRequest::Play);
    assert_plays_within(&mut network, 1.0, bob, 2);
    assert_eq!(network.guest(cy).room().me().unwrap().slot, None);

    network.guest(bob).leave();
    network.until(1.0, |network| control(network, 2) == "normal");
    let di = network.call("Di", SeatRequest::Play);
    assert_plays_within(&mut network, 1.0, di, 2);
    network.finish([0, cy, di]);
}

#[test]
fn a_change_of_players_that_fails_is_tried_once() {
    let mut network = Network::playing(&duel(), &["Ada", "Bob"]);
    let mut without_minder = Setup::clone(live(&mut network.host).setup());
    without_minder.ais.clear();
    live(&mut network.host).adopt(Arc::new(without_minder), "a loss").unwrap();
    network.guest(1).leave();
    network.run(2.0);
    let warnings = network.host.room_mut().take_warnings();
    assert!(matches!(&warnings[..], [only] if only.starts_with("cannot change the players")), "{warnings:?}");
}

#[test]
fn a_flood_of_orders_ends_the_battle_for_everyone_with_records_that_open() {
    let record = record::tests::nearly_full(Arc::new(duel()), 300);
    let mut network = Network::playing_from(Opening::from_save(&record, 0, &[]).unwrap(), &["Ada", "Bob"]);
    network.until(20.0, |network| {
        network.guest(0).order(slot(1), Order::Repair { target: Vec2::ZERO.into() }, 0);
        network.guest(1).room().ending.is_some()
    });
    assert_has(&talk(network.guest(1).room()), "because its record is full");
    assert_eq!(verified(network.guest(1)).orders().count(), verified(&mut network.host).orders().count());
    let folder = tempfile::tempdir().unwrap();
    live(&mut network.host).close().unwrap().write(&folder.path().join("a.replay")).unwrap();
}
