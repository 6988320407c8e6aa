//! Restores that are broken on purpose, each of which a check must catch.

use std::cell::Cell;

use serde_json::json;

use super::*;
use crate::battle::prepare;
use crate::content::{Request, Who};

const SCRIPT: &str = "local WORD, TURN = 'left', 130
function on_start() data.total, data.side = 0, 'near' end
function on_tick(tick)
  data.total = data.total + 1
  if tick == 45 then log(WORD) end
  if tick == TURN then data.side = 'far' end
end";

fn setup(source: &str) -> Arc<Setup> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tally.lua");
    std::fs::write(&path, source).unwrap();
    let slots = ["1", "2"].map(|slot| (slot.parse().unwrap(), "idle".parse::<Who>().unwrap())).into();
    Arc::new(prepare(&Request { scripts: vec![path], slots, ..Request::new("duel", 1) }).unwrap())
}

fn check(until: Tick, every_tick: bool) -> Check {
    Check { setup: setup(SCRIPT), orders: Vec::new(), until, every_tick }
}

/// Restores into a script whose unsaved constants differ, which nothing in the keyframe can show.
fn desync_with_edit(check: &Check, old: &str, new: &str, is_broken: impl Fn(Tick) -> bool) -> Desync {
    let edited = setup(&SCRIPT.replace(old, new));
    let broken = |setup, bytes: &[u8]| {
        restore(if is_broken(Keyframe::decode(bytes)?.tick()) { edited.clone() } else { setup }, bytes)
    };
    check.run_with(&broken, &|_| {}).unwrap().desync.expect("the broken restore is caught")
}

fn summary(desync: Desync) -> (Tick, Tick, String, Value, Value) {
    let Desync { tick, restored_at, difference: Difference { path, left, right } } = desync;
    (tick, restored_at, path, left, right)
}

#[test]
fn a_sound_restore_passes() {
    for (every_tick, restores) in [(false, 3), (true, 22)] {
        let findings = check(20, every_tick).run(&|_| {}).unwrap();
        assert!(findings.desync.is_none() && findings.errors.is_empty());
        assert_eq!((findings.tick, findings.restores), (20, restores));
    }
}

#[test]
fn a_restore_that_loses_state_is_caught_at_once() {
    let forgetful = |setup, bytes: &[u8]| {
        let mut keyframe = rmpv::decode::read_value(&mut &*bytes)?;
        let mut value = &mut keyframe;
        for key in ["scripts", "state"] {
            let rmpv::Value::Map(fields) = value else { panic!("{key} is in a map") };
            value = &mut fields.iter_mut().find(|(name, _)| name.as_str() == Some(key)).unwrap().1;
            if let rmpv::Value::Array(scripts) = value {
                value = &mut scripts[0];
            }
        }
        let rmpv::Value::Map(state) = value else { panic!("a state is a map") };
        state.retain(|(name, _)| name.as_str() != Some("changes"));
        restore(setup, &rmp_serde::to_vec(&keyframe)?)
    };
    let desync = check(20, false).run_with(&forgetful, &|_| {}).unwrap().desync.unwrap();
    assert_eq!(summary(desync), (0, 0, "scripts.tally.data.side".into(), json!("near"), Value::Null));
}

#[test]
fn a_desync_between_keyframes_is_traced_to_its_first_tick() {
    let desync = desync_with_edit(&check(400, false), "130", "1300", |_| true);
    assert_eq!(summary(desync), (130, 0, "scripts.tally.data.side".into(), json!("far"), json!("near")));
}

#[test]
fn a_twin_that_only_logs_otherwise_is_caught() {
    let desync = desync_with_edit(&check(100, false), "'left'", "'right'", |_| true);
    assert_eq!(summary(desync), (45, 0, "log[1]".into(), json!("tally: left"), json!("tally: right")));
}

#[test]
fn the_twin_that_is_restored_once_sees_what_frequent_restores_would_heal() {
    let restores_at_30 = Cell::new(0);
    let only_the_second_twin = |tick| tick == 30 && restores_at_30.replace(restores_at_30.get() + 1) == 1;
    let desync = desync_with_edit(&check(60, true), "130", "50", only_the_second_twin);
    assert_eq!(summary(desync), (50, 30, "scripts.tally.data.side".into(), json!("near"), json!("far")));
}

#[test]
fn a_stop_for_memory_is_an_error_and_not_a_desync() {
    let setup = setup("function on_tick(tick) if tick == 15 then data.hoard = ('x'):rep(1e9) end end");
    let findings = Check { setup, orders: Vec::new(), until: 20, every_tick: false }.run(&|_| {}).unwrap();
    assert!(findings.desync.is_none() && findings.errors[0].text.contains("memory limit"));
}
