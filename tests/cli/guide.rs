//! Follows each guide in an empty folder.
//!
//! A block with `file=PATH` is written there, or applied there if it is a `diff`. Each command of a `console` block is
//! run, and must print the lines that follow it, in order.

use serde_json::json;

use crate::debugging::{Editor, launch_named};
use crate::sandbox::Sandbox;

const GUIDE: &str = include_str!("../../docs/guide.md");

#[test]
fn every_example_in_the_guide_does_what_it_shows() {
    assert!(follow(GUIDE, &Sandbox::new()) >= 9);
}

#[test]
fn the_debugger_finds_the_bug_of_the_guide_backwards_as_it_says() {
    let (sandbox, (before, steps)) = (Sandbox::new(), GUIDE.split_once("\n1. Start \"").unwrap());
    follow(before, &sandbox);
    let mut editor = Editor::start(sandbox.command("debug"));
    let end = editor.launch(launch_named(&sandbox, "pump", steps.split('"').next().unwrap()));
    assert_eq!(end["description"], "End of the record at 0:32 (t1920)");
    assert!(editor.printed().contains("expected \"done\", got \"open\""));

    let data = editor.reference(&["Globals", "data"]);
    let id = editor.ok("dataBreakpointInfo", json!({ "variablesReference": data, "name": "pumping" }))["dataId"].take();
    editor.ok("setDataBreakpoints", json!({ "breakpoints": [{ "dataId": id }] }));
    let stop = editor.go("reverseContinue");
    let event = editor.variables(&["Locals", "event"]);
    let field = |key: &str| format!("{key} = {}", event[key].as_str().unwrap());
    for seen in [editor.place(), stop["text"].as_str().unwrap().into(), field("what"), field("cause")] {
        assert!(steps.contains(&format!("`{seen}`")), "the guide does not show {seen}");
    }
}

#[test]
fn every_example_in_the_modding_guide_does_what_it_shows() {
    assert!(follow(include_str!("../../docs/modding.md"), &Sandbox::new()) >= 8);
}

/// Returns how many commands it ran.
fn follow(guide: &str, sandbox: &Sandbox) -> usize {
    let mut commands = 0;
    for block in guide.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        match heading.split_once(" file=") {
            Some(("diff", path)) => patch(sandbox, path, body),
            Some((_, path)) => sandbox.write(path, body),
            None if heading == "console" => {
                commands += body.split("$ redoubt ").skip(1).map(|example| run(sandbox, example)).count();
            }
            // These open a window.
            None => assert!(heading == "sh" && ["play", "continue"].contains(&body.split(' ').nth(1).unwrap())),
        }
    }
    commands
}

fn patch(sandbox: &Sandbox, path: &str, diff: &str) {
    let side = |sign| diff.lines().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n");
    let text = String::from_utf8(sandbox.read(path)).unwrap();
    assert!(text.contains(&side('-')), "{path} does not have {:?}", side('-'));
    sandbox.write(path, text.replace(&side('-'), &side('+')));
}

fn run(sandbox: &Sandbox, example: &str) {
    let (arguments, shown) = example.split_once('\n').unwrap();
    let ran = sandbox.run(arguments).expect(shown.contains("FAILED").into());
    assert_eq!(ran.err, "", "`{arguments}` warned");
    let out = ran.out.replace('\\', "/");
    let mut printed = out.lines();
    for line in shown.lines() {
        assert!(printed.any(|printed| printed.contains(line)), "`{arguments}` did not print {line:?}, but:\n{out}");
    }
}
