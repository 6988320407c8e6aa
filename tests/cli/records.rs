//! Recording, seeking and continuing, each step in a process of its own.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

pub const COUNTER: &str = r#"
local step = 1
function on_start()
  data.count = 0
  log("started", 1, true)
  timer.every(1, function()
    data.count = data.count + step
    log("count", data.count)
  end)
end
"#;

pub const ORDERS: &str = r#"{"tick": 60, "slot": 1, "order": {"kind": "build", "material": "timber", "from": [-2400, 0], "to": [-2400, 150]}}
{"time": "0:05", "slot": 1, "order": {"kind": "build", "material": "timber", "from": [-2200, 0], "to": [-2400, 150]}}
"#;

/// Quick, and free of the shipped AI. Add `--until`.
pub const QUIET: &str = "run --slot 1=human --slot 2=idle --script counter.lua --orders orders.jsonl";

/// With the files that `QUIET` needs, and 25 seconds of it as `a.replay`.
pub fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("counter.lua", COUNTER);
    sandbox.write("orders.jsonl", ORDERS);
    sandbox.ok(&format!("{QUIET} --until 25 --out a.replay"));
    sandbox
}

#[test]
fn a_duel_ends_with_a_winner_verifies_and_ends_the_same_after_a_save() {
    let sandbox = Sandbox::new();
    let duel = "run duel --slot 1=hard --slot 2=easy --seed 1";
    let summary = sandbox.json(&format!("{duel} --out a.replay"));
    assert_eq!((&summary["kind"], &summary["outcome"]), (&json!("summary"), &json!("win")));
    let info = sandbox.json("info a.replay");
    assert_eq!((&info["tick"], &info["winner"], &info["seed"]), (&summary["tick"], &summary["winner"], &json!("1")));
    assert_eq!(sandbox.json("verify a.replay")["ok"], true);
    assert_eq!(sandbox.json("state a.replay --at end")["hash"], summary["hash"]);
    assert_eq!(sandbox.json(&format!("{duel} --until t6123 --out save.replay"))["outcome"], "unfinished");
    assert_eq!(sandbox.json("run --from save.replay"), summary);
    assert!(!sandbox.path("home").exists(), "a headless command wrote to the data folder");
}

#[test]
fn state_gives_the_hash_that_run_gives_even_on_the_tick_of_an_order() {
    let sandbox = recorded();
    for at in ["0", "t60", "t61", "0:10", "17.5"] {
        let hash = &sandbox.json(&format!("state a.replay --at {at}"))["hash"];
        assert_eq!(&sandbox.json(&format!("{QUIET} --until {at}"))["hash"], hash, "at {at}");
        assert_eq!(&sandbox.json(&format!("run --from a.replay --at {at} --until {at}"))["hash"], hash, "at {at}");
    }
    assert_eq!(sandbox.json("state a.replay --at 7 --path scripts.counter.data"), json!({"count": 7}));
    assert_eq!(sandbox.json("info a.replay")["keyframes"], json!([0, 600, 1200]));
}

#[test]
fn continuing_with_the_same_orders_gives_each_once() {
    let sandbox = recorded();
    let straight = sandbox.json("state a.replay --at 8")["hash"].clone();
    sandbox.ok(&format!("{QUIET} --until 5 --out save.replay"));
    for from in ["save.replay", "a.replay --at 5", "a.replay --at 2"] {
        assert_eq!(sandbox.json(&format!("run --from {from} --orders orders.jsonl --until 8"))["hash"], straight);
    }
}

#[test]
fn a_take_over_is_in_the_new_record_and_the_old_one_is_untouched() {
    let sandbox = recorded();
    let before = sandbox.read("a.replay");
    sandbox.ok("run --from a.replay --at 12 --slot 2=easy --until 15 --out b.replay");
    assert_eq!(sandbox.read("a.replay"), before);
    let players = &sandbox.json("info b.replay")["players"];
    assert_eq!((&players[0]["name"], &players[1]["name"]), (&json!("normal"), &json!("easy")));
    assert_eq!(sandbox.json("state b.replay --at 12"), sandbox.json("state a.replay --at 12"));
    assert!(sandbox.json("state b.replay --at 13")["scripts"]["ai2"].is_object());
    sandbox.ok("verify b.replay");
}

#[test]
fn a_record_plays_with_the_scripts_it_was_recorded_with() {
    let sandbox = recorded();
    sandbox.write("counter.lua", COUNTER.replace("step = 1", "step = 100"));
    sandbox.ok("run --from a.replay --until 27 --out b.replay");
    assert_eq!(sandbox.json("state b.replay --at end --path scripts.counter.data.count"), 27);
}

#[test]
fn log_repeats_what_run_printed_and_filters_it() {
    let sandbox = recorded();
    let mut printed = sandbox.ok(&format!("{QUIET} --until 25 --json")).lines();
    printed.pop();
    let log = |flags: &str| sandbox.ok(&format!("log a.replay --json {flags}")).lines();
    assert_eq!(log(""), printed);
    assert_eq!(
        printed[0],
        json!({"tick": 0, "source": "counter", "kind": "log", "slot": null, "text": "started 1 true"})
    );
    let ticks = |flags| log(flags).iter().map(|line| line["tick"].as_u64().unwrap()).collect::<Vec<_>>();
    assert_eq!(ticks("--kind log --from 3 --to 0:05"), [180, 240, 300]);
    assert_eq!(ticks("--kind log --around 22"), Vec::from_iter((2..=25).map(|second| second * 60)));
    assert_eq!(ticks("--kind started --slot 1"), [60, 300]);
    assert_eq!(ticks("--slot 2"), [0; 0]);
    assert!(log("--kind built")[0]["text"].as_str().unwrap().contains("timber"));
}

#[test]
fn trace_gives_each_tick_on_which_a_value_changed() {
    let sandbox = recorded();
    let changes = [(90, 1), (120, 2), (180, 3)].map(|(tick, value)| json!({"tick": tick, "value": value}));
    for path in ["scripts.counter.data.count", "counter.data.count"] {
        assert_eq!(sandbox.ok(&format!("trace a.replay --path {path} --from 1.5 --to 3 --json")).lines(), changes);
    }
    assert_eq!(sandbox.ok("trace a.replay --path world.tick --to t4 --json").lines().len(), 5);
    sandbox.refused("trace a.replay --path scripts.counter.data.cuont --to 1", "did you mean \"count\"");
}

#[test]
fn trace_sees_a_zero_change_its_sign() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "zero.lua",
        "function on_start() data.list = { 0.0 } end
        function on_tick(tick) if tick % 20 == 0 then data.list[1] = -data.list[1] end end",
    );
    sandbox.ok("run --slot 1=idle --slot 2=idle --script zero.lua --until t50 --out a.replay");
    let traced = |path: &str| {
        let changes = sandbox.ok(&format!("trace a.replay --path {path} --json")).lines();
        Vec::from_iter(changes.iter().map(|change| format!("t{} {}", change["tick"], change["value"])))
    };
    assert_eq!(traced("data.list[1]"), ["t0 0.0", "t20 -0.0", "t40 0.0"]);
    assert_eq!(traced("scripts.zero.data.list"), ["t0 [0.0]", "t20 [-0.0]", "t40 [0.0]"]);
}

#[test]
fn a_script_error_is_status_1_and_the_record_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.lua", "function on_tick(tick)\n  if tick == 30 then error('\\27[2Jboom') end\nend");
    let ran = sandbox.run("run --slot 1=idle --slot 2=idle --script bad.lua --until 2 --out a.replay").expect(1);
    assert!(ran.out.contains("bad.lua:2") && ran.out.contains("boom") && !ran.out.contains('\x1b'), "{}", ran.out);
    assert_eq!(sandbox.json("log a.replay --kind error")["tick"], 30);
    assert_eq!(sandbox.json("verify a.replay")["tick"], 120);
}

#[test]
fn a_kill_at_any_moment_loses_two_seconds_at_most() {
    let sandbox = recorded();
    for lines_read in [9, 14, 37, 80] {
        let mut command = sandbox.command(&format!("{QUIET} --until 9:00:00 --out killed.replay --json"));
        let mut game = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(game.stdout.take().unwrap()).lines().map(Result::unwrap);
        let last_read = lines.nth(lines_read);
        game.kill().unwrap();
        game.wait().unwrap();
        let last: Value = serde_json::from_str(&lines.last().or(last_read).unwrap()).unwrap();
        let info = sandbox.run("info killed.replay --json").expect(0);
        assert!(info.err.contains("cut short"), "{}", info.err);
        let end = info.lines()[0]["tick"].as_u64().unwrap();
        assert!(end + 120 >= last["tick"].as_u64().unwrap(), "it reached {last} and kept {end}");
        let until = format!("--orders orders.jsonl --until t{}", end + 30);
        let straight = sandbox.json(&format!("run --slot 1=human --slot 2=idle --script counter.lua {until}"));
        assert_eq!(sandbox.json(&format!("run --from killed.replay {until}")), straight);
    }
    assert!(sandbox.run("verify killed.replay").expect(1).out.contains("cut short"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_warns_and_the_battle_goes_on_and_no_earlier_save_is_harmed() {
    let sandbox = recorded();
    let earlier = sandbox.read("a.replay");
    // No file may grow past `bytes`, just as when the disk is full.
    let with_room = |bytes: usize, arguments: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" {arguments}", bytes / 512);
        Ran::from(sandbox.program("sh").args(["-c", &script, crate::sandbox::REDOUBT]).output().unwrap()).expect(2)
    };
    let ran = with_room(512, &format!("{QUIET} --until 25 --out a.replay"));
    assert!(ran.err.contains("warning: cannot write") && ran.out.contains("count 25"), "{ran:?}");
    sandbox.write("b.replay", &earlier);
    with_room(512, "compact b.replay --out a.replay");
    with_room(512, "mark a.replay --at 1");
    assert_eq!(sandbox.read("a.replay"), earlier);
    with_room(earlier.len(), &format!("{QUIET} --until 10:00 --out c.replay"));
    assert!(sandbox.json("info c.replay")["tick"].as_u64().unwrap() >= 600);
}

#[test]
fn a_closed_pipe_is_no_error_and_the_record_is_still_finished() {
    let sandbox = recorded();
    for arguments in [&format!("{QUIET} --until 30 --out b.replay"), "log a.replay", "state a.replay", "info a.replay"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Ran::from(sandbox.command(arguments).stdout(writer).output().unwrap()).expect(0).err, "");
    }
    assert_eq!(sandbox.json("verify b.replay")["tick"], 1800);
}
