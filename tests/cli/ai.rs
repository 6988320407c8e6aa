//! The shipped AI and plans, and the arena. Most of these tests are mission scripts, in tests/ai.

use crate::sandbox::Sandbox;

pub fn shipped(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Plays a script of tests/ai as a mission with these `[[slot]]` tables, and expects it to log that it has passed.
#[track_caller]
fn passes(sandbox: &Sandbox, script: &str, map: &str, slots: &[String]) {
    passes_in(1, sandbox, script, map, slots);
}

#[track_caller]
fn passes_in(edition: u8, sandbox: &Sandbox, script: &str, map: &str, slots: &[String]) {
    let source = |name: &str| shipped(&format!("tests/ai/{name}.lua"));
    let slots: String = slots.iter().map(|slot| format!("[[slot]]\n{slot}\n")).collect();
    sandbox.write("trial/mission.toml", format!("title = 'Trial'\nedition = {edition}\nmap = '{map}'\n{slots}"));
    sandbox.write("trial/mission.lua", source(script));
    sandbox.write("trial/yard.lua", source("yard"));
    let lines = sandbox.run("run trial --until 7:00 --json").lines();
    let said: Vec<_> = lines.iter().filter(|line| line["kind"] == "log" || line["kind"] == "error").collect();
    assert!(!said.is_empty() && said.iter().all(|line| line["text"] == "passed"), "{script} on {map}: {said:#?}");
}

#[track_caller]
fn passes_against_idle(script: &str, slot: &str) {
    passes(&Sandbox::new(), script, "duel", &[slot.into(), "player = 'idle'".into()]);
}

#[test]
fn half_a_fort_is_destroyed_and_rebuilt() {
    passes_against_idle("halved", "player = 'hard'\nstrategies = ['battery']");
}

#[test]
fn it_takes_over_a_fort_that_it_did_not_build() {
    let slots = ["player = 'hard'\nplan = 'bunker'\nstrategies = ['spire']", "player = 'idle'\nplan = 'battery'"];
    passes(&Sandbox::new(), "inherited", "duel", &slots.map(String::from));
}

#[test]
fn it_copes_without_a_plan_and_with_locked_tools() {
    passes_against_idle("hampered", "player = 'normal'\nstrategies = []");
}

#[test]
fn it_fights_with_whatever_is_left_to_it() {
    for case in [
        "locked = 'timber', weapon = 'mortar'",
        "locked = { 'timber', 'backing', 'door' }, weapon = 'mortar'",
        "locked = { 'build', 'box', 'convert' }, weapon = 'mortar'",
        "locked = { 'sniper', 'mortar', 'missiles', 'cannon' }, weapon = 'laser'",
        "only = { 'sniper' }, weapon = 'sniper'",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("trial/case.lua", format!("return {{ {case} }}"));
        passes(&sandbox, "deprived", "duel", &["player = 'hard'".into(), "player = 'idle'".into()]);
    }
}

#[test]
fn it_climbs_one_branch_and_upgrades_its_economy_and_its_weapons() {
    for plan in ["bunker", "spire"] {
        let slots = [format!("player = 'hard'\nstrategies = ['{plan}']"), "player = 'idle'".into()];
        passes_in(2, &Sandbox::new(), "developed", "duel", &slots);
    }
}

#[test]
fn it_builds_the_counter_to_what_is_fired_at_it() {
    passes_in(2, &Sandbox::new(), "answered", "duel", &["player = 'hard'".into(), "player = 'idle'".into()]);
}

#[test]
fn it_builds_the_upgrades_in_a_plan() {
    let sandbox = Sandbox::new();
    let steps = "{ device = 'smelter', at = [-18, 0] }, { device = 'great_turbine', at = [-3, 4] }";
    sandbox.write(
        "plan.toml",
        format!("steps = [{{ device = 'workshop', at = [3, 4] }}, {{ device = 'factory', at = [-3, 2] }}, {steps}]"),
    );
    sandbox.write("none.jsonl", "");
    let out = sandbox.ok("run duel --slot 2=idle --plan 1=plan.toml --orders none.jsonl --until 12:00").out;
    assert!(out.contains("smelter built") && out.contains("great turbine built"), "{out}");
}

#[test]
fn the_arena_tells_of_commanders_and_branches() {
    let summary = Sandbox::new().ok("arena hard@bunker+smith hard@spire --seeds 1 --until 6:00 --json").lines();
    assert_eq!(summary[0]["branches"], serde_json::json!(["factory", "laboratory"]));
    assert_eq!(summary[1]["commanders"], serde_json::json!([null, "smith"]));
    assert!(summary[2]["commanders"]["smith"]["battles"] == 2 && summary[2]["branches"]["factory"]["battles"] == 2);
}

#[test]
fn it_keeps_to_its_orders_a_minute() {
    passes_against_idle("paced", "player = 'easy'");
}

#[test]
fn a_plan_is_built_for_a_player_and_nothing_is_fired() {
    let sandbox = Sandbox::new();
    sandbox.write("none.jsonl", "");
    let lines = sandbox.ok("run duel --slot 2=idle --plan 1=nest --orders none.jsonl --until 2:00 --json").lines();
    let built =
        |what| lines.iter().any(|line| line["kind"] == "built" && line["text"].as_str().unwrap().contains(what));
    assert!(built("sniper") && built("mortar") && lines.iter().all(|line| line["kind"] != "fired"));
}

#[test]
fn every_plan_is_built_and_stands_in_every_slot_that_lists_it() {
    for map in ["duel", "siege", "chasm", "highlands", "cavern", "quarry", "straits", "twins", "crossfire"] {
        let file: toml::Table = toml::from_str(&shipped(&format!("missions/{map}/mission.toml"))).unwrap();
        let lists: Vec<_> =
            file["slot"].as_array().unwrap().iter().map(|slot| slot["strategies"].as_array().unwrap()).collect();
        for round in 0..lists.iter().map(|list| list.len()).max().unwrap() {
            let plans: Vec<_> = lists.iter().map(|list| list[round % list.len()].to_string()).collect();
            let slots: Vec<_> = plans.iter().map(|plan| format!("player = 'hard'\nstrategies = [{plan}]")).collect();
            let sandbox = Sandbox::new();
            sandbox.write("trial/plans.lua", format!("return {{ {} }}", plans.join(", ")));
            passes_in(2, &sandbox, "planned", map, &slots);
        }
    }
}

#[test]
fn the_arena_swaps_sides_and_joins_runs() {
    let sandbox = Sandbox::new();
    let runs = [1, 2].map(|seed| sandbox.ok(&format!("arena easy idle --seeds {seed} --until 12:00 --json")));
    let sides: Vec<_> = runs[0].lines().iter().filter_map(|line| line["winning_side"].as_u64()).collect();
    assert_eq!(sides, [1, 2]);
    sandbox.write("first.jsonl", &runs[0].out);
    sandbox.write("second.jsonl", &runs[1].out);
    let joined = sandbox.json("arena --join first.jsonl second.jsonl first.jsonl");
    let pairing = &joined["pairings"][0];
    assert!(joined["battles"] == 4 && pairing["entrants"][0] == "easy" && pairing["wins"][0]["wins"] == 4, "{joined}");
}
