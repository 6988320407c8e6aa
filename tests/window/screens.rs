//! The menu and the screens around a battle.

use std::fs;

use crate::harness::{Game, poll};

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn menu_skirmish_result_replay_menu_continue() {
    let mut game = Game::start(&[]);
    game.shot("walk-1-menu");
    game.click("Skirmish");
    game.shot("walk-2-skirmish");
    game.click("Fight");
    game.until("a second of battle", |frame| frame.screen() == "battle" && frame.count("tick") > 60);
    let saved = game.keys("space F5").count("tick");
    game.keys("Escape");
    game.shot("walk-3-battle");
    game.click("Surrender");
    game.click("Give up");
    game.until_screen("replay");
    game.until("the result", |frame| frame.screen() == "result" && frame.shows("Defeat"));
    game.shot("walk-4-result");
    game.click("Watch replay");
    game.until_screen("viewer");
    game.shot("walk-5-replay");
    game.keys("Escape");
    game.click("Menu");
    game.click("Continue");
    game.until_text("quicksave");
    game.shot("walk-6-continue");
    game.click("quicksave");
    game.keys("Return");
    let battle = game.field();
    assert!(battle.count("tick") == saved && battle.shows("Paused"));
    game.quit();
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_tutorial_is_offered_once_and_a_changed_key_is_kept() {
    let mut game = Game::new();
    game.write_settings("");
    game.launch(&[]);
    game.until_text("Play the tutorial");
    for label in ["Not now", "Settings", "Keys", "Pause"] {
        game.click(label);
    }
    game.keys("F2");
    game.quit();
    assert!(fs::read_to_string(game.home().join("settings.toml")).unwrap().contains("pause = \"F2\""));

    game.launch(&[]);
    assert!(!game.until_text("REDOUBT").shows("Play the tutorial"));
    game.click("Sandbox");
    game.click("Build");
    assert_eq!(game.keys("space").facts()["is_paused"], false);
    assert_eq!(game.keys("F2").facts()["is_paused"], true);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_program_reads_the_screen_from_a_file() {
    let game = Game::new();
    let mut window = game.command(&[]).env("REDOUBT_PROBE", "probe.json").spawn().unwrap();
    let probed = poll(|| fs::read(game.home().join("probe.json")).ok());
    window.kill().unwrap();
    window.wait().unwrap();
    let frame: serde_json::Value = serde_json::from_slice(&probed.unwrap()).unwrap();
    assert_eq!(frame["screen"], "menu");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_skirmish_on_random_ground_against_a_master_of_a_chosen_style() {
    let mut game = Game::start(&[]);
    for label in ["Skirmish", "Random ground", "Any seed"] {
        game.click(label);
    }
    game.type_text("11");
    for label in ["any", "pillars", "Player 2", "Master AI", "Fort 2"] {
        game.click(label);
    }
    game.shot("random-1-styles");
    game.click("Tower: guns up high");
    game.click("Fight");
    game.until("the design", |frame| frame.screen() == "battle" && frame.count("tick") > 360);
    game.shot("random-2-battle");
    game.quit();
    let state = game.json(&["state", "latest"]);
    assert_eq!(state["scripts"]["ai2"]["data"]["style"], "tower");
    let info = game.output(&["info", "latest"]);
    assert!(["master", "seed       11"].iter().all(|word| info.contains(word)), "{info}");
    let depth = game.output(&["state", "latest", "--path", "forts[2].devices[2].at[2]"]);
    assert!(depth.trim().parse::<f32>().unwrap() < -5.0, "ore lies far below a pillar: {depth}");
    game.launch(&["watch", "latest"]);
    game.until_screen("viewer");
    game.keys("End");
    game.shot("random-3-design");
    game.quit();
}
