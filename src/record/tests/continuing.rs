//! Saves, continued battles, and the anchors that hold what playback cannot compute.

use super::*;
use crate::battle::Mode;
use crate::record::{Flaw, Log};

#[test]
fn a_continued_save_ends_as_if_it_had_never_stopped_and_seeks_across_the_join() {
    let mut live = start();
    play(&mut live, 437);
    let save = reopen(&live.close().unwrap());
    let mut live = Live::resume(&save, save.end()).unwrap();
    play(&mut live, 1270);
    let record = reopen(&live.close().unwrap());
    for tick in [1270, 438, 437, 436] {
        assert_eq!(hash_at(&record, tick), PLAYED.hashes[tick as usize]);
    }
    assert_eq!((record.anchors().len(), record.hashes()), (1, PLAYED.record.hashes()));
    assert_whole(&record);
}

#[test]
fn an_order_given_on_the_tick_of_a_save_is_applied_once() {
    // The second is also a keyframe's tick.
    for tick in [100, 600] {
        let mut live = start();
        play(&mut live, tick);
        live.order(ONE, &strut(tick / 100)).unwrap();
        for _ in 0..2 {
            live = Live::resume(&reopen(&live.close().unwrap()), tick).unwrap();
        }
        live.step();
        assert_eq!(live.battle_mut().hash(), PLAYED.hashes[tick as usize + 1]);
    }
}

#[test]
fn continuing_from_the_middle_drops_what_came_later() {
    let mut live = Live::resume(&PLAYED.record, 350).unwrap();
    (0..300).for_each(|_| live.step());
    let record = reopen(&live.close().unwrap());
    assert_eq!(record.orders().map(|order| order.tick).collect::<Vec<_>>(), [0, 100, 200, 300]);
    assert!(record.marks().is_empty() && record.chat().is_empty());
    assert_eq!(hash_at(&record, 400), PLAYED.hashes[400]);
    assert_ne!(hash_at(&record, 401), PLAYED.hashes[401]);
    assert_whole(&record);
}

/// At tick 100: an order, an AI for slot 2, and another order. At 250, other code. At 400, a human for slot 2.
pub(super) fn eventful() -> Arc<Record> {
    let mut live = start();
    play(&mut live, 100);
    live.order(ONE, &strut(7)).unwrap();
    live.recast(&[(two(), Who::Ai("easy".into()))]).unwrap();
    play(&mut live, 250);
    let edited = setup_with(&COUNTER.replace(r#""total""#, r#""sum""#));
    let setup = Setup { scripts: edited.scripts.clone(), ..(**live.setup()).clone() };
    live.adopt(Arc::new(setup), "counter.lua was saved").unwrap();
    play(&mut live, 400);
    live.recast(&[(two(), Who::Human)]).unwrap();
    play(&mut live, 660);
    reopen(&live.close().unwrap())
}

#[test]
fn a_change_of_player_and_a_script_swap_are_in_the_record() {
    let record = eventful();
    assert_whole(&record);
    let second_player =
        |tick| Playback::at(record.clone(), tick).unwrap().battle().setup().players[1].label().to_owned();
    assert_eq!([100, 101, 400, 401, 650].map(second_player), ["idle", "easy", "easy", "human", "human"]);
    let log: Vec<_> = Log::new(record.clone(), 0, 660, &[]).unwrap().map(Result::unwrap).collect();
    let anchors = log.iter().filter(|line| line.kind == "anchor").map(|line| &*line.text);
    assert!(anchors.eq(["slot 2 is now easy", "counter.lua was saved", "slot 2 is now human"]));
    let word = |tick| &log.iter().find(|line| line.source == "counter" && line.tick == tick).unwrap().text;
    assert!(word(240).starts_with("total") && word(300).starts_with("sum"));
}

#[test]
fn a_stop_for_memory_is_an_anchor_that_playback_adopts() {
    // Past the limit in play, but not past the four times as much that playback allows.
    let hog = r#"function on_tick(tick)
        if tick >= 20 and tick < 120 then data[tick] = ("x"):rep(1000):rep(1000) .. tick end
    end"#;
    let mut live = Live::start(setup_with(hog)).unwrap();
    play(&mut live, 130);
    let stopped = live.take_report().lines.into_iter().find(|line| line.kind == "error").expect("a stop");
    let hash = live.battle_mut().hash();
    let record = reopen(&live.close().unwrap());
    assert_eq!(record.anchors().iter().map(|anchor| anchor.tick).collect::<Vec<_>>(), [0, stopped.tick]);
    let log: Vec<_> = Log::new(record.clone(), 0, 130, &[]).unwrap().map(Result::unwrap).collect();
    assert_eq!(log.iter().filter(|line| line.kind == "error").collect::<Vec<_>>(), [&stopped]);
    let mut playback = Playback::new(record).unwrap();
    playback.step_to(130).unwrap();
    assert_eq!((playback.hash(), playback.desyncs()), (hash, &[][..]));
}

#[test]
fn a_late_join_and_keyframes_from_a_host_play_back() {
    let setup = PLAYED.record.setup();
    let from_host = |tick| Playback::at(PLAYED.record.clone(), tick).unwrap().battle_mut().capture();
    let mut guest = Live::join(setup.clone(), &from_host(130), Mode::Playback).unwrap();
    guest.order(ONE, &strut(7)).unwrap();
    play(&mut guest, 150);
    guest.replace(setup.clone(), &from_host(150), "healed", Vec::new()).unwrap();
    play(&mut guest, 179);
    guest.replace(setup.clone(), &from_host(180), "the host stopped a script", Vec::new()).unwrap();
    play(&mut guest, 210);
    let record = reopen(&guest.close().unwrap());
    assert_eq!((record.start(), hash_at(&record, 210)), (130, PLAYED.hashes[210]));
    assert_whole(&record);
    assert_refused(
        guest.replace(setup.clone(), &from_host(150), "back", Vec::new()),
        "cannot go from tick 210 to tick 150",
    );
    guest.replace(setup.clone(), &from_host(420), "rejoined", Vec::new()).unwrap();
    assert_eq!(reopen(&guest.close().unwrap()).flaws(), [Flaw::Lost { from: 210, to: Some(420) }]);
}

#[test]
fn a_decided_battle_records_no_more() {
    let mut live = start();
    live.order(ONE, &Order::Surrender).unwrap();
    (0..2000).for_each(|_| live.step());
    let record = reopen(&live.close().unwrap());
    assert_eq!(record.outcome().and_then(|outcome| outcome.winner).map(|team| team.number()), Some(2));
    assert_eq!(record.highlights().last().map(|last| (&*last.kind, last.tick)), Some(("decided", record.end())));
    assert_whole(&record);
}

#[test]
fn loading_a_save_needs_only_its_last_keyframe_however_long_the_battle() {
    // Any play before the last keyframe would meet these, and fail.
    let mut record = (*PLAYED.record).clone();
    record.keyframes[..2].iter_mut().for_each(|keyframe| keyframe.hash = 0);
    let mut live = Live::resume(&record, 1270).unwrap();
    assert_eq!((live.battle_mut().hash(), live.take_warnings()), (PLAYED.hashes[1270], vec![]));
}
