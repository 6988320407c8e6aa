//! Campaigns in the window: a choice and its branch, an update, and a lost battle that is rewound.

use std::fs;

use serde_json::json;

use crate::harness::Game;

fn open_saga(game: &mut Game) -> crate::harness::Frame {
    game.launch(&[]);
    game.click("Missions");
    game.click("Saga");
    game.click("Open");
    game.until_screen("campaign")
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_choice_opens_its_branch_and_an_update_loses_no_progress() {
    let mut game = Game::new();
    game.output(&["new", "campaign", "saga"]);
    game.output(&["install", "saga"]);
    assert_eq!(open_saga(&mut game).facts()["standings"], json!(["Open", "Locked", "Locked"]));
    game.click("Easy");
    game.click("Play");
    game.click("Skip");
    game.keys("bracketright bracketright");
    game.click("Along the coast");
    game.until_screen("result");
    game.click("Next chapter");
    game.until_text("Well held");
    game.shot("campaign-debriefing");
    let frame = game.click("Go on");
    assert_eq!(frame.facts(), &json!({"chosen": "coast", "standings": ["Won", "Open", "Bypassed"]}));
    game.click("Play");
    let metal = game.until_screen("battle").facts()["stock"]["metal"].as_f64().unwrap();
    assert!(metal > 900.0, "{metal}");
    game.quit();
    assert!(fs::read_to_string(game.home().join("progress.toml")).unwrap().contains("difficulty = \"easy\""));

    let manifest = game.home().join("saga/campaign.toml");
    let whole = fs::read(&manifest).unwrap();
    fs::write(&manifest, "title = 'Saga'\n[[chapter]]\nmission = 'coast'").unwrap();
    game.output(&["install", "saga"]);
    assert!(open_saga(&mut game).shows("no longer has landing, which you have won"));
    fs::write(&manifest, whole).unwrap();
    game.output(&["install", "saga"]);
    assert_eq!(open_saga(&mut game).facts()["standings"], json!(["Won", "Open", "Bypassed"]));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_lost_battle_is_rewound_and_its_win_is_kept() {
    let mut game = Game::new();
    let folder = game.home().join("missions/undo");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("mission.toml"), "title = 'Undo'\nedition = 2\nrewind = true\n[[slot]]\nplayer = 'idle'")
        .unwrap();
    let script = "timer.after(3, function()\n\
                  if world.slot(1).player == 'human' then mission.win() else mission.lose 'Too late' end end)";
    fs::write(folder.join("mission.lua"), script).unwrap();
    game.launch(&["play", "undo"]);
    game.until_text("This need not stay lost");
    game.until("the end", |frame| frame.facts()["shown"] == 180);
    game.keys("Left");
    game.until("the seek", |frame| frame.facts()["is_settled"] == true && frame.count("shown") < 180);
    game.keys("Return");
    game.click("Take over");
    game.until_screen("battle");
    game.keys("space");
    game.until_text("your best time");
    assert!(fs::read_to_string(game.home().join("progress.toml")).unwrap().contains("[own.undo]"));
    game.click("Fight again");
    game.until_text("This need not stay lost");
}
