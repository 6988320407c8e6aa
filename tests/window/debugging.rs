//! The window that follows the debugger, and the inspector's way to a value's cause.

#[allow(dead_code)]
#[path = "../cli/debugging/editor.rs"]
mod editor;

use serde_json::{Value, json};

use self::editor::Editor;
use crate::harness::poll;
use crate::viewer::{shown, with_record};

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_on_a_value_goes_to_the_line_that_changed_it() {
    let mut game = with_record();
    game.launch(&["watch", "a.replay", "--at", "t1000"]);
    game.keys("i");
    game.until_text("beats = 33");
    game.click("beats = 33");
    game.until("the write", |frame| frame.shows("counter.lua:5 set data.beats") && frame.shows("tick 990"));
    assert_eq!(shown(&mut game), 990);
    game.shot("viewer-why");
    game.click("beats = 33");
    game.until("the one before", |frame| frame.shows("beats = 32") && frame.shows("tick 960"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_follows_the_debugger_and_goes_with_it() {
    let game = with_record();
    let (mut command, probe) = (game.command(&["debug"]), game.home().join("probe.json"));
    command.env("REDOUBT_PROBE", &probe);
    let mut editor = Editor::start(command);
    let wait_for = |tick: u32| {
        let frame = || serde_json::from_slice::<Value>(&std::fs::read(&probe).ok()?).ok();
        poll(|| frame().filter(|frame| frame["facts"]["shown"] == tick && frame["facts"]["is_playing"] == false))
            .unwrap();
    };
    editor.launch(json!({ "record": "a.replay", "at": "t1000", "window": true }));
    wait_for(1000);
    editor.go("stepBack");
    wait_for(990);
    editor.go("continue");
    wait_for(1200);
    editor.ok("disconnect", json!({}));
    assert!(poll(|| editor.adapter.try_wait().unwrap()).unwrap().success());
}
