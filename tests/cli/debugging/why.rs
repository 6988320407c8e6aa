//! `redoubt why`.

use serde_json::{Value, json};

use super::{MISSION, recorded};
use crate::sandbox::Sandbox;

/// The tick, the line, and the old and new values.
#[track_caller]
fn why(sandbox: &Sandbox, arguments: &str) -> Value {
    let write = sandbox.json(&format!("why {arguments}"));
    json!([write["tick"], write["line"], write["old"], write["new"]])
}

#[test]
fn it_names_the_line_the_stack_and_both_values() {
    let sandbox = recorded(MISSION);
    let wanted = json!({
        "tick": 1260, "script": "mission", "file": "mission.lua", "line": 18, "old": null, "new": "lap3",
        "stack": [{ "function": "story", "file": "mission.lua", "line": 18 }],
    });
    assert_eq!(sandbox.json("why a.replay --path scripts.mission.data.laps[3]"), wanted);
    assert_eq!(why(&sandbox, "a.replay --path beats --at t599"), json!([540, 10, 8, 9]));
    assert_eq!(why(&sandbox, "a.replay --path beats --at t600"), json!([600, 10, 9, 10]));
    assert_eq!(why(&sandbox, "a.replay --path beats --at t59"), json!([0, 2, null, 0]));
    assert_eq!(why(&sandbox, "a.replay --path data.total --at 0"), json!([0, 23, null, 0]));
    assert_eq!(why(&sandbox, "a.replay --path data.laps --at 20"), json!([840, 18, ["lap1"], ["lap1", "lap2"]]));
    assert_eq!(why(&sandbox, "a.replay --path $coroutines.story.locals.lap --at 20"), json!([840, 16, 2, 3]));
    assert_eq!(why(&sandbox, "a.replay --path $coroutines.story.at --at 20"), json!([0, 17, null, "mission.lua:17"]));
    let text = sandbox.ok("why a.replay --path data.total").out;
    assert_eq!(
        text,
        "0:25 (t1500) mission: data.total was written by mission.lua:11\n  old: 600\n  new: 650\n  in beat (mission.lua:11)\n"
    );
}

#[test]
fn it_sees_every_way_of_writing() {
    let script = r#"local config = { speed = 3 }
        data.list, data.store, data.unit, data.gone, data.blip, data.same = {}, {}, { hp = 1 }, 1, 0, 0
        local proxy = setmetatable({}, { __newindex = data.store })
        timer.after(1, function()
          table.insert(data.list, config.speed)
          rawset(data, "raw", 1)
          proxy.through = 2
          local unit = data.unit; unit.hp = 2
          data.same = 5; setmetatable(data.store, {}); data[true], data[0.5] = 1, 2
        end)
        timer.after(12, function()
          local old = data.unit; data.unit = { hp = 3 }
          old.hp = 4
          data.gone = nil
          data.blip = 1
          data.blip = 0
          data.same = 5
          error("oops")
        end)"#;
    let sandbox = recorded(script);
    let wanted = [
        ("config.speed", json!([0, 1, null, 3])),
        ("data.list.1", json!([60, 5, null, 3])),
        ("data.raw", json!([60, 6, null, 1])),
        ("data.store.through", json!([60, 7, null, 2])),
        ("data.store", json!([60, 9, { "through": 2 }, { "through": 2, "$metatable": {} }])),
        ("data.[true]", json!([60, 9, null, 1])),
        ("data[0.5]", json!([60, 9, null, 2])),
        ("data.unit.hp --at 5", json!([60, 8, 1, 2])),
        ("data.unit.hp", json!([720, 12, 2, 3])),
        ("data.unit", json!([720, 12, { "hp": 2 }, { "hp": 3 }])),
        ("data.gone", json!([720, 14, 1, null])),
        ("data.blip", json!([720, 16, 1, 0])),
        ("data.same", json!([720, 17, 5, 5])),
        ("$error.message", json!([720, 18, null, "mission.lua:18: oops"])),
    ];
    for (path, write) in wanted {
        assert_eq!(why(&sandbox, &format!("a.replay --path {path}")), write, "{path}");
    }
    let change = sandbox.json("why a.replay --path data.same")["change"].take();
    assert_eq!([&change["tick"], &change["line"], &change["old"]], [60, 9, 0]);
}

#[test]
fn it_looks_past_an_edit_and_says_when_no_line_is_to_blame() {
    let sandbox = recorded(&format!("{MISSION}speed = 1"));
    sandbox.write("m/mission.lua", format!("\n{MISSION}speed = 2"));
    sandbox.ok("run --from a.replay --at 8 --until 12 --update-scripts --mission m --out b.replay");
    assert_eq!(why(&sandbox, "b.replay --path data.laps.1"), json!([420, 18, null, "lap1"]));
    assert_eq!(why(&sandbox, "b.replay --path beats"), json!([720, 11, 11, 12]));
    assert_eq!(why(&sandbox, "b.replay --path speed"), json!([481, null, 1, 2]));
    sandbox.ok("clip a.replay --from 10 --to 12 --out clip.replay");
    assert_eq!(why(&sandbox, "clip.replay --path data.laps.1"), json!([600, null, null, "lap1"]));
    assert!(sandbox.ok("why clip.replay --path data.laps.1").out.ends_with("was \"lap1\" when the record began\n"));
}

#[test]
fn it_sees_a_coroutines_zero_change_its_sign() {
    let script = "local task = require 'task'
        local function story()
          local zero = 0.0
          task.wait(1)
          zero = -zero
          task.wait(99)
        end
        function on_start() task.spawn(story) end";
    let write = recorded(script).json("why a.replay --path $coroutines.story.locals.zero --at 2");
    assert_eq!(format!("{} to {}", write["old"], write["new"]), "0.0 to -0.0");
}

#[test]
fn of_a_long_value_it_prints_the_part_that_changed() {
    let sandbox = recorded("for i = 1, 900 do data[i] = 0 end\ntimer.after(1, function() data[700] = 77 end)");
    let text = sandbox.ok("why a.replay --path data").out;
    assert!(text.contains("new: …") && text.contains(",77,") && text.len() < 1_500, "{text}");
}

#[test]
fn a_path_that_means_no_one_variable_is_refused() {
    let sandbox = recorded(MISSION);
    sandbox.refused("why a.replay --path data.totl", "total");
    sandbox.refused("why a.replay --path world.tick", "`redoubt trace`");
    sandbox.refused("why a.replay --path forts.1.stock", "`redoubt trace`");
    sandbox.refused("why a.replay --path mission", "whole script");
    sandbox.refused("why a.replay --path beats --at 9:00", "9:00");
    sandbox.ok("run duel --until 2 --out duel.replay");
    sandbox.refused("why duel.replay --path data.goal", "both ai1 and ai2");
    assert_eq!(sandbox.json("why duel.replay --path ai2.data.goal")["script"], "ai2");
}
