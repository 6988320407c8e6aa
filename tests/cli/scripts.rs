//! Scripts through the real commands: saved and continued in another process, stopped, and read from odd files.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const QUIET: &str = "duel --slot 1=idle --slot 2=idle";
const KINDS: [&str; 9] =
    ["chance", "failures", "functions", "iterators", "late_code", "outside_data", "schedule", "shapes", "whole_api"];

/// A folder that holds a script of each kind, and the arguments that add them all to a battle.
fn every_kind() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    for name in KINDS.iter().chain(&["parts/tally"]) {
        let source = std::fs::read(format!("{}/tests/scripts/{name}.lua", env!("CARGO_MANIFEST_DIR"))).unwrap();
        sandbox.write(&format!("{name}.lua"), source);
    }
    (sandbox, KINDS.map(|name| format!("--script {name}.lua")).join(" "))
}

fn with_script(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.lua", source);
    sandbox
}

fn texts(ran: &Ran, kind: &str) -> Vec<String> {
    ran.lines().iter().filter(|line| line["kind"] == kind).map(|line| line["text"].as_str().unwrap().into()).collect()
}

/// Plays `setup` straight. Then, for each stop, saves there in one process and goes on in another, and also goes on
/// from that tick of the whole record. All must print the same lines and hash. Returns what the scripts logged.
pub fn assert_continues(sandbox: &Sandbox, setup: &str, stops: &[u64], end: u64) -> Vec<String> {
    let straight = sandbox.ok(&format!("run {setup} --until t{end} --out whole.replay --json"));
    for stop in stops {
        let from_scripts = |line: &Value| line["source"] != "world" && line["tick"].as_u64() > Some(*stop);
        let rest = |ran: &Ran| ran.lines().into_iter().filter(from_scripts).collect::<Vec<_>>();
        sandbox.ok(&format!("run {setup} --until t{stop} --out save{stop}.replay"));
        for from in [format!("save{stop}.replay"), format!("whole.replay --at t{stop}")] {
            let continued = sandbox.ok(&format!("run --from {from} --until t{end} --json"));
            assert_eq!(rest(&continued), rest(&straight), "from {from}");
        }
    }
    sandbox.ok("verify whole.replay");
    texts(&straight, "log")
}

#[test]
fn every_kind_of_state_passes_a_check_at_every_tick() {
    let (sandbox, scripts) = every_kind();
    let summary = sandbox.json(&format!("check duel {scripts} --until t30 --every-tick"));
    assert_eq!((&summary["ok"], &summary["restores"], &summary["parting"]), (&json!(true), &json!(32), &Value::Null));
    assert_eq!(summary["hash"], sandbox.json(&format!("run duel {scripts} --until t30"))["hash"]);
}

#[test]
fn every_kind_of_state_continues_in_another_process() {
    let (sandbox, scripts) = every_kind();
    let log = assert_continues(&sandbox, &format!("{QUIET} {scripts}"), &[0, 2, 9, 21], 30);
    assert!(log.contains(&"the second timer".to_owned()));
}

#[test]
fn wild_arguments_to_the_api_are_errors_or_refusals_and_leave_a_battle_that_restores() {
    let sandbox = with_script(include_str!("../scripts/wild_calls.lua"));
    sandbox.ok("run duel --sandbox --script s.lua --slot 1=s.lua --slot 2=idle --until 2 --out a.replay");
    sandbox.ok("verify a.replay");
    let answered = sandbox.json("state a.replay --path scripts.s.data");
    assert!(answered.as_object().unwrap().len() > 20, "{answered}");
}

#[test]
fn a_record_carries_the_modules_that_it_will_need() {
    let (sandbox, _) = every_kind();
    sandbox.ok(&format!("run {QUIET} --script late_code.lua --until t1 --out a.replay"));
    std::fs::remove_dir_all(sandbox.path("parts")).unwrap();
    assert_eq!(texts(&sandbox.ok("run --from a.replay --until t5 --json"), "log").len(), 3);
}

#[test]
fn what_on_start_spawns_is_there_once_after_two_loads() {
    let sandbox = with_script(
        "function on_start() assert(mission.spawn(1, 'mortar', world.ground(world.free_ore(1, world.slot(1).origin)))) end
        function on_tick() log(world.count { slot = 1, kind = 'mortar' }) end",
    );
    sandbox.ok(&format!("run {QUIET} --script s.lua --until t5 --out a.replay"));
    sandbox.ok("run --from a.replay --until t10 --out b.replay");
    assert_eq!(texts(&sandbox.ok("run --from b.replay --until t11 --json"), "log").last().unwrap(), "1");
}

#[test]
fn things_destroyed_in_pairs_order_fall_in_the_same_order_in_a_new_process() {
    let sandbox = with_script(
        "function on_start() for _, strut in ipairs(world.struts()) do data[strut] = 'k' .. strut.id end end
        timer.every(0.05, function()
          local strut, name = next(data)
          data[strut] = nil
          log(name, mission.destroy(strut.id))
        end)",
    );
    assert_eq!(assert_continues(&sandbox, &format!("{QUIET} --script s.lua"), &[4], 12).len(), 4);
}

#[test]
fn a_countdown_and_an_objective_outlast_a_save() {
    let sandbox = with_script(
        "function on_start() mission.countdown(1); mission.objective('hold', 'Hold on') end
        timer.every(0.25, function() log(world.countdown(), world.objective('hold')) end)",
    );
    assert_eq!(assert_continues(&sandbox, &format!("{QUIET} --script s.lua"), &[20], 45)[2], "0.25 open");
}

#[test]
fn aiming_along_a_zero_vector_is_refused_by_name() {
    let sandbox = with_script(
        "function on_start()
          local x, y = 0, 0
          log(fort.fire(world.devices { slot = fort.slot }[1].id, math.atan(y / x), 1))
          log(fort.build('timber', { x = x / y, y = 0 }, { x = 1, y = 1 }))
        end",
    );
    let log = texts(&sandbox.ok("run duel --slot 1=s.lua --slot 2=idle --until t1 --json"), "log");
    assert_eq!(log, ["nil bad_number", "nil bad_number"]);
}

#[test]
fn a_stopped_script_leaves_the_battle_and_its_record_whole() {
    for (body, cause) in [
        ("while true do pcall(function() while true do end end) end", "instructions"),
        ("local function f() f() end f()", "stack overflow"),
        ("local s = 'x' while true do s = s .. s end", "memory limit"),
        ("local _ = ('a'):rep(40):find(('a*'):rep(40) .. 'b')", "instructions"),
        (
            "local key = ('a'):rep(1e7) local t = { [key] = 1 } key = key:sub(2) .. 'a' while t[key] do end",
            "time limit",
        ),
        ("io.open('/etc/passwd')", "io.open is not available"),
    ] {
        let sandbox = with_script(&format!("timer.after(0.5, function()\n{body}\nend)"));
        sandbox.write("other.lua", "timer.after(1, log, 'still here')");
        let ran = sandbox
            .run(&format!("run {QUIET} --script s.lua --script other.lua --until 1 --out a.replay --json"))
            .expect(1);
        let errors = texts(&ran, "error");
        assert!(
            matches!(&errors[..], [error] if error.starts_with("s.lua:2: ") && error.contains(cause)),
            "{errors:?}"
        );
        assert_eq!(texts(&ran, "log"), ["still here"]);
        sandbox.ok("verify a.replay");
        assert_eq!(texts(&sandbox.ok("log a.replay --json"), "error"), errors);
    }
}

#[test]
fn a_top_level_that_never_ends_is_stopped_and_what_it_logged_is_kept() {
    let sandbox = with_script("log('so far')\nwhile true do end");
    let ran = sandbox.run(&format!("run {QUIET} --script s.lua --until 1 --out a.replay --json")).expect(1);
    assert!(texts(&ran, "error")[0].starts_with("s.lua:2: stopped") && texts(&ran, "log") == ["so far"]);
    sandbox.ok("verify a.replay");
    let checked = sandbox.run(&format!("check {QUIET} --script s.lua --until 1")).expect(1);
    assert!(
        checked.out.contains("s.lua:2: stopped") && checked.out.contains("failed: 1 script stopped"),
        "{}",
        checked.out
    );
}

#[test]
fn require_has_no_way_out_of_the_scripts_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("secret.lua", "log('leaked')");
    let absolute = sandbox.path("secret").display().to_string();
    sandbox.write("mod/s.lua", format!("log((pcall(require, '../secret')), (pcall(require, [[{absolute}]])))"));
    let ran = sandbox.ok(&format!("run {QUIET} --script mod/s.lua --until t1 --json"));
    assert_eq!(texts(&ran, "log"), ["false false"]);
}

#[test]
fn scripts_run_the_same_however_they_were_saved() {
    let sources = [
        ("s.lua", "local part = require 'part'\nlog(part, [[a\nb]], 'é')\nlog(pcall(function() error('here') end))\n"),
        ("part.lua", "return 'ünï'\n"),
    ];
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    type Encoding<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encoding; 5] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
        let sandbox = Sandbox::new();
        sources.iter().for_each(|(name, text)| sandbox.write(&format!("mes scénarios v1.2/{name}"), encode(text)));
        let mut command = sandbox.command(&format!("run {QUIET} --until t1 --json --script"));
        let ran = Ran::from(command.arg("mes scénarios v1.2/s.lua").output().unwrap()).expect(0);
        assert_eq!(texts(&ran, "log"), ["ünï a\nb é", "false s.lua:4: here"]);
    }
}

#[test]
fn state_shows_variables_by_name() {
    let sandbox = with_script(
        "local states, waves = { attack = function() end }, 0
        function on_tick() waves, data.state = waves + 1, states.attack end",
    );
    sandbox.ok(&format!("run {QUIET} --script s.lua --until 1 --out a.replay"));
    let expected = json!({ "data": { "state": { "$": "function", "name": "states.attack" } }, "waves": 7 });
    assert_eq!(sandbox.json("state a.replay --at t7")["scripts"]["s"], expected);
    assert_eq!(sandbox.json("state a.replay --at t9 --path scripts.s.waves"), 9);
}

#[test]
fn check_refuses_a_script_that_does_not_compile() {
    with_script("\nlocal = 1").refused("check duel --script s.lua", "s.lua:2:");
}
