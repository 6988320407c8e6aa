//! A battle's music, in the viewer, after a battle and in a film.

use std::process::Command;

use crate::harness::{Frame, Game};
use crate::viewer::{settled, with_record};

fn is_playing(frame: &Frame) -> bool {
    frame.facts()["is_music_playing"] == true
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_timeline_follows_the_piece_which_is_saved_as_the_command_writes_it() {
    let mut game = with_record();
    game.launch(&["watch", "a.replay", "--at", "2"]);
    settled(&mut game);
    game.click("Music");
    let playing = game.until("the piece", |frame| is_playing(frame) && frame.count("tick") > 5);
    let facts = game.json(&["music", "a.replay", "--out", "a.mid"]);
    let body_seconds = (facts["bars"].as_f64().unwrap() - 4.0) * 240.0 / facts["tempo"].as_f64().unwrap();
    assert!((playing.facts()["speed"].as_f64().unwrap() * body_seconds - 20.0).abs() < 0.01);
    game.shot("music");

    assert!(!is_playing(&game.keys("space")));
    assert!(game.keys("5 space").count("tick") >= 600 && is_playing(&game.settle()));
    assert!(!is_playing(&game.keys("bracketright")), "at another speed it is silent");
    game.click("Save MIDI");
    game.until_text("chiptune-sunset-gap.mid");
    let read = |name| std::fs::read(game.home().join(name)).unwrap();
    assert!(read("music/chiptune-sunset-gap.mid") == read("a.mid"));

    game.click("Chiptune");
    game.click("Ambient");
    game.until("the other piece", is_playing);
    game.click("Save WAV");
    game.until_text("ambient-sunset-gap.wav");
    let closed = game.keys("m");
    assert!(!is_playing(&closed) && closed.facts()["speed"] == 1.0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_battle_with_live_music_verifies_and_its_result_leads_to_its_piece() {
    let mut game = Game::new();
    game.write_settings("live_music_volume = 50");
    std::fs::write(game.home().join("end.lua"), "timer.after(3, function() mission.win() end)").unwrap();
    game.launch(&["play", "duel", "--script", "end.lua"]);
    game.until_screen("result");
    game.shot("music-result");
    game.click("Music");
    game.until("the piece", is_playing);
    game.quit();
    game.output(&["verify", "latest"]);
}

#[test]
#[ignore = "needs Xvfb and ffmpeg"]
fn a_film_keeps_time_with_its_music_to_the_last_chord() {
    let game = with_record();
    let piece = game.json(&["music", "a.replay", "--style", "techno", "--out", "a.mid"])["seconds"].as_f64().unwrap();
    let film = ["video", "a.replay", "--music", "techno", "--size", "64x64", "--fps", "2", "--out", "a.mp4"];
    for (more, least, most) in [(&[][..], piece - 0.6, piece + 0.6), (&["--from", "5", "--to", "10"], 15.0, 25.0)] {
        game.output(&[&film, more].concat());
        let mut probe = Command::new("ffprobe");
        probe
            .args(["-v", "error", "-show_entries", "stream=duration", "-of", "csv=p=0"])
            .arg(game.home().join("a.mp4"));
        let lengths = String::from_utf8(probe.output().unwrap().stdout).unwrap();
        let [picture, sound] = Vec::from_iter(lengths.lines().map(|line| line.parse::<f64>().unwrap()))[..] else {
            panic!("{lengths}")
        };
        assert!((least..most).contains(&picture) && (picture - sound).abs() < 0.6, "{lengths}");
    }
}
