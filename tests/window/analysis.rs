//! The Analysis view over the timeline.

use crate::harness::Game;
use crate::viewer::{settled, shown};

/// Between two idle forts, nothing else tips the battle.
const DOOM: &str = r#"function on_start()
  timer.after(40, function() mission.destroy(world.devices({ slot = 2, kind = "reactor" })[1].id) end)
end"#;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_on_a_turning_point_goes_there() {
    let mut game = Game::new();
    std::fs::write(game.home().join("doom.lua"), DOOM).unwrap();
    game.output(&["run", "duel", "--slot", "1=idle", "--slot", "2=idle", "--script", "doom.lua", "--out", "a.replay"]);
    let points = game.json(&["analyse", "a.replay"])["turning_points"].clone();
    let last = points.as_array().unwrap().last().expect("the loss of a reactor is a turning point");
    game.launch(&["watch", "a.replay", "--at", "1"]);
    settled(&mut game);
    game.click("Analysis");
    game.click("Turning point");
    assert_eq!(last["tick"], shown(&mut game));
}
