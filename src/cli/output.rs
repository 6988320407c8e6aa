//! Results to standard output; warnings, errors and progress to standard error. All printing goes through here,
//! so that a stranger's text never reaches a terminal as control codes and a closed pipe is no error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

pub use crate::record::size_text as size;

use super::Verdict;
use crate::sim::Tick;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// The `--json` flag of every headless command.
#[derive(clap::Args, Clone, Copy)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Format {
    /// One result, in whichever form was asked for.
    pub fn print(self, value: &impl Serialize, text: impl Display) -> Result<()> {
        if self.json { json(value) } else { say(text) }
    }
}

/// One or more lines of text.
pub fn say(text: impl Display) -> Result<()> {
    write_line(&plain(&text.to_string(), "\n"))
}

/// One line of JSON.
pub fn json(value: &impl Serialize) -> Result<()> {
    write_line(&escaped(serde_json::to_string(value)?))
}

/// JSON with the controls that it allows in a string spelt out too.
pub fn escaped(json: String) -> String {
    let is_raw = |c: char| c >= '\x7f' && (c.is_control() || turns_text(c) || matches!(c, '\u{2028}' | '\u{2029}'));
    if !json.contains(is_raw) {
        return json;
    }
    json.chars().map(|c| if is_raw(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() }).collect()
}

fn turns_text(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One word of a command that is suggested, as a shell needs it.
pub fn quoted(word: impl Display) -> String {
    let word = word.to_string();
    if cfg!(windows) {
        // To its shells a `\` is no escape.
        let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "\\/:._-=".contains(letter));
        return if is_plain { word } else { format!("\"{word}\"") };
    }
    shlex::try_quote(&word).map_or_else(|_| word.clone(), String::from)
}

fn write_line(line: &str) -> Result<()> {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        result => result.context("cannot write to standard output"),
    }
}

/// Whether the reader has gone, as `head` does. A command that only prints can then stop early.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

pub fn note(text: impl Display) {
    complain("note", text);
}

pub fn warn(text: impl Display) {
    complain("warning", text);
}

pub fn warn_each(texts: impl IntoIterator<Item: Display>) {
    for text in texts {
        warn(text);
    }
}

pub fn refuse(error: &anyhow::Error) -> Verdict {
    complain("error", format!("{error:#}"));
    #[cfg(windows)]
    super::console::show_if_unheard(&plain(&format!("{error:#}"), "\n"));
    Verdict::Refused
}

fn complain(level: &str, text: impl Display) {
    // With standard error gone too, there is nobody left to tell.
    let _ = writeln!(io::stderr().lock(), "{level}: {}", plain(text.to_string().trim_end(), "\n  "));
}

/// `text` with its control characters spelt out, and `newline` for each line break.
pub fn plain(text: &str, newline: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => out.push_str(newline),
            '\t' => out.push_str("  "),
            _ if turns_text(c) => out.extend(c.escape_unicode()),
            _ if c.is_control() => out.extend(c.escape_default()),
            _ => out.push(c),
        }
    }
    out
}

/// Rows with their columns lined up.
pub fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| plain(cell, " ")).collect()).collect();
    // A row's last cell is not padded, so it does not widen its column either.
    let width = |column: usize| {
        rows.iter().filter(|row| column + 1 < row.len()).map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(|at| width(at).min(80)).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<String> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A bar that shows only on a terminal, and goes when it is dropped.
pub fn progress(doing: &'static str, length: impl Into<u64>) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%").expect("the template is well formed");
    ProgressBar::new(length.into()).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}

/// Shows a bar for as long as a seek lasts. Give it to `Record::watch_seeks`.
pub fn seek_progress() -> impl Fn(Tick, Tick) + Send + Sync {
    let shown = Mutex::new(None);
    // The analysis and `verify` seek on other threads, under bars of their own.
    let command_thread = std::thread::current().id();
    move |played, length| {
        if std::thread::current().id() != command_thread {
            return;
        }
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.get_or_insert_with(|| progress("seeking", length)).set_position(played.into());
        shown.take_if(|_| played == length);
    }
}

/// `1 mark` or `2 marks`.
pub fn count(count: usize, noun: &str) -> String {
    let plural = if noun.ends_with("sh") { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { plural })
}
