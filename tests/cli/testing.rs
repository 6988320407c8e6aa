//! `redoubt test`: how a test.lua runs, fails and is refused.

use serde_json::Value;

use crate::missions::mission;
use crate::sandbox::{Sandbox, native};

/// Runs one test of a mission, and gives its line of JSON.
pub fn tested(script: &str, body: &str) -> (Sandbox, Value) {
    let sandbox = mission(script);
    sandbox.write("m/test.lua", format!("test('../a b', function(t) local battle = t.start()\n{body}\nend)"));
    let ran = sandbox.run("test m --json");
    let line = ran.lines().first().cloned().unwrap_or_else(|| panic!("{}", ran.err));
    ran.expect((line["passed"] == false).into());
    (sandbox, line)
}

#[test]
fn a_failure_gives_its_line_and_both_values_and_a_record_marked_there() {
    let (sandbox, line) =
        tested("function on_tick(tick) data.n = tick end", "battle:run(1)\nt.equal(battle:state('data'), { n = 6 })");
    assert_eq!(line["failure"], "m/test.lua:3: expected { n = 6 }, got { n = 60 }");
    assert_eq!(line["record"], native("m/failures/1-a-b.replay"));
    assert_eq!(sandbox.json("state m/failures/1-a-b.replay --at m1")["tick"], 60);
    sandbox.ok("verify m/failures/1-a-b.replay");
}

#[test]
fn each_way_to_fail_is_explained_at_the_tests_own_line() {
    for (body, words) in [
        ("battle:slot(1):place('cannon', { 1, 4 })", "the order place was refused: no_tech"),
        ("battle:slot(1):place('flak', 'roof')", "player.place: bad argument #2 (point expected, got string)"),
        ("battle:slot(2)", "idle plays slot 2"),
        ("battle.run(1)", "call it with a colon"),
        ("battle:wait('never', 0.5)", "expected the line \"never\", but it had not come after 0.5 s"),
        ("battle:finish('t9')", "expected a result"),
        ("battle:run(2)", "the script mission stopped at 0:01 (t60): mission.lua:1: late"),
        ("t.start { sede = 2 }", "did you mean \"seed\"?"),
        ("t.start { scripts = { '../m/mission.lua' } }", "there is no file or shipped script"),
        ("io.open('x')", "attempt to index a nil value (global 'io')"),
        ("local function f() f() end f()", "stack overflow"),
        ("require 'nothing'", "there is no nothing.lua"),
        ("t.near(1.5, 1, 0.1, 'height')", "height: expected 1 give or take 0.1, got 1.5"),
    ] {
        let (_, line) = tested("timer.after(1, function() error('late') end)", body);
        let failure = line["failure"].as_str().unwrap_or_default();
        assert!(failure.starts_with("m/test.lua:2: ") && failure.contains(words), "{body}: {failure}");
    }
}

#[test]
fn a_test_walks_tables_and_draws_numbers_the_same_way_every_time() {
    let body = "for key in pairs { 'x', d = 1, a = 1, c = 1, b = 1 } do print(key) end print(math.random(1 << 40))";
    let output = tested("", body).1["output"].clone();
    assert_eq!(output.as_array().unwrap()[..5], ["1", "a", "b", "c", "d"]);
    assert_eq!(tested("", body).1["output"], output);
}

#[test]
fn the_records_of_failures_that_share_a_folder_are_named_for_their_missions() {
    let (sandbox, _) = tested("", "t.ok(false)");
    assert_eq!(sandbox.run("test m --out all --json").expect(1).lines()[0]["record"], native("all/m-1-a-b.replay"));
}

#[test]
fn a_test_file_that_cannot_run_is_refused() {
    let sandbox = mission("");
    sandbox.refused("test m", "m has no test.lua");
    sandbox.refused("test rigde", "did you mean \"ridge\"?");
    sandbox.write("m/test.lua", "\u{feff}-- nothing yet\r\n");
    sandbox.refused("test m", "m/test.lua has no test");
    sandbox.write("m/test.lua", "\ntest('a', function(t) end");
    sandbox.refused("test m", "m/test.lua:2: ')' expected");
}

#[test]
fn a_test_can_give_a_records_orders() {
    let sandbox = mission("events.on('started', { what = 'mine' }, function() mission.win() end)");
    sandbox
        .write("o.jsonl", r#"{"tick": 30, "slot": 1, "order": {"kind": "place", "device": "mine", "at": [-5000, 0]}}"#);
    sandbox.ok("run m --orders o.jsonl --out m/win.replay");
    let body = "local b = t.start() b:orders('win.replay') t.equal({ b:finish(1).winner, world.tick() }, { 1, 31 })";
    sandbox.write("m/test.lua", format!("test('won', function(t) {body} end)"));
    sandbox.ok("test m");
}

#[test]
fn a_mission_in_the_data_folder_is_tested_by_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("home/missions/well/test.lua", "test('a', function() end)");
    assert_eq!(sandbox.json("test well")["passed"], 1);
}
