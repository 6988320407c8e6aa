//! What the window does only on Windows.

use crate::given;
use crate::harness::{Frame, Game};

fn poke(game: &Game, arguments: &[&str]) {
    assert!(game.program("wine").arg(given("REDOUBT_POKE")).args(arguments).status().unwrap().success());
}

fn watching() -> Game {
    let mut game = Game::new();
    game.output(&["run", "duel", "--until", "20", "--out", "a.replay"]);
    game.launch(&["watch", "a.replay", "--at", "5"]);
    game
}

#[test]
fn a_button_that_is_let_go_outside_the_window_ends_its_drag() {
    let mut game = watching();
    let [left, top, right, bottom] = game.settle().area("Timeline").unwrap();
    let on_track = |share: f64| [left + (right - left) * share, (top + bottom) / 2.0];
    game.mouse(&[(on_track(0.5), "mousedown 1"), ([1100.0, 650.0], "")]);
    game.mouse(&[([1100.0, 650.0], "mouseup 1")]);
    assert_eq!(game.hover(on_track(0.1)).facts()["tick"], 1200);
}

#[test]
fn it_comes_back_as_it_was_from_full_screen_and_from_being_minimised() {
    let mut game = watching();
    let sized = |size: [f64; 2]| move |frame: &Frame| frame.size() == size;
    let timeline = game.until("its size", sized([960.0, 540.0])).area("Timeline");
    game.keys("F11");
    game.until("full screen", sized([1280.0, 720.0]));
    game.shot("windows-full-screen");
    game.keys("F11");
    game.until("its size again", sized([960.0, 540.0]));
    poke(&game, &["minimise"]);
    game.until("it to be minimised", |frame| frame.size()[1] < 100.0);
    poke(&game, &["restore"]);
    game.until("it to be restored", sized([960.0, 540.0]));
    let frame = game.settle();
    assert_eq!((frame.area("Timeline"), &frame.facts()["tick"]), (timeline, &300.into()));
}

#[test]
fn it_opens_larger_on_a_dense_screen_as_far_as_there_is_room() {
    let mut game = Game::new();
    let set_density = |game: &Game, dots: &str| {
        let value =
            ["reg", "add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/f", "/d", dots];
        assert!(game.program("wine").args(value).output().unwrap().status.success());
        game.program("wineserver").arg("--wait").status().unwrap();
    };
    let sizes = ["120", "192"].map(|dots| {
        set_density(&game, dots);
        game.launch(&[]);
        game.shot(&format!("windows-{dots}-dpi"));
        let size = game.settle().size();
        game.kill();
        set_density(&game, "96");
        size
    });
    assert!(
        sizes[0] == [1200.0, 675.0] && (1200.0..=1280.0).contains(&sizes[1][0]) && sizes[1][1] < 720.0,
        "{sizes:?}"
    );
}
