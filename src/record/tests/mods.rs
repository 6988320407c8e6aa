//! Six mods together, in a record that is all that is left of them.

use super::*;
use crate::author::starter;
use crate::battle::world_json;
use crate::bench::mods::{self, MODS};
use crate::content::Mission;
use crate::record::Deck;
use crate::sim::tests::fuzz::random_order;
use crate::sim::{Art, EventKind, Random};
use crate::tasks::Finish;

/// With copies of the shipped mods under other names, which are gone by the time it plays.
pub fn strangers_mods(request: Request) -> Setup {
    let folder = tempfile::tempdir().unwrap();
    let mut request = mods::add_to(request, folder.path()).unwrap();
    for (path, name) in request.scripts.iter_mut().zip(MODS) {
        *path = folder.path().join(format!("my_{name}"));
        starter::copy(&Mission::open(name).unwrap(), path).unwrap();
    }
    let options = [("airstrike_charge", "15"), ("weather_first", "thunderstorm"), ("foundry_seconds", "8")];
    request.options.extend(options.map(|(key, value)| (key.into(), value.into())));
    battle::prepare(&request).unwrap()
}

const END: Tick = 2_400;

fn play_on(live: &mut Live, until: Tick) {
    while live.tick() < until {
        let order = random_order(&live.world(), ONE, &mut Random::new(live.tick().into(), "orders"));
        if live.tick() > 900 && live.tick().is_multiple_of(30) && matches!(order, Order::Press(_) | Order::Release(_)) {
            _ = live.order(ONE, &order);
        }
        live.step();
    }
}

/// With the hash of straight play at every tenth tick.
static MODDED: LazyLock<(Arc<Record>, Vec<u64>)> = LazyLock::new(|| {
    let mut live = Live::start(Arc::new(strangers_mods(Request::new("duel", 3)))).unwrap();
    let hash_at = |tick| (play_on(&mut live, tick), live.battle_mut().hash()).1;
    let hashes = (0..=END).step_by(10).map(hash_at).collect();
    assert_eq!(live.battle().errors().next(), None);
    let (events, rules) = (live.take_report().events, live.setup().rules.clone());
    let has = |kind, name: &str| {
        let mut of_kind = events.iter().filter(|event| event.kind == kind);
        of_kind.any(|event| event.name.as_deref() == Some(name) || event.what.is_some_and(|it| it.name(&rules) == name))
    };
    for name in ["tank_left", "airship_up", "airstrike", "load_cluster"] {
        assert!(has(EventKind::Pressed, name), "{name}");
    }
    assert!(has(EventKind::Fired, "foundry_crawler") && has(EventKind::Effect, "lightning"));
    let record = reopen(&live.close().unwrap());
    assert!(record.orders().count() > 5);
    (record, hashes)
});

fn art_of(record: &Arc<Record>) -> Arc<Art> {
    Playback::new(record.clone()).unwrap().world().art().clone()
}

#[test]
fn six_mods_survive_seeking_and_a_save() {
    let (record, hashes) = &*MODDED;
    assert_whole(record);
    for tick in [2_390, 1_510, 30, 1_200, 610, 1_990, 1_050] {
        assert_eq!(hash_at(record, tick), hashes[tick as usize / 10], "at tick {tick}");
    }
    let mut saved = Live::resume(record, 1_330).unwrap();
    play_on(&mut saved, 1_570);
    let mut continued = Live::resume(&reopen(&saved.close().unwrap()), 1_570).unwrap();
    play_on(&mut continued, END);
    assert_eq!(Some(&continued.battle_mut().hash()), hashes.last());
}

#[test]
fn six_mods_play_in_reverse() {
    let mut playback = Playback::at(MODDED.0.clone(), 1_150).unwrap();
    let mut forwards = Vec::from_iter((0..100).map(|_| (playback.step().unwrap(), world_json(&playback.world())).1));
    assert!(!playback.world().drawings().is_empty());
    let mut deck = Deck::new(MODDED.0.clone());
    deck::settle(&mut deck, 1_250);
    deck.clock.play(true);
    while let Some(world) = forwards.pop() {
        deck::run(&mut deck, 0.0, |deck| deck.is_shown());
        assert!(world_json(&deck.still().unwrap().world) == world, "at tick {}", deck.clock.tick());
        deck.advance(1.0 / 60.0);
    }
}

#[test]
fn a_record_holds_its_art_once_and_a_share_code_plays_the_same_without_it() {
    let (record, hashes) = &*MODDED;
    let art = art_of(record);
    let tracks = art["my_tank/tracks.png"].bytes.clone().unwrap();
    assert!(art.values().all(|file| file.bytes.is_some()));
    let mut live = Live::resume(record, 700).unwrap();
    live.recast(&[(two(), Who::Idle)]).unwrap();
    let bytes = live.close().unwrap().to_bytes();
    assert_eq!(bytes.windows(tracks.len()).filter(|window| *window == &*tracks).count(), 1);

    let code = record.share_code(&|_| ()).finish().unwrap();
    let shared = Arc::new(Record::from_share_code(&code).unwrap());
    assert!(art_of(&shared).values().all(|file| file.bytes.is_none()));
    assert!(code.len() < art.values().flat_map(|file| &file.bytes).map(|bytes| bytes.len()).sum::<usize>() / 5);
    assert_eq!(Some(&hash_at(&shared, END)), hashes.last());
}

#[test]
fn a_share_code_finds_the_art_that_came_with_the_game() {
    let setup = battle::prepare(&Request { scripts: vec!["tank".into()], ..Request::new("duel", 1) }).unwrap();
    let code = Live::start(Arc::new(setup.clone())).unwrap().close().unwrap().share_code(&|_| ()).finish().unwrap();
    assert!(!setup.art.is_empty() && art_of(&Arc::new(Record::from_share_code(&code).unwrap())) == setup.art);
}

#[test]
fn damaged_art_costs_only_the_picture() {
    let (record, hashes) = &*MODDED;
    let (mut bytes, tracks) = (record.to_bytes(), art_of(record)["my_tank/tracks.png"].bytes.clone().unwrap());
    let place = bytes.windows(tracks.len()).position(|window| window == &*tracks).unwrap();
    bytes[place + 100] ^= 1;
    let damaged = Arc::new(Record::from_bytes(bytes.into()).unwrap());
    let art = art_of(&damaged);
    assert_eq!(Vec::from_iter(art.keys().filter(|&name| art[name].bytes.is_none())), ["my_tank/tracks.png"]);
    assert_eq!(hash_at(&damaged, 1_000), hashes[100]);
}
