//! Edited code in a recorded battle: `rerun`, and `--update-scripts`.

use serde_json::json;

use crate::missions::{QUIET, mission};
use crate::sandbox::Sandbox;

const SCRIPT: &str = "local STEP = 1
local function count() data.n = data.n + STEP; log('n', data.n) end
function on_start()
  local hidden = 0
  data.n, data.closure = 0, function() return hidden end
  timer.every(1, count)
end";

/// Five seconds of a mission, in which the player places a mine at 0:03 and a cannon that is refused.
fn recorded(script: &str) -> Sandbox {
    let sandbox = mission(script);
    let place =
        |device| json!({"tick": 180, "slot": 1, "order": {"kind": "place", "device": device, "at": [-5000, 0]}});
    sandbox.write("o.jsonl", format!("{}\n{}", place("mine"), place("cannon")));
    sandbox.run("run m --orders o.jsonl --until 5 --out a.replay");
    sandbox
}

#[test]
fn the_same_code_a_comment_and_an_added_log_are_exact() {
    let sandbox = recorded(SCRIPT);
    assert!(sandbox.ok("rerun a.replay --at t70").out.starts_with("exact "));
    sandbox.write("m/mission.lua", format!("-- A comment.\n{}", SCRIPT.replace("log(", "log('extra'); log(")));
    let found = sandbox.json("rerun a.replay --at t70 --mission m --out b.replay");
    assert_eq!((&found["result"], &found["edited"]), (&json!("exact"), &json!(["mission"])), "{found}");
    assert_eq!(found["logged"].as_array().unwrap().len(), 4);
    sandbox.ok("verify b.replay");
}

#[test]
fn an_edit_parts_at_its_first_effect_and_plays_on_to_the_end() {
    let sandbox = recorded(SCRIPT);
    sandbox.write("mission.lua", SCRIPT.replace("STEP = 1", "STEP = 10"));
    let found = sandbox.json("rerun a.replay --at t70 --script mission.lua --out b.replay");
    assert_eq!(found["variable"], json!({"tick": 120, "path": "scripts.mission.data.n", "recorded": 2, "now": 11}));
    assert_eq!(found["event"], json!({"tick": 120, "recorded": "mission log: n 2", "now": "mission log: n 11"}));
    assert_eq!((&found["world"], &found["to"]), (&json!(null), &json!(300)));
    assert_eq!(sandbox.json("state b.replay --at end")["scripts"]["mission"]["data"]["n"], 41);
    assert!(
        sandbox.ok("rerun a.replay --at t70 --until 9 --script mission.lua").out.starts_with("parts at 0:02 (t120)")
    );
}

#[test]
fn orders_that_are_now_refused_and_state_that_is_lost_are_named() {
    let sandbox = recorded(SCRIPT);
    sandbox.write("m/mission.lua", "timer.after(1, mission.lock, 1, 'mine')");
    let found = sandbox.json("rerun a.replay --at t70 --mission m");
    let refused = found["refused"].as_array().unwrap();
    assert_eq!((refused.len(), &refused[0]["tick"], &refused[0]["reason"]), (1, &json!(180), &json!("locked")));
    assert_eq!((&found["world"]["tick"], &found["world"]["path"]), (&json!(130), &json!("world.forts[1].locks")));
    assert!(found["not_carried"].to_string().contains("count"), "{found}");
}

#[test]
fn at_the_very_start_an_edit_to_on_start_runs() {
    let sandbox = recorded(SCRIPT);
    sandbox.write("m/mission.lua", SCRIPT.replace("data.closure = 0,", "data.closure = 7,"));
    assert_eq!(sandbox.json("rerun a.replay --at 0 --mission m")["variable"]["now"], 7);
}

#[test]
fn an_ai_is_replaced_by_its_files_name_and_a_take_over_is_made_again() {
    let (sandbox, bot) = (mission(""), "timer.every(1, function() data.n = (data.n or 0) + 1 end)");
    sandbox.write("bot.lua", bot);
    sandbox.ok("run m --slot 1=idle --slot 2=bot.lua --until 2 --out a.replay");
    sandbox.ok("run --from a.replay --slot 1=easy --until 4 --out b.replay");
    assert_eq!(sandbox.json("rerun b.replay --at 1 --script bot.lua")["result"], "exact");
    sandbox.write("new/bot.lua", bot.replace("+ 1", "+ 2"));
    assert_eq!(sandbox.json("rerun b.replay --at 1 --script new/bot.lua")["variable"]["path"], "scripts.ai2.data.n");
    sandbox.write("bott.lua", bot);
    sandbox.refused("rerun b.replay --at 1 --script bott.lua", "did you mean \"bot\"?");
}

#[test]
fn code_that_does_not_compile_is_refused_and_code_that_stops_fails() {
    let sandbox = recorded(SCRIPT);
    sandbox.write("m/mission.lua", "\nif");
    sandbox.refused("rerun a.replay --at 1 --mission m", "mission.lua:2:");
    sandbox.write("m/mission.lua", SCRIPT.replace("+ STEP", "+ nil"));
    assert!(
        sandbox.run("rerun a.replay --at 1 --mission m").expect(1).out.contains("mission.lua:2: attempt to perform")
    );
    sandbox.refused("rerun a.replay --at 2 --until 1", "is before");
}

#[test]
fn a_save_takes_a_fix_only_when_asked_and_told_where_it_is() {
    let sandbox = recorded(&SCRIPT.replace("+ STEP", "+ (data.n < 2 and STEP or nil)"));
    sandbox.write("m/mission.lua", SCRIPT);
    sandbox.write("m/mission.toml", format!("rules.start.metal = 1\n{QUIET}"));
    let go_on = "run --from a.replay --slot 1=idle --at t179 --until 4";
    sandbox.run(go_on).expect(1);
    sandbox.refused(&format!("{go_on} --update-scripts"), "give its folder with --mission");
    let fixed = sandbox.ok(&format!("{go_on} --update-scripts --mission m --out b.replay"));
    assert!(fixed.out.contains("n 4") && fixed.err.contains("keeps the rules"), "{fixed:?}");
    sandbox.ok("verify b.replay");
    let late = sandbox.ok("run --from a.replay --slot 1=idle --until 6 --update-scripts --mission m");
    assert!(late.err.contains("--at t179"), "{}", late.err);
}

#[test]
fn a_shipped_mission_is_updated_without_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("mission.lua", "function on_start() data.left = 2 end");
    sandbox.ok("run countdown --slot 1=idle --slot 2=idle --until 1 --out a.replay");
    sandbox.ok("rerun a.replay --at t1 --script mission.lua --out old.replay");
    assert!(sandbox.ok("run --from old.replay --until 2 --update-scripts").err.contains("new code for mission"));
    assert!(sandbox.ok("run --from a.replay --until 2 --update-scripts").err.contains("no script has changed"));
}

#[test]
fn a_sequence_keeps_its_place_when_steps_are_added_or_renamed() {
    let story = |steps: &str| format!("require 'sequence'('s', {{ {steps}, {{ 'won', win = 'Done' }} }})");
    let sandbox = recorded(&story("{ 'a', wait = 1 }, { 'b', wait = 60 }"));
    sandbox.write("m/mission.lua", story("{ 'new', wait = 9 }, { 'a', wait = 1 }, { 'c', was = 'b', wait = 3 }"));
    let found = sandbox.json("rerun a.replay --at 2 --mission m");
    assert_eq!((&found["to"], &found["winner"], &found["not_carried"]), (&json!(240), &json!(1), &json!([])));
    sandbox.write("m/mission.lua", story("{ 'c', wait = 3 }"));
    assert!(sandbox.run("rerun a.replay --at 2 --mission m").expect(1).out.contains("give it was = \"b\""));
}

/// Runs `before` as the script `w` for five seconds, and leaves `after` as w.lua.
fn edited(before: &str, after: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old/w.lua", before);
    sandbox.write("w.lua", after);
    sandbox.run("run duel --slot 1=idle --slot 2=idle --script old/w.lua --until 5 --out a.replay");
    sandbox
}

const UPDATE: &str = "run --from a.replay --update-scripts --script w.lua --until 8 --out b.replay";

#[test]
fn a_timer_that_is_added_in_front_fires_and_the_one_that_had_fired_does_not() {
    let before = "local function gift() log('gift') end timer.after(1, gift)";
    let sandbox = edited(before, &format!("timer.after(2, function() log('raid') end) {before}"));
    let out = sandbox.ok(UPDATE).out;
    assert!(out.contains("raid") && !out.contains("gift"), "{out}");
    sandbox.ok("verify b.replay");
    assert!(sandbox.ok("run --from b.replay --at 6 --until 8").out.contains("raid"));
    assert_eq!(sandbox.json("rerun a.replay --at 2 --script w.lua")["logged"][0]["tick"], 240);
}

#[test]
fn a_rerun_parts_where_the_record_took_other_code_than_its_own() {
    let script = |step| format!("data.n = 0 function on_tick() data.n = data.n + {step} end");
    let sandbox = edited(&script(1), &script(2));
    sandbox.ok(UPDATE);
    let found = sandbox.json("rerun b.replay --at 2 --script old/w.lua");
    assert_eq!(json!([found["result"], found["tick"], found["edited"]]), json!(["parts", 301, ["w"]]));
}

#[test]
fn reload_runs_once_for_the_edited_script_and_is_suggested_where_it_is_missing() {
    let after = "function on_start() data.a, data.b = 1, 2 end";
    let sandbox = edited("function on_start() data.a = 1 end", after);
    assert!(sandbox.ok(UPDATE).err.contains("w.lua:1: what on_start does was edited"));
    sandbox.write("w.lua", format!("{after} events.on('reload', function() data.b = (data.b or 0) + 2 end)"));
    assert!(!sandbox.ok(UPDATE).err.contains("warning"));
    sandbox.ok("verify b.replay");
    sandbox.ok("run --from b.replay --slot 2=easy --update-scripts --script w.lua --until 9 --out c.replay");
    assert_eq!(sandbox.json("state c.replay --path scripts.w.data.b"), 2);
}

#[test]
fn a_stopped_script_goes_on_from_its_state_however_large_and_one_that_lost_it_is_said_to_start_anew() {
    let script = |fault: &str| {
        format!(
            "function on_start() log('start') data.big = {{}} for i = 1, 100000 do data.big[i] = i end end
            function on_tick(tick) data.n = (data.n or 0) + 1 if tick == 100 then {fault} end end"
        )
    };
    let sandbox = edited(&script("error 'oops'"), &script(""));
    assert!(!sandbox.ok(UPDATE).out.contains("start"));
    assert_eq!(sandbox.json("state b.replay --path scripts.w.data.n"), 280);
    let sandbox = edited(&script("local s = ('x'):rep(1e7) for i = 1, 20 do data[i] = s .. i end"), &script(""));
    assert!(sandbox.ok(UPDATE).err.contains("starts anew, and on_start runs again"));
}

#[test]
fn in_a_large_state_rerun_and_trace_still_find_the_very_tick() {
    let script = |deep: u32, brief: u32| {
        format!(
            "local units = {{}}
            function on_start() for i = 1, 20000 do units[i] = {{ x = i }} end data.brief = 0 end
            function on_tick(tick)
              if tick == 137 then units[15000].x = {deep} end
              data.brief = tick == 211 and {brief} or 0
            end"
        )
    };
    let sandbox = edited(&script(1, 1), &script(2, 1));
    let first = || sandbox.json("rerun a.replay --at 1 --script w.lua")["variable"].clone();
    assert_eq!(first(), json!({"tick": 137, "path": "scripts.w.units[15000].x", "recorded": 1, "now": 2}));
    sandbox.write("w.lua", script(1, 2));
    assert_eq!(first()["tick"], 211);
    let traced = |path| json!(sandbox.ok(&format!("trace a.replay --path {path} --json")).lines());
    assert_eq!(traced("units[15000].x"), json!([{"tick": 0, "value": 15000}, {"tick": 137, "value": 1}]));
    assert_eq!(traced("w.data.brief").as_array().unwrap().len(), 3);
}
