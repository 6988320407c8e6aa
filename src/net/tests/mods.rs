//! Mods reach a guest from the host.

use super::network::Network;
use super::*;
use crate::record::tests::mods::strangers_mods;
use crate::sim::Press;

#[test]
fn a_late_guest_with_no_mod_gets_all_six_with_their_art_and_its_buttons_come_up_when_it_drops() {
    let setup = strangers_mods(request("duel", "human human"));
    let mut network = Network::playing(&setup, &["Ada"]);
    network.run(22.0);
    let late = network.admit("Bob", SeatRequest::Play);
    network.until(5.0, |network| network.guest(late).room().my_slot() == Some(slot(2)));
    let art = live(network.guest(late)).setup().art.clone();
    assert!(art == setup.art && art["my_tank/tracks.png"].bytes.is_some());

    let is_held = |network: &mut Network| {
        live(&mut network.host).world().buttons(slot(2)).any(|button| button.tag.name == "tank_right" && button.held)
    };
    network.until(20.0, |network| live(&mut network.host).tick().is_multiple_of(60) && !is_held(network));
    network.guest(late).order(slot(2), Order::Press(Press { button: "tank_right".into(), ..Press::default() }), 0);
    network.until(1.0, is_held);
    network.machines[late].is_frozen = true;
    network.until(6.0, |network| live(&mut network.host).setup().humans().count() == 1);
    assert!(!is_held(&mut network));

    let again = network.admit("Bob", SeatRequest::Play);
    network.run(12.0);
    network.finish([0, again]);
    assert!(!talk(network.host.room()).concat().contains("desync"));
    assert!(verified(network.guest(again)).start() > 0);
}
