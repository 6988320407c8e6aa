//! Seeded battles over every map, mission and AI, each seeked and continued at random ticks.

use std::sync::Arc;

use rayon::prelude::*;

use crate::battle;
use crate::content::{LEVELS, Mission, Request, Who, shipped};
use crate::record::{Live, Playback, Record};
use crate::sim::tests::fuzz::random_order;
use crate::sim::{Random, Slot, TICKS_PER_SECOND, Tick};

/// Slots that a mission leaves to AIs or people get either, and a person gives a random order now and then.
fn request(seed: u64, random: &mut Random) -> Request {
    let missions = shipped::missions();
    let mission = Mission::open(&missions[seed as usize % missions.len()]).unwrap();
    let open = Slot::all().zip(&mission.slots).filter(|(_, slot)| slot.player == Who::Human || !mission.has_script);
    let slots = open.map(|(slot, _)| {
        (slot, LEVELS.get(random.below(LEVELS.len() + 1)).map_or(Who::Human, |&level| Who::Ai(level.into())))
    });
    Request { slots: slots.collect(), ..Request::new(&mission.name, seed) }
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

fn soak(seed: u64, longest_seconds: usize) {
    let mut random = Random::new(seed, "soak");
    let request = request(seed, &mut random);
    // Most are short, so that many fit; one in twenty runs over four fifths of the longest.
    let share = random.unit();
    let length = 600 + (share * share * share * share * longest_seconds as f32) as Tick * TICKS_PER_SECOND;
    let mut stops: Vec<Tick> = (0..3).map(|_| random.below(length as usize) as Tick).chain([length]).collect();
    stops.sort_unstable();

    let (folder, about) = (tempfile::tempdir().unwrap(), format!("seed {seed} on {}", request.mission.display()));
    let mut live = Live::start(Arc::new(battle::prepare(&request).unwrap())).unwrap();
    live.record_to(&folder.path().join("soak.replay")).unwrap();
    let stop = |tick| {
        play_to(&mut live, seed, tick);
        (live.tick(), live.battle_mut().hash())
    };
    let hashes: Vec<(Tick, u64)> = stops.into_iter().map(stop).collect();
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
    let mut continued = Live::resume(&record, hashes[2].0).unwrap();
    play_to(&mut continued, seed, length);
    assert_eq!(
        (continued.tick(), continued.battle_mut().hash()),
        hashes[3],
        "{about}: continuing from tick {}",
        hashes[2].0
    );
}

#[test]
fn a_short_battle_on_each_map_and_mission_seeks_and_continues() {
    (0..shipped::missions().len() as u64).for_each(|seed| soak(seed, 30));
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_battles_seek_and_continue() {
    (0..1_000_u32).into_par_iter().with_max_len(1).for_each(|seed| soak(seed.into(), 480));
}
