//! Files that the first release wrote or accepted, and the JSON that it printed. Every later build must honour them.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;

use crate::goldens::in_repository;
use crate::sandbox::Sandbox;

const FIXTURES: &str = "tests/fixtures/release-1";

fn copy_into(sandbox: &Sandbox, folder: &Path, prefix: &str) {
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            copy_into(sandbox, &entry.path(), &format!("{name}/"));
        } else {
            sandbox.write(&name, fs::read(entry.path()).unwrap());
        }
    }
}

/// The fixtures, of which `home` is the data folder, with the golden records in `replays`.
fn first_release() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_into(&sandbox, &in_repository(FIXTURES), "");
    copy_into(&sandbox, &in_repository("replays"), "replays/");
    sandbox
}

fn old_lines(name: &str) -> Value {
    let text = fs::read_to_string(in_repository(&format!("{FIXTURES}/json/{name}.jsonl"))).unwrap();
    assert!(!text.is_empty(), "{name}.jsonl is empty");
    text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

/// Adds each path in a value with its type, as `[].winner: number`. The items of a list share one path.
fn add_paths(value: &Value, path: &str, paths: &mut BTreeSet<String>) {
    // A null says only that the key is there, as it does under any other type.
    paths.insert(path.to_owned());
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            for item in items {
                add_paths(item, &format!("{path}[]"), paths);
            }
            "list"
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                add_paths(field, &format!("{path}.{key}"), paths);
            }
            "object"
        }
    };
    paths.insert(format!("{path}: {kind}"));
}

#[track_caller]
fn assert_keeps_paths(old: &Value, new: &Value, what: &str) {
    let [old, new] = [old, new].map(|value| {
        let mut paths = BTreeSet::new();
        add_paths(value, "", &mut paths);
        paths
    });
    let lost: Vec<&String> = old.difference(&new).collect();
    assert!(lost.is_empty(), "{what} no longer has {lost:#?}");
}

/// `new` may have more keys than `old`, and other values under the keys that are `loose`.
#[track_caller]
pub fn assert_keeps_values(old: &Value, new: &Value, loose: &[&str], path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old.iter().filter(|(key, _)| !loose.contains(&key.as_str())) {
                let new = new.get(key).unwrap_or_else(|| panic!("{path} no longer has `{key}`"));
                assert_keeps_values(old, new, loose, &format!("{path}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps_values(old, new, loose, &format!("{path}[{}]", index + 1));
            }
            assert_eq!(old.len(), new.len(), "the length of {path}");
        }
        _ => assert_eq!(old, new, "{path}, in the first release and now"),
    }
}

/// Runs the commands of a table in order, in one folder. The head of commands.txt explains its columns.
fn assert_commands_keep_their_json(table: &str) {
    let sandbox = first_release();
    let table = String::from_utf8(sandbox.read(table)).unwrap();
    let rows: Vec<&str> = table.lines().filter(|line| !line.starts_with('#')).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let columns: Vec<&str> = row.split('|').map(str::trim).collect();
        let [name, status, loose, arguments] = columns[..] else { panic!("{row} has not four columns") };
        let ran = sandbox.run(&format!("{arguments} --json")).expect(status.parse().unwrap());
        let old = old_lines(name);
        let new = Value::from(ran.lines());
        let what = format!("`{arguments}`");
        assert_keeps_paths(&old, &new, &what);
        if loose != "*" {
            assert_keeps_values(&old, &new, &Vec::from_iter(loose.split_whitespace()), &what);
        }
    }
}

#[test]
fn each_command_still_prints_the_json_that_it_did() {
    assert_commands_keep_their_json("commands.txt");
}

#[test]
#[ignore = "plays many whole battles"]
fn each_slow_command_still_prints_the_json_that_it_did() {
    assert_commands_keep_their_json("slow-commands.txt");
}

#[test]
fn host_and_join_still_print_the_json_that_they_did() {
    let sandbox = Sandbox::new();
    let arguments = "host duel --slot 1=idle --slot 2=human --listen 127.0.0.1:0 --until 1 --headless --json";
    let mut host = sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let printed = BufReader::new(host.stdout.take().unwrap()).lines();
    let mut printed = printed.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let invite = printed.next().unwrap();
    let guest = sandbox.run(&format!("join {} --headless --json", invite["text"].as_str().unwrap_or_default()));
    if guest.status != Some(0) {
        // It would wait for its guest for ever.
        host.kill().unwrap();
    }
    let hosted: Value = [invite].into_iter().chain(printed).collect();
    host.wait().unwrap();

    assert_keeps_paths(&old_lines("join"), &guest.expect(0).lines().into(), "`join`");
    assert_keeps_paths(&old_lines("host"), &hosted, "`host`");
}

#[test]
fn an_old_plan_is_built() {
    let sandbox = first_release();
    let plan = String::from_utf8(sandbox.read("home/plans/tower.toml")).unwrap();
    sandbox.ok("check duel --slot 1=idle --slot 2=hard --plan 2=home/plans/tower.toml --until 5");

    // As a starting fort, it is there in full at once.
    sandbox.write("site/plans/tower.toml", &plan);
    sandbox.write("site/mission.toml", "[[slot]]\nplayer = \"idle\"\nplan = \"tower\"\n");
    sandbox.ok("run site --slot 2=idle --until 5 --out built.replay");
    let fort = sandbox.json("state built.replay --at end --path world.forts[1]");
    let original = sandbox.json("state replays/duel.replay --at 1:00 --path world.forts[2]");
    for pieces in ["joints", "struts", "devices"] {
        let [built, wanted] = [&fort, &original].map(|fort| fort[pieces].as_array().unwrap().len());
        assert_eq!(built, wanted, "{pieces}");
    }

    // An AI builds it as it can pay.
    sandbox.ok("run duel --slot 1=idle --slot 2=hard --plan 2=home/plans/tower.toml --until 1:30 --out ai.replay");
    let struts = sandbox.json("state ai.replay --at end --path world.forts[2].struts");
    assert!(struts.as_array().unwrap().len() > original["struts"].as_array().unwrap().len() / 2);
}

#[test]
fn old_missions_and_ais_pass_their_checks_and_tests() {
    let sandbox = first_release();
    for setup in ["starter-mission", "outpost", "duel --slot 1=idle --slot 2=starter-ai/ai.lua"] {
        assert_eq!(sandbox.json(&format!("check {setup} --until 40"))["ok"], true, "{setup}");
    }
    for folder in ["starter-mission", "starter-ai", "home/missions/outpost"] {
        let summary = sandbox.json(&format!("test {folder}"));
        assert_eq!((&summary["passed"], &summary["failed"]), (&2.into(), &0.into()), "{folder}");
    }
}

#[test]
fn an_ai_that_replaces_a_module_gets_the_others_of_that_modules_release() {
    for (folder, is_old) in [("editions/1/scripts/ai", true), ("scripts/ai", false)] {
        for module in ["aim", "catalog", "improvise"] {
            let sandbox = Sandbox::new();
            let source = fs::read(in_repository(&format!("{folder}/{module}.lua"))).unwrap();
            sandbox.write(&format!("rival/ai/{module}.lua"), source);
            let script = "require('ai.brain').play(require('ai.levels').hard)
                events.on('start', function() log(require('ai.levels').master and 'today' or 'first') end)";
            sandbox.write("rival/ai.lua", script);
            let log = sandbox.ok("run duel --slot 1=rival/ai.lua --slot 2=idle --until 40").out;
            assert!(log.contains(if is_old { "first" } else { "today" }), "{folder}/{module}: {log}");
            assert!(log.contains("slot 1's mine built"), "{folder}/{module}: {log}");
        }
    }
}

#[test]
fn an_old_library_keeps_its_budget_and_its_records() {
    let sandbox = first_release();
    let list = sandbox.json("list");
    assert_eq!(list["budget"]["limit"], 750_000_000);
    assert_eq!(list["records"].as_array().unwrap().len(), 2);
    sandbox.ok("verify quicksave latest");
}
