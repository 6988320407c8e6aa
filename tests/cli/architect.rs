//! The AI that designs its own fort. The mission scripts that these play are in tests/ai.

use serde_json::Value;

use crate::ai::shipped;
use crate::sandbox::Sandbox;

/// Plays a script of tests/ai with these arguments, against an idle fort, and expects it to log that it has passed.
#[track_caller]
fn passes(sandbox: &Sandbox, script: &str, arguments: &str) {
    for name in [script, "yard"] {
        sandbox.write(&format!("{name}.lua"), shipped(&format!("tests/ai/{name}.lua")));
    }
    let lines =
        sandbox.run(&format!("run {arguments} --slot 2=idle --script {script}.lua --until 12:00 --json")).lines();
    let said: Vec<_> = lines.iter().filter(|line| line["kind"] == "log" || line["kind"] == "error").collect();
    assert!(!said.is_empty() && said.iter().all(|line| line["text"] == "passed"), "{arguments}: {said:#?}");
}

#[test]
fn it_builds_a_fort_that_stands_and_wins_on_every_landscape_and_every_map_for_two() {
    let sandbox = Sandbox::new();
    for (seed, landscape) in (1..).zip(["plains", "hills", "terraces", "pillars", "caverns", "ridge"]) {
        passes(&sandbox, "designed", &format!("random --seed {seed} --option landscape={landscape} --slot 1=hard"));
    }
    for (seed, map) in (1..).zip(["duel", "chasm", "cavern", "eyrie", "saddle", "highlands", "quarry", "straits"]) {
        passes(&sandbox, "designed", &format!("{map} --seed {seed} --slot 1=hard"));
    }
}

#[test]
fn it_does_so_under_a_low_roof_on_a_needle_and_beside_ground_that_takes_no_footings() {
    const LEVEL: &str = "[[ground]]\npoints = [[-70, -40], [-70, 0], [-10, 0], [-10, -40]]";
    const STACK: &str = "[[ground]]\npoints = [[-41, -40], [-41, 0], [-31, 0], [-31, -40]]";
    for ground in [
        format!("{LEVEL}\n[[ground]]\npoints = [[-70, 7], [-70, 20], [-22, 20], [-22, 7]]"),
        STACK.into(),
        format!("{STACK}\n[[ground]]\nbuildable = false\npoints = [[-31, -40], [-31, 0], [10, 0], [10, -40]]"),
    ] {
        let sandbox = Sandbox::new();
        let slot = |x: i32| {
            format!(
                "[[slot]]\norigin = [{x}, 0]\nzone = {{ x = [{}, {}], y = [-4, 30] }}\nplan = 'keep'",
                x - 22,
                x + 22
            )
        };
        let file = format!(
            "edition = 2\nbounds = {{ x = [-70, 70], y = [-30, 60] }}\n{ground}\n{}\n{}\n{}",
            "[[ground]]\npoints = [[10, -40], [10, 0], [70, 0], [70, -40]]",
            slot(-36),
            slot(36)
        );
        sandbox.write("odd/mission.toml", file);
        passes(&sandbox, "designed", "odd --seed 2 --slot 1=hard");
    }
}

#[test]
fn it_goes_by_the_rules_and_not_by_names() {
    let sandbox = Sandbox::new();
    let rules = r#"edition = 2
        [rules]
        devices.reactor.health = 1e6
        materials = { oak.like = "timber", lath.like = "backing", iron.like = "armour", hatch.like = "door" }
        devices.pit.like = "mine"
        devices.mill.like = "turbine"
        devices.bales.like = "sandbags"
        devices.shed.like = "workshop"
        devices.forge = { like = "factory", needs = "shed" }
        weapons.bombard = { like = "cannon", needs = "forge" }
        weapons.catapult = { like = "mortar", needs = "shed" }
        weapons.swivel.like = "machine_gun""#;
    sandbox.write("renamed/mission.toml", rules);
    passes(&sandbox, "renamed", "renamed --slot 1=hard");
}

#[test]
fn it_builds_differently_where_it_was_beaten() {
    let sandbox = Sandbox::new();
    // With no foresight, any armour is an answer to the blows.
    let ai = "require('ai.improvise').act = function() return 99 end
        require('ai.brain').play({ foresight = 1e-6, thrift = true }, { style = 'rush' })";
    sandbox.write("wary.lua", ai);
    passes(&sandbox, "beaten", "duel --slot 1=wary.lua");
}

/// The width and the height of slot 1's fort at 3:00, and its struts.
fn measure(arguments: &str) -> [f64; 3] {
    let sandbox = Sandbox::new();
    let script = "function on_start() mission.lock(1, 'fire') end
        timer.after(180, function()
          local left, right, top = math.huge, -math.huge, 0
          for _, joint in ipairs(world.joints { slot = 1 }) do
            if joint.y > 7 then left, right, top = math.min(left, joint.x), math.max(right, joint.x), math.max(top, joint.y) end
          end
          log(('[%f, %f, %d]'):format(right - left, top, world.count { slot = 1, kind = 'strut' }))
        end)";
    sandbox.write("tape.lua", script);
    let lines = sandbox
        .ok(&format!("run duel --slot 1=hard --slot 2=idle --script tape.lua --until 3:01 --json {arguments}"))
        .lines();
    let said = lines.iter().find(|line| line["kind"] == "log").unwrap();
    serde_json::from_str(said["text"].as_str().unwrap()).unwrap()
}

#[test]
fn a_style_can_be_chosen_and_told_from_the_others_and_the_seed_varies_it() {
    let [rush, turtle, tower] = ["rush", "Turtle", "tower"].map(|style| measure(&format!("--plan 1={style}")));
    assert!(tower[1] > turtle[1] + 3.0 && turtle[1] > rush[1] + 1.0, "{rush:?} {turtle:?} {tower:?}");
    assert!(turtle[0] > tower[0] + 1.0 && turtle[2] > rush[2], "{rush:?} {turtle:?} {tower:?}");
    assert_ne!(measure("--plan 1=tower --seed 2")[2], tower[2]);
    let sandbox = Sandbox::new();
    sandbox.write("none.jsonl", "");
    sandbox.refused("run duel --plan 1=tower --orders none.jsonl", "a person plays slot 1");
    sandbox.refused("run duel --plan 2=turtel", "turtle");
}

#[test]
fn a_battle_that_is_saved_in_mid_design_goes_on_the_same_and_the_design_is_drawn() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json("run random --seed 5 --slot 1=master --slot 2=hard --until 1:30 --out whole.replay");
    for at in ["t3", "t20", "t70", "0:31"] {
        let continued = sandbox.json(&format!("run --from whole.replay --at {at} --until 1:30"));
        assert_eq!(continued["hash"], whole["hash"], "from {at}");
    }
    sandbox.ok("verify whole.replay");
    let drawings = |at: &str| {
        let state: Value = sandbox.json(&format!("state whole.replay --at {at}"));
        state["world"]["drawings"].as_array().map_or(0, Vec::len)
    };
    assert!(drawings("5") > 40 && drawings("1:30") < drawings("5") - 20, "{} {}", drawings("5"), drawings("1:30"));
}

#[test]
fn a_new_map_is_the_random_one_of_its_seed_and_passes_check() {
    let sandbox = Sandbox::new();
    sandbox.ok("new map vale --seed 7 --slots 5");
    assert_eq!(sandbox.ok("check vale").err, "");
    let idle: String = (1..=5).map(|slot| format!(" --slot {slot}=idle")).collect();
    let [written, drawn] =
        ["vale", "random"].map(|map| sandbox.json(&format!("run {map} --seed 7 --until 2{idle}"))["hash"].clone());
    assert_eq!(written, drawn);
    assert!(sandbox.run("new map other --slots 9").expect(2).err.contains("2..=8"));
    sandbox.refused("new ai other --seed 1", "are for `redoubt new map`");
    sandbox.refused("run random --option forts=1", "at least 2");
}
