//! What leaves the window and comes back: films, share codes and invites.

use std::fs::{self, File};
use std::process::Command;

use crate::harness::Game;
use crate::viewer::{settled, with_record};

/// Asks for a film of the battle from its second 1 to `end`.
fn film(game: &mut Game, name: &str, end: &str, kind: &str) {
    game.keys("x");
    for (field, text) in [("Name", name), ("Start", "1"), ("End", end)] {
        game.click(field);
        game.keys("ctrl+a");
        game.type_text(text);
    }
    game.click(kind);
    game.click("Save");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ffmpeg"]
fn clips_are_filmed_in_the_viewer_and_a_cancelled_one_leaves_no_file() {
    let mut game = with_record();
    game.launch(&["watch", "a.replay", "--at", "2"]);
    settled(&mut game);
    film(&mut game, "long", "end", "MP4");
    game.until_text("Filming");
    game.shot("filming");
    assert!(!game.click("Cancel").shows("Filming"));
    film(&mut game, "short", "1.4", "GIF");
    game.until_text("short.gif");
    film(&mut game, "short", "1.2", "MP4");
    game.until_text("short.mp4");

    let videos = game.home().join("videos");
    assert_eq!(fs::read_dir(&videos).unwrap().count(), 2);
    assert_eq!(gif::Decoder::new(File::open(videos.join("short.gif")).unwrap()).unwrap().into_iter().count(), 11);
    let mut probe = Command::new("ffprobe");
    probe.args(["-v", "error", "-show_entries", "stream=codec_type", "-of", "csv=p=0"]).arg(videos.join("short.mp4"));
    assert_eq!(String::from_utf8(probe.output().unwrap().stdout).unwrap(), "video\naudio\n");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_copied_result_is_pasted_and_imported_as_the_same_battle() {
    let mut game = with_record();
    fs::create_dir_all(game.home().join("replays")).unwrap();
    fs::copy(game.home().join("a.replay"), game.home().join("replays/mine.replay")).unwrap();
    game.launch(&[]);
    for label in ["Replays", "More", "Copy result"] {
        game.click(label);
    }
    game.until_text("Copied the result");
    game.click("Import a share code");
    game.keys("ctrl+v");
    game.shot("import");
    game.click("Import");
    game.until_text("2 records");
    let hash = |file| game.json(&["state", file, "--at", "end"])["hash"].clone();
    assert_eq!(hash("Imported 1"), hash("mine"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_viewer_shares_a_link_once_settings_names_a_site() {
    let mut game = with_record();
    game.launch(&[]);
    for label in ["Settings", "The address of the game's page"] {
        game.click(label);
    }
    assert!(game.type_text("example.org").shows("begins with https://"));
    game.keys("Home");
    assert!(!game.type_text("https://").shows("begins with https://"));
    game.shot("settings-site");
    game.quit();
    game.launch(&["watch", "a.replay", "--at", "2"]);
    game.click("Share");
    game.until_text("Copied the result and its link");
    for label in ["Back", "Replays", "Import a share code"] {
        game.click(label);
    }
    game.keys("ctrl+v");
    game.click("Import");
    game.until_text("1 record");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_copied_invite_is_pasted_whole() {
    let mut game = Game::start(&["host", "duel", "--slot", "2=human", "--listen", "127.0.0.1:0"]);
    let invite = game.until_screen("lobby").facts()["invite"].as_str().unwrap().to_owned();
    for label in ["Copy invite", "‹ Back", "Online", "Paste the invite"] {
        game.click(label);
    }
    game.keys("ctrl+v");
    game.until("the invite in its field", |frame| frame.texts().contains(&invite.as_str()));
}
