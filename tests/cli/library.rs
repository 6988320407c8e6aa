//! The commands that copy, share and keep records.

use serde_json::{Value, json};

use crate::records::recorded;
use crate::sandbox::Sandbox;

fn hash_at(sandbox: &Sandbox, file: &str, at: &str) -> Value {
    sandbox.json(&format!("state {file} --at {at}"))["hash"].clone()
}

#[test]
fn a_clip_a_compact_record_and_a_share_code_play_the_same() {
    let sandbox = recorded();
    sandbox.ok("mark a.replay --at 12 --text boom");
    sandbox.ok("clip a.replay --from m1-8 --to m1+60 --out clip.replay");
    sandbox.ok("compact clip.replay --out small.replay");
    let code = sandbox.ok("share a.replay").out;
    assert_eq!(code.lines().count(), 1);
    let (first, second) = code.split_at(100);
    sandbox.ok(&format!("import {first} {second} --out shared.replay"));
    sandbox.write("code.txt", format!("\u{feff}Try this:\r\n{first}\r\n{second}"));
    sandbox.ok("import code.txt --out filed.replay");
    for file in ["clip.replay", "small.replay", "shared.replay", "filed.replay"] {
        assert_eq!(hash_at(&sandbox, file, "m1"), hash_at(&sandbox, "a.replay", "12"), "{file}");
    }
    assert_eq!(sandbox.json("info small.replay")["keyframes"], json!([240]));
    assert_eq!(sandbox.json("info shared.replay")["keyframes"], json!([0, 600, 1200]));
    sandbox.ok("verify clip.replay small.replay shared.replay");
}

#[test]
fn exported_orders_play_the_battle_again() {
    let sandbox = recorded();
    sandbox.ok("export a.replay --out a");
    sandbox.ok("export a.replay --out a");
    let end: Value = serde_json::from_slice(&sandbox.read("a/end.json")).unwrap();
    let again =
        sandbox.json("run --slot 1=human --slot 2=idle --script counter.lua --orders a/orders.jsonl --until 25");
    assert_eq!(again["hash"], end["hash"]);
    assert_eq!(sandbox.read("a/log.jsonl"), sandbox.ok("log a.replay --json").out.as_bytes());
    sandbox.refused("export a.replay --out .", "orders.jsonl is in the way");
}

#[test]
fn records_are_listed_named_kept_within_the_budget_and_removed() {
    let sandbox = recorded();
    assert!(sandbox.ok("list").out.contains("of a budget of 300.0 MB"));
    assert!(!sandbox.path("home").exists());
    for second in 1..=8 {
        sandbox.ok(&format!("clip a.replay --to {second} --out home/replays/automatic/battle{second}.replay"));
    }
    assert_eq!(sandbox.json("info latest")["tick"], 480);
    sandbox.ok("rename battle1 First/win");
    sandbox.ok("mark battle2 --at 1");
    assert_eq!(sandbox.json("tidy --budget 0")["removed"], json!(["battle3"]));
    sandbox.ok("mark battle2 --release m1");
    assert_eq!(sandbox.json("tidy")["removed"], json!(["battle2"]));
    sandbox.ok("remove latest");
    let list = sandbox.json("list");
    let names = list["records"].as_array().unwrap().iter().map(|record| record["name"].as_str().unwrap());
    assert!(names.eq(["battle7", "battle6", "battle5", "battle4", "First/win"]), "{list}");
    assert_eq!((&list["budget"]["limit"], &sandbox.json("info first/win")["tick"]), (&json!(0), &json!(60)));
    assert_eq!(sandbox.ok("list first").out.lines().count(), 3);
}
