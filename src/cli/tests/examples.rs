//! Every command line that the help or the manual shows is one that the program takes.

use std::path::Path;

use clap::{CommandFactory, Parser};

use crate::cli::Cli;

/// Says how many there were.
fn assert_lines_parse(text: &str) -> usize {
    let lines = text.lines().map(|line| line.trim_start_matches([' ', '$']));
    let lines = Vec::from_iter(lines.filter(|line| line.starts_with("redoubt ")));
    for line in &lines {
        let unquoted = Vec::from_iter(line.split('"').step_by(2)).join("TEXT");
        let words = unquoted.split_whitespace().take_while(|word| !["#", "<", ">", "|"].contains(word));
        if let Err(error) = Cli::try_parse_from(words) {
            panic!("{line}\n{error}");
        }
    }
    lines.len()
}

#[test]
fn every_example_in_the_help_parses() {
    for command in Cli::command().get_subcommands() {
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(assert_lines_parse(&examples) > 0, "{} has no example", command.get_name());
    }
}

#[test]
fn every_example_in_the_manual_parses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let texts = pages.chain([root.join("README.md")]).map(|page| std::fs::read_to_string(page).unwrap());
    assert!(texts.map(|text| assert_lines_parse(&text)).sum::<usize>() > 40);
}
