//! Input just past each limit of docs/limits.md on missions, their tests and `--orders`, under a cap on memory.

use serde_json::Value;

use crate::missions::mission;
use crate::sandbox::Sandbox;

const MEGABYTES: u32 = 200;
const RUN: &str = "run m --slot 1=idle --slot 2=idle --until t1";

#[track_caller]
fn assert_refused(sandbox: &Sandbox, arguments: &str, words: &str) {
    let ran = sandbox.run_capped(MEGABYTES, arguments).expect(2);
    assert!(ran.err.contains(words) && ran.err.lines().count() == 1, "{words}: {}", ran.err);
}

/// `write` makes a mission with so many of something. It plays with `most`, and is refused with one more.
#[track_caller]
fn assert_limit(most: usize, words: &str, write: impl Fn(&Sandbox, usize)) {
    let sandbox = mission("");
    write(&sandbox, most);
    sandbox.run_capped(MEGABYTES, RUN).expect(0);
    write(&sandbox, most + 1);
    assert_refused(&sandbox, RUN, words);
}

/// So many copies of `pattern`, each with its number for `#`.
fn numbered(pattern: &str, count: usize) -> String {
    (1..=count).map(|number| pattern.replace('#', &number.to_string())).collect()
}

/// A map of its own, whose ground has so many points.
fn land(points: usize) -> String {
    let top: String = (2..points).map(|point| format!("[{}, 0],", point as f32 / 10.0)).collect();
    let slots = "[[slot]]\norigin = [9, 0]\nzone = { x = [0, 20], y = [0, 9] }\n".repeat(2);
    format!("bounds = {{ x = [0, 200], y = [-9, 9] }}\n{slots}[[ground]]\npoints = [{top} [200, -9], [0, -9]]")
}

#[test]
fn each_limit_on_mission_toml() {
    type Text = fn(usize) -> String;
    const SLOT: &str = "[[slot]]\nplayer = 'idle'\norigin = [0, 0]\nzone = { x = [0, 1], y = [0, 1] }\nplan = ''\n";
    let limits: [(usize, &str, Text); 16] = [
        (1 << 20, "mission.toml is past the limit of 1 MB", |bytes| "#".repeat(bytes)),
        (8, "the limit is 8 slots", |count| SLOT.repeat(count)),
        (8, "a team is 1 to 8", |team| format!("[[slot]]\nteam = {team}")),
        (250, "not within 250 m", |metres| format!("ore = [[0, -{metres}]]")),
        (2_000, "the limit is 2000", land),
        (128 - 6, "limit of 128", |count| numbered("rules.materials.m#.like = 'timber'\n", count)),
        (128 - 15, "limit of 128", |count| numbered("rules.weapons.w#.like = 'mortar'\n", count)),
        (64, "a name is 1 to 64", |bytes| format!("rules.materials.{}.like = 'timber'", "m".repeat(bytes))),
        (256, "ore: 257 is past the limit of 256", |count| format!("ore = [{}]\n{}", "[0, 0],".repeat(count), land(9))),
        (256, "regions: 257 is past the limit of 256", |count| {
            numbered("regions.r# = { x = [0, 1], y = [0, 1] }\n", count) + &land(9)
        }),
        (256, "options: 257 is past the limit of 256", |count| numbered("options.o#.default = 1\n", count)),
        (256, "plans: 257 is past the limit of 256", |count| format!("plans = [{}]", "'hut',".repeat(count))),
        (256, "strategies: 257 is past the limit of 256", |count| {
            format!("[[slot]]\nstrategies = [{}]", "'hut',".repeat(count))
        }),
        (256, "ais: 257 is past the limit of 256", |count| format!("ais = [{}]", "'easy',".repeat(count))),
        (2_000, "mission.toml:2: a text or a key is past the limit of 2000 bytes", |bytes| {
            format!("[[slot]]\nname = '{}'", "x".repeat(bytes))
        }),
        (2_000, "limit of 2000 bytes", |bytes| format!("[[slot]]\nnames.{} = 'reactor'", "x".repeat(bytes))),
    ];
    for (most, words, text) in limits {
        assert_limit(most, words, |sandbox, count| sandbox.write("m/mission.toml", text(count)));
    }
}

#[test]
fn each_limit_on_plans_and_scripts() {
    assert_limit(10_000, "10001 steps is past the limit of 10000", |sandbox, count| {
        sandbox.write("m/mission.toml", "plans = ['p']");
        sandbox.write("m/plans/p.toml", format!("steps = [{}]", "{ device = 'mine', at = [0, 0] },".repeat(count)));
    });
    assert_limit(1 << 20, "mission.lua is past the limit of 1 MB", |sandbox, bytes| {
        sandbox.write("m/mission.lua", " ".repeat(bytes));
    });
    assert_limit(512, "limit of 512 files", |sandbox, count| {
        (1..count).for_each(|number| sandbox.write(&format!("m/part{number}.lua"), ""));
        sandbox.write("m/mission.lua", format!("for n = 1, {} do require('part' .. n) end", count - 1));
    });
    assert_limit(4 << 20, "with its modules is past the limit of 4 MB", |sandbox, bytes| {
        let main = numbered("require 'part#'\n", 4);
        (1..4).for_each(|number| sandbox.write(&format!("m/part{number}.lua"), " ".repeat(1 << 20)));
        sandbox.write("m/part4.lua", " ".repeat(bytes - (3 << 20) - main.len()));
        sandbox.write("m/mission.lua", main);
    });
}

#[test]
fn each_limit_on_a_setups_flags() {
    let sandbox = mission("");
    (1..=16).for_each(|number| sandbox.write(&format!("s{number}.lua"), ""));
    let scripts = |count| format!("{RUN}{}", numbered(" --script s#.lua", count));
    sandbox.ok(&format!("{} --option a={}", scripts(15), "x".repeat(2_000)));
    assert_refused(&sandbox, &scripts(16), "at most 16 mission scripts");
    assert_refused(&sandbox, &format!("{} --option a={}", scripts(1), "x".repeat(2_001)), "limit of 2000 bytes");
    assert_refused(&sandbox, &format!("{}{}", scripts(1), numbered(" --option o#=1", 257)), "at most 256");
}

/// It takes no room on most file systems.
fn write_sparse(sandbox: &Sandbox, name: &str, bytes: u64) {
    sandbox.write(name, "");
    std::fs::File::options().write(true).open(sandbox.path(name)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn a_file_larger_than_memory_is_refused_by_its_limit() {
    for (name, arguments, words) in [
        ("m/mission.toml", RUN, "mission.toml is past the limit of 1 MB"),
        ("m/mission.lua", RUN, "mission.lua is past the limit of 1 MB"),
        ("m/part.lua", RUN, "part.lua is past the limit of 1 MB"),
        ("m/plans/hut.toml", RUN, "hut.toml is past the limit of 1 MB"),
        ("ai.lua", "run --slot 1=ai.lua", "ai.lua is past the limit of 1 MB"),
        ("p.toml", "run --plan 1=p.toml", "p.toml is past the limit of 1 MB"),
        ("m/test.lua", "test m", "test.lua is past the limit of 1 MB"),
        ("o.jsonl", "run m --orders o.jsonl", "o.jsonl: past the limit of 64 MB"),
    ] {
        let sandbox = mission("require 'part'");
        write_sparse(&sandbox, name, u64::from(2 * MEGABYTES) << 20);
        assert_refused(&sandbox, arguments, words);
    }
}

#[test]
fn each_limit_on_a_file_of_orders() {
    let (sandbox, run) = (mission(""), "run m --until t1 --orders o.jsonl");
    let order = r#"{"tick": 9, "slot": 1, "order": {"kind": "surrender"}}"#;
    sandbox.write("o.jsonl", format!("{order:2000}"));
    sandbox.ok(run);
    sandbox.write("o.jsonl", format!("{order:2001}"));
    assert_refused(&sandbox, run, "o.jsonl:1: past the limit of 2000 bytes");
    write_sparse(&sandbox, "o.jsonl", 64_000_000);
    assert_refused(&sandbox, run, "o.jsonl:1: past the limit of 2000 bytes");
    write_sparse(&sandbox, "o.jsonl", 64_000_001);
    assert_refused(&sandbox, run, "past the limit of 64 MB");
}

#[test]
fn check_ends_on_source_that_makes_its_search_for_slips_long() {
    let long_name = format!("f(1, '{}')", "a".repeat(500_000));
    for calls in [
        "events.on('hit',f)".repeat(55_000),
        numbered("f(1,'n#')name='q#zzzz'", 30_000),
        long_name + &"name='qq'".repeat(50_000),
    ] {
        let sandbox = mission(&format!("if false then {calls} end"));
        sandbox.run_capped(MEGABYTES, "check m --slot 1=idle --until t1").expect(0);
    }
}

/// Runs one test of a mission, and gives its line of JSON.
fn tested(script: &str, body: &str) -> Value {
    let sandbox = mission(script);
    sandbox.write("m/test.lua", format!("test('a', function(t)\n{body}\nend)"));
    let ran = sandbox.run_capped(4 * MEGABYTES, "test m --json");
    ran.lines().first().cloned().unwrap_or_else(|| panic!("{body}: {}", ran.err))
}

/// Spends 492 million instructions at once, since comparing strings is charged by their length.
const SPEND: &str = "local s = ('a'):rep(1e7) for _ = 1, 6300 do local _ = s == s end";

#[test]
fn a_test_is_stopped_at_its_limit_on_instructions_wherever_it_spends_them() {
    assert_eq!(tested("", SPEND)["failure"], Value::Null);
    for body in [
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')",
        "string.rep('', 1e18)",
        "t.start() while true do world.rules('mortar') end",
        "while true do t.equal(1, 1) end",
    ] {
        let failure = &tested("", &format!("{SPEND} {body}"))["failure"];
        assert_eq!(
            failure, "m/test.lua:2: over the limit of 500 million instructions; look for an endless loop",
            "{body}"
        );
    }
}

#[test]
fn a_test_is_not_charged_for_its_battles_scripts() {
    let script = "local s = ('a'):rep(1e7) function on_tick() for _ = 1, 50 do local _ = s == s end end";
    assert_eq!(tested(script, &format!("{SPEND} t.start():run(1)"))["failure"], Value::Null);
}

#[test]
fn each_other_limit_on_a_test() {
    let hoard = "local s, all = ('x'):rep(1 << 20), {} for i = 1, # do all[i] = s .. i end for _ = 1, 5000 do end";
    let (lines, bytes) =
        ("function on_tick() for _ = 1, 1000 do log() end end", "function on_tick() log(('x'):rep(1 << 17)) end");
    for (script, body, most, words) in [
        ("", hoard, 254, "over the memory limit of 256 MB"),
        ("", "for _ = 1, # do t.start() end", 100, "past the limit of 100 battles"),
        (lines, "t.start():run('t#')", 200, "past the limit of 200000 lines"),
        (bytes, "t.start():run('t#')", 512, "or 64 MB"),
    ] {
        let [at, past] = [most, most + 1].map(|count| body.replace('#', &count.to_string()));
        let failure = tested(script, &format!("{at} error('there')"))["failure"].clone();
        assert_eq!(failure, "m/test.lua:2: there", "{body}");
        let failure = tested(script, &past)["failure"].to_string();
        assert!(failure.contains("m/test.lua:2: ") && failure.contains(words), "{body}: {failure}");
    }
    assert_eq!(tested("", "for i = 1, 1001 do print(i) end")["output"].as_array().unwrap().len(), 1_000);
    assert_eq!(tested("", "print(('x'):rep(2001))")["output"][0], "x".repeat(2_000));
}

#[test]
fn tests_are_found_four_folders_down_and_no_further() {
    let sandbox = Sandbox::new();
    sandbox.write("a/1/2/3/4/5/test.lua", "test('deep', function() end)");
    sandbox.refused("test a", "a has no test.lua, nor has any folder up to 4 below it");
    assert_eq!(sandbox.json("test a/1")["passed"], 1);
}

#[test]
fn rerun_lists_at_most_a_thousand_refused_orders_and_new_lines() {
    let sandbox = mission("function on_start() mission.spawn(1, 'mortar', { -45, 0 }, 'gun') end");
    let order = |tick| {
        format!(r#"{{"tick": {tick}, "slot": 1, "order": {{"kind": "group", "weapon": [-4500, 0], "group": 1}}}}"#)
    };
    sandbox.write("o.jsonl", Vec::from_iter((0..1_001).map(|index| order(2 + index / 8))).join("\n"));
    sandbox.ok("run m --orders o.jsonl --until 3 --out a.replay");
    sandbox.write("m/mission.lua", "function on_tick() mission.lock(1, 'group') for _ = 1, 6 do log() end end");
    let found = sandbox.json("rerun a.replay --at t1 --mission m");
    assert_eq!(["refused", "logged"].map(|list| found[list].as_array().unwrap().len()), [1_000; 2]);
}

#[test]
fn a_long_log_is_exported_in_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.write("chatter.lua", "function on_tick(tick) for i = 1, 100 do log('unit', i, tick) end end");
    sandbox.ok("run sandbox --script chatter.lua --until 40 --out a.replay");
    sandbox.run_capped(100, "export a.replay --out a").expect(0);
    assert!(sandbox.read("a/log.jsonl").split(|&byte| byte == b'\n').count() > 240_000);
}
