//! Quicksaves, restarting and continuing, as a player meets them.

use std::fs;

use crate::battle::practice;
use crate::harness::{Frame, Game};
use crate::viewer::settled;

fn standpoint(frame: &Frame) -> ([f64; 2], [f64; 2], serde_json::Value) {
    let pixel = |at| frame.pixel(at).map(f64::round);
    (pixel([0.0, 0.0]), pixel([-30.0, 4.0]), frame.facts()["digits"].clone())
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_quickload_brings_back_the_view_and_the_digits_also_from_the_result() {
    let mut game = practice(&[]);
    for x in [-29.0, -31.0] {
        game.keys("g");
        game.on_field([x, 4.8], "click 1");
    }
    game.on_field([-29.0, 4.9], "key Delete click 4 click 4");
    game.keys("d w");
    let saved = game.keys("F5");
    assert!(saved.area("Gun 2").is_some() && saved.area("Gun 1").is_none());
    game.keys("Home");
    game.run_for(5);
    game.keys("F9");
    assert_eq!(standpoint(&game.field()), standpoint(&saved));

    game.click("Menu");
    game.click("Surrender");
    game.click("Give up");
    game.until("the result", |frame| frame.area("Quick load").is_some() && frame.screen() == "result");
    game.shot("result-quick-load");
    game.keys("F9");
    let loaded = game.field();
    assert_eq!((standpoint(&loaded), loaded.count("tick")), (standpoint(&saved), saved.count("tick")));

    game.click("Menu");
    game.shot("pause-menu");
    let restarted = game.click("Restart");
    assert_eq!(restarted.count("devices"), saved.count("devices") - 1);
    game.keys("Escape F9");
    assert_eq!(game.field().count("devices"), saved.count("devices"), "the menu's keys work in the menu");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_quicksave_is_lost_to_a_later_one_and_a_continued_battle_keeps_its_row() {
    let mut game = Game::new();
    let doom = r#"function on_start() mission.ask("doom", "Well?", { "Fall" }) end
    events.on("answered", function() mission.destroy(world.devices({ slot = 1, kind = "reactor" })[1].id) end)"#;
    fs::write(game.home().join("doom.lua"), doom).unwrap();
    game.launch(&["play", "siege", "--script", "doom.lua"]);
    let first = game.keys("space F5").count("tick");
    game.run_for(5);
    let second = game.keys("F5").count("tick");
    game.click("Fall");
    game.keys("space");
    game.until_text("Your fort is out");
    game.keys("F5");
    game.until_text("the quicksave is left as it was");
    assert_eq!(game.keys("F9").count("tick"), second);
    assert_eq!(game.json(&["info", "quicksave-1-back"])["tick"], first);

    let mut files = Vec::new();
    for _ in 0..2 {
        game.run_for(5);
        game.click("Menu");
        game.click("Save and leave");
        game.click("Continue");
        assert_eq!(settled(&mut game).count("rows"), 3, "the battle and its two quicksaves");
        game.shot("continue");
        files.push(fs::read_dir(game.home().join("replays/automatic")).unwrap().count());
        game.keys("Return");
    }
    assert_eq!(files, [2, 2], "the try that was lost, and the one that goes on");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_win_that_was_taken_over_is_not_kept_even_through_a_save() {
    let mut game = Game::new();
    let folder = game.home().join("missions/brief");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("mission.toml"), "map = \"duel\"").unwrap();
    fs::write(folder.join("mission.lua"), "timer.after(1, function() mission.win(1, 'Held') end)").unwrap();
    let progress = game.home().join("progress.toml");
    game.output(&["run", "missions/brief", "--until", "0.5", "--out", "ai.replay"]);
    game.launch(&["continue", "ai.replay"]);
    game.keys("F5 F9 space");
    game.until_text("Victory");
    assert!(!progress.exists());
    game.click("Fight again");
    game.until_text("your best time");
    assert!(progress.exists());
}
