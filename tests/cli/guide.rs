//! Follows each guide in an empty folder.
//!
//! A block with `file=PATH` is written there, or applied there if it is a `diff`. Each command of a `console` block is
//! run, and must print the lines that follow it, in order.

use crate::sandbox::Sandbox;

#[test]
fn every_example_in_the_guide_does_what_it_shows() {
    assert!(follow(include_str!("../../docs/guide.md")) >= 9);
}

#[test]
fn every_example_in_the_modding_guide_does_what_it_shows() {
    assert!(follow(include_str!("../../docs/modding.md")) >= 8);
}

/// Returns how many commands it ran.
fn follow(guide: &str) -> usize {
    let (sandbox, mut commands) = (Sandbox::new(), 0);
    for block in guide.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        match heading.split_once(" file=") {
            Some(("diff", path)) => patch(&sandbox, path, body),
            Some((_, path)) => sandbox.write(path, body),
            None if heading == "console" => {
                commands += body.split("$ redoubt ").skip(1).map(|example| run(&sandbox, example)).count();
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
