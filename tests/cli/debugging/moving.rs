//! Steps, threads, and what there is to see at a stop.

use serde_json::{Value, json};

use super::{Editor, MISSION, debug, recorded, set, tick};

/// The tick and the line after each.
fn steps(editor: &mut Editor, commands: &str) -> Vec<(u32, u64)> {
    let step = |command| (tick(&editor.go(command)), editor.frames()[0]["line"].as_u64().unwrap());
    commands.split(' ').map(step).collect()
}

fn thread_names(editor: &mut Editor) -> Vec<Value> {
    editor.ok("threads", Value::Null)["threads"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect()
}

#[test]
fn steps_go_over_in_and_out_and_back_across_ticks() {
    let sandbox = recorded(MISSION);
    let (mut editor, _) = debug(&sandbox, json!([{ "line": 10, "condition": "beats == 10" }]));
    set(&mut editor, &sandbox, json!([]));
    // The beat before is the last of a keyframe's stretch.
    assert_eq!(steps(&mut editor, "stepBack stepBack stepBack stepBack"), [(600, 13), (600, 12), (600, 6), (600, 5)]);
    assert_eq!(
        steps(&mut editor, "stepOut next next next stepIn"),
        [(600, 12), (600, 13), (660, 10), (660, 11), (660, 5)]
    );
    assert_eq!(steps(&mut editor, "stepBack next stepBack"), [(660, 11), (660, 12), (660, 11)]);
}

#[test]
fn a_step_over_a_wait_stays_in_its_coroutine() {
    let sandbox = recorded(MISSION);
    let (mut editor, _) = debug(&sandbox, json!([{ "line": 17 }]));
    assert_eq!(thread_names(&mut editor), ["mission", "mission: story"]);
    set(&mut editor, &sandbox, json!([]));
    let story = editor.thread.clone();
    assert_eq!(steps(&mut editor, "next next next"), [(420, 18), (420, 16), (420, 17)]);
    assert_eq!(editor.thread, story);
    assert_eq!(editor.variables(&["Locals"]), json!({ "name": "\"lap\"", "lap": "2", "...[1]": "\"spare\"" }));
    assert_eq!(steps(&mut editor, "stepIn"), [(480, 10)], "into a wait is on to whatever the script runs next");

    // A thread that is not the one that stopped can be stepped too.
    editor.thread = story;
    assert_eq!(editor.place(), "mission.lua:17");
    assert_eq!(steps(&mut editor, "next stepOut"), [(840, 18), (1320, 10)]);
    assert_eq!(thread_names(&mut editor), ["mission"]);
}

#[test]
fn a_frame_has_its_locals_upvalues_globals_and_the_world() {
    let (mut editor, _) = debug(&recorded(MISSION), json!([{ "line": 6, "hitCondition": "8" }]));
    let frames = editor.frames();
    let names: Vec<_> = frames.iter().map(|frame| format!("{} {}", frame["name"], frame["line"])).collect();
    assert_eq!(names, ["\"double\" 6", "\"beat\" 11"]);
    assert_eq!(editor.variables(&["Locals"]), json!({ "n": "8", "twice": "16" }));
    let globals = json!({ "data": "{laps = {…}, total = 56}", "on_start": "function on_start (mission.lua:22)" });
    assert_eq!(editor.variables(&["Globals"]), globals);
    assert_eq!(editor.variables(&["Globals", "data", "laps"]), json!({ "[1]": "\"lap1\"" }));
    assert_eq!(editor.variables(&["Globals", "on_start", "beat"])["beats"], "8");
    assert_eq!(editor.variables(&["World"])["tick"], "480");
    assert!(editor.variables(&["World", "forts", "[1]", "stock"])["metal"].is_string());
    assert_eq!(editor.evaluate("twice + beats, double(4), world.tick()").unwrap(), "24, 8, 480");
    let outer = editor.ok("evaluate", json!({ "expression": "twice", "frameId": frames[1]["id"] }));
    assert_eq!(outer["result"], "nil");
}

#[test]
fn a_long_list_comes_in_pages() {
    let script = "function on_start()\n data.list = { ['end'] = 5000 }\n for i = 1, 5000 do data.list[i] = -i end\nend";
    let (mut editor, _) = debug(&recorded(script), json!([]));
    let list = editor.ok("evaluate", json!({ "expression": "data.list" }));
    assert_eq!((&list["result"], &list["indexedVariables"]), (&"{-1, -2, -3, -4, -5, -6, …}".into(), &5000.into()));
    let mut page = |filter: &str, start: u32, count: u32| {
        let page = json!({ "variablesReference": list["variablesReference"], "filter": filter, "start": start, "count": count });
        let variables = editor.ok("variables", page)["variables"].take();
        Vec::from_iter(variables.as_array().unwrap().iter().map(|it| format!("{} {}", it["evaluateName"], it["value"])))
    };
    assert_eq!(page("indexed", 4998, 100), [r#""(data.list)[4999]" "-4999""#, r#""(data.list)[5000]" "-5000""#]);
    assert_eq!(page("named", 0, 0), [r#""(data.list)[\"end\"]" "5000""#]);
}

#[test]
fn both_ends_of_the_record_are_stops() {
    let (mut editor, end) = debug(&recorded(MISSION), json!([]));
    assert_eq!(end["description"], "End of the record at 0:25 (t1500)");
    assert_eq!((editor.place(), &editor.variables(&["Upvalues"])["beats"]), ("mission.lua:0".into(), &"25".into()));
    assert_eq!(steps(&mut editor, "stepBack reverseContinue stepBack stepIn"), [(1500, 13), (0, 1), (0, 1), (0, 2)]);
    assert_eq!(editor.evaluate("@0:10").unwrap(), "0:10 (t600)");
    assert_eq!((tick(&editor.stop()), editor.evaluate("beats").unwrap()), (600, "10".into()));
    assert_eq!(tick(&editor.go("continue")), 1500);
    editor.ok("continue", json!({ "threadId": 1 }));
    editor.event("terminated");
    editor.ok("disconnect", json!({}));
    assert!(editor.adapter.wait().unwrap().success());
}

#[test]
fn a_run_can_be_paused_and_given_breakpoints() {
    let sandbox = recorded("function on_tick(tick)\n  data.tick = tick\nend");
    let mut editor = Editor::start(sandbox.command("debug"));
    editor.launch(json!({ "record": "a.replay", "mission": "m", "at": 1 }));
    // At this pace, the run takes far longer than a request does to arrive.
    let slow = "(function() for _ = 1, 300 do local _ = ('x'):rep(100000) end end)()";
    set(&mut editor, &sandbox, json!([{ "line": 2, "condition": slow }]));
    editor.ok("continue", json!({ "threadId": 1 }));
    let paused = editor.go("pause");
    assert!(paused["reason"] == "pause" && tick(&paused) < 1500, "{paused}");
    editor.ok("continue", json!({ "threadId": 1 }));
    set(&mut editor, &sandbox, json!([{ "line": 2, "condition": "tick == 1490" }]));
    assert_eq!(tick(&editor.stop()), 1490);
}
