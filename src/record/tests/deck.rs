//! The viewer's deck shows what straight play showed, however it is driven.

use std::time::{Duration, Instant};

use super::*;
use crate::battle::{Mode, world_json};
use crate::record::deck::Still;
use crate::record::{Blow, Deck, RECENT_TICKS};
use crate::sim::{Event, EventKind};

const FRAME_SECONDS: f32 = 1.0 / 60.0;

/// Runs frames of `seconds` each until `is_done`.
#[track_caller]
pub(super) fn run(deck: &mut Deck, seconds: f32, mut is_done: impl FnMut(&mut Deck) -> bool) -> Vec<Event> {
    let (start, mut heard) = (Instant::now(), deck.advance(seconds));
    while !is_done(deck) {
        assert!(start.elapsed() < Duration::from_secs(300), "stuck at tick {}", deck.clock.tick());
        std::thread::sleep(Duration::from_micros(200));
        heard.extend(deck.advance(seconds));
    }
    heard
}

pub(super) fn settle(deck: &mut Deck, tick: Tick) -> Still {
    deck.clock.seek(tick);
    run(deck, 0.0, |deck| deck.is_settled());
    deck.still().unwrap().clone()
}

fn scanned(record: &Arc<Record>) -> Deck {
    let mut deck = Deck::scanning(record.clone());
    run(&mut deck, 0.0, |deck| deck.scanned().is_none());
    deck.advance(0.0);
    deck
}

/// The world of straight play at `tick`, and the events of the steps from `first` up to it.
fn straight(first: Tick, tick: Tick) -> (serde_json::Value, Vec<Event>) {
    let mut playback = Playback::at(PLAYED.record.clone(), first.saturating_sub(1)).unwrap();
    playback.take_report();
    while playback.tick() < tick {
        playback.step().unwrap();
    }
    let events = playback.take_report().events.into_iter().filter(|event| event.kind != EventKind::Damaged);
    (world_json(&playback.world()), events.collect())
}

#[test]
fn any_seek_gives_the_world_and_the_recent_events_of_straight_play() {
    for mut deck in [Deck::new(PLAYED.record.clone()), scanned(&PLAYED.record)] {
        for tick in [1201, 610, 609, 0, 1270, 101, 777] {
            let (still, (world, events)) =
                (settle(&mut deck, tick), straight((tick + 1).saturating_sub(RECENT_TICKS), tick));
            assert!(tick == 0 || !events.is_empty());
            assert_eq!((world_json(&still.world), still.events), (world, events), "at tick {tick}");
        }
    }
}

#[test]
fn playing_forwards_at_any_speed_passes_each_event_once_and_stops_at_the_end() {
    for speed in [1.0, 16.0] {
        let mut deck = scanned(&PLAYED.record);
        settle(&mut deck, 1008);
        deck.clock.set_speed(speed);
        deck.clock.play(false);
        let heard = run(&mut deck, FRAME_SECONDS, |deck| !deck.clock.is_playing());
        assert_eq!((deck.clock.tick(), heard), (1270, straight(1009, 1270).1));
    }
}

#[test]
fn reverse_shows_every_tick_across_a_keyframe_and_stops_at_the_start() {
    let mut deck = Deck::new(PLAYED.record.clone());
    settle(&mut deck, 680);
    deck.clock.play(true);
    let mut shown = Vec::new();
    while deck.clock.tick() > 520 {
        run(&mut deck, 0.0, |deck| deck.is_shown());
        shown.push(deck.still().unwrap().world.clone());
        deck.advance(FRAME_SECONDS);
    }
    assert!(shown.iter().map(|world| world.tick()).eq((521..=680).rev()));
    assert_eq!(world_json(&shown[81]), straight(599, 599).0);
    deck.clock.set_speed(16.0);
    assert_eq!(run(&mut deck, FRAME_SECONDS, |deck| !deck.clock.is_playing()), []);
    assert_eq!(deck.clock.tick(), 0);
}

#[test]
fn the_scan_gives_the_log_and_the_inspector_what_changed() {
    let mut deck = scanned(&PLAYED.record);
    let log: Vec<_> =
        crate::record::Log::new(PLAYED.record.clone(), 0, 1270, &[]).unwrap().map(Result::unwrap).collect();
    assert!(log.iter().any(|line| line.kind == "mark") && log.iter().any(|line| line.text == "started"));
    assert_eq!(deck.findings.lines, log);
    settle(&mut deck, 615);
    run(&mut deck, 0.0, |deck| deck.variables().is_some_and(|variables| variables.tick == 615));
    let variables = deck.variables().unwrap();
    let beats =
        [&variables.now, &variables.tick_before, &variables.second_before].map(|all| &all["counter"]["data"]["beats"]);
    assert_eq!(beats, [41, 40, 37]);
    run(&mut deck, 0.0, |deck| deck.preview(90).is_some());
    assert_eq!((deck.preview(90).unwrap().world.tick(), deck.clock.tick()), (90, 615));
}

#[test]
fn the_two_halves_of_a_scan_give_one_log_and_each_first_weapon_once() {
    let record = open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("replays/v2-architects.replay"));
    let findings = scanned(&record).findings;
    let log = crate::record::Log::new(record.clone(), 0, record.end(), &[]).unwrap().map(Result::unwrap);
    let said = |line: &crate::battle::Line| (line.tick, line.text.clone());
    assert!(findings.lines.iter().map(said).eq(log.map(|line| said(&line))));

    let built = |text: &str| text.split_once(" built at").map(|(what, _)| what.to_owned());
    let firsts: Vec<String> = findings.highlights.iter().filter_map(|highlight| built(&highlight.text)).collect();
    let times_built =
        |what: &String| findings.lines.iter().filter(|line| built(&line.text).as_ref() == Some(what)).count();
    assert!(firsts.iter().any(|what| times_built(what) > 1), "{firsts:?}");
    assert_eq!(firsts.len(), firsts.iter().collect::<std::collections::BTreeSet<_>>().len(), "{firsts:?}");
}

#[test]
fn lost_seconds_are_told_of_and_crossed_both_ways() {
    let (mut live, mut ahead) = (start(), start());
    play(&mut live, 50);
    play(&mut ahead, 150);
    live.replace(ahead.setup().clone(), &ahead.battle_mut().capture(), "caught up", Vec::new()).unwrap();
    play(&mut live, 200);
    let mut deck = scanned(&Arc::new(live.record().clone()));
    assert_eq!(deck.findings.warnings, ["0:00 (t50) to 0:02 (t150) is lost"]);
    assert_eq!([51, 149].map(|tick| settle(&mut deck, tick).world.tick()), [150, 50]);
    for (is_reversed, end) in [(false, 200), (true, 0)] {
        deck.clock.set_speed(8.0);
        deck.clock.play(is_reversed);
        run(&mut deck, FRAME_SECONDS, |deck| {
            assert!(!(51..150).contains(&deck.clock.tick()));
            !deck.clock.is_playing()
        });
        assert_eq!(deck.clock.tick(), end);
    }
}

#[test]
fn a_desync_is_found_before_the_viewer_gets_there() {
    let mut record = Record::clone(&PLAYED.record);
    record.inputs.retain(|input| input.tick() != 700);
    let findings = scanned(&Arc::new(record)).findings;
    assert_eq!(findings.desyncs, [720]);
    assert_eq!(findings.warnings, ["playback parts from the record at 0:12 (t720)"]);
}

#[test]
fn the_deciding_blow_is_the_last_reactor_and_a_surrender_has_none() {
    let source = r#"function on_start() timer.after(1, function()
      for _, device in ipairs(world.devices { slot = 2, kind = "reactor" }) do mission.destroy(device.id) end
    end) end"#;
    let mut live = Live::start(setup_with(source)).unwrap();
    let mut surrendered = Live::join(live.setup().clone(), &live.battle_mut().capture(), Mode::Live).unwrap();
    surrendered.order(ONE, &Order::Surrender).unwrap();
    for _ in 0..600 {
        live.step();
    }
    let blow = Blow::deciding(live.record()).unwrap();
    assert!(live.record().outcome().is_some() && blow.text.contains("reactor"), "{blow:?}");
    assert_eq!((blow.tick, blow.slot), (60, two()));
    (0..30).for_each(|_| surrendered.step());
    assert_eq!(Blow::deciding(surrendered.record()), None);
}
