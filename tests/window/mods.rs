//! Mods in the window: each shipped one, the Mods screen, a full toolbar and a cutscene.

use std::fs;

use crate::harness::Game;

/// A duel against nobody, where building is free and instant, with both forts in view.
fn with_mod(name: &str, options: &[&str]) -> Game {
    let arguments = ["play", "duel", "--slot", "2=idle", "--sandbox", "--seed", "1", "--mod", name];
    let options = options.iter().flat_map(|&option| ["--option", option]);
    let mut game = Game::start(&Vec::from_iter(arguments.into_iter().chain(options)));
    game.field();
    game
}

fn wait(game: &mut Game, ticks: u64) {
    let until = game.field().count("tick") + ticks;
    game.until("time to pass", |frame| frame.count("tick") >= until);
}

fn hold(game: &mut Game, keys: &str, ticks: u64) {
    game.xdotool(&["keydown", keys]);
    wait(game, ticks);
    game.xdotool(&["keyup", keys]);
}

/// Quits, and returns where slot 1's first device of a kind ended up.
fn last_place(game: &mut Game, kind: &str) -> [f64; 2] {
    game.quit();
    game.output(&["verify", "latest"]);
    let devices = game.json(&["state", "latest", "--at", "end", "--path", "forts[1].devices"]);
    let device = devices.as_array().unwrap().iter().find(|device| device["kind"] == kind).expect(kind);
    [0, 1].map(|axis| device["at"][axis].as_f64().unwrap())
}

fn has_logged(game: &Game, kind: &str, words: &str) -> bool {
    game.output(&["log", "latest", "--kind", kind]).contains(words)
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_tank_is_bought_driven_and_fired() {
    let mut game = with_mod("tank", &["tank_seconds=1"]);
    wait(&mut game, 60);
    game.place("F2", [-25.0, 1.0]);
    game.until_text("Drive right");
    game.drag_on_field([-24.0, 1.8], [-19.0, 4.0]);
    hold(&mut game, "Right", 100);
    game.shot("mod-tank");
    assert!(last_place(&mut game, "tank_tracks")[0] > -23.0);
    assert!(has_logged(&game, "fired", "tank gun") && has_logged(&game, "released", "tank_right"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_fort_casts_off_and_flies() {
    let mut game = with_mod("airships", &[]);
    for (key, at) in [("shift+b", [-35.0, 4.3]), ("shift+b", [-29.0, 4.3]), ("shift+e", [-35.0, 2.3])] {
        game.place(key, at);
    }
    game.until_text("Cast off");
    wait(&mut game, 20);
    game.keys("F3");
    game.until_text("Fly right");
    hold(&mut game, "Up", 100);
    hold(&mut game, "shift+Right", 120);
    game.shot("mod-airships");
    let [x, y] = last_place(&mut game, "reactor");
    assert!(x > -31.0 && y > 2.0, "{x}, {y}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_air_strike_is_called_by_its_button() {
    let mut game = with_mod("airstrike", &["airstrike_charge=5"]);
    game.keys("F4");
    game.until_text("charging");
    game.keys("Home bracketright bracketright");
    wait(&mut game, 300);
    game.click("Air strike");
    game.on_field([32.0, 2.0], "click 1");
    wait(&mut game, 330);
    game.shot("mod-airstrike");
    wait(&mut game, 300);
    game.quit();
    assert!(has_logged(&game, "hit", "airstrike bomb"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_foundry_sends_a_crawler_and_is_halted() {
    let mut game = with_mod("foundry", &["foundry_seconds=5"]);
    game.place("i", [-29.0, 0.3]);
    game.place("shift+f", [-35.0, 0.3]);
    game.until_text("Halt");
    game.keys("bracketright bracketright");
    wait(&mut game, 420);
    game.keys("F6");
    game.until_text("Resume");
    game.shot("mod-foundry");
    game.quit();
    assert!(has_logged(&game, "fired", "foundry crawler"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_mortar_is_loaded_with_a_cluster_shell_and_fired() {
    let mut game = with_mod("ammunition", &[]);
    game.place("i", [-35.0, 0.3]);
    game.place("h", [-29.0, 4.3]);
    game.until_text("Cluster");
    game.place("shift+3", [-29.0, 4.65]);
    game.drag_on_field([-29.0, 4.65], [-26.0, 7.65]);
    game.shot("mod-ammunition");
    game.keys("bracketright bracketright");
    wait(&mut game, 400);
    game.quit();
    assert!(has_logged(&game, "fired", "bomblet"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_storm_shows_its_score_and_a_rod_is_built() {
    let mut game = with_mod("weather", &["weather_first=thunderstorm"]);
    assert!(game.until_text("Thunderstorm").shows("Team 1: 0 / 700"));
    game.place("shift+l", [-35.0, 4.3]);
    game.place("e", [-29.0, 4.3]);
    game.until("a point", |frame| !frame.shows("Team 1: 0 / 700"));
    game.shot("mod-weather");
    assert!(last_place(&mut game, "lightning_rod")[1] > 3.0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_pack_is_installed_on_the_mods_screen_played_from_skirmish_and_removed() {
    let mut game = Game::new();
    game.output(&["new", "mod", "medic"]);
    game.output(&["pack", "medic", "--out", "gift.redoubt"]);
    fs::remove_dir_all(game.home().join("medic")).unwrap();
    fs::write(game.home().join("bad.zip"), "PK").unwrap();
    game.write_settings("tutorial_offered = true");
    game.launch(&[]);
    game.shot("mods-menu");
    game.click("Mods");
    let field = "Drop a pack here, or paste its path";
    game.click(field);
    game.type_text("bad.zip");
    game.keys("Return");
    game.until_text("not a whole zip file");
    game.click("Close");
    game.click("bad.zip");
    game.keys("ctrl+a");
    game.type_text("gift.redoubt");
    game.click("Install");
    assert!(game.until_text("Installed Medic").shows("Metres that a beacon mends"));
    game.shot("mods-installed");

    game.click("Play");
    game.until_screen("skirmish");
    game.shot("mods-skirmish");
    game.click("Fight");
    game.place("shift+m", [-35.0, 4.3]);
    game.shot("mods-beacon");
    game.quit();

    game.launch(&[]);
    game.click("Mods");
    game.click("Remove");
    game.click("Remove it");
    game.until("it to go", |frame| !frame.shows("Medic"));
    game.quit();
    assert!(!game.output(&["catalogue"]).contains("Medic") && has_logged(&game, "started", "beacon"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn each_of_many_kinds_is_two_clicks_away_after_a_cutscene_is_skipped() {
    let mut game = Game::new();
    let kind = |number: usize| {
        let (like, shelf) =
            [("store", "Farm"), ("battery", "Power"), ("turbine", "Sky"), ("sandbags", "Walls")][number % 4];
        format!("rules.devices.kind_{number} = {{ like = '{like}', shelf = '{shelf}', key = '' }}\n")
    };
    let folder = game.home().join("many");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("mission.toml"), String::from("addable = true\n") + &String::from_iter((1..=49).map(kind)))
        .unwrap();
    fs::write(folder.join("mission.lua"), "function on_start() mission.cutscene(true) mission.say 'Long ago' end")
        .unwrap();
    game.launch(&["play", "duel", "--slot", "2=idle", "--sandbox", "--mod", "many"]);
    assert_eq!(game.until_text("Long ago").area("Timber"), None);
    game.shot("mods-cutscene");
    game.click("Skip");
    for (shelf, last) in [("Weapons", "Laser"), ("Farm", "Kind 48"), ("Sky", "Kind 46"), ("Power", "Kind 49")] {
        game.click(shelf);
        let [left, _, right, bottom] = game.click(last).area(last).unwrap();
        assert!(left >= 0.0 && right <= 960.0 && bottom <= 540.0 && right - left >= 38.0, "{last}");
    }
    game.on_field([-35.0, 4.3], "click 1");
    game.shot("mods-toolbar");
    assert!(game.keys("g").area("Sniper").is_some());
    assert!(last_place(&mut game, "kind_49")[1] > 3.0);
}
