//! Playing a battle with the mouse and the keys, checked against the record that it leaves.
//!
//! On `duel`, slot 1's keep has joints every 2 m from x = -36 to -28, and its roof is at y = 4.

use std::fs;

use serde_json::Value;

use crate::harness::Game;

/// A paused battle against nobody.
pub fn practice(more: &[&str]) -> Game {
    let mut game = Game::start(&[&["play", "duel", "--slot", "2=idle", "--seed", "1"], more].concat());
    game.keys("space");
    game
}

fn fort(game: &Game, file: &str, slot: usize) -> Value {
    game.json(&["state", file, "--at", "end"])["world"]["forts"][slot - 1].clone()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_player_builds_fires_saves_continues_and_seeks() {
    let mut game = practice(&[]);
    let struts = game.field().count("struts");
    assert_eq!(game.drag_on_field([-28.0, 2.0], [-26.0, 0.0]).count("struts"), struts + 1);
    game.shot("loop-1-strut");
    game.keys("g");
    game.on_field([-29.0, 4.8], "click 1");
    game.keys("bracketright bracketright bracketright");
    game.drag_on_field([-29.0, 4.9], [-20.0, 6.0]);
    assert!(game.run_for(1800).shows("ready"), "it has been built, has fired and has reloaded");
    game.keys("F8");
    game.shot("loop-2-fired");
    let saved = game.keys("F5").count("tick");
    game.until_text("Saved as “quicksave”");
    game.quit();
    assert_eq!(game.json(&["info", "quicksave"])["tick"], saved);
    assert_eq!(game.json(&["info", "latest"])["tick"], saved, "closing the window leaves a save too");

    game.launch(&["continue", "quicksave"]);
    let opened = game.field();
    assert!(opened.shows("Paused") && opened.count("tick") == saved && opened.count("struts") == struts + 1);
    game.shot("loop-3-continued");
    game.keys("1 Return");
    let ended = game.run_for(90).count("tick");
    game.quit();
    assert!(game.logged("latest", "built").iter().any(|text| text.contains("timber")));
    assert_eq!(game.logged("quicksave", "fired").len(), 1);
    assert_eq!(game.logged("latest", "fired").len(), 2);
    game.output(&["verify", "latest", "quicksave"]);

    game.launch(&["watch", "latest"]);
    for (key, tick) in [("End", ended), ("comma", ended - 1), ("Home", 0)] {
        game.keys(key);
        game.until("the seek", |frame| frame.facts()["tick"] == tick || (key == "Home" && frame.count("tick") < saved));
        game.shot(&format!("loop-4-{key}"));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn two_storeys_with_a_gun_behind_a_door_are_built_by_mouse_and_keys() {
    let mut game = practice(&[]);
    let struts = game.field().count("struts");
    for (from, to) in [([-31.0, 4.0], [-31.0, 6.0]), ([-29.0, 4.0], [-29.0, 6.0]), ([-29.0, 6.0], [-29.0, 8.0])] {
        game.drag_on_field(from, to);
    }
    assert_eq!(game.field().count("struts"), struts + 4 + 3 + 4, "neighbouring boxes share a wall");
    game.drag_on_field([-31.0, 6.0], [-31.0, 8.0]);
    assert_eq!(game.keys("ctrl+z").count("struts"), struts + 11);

    game.keys("f");
    game.on_field([-29.0, 6.9], "click 1");
    game.until_text("in its way");
    game.shot("fort-1-offer");
    let stock = game.field().facts()["stock"].clone();
    assert_eq!(game.keys("Return").facts()["stock"], stock, "Enter fires, and buys no door");
    game.on_field([-29.0, 7.0], "click 3");
    game.click("Clear its way…");
    game.click("Fit a door");
    game.keys("c");
    game.drag_on_field([-28.0, 0.6], [-28.0, 3.6]);
    game.keys("bracketright bracketright bracketright");
    game.run_for(1200);
    game.drag_on_field([-29.0, 7.0], [-20.0, 8.0]);
    game.run_for(60);
    game.shot("fort-2-fired");
    game.quit();

    let built = game.logged("latest", "built");
    let count = |name: &str| built.iter().filter(|text| text.contains(name)).count();
    assert_eq!((count("door"), count("armour"), count("machine")), (1, 2, 1), "{built:?}");
    assert!(!game.logged("latest", "door_opened").is_empty() && !game.logged("latest", "fired").is_empty());
    assert_eq!(game.logged("latest", "refused"), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_fort_saved_in_the_sandbox_is_built_mirrored_by_the_ai() {
    let mut game = Game::start(&[]);
    game.click("Sandbox");
    game.click("Build");
    game.drag_on_field([-36.0, 1.0], [-38.0, 1.0]);
    game.drag_on_field([-37.0, 2.0], [-37.0, 4.0]);
    game.click("Save as AI plan");
    game.type_text("Annexe");
    game.keys("Return");
    game.until_text("The plan is in");
    game.keys("Escape");
    for label in ["Save and leave", "Skirmish", "Fort 2", "Plan: ★ Annexe", "Player 2", "Hard AI", "Fight"] {
        game.click(label);
    }
    game.keys("bracketright bracketright bracketright");
    game.until("half a minute of building", |frame| frame.count("tick") > 1800);
    game.quit();
    let joints = fort(&game, "latest", 2)["joints"].as_array().unwrap().clone();
    for [x, y] in [[38.0, 2.0], [38.0, 4.0]] {
        let is_there =
            |joint: &Value| (joint["at"][0].as_f64().unwrap() - x).hypot(joint["at"][1].as_f64().unwrap() - y) < 0.2;
        assert!(joints.iter().any(is_there), "no joint at {x}, {y}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_missions_question_is_answered_and_its_error_is_reported() {
    let mut game = Game::new();
    let script = r#"
        function on_start()
          mission.objective("hold", "Удержать мост")
          mission.ask("ready", "Ready?", { "Not yet", "Go" })
        end
        events.on("answered", function(event) error("broken on purpose") end)"#;
    fs::write(game.home().join("quiz.lua"), script).unwrap();
    game.launch(&["play", "duel", "--slot", "2=idle", "--script", "quiz.lua", "--seed", "7"]);
    game.until_text("Удержать мост");
    game.click("Go");
    game.until_text("quiz.lua:6: broken on purpose");
    game.click("Play on without it");
    game.shot("script-error");
    game.click("Save report");
    game.until_text("The report is in");
    game.quit();
    let files = fs::read_dir(game.home().join("replays")).unwrap().map(|entry| entry.unwrap().file_name());
    let report = files.filter_map(|name| name.into_string().ok()).find(|name| name.starts_with("report")).unwrap();
    assert!(game.output(&["log", &report, "--from", "m1", "--to", "m1"]).contains("broken on purpose"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn what_a_script_logs_is_in_the_console_and_on_the_terminal() {
    let mut game = Game::new();
    let script = r#"function on_start() log("begun") timer.after(0.5, function() log("later\27[2J") end) end"#;
    fs::write(game.home().join("talk.lua"), script).unwrap();
    game.launch(&["play", "duel", "--slot", "2=idle", "--script", "talk.lua"]);
    assert!(!game.click("Console").shows("No script"));
    assert!(game.until_text("later").shows("t0  talk     begun"));
    game.shot("console");
    assert!(!game.keys("grave").shows("begun"));
    let printed = game.errors();
    assert!(printed.contains("talk     begun\n") && printed.contains("t30  talk     later [2J\n"), "{printed}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn home_shows_the_rear_forts_and_their_mines() {
    let mut game = Game::start(&["play", "siege"]);
    game.keys("space Home");
    let field = game.field();
    game.shot("home");
    let panels = field.area("Menu").unwrap()[3];
    for x in [-146.0, 146.0] {
        let [x, y] = field.pixel([x, 53.0]);
        assert!((0.0..960.0).contains(&x) && y > panels, "{x}, {y}");
    }
}
