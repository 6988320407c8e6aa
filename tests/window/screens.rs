//! The menu and the screens around a battle.

use crate::harness::Game;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_menu_opens_and_quits() {
    let mut game = Game::start(&[]);
    assert!(game.until_screen("menu").shows("REDOUBT"));
    game.shot("menu");
    game.quit();
}
