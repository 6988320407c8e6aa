//! Breakpoints on lines, variables and errors, and the files that they are set in.

use serde_json::{Value, json};

use super::{Editor, MISSION, debug, recorded, set, tick};

fn ticks(editor: &mut Editor, commands: &str) -> Vec<u32> {
    commands.split(' ').map(|command| tick(&editor.go(command))).collect()
}

fn watch(editor: &mut Editor, what: Value, mut breakpoint: Value) -> Value {
    let mut info = editor.ok("dataBreakpointInfo", what);
    breakpoint["dataId"] = info["dataId"].take();
    assert_eq!(
        editor.ok("setDataBreakpoints", json!({ "breakpoints": [breakpoint] }))["breakpoints"][0]["verified"],
        true
    );
    info["description"].take()
}

#[test]
fn a_hit_count_names_the_same_moments_in_both_directions() {
    let sandbox = recorded(MISSION);
    let (mut editor, first) =
        debug(&sandbox, json!([{ "line": 12, "hitCondition": "%4", "condition": "beats % 2 == 1" }]));
    assert_eq!(tick(&first), 7 * 60);
    let seconds = ticks(&mut editor, "continue continue continue reverseContinue reverseContinue");
    assert_eq!(seconds, [15, 23, 25, 23, 15].map(|second| second * 60));
    set(&mut editor, &sandbox, json!([{ "line": 12, "hitCondition": "3" }, { "line": 10, "hitCondition": ">= 25" }]));
    assert_eq!(ticks(&mut editor, "reverseContinue continue"), [180, 1500]);
}

#[test]
fn log_messages_and_the_scripts_log_are_printed_once_and_in_order() {
    let sandbox = recorded(MISSION);
    let logging = json!({ "line": 6, "logMessage": "{n} -> {({ twice })} {nope.x}", "condition": "n < 3" });
    let (mut editor, _) = debug(&sandbox, json!([logging, { "line": 12, "hitCondition": "2" }]));
    let error = "<error: attempt to index a nil value (global 'nope')>";
    assert_eq!(editor.printed(), format!("1 -> {{2}} {error}\nt60 mission: beat 1\n2 -> {{4}} {error}\n"));
    editor.go("next");
    assert_eq!(editor.printed(), "t120 mission: beat 2\n");
    editor.go("stepBack");
    assert_eq!(editor.printed(), "");
}

#[test]
fn a_breakpoint_moves_to_the_next_line_with_code_or_says_why_not() {
    let sandbox = recorded(MISSION);
    let mut editor = Editor::start(sandbox.command("debug"));
    // Some editors set them before they launch.
    let answers =
        set(&mut editor, &sandbox, json!([{ "line": 21 }, { "line": 90 }, { "line": 5, "hitCondition": "often" }]));
    assert_eq!((&answers[0]["verified"], &answers[0]["line"]), (&true.into(), &22.into()));
    assert!(answers[1]["message"].as_str().unwrap().contains("no code here or below"));
    assert!(answers[2]["message"].as_str().unwrap().contains("not a hit count"));
    let stop = editor.launch(json!({ "record": "a.replay" }));
    assert_eq!((editor.place(), &stop["hitBreakpointIds"][0]), ("mission.lua:22".into(), &answers[0]["id"]));
    assert_eq!(editor.frames()[0]["source"], json!({ "name": "mission.lua", "path": sandbox.path("m/mission.lua") }));
}

#[test]
fn a_change_stops_at_its_line_with_the_new_value() {
    let (mut editor, _) = debug(&recorded(MISSION), json!([]));
    assert_eq!(watch(&mut editor, json!({ "name": "data.laps" }), json!({})), "data.laps of mission");
    let stop = editor.go("reverseContinue");
    assert_eq!(
        (&stop["reason"], &stop["text"]),
        (&"data breakpoint".into(), &"in data.laps, [3] went from nil to \"lap3\"".into())
    );
    assert_eq!(
        (tick(&stop), editor.place(), editor.evaluate("#data.laps").unwrap()),
        (1260, "mission.lua:18".into(), "3".into())
    );

    let locals = editor.reference(&["Locals"]);
    watch(&mut editor, json!({ "variablesReference": locals, "name": "lap" }), json!({}));
    assert_eq!(ticks(&mut editor, "reverseContinue reverseContinue continue"), [840, 420, 840]);

    watch(&mut editor, json!({ "name": "beats" }), json!({ "condition": "beats % 10 == 0" }));
    assert_eq!(editor.go("continue")["text"], "beats went from 19 to 20");
    let world = editor.reference(&["World"]);
    assert_eq!(
        editor.ok("dataBreakpointInfo", json!({ "variablesReference": world, "name": "tick" }))["dataId"],
        Value::Null
    );
}

#[test]
fn a_field_of_a_local_is_watched_by_the_path_that_leads_to_it() {
    let script = "local units = { { hp = 9 }, { hp = 9 } }\nlocal function hurt(unit)\n  unit.hp = unit.hp - 1\nend\n\
                  timer.every(1, function() hurt(units[world.tick() // 60 % 2 + 1]) end)";
    let sandbox = recorded(script);
    let (mut editor, _) = debug(&sandbox, json!([{ "line": 3 }]));
    set(&mut editor, &sandbox, json!([]));
    let unit = editor.reference(&["Locals", "unit"]);
    let described = watch(&mut editor, json!({ "variablesReference": unit, "name": "hp" }), json!({}));
    assert_eq!((described, ticks(&mut editor, "continue continue")), ("units[2].hp of mission".into(), vec![60, 180]));
}

#[test]
fn an_error_stops_where_it_was_raised_even_in_a_task() {
    let script = "local task = require 'task'\nlocal function risky(depth)\n  return depth + nil\nend\n\
                  task.spawn(function()\n  task.wait(1)\n  pcall(risky, 1)\n  task.wait(1)\n  risky(2)\nend)";
    let (mut editor, stop) = debug(&recorded(script), json!([]));
    assert_eq!((&stop["reason"], tick(&stop), editor.place()), (&"exception".into(), 120, "mission.lua:3".into()));
    assert_eq!((editor.frames().len(), editor.variables(&["Locals"])), (2, json!({ "depth": "2" })));
    let info = editor.ok("exceptionInfo", json!({ "threadId": editor.thread }));
    assert_eq!(info["description"], "mission.lua:3: attempt to perform arithmetic on a nil value");
    editor.ok("setExceptionBreakpoints", json!({ "filters": ["all"] }));
    assert_eq!((ticks(&mut editor, "reverseContinue"), editor.evaluate("depth").unwrap()), (vec![60], "1".into()));
    editor.ok("setExceptionBreakpoints", json!({ "filters": [] }));
    assert_eq!(ticks(&mut editor, "continue"), [1500]);
}

#[test]
fn a_limit_stops_in_the_loop_or_if_it_cannot_be_played_just_after() {
    let looping = "function on_tick(tick)\n  local laps = 0\n  while tick == 9 do laps = laps + 1 end\nend";
    let (mut editor, stop) = debug(&recorded(looping), json!([]));
    assert_eq!((tick(&stop), editor.place()), (9, "mission.lua:3".into()));
    let laps: u32 = editor.evaluate("laps").unwrap().parse().unwrap();
    let mut back = || {
        editor.go("stepBack");
        editor.evaluate("laps").unwrap().parse::<u32>().unwrap()
    };
    let (last, before) = (back(), back());
    assert!(laps > 1_000_000 && laps - last <= 1 && last - before == 1, "{laps} {last} {before}");

    let (mut editor, stop) =
        debug(&recorded("function on_tick(tick)\n  data[tick] = ('x'):rep(3e7) .. tick\nend"), json!([]));
    assert!(stop["text"].as_str().unwrap().contains("over the memory limit"), "{stop}");
    assert_eq!(tick(&editor.go("stepBack")), tick(&stop) - 1);
}

#[test]
fn sources_come_from_the_record_and_an_edited_file_is_said_to_differ() {
    let sandbox = recorded(MISSION);
    sandbox.write("m/mission.lua", format!("-- one\n-- two\n{}", MISSION.replace("n * 2", "n * 3")));
    let (mut editor, _) = debug(&sandbox, json!([{ "line": 7 }]));
    assert_eq!(editor.printed().matches("mission.lua differs from the record's").count(), 1);
    let frame = editor.frames().remove(0);
    assert_eq!(frame["line"], 5);
    assert_eq!(
        editor.ok("source", json!({ "sourceReference": frame["source"]["sourceReference"] }))["content"],
        MISSION
    );
    let answers = set(&mut editor, &sandbox, json!([{ "line": 1 }, { "line": 20 }]));
    assert_eq!([&answers[0]["verified"], &answers[1]["verified"]], [false, true]);
    assert!(answers[1]["message"].as_str().unwrap().contains("differs"));
    editor.ok(
        "setBreakpoints",
        json!({ "source": frame["source"], "breakpoints": [{ "line": 12, "hitCondition": "2" }] }),
    );
    assert_eq!(ticks(&mut editor, "continue continue"), [120, 420]);

    // The way that a file is saved makes no difference.
    sandbox.write("m/mission.lua", format!("\u{feff}{}", MISSION.replace('\n', "\r\n")));
    assert_eq!(editor.frames()[0]["source"]["sourceReference"], Value::Null);
}

#[test]
fn a_file_of_the_same_name_in_another_folder_is_another_script() {
    let sandbox = recorded(MISSION);
    sandbox.write("extra/mission.toml", "edition = 2\naddable = true");
    sandbox.write("extra/mission.lua", format!("{}timer.after(2, function()\nlog(1)\nend)", "\n".repeat(8)));
    sandbox.write("other/mission.lua", "log(1)\n".repeat(20));
    sandbox.ok("run m --mod extra --until 3 --out a.replay");
    let mut editor = Editor::start(sandbox.command("debug"));
    editor.ok("launch", json!({ "record": "a.replay", "mission": "m" }));
    let verified = ["extra", "other"].map(|folder| {
        let source = json!({ "path": sandbox.path(&format!("{folder}/mission.lua")) });
        editor.ok("setBreakpoints", json!({ "source": source, "lines": [10] }))["breakpoints"][0]["verified"].take()
    });
    assert_eq!(verified, [true, false]);
    assert_eq!(ticks(&mut editor, "configurationDone"), [120]);
    assert_eq!(editor.frames()[0]["source"]["path"], json!(sandbox.path("extra/mission.lua")));
}

#[test]
fn a_breakpoint_holds_on_both_sides_of_an_edit() {
    let sandbox = recorded(MISSION);
    sandbox.write("m/mission.lua", format!("-- moved\n{}", MISSION.replace("n * 2", "n * 3")));
    sandbox.ok("run --from a.replay --at 2 --until 4 --update-scripts --mission m --out b.replay");
    let mut editor = Editor::start(sandbox.command("debug"));
    set(&mut editor, &sandbox, json!([{ "line": 7, "hitCondition": ">1" }]));
    editor.launch(json!({ "record": "b.replay", "mission": "m" }));
    assert_eq!((editor.place(), editor.evaluate("twice").unwrap()), ("mission.lua:6".into(), "4".into()));
    editor.go("continue");
    assert_eq!((editor.place(), editor.evaluate("twice").unwrap()), ("mission.lua:7".into(), "9".into()));
}
