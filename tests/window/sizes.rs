//! Every screen in a window of any size.

use std::fs;

use crate::harness::{Game, SIZE};
use crate::viewer::{settled, with_record};

/// The first is what minimising gives on Windows.
const SIZES: [[u32; 2]; 3] = [[1, 1], [200, 2000], [2000, 200]];

/// Shows the screen at each size with the pointer on it. `label` must be within any window that has room for text,
/// and come back to where it was.
#[track_caller]
fn squeeze(game: &mut Game, screen: &str, label: &str) {
    game.until(label, |frame| frame.screen() == screen && frame.area(label).is_some());
    let before = game.hover([0.0, 0.0]).area(label);
    for size @ [width, height] in SIZES {
        let frame = game.resize(size);
        assert_eq!(frame.screen(), screen);
        let [left, top, right, bottom] = frame.area(label).unwrap_or_else(|| panic!("no {label} at {size:?}"));
        let is_within = left >= 0.0 && top >= 0.0 && right <= width.into() && bottom <= height.into();
        assert!(is_within || width == 1, "{label} is out of {size:?}");
        game.shot(&format!("size-{screen}-{}-{width}", label.replace(' ', "-")));
    }
    assert_eq!(game.resize(SIZE).area(label), before, "{label}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_menus_survive_every_size() {
    let mut game = with_record();
    fs::create_dir_all(game.home().join("replays")).unwrap();
    fs::copy(game.home().join("a.replay"), game.home().join("replays/mine.replay")).unwrap();
    game.write_settings("tutorial_offered = true\nlisten = \"127.0.0.1:0\"");
    game.launch(&[]);
    squeeze(&mut game, "menu", "Quit");
    for (entry, screen, label) in [
        ("Continue", "continue", "mine"),
        ("Campaign", "campaign", "Play"),
        ("Editor", "maps", "Create"),
        ("Skirmish", "skirmish", "Fight"),
        ("Missions", "missions", "Play"),
        ("Sandbox", "sandbox", "Build"),
        ("Mods", "mods", "Play"),
        ("Replays", "replays", "mine"),
        ("Manual", "manual", "Tech tree"),
        ("Settings", "settings", "Full screen"),
    ] {
        game.click(entry);
        squeeze(&mut game, screen, label);
        game.click("‹ Back");
    }
    game.click("Editor");
    game.type_text("Map");
    game.keys("Return");
    squeeze(&mut game, "editor", "Play");
    game.click("‹ Close");
    game.click("Online");
    squeeze(&mut game, "online", "Open a lobby");
    game.click("Open a lobby");
    squeeze(&mut game, "lobby", "Start");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_battle_its_result_and_its_replays_survive_every_size() {
    let mut game = with_record();
    let pointing = r#"function on_start()
      mission.hint { at = { 30, 4 }, text = "Over there" }
      mission.objective("hold", "Hold on")
      mission.ask("ready", "Ready?", { "Go" })
      log("begun")
    end"#;
    fs::write(game.home().join("pointing.lua"), pointing).unwrap();
    game.output(&["run", "duel", "--script", "pointing.lua", "--until", "12", "--out", "b.replay"]);
    game.launch(&["continue", "b.replay"]);
    game.keys("grave f");
    let view = |game: &mut Game| game.field().pixel([-30.0, 4.0]).map(f64::round);
    let before = view(&mut game);
    squeeze(&mut game, "battle", "Laser");
    assert!(view(&mut game) == before && game.field().shows("Over there"));

    for size in SIZES {
        game.resize(size);
        game.keys("F7");
        game.until_seen("the replay to run", |frame| frame.screen() == "replay" && frame.count("tick") > 160);
        game.keys("F2");
        game.field();
    }
    game.resize(SIZE);
    game.keys("Escape Escape");
    squeeze(&mut game, "battle", "Save and leave");
    game.click("Surrender");
    game.click("Give up");
    squeeze(&mut game, "result", "Watch replay");

    game.launch(&["watch", "a.replay", "--at", "5"]);
    settled(&mut game);
    game.keys("i g");
    squeeze(&mut game, "viewer", "Play from here");
    game.quit();
}
