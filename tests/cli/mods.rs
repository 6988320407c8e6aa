//! Mods, commanders and what is carried between missions.

use serde_json::json;

use crate::sandbox::Sandbox;

const MODS: [&str; 6] = ["tank", "airships", "airstrike", "foundry", "ammunition", "weather"];

fn write_mod(sandbox: &Sandbox, name: &str, toml: &str, lua: &str) {
    sandbox.write(&format!("{name}/mission.toml"), format!("addable = true\n{toml}"));
    sandbox.write(&format!("{name}/mission.lua"), lua);
}

fn logged(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let lines = sandbox.ok(&format!("run {arguments} --until 1 --json")).lines();
    let words = |line: &serde_json::Value| ["source", "text"].map(|key| line[key].as_str().unwrap()).join(" ");
    lines
        .iter()
        .filter(|line| line["kind"] == "log" && line["source"] != "ai1" && line["source"] != "ai2")
        .map(words)
        .collect()
}

#[test]
fn the_shipped_mods_in_use_are_restored_at_every_tick_without_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("crew.lua", include_str!("../../src/bench/mods.lua"));
    let mods = MODS.map(|name| format!("--mod {name}")).join(" ");
    let options = "--option tank_seconds=1 --option weather_first=thunderstorm --slot 1=idle --slot 2=idle";
    let summary = sandbox.json(&format!("check duel {mods} --mod crew.lua {options} --until 8 --every-tick"));
    assert_eq!((&summary["ok"], &summary["warnings"]), (&json!(true), &json!([])));
    assert_eq!(summary["unpressed"], json!(["airstrike", "foundry"]));
}

#[test]
fn a_copy_of_a_shipped_mod_passes_its_tests_and_a_mod_joins_the_first_edition() {
    let sandbox = Sandbox::new();
    sandbox.ok("new mod bomber --from airstrike");
    assert_eq!(sandbox.json("test bomber")["failed"], 0);
    assert!(sandbox.path("bomber/.stubs/rules.toml").exists());
    sandbox.ok("new stubs bomber");
    sandbox.refused("new mod bomber --from tank", "is there already");
    sandbox.refused("new mod story --from ridge", "ridge is a mission; copy it with `redoubt new mission`");
    let mods = MODS.map(|name| format!("--mod {name}")).join(" ");
    assert_eq!(sandbox.ok(&format!("run duel --edition 1 {mods} --until 5")).err, "");
}

#[test]
fn mods_apply_in_the_order_given_and_a_clash_names_both() {
    let sandbox = Sandbox::new();
    for (name, metal) in [("cheap", 1), ("dear", 9)] {
        let toml =
            format!("rules.materials.timber.metal = {metal}\nrules.start.metal = 500\noptions.size.default = {metal}");
        write_mod(
            &sandbox,
            name,
            &toml,
            "function on_start() log(world.rules('timber').metal, mission.options.size) end",
        );
    }
    assert_eq!(logged(&sandbox, "--mod cheap --mod dear"), ["cheap 9.0 1", "dear 9.0 1"]);
    assert_eq!(logged(&sandbox, "--mod dear --mod cheap"), ["dear 1.0 9", "cheap 1.0 9"]);
    let warnings = sandbox.ok("run --mod cheap --mod dear --until 1").err;
    assert_eq!(warnings.matches("(dear clashes with cheap)").count(), 2, "{warnings}");
    assert!(warnings.contains("rules.materials.timber.metal") && warnings.contains("options.size"), "{warnings}");

    write_mod(&sandbox, "low", "rules.weapons.cannon.max_angle = 10", "");
    write_mod(&sandbox, "high", "rules.weapons.cannon.min_angle = 20", "");
    sandbox.refused("run --mod low --mod high", "high clashes with low");
    write_mod(&sandbox, "other/cheap", "", "");
    sandbox.refused("run --mod cheap --mod other/cheap", "two mods are called \"cheap\"");
    sandbox.refused("run --mod ridge", "cannot be added");
}

#[test]
fn two_slots_can_have_one_commander_and_each_hears_only_its_own_button() {
    let sandbox = Sandbox::new();
    sandbox.write("chief/mission.toml", "commander = true");
    let script = "function on_start()
          mission.button('rally', {})
          if mission.slot == 2 then mission.order(2, 'press', 'rally') end
        end
        events.on('pressed', function(event) log(mission.slot, event.slot, #world.buttons(1)) end)";
    sandbox.write("chief/mission.lua", script);
    assert_eq!(logged(&sandbox, "--commander 1=chief --commander 2=chief"), ["commander2 2 2 1"]);
    sandbox.refused("run --mod chief", "give it a slot with --commander");
    sandbox.refused("run --commander 1=tank", "is not a commander");
    sandbox.refused("run --commander 5=chief", "slot 5");
}

#[test]
fn what_is_carried_reaches_the_next_mission_and_is_in_its_record() {
    let sandbox = Sandbox::new();
    let script = "function on_start()
          local before = mission.carried.wins and mission.carried or { wins = 0, names = {} }
          log(before.wins, before.names[1], pcall(mission.carry, { print }))
          mission.carry { wins = before.wins + 1, names = { 'é\"' } }
        end";
    sandbox.write("carry.lua", script);
    assert!(logged(&sandbox, "--mod carry.lua --out 1.replay")[0].starts_with("carry 0 nil false"));
    assert!(logged(&sandbox, "--mod carry.lua --carry 1.replay --out 2.replay")[0].starts_with("carry 1 é\" false"));
    std::fs::remove_file(sandbox.path("1.replay")).unwrap();
    sandbox.ok("verify 2.replay");
    assert!(logged(&sandbox, "--mod carry.lua --carry 2.replay")[0].starts_with("carry 2"));
}

#[test]
fn missing_or_broken_art_gets_a_warning_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let toml = "rules.devices.lamp = { like = 'store', image = 'Lamp.png' }";
    write_mod(&sandbox, "m", toml, "function on_start() log(mission.show('a', { image = 'lamp.png' })) end");
    let run = || sandbox.ok("run --mod m --until 2 --json");
    let missing = run();
    sandbox.write("m/Art/LAMP.PNG", "not a picture");
    let broken = run();
    sandbox.write("m/Art/LAMP.PNG", include_bytes!("../../missions/tank/art/tank.png"));
    let whole = run();
    assert!(missing.err.contains("m has no art/lamp.png") && broken.err.contains("not a whole PNG"));
    assert_eq!([&missing.out, &broken.out, &whole.err], [&whole.out, &whole.out, ""]);
}

#[test]
fn a_mods_new_code_is_tried_on_a_record() {
    let sandbox = Sandbox::new();
    let script = |word| format!("timer.after(2, function() mission.show('a', {{ text = '{word}' }}) end)");
    write_mod(&sandbox, "m", "", &script("old"));
    sandbox.ok("run --mod m --slot 1=idle --slot 2=idle --until 3 --out a.replay");
    assert_eq!(sandbox.json("rerun a.replay --at 1 --mod m")["result"], "exact");
    write_mod(&sandbox, "m", "", &script("new"));
    assert_eq!(sandbox.json("rerun a.replay --at 1 --mod m")["world"]["now"], "new");
    sandbox.ok("run --from a.replay --at 1 --update-scripts --mod m --until 3 --out b.replay");
    assert_eq!(sandbox.json("state b.replay --at end --path drawings[1].figure.text"), "new");
}
