use std::fs;
use std::time::{Duration, Instant};

use super::*;
use crate::content::Request;
use crate::record::verify;
use crate::sim::{Order, Slot};

const SCRIPT: &str = "local step = require 'parts.step'
timer.after(0.5, function() data.first = step.first() end)
timer.after(0.5, function() data.second = true end)";

/// Saves a module, and polls until the watch has swapped it in or found something new wrong with it.
fn save(folder: &std::path::Path, body: &str, watch: &mut HotReload, live: &mut Live) -> Option<Swap> {
    let (before, started) = (watch.problem(live), Instant::now());
    fs::write(folder.join("parts/step.lua"), format!("return {{ first = function()\n{body}\nend }}")).unwrap();
    while started.elapsed() < Duration::from_secs(60) {
        match watch.poll(live) {
            Some(swap) if !swap.edited.is_empty() => return Some(swap),
            _ if watch.problem(live) != before => return None,
            _ => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    panic!("the edit was never noticed");
}

#[test]
fn a_fix_runs_the_tick_that_failed_again_and_the_record_plays() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    fs::create_dir(folder.join("parts")).unwrap();
    for (name, text) in
        [("mission.toml", "slot = [{}, { player = 'idle' }]"), ("mission.lua", SCRIPT), ("parts/step.lua", "")]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    let request = Request::new(folder.to_str().unwrap(), 1);
    let mut live = Live::start(Arc::new(battle::prepare(&request).unwrap())).unwrap();
    let mut watch = HotReload::new(&request, live.setup()).unwrap().unwrap();
    (0..10).for_each(|_| live.step());

    assert!(save(folder, "if", &mut watch, &mut live).is_none());
    assert!(watch.problem(&live).unwrap().contains("parts/step.lua:3:"));
    assert!(!save(folder, "error('no')", &mut watch, &mut live).unwrap().is_restart);
    (0..25).for_each(|_| live.step());
    assert!(watch.problem(&live).unwrap().starts_with("parts/step.lua:2: no"));

    assert!(save(folder, "return 1", &mut watch, &mut live).unwrap().is_restart);
    assert_eq!((live.tick(), watch.problem(&live)), (29, None));
    live.step();
    assert_eq!(live.battle_mut().variables()["mission"]["data"], serde_json::json!({"first": 1, "second": true}));
    assert_eq!(verify(&Arc::new(live.close().unwrap()), &|_| ()), [""; 0]);
}

#[test]
fn an_edit_under_a_waiting_task_offers_to_play_it_again_with_the_recorded_orders() {
    let script = "local step, task = require 'parts.step', require 'task'
        timer.after(0.5, task.spawn, step.first)";
    let scene = |word: &str| format!("data.first = '{word}'; require('task').wait(1); data.last = '{word}'");
    let module = format!("return {{ first = function() {} end }}", scene("old"));
    let toml = "slot = [{}, { player = 'idle' }]";
    let folder = battle::tests::folder(&[("mission.toml", toml), ("mission.lua", script), ("parts/step.lua", &module)]);
    let request = Request::new(folder.path().to_str().unwrap(), 1);
    let mut live = Live::start(Arc::new(battle::prepare(&request).unwrap())).unwrap();
    let mut watch = HotReload::new(&request, live.setup()).unwrap().unwrap();
    (0..40).for_each(|_| live.step());
    let reactor = live.world().forts()[0].devices[0].at;
    _ = live.order(Slot::FIRST, &Order::Repair { target: reactor.into() });
    (0..10).for_each(|_| live.step());

    let swap = save(folder.path(), &scene("new"), &mut watch, &mut live).unwrap();
    assert!(!swap.is_restart && swap.notes[1].contains("parts/step.lua[old]:1: "), "{swap:?}");
    assert_eq!(watch.offer, Some(29));
    assert!(watch.go_back(&mut live).unwrap().is_restart);
    assert_eq!((live.tick(), live.record().orders().count(), watch.offer), (50, 1, None));
    (0..40).for_each(|_| live.step());
    assert_eq!(live.battle_mut().variables()["mission"]["data"], serde_json::json!({"first": "new", "last": "new"}));
    assert_eq!(verify(&Arc::new(live.close().unwrap()), &|_| ()), [""; 0]);
}

#[test]
fn a_fix_to_a_task_that_failed_after_a_wait_takes_effect() {
    let script = "timer.after(0.5, require('task').spawn, require('parts.step').first)";
    let scene = |last: &str| format!("require('task').wait(1); data.last = {last}");
    let module = format!("return {{ first = function() {} end }}", scene("data.no.such"));
    let toml = "slot = [{}, { player = 'idle' }]";
    let folder = battle::tests::folder(&[("mission.toml", toml), ("mission.lua", script), ("parts/step.lua", &module)]);
    let request = Request::new(folder.path().to_str().unwrap(), 1);
    let mut live = Live::start(Arc::new(battle::prepare(&request).unwrap())).unwrap();
    let mut watch = HotReload::new(&request, live.setup()).unwrap().unwrap();
    (0..90).for_each(|_| live.step());
    assert!(watch.problem(&live).unwrap().starts_with("parts/step.lua:1: attempt to index"));

    assert!(save(folder.path(), &scene("1"), &mut watch, &mut live).unwrap().is_restart);
    assert_eq!((live.tick(), watch.offer), (89, None));
    live.step();
    assert_eq!((watch.problem(&live), live.battle_mut().peek("mission", "data.last")), (None, Some(1.into())));
}

#[test]
fn a_shipped_battle_is_not_watched() {
    let request = Request::new("tutorial", 1);
    assert!(HotReload::new(&request, &battle::prepare(&request).unwrap()).unwrap().is_none());
}

#[test]
fn a_mods_new_picture_is_taken_at_once_and_the_record_has_both() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().join("mine");
    crate::author::starter::Starter::Mod.write(&folder).unwrap();
    let request = Request { scripts: vec![folder.clone()], ..Request::new("duel", 1) };
    let mut live = Live::start(Arc::new(battle::prepare(&request).unwrap())).unwrap();
    let mut watch = HotReload::new(&request, live.setup()).unwrap().unwrap();
    let picture = |world: &crate::sim::World| world.art()["mine/beacon.png"].bytes.as_deref().unwrap().to_vec();
    let (old, new) = (picture(&live.world()), include_bytes!("../../../missions/tank/art/tank.png"));
    (0..10).for_each(|_| live.step());

    fs::write(folder.join("art/beacon.png"), new).unwrap();
    let started = Instant::now();
    while picture(&live.world()) != new {
        assert!(started.elapsed() < Duration::from_secs(60), "the picture was never noticed");
        watch.poll(&mut live);
        std::thread::sleep(Duration::from_millis(20));
    }
    (0..10).for_each(|_| live.step());
    let record = Arc::new(live.close().unwrap());
    let at = |tick| picture(&crate::record::Playback::at(record.clone(), tick).unwrap().world());
    assert!(at(5) == old && at(15) == new);
    assert_eq!(verify(&record, &|_| ()), Vec::<String>::new());
}
