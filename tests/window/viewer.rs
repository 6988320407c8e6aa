//! The replay viewer, the instant replays and the library's screens.

use serde_json::Value;

use crate::harness::{Frame, Game, Pixel};

/// Its state changes on every 30th tick, and it logs on every 300th.
const COUNTER: &str = r#"
function on_start()
  data.beats = 0
  timer.every(0.5, function()
    data.beats = data.beats + 1
    if data.beats % 10 == 0 then log("beat", data.beats) end
  end)
end
"#;

/// A game whose data folder holds a.replay: twenty seconds of two AIs and the script `counter`.
pub fn with_record() -> Game {
    let game = Game::new();
    std::fs::write(game.home().join("counter.lua"), COUNTER).unwrap();
    game.output(&["run", "duel", "--slot", "1=easy", "--script", "counter.lua", "--until", "20", "--out", "a.replay"]);
    game
}

pub fn settled(game: &mut Game) -> Frame {
    game.until("it to settle", |frame| frame.facts()["is_settled"] == true)
}

/// The tick on the screen, once it has settled.
pub fn shown(game: &mut Game) -> u64 {
    settled(game).facts()["shown"].as_u64().unwrap()
}

fn on_track(frame: &Frame, share: f64) -> Pixel {
    let [left, top, right, bottom] = frame.area("Timeline").unwrap();
    [left + (right - left) * share, (top + bottom) / 2.0]
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn scrub_step_back_inspect_mark_and_clip() {
    let mut game = with_record();
    game.launch(&["watch", "a.replay", "--at", "2"]);
    let frame = settled(&mut game);
    assert_eq!(shown(&mut game), 120);

    game.hover(on_track(&frame, 0.5));
    game.until("a preview", |frame| frame.area("Preview").is_some());
    game.shot("viewer-preview");
    game.mouse(&[(on_track(&frame, 0.2), "mousedown 1"), (on_track(&frame, 0.75), "")]);
    assert!(shown(&mut game).abs_diff(900) <= 2, "the battle follows the drag before the button is let go");
    game.mouse(&[(on_track(&frame, 0.5), "mouseup 1")]);
    assert!(shown(&mut game).abs_diff(600) <= 2);

    game.keys("5 i");
    game.click("ai2");
    game.until_text("goal = ");
    game.click("counter");
    game.until("the change on tick 600", |frame| frame.shows("beats = 20") && frame.shows("was 19"));
    game.shot("viewer-inspector");
    game.keys("comma");
    game.until("the tick before", |frame| frame.shows("tick 599") && frame.shows("beats = 19"));
    game.click("Script");
    game.click("beat 30");
    assert_eq!(shown(&mut game), 900);

    game.keys("F8 x");
    game.keys("ctrl+a");
    game.type_text("the beat");
    game.keys("Return");
    settled(&mut game);
    assert_eq!(game.json(&["info", "a.replay"])["marks"][0]["tick"], 900);
    let clip = game.json(&["info", "the beat"]);
    assert_eq!((&clip["keyframes"][0], &clip["tick"]), (&300.into(), &1080.into()));

    game.keys("Home Down");
    assert!((1..=900).contains(&shown(&mut game)), "the next event is the mark, if there is none before it");
    game.keys("2 j");
    game.until("reverse to stop at the start", |frame| {
        frame.facts()["tick"] == 0 && frame.facts()["is_playing"] == false
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn take_over_a_fort_and_replay_its_last_seconds() {
    let mut game = with_record();
    let before = std::fs::read(game.home().join("a.replay")).unwrap();
    game.launch(&["watch", "a.replay", "--at", "12"]);
    settled(&mut game);
    game.click("Play from here");
    game.click("Play slot 2");
    game.shot("viewer-take-over");
    game.click("Take over");
    assert_eq!(game.until_screen("battle").facts()["tick"], 720);

    game.keys("F7");
    let replay = game.until_screen("replay");
    assert_eq!((&replay.facts()["from"], &replay.facts()["to"]), (&120.into(), &720.into()));
    game.shot("instant-replay");
    // A key that does nothing in the battle, should the replay be over already.
    game.keys("F2");
    assert_eq!(game.field().facts()["tick"], 720);
    game.keys("space");
    game.until("play to go on", |frame| frame.facts()["tick"].as_u64() > Some(780));
    game.quit();

    assert!(game.output(&["log", "latest"]).contains("slot 2 is now human"));
    let hash = |file| game.json(&["state", file, "--at", "t719"])["hash"].clone();
    assert_eq!(hash("latest"), hash("a.replay"));
    game.output(&["verify", "latest"]);
    assert_eq!(std::fs::read(game.home().join("a.replay")).unwrap(), before);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn search_rename_release_and_delete_among_a_thousand_records() {
    let mut game = with_record();
    let (record, folder) = (game.home().join("a.replay"), game.home().join("replays"));
    std::fs::create_dir_all(&folder).unwrap();
    for number in 0..1000 {
        std::fs::hard_link(&record, folder.join(format!("battle {number}.replay"))).unwrap();
    }
    game.output(&["mark", "battle 777", "--at", "3"]);
    game.launch(&[]);
    game.click("Replays");
    assert!(settled(&mut game).shows("1,000 records"));
    game.shot("replays");

    game.type_text("BATTLE 777");
    game.until_text("1 mark");
    game.click("More");
    game.click("Release marks");
    assert!(!settled(&mut game).shows("1 mark"));
    game.keys("F2");
    game.keys("ctrl+a");
    game.type_text("battle 5");
    assert!(game.keys("Return").shows("already a record called"));
    game.type_text(" 777");
    game.keys("Return");
    assert_eq!(settled(&mut game).facts()["chosen"], "battle 5 777");
    assert_eq!(game.json(&["info", "battle 5 777"])["marks"], Value::Array(Vec::new()));

    game.keys("Return");
    game.until_screen("viewer");
    game.keys("Escape");
    game.click("More");
    game.click("Delete");
    game.keys("Return");
    game.until_text("0 of 999 records");
    assert!(!folder.join("battle 5 777.replay").exists());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_deciding_blow_replays_and_the_result_leads_to_its_analysis() {
    let mut game = Game::new();
    let doom = r#"function on_start()
      timer.after(3, function() mission.destroy(world.devices({ slot = 2, kind = "reactor" })[1].id) end)
    end"#;
    std::fs::write(game.home().join("doom.lua"), doom).unwrap();
    game.launch(&["play", "duel", "--slot", "2=idle", "--script", "doom.lua"]);
    game.until_screen("replay");
    let slowest = game.until_seen("slow motion", |frame| frame.facts()["speed"] == 0.25);
    game.shot("finale");
    assert!(slowest.shows("reactor destroyed") && slowest.facts()["tick"].as_u64().unwrap().abs_diff(180) < 40);

    game.until_screen("result");
    game.click("Analysis");
    game.until_text("Each moment is played on");
    game.shot("result-analysis");
    game.click("Azure ahead");
    game.until_screen("viewer");
    game.keys("End");
    game.until("the chart at the end", |frame| frame.area("100%").is_some() && frame.shows("Each moment is played on"));
    game.shot("viewer-analysis");
}
