//! What the commands that open a window do before, and without, one.

use crate::sandbox::Sandbox;

/// Elsewhere there is always a display.
#[cfg(target_os = "linux")]
#[test]
fn without_a_display_each_says_so_in_one_line() {
    let sandbox = Sandbox::new();
    sandbox.ok("run duel --slot 1=idle --slot 2=idle --until 1 --out a.replay");
    for command in ["", "play duel --slot 2=idle", "continue a.replay", "a.replay"] {
        sandbox.refused(command, "there is no display with OpenGL; `redoubt run` plays a battle without one");
    }
    assert!(!sandbox.path("home").exists(), "no battle was begun, so none is in the library");
}

#[test]
fn bad_input_is_refused_before_a_window_is_tried() {
    let sandbox = Sandbox::new();
    sandbox.write("ends.lua", "function on_tick() mission.win(1) end");
    sandbox.ok("run duel --slot 1=idle --slot 2=idle --script ends.lua --out over.replay");
    sandbox.refused("play dule", "did you mean \"duel\"");
    sandbox.refused("continue nothing", "no such file");
    sandbox.refused("continue over.replay", "give an earlier --at");
    sandbox.refused("continue over.replay --at 0 --as 5", "there is no slot 5");
    sandbox.write("cut.replay", "RED");
    sandbox.refused("cut.replay", "cut.replay");
    sandbox.refused("lost.redoubt", "no such file, and no command");
    sandbox.refused("ends.lua", "neither a record nor a pack");
    sandbox.write("list", sandbox.read("over.replay"));
    assert!(sandbox.ok("list").out.contains("record"), "a command wins over a file of its name");
}
