//! Bad calls and bad input: status 2, one clear line, and nothing lost.

use crate::records::{ORDERS, QUIET, recorded};

#[test]
fn a_missing_empty_cut_off_or_foreign_file() {
    let sandbox = recorded();
    sandbox.write("empty.replay", "");
    sandbox.write("cut.replay", &sandbox.read("a.replay")[..200]);
    sandbox.write("folder/inside", "");
    let files = [
        ("missing.replay", "no such file"),
        ("empty.replay", "the file is empty"),
        ("cut.replay", "the record is cut off"),
        ("counter.lua", "not a Redoubt record"),
        ("folder", "not a plain file"),
    ];
    for command in ["info", "log", "state --at 0", "verify", "share", "compact --out b.replay", "run --from"] {
        for (file, cause) in files {
            sandbox.refused(&format!("{command} {file}"), &format!("{file}: {cause}"));
        }
    }
    let both = sandbox.run("verify missing.replay a.replay").expect(2);
    assert!(both.out.contains("a.replay: ok"));
}

#[test]
fn a_damaged_record_plays_with_a_warning_and_fails_verify() {
    let sandbox = recorded();
    let mut file = sandbox.read("a.replay");
    let offset = file.len() - 600;
    file[offset] ^= 0xff;
    sandbox.write("b.replay", file);
    let ran = sandbox.ok("state b.replay --at 22 --path hash");
    assert!(ran.err.starts_with("warning: b.replay: damaged at byte"), "{}", ran.err);
    assert_eq!(ran.out, sandbox.ok("state a.replay --at 22 --path hash").out);
    assert_eq!(sandbox.run("verify b.replay --json").expect(1).lines()[0]["ok"], false);
}

#[test]
fn a_bad_setup_or_time() {
    let sandbox = recorded();
    sandbox.write("broken.lua", "function on_tick(\n\nx = = 1");
    sandbox.refused("run dule --out b.replay", "duel");
    sandbox.refused("run --script broken.lua --out b.replay", "broken.lua:3");
    sandbox.refused("run --until m1 --out b.replay", "no marks");
    assert!(!sandbox.path("b.replay").exists());
    sandbox.refused("state a.replay --at 26", "runs from 0:00 (t0) to 0:25 (t1500)");
    sandbox.refused("log a.replay --from 9 --to 3", "is after --to");
    sandbox.refused("log a.replay --around m1", "no mark m1");
    sandbox.refused("run --from a.replay --until 3", "is before 0:25");
    sandbox.refused("import redoubt1:AAAA --out b.replay", "incomplete");
    for call in
        ["run --slot 9=easy", "run --slot 1", "run --at 5", "run duel --from a.replay", "state a.replay --at soon"]
    {
        assert_eq!(sandbox.run(call).expect(2).out, "");
    }
}

#[test]
fn no_command_overwrites_its_input_or_a_file_that_is_no_record() {
    let sandbox = recorded();
    let before = ["a.replay", "counter.lua", "orders.jsonl"].map(|name| (name, sandbox.read(name)));
    sandbox.write("folder/inside", "");
    for command in ["run --from", "clip", "compact"] {
        sandbox.refused(&format!("{command} a.replay --out folder/../a.replay"), "overwrite the input");
    }
    sandbox.refused(&format!("{QUIET} --out orders.jsonl"), "overwrite the input");
    for command in ["run", "host --headless --listen 127.0.0.1:0"] {
        let call = format!("{command} --slot 1=idle --slot 2=idle --until 1 --carry a.replay --out a.replay");
        sandbox.refused(&call, "overwrite the input");
    }
    sandbox.refused("compact a.replay --out counter.lua", "is not a record");
    sandbox.refused(&format!("{QUIET} --out folder"), "not a plain file");
    sandbox.refused(&format!("{QUIET} --out counter.lua/b.replay"), "cannot write");
    sandbox.refused("plan a.replay --slot 1 --out counter.lua", "is not a plan");
    (0..2).for_each(|_| drop(sandbox.ok("plan a.replay --slot 1 --out fort.toml")));
    sandbox.refused("remove counter.lua", "is not a record");
    assert!(before.iter().all(|(name, bytes)| sandbox.read(name) == *bytes));
}

#[test]
fn orders_are_read_as_people_save_them_and_mistakes_are_named_by_line() {
    let sandbox = recorded();
    let run = format!("{QUIET} --until 6");
    let clean = sandbox.json(&run);
    let backwards = ORDERS.lines().rev().collect::<Vec<_>>().join("\r\n \r\n");
    let utf16: Vec<u8> = format!("\u{feff}{backwards}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("orders.jsonl", utf16);
    assert_eq!(sandbox.json(&run), clean);
    let mistakes = [
        ("\"build\"", "\"biuld\"", r#"there is no choice "biuld"; did you mean "build"?"#),
        ("\"slot\": 1", "\"slot\": 1.5", "expected a small whole number"),
        ("\"slot\"", "\"sl\\not\"", r#"there is no key "sl\not""#),
        ("\"slot\": 1", "\"slot\": 2", "add --slot 2=human"),
        ("\"tick\": 60, ", "", "give either"),
        ("}}", "}", "each line is one object"),
    ];
    for (right, wrong, cause) in mistakes {
        sandbox.write("orders.jsonl", format!("\n{}", ORDERS.replacen(right, wrong, 1)));
        sandbox.refused(&run, "orders.jsonl:2: ");
        sandbox.refused(&run, cause);
    }
}

#[test]
fn a_file_of_orders_or_a_mark_past_its_limit() {
    let sandbox = recorded();
    std::fs::File::create(sandbox.path("orders.jsonl")).unwrap().set_len(64_000_001).unwrap();
    sandbox.refused(QUIET, "limit of 64 MB");
    sandbox.ok(&format!("mark a.replay --at 1 --text {}", "x".repeat(2_000)));
    sandbox.ok("verify a.replay");
    sandbox.refused(&format!("mark a.replay --at 1 --text {}", "x".repeat(2_001)), "2000 bytes");
}
