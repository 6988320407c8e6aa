//! Upgrades, the controls for a big fort, commanders, the manual, and being told what went wrong.

use std::fs;

use crate::harness::Game;

fn select(game: &mut Game, from: [f64; 2], to: [f64; 2]) {
    game.xdotool(&["keydown", "ctrl"]);
    game.drag_on_field(from, to);
    game.xdotool(&["keyup", "ctrl"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn many_are_upgraded_at_once_and_then_stamped_and_one_is_moved() {
    let mut game = Game::start(&["play", "sandbox"]);
    let struts = game.field().count("struts");
    game.place("h", [-35.0, 4.3]);
    game.place("h", [-29.0, 4.3]);
    select(&mut game, [-38.0, 7.0], [-26.0, 3.0]);
    game.shot("tech-selection");
    game.click("↑ Howitzer ×2");

    select(&mut game, [-37.0, 7.0], [-33.5, -0.5]);
    game.keys("ctrl+c");
    game.on_field([-42.0, 0.2], "sleep 0.1");
    game.shot("tech-stamp");
    game.on_field([-42.0, 0.2], "click 1");
    game.until("the copy", |frame| frame.count("struts") == struts + 9 && frame.count("devices") == 4);

    game.on_field([-29.0, 4.7], "click 3");
    game.shot("tech-menu");
    game.click("Move…");
    game.on_field([-29.0, 2.5], "click 1");
    game.quit();
    game.output(&["verify", "latest"]);
    assert_eq!(game.logged("latest", "built").iter().filter(|line| line.contains("howitzer")).count(), 3);
    assert_eq!(game.logged("latest", "moved").len(), 1);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_queue_is_kept_by_a_save_and_built_when_it_is_paid_for() {
    let mut game = Game::start(&["play", "duel", "--slot", "2=idle"]);
    game.field();
    game.keys("space");
    game.place("i", [-35.0, 4.3]);
    for at in [[-29.0, 4.3], [-35.0, 2.3], [-29.0, 2.3]] {
        game.place("y", at);
    }
    for at in [[-33.0, 4.3], [-31.0, 4.3]] {
        game.place("t", at);
    }
    game.until_text("2 queued");
    game.shot("tech-queue");
    game.keys("ctrl+z F5");
    game.until_text("Saved as");
    game.quit();

    game.launch(&["continue", "quicksave"]);
    assert_eq!(game.until_text("1 queued").count("devices"), 5);
    game.keys("space bracketright bracketright bracketright");
    game.until("the store", |frame| frame.count("devices") == 6 && !frame.shows("queued"));
    game.quit();
    game.output(&["verify", "latest"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn commanders_are_chosen_in_skirmish_and_the_manual_opens_over_the_battle() {
    let mut game = Game::new();
    game.write_settings("tutorial_offered = true");
    game.launch(&[]);
    game.click("Manual");
    game.click("Mortar");
    game.until_text("Lobs shells over cover");
    game.shot("tech-tree");
    game.click("Counters");
    game.shot("tech-counters");
    game.click("‹ Back");

    game.click("Skirmish");
    game.click("Commander 1");
    game.shot("tech-commanders");
    game.click("The Electrician");
    game.click("Commander 2");
    game.click("The Forester");
    game.shot("tech-skirmish");
    game.click("Fight");
    game.until_text("Blackout");
    game.shot("tech-battle");
    game.click("Manual");
    game.click("Battery");
    // Only under this commander does a battery make energy.
    game.until_text("energy a second");
    game.shot("tech-manual");
    game.click("Close");
    game.quit();
    let mods = game.json(&["info", "latest"])["mods"].take();
    assert_eq!([&mods[0]["name"], &mods[1]["name"]], ["electrician", "forester"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_side_that_is_hit_is_told_by_what_and_from_where_and_then_why_it_lost() {
    let mut game = Game::new();
    let script = "function on_start()
      mission.spawn(1, 'turbine', { -22, 0 })
      mission.spawn(2, 'sniper', { 20, 0 }, 'sniper')
      mission.spawn(2, 'cannon', { 17, 0 }, 'cannon')
      mission.modify('rich', 2, { ['devices.reactor.energy_rate'] = 3000, ['weapons.cannon.reload_seconds'] = 2 })
      timer.every(1, function()
        local target = world.devices { slot = 1, kind = 'turbine' }[1]
        local gun = target and 'sniper' or 'cannon'
        local aim = world.aim(gun, target or { -32, 1.8 })
        if world.device(gun).ready then mission.order(2, 'fire', gun, aim.angle, aim.power) end
      end)
    end";
    fs::write(game.home().join("raid.lua"), script).unwrap();
    game.launch(&["play", "duel", "--slot", "2=idle", "--script", "raid.lua", "--seed", "1"]);
    game.keys("bracketright bracketright");
    game.until_seen("the sniper's name", |frame| frame.shows("Turbine lost to sniper fire from the right"));
    game.until_text("Reactor hit by cannon fire from the right");
    game.shot("tech-alert");
    game.until_screen("result");
    let result = game.until_text("1 turbine lost to sniper fire");
    assert!(result.shows("and energy fell from") && result.shows("to cannon fire"));
    game.shot("tech-result");
    game.click("Loss");
    game.until_screen("viewer");
}
