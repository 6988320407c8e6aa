//! A script's state as JSON.

use serde_json::{Value, json};

use super::script;

fn after_start(top_level: &str, on_start: &str) -> Value {
    script(&format!("{top_level}\nfunction on_start() {on_start} end")).play(0).unwrap().variables()
}

#[test]
fn data_is_shown_whole_and_other_variables_only_if_changed() {
    let top_level = "data.fixed = 1; local count, still, config = 0, 5, { a = { b = 1 }, c = 2 }; gone, idle = 1, {}";
    let variables = after_start(top_level, "count, config.a.b, gone, new = still, 9, nil, 'x'");
    let expected =
        json!({ "data": { "fixed": 1 }, "config": { "a": { "b": 9 }, "c": 2 }, "count": 5, "gone": null, "new": "x" });
    assert_eq!(variables, expected);
}

#[test]
fn locals_of_modules_and_shadowed_globals_are_told_apart() {
    let main =
        script("local m = require 'ai.build'; local n = 0; function on_start() n, _G.n = 1, 2; m.go(); m.last = 4 end");
    let mut vm = main.with("ai/build.lua", "local n = 0; return { go = function() n = 3 end }").play(0).unwrap();
    let module = json!({ "go": { "$": "function", "name": "package.loaded[\"ai.build\"].go" }, "last": 4 });
    assert_eq!(vm.variables(), json!({ "data": {}, "main:n": 1, "n": 2, "ai/build:n": 3, "$module:ai/build": module }));
}

#[test]
fn what_json_cannot_hold_is_tagged() {
    let variables = after_start(
        "local states, Class = { attack = function() end }, {}",
        "local n = 3
        data.values = { states.attack, math.floor, function() return n end, 1 / 0, 1 << 60, '\\255', 1.0, _G }
        data.keys = setmetatable({ 'one', ['1'] = 2, ['$'] = 3, [true] = 4, [0.5] = 5, [{}] = 6 }, Class)
        data.same, data.keys.owner = data.keys, data",
    );
    let values = json!([
        { "$": "function", "name": "states.attack" },
        { "$": "function", "name": "math.floor" },
        { "$": "function", "name": "main.lua:3", "upvalues": { "n": 3 } },
        { "$": "float", "value": "inf" },
        { "$": "integer", "value": "1152921504606846976" },
        { "$": "bytes", "value": "\\xff" },
        1.0,
        { "$": "table", "name": "_G" },
    ]);
    let keys = json!({
        "1": "one", "[\"1\"]": 2, "[\"$\"]": 3, "[true]": 4, "[0.5]": 5, "owner": { "$": "ref", "path": "data" },
        "$entries": [{ "key": {}, "value": 6 }], "$metatable": { "$": "table", "name": "Class" },
    });
    assert_eq!(
        variables["data"],
        json!({ "values": values, "keys": keys, "same": { "$": "ref", "path": "data.keys" } })
    );
}

#[test]
fn timers_are_shown_by_due_tick() {
    let timer = json!({ "fn": { "$": "function", "name": "ring" }, "repeats": true, "ticks": 120 });
    let variables = after_start("function ring() end", "timer.every(2, ring)");
    assert_eq!(variables, json!({ "data": {}, "$timers": { "120": { "1000001": timer } } }));
}

#[test]
fn a_deep_chain_is_all_there_and_can_be_read_back() {
    let variables = after_start("", "data.chain = { 'the end' } for _ = 1, 100000 do data.chain = { data.chain } end");
    let text = variables.to_string();
    assert!(text.contains("the end") && serde_json::from_str::<Value>(&text).is_ok());
}
