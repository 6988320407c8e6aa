//! What a crash leaves.

use crate::harness::{Game, poll};

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_crash_leaves_a_report_beside_the_save_and_only_the_next_start_says_where() {
    let mut game = Game::start(&["play", "duel", "--slot", "2=idle"]);
    let files = game.home().join("replays/automatic");
    let ending_in =
        |end: &str| files.read_dir().ok()?.flatten().map(|it| it.path()).find(|it| it.to_string_lossy().ends_with(end));
    let save = poll(|| ending_in(".replay")).unwrap();
    game.until("the recorder to have told of its file", |frame| frame.facts()["tick"].as_u64() > Some(180));
    game.kill();

    game.launch(&[]);
    let report = save.with_extension("crash.txt");
    let menu = game.until_seen("the notice", |frame| frame.shows(report.file_name().unwrap().to_str().unwrap()));
    let notice = menu.texts().into_iter().find(|text| text.contains("did not close")).unwrap();
    assert!(menu.area(notice).unwrap()[0] > menu.area("a saved battle").unwrap()[2], "it is clear of the menu");
    game.shot("crash-notice");
    assert!(std::fs::read_to_string(report).unwrap().contains(save.file_name().unwrap().to_str().unwrap()));
    game.quit();
    game.launch(&[]);
    assert!(!game.settle().shows("did not close"));
}
