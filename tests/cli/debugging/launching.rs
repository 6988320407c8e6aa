//! What can be launched.

use serde_json::json;

use super::{Editor, MISSION, launch_named, recorded, set, tick};
use crate::sandbox::Sandbox;

#[test]
fn every_configuration_of_every_starter_launches() {
    for (starter, script) in [("mission", "mission"), ("mod", "s"), ("ai", "ai2"), ("campaign", "mission")] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("new {starter} s"));
        let mut played = launch_named(&sandbox, "s", "Debug a new battle, played by AIs");
        played["args"].as_array_mut().unwrap().extend([json!("--until"), json!("2")]);
        let mut editor = Editor::start(sandbox.command("debug"));
        assert_eq!(tick(&editor.launch(played)), 120);
        let threads = editor.ok("threads", json!({}))["threads"].take();
        assert!(threads.as_array().unwrap().iter().any(|thread| thread["name"] == script), "{starter}: {threads}");
        let sources = editor.ok("loadedSources", json!({}))["sources"].take();
        let own = sources.as_array().unwrap().iter().filter(|source| source["sourceReference"].is_null());
        assert!(starter == "campaign" || own.count() > 0, "{starter}: {sources}");

        let mut editor = Editor::start(sandbox.command("debug"));
        editor.launch(launch_named(&sandbox, "s", "Debug the first failing test"));
        assert!(editor.printed().contains("passes"));
    }
}

#[test]
fn a_launch_file_that_is_there_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("s/.vscode/launch.json", "mine");
    sandbox.ok("new mission s");
    sandbox.ok("new stubs s");
    assert_eq!(sandbox.read("s/.vscode/launch.json"), b"mine");
}

#[test]
fn a_clip_a_compact_record_and_one_of_the_first_release_can_be_stepped_back() {
    let sandbox = recorded(MISSION);
    sandbox.ok("clip a.replay --from 10 --to 15 --out clip.replay");
    sandbox.ok("compact a.replay --out compact.replay");
    for (record, first) in [("clip.replay", 660), ("compact.replay", 60)] {
        let mut editor = Editor::start(sandbox.command("debug"));
        set(&mut editor, &sandbox, json!([{ "line": 10, "hitCondition": "1" }]));
        assert_eq!(tick(&editor.launch(json!({ "record": record, "at": "t790" }))), 790);
        assert_eq!((tick(&editor.go("stepBack")), editor.place()), (780, "mission.lua:13".into()));
        assert_eq!(tick(&editor.go("reverseContinue")), first);
    }
    let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/replays/duel.replay");
    let mut editor = Editor::start(sandbox.command("debug"));
    editor.launch(json!({ "record": golden, "at": "0:20" }));
    editor.go("stepBack");
    let source = editor.frames().remove(0)["source"].take();
    assert!(editor.ok("source", json!({ "source": source }))["content"].as_str().unwrap().contains("function"));
    assert_eq!(editor.printed(), "");
}

#[test]
fn without_debugging_it_prints_the_log_and_ends() {
    let sandbox = recorded(MISSION);
    let mut editor = Editor::start(sandbox.command("debug"));
    set(&mut editor, &sandbox, json!([{ "line": 10 }]));
    editor.ok("configurationDone", json!({}));
    editor.ok("launch", json!({ "mission": "m", "args": ["--until", "2"], "noDebug": true }));
    editor.event("terminated");
    assert_eq!(editor.printed(), "played to 0:02 (t120)\nt60 mission: beat 1\nt120 mission: beat 2\n");
}
