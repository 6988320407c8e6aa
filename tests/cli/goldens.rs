//! The golden records, which every later build must play to the same hashes.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::fixtures::assert_keeps_values;
use crate::sandbox::{Ran, Sandbox};

const WHAT_TO_DO: &str = "A golden record no longer plays as it was recorded, so players' records would not either. \
    Do not make it again. Undo the change, or keep the old behaviour for older records: \
    see docs/compatibility.md.";

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn assert_passes(ran: &Ran) {
    assert!(ran.status == Some(0) && ran.err.is_empty(), "{}{}\n{WHAT_TO_DO}", ran.out, ran.err);
}

#[test]
fn every_golden_record_verifies() {
    let files = in_repository("replays").read_dir().unwrap().map(|file| file.unwrap().path());
    let records: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "replay")).collect();
    let ran = Ran::from(Sandbox::new().command("verify --json").args(&records).output().unwrap());
    assert_passes(&ran);
    assert!(ran.lines().len() == records.len() && records.len() > 6);
}

#[test]
fn released_records_give_the_logs_that_they_gave() {
    let kinds = fs::read_to_string(in_repository("replays/sources/kinds.txt")).unwrap();
    let logs: Vec<_> = in_repository("replays/logs").read_dir().unwrap().map(Result::unwrap).collect();
    assert!(logs.len() > 20);
    for log in logs {
        let name = log.file_name().to_str().unwrap().replace(".jsonl.zst", ".replay");
        let record = in_repository("replays").join(&name);
        let sandbox = Sandbox::new();
        let ran = Ran::from(sandbox.command(&format!("log --json --kind {kinds}")).arg(record).output().unwrap());
        assert_passes(&ran);

        let text = zstd::decode_all(fs::File::open(log.path()).unwrap()).unwrap();
        let old: Vec<Value> = serde_json::Deserializer::from_slice(&text).into_iter().map(Result::unwrap).collect();
        let new = ran.lines();
        for (index, (old, new)) in old.iter().zip(&new).enumerate() {
            assert_keeps_values(old, new, &[], &format!("the log of {name}, line {}", index + 1));
        }
        assert_eq!(old.len(), new.len(), "lines in the log of {name}");
    }
}

/// An import plays the battle, and fails unless it goes as recorded.
#[test]
fn released_share_codes_start_their_battles_alike() {
    let codes: Vec<_> = in_repository("replays/codes").read_dir().unwrap().map(Result::unwrap).collect();
    assert!(codes.len() > 6);
    for code in codes {
        let sandbox = Sandbox::new();
        assert_passes(&Ran::from(sandbox.command("import --out a.replay").arg(code.path()).output().unwrap()));
    }
}

#[test]
fn an_old_save_goes_on_as_it_would_have_in_its_own_release() {
    let continuations = fs::read_to_string(in_repository("replays/continuations.txt")).unwrap();
    assert!(continuations.lines().count() > 2);
    for line in continuations.lines() {
        let (hash, arguments) = line.split_once(' ').unwrap();
        let (save, _) = arguments.split_once(' ').unwrap();
        let sandbox = Sandbox::new();
        sandbox.write(save, fs::read(in_repository("replays").join(save)).unwrap());
        let ran = sandbox.run(&format!("run --from {arguments} --out on.replay --json"));
        let summary = ran.lines().pop().expect(&ran.err);
        assert_eq!(summary["hash"], hash, "{arguments}: {WHAT_TO_DO}");
        assert_passes(&sandbox.run("verify on.replay"));
    }
}

#[test]
fn every_mission_has_a_golden_record() {
    let mods_of = |golden| Sandbox::new().json(&format!("info {}", in_repository(golden).display()))["mods"].take();
    let mods = ["replays/v2-mods.replay", "replays/v2-commanders.replay"].map(mods_of);
    for mission in in_repository("missions").read_dir().unwrap().map(Result::unwrap) {
        if mods
            .iter()
            .flat_map(|mods| mods.as_array().unwrap())
            .any(|added| added["name"].as_str() == mission.file_name().to_str())
        {
            continue;
        }
        let golden = in_repository(&format!("replays/mission-{}.replay", mission.file_name().display()));
        assert!(golden.exists() || !mission.path().join("mission.lua").exists(), "run replays/make to add {golden:?}");
    }
}

#[test]
fn the_golden_share_code_and_save_give_their_battles() {
    let sandbox = Sandbox::new();
    for name in ["share-code.txt", "continued.replay", "save.replay"] {
        sandbox.write(name, fs::read(in_repository("replays").join(name)).unwrap());
    }
    assert_passes(&sandbox.run("import share-code.txt --out shared.replay"));
    assert_passes(&sandbox.run("run --from save.replay --until 1:20 --out on.replay"));
    assert_passes(&sandbox.run("verify shared.replay on.replay"));
    let [shared, original] =
        ["shared", "continued"].map(|name| sandbox.json(&format!("state {name}.replay --at end --path hash")));
    assert_eq!(shared, original, "{WHAT_TO_DO}");
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let sandbox = Sandbox::new();
    let (help, completions) = (sandbox.ok("--help").out, sandbox.ok("completions bash").out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() > 20, "{help}");
    for command in commands {
        let help = sandbox.ok(&format!("{command} --help")).out;
        assert!(
            help.split_once("\nExample").is_some_and(|(_, examples)| examples.contains(&format!(" {command}"))),
            "{help}"
        );
        assert!(completions.contains(&format!("redoubt,{command})")), "{command}");
    }
}
