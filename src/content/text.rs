//! Text as people write it: small files in any encoding, their numbers, and the name that they meant.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::API_VERSION;
use crate::files;

/// The size of one script, plan or mission.toml.
pub const FILE_BYTES: usize = 1 << 20;
/// A file that the game keeps for itself under a fixed name, such as settings.toml. It may have been edited by hand.
pub const SETTINGS_KIND: files::Kind = files::Kind { name: "text", begins: |start| !decode(start).contains('\0') };
const SLUG_CHARS: usize = 48;
const LISTED_NAMES: usize = 64;

/// UTF-8, unless a byte-order mark says UTF-16.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Reads a file of at most [`FILE_BYTES`].
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_within(path, FILE_BYTES)
}

pub fn read_within(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let cannot = || format!("cannot read {}", path.display());
    let metadata = path.metadata().with_context(cannot)?;
    ensure!(!metadata.is_dir(), "{} is a folder; name a file in it", path.display());
    ensure!(metadata.is_file(), "{} is not a plain file", path.display());
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).with_context(cannot)?;
    file.take(limit as u64 + 1).read_to_end(&mut bytes).with_context(cannot)?;
    ensure!(bytes.len() <= limit, "{} is past the limit of {} MB a file", path.display(), limit >> 20);
    Ok(bytes)
}

/// Advice for a line with a character that a word processor or a web page puts in place of a plain one.
pub(super) fn look_alike(line: &str) -> Option<&'static str> {
    let quotes = line.contains(['“', '”', '‘', '’']).then_some(" (this line has curly quotes; use straight ones)");
    quotes.or(line.contains('\u{a0}').then_some(" (this line has a no-break space; retype it)"))
}

/// A value as a tree of JSON or TOML. It goes by way of text, so that an f32 keeps its own shortest digits.
pub fn as_written<Tree: DeserializeOwned>(value: &impl Serialize) -> serde_json::Result<Tree> {
    serde_json::from_str(&serde_json::to_string(value)?)
}

/// The words of any text, fit for a file's name: `Win, at last!` gives `win-at-last`.
pub fn slug(text: &str) -> String {
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase().chars().take(SLUG_CHARS).collect()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The name most like `wrong`, and whether it is near enough to be a slip of the hand.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, bool)> {
    let wrong: String = wrong.chars().take(100).flat_map(char::to_lowercase).collect();
    let distances = names.into_iter().map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name));
    let (distance, name) = distances.min_by_key(|(distance, _)| *distance)?;
    Some((name, distance <= 1 + wrong.len() / 4))
}

/// `there is no material "timbr"; did you mean "timber"?`, or else a list of those that there are.
/// A script can catch this text and keep it, so its wording is part of the Lua API.
pub fn unknown<'a>(sort: &str, wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    unknown_as_of(API_VERSION, sort, wrong, names)
}

/// The same, as a version of the Lua API words it.
pub fn unknown_as_of<'a>(api: u32, sort: &str, wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let (names, shown): (Vec<&str>, String) = (names.into_iter().collect(), wrong.chars().take(100).collect());
    let advice = match nearest(wrong, names.iter().copied()) {
        Some((name, true)) => format!("; did you mean {name:?}?"),
        Some((name, false)) if api <= 1 && names.len() > 16 => format!("; the nearest is {name:?}"),
        Some(_) if names.len() > LISTED_NAMES => {
            format!("; choose from {} and {} more", names[..LISTED_NAMES].join(", "), names.len() - LISTED_NAMES)
        }
        Some(_) => format!("; choose from {}", names.join(", ")),
        None => String::new(),
    };
    format!("there is no {sort} {shown:?}{advice}")
}

/// Turns serde's messages, such as ``unknown field `x`, expected `a` `` or `expected u8`, into an author's words.
pub fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split(' ').take(2).collect::<Vec<_>>().as_slice(), quoted.next()) {
        (["unknown", "field"], Some(wrong)) => unknown("key", wrong, quoted),
        (["unknown", "variant"], Some(wrong)) => unknown("choice", wrong, quoted),
        (["missing", "field"], Some(key)) => format!("the key {key:?} is missing"),
        _ => match message.rsplit_once(", expected ") {
            Some((found, wanted)) => format!("{found}, expected {}", plain_type(wanted)),
            None => message.into(),
        },
    }
    .replace('\n', "; ")
}

fn plain_type(rust_type: &str) -> &str {
    match rust_type {
        "u8" | "u16" | "i32" => "a small whole number",
        "u32" | "u64" => "a whole number, 0 or more",
        "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list",
        "variant identifier" => "a name",
        _ if rust_type == "a map" || rust_type.starts_with("struct ") => "a table",
        _ => rust_type,
    }
}
