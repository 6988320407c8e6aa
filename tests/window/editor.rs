//! The editor, as a new author works it.

use std::fs;

use serde_json::json;

use crate::harness::{Frame, Game};

fn checked(game: &mut Game) -> Frame {
    game.until("the check", |frame| frame.facts()["problems"].is_array())
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_four_fort_map_is_made_played_packed_and_installed() {
    let mut game = Game::start(&[]);
    game.click("Editor");
    game.type_text("Four Winds");
    game.keys("Return");
    game.until_screen("editor");
    game.click("Mirror");
    game.drag_on_field([-14.0, 0.0], [-14.0, 0.0]);
    game.drag_on_field([-7.0, 0.0], [-8.0, -12.0]);
    game.drag_on_field([-58.0, 0.0], [-58.0, 0.0]);
    game.drag_on_field([-120.0, 0.0], [-120.0, 18.0]);
    game.click("Forts");
    game.on_field([-84.0, 8.0], "click 1");
    assert!(checked(&mut game).shows("fort 3 has no ore"));
    game.shot("editor-forts");
    game.click("Ore");
    game.on_field([-100.0, 12.0], "click 1");
    let frame = checked(&mut game);
    assert_eq!((frame.count("slots"), frame.count("ore"), &frame.facts()["problems"]), (4, 6, &json!([])));

    let struts = game.click("Build").count("struts");
    assert_eq!(game.drag_on_field([-24.0, 0.0], [-22.0, 0.0]).count("struts"), struts + 1);
    assert_eq!(game.keys("ctrl+z").count("struts"), struts);
    assert_eq!(game.keys("ctrl+y").count("struts"), struts + 1);
    game.shot("editor-build");

    game.keys("F10");
    game.until("the battle to run", |frame| frame.screen() == "battle" && frame.count("tick") > 120);
    assert_eq!(game.field().count("struts"), struts + 1);
    game.keys("F10");
    assert_eq!(game.until_screen("editor").facts()["is_saved"], false);
    game.click("Pack");
    game.until_text("four-winds.redoubt");
    game.shot("editor-packed");
    game.quit();
    assert_eq!(game.json(&["list"])["records"], json!([]));

    let mut friend = Game::new();
    let pack = game.home().join("packs/four-winds.redoubt");
    assert_eq!(friend.json(&["install", pack.to_str().unwrap()])["title"], "Four Winds");
    assert!(fs::read(&pack).unwrap().windows(22).any(|bytes| bytes == b"picture-of-the-map.png"));
    assert!(friend.output(&["check", "four-winds", "--until", "20"]).starts_with("ok:"));
    friend.launch(&[]);
    friend.click("Mods");
    friend.until_text("Map · installed");
    friend.shot("editor-installed");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_work_is_lost_to_a_quit_a_crash_or_another_program() {
    let mut game = Game::new();
    game.output(&["new", "mission", "m"]);
    let file = game.home().join("m/mission.toml");
    let read = || fs::read_to_string(&file).unwrap();
    let first = read().replace('\n', "\r\n");
    fs::write(&file, &first).unwrap();
    game.launch(&["edit", "m"]);
    game.keys("ctrl+s");
    game.until_text("Saved in");
    assert_eq!(read(), first);

    game.click("Regions");
    assert_eq!(game.drag_on_field([-20.0, 20.0], [-5.0, 30.0]).count("regions"), 2);
    assert!(game.keys("ctrl+q").shows("Save your work?"));
    game.click("Cancel");
    game.kill();
    assert_eq!(read(), first);

    game.launch(&["edit", "m"]);
    game.shot("editor-recover");
    assert_eq!(game.click("Recover it").count("regions"), 2);
    fs::write(&file, first.replace("shells", "bombs")).unwrap();
    game.until_text("Another program has changed mission.toml");
    assert_eq!(game.click("Take the disk's").count("regions"), 1);
    assert_eq!(game.keys("ctrl+z").count("regions"), 2);
    game.click("‹ Close");
    game.click("Save and leave");
    game.until_screen("menu");
    let added = "regions.region1 = { x = [-20, -5], y = [20, 30] }\r\n";
    assert!(read().contains(added));
    assert_eq!(read().replace(added, ""), first);

    game.launch(&["edit", "m"]);
    assert!(!game.settle().shows("Recover"));
    fs::write(game.home().join("m/mission.lua"), "if then").unwrap();
    game.until_text("mission.lua:1:");
    fs::write(&file, &first).unwrap();
    game.until("the disk to be followed", |frame| frame.count("regions") == 1);
}
