//! QUIC on loopback, in real time. The deadlines only show that things end.

use std::time::{Duration, Instant};

use super::relay::Relay;
use super::*;
use crate::content::Control;
use crate::net::{Ending, Invite, Opening, Session};
use crate::sim::TICKS_PER_SECOND;
use crate::tools::bench::Scene;

fn host(setup: &Setup) -> Session {
    Session::host(Opening::new(setup).unwrap(), "127.0.0.1:0".parse().unwrap(), "").unwrap()
}

fn join(invite: &Invite, name: &str, wish: Wish) -> Session {
    Session::join(invite.clone(), knock(name, wish)).unwrap()
}

#[track_caller]
fn pump_until(sessions: &mut [Session], mut is_so: impl FnMut(&mut [Session]) -> bool) -> Duration {
    let began = Instant::now();
    while !is_so(sessions) {
        assert!(began.elapsed() < Duration::from_secs(180), "{:#?}", talk(sessions[0].room()));
        sessions.iter_mut().for_each(Session::pump);
        std::thread::sleep(Duration::from_millis(10));
    }
    began.elapsed()
}

/// Prints what a guest sends and receives, which `--nocapture` shows.
fn play_through_relays(setup: &Setup, spectators: usize) {
    let (mut sessions, players) = (vec![host(setup)], setup.humans().count());
    let invite = sessions[0].invite().clone();
    let relays =
        Vec::from_iter((0..players + spectators).map(|seed| Relay::to(invite.address.parse().unwrap(), seed as u64)));
    for (index, relay) in relays.iter().enumerate() {
        let wish = if index < players { Wish::Play } else { Wish::Watch };
        sessions.push(join(&invite.at(&relay.address.to_string()).unwrap(), &format!("G{index}"), wish));
    }
    pump_until(&mut sessions, |all| all[1..].iter().all(|guest| guest.room().setup.is_some()));
    sessions[0].stop_at(20 * TICKS_PER_SECOND);
    sessions[0].as_host().unwrap().start().unwrap();
    let mut random = Random::new(3, "orders");
    let mut play_to = |seconds: u32| {
        let before = Vec::from_iter(relays.iter().map(Relay::bytes));
        let time = pump_until(&mut sessions, |all| {
            if random.below(50) == 0 {
                all[1..].iter_mut().for_each(|guest| give_random_order(&mut **guest, &mut random));
            }
            all[0].room().tick() >= seconds * TICKS_PER_SECOND
        });
        relays.iter().zip(before).map(|(relay, before)| relay.bytes() - before).max().unwrap() as f64
            / time.as_secs_f64()
    };
    play_to(10);
    let bytes_per_second = play_to(20);
    println!(
        "{players} players: at most {bytes_per_second:.0} bytes a second for a guest, both ways, headers included"
    );
    pump_until(&mut sessions, |all| all.iter().all(|session| session.is_done()));

    let hash = live(&mut *sessions[0]).battle_mut().hash();
    for session in &mut sessions {
        assert_eq!(session.room().ending, Some(Ending::Finished));
        assert_eq!(live(&mut **session).battle_mut().hash(), hash);
        assert!(verified(&mut **session).orders().count() > players);
    }
    assert!(bytes_per_second < 5_000.0);
}

#[test]
fn eight_guests_and_four_spectators_play_over_a_bad_network() {
    play_through_relays(&endless(&request("siege", &["human"; 8].join(" "))), 4);
}

#[test]
fn people_ais_and_a_countdown_play_over_a_bad_network() {
    play_through_relays(
        &endless(&Request {
            scripts: vec!["countdown".into()],
            ..request("siege", "human easy idle idle human idle idle idle")
        }),
        1,
    );
}

#[test]
fn refusals_reach_the_guest_with_their_reasons() {
    let mut sessions = vec![host(&duel())];
    let invite = sessions[0].invite().clone();
    sessions.push(join(&Invite { secret: invite.secret ^ 1, ..invite.clone() }, "Eve", Wish::Play));
    sessions.push(join(&Invite { fingerprint: invite.fingerprint ^ 1, ..invite.clone() }, "Eve", Wish::Play));
    sessions.push(join(&invite, "Bob", Wish::Play));
    pump_until(&mut sessions, |all| all[3].room().me().is_some());
    sessions[3].order(slot(1), Order::Answer { question: "x".repeat(100_000), choice: 1 }, 0);
    pump_until(&mut sessions, |all| all[1..].iter().all(|guest| guest.is_done()));
    for (guest, reason) in sessions[1..].iter().zip(["secret is wrong", "fingerprint", "past the limit of 2000"]) {
        assert!(
            matches!(&guest.room().ending, Some(Ending::Refused(why)) if why.contains(reason)),
            "{:?}",
            guest.room().ending
        );
    }
}

/// Prints the real times, which `recovery` holds to their targets on the simulated clock.
#[test]
#[ignore = "a measurement"]
fn time_a_rejoin_and_a_heal_in_a_large_battle() {
    let mut setup = Setup::clone(&Scene::Large.setup().unwrap());
    setup.players[0].control = Control::Human;
    let mut sessions = vec![host(&setup)];
    let invite = sessions[0].invite().clone();
    sessions.push(join(&invite, "Ada", Wish::Play));
    sessions[0].as_host().unwrap().start().unwrap();
    pump_until(&mut sessions, |all| all[1].room().tick() > 300);

    // It is no longer pumped, and so says nothing more.
    let _killed = std::mem::replace(&mut sessions[1], join(&invite, "Ada", Wish::Play));
    println!("playing again after {:?}", pump_until(&mut sessions, |all| all[1].room().my_slot().is_some()));
    let next_check = sessions[1].room().tick().next_multiple_of(TICKS_PER_SECOND);
    pump_until(&mut sessions, |all| all[1].room().tick() > next_check);
    live(&mut *sessions[1]).battle_mut().reseed(99);
    println!("healed after {:?}", pump_until(&mut sessions, |all| live(&mut *all[1]).record().anchors().len() == 2));
    assert_has(&sessions[1].room_mut().take_warnings(), "desync");
}
