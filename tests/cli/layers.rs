//! The rules of docs/architecture.md that a compiler cannot hold.

use std::path::{Path, PathBuf};

const LAYERS: [&str; 9] = ["sim", "content", "script", "battle", "record", "tools", "net", "view", "cli"];

/// Each line of code in a layer with its place, leaving out comments and tests.
fn code(layer: &str) -> Vec<(String, String)> {
    let (mut paths, mut lines): (Vec<PathBuf>, _) =
        (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)], Vec::new());
    while let Some(path) = paths.pop() {
        if path.file_stem().unwrap() == "tests" {
            continue;
        } else if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let numbered = text.lines().zip(1..).filter(|(line, _)| !line.trim_start().starts_with("//"));
            lines.extend(numbered.map(|(line, number)| (format!("{}:{number}", path.display()), line.to_owned())));
        }
    }
    assert!(!lines.is_empty(), "{layer} has no code");
    lines
}

fn assert_never_mentions(layer: &str, forbidden: &[String]) {
    for (place, line) in code(layer) {
        assert!(!forbidden.iter().any(|words| line.contains(words)), "{place}: {line}");
    }
}

#[test]
fn a_layer_imports_only_those_before_it() {
    for (place, layer) in LAYERS.iter().enumerate() {
        let later = LAYERS[place + 1..].iter().map(|later| format!("crate::{later}"));
        assert_never_mentions(layer, &later.chain(["crate::{".into()]).collect::<Vec<_>>());
    }
}

#[test]
fn the_world_uses_nothing_that_differs_between_machines() {
    let inexact = [
        "sin", "cos", "tan", "sin_cos", "asin", "acos", "atan", "atan2", "exp", "ln", "powf", "powi", "hypot",
        "mul_add", "to_angle",
    ];
    let outside =
        ["HashMap", "HashSet", "mlua", "macroquad", "std::fs", "std::time", "std::thread", "std::env", "from_angle"];
    let forbidden: Vec<String> =
        inexact.iter().map(|name| format!(".{name}(")).chain(outside.map(String::from)).collect();
    assert_never_mentions("sim", &forbidden);
}
