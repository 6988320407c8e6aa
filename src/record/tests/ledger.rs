//! Whatever is written can be read, tried with limits so small that a short battle runs into each of them.

use std::collections::BTreeSet;

use super::*;
use crate::record::limits::{Bulk, ITEM_BYTES, Limits, Usage};
use crate::record::{Camera, Log};
use crate::sim::{Random, Refusal};
use crate::tasks::Finish;

/// Floods the timeline and the log, and keeps ever more of what does not compress.
const GREEDY: &str = "
local kept = {}
function on_start() for i = 1, 300 do log('starting', i) end end
function on_tick(tick)
  for i = 1, OBJECTIVES do mission.objective('o' .. i) mission.objective('o' .. i, 'Hold point ' .. i) end
  for _ = 1, WORDS do kept[#kept + 1] = math.random(0) end
end";

fn greedy(objectives: usize, words: usize) -> Arc<Setup> {
    setup_with(&GREEDY.replace("OBJECTIVES", &objectives.to_string()).replace("WORDS", &words.to_string()))
}

/// In about the proportions of the usual limits.
fn small(entries: usize, journal_bytes: usize, keyframe: Bulk) -> Limits {
    let file_bytes = 8 * journal_bytes.max(keyframe.bytes);
    let setups = Bulk { bytes: journal_bytes / 2, values: journal_bytes / 15 };
    Limits { whole: Usage { entries, journal_bytes, file_bytes }, keyframe, setups }
}

#[track_caller]
fn assert_reads(file: Vec<u8>, limits: Limits) -> Arc<Record> {
    let record = Arc::new(Record::from_bytes_within(file.into(), limits).unwrap());
    for keyframe in record.keyframes().iter().chain(record.anchors()) {
        limits.check_keyframe(&keyframe.keyframe().unwrap().encode()).unwrap();
    }
    assert_whole(&record);
    record
}

/// Does all that a game can do to a record, at random, and returns what it was warned of or refused.
fn torment(live: &mut Live, random: &mut Random, end: Tick) -> Vec<String> {
    let mut told = Vec::new();
    let [orders, chat, changes] = [(); 3].map(|()| random.below(3).pow(2));
    while live.tick() < end && !live.is_over() {
        for _ in 0..orders {
            let _ = live.order(ONE, &Order::Answer { question: "?".repeat(random.below(200)), choice: 1 });
        }
        for _ in 0..chat {
            live.chat("Ada", &"word ".repeat(random.below(50)));
        }
        let x = random.below(100) as f32;
        live.sample_camera(Camera { centre: [x, 0.0], height: 40.0, pointer: [x, x] });
        if random.below(200) == 0 {
            live.mark("a mark");
        }
        if random.below(200) < changes {
            let mut setup = Setup::clone(live.setup());
            setup.players[0].name = Some(format!("Player {}", random.below(6)));
            let changed = match random.below(2) {
                0 => live.adopt(Arc::new(setup), "a change").map(drop),
                _ => {
                    let keyframe = live.battle_mut().capture();
                    live.replace(Arc::new(setup), &keyframe, "put right", Vec::new())
                }
            };
            told.extend(changed.err().map(|error| format!("{error:#}")));
        }
        live.step();
        told.extend(live.take_report().lines.into_iter().filter(|line| line.kind == "error").map(|line| line.text));
    }
    told.extend(live.take_warnings());
    told
}

#[test]
fn whatever_is_written_can_be_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (folder.path().join("a.replay"), folder.path().join("b.replay"));
    let mut told = BTreeSet::new();
    for seed in 0..24 {
        let mut random = Random::new(seed, "limits");
        let mut scaled = |least: usize| least << random.below(4);
        let limits = small(scaled(1_000), scaled(200_000), Bulk { bytes: scaled(40_000), values: scaled(4_000) });
        let setup = greedy(random.below(4), [0, 3, 12][random.below(3)]);
        let mut live = Live::start_within(setup, limits).unwrap();
        live.record_to(&path).unwrap();
        told.extend(torment(&mut live, &mut random, 1300));
        live.close().unwrap();
        let record = assert_reads(std::fs::read(&path).unwrap(), limits);

        let at = random.below(record.end() as usize) as Tick;
        let continued = Live::resume(&record, at).and_then(|mut live| {
            told.extend(torment(&mut live, &mut random, at + 200));
            live.close()
        });
        let expanded = record.compact(&|_| ()).finish().and_then(|compact| compact.expand(&|_| ()).finish());
        for made in [continued, record.clip(at, record.end()), expanded] {
            match made.and_then(|made| made.write(&copy)) {
                Ok(()) => drop(assert_reads(std::fs::read(&copy).unwrap(), limits)),
                Err(error) => _ = told.insert(format!("{error:#}")),
            }
        }
    }
    for limit in [
        "the record is full, with",
        "the record is full, at",
        "so many `objective` events",
        "much chat",
        "keeps less of where the camera went",
        "leaves out some of what was logged",
        "it is left out, and seeking will be slow",
        "changed too often",
        "for players or code to change here",
        "for a record to begin there",
        "this script keeps the most",
    ] {
        assert!(told.iter().any(|text| text.contains(limit)), "no seed met {limit:?}: {told:#?}");
    }
}

#[test]
fn a_flood_of_objectives_is_thinned_while_the_battle_its_log_and_its_other_events_go_on() {
    let limits = small(6_400, 10_000_000, Limits::default().keyframe);
    let mut live = Live::start_within(greedy(10, 0), limits).unwrap();
    play(&mut live, 700);
    live.order(ONE, &Order::Surrender).unwrap();
    while !live.is_over() {
        live.step();
    }
    let record = assert_reads(live.close().unwrap().to_bytes(), limits);
    let count = |kind: &str| record.highlights().iter().filter(|highlight| highlight.kind == kind).count();
    assert_eq!((count("objective"), count("decided")), (50, 1));
    let lines = Log::new(record.clone(), 0, record.end(), &[]).unwrap();
    assert!(lines.filter(|line| line.as_ref().unwrap().kind == "objective").count() > 6_400);
}

#[test]
fn a_state_that_always_changes_gets_fewer_keyframes_and_the_battle_goes_on() {
    let limits = small(100_000, 200_000, Bulk { bytes: 100_000, values: 100_000 });
    let churn =
        "function on_start() timer.every(5, function() for i = 1, 7000 do data[i] = math.random(0) end end) end";
    let mut live = Live::start_within(setup_with(churn), limits).unwrap();
    play(&mut live, 20 * 600);
    assert!(live.take_warnings().concat().contains("so it keeps fewer"));
    let record = assert_reads(live.close().unwrap().to_bytes(), limits);
    assert!((3..8).contains(&record.keyframes().len()), "{}", record.keyframes().len());
}

#[test]
fn a_full_record_stops_its_battle_and_goes_on_from_a_clip() {
    let limits = small(800, 10_000_000, Limits::default().keyframe);
    let mut live = Live::start_within(PLAYED.record.setup().clone(), limits).unwrap();
    while !live.is_over() {
        let _ = live.order(ONE, &strut(0));
        live.step();
    }
    assert_eq!(live.order(ONE, &strut(1)).err(), Some(Refusal::Full));
    assert!(live.take_warnings().concat().contains("the record is full, with 700 entries"));
    let record = assert_reads(live.close().unwrap().to_bytes(), limits);
    assert_refused(Live::resume(&record, record.end()), "continue from a clip");
    let mut continued = Live::resume(&record.clip(record.end() - 5, record.end()).unwrap(), record.end()).unwrap();
    continued.step();
    assert_eq!(continued.tick(), record.end() + 1);
}

#[test]
fn long_orders_are_spread_over_blocks_and_one_too_long_never_reaches_the_battle() {
    let mut live = start();
    let order = |bytes| Order::Answer { question: "?".repeat(bytes), choice: 1 };
    for _ in 0..200 {
        live.order(ONE, &order(ITEM_BYTES - 100)).unwrap_err();
    }
    let before = live.battle_mut().hash();
    assert_eq!(live.order(ONE, &order(ITEM_BYTES)).err(), Some(Refusal::Full));
    assert_eq!((live.battle_mut().hash(), reopen(live.record()).orders().count()), (before, 200));
}

#[test]
fn a_record_past_a_limit_is_refused_and_leaves_the_file_that_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    PLAYED.record.write(&path).unwrap();
    let limits = small(20, 10_000_000, Limits::default().keyframe);
    assert_refused(Record { limits, ..Record::clone(&PLAYED.record) }.write(&path), "limit of 20 entries");
    assert_whole(&open(&path));
}
