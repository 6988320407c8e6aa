//! Tests of a world and its scripts together.

mod buttons;
mod powers;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::content::{Request, Who};
use crate::sim::Simulation;
use crate::sim::time::ticks;

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// `duel` with a mission script, an AI script in slot 1, and slot 2 idle.
fn setup(mission: &str, ai: &str) -> Arc<Setup> {
    let toml = "[[slot]]\nplayer = 'ai.lua'\nnames.core = 'reactor'\n[[slot]]\nplayer = 'idle'";
    let folder = folder(&[("mission.toml", toml), ("mission.lua", mission), ("ai.lua", ai)]);
    Arc::new(prepare(&Request::new(folder.path().to_str().unwrap(), 1)).unwrap())
}

fn restored(battle: &mut Battle) -> Battle {
    Battle::restore(battle.setup().clone(), &Keyframe::decode(&battle.capture().encode()).unwrap(), Mode::Playback)
        .unwrap()
}

/// Plays beside a twin that is restored at every tick, and returns each line that a script wrote.
fn play(battle: &mut Battle, ticks: Tick) -> Vec<String> {
    let mut lines = battle.take_report().lines;
    for _ in 0..ticks {
        let mut twin = restored(battle);
        battle.step();
        twin.step();
        let report = battle.take_report();
        assert_eq!((first_difference(battle, &mut twin), &report), (None, &twin.take_report()));
        lines.extend(report.lines);
    }
    lines
        .iter()
        .map(|line| format!("{} {} {}", line.tick, line.source, line.text.lines().next().unwrap_or_default()))
        .collect()
}

#[test]
fn scripts_run_in_order_and_hear_of_an_order_on_the_next_tick() {
    let script = r#"
        events.on("refused", function(event) log(event.name, event.tick) end)
        timer.after(2 / 60, function() log("timer") end)
        function on_tick(tick)
          if tick == 2 then log("tick") end
          if tick == 1 and fort then fort.place("mine", { 0, 50 }) end
        end"#;
    let lines = play(&mut Battle::start(setup(script, script)).unwrap(), 2);
    assert!(lines[0].starts_with("1 ai1 ai.lua:6: slot 1's order was refused: no_ore"), "{}", lines[0]);
    assert_eq!(
        lines[1..],
        ["2 mission no_ore 1", "2 mission timer", "2 mission tick", "2 ai1 no_ore 1", "2 ai1 timer", "2 ai1 tick"]
    );
}

#[test]
fn an_error_stops_one_script_alone_and_keeps_its_state() {
    let mission = "function on_tick(tick)\n data.seen = tick\n if tick == 2 then error('oops') end\nend";
    let mut battle = Battle::start(setup(mission, "function on_tick(tick) data.seen = tick end")).unwrap();
    assert_eq!(play(&mut battle, 4), ["2 mission mission.lua:3: oops"]);
    let state = battle.state();
    assert_eq!(["mission", "ai1"].map(|name| &state["scripts"][name]["data"]["seen"]), [2, 4]);
    assert!(!battle.needs_anchor());
}

#[test]
fn the_top_level_cannot_see_the_world() {
    let lines = play(&mut Battle::start(setup("local now = world.tick()", "")).unwrap(), 1);
    assert!(
        lines[0].starts_with("0 mission mission.lua:1: world.tick:") && lines[0].ends_with("on_start"),
        "{lines:?}"
    );
}

#[test]
fn an_ai_builds_aims_and_fires_through_the_api() {
    let ai = r#"
        function on_start()
          local core, origin = world.device("core"), world.slot(fort.slot).origin
          local roof = world.strut_between(world.joint_near(1, { origin.x + 2, 4 }, 0.5).id, world.joint_near(1, { origin.x + 4, 4 }, 0.5).id)
          local before, cost = world.resources(1).metal, fort.check("box", "backing", roof.id, { 0, 2 })
          local box = fort.box("backing", roof.id, { 0, 2 })
          log(#box.struts, #box.joints, before - world.resources(1).metal == cost.metal, world.count { slot = 1, finished = false })
          data.gun = fort.place("sniper", roof, roof.id)
          log(core.kind, fort.fire(data.gun, 0))
          log(fort.fire(data.gun, 0 / 0))
          log(fort.sell(world.devices { slot = 2 }[1].id))
          log(pcall(fort.build, "timber", {}, 1))
          log(pcall(world.count, { knd = "strut" }))
        end
        events.on("built", { what = "sniper" }, function()
          local aim = world.aim(data.gun, world.devices { slot = 2, kind = "reactor" }[1])
          data.foreseen = world.trace(data.gun, aim.angle, aim.power)
          log(#world.in_the_way(data.gun, aim.angle), fort.fire(data.gun, aim.angle, aim.power))
        end)
        events.on("hit", function(hit) log(hit.slot, hit.what, hit.cause, hit.by, hit.weapon, math.abs(hit.y - data.foreseen.y) < 1) end)"#;
    let mut battle = Battle::start(setup("", ai)).unwrap();
    (0..ticks(30.0)).for_each(|_| battle.step());
    let logged = battle.take_report().lines.into_iter().filter(|line| line.kind != "refused");
    let lines: Vec<String> = logged.map(|line| line.text).collect();
    assert_eq!(lines[..4], ["4 4 true 4", "reactor nil unfinished", "nil bad_number", "nil not_yours"]);
    assert!(
        lines[4].ends_with("fort.build: bad argument #2 (a point needs x (number expected, got nil))"),
        "{}",
        lines[4]
    );
    assert!(lines[5].ends_with(r#"there is no key "knd"; did you mean "kind"?"#), "{}", lines[5]);
    assert_eq!(lines[6..], ["0 true", "2 timber bullet 1 sniper true"]);
}

#[test]
fn edited_code_keeps_its_state_and_a_new_player_starts_afresh() {
    let counter = |step| format!("local count = 0\nfunction on_tick() count = count + {step} log(count) end");
    let mut battle = Battle::start(setup(&counter(1), "function on_start() log('joined') end")).unwrap();
    assert_eq!(play(&mut battle, 2), ["0 ai1 joined", "1 mission 1", "2 mission 2"]);
    let edited = setup(&counter(10), "function on_start() log('joined') end");
    assert_eq!(battle.adopt(edited.clone()).unwrap(), [""; 0]);
    assert_eq!(play(&mut battle, 1), ["3 mission 12"]);

    battle.adopt(Arc::new(recast(&edited, &[(Slot::FIRST, Who::Human)]).unwrap())).unwrap();
    assert_eq!(battle.variables().get("ai1"), None);
    battle.adopt(edited).unwrap();
    assert_eq!(play(&mut battle, 1), ["3 ai1 joined", "4 mission 22"]);
}

#[test]
fn countdown_gives_the_defenders_the_win_at_zero_only_if_they_stand() {
    for (surrenders, winner, tick) in [(false, 1, 300), (true, 2, 180)] {
        let options = vec![("seconds".into(), "5".into())];
        let mut battle =
            Battle::start(Arc::new(prepare(&Request { options, ..Request::new("countdown", 1) }).unwrap())).unwrap();
        if surrenders {
            battle.order(Slot::FIRST, &Order::Surrender).unwrap();
        }
        (0..400).for_each(|_| battle.step());
        assert_eq!((battle.world().outcome().unwrap().winner.unwrap().number(), battle.tick()), (winner, tick));
    }
}

#[test]
fn a_difference_is_named_by_a_path_that_selects_it() {
    let script = |last| format!("function on_start() data.list = {{ 1, {{ ['a.b'] = {last} }} }} end");
    let [mut left, mut right] = [5, 6].map(|last| Battle::start(setup(&script(last), "")).unwrap());
    let difference = first_difference(&mut left, &mut right).unwrap();
    assert_eq!(difference.to_string(), "scripts.mission.data.list[2].a.b is 5 in one and 6 in the other");

    let state = left.state();
    for path in [difference.path.as_str(), "mission.data.list.2.a.b", r#"data.list[2]["a.b"]"#] {
        assert_eq!(select(&state, path).unwrap(), 5, "{path}");
    }
    assert_eq!(select(&state, "forts[1].devices[1].kind").unwrap(), &json!("reactor"));
    let refusal = |path| select(&state, path).unwrap_err().to_string();
    assert!(
        refusal("mission.data.lst").ends_with(r#"did you mean "list"?"#)
            && refusal("data").starts_with("both mission and ai1")
    );
}

#[test]
fn a_difference_tells_zero_from_minus_zero() {
    let [left, right] = [0.0, -0.0].map(|zero| serde_json::json!({ "list": [1, zero] }));
    assert_eq!(Difference::between(&left, &right).unwrap().to_string(), "list[2] is 0.0 in one and -0.0 in the other");
}

#[test]
fn the_state_names_what_a_strut_and_a_device_are_being_changed_from() {
    use crate::sim::tests::{Range, WEST, convert};

    let mut range = Range::new();
    let mine = range.device("mine", -50.0, 0.0);
    range.device("workshop", -40.0, 0.0);
    range.device("factory", -36.0, 0.0);
    range.order(WEST, &Order::Upgrade { device: mine.into(), to: "deep_mine".into() }).unwrap();
    let wall = range.wall("timber", -30.0);
    range.order(WEST, &convert("armour", wall)).unwrap();
    let fort = &world_json(&range.world)["forts"][0];
    assert_eq!([&fort["struts"][0]["was"], &fort["devices"][0]["was"]], ["timber", "mine"]);
}

/// A wall goes up before a laser a tenth of a second into its volley.
const OWN_WALL: &str = r#"
    local wall, through = nil, 0
    function on_start()
      mission.grant(1, "build", "timber", { -24, 0 }, { -22, 0 })
      mission.spawn(1, "laser", { -23, 0.5 }, "laser")
      mission.spawn(1, "battery", { -45, 0.5 })
      mission.give(1, { energy = 9000 })
      assert(mission.order(1, "fire", "laser", 1, 1))
    end
    timer.after(0.1, function() wall = mission.order(1, "build", "armour", { -21, 0 }, { -21, 2.5 }).struts[1] end)
    events.on("beam", function(beam)
      if wall and beam.tick > 6 and world.stands(wall) and beam.to.x > -20 then through = through + 1 end
    end)
    timer.after(2, function() log(through, "through; the wall stands:", world.stands(wall)) end)"#;

#[test]
fn one_battle_goes_another_way_under_each_simulation_and_keeps_its_own_when_restored() {
    let new = setup(OWN_WALL, "");
    let old = Arc::new(Setup { simulation: Simulation::FIRST, ..Setup::clone(&new) });
    let mut battles = [&old, &new].map(|setup| Battle::start(setup.clone()).unwrap());
    assert_eq!(play(&mut battles[0], 120), ["120 mission 28 through; the wall stands: true"]);
    assert_eq!(play(&mut battles[1], 120), ["120 mission 0 through; the wall stands: false"]);

    assert!(battles[0].adopt(new.clone()).unwrap_err().to_string().contains("keeps the simulation"));
    assert_eq!([new.simulation, old.rematch(9).simulation], [Simulation::NEWEST; 2]);
}
