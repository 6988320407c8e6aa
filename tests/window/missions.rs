//! Missions in the window: the tutorial from start to finish, and hot reload.

use std::fs;

use crate::harness::{Frame, Game};

const MORTAR: [f64; 2] = [-17.0, 4.6];

fn place(game: &mut Game, lesson: &str, tool: &str, at: [f64; 2]) {
    game.until_text(lesson);
    game.click(tool);
    game.on_field(at, "click 1");
}

/// Fires at the shed, with a pull of so many pixels, until the screen shows `words`.
fn shell_until(game: &mut Game, words: &str) {
    for reach in [115.0, 111.0, 119.0].into_iter().cycle().take(15) {
        let field = game.field();
        let (from, tick) = (field.pixel(MORTAR), field.count("tick"));
        game.drag(from, [from[0] + reach * 0.64, from[1] - reach * 0.77]);
        let is_done = |frame: &Frame| frame.shows(words) || frame.screen() != "battle";
        if is_done(&game.until("the shell to land", |frame| is_done(frame) || frame.count("tick") > tick + 330)) {
            return;
        }
    }
    panic!("no shell brought {words:?}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_tutorial_is_finished_with_a_save_and_continue_half_way() {
    let mut game = Game::start(&["play", "tutorial"]);
    game.until_text("Drag from a joint");
    game.field();
    game.shot("tutorial-strut");
    game.drag_on_field([-16.0, 0.0], [-14.0, 0.0]);
    game.until_text("Pull the middle");
    game.drag_on_field([-23.0, 4.0], [-23.0, 6.0]);
    place(&mut game, "Take a mine", "Mine", [-31.0, 0.5]);
    place(&mut game, "Energy comes from turbines", "Turbine", [-23.0, 6.3]);
    game.until_text("Now a gun");
    game.keys("F5");
    game.until_text("Saved as");
    game.quit();

    game.launch(&["continue", "quicksave"]);
    assert!(game.until_text("Now a gun").shows("Place a turbine"));
    game.keys("space bracketright");
    game.shot("tutorial-tab");
    game.click("Weapons");
    place(&mut game, "Now a gun", "Mortar", [-17.0, 4.3]);
    game.until_text("Drag from the mortar");
    game.field();
    game.shot("tutorial-aim");
    shell_until(&mut game, "A hit!");
    game.click("Door");
    game.shot("tutorial-door");
    game.drag_on_field([-16.0, 2.5], [-16.0, 3.6]);
    game.until_text("Fire the sniper");
    game.drag_on_field([-17.0, 2.9], [-11.0, 2.9]);
    game.until_text("Fire on the roof");
    game.on_field([-21.0, 4.0], "key r");
    game.until_text("Right-click your mine");
    game.on_field([-31.0, 1.0], "click 3");
    game.shot("tutorial-upgrade");
    game.click("↑ Deep mine");
    game.until_text("You know enough");
    shell_until(&mut game, "Well shot");
    game.until_screen("result");
    game.quit();

    assert_eq!(game.json(&["info", "latest"])["winner"], 1);
    game.output(&["verify", "latest"]);
    assert!(fs::read_to_string(game.home().join("progress.toml")).unwrap().contains("[shipped.tutorial]"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_saved_script_is_swapped_in_and_a_broken_one_is_waited_for() {
    let mut game = Game::new();
    game.output(&["new", "mission", "m"]);
    let script = game.home().join("m/mission.lua");
    let save = |body: &str| fs::write(&script, format!("timer.every(0.2, function()\n{body}\nend)")).unwrap();
    save("data.n = (data.n or 0) + 1; mission.say('Counting')");
    game.launch(&["play", "m"]);
    game.until_text("Counting");

    save("mission.say(");
    let waiting = game.until_text("mission.lua:3:");
    assert_eq!(game.settle().count("tick"), waiting.count("tick"));
    game.shot("reload-waiting");
    save("mission.say(data.missing.word)");
    game.until_text("mission.lua:2: attempt to index");
    save("mission.say(data.n > 0 and 'Carried over')");
    assert!(!game.until_text("Carried over").shows("Waiting for a fix"));
    game.quit();

    game.output(&["verify", "latest"]);
    assert_eq!(game.output(&["log", "latest", "--kind", "error"]), "");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_edited_scene_is_played_again_and_the_viewer_seeks_back_through_its_wait() {
    let mut game = Game::new();
    game.output(&["new", "mission", "m"]);
    let script = game.home().join("m/mission.lua");
    let save = |words: &str| {
        let scene = format!("local function scene()\nmission.say '{words}'\nfor lap = 1, 999 do task.wait(1) end\nend");
        fs::write(&script, format!("local task = require 'task'\n{scene}\ntimer.after(1, task.spawn, scene)")).unwrap();
    };
    save("First draft");
    game.launch(&["play", "m"]);
    game.until_text("First draft");
    game.until("three laps", |frame| frame.count("tick") > 260);
    save("Second draft");
    assert!(game.until_text("Play again from 0:00").shows("First draft"));
    game.shot("reload-offer");
    game.click("Play again from 0:00");
    assert!(game.until_text("Second draft").count("tick") > 260);
    game.quit();
    game.output(&["verify", "latest"]);

    game.launch(&["watch", "latest", "--at", "t180"]);
    game.until("it to settle", |frame| frame.facts()["is_settled"] == true);
    game.keys("i");
    game.until_text("at = \"mission.lua:4\"");
    game.until_text("lap = 3");
    game.shot("viewer-coroutine");
    game.keys("comma");
    game.until("the tick before", |frame| frame.shows("tick 179") && frame.shows("lap = 2"));
}
