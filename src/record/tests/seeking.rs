//! Seeking gives what straight play gave, and the tests that say so can fail.

use rmpv::Value;

use super::*;
use crate::record::stored::Stored;
use crate::record::{Index, Log, lines};
use crate::tasks::Finish;

/// The first of `ticks` at which a seek does not give `hashes`.
fn first_wrong_seek(record: &Arc<Record>, hashes: &[u64], mut ticks: impl Iterator<Item = Tick>) -> Option<Tick> {
    let mut playback = Playback::new(record.clone()).unwrap();
    ticks.find(|&tick| {
        playback.seek(tick).unwrap();
        playback.hash() != hashes[tick as usize]
    })
}

#[test]
fn every_tick_of_a_short_battle_last_to_first_has_the_hash_of_straight_play() {
    let short = reopen(&PLAYED.record.clip(0, 130).unwrap());
    assert_eq!(first_wrong_seek(&short, &PLAYED.hashes, (0..=130).rev()), None);
    let across_a_keyframe = reopen(&PLAYED.record.clip(570, 640).unwrap());
    assert_eq!(first_wrong_seek(&across_a_keyframe, &PLAYED.hashes, (570..=640).rev()), None);
}

#[test]
fn random_ticks_of_a_full_battle_with_shells_in_the_air_have_the_hash_of_straight_play() {
    let slots = vec![(ONE, Who::Ai("hard".into())), (two(), Who::Ai("easy".into()))];
    let setup = battle::prepare(&Request { slots, ..Request::new("duel", 1) }).unwrap();
    let mut live = Live::start(Arc::new(setup)).unwrap();
    let (mut samples, mut with_shells) = (Vec::new(), 0);
    while live.record().outcome().is_none() && live.tick() < 54_000 {
        live.step();
        live.take_report();
        let (lot, has_shells) = (battle::hash(&live.tick().to_le_bytes()), !live.world().projectiles().is_empty());
        if lot.is_multiple_of(if has_shells && with_shells < 15 { 200 } else { 4_000 }) {
            with_shells += usize::from(has_shells);
            samples.push((lot, live.tick(), live.battle_mut().hash()));
        }
    }
    assert!(with_shells >= 3, "only {with_shells} samples had shells in the air");
    samples.sort();
    let mut playback = Playback::new(reopen(&live.close().unwrap())).unwrap();
    for (_, tick, hash) in samples {
        playback.seek(tick).unwrap();
        assert_eq!(playback.hash(), hash, "at tick {tick}");
    }
}

/// The record as a restore that forgot the scripts' state would see it: at tick 600 they are as at tick 0.
fn with_broken_restore() -> Record {
    let decode = |index: usize| {
        let bytes = PLAYED.record.keyframes()[index].keyframe().unwrap().encode();
        let Value::Map(fields) = rmpv::decode::read_value(&mut &bytes[..]).unwrap() else { panic!("a map") };
        fields
    };
    let stale =
        decode(1).into_iter().zip(decode(0)).map(|(now, then)| if now.0 == "scripts".into() { then } else { now });
    let mut raw = Vec::new();
    rmpv::encode::write_value(&mut raw, &Value::Map(stale.collect())).unwrap();
    let mut record = (*PLAYED.record).clone();
    record.keyframes[1].hash = battle::hash(&raw);
    record.keyframes[1].state = Some(Stored::from_raw(raw, None));
    record
}

#[test]
fn a_long_seek_reports_its_progress_whatever_it_is_for() {
    let seen = Arc::new(std::sync::Mutex::new(Vec::new()));
    let noted = seen.clone();
    let compact = PLAYED.record.compact(&|_| ()).finish().unwrap();
    let record = Arc::new(compact.watch_seeks(move |played, length| noted.lock().unwrap().push((played, length))));
    let last = || std::mem::take(&mut *seen.lock().unwrap()).pop();
    Playback::at(record.clone(), 30).unwrap();
    assert_eq!(last(), None);
    Live::resume(&record, 700).unwrap();
    assert_eq!(last(), Some((700, 700)));
    record.clip(800, 810).unwrap();
    assert_eq!(last(), Some((800, 800)));
}

#[test]
fn a_restore_broken_on_purpose_is_caught() {
    let broken = reopen(&with_broken_restore());
    assert_eq!(first_wrong_seek(&broken, &PLAYED.hashes, [1210, 640, 20].into_iter()), Some(640));
    let mut continued = Live::resume(&broken, 640).unwrap();
    play(&mut continued, 700);
    assert_ne!(continued.battle_mut().hash(), PLAYED.hashes[700]);
    let faults = verify(&broken, &|_| ());
    assert!(faults[0].contains("(t600)") && faults[0].contains("scripts.counter"), "{faults:?}");
}

#[test]
fn playback_that_parts_says_where_and_adopts_the_next_keyframe() {
    let mut record = (*PLAYED.record).clone();
    record.inputs.retain(|input| input.tick() != 200);
    let mut playback = Playback::new(Arc::new(record)).unwrap();
    playback.step_to(610).unwrap();
    assert_eq!(playback.take_warnings(), ["playback parts from the record at 0:04 (t240)"]);
    assert_eq!(playback.hash(), PLAYED.hashes[610]);
}

#[test]
fn playing_to_the_end_and_again_from_the_start_gives_the_same_hashes_with_another_battle_between() {
    let mut playback = Playback::new(PLAYED.record.clone()).unwrap();
    for _ in 0..2 {
        playback.step_to(Tick::MAX).unwrap();
        assert_eq!((playback.hash(), playback.desyncs()), (PLAYED.hashes[1270], &[][..]));
        assert!(!playback.step().unwrap());
        play(&mut Live::start(setup_with("string.leak = 1 function on_tick() math.random() end")).unwrap(), 30);
        playback.seek(0).unwrap();
        assert_eq!(playback.hash(), PLAYED.hashes[0]);
    }
    assert_whole(&PLAYED.record);
}

#[test]
fn a_seek_to_a_tick_whose_orders_were_given_goes_back_to_before_them() {
    let mut playback = Playback::at(PLAYED.record.clone(), 100).unwrap();
    playback.give_orders().unwrap();
    assert_ne!(playback.hash(), PLAYED.hashes[100]);
    playback.seek(100).unwrap();
    assert_eq!(playback.hash(), PLAYED.hashes[100]);
}

#[test]
fn an_index_shortens_seeks_within_its_budget_and_changes_nothing() {
    let fill = |budget_bytes| {
        let index = Index::spawn(PLAYED.record.clone(), budget_bytes, |_| |_: &mut Playback| ());
        while index.reached().is_some() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        index
    };
    let full = fill(usize::MAX);
    assert_eq!([550, 1270].map(|tick| full.before(tick).unwrap().tick), [540, 1260]);
    let thin = fill(full.bytes() / 6);
    assert!(thin.bytes() <= full.bytes() / 6);
    assert_eq!(thin.before(550).unwrap().tick, 360);
    let mut playback = Playback::new(PLAYED.record.clone()).unwrap();
    playback.use_index(full);
    for tick in [550, 300, 301, 1270, 59, 900, 600, 1200, 610] {
        playback.seek(tick).unwrap();
        assert_eq!(playback.hash(), PLAYED.hashes[tick as usize]);
    }
}

#[test]
fn the_log_is_what_was_reported_live_in_whatever_stretches_it_is_read() {
    let mut live = start();
    play(&mut live, 1270);
    let report = live.take_report();
    let reported = lines(&report, &live.world());
    assert_eq!(reported[0].text, "started");
    let read = |from, to| Log::new(PLAYED.record.clone(), from, to, &[]).unwrap().map(Result::unwrap);
    let whole: Vec<_> = read(0, 1270).collect();
    let pieces = [(0, 0), (1, 599), (600, 600), (601, 900), (901, 1270)];
    assert_eq!(pieces.into_iter().flat_map(|(from, to)| read(from, to)).collect::<Vec<_>>(), whole);
    let (notes, played): (Vec<_>, Vec<_>) = whole.into_iter().partition(|line| line.source == "record");
    let key = |line: &battle::Line| (line.tick, line.text.clone());
    let sorted = |lines: &[battle::Line]| std::collections::BTreeSet::from_iter(lines.iter().map(key));
    assert_eq!((played.len(), sorted(&played)), (reported.len(), sorted(&reported)));
    assert_eq!(
        notes.iter().map(key).collect::<Vec<_>>(),
        [(450, "m1 here".into()), (450, "Ada: a secret word".into())]
    );
}
