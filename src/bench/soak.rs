//! Seeded battles over every map, mission, mod, commander and AI, each seeked and continued at random ticks.

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

use crate::battle;
use crate::content::{Edition, LEVELS, Mission, Request, STYLES, Who, shipped};
use crate::record::{Live, Playback, Record};
use crate::sim::tests::fuzz::random_order;
use crate::sim::{Order, Random, Slot, TICKS_PER_SECOND, Tick};

/// One that is played to its end is given up on here.
const LONGEST: Tick = 30 * 60 * TICKS_PER_SECOND;

static SHIPPED: LazyLock<Vec<Mission>> =
    LazyLock::new(|| shipped::missions().iter().map(|name| Mission::open(shipped::address(name)).unwrap()).collect());

fn pick<'a>(random: &mut Random, is_wanted: impl Fn(&Mission) -> bool) -> &'a Mission {
    let wanted: Vec<_> = SHIPPED.iter().filter(|mission| is_wanted(mission)).collect();
    wanted[random.below(wanted.len())]
}

/// The first seeds take each shipped mission and mod in turn. Of the rest, one in six is on random ground.
/// Slots that a mission leaves to AIs or people get either, and a person gives a random order now and then.
fn request(seed: u64, random: &mut Random) -> Request {
    let mission = match SHIPPED.get(seed as usize) {
        Some(mission) => mission,
        None if seed.is_multiple_of(6) => pick(random, |mission| mission.name == "random"),
        None => pick(random, |mission| !mission.commander),
    };
    let mut request = Request::new(mission.address(), seed);
    let mut players: Vec<Who> = mission.slots.iter().map(|slot| slot.player.clone()).collect();
    if mission.name == "random" {
        players = vec![Who::Human; [2, 2, 2, 3, 4, 5, 8][random.below(7)]];
        request.options.push(("forts".into(), players.len().to_string()));
    }
    let is_skirmish = !mission.has_script;
    for (slot, _) in Slot::all().zip(players).filter(|(_, who)| *who == Who::Human || is_skirmish) {
        let level = LEVELS.get(random.below(LEVELS.len() + 1));
        request.slots.push((slot, level.map_or(Who::Human, |&level| Who::Ai(level.into()))));
        if is_skirmish && level.is_some() && random.below(2) == 0 {
            request.strategies.push((slot, STYLES[random.below(STYLES.len())].0.into()));
        }
        if is_skirmish && random.below(3) == 0 {
            request.commanders.push((slot, pick(random, |mission| mission.commander).address()));
        }
    }
    if is_skirmish {
        let mods = (0..random.below(4)).map(|_| pick(random, Mission::is_mod_for_all).address());
        request.scripts.extend(mods.collect::<BTreeSet<_>>());
    }
    if ["duel", "siege", "chasm"].contains(&mission.name.as_str()) && request.commanders.is_empty() {
        request.edition = (random.below(2) == 0).then_some(Edition::FIRST);
    }
    request
}

fn play_to(live: &mut Live, seed: u64, until: Tick) {
    while live.tick() < until && live.world().outcome().is_none() {
        live.step();
        live.take_report();
        for slot in live.setup().humans().filter(|_| live.tick().is_multiple_of(20)).collect::<Vec<_>>() {
            let order = random_order(&live.world(), slot, &mut Random::new(seed, &format!("{} {slot}", live.tick())));
            _ = live.order(slot, &order);
        }
    }
}

/// Plays for as long as `length` gives, or to the end. Says whether the battle was decided.
fn soak(seed: u64, length: impl Fn(&mut Random) -> Tick) -> bool {
    let mut random = Random::new(seed, "soak");
    let request = request(seed, &mut random);
    let length = length(&mut random);
    let about = format!("seed {seed} on {}", request.mission.display());
    let setup = battle::prepare(&request).unwrap_or_else(|error| panic!("{about}: {error:#}"));
    let folder = tempfile::tempdir().unwrap();
    let mut live = Live::start(Arc::new(setup)).unwrap();
    live.record_to(&folder.path().join("soak.replay")).unwrap();

    let mut hashes: Vec<(Tick, u64)> = Vec::new();
    while hashes.len() < 2 || live.tick() < length && !live.is_over() {
        let gap = 1 + random.below(length.min(LONGEST / 4) as usize / 2) as Tick;
        let stop = length.min(live.tick() + gap);
        play_to(&mut live, seed, stop);
        hashes.push((live.tick(), live.battle_mut().hash()));
    }
    assert_eq!(live.battle().errors().next(), None, "{about}");
    live.close().unwrap();

    let record = Arc::new(Record::open(&folder.path().join("soak.replay")).unwrap());
    let mut reused = Playback::new(record.clone()).unwrap();
    for &(tick, hash) in hashes.iter().rev() {
        let mut playback = Playback::at(record.clone(), tick).unwrap();
        playback.give_orders().unwrap();
        assert_eq!(playback.battle_mut().hash(), hash, "{about}: seeking to tick {tick}");
        reused.battle_mut().jump_to(&playback.battle_mut().capture()).unwrap();
        let [fresh, in_place] = [playback.battle_mut(), reused.battle_mut()].map(|battle| {
            (0..30).for_each(|_| battle.step());
            battle.hash()
        });
        assert_eq!(in_place, fresh, "{about}: restoring tick {tick} in place");
    }
    let [.., (from, _), last] = hashes[..] else { unreachable!("there are two at least") };
    let mut continued = Live::resume(&record, from).unwrap();
    play_to(&mut continued, seed, length);
    assert_eq!((continued.tick(), continued.battle_mut().hash()), last, "{about}: continuing from tick {from}");
    record.outcome().is_some()
}

/// Most are short, so that many fit; one in twenty runs over four fifths of the longest.
fn up_to(seconds: f32) -> impl Fn(&mut Random) -> Tick {
    move |random| {
        let share = random.unit();
        600 + (share * share * share * share * seconds) as Tick * TICKS_PER_SECOND
    }
}

#[test]
fn a_short_battle_on_each_map_and_mission_seeks_and_continues() {
    for seed in 0..SHIPPED.len() as u64 {
        soak(seed, up_to(30.0));
    }
}

#[test]
fn each_mission_can_be_given_up_before_it_has_begun() {
    for mission in SHIPPED.iter().filter(|mission| mission.has_script && !mission.commander) {
        let mut live = Live::start(Arc::new(battle::prepare(&Request::new(mission.address(), 1)).unwrap())).unwrap();
        for slot in live.setup().humans().collect::<Vec<_>>() {
            _ = live.order(slot, &Order::Surrender);
        }
        (0..TICKS_PER_SECOND).for_each(|_| live.step());
        assert_eq!(live.battle().errors().next(), None, "{}", mission.name);
    }
}

#[test]
#[ignore = "takes a quarter of an hour"]
fn a_thousand_battles_seek_and_continue() {
    let is_decided = |seed: u64| {
        let play = || if seed % 8 == 1 { soak(seed, |_| LONGEST) } else { soak(seed, up_to(240.0)) };
        catch_unwind(play).map_err(|_| seed)
    };
    let ends: Vec<_> = (0..1_000u32).into_par_iter().with_max_len(1).map(|seed| is_decided(seed.into())).collect();
    let failed: Vec<u64> = ends.iter().filter_map(|end| end.err()).collect();
    let decided = ends.iter().filter(|&&end| end == Ok(true)).count();
    println!("{decided} were decided");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(decided >= 100);
}
