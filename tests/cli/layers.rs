//! The rules of docs/architecture.md that a compiler cannot hold.

use std::path::{Path, PathBuf};

/// A file of source that is no test, without its comments.
struct Source {
    path: PathBuf,
    /// From the crate's root, such as `view`, `play`, `hud`.
    module: Vec<String>,
    code: String,
}

fn sources(folder: &str) -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut paths = vec![root.join(folder)];
    let mut sources = Vec::new();
    while let Some(path) = paths.pop() {
        if path.file_stem().unwrap() == "tests" {
            continue;
        } else if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            let inner = path.strip_prefix(&root).unwrap().with_extension("");
            let module =
                inner.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect();
            sources.push(Source { path, module, code });
        }
    }
    assert!(!sources.is_empty(), "{folder} has no code");
    sources
}

/// Every path in some code that begins with `crate` or `super`, from the crate's root, with `{..}` spelt out.
fn paths_in(code: &str, module: &[String]) -> Vec<Vec<String>> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut paths = Vec::new();
    let mut path: Vec<String> = Vec::new();
    let mut groups: Vec<Vec<String>> = Vec::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let length =
            if is_word(first) { rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let (token, after) = rest.split_at(length);
        rest = after;
        if let Some(inside) = rest.strip_prefix("::").filter(|_| is_word(first)) {
            path.push(token.into());
            rest = inside;
        } else if token == "{" && !path.is_empty() {
            groups.push(path.clone());
        } else if !first.is_whitespace() {
            if is_word(first) {
                path.push(token.into());
                paths.push(path);
            } else if token == "}" {
                groups.pop();
            }
            path = groups.last().cloned().unwrap_or_default();
        }
    }
    let from_root = |path: Vec<String>| {
        let ups = path.iter().take_while(|part| *part == "super").count();
        match path[0].as_str() {
            "crate" => Some(path[1..].to_vec()),
            "super" => Some([&module[..module.len().saturating_sub(ups)], &path[ups..]].concat()),
            _ => None,
        }
    };
    paths.into_iter().filter_map(from_root).collect()
}

/// Each import by a child of `parent` from one that is declared after it. A name that `parent` exports counts as
/// the child's that it comes from.
fn back_edges(parent: &[&str], sources: &[Source]) -> Vec<String> {
    let depth = parent.len();
    let declaring = sources.iter().find(|source| source.module == parent || source.module == ["lib"]).unwrap();
    let declared = |line| Some(str::trim_start_matches(line, "pub ").strip_prefix("mod ")?.trim_end_matches(';'));
    let layers: Vec<&str> = declaring.code.lines().filter_map(declared).collect();
    let exported = paths_in(&declaring.code.replace("pub use ", "use crate::"), &[]);
    let place = |path: &[String]| {
        let name = path.get(depth).filter(|_| path[..depth] == *parent)?;
        let origin = exported.iter().find(|export| export.last() == Some(name)).map_or(name, |export| &export[0]);
        layers.iter().position(|layer| layer == name).or(layers.iter().position(|layer| layer == origin))
    };
    let mut edges = Vec::new();
    for source in sources {
        let Some(own) = place(&source.module).filter(|_| source.module != ["main"]) else { continue };
        for path in paths_in(&source.code, &source.module) {
            if place(&path).is_some_and(|other| other > own) {
                edges.push(format!("{} uses {}", source.path.display(), path.join("::")));
            }
        }
    }
    edges
}

#[test]
fn a_layer_imports_only_those_before_it() {
    assert_eq!(back_edges(&[], &sources("")), [""; 0]);
    assert_eq!(back_edges(&["view"], &sources("view")), [""; 0]);
}

#[test]
fn a_back_edge_is_found_however_it_is_written() {
    let imports = [
        "use crate::view::play::BattleScreen;",
        "use crate::view::{\n    paint::{Gpu, Painter},\n    viewer::Viewer,\n};",
        "use super::super::{Go, paint};",
        "fn f() { crate::{view::menu::Menu}; }",
    ];
    for code in imports {
        let mut sources = sources("view");
        sources.push(Source {
            path: "x.rs".into(),
            module: ["view", "ui", "x"].map(String::from).into(),
            code: code.into(),
        });
        assert_eq!(back_edges(&["view"], &sources).len(), 1, "{code}");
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
    for Source { path, code, .. } in sources("sim") {
        assert_eq!(forbidden.iter().find(|words| code.contains(*words)), None, "{}", path.display());
    }
}

#[test]
fn what_a_browser_runs_starts_no_thread_and_waits_on_no_channel() {
    let desktop_only = ["tasks", "net", "bench", "cli", "debug/adapter", "view/drops/x11", "view/sound/alsa"];
    let calls = ["thread::spawn", "thread::Builder", "thread::scope", ".recv()", ".recv_timeout("];
    for Source { path, module, code } in sources("") {
        if !desktop_only.iter().any(|exempt| module.join("/").starts_with(exempt)) {
            assert_eq!(calls.iter().find(|call| code.contains(*call)), None, "{}", path.display());
        }
    }
}

#[test]
fn only_one_layer_writes_or_removes_a_file() {
    // These write only in temporary folders of their own, or for a test or the kernel.
    let exempt = ["files", "bench", "view/film/mp4", "view/app/probe"];
    let calls =
        ["fs::write", "fs::remove_", "fs::rename", "fs::copy", "fs::create_dir", "File::create", "File::options"];
    for Source { path, module, code } in sources("") {
        if !exempt.iter().any(|exempt| module.join("/").starts_with(exempt)) {
            assert_eq!(calls.iter().find(|call| code.contains(*call)), None, "{}", path.display());
        }
    }
}
