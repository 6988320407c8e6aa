//! `redoubt profile`, and what a script is told at a limit.

use serde_json::Value;

use super::recorded;

const BUSY: &str = r#"local function count(n)
  for _ = 1, n do end
end
local function outer(tick)
  count(tick == 70 and 50000 or 1000)
end
local wrapped = coroutine.wrap(function()
  while true do count(100) coroutine.yield() end
end)
function on_tick(tick)
  outer(tick)
  wrapped()
end"#;

#[test]
fn each_function_has_its_own_instructions_and_calls() {
    let sandbox = recorded(BUSY);
    let lines = sandbox.ok("profile a.replay --from 1 --to 2 --json").lines();
    let first = lines[0].as_object().unwrap();
    assert_eq!(Vec::from_iter(first.keys())[..6], ["script", "function", "file", "line", "calls", "instructions"]);
    assert_eq!([&first["script"], &first["function"], &first["file"]], ["mission", "count", "mission.lua"]);
    // A call loads three numbers, prepares the loop and returns, and each lap is one instruction.
    let laps = 59 * 1000 + 50_000 + 60 * 100;
    assert_eq!(
        [&first["line"], &first["calls"], &first["instructions"], &first["dearest_tick"]],
        [1, 120, laps + 120 * 5, 70]
    );
    let calls = |name: &str| lines.iter().find(|line| line["function"] == name).unwrap()["calls"].clone();
    assert_eq!([calls("outer"), calls("on_tick"), calls("mission.lua:7")], [60, 60, 0]);
    assert!(lines[1..].iter().all(|line| line["instructions"].as_u64().unwrap() < 1000), "{lines:?}");

    assert_eq!(sandbox.ok("profile a.replay --from t70 --to t70 --json").lines()[0]["instructions"], 50_110);
    let text = sandbox.ok("profile a.replay").out;
    assert!(text.split_once("dearest ticks").unwrap().1.lines().nth(1).unwrap().starts_with("0:01 (t70)"), "{text}");
}

#[test]
fn the_flame_graph_has_each_stack_and_overwrites_only_another() {
    let sandbox = recorded(BUSY);
    sandbox.ok("profile a.replay --out p.json");
    sandbox.ok("profile a.replay --from t70 --to t70 --out p.json");
    let file: Value = serde_json::from_slice(&sandbox.read("p.json")).unwrap();
    let name = |frame: &Value| file["shared"]["frames"][frame.as_u64().unwrap() as usize]["name"].as_str().unwrap();
    let graph = &file["profiles"][0];
    let weight = |stack: &[&str]| {
        let is_it = |sample: &Value| sample.as_array().unwrap().iter().map(name).eq(stack.iter().copied());
        graph["weights"][graph["samples"].as_array().unwrap().iter().position(is_it).unwrap()].clone()
    };
    assert_eq!([weight(&["on_tick", "outer", "count"]), weight(&["mission.lua:7", "count"])], [50_005, 105]);
    sandbox.refused("profile a.replay --out a.replay", "a.replay");
    sandbox.refused("profile a.replay --out m/mission.lua", "a profile");
}

#[test]
fn a_script_that_passes_a_limit_is_told_which_functions_spent_it() {
    let shares = |script: &str| {
        let sandbox = recorded(script);
        assert_eq!(sandbox.ok("verify a.replay").err, "");
        let error = sandbox.json("state a.replay --path $error.traceback");
        let lines = error.as_str().unwrap().split_once("by sampling:\n").expect(script).1.lines();
        let share = |line: &str| {
            line.trim().split_once("% in ").map(|(share, name)| (name.to_owned(), share.parse::<u32>().unwrap()))
        };
        Vec::from_iter(lines.filter_map(share))
    };
    // One spends by running, and the other by what it calls.
    let found = shares(
        "local function spin() for _ = 1, 1501 do end end\nlocal function fill() return ('x'):rep(8000) end\n\
         function on_tick(tick) while tick == 700 do spin() fill() end end",
    );
    assert_eq!([&found[0].0, &found[1].0], ["spin (mission.lua:1)", "fill (mission.lua:2)"]);
    assert!((65..=80).contains(&found[0].1) && (20..=35).contains(&found[1].1), "{found:?}");

    let found = shares(
        "local page = ('x'):rep(200000)\nlocal function hoard(tick) data[tick] = page .. tick end\n\
         function on_tick(tick) local _ = { tick } hoard(tick) end",
    );
    assert!(found[0].0 == "hoard (mission.lua:2)" && found[0].1 > 90, "{found:?}");
}
