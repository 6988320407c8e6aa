//! Two windows, each on a display of its own, playing each other on loopback.

use crate::harness::Game;

fn online(name: &str) -> Game {
    let mut game = Game::new();
    game.write_settings(&format!("tutorial_offered = true\nname = {name:?}\nlisten = \"127.0.0.1:0\"\n"));
    game.launch(&[]);
    game.click("Online");
    game
}

fn open_lobby(game: &mut Game) -> String {
    game.click("Open a lobby");
    game.until_screen("lobby").facts()["invite"].as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn two_windows_play_each_other_from_lobby_to_replay() {
    let (mut ada, mut bob) = (online("Ada"), online("Bob"));
    ada.shot("online-1-screen");
    let invite = open_lobby(&mut ada);
    bob.click("Paste the invite");
    bob.type_text(&invite);
    bob.click("Join");
    ada.until_text("not ready");

    ada.click("Change battle…");
    ada.click("Countdown");
    ada.shot("online-2-form");
    ada.click("Use this");
    assert!(ada.until_text("Copy invite").shows("Countdown"));
    bob.until_text("Countdown");
    bob.click("Your commander");
    bob.click("The Rigger");
    ada.until_text("The Rigger");
    bob.click("Say something");
    bob.type_text("<b>hello</b>");
    bob.keys("Return");
    ada.until_text("Bob: <b>hello</b>");
    bob.click("Ready");
    ada.until("Bob to be ready", |frame| frame.area("ready").is_some());
    ada.shot("online-2-lobby");
    ada.click("Start");

    for (game, side) in [(&mut ada, -1.0), (&mut bob, 1.0)] {
        let struts = game.field().count("struts");
        game.drag_on_field([28.0 * side, 2.0], [26.0 * side, 0.0]);
        game.until("the strut", |frame| frame.count("struts") == struts + 1);
    }
    ada.keys("slash");
    ada.until_text("Copy invite");
    ada.type_text("give up");
    ada.shot("online-3-chat");
    ada.keys("Return");
    bob.until_text("Ada: give up");
    bob.shot("online-4-battle");
    bob.keys("Escape");
    bob.click("Surrender");
    bob.click("Give up");

    let mut hashes = Vec::new();
    for (game, verdict) in [(&mut ada, "Victory"), (&mut bob, "Defeat")] {
        game.until("the result", |frame| frame.screen() == "result" && frame.shows(verdict));
        game.click("Watch replay");
        game.until_screen("viewer");
        game.quit();
        game.output(&["verify", "latest"]);
        assert!(game.output(&["log", "latest", "--kind", "chat"]).contains("Ada: give up"));
        hashes.push(game.json(&["state", "latest", "--at", "end"])["hash"].clone());
    }
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_guest_joins_late_and_hosts_the_save_when_the_host_has_gone() {
    let (mut ada, mut bob) =
        (Game::start(&["host", "duel", "--slot", "2=human", "--listen", "127.0.0.1:0"]), online("Bob"));
    let invite = ada.until_screen("lobby").facts()["invite"].as_str().unwrap().to_owned();
    ada.click("Start");
    ada.until("a second of battle", |frame| frame.screen() == "battle" && frame.count("tick") > 60);
    bob.launch(&["join", &invite]);
    bob.until("a fort", |frame| frame.facts()["struts"].is_u64());
    ada.until_text("Bob has joined, in slot 2");
    ada.quit();
    let saved = bob.until_text("The host has ended the battle").count("tick");
    bob.settle();
    bob.shot("online-5-stopped");

    bob.click("Menu");
    bob.click("Online");
    open_lobby(&mut bob);
    bob.click("Saved battle…");
    let save = bob.json(&["list"])["records"][0].clone();
    bob.shot("online-6-saves");
    bob.click(save["name"].as_str().unwrap());
    assert!(bob.until_text("Open, was Host's").area("Take slot 1").is_some());
    bob.click("Start");
    assert!(bob.until_screen("battle").count("tick") >= saved);
    bob.quit();
}
