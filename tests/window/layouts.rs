//! Playing under other keyboard layouts. Keys are pressed by their X key codes, which are places.

use crate::battle::practice;
use crate::harness::Game;

// Each is named for what a US keyboard has there.
const ONE: &str = "10";
const EQUALS: &str = "21";
const Q: &str = "24";
const W: &str = "25";
const Y: &str = "29";
const OPEN_BRACKET: &str = "34";
const CLOSE_BRACKET: &str = "35";
const A: &str = "38";
const G: &str = "42";
const BACKTICK: &str = "49";
const Z: &str = "52";
const SLASH: &str = "61";

struct Layout {
    name: &'static str,
    /// On the keys that pan, and on those for pause, slower and faster.
    labels: [&'static str; 2],
    /// Where Ctrl+Z, Ctrl+A and Ctrl+Q are.
    shortcuts: [&'static str; 3],
    /// What the keys Q, W and Y type.
    typed: &'static str,
}

fn play_under(layout: &Layout) {
    let [undo, select_all, quit] = layout.shortcuts.map(|key| format!("ctrl+{key}"));
    let mut game = practice(&[]);
    game.set_layout(layout.name);
    let help = game.keys("F1");
    assert!(layout.labels.iter().all(|label| help.area(label).is_some()), "{:?}", help.texts());
    game.shot(&format!("layout-{}", layout.name));
    game.click("Close");

    assert_eq!(game.keys(&[CLOSE_BRACKET; 3].join(" ")).facts()["speed"], 8.0);
    assert_eq!(game.keys(OPEN_BRACKET).facts()["speed"], 4.0);
    assert!(game.keys(BACKTICK).shows("No script has logged"));
    game.keys(BACKTICK);
    let struts = game.field().count("struts");
    assert_eq!(game.drag_on_field([-28.0, 2.0], [-26.0, 0.0]).count("struts"), struts + 1);
    assert_eq!(game.keys(&undo).count("struts"), struts);

    game.keys(G);
    game.on_field([-29.0, 4.8], "click 1");
    assert_eq!(game.keys(ONE).count("selected"), 1);
    game.keys(&format!("Return Escape {CLOSE_BRACKET}"));
    let before = game.run_for(900).pixel([0.0, 0.0]);
    let panned = game.keys(W);
    assert!(panned.pixel([0.0, 0.0])[1] > before[1] && panned.pixel([0.0, 0.0])[0] == before[0]);
    assert_eq!(game.settle().pixel([0.0, 0.0]), panned.pixel([0.0, 0.0]), "the key has come up");
    assert!(game.keys(EQUALS).facts()["scale"].as_f64() > panned.facts()["scale"].as_f64());

    game.click("Menu");
    game.click("Save as…");
    game.keys(&format!("{G} {select_all} {Q} {W} {Y} ctrl+alt+{Q} ctrl+alt+{A} Return"));
    game.until_text(&format!("Saved as “{}”", layout.typed));
    game.quit_with(&quit);
    assert_eq!(game.logged(layout.typed, "fired").len(), 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_battle_is_played_under_a_french_layout() {
    play_under(&Layout { name: "fr", labels: ["Z Q S D", "Space ^ $"], shortcuts: [W, Q, A], typed: "azy" });
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_battle_is_played_under_a_german_layout() {
    play_under(&Layout { name: "de", labels: ["W A S D", "Space Ü +"], shortcuts: [Y, A, Q], typed: "qwz" });
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn a_battle_is_played_under_a_russian_layout() {
    play_under(&Layout { name: "ru", labels: ["Ц Ф Ы В", "Space Х Ъ"], shortcuts: [Z, A, Q], typed: "йцн" });
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn what_is_typed_in_the_chat_gives_no_command() {
    let mut game = Game::new();
    game.set_layout("de");
    game.launch(&["host", "duel", "--slot", "2=idle", "--listen", "127.0.0.1:0"]);
    game.click("Start");
    let struts = game.field().count("struts");
    game.drag_on_field([-28.0, 2.0], [-26.0, 0.0]);
    game.on_field([-33.0, 4.0], "");
    game.keys(SLASH);
    // Ctrl+Z takes back, P shows stress, and Backspace sells what is under the pointer.
    game.xdotool(&["key", "--delay", "0", "ctrl+z", "p", "ISO_Level3_Shift+q", "p", "BackSpace", "Return"]);
    let after = game.until_text("Host: p@");
    assert!(after.area("pushed").is_none() && !after.shows("Nothing unfinished"), "{:?}", after.texts());
    game.until("the strut", |frame| frame.count("struts") == struts + 1);
    game.quit();
    assert_eq!(game.logged("latest", "strut_destroyed"), [""; 0]);
}
