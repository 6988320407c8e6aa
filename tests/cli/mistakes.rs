//! No mistake of an author passes in silence, and what a command says can be used as it is.

use serde_json::json;

use crate::missions::mission;
use crate::sandbox::{Ran, Sandbox, native};

const IDLE: &str = "--slot 1=idle --slot 2=idle";

#[track_caller]
fn assert_has(text: &str, pieces: &[&str]) {
    assert!(pieces.iter().all(|piece| text.contains(piece)), "not all of {pieces:?} in {text}");
}

#[test]
fn all_that_is_shipped_passes_check() {
    let sandbox = Sandbox::new();
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/missions")).unwrap();
    for folder in folders.map(|folder| folder.unwrap()) {
        let name = folder.file_name().into_string().unwrap();
        let is_map = !folder.path().join("mission.lua").exists();
        for edition in ["", "--edition 1"].into_iter().take(1 + usize::from(is_map)) {
            assert_eq!(sandbox.ok(&format!("check {name} {edition} --until 11")).err, "", "{name} {edition}");
        }
    }
}

#[test]
fn the_letter_case_of_a_missions_files_does_not_matter() {
    let sandbox = Sandbox::new();
    sandbox.write("m/Mission.TOML", "plans = ['post']");
    sandbox.write("m/Mission.lua", "local word = require 'lib.word' require 'cue' function on_start() log(word) end");
    sandbox.write("m/Lib/WORD.lua", "return 'the script ran'");
    sandbox.write("m/Cue.lua", "error 'this hides a shipped module'");
    sandbox.write("m/Plans/Post.toml", "steps = [{ joint = 'a', at = [0, 0] }]");
    sandbox.write("m/Test.lua", "test('it', function(t) t.start():wait 'the script ran' end)");
    assert_has(&sandbox.ok("run m --until 1").out, &["the script ran"]);
    assert_has(&sandbox.ok("test m").out, &["1 passed"]);
    if cfg!(target_os = "linux") {
        sandbox.write("m/MISSION.lua", "");
        sandbox.refused("run m", "differ only in letter case");
    }
    sandbox.write("n/mission.toml", "");
    sandbox.write("n/mission.lua.txt", "");
    assert_has(&sandbox.ok("check n --until t1").err, &["mission.lua.txt never runs"]);
}

#[test]
fn an_added_mission_brings_its_rules_plans_and_regions() {
    let sandbox = mission("");
    sandbox.write("m/mission.toml", "regions.sky = { x = [0, 1], y = [0, 1] }\n[rules]\nstart.energy = 77");
    let regions = "regions.yard = { x = [-9, -8], y = [0, 1] }\nregions.sky = { x = [5, 6], y = [0, 1] }";
    sandbox.write("rich/mission.toml", format!("addable = true\nplans = ['post']\n{regions}\nrules.start.metal = 600"));
    sandbox.write("rich/plans/post.toml", "steps = [{ joint = 'a', at = [0, 0] }]");
    sandbox.write(
        "rich/mission.lua",
        "function on_start() data = { world.resources(1).metal, world.resources(1).energy, world.plan_length 'post',
          world.region('yard').x[1], world.region('sky').x[1] } end",
    );
    let ran = sandbox.ok(&format!("run m {IDLE} --script rich --until t1 --out a.replay"));
    assert_has(&ran.err, &["mission.toml:4: regions.sky: the battle has a region of this name already"]);
    assert_eq!(sandbox.json("state a.replay --path scripts.rich.data"), json!([600.0, 77.0, 1, -9.0, 0.0]));
}

#[test]
fn check_names_the_step_of_a_listed_plan_that_cannot_be_built() {
    let sandbox = mission("");
    sandbox.write("m/mission.toml", "plans = ['long']");
    let steps = "{ joint = 'a', at = [0, 0] },\n{ strut = 'timber', from = 'a', to = 'b', offset = [9, 0] }";
    sandbox.write("m/plans/long.toml", format!("steps = [\n{steps}]"));
    assert_has(&sandbox.run("check m").expect(1).out, &["long.toml:3: steps[2]:", "too_long"]);
}

#[test]
fn check_names_a_refused_power_once_with_its_line() {
    let sandbox = mission(
        "local weapon = 'mort' .. 'r'\ntimer.every(0.1, function()\n  mission.spawn(1, weapon, { 0, 0 })\nend)",
    );
    let err = sandbox.ok("check m --until 1").err;
    assert!(err.lines().count() == 1, "{err}");
    assert_has(&err, &["mission.lua:3: ", "unknown_device", "mortr"]);
}

#[test]
fn check_says_which_steps_were_never_reached() {
    let sandbox = mission(
        "require 'sequence' ('story', {
          { 'choose', ask = { 'Ready?', 'Yes' } },
          { 'arm', wait = 1 },
          { 'fight' },
        })",
    );
    assert_has(
        &sandbox.ok("check m --until 2").out,
        &[r#"mission.lua:3: the sequence "story" never reached "arm", "fight""#],
    );
    sandbox
        .write("o.jsonl", r#"{"tick": 9, "slot": 1, "order": {"kind": "answer", "question": "choose", "choice": 1}}"#);
    assert_eq!(sandbox.json("check m --orders o.jsonl --until 1")["unreached"][0]["step"], "fight");
    assert_eq!(sandbox.json("check m --orders o.jsonl --until 2")["unreached"], json!([]));
}

#[test]
fn a_test_sees_minor_lines_by_kind_and_compares_tables_that_hold_themselves() {
    let sandbox =
        mission("function on_start() mission.volley { weapon = 'mortar', from = { 0, 20 }, at = { 32, 4 } } end");
    sandbox.write(
        "m/test.lua",
        "test('log', function(t)
          local battle = t.start()
          battle:run(6)
          t.equal(#battle:log('Blast'), 1)
          t.contains(tostring(select(2, pcall(battle.log, battle, 'blsat'))), 'did you mean \"blast\"')
        end)
        test('equal', function(t)
          local function ring(last) local a = { n = 1 } a.next = { n = last, next = a } return a end
          local function chain() local link = {} for _ = 1, 200000 do link = { link } end return link end
          t.equal(ring(2), ring(2))
          t.equal(chain(), chain())
          t.equal(pcall(t.equal, ring(2), ring(3)), false)
        end)",
    );
    assert_has(&sandbox.ok("test m").out, &["2 passed"]);
    sandbox.ok("run m --until 1 --out a.replay");
    sandbox.refused("log a.replay --kind blsat", r#"did you mean "blast"?"#);
}

#[test]
fn only_a_name_that_is_near_is_suggested() {
    let sandbox = mission("events.on('explosion', print)");
    assert_has(
        &sandbox.run("run m --until 1").expect(1).out,
        &["there is no event 'explosion'; choose from started, "],
    );
    for key in ["colour", "label"] {
        sandbox.write("m/mission.toml", format!("rules.weapons.mortar.{key} = 'red'"));
        sandbox.refused("check m", &format!("there is no key {key:?}; choose from "));
    }
}

#[test]
fn a_name_that_is_both_shipped_and_a_folder_gets_a_warning_of_which_was_taken() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok("new mission siege").out, &[&native("redoubt play ./siege")]);
    for command in ["check siege --until t1", "run siege --until t1"] {
        assert_has(
            &sandbox.ok(command).err,
            &[&native("siege means the shipped mission; for your own, write ./siege")],
        );
    }
    assert_eq!(sandbox.ok("check ./siege --until t1").err + &sandbox.ok("check shipped:siege --until t1").err, "");
    assert_has(&sandbox.ok("test siege").err, &["siege means your folder"]);
}

#[test]
fn arena_refuses_to_join_runs_that_differ_and_tells_ais_apart_by_their_folders() {
    let sandbox = Sandbox::new();
    for (name, until) in [("one", "1"), ("same", "1"), ("other", "2")] {
        sandbox.write(name, sandbox.ok(&format!("arena idle --seeds 1 --until {until} --json")).out);
    }
    assert_eq!(sandbox.json("arena --join one same")["battles"], 1);
    sandbox.refused("arena --join one other", "one and other differ on idle v idle on duel with seed 1");

    sandbox.write("rush/ai.lua", "function on_tick() error 'oops' end");
    sandbox.write("hard/ai.lua", "data.n = 1");
    assert_has(
        &sandbox.run("arena rush/ai.lua hard/ai.lua --seeds 1 --until 1").err,
        &["ai1 (rush): ", "ai2 (rush): "],
    );
    sandbox.run("run duel --slot 1=rush/ai.lua --slot 2=hard/ai.lua --until 1 --out a.replay");
    assert_has(&sandbox.ok("info a.replay").out, &["rush", "hard (2)"]);
    sandbox.write("rush/ai.lua", "");
    assert_eq!(sandbox.json("rerun a.replay --at t0 --script rush/ai.lua")["edited"], json!(["ai1"]));
}

#[test]
fn json_has_a_line_for_each_file_no_raw_control_and_sources_as_text() {
    let sandbox = mission("");
    sandbox.write("m/mission.toml", "title = \"a\\u009Bb\\u202Ec\"");
    sandbox.write("bot.lua", "-- é\n");
    sandbox.write("junk.replay", "junk");
    sandbox.ok("run m --slot 2=bot.lua --until 1 --out a.replay");
    let lines = sandbox.run("verify junk.replay a.replay --json").expect(2).lines();
    assert_eq!(json!([lines[0]["file"], lines[0]["ok"], lines[1]["ok"]]), json!(["junk.replay", false, true]));

    assert_has(&sandbox.ok("info a.replay --json").out, &[r"a\u009bb\u202ec"]);
    sandbox.ok("export a.replay --out a");
    let setup = String::from_utf8(sandbox.read("a/setup.json")).unwrap();
    assert_has(&setup, &[r"a\u009bb", r#""bot.lua": "-- é\n""#]);
}

#[test]
fn a_suggested_command_has_its_quotes() {
    let sandbox = Sandbox::new();
    let run = |command, last| Ran::from(sandbox.command(command).arg(last).output().unwrap()).out;
    assert_has(&run("new mission", "my m"), &[&native("redoubt play 'my m'"), &native("redoubt test 'my m'")]);
    assert_has(&run("new ai", "my ai"), &[&native("--slot 2='my ai/ai.lua'")]);
    sandbox.write("my m/test.lua", "test('it', function(t) t.start() error 'no' end)");
    assert_has(&run("test", "my m"), &[&native("redoubt watch 'my m/failures/1-it.replay' --at m1")]);
}
