//! A player's name for a record, to and from a file name that is safe on every system.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{EXTENSION, LATEST};
use crate::files::is_device_name;
use crate::record::limits::NAME_CHARS;

/// Path separators, what Windows forbids, and the escape itself.
const UNSAFE: &str = "/\\:*?\"<>|%";

/// `name.replay`, with each unsafe character as `%` and two hex digits.
pub(super) fn file_name(name: &str) -> Result<String> {
    let name = name.trim();
    ensure!(!name.is_empty(), "a record's name cannot be empty");
    ensure!(name.chars().count() <= NAME_CHARS, "a record's name is limited to {NAME_CHARS} characters");
    ensure!(!name.chars().any(char::is_control), "a record's name must be one line of plain text");
    ensure!(!name.eq_ignore_ascii_case(LATEST), "`{LATEST}` always means the newest record; choose another name");
    let starts_badly = name.starts_with('.') || is_device_name(name);
    let escape = |(index, c): (usize, char)| {
        let is_unsafe = UNSAFE.contains(c) || (index == 0 && starts_badly);
        if is_unsafe { format!("%{:02X}", c as u32) } else { c.to_string() }
    };
    Ok(format!("{}.{EXTENSION}", name.char_indices().map(escape).collect::<String>()))
}

pub(super) fn of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut parts = stem.split('%');
    let mut name = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let escaped = part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()).filter(u8::is_ascii_graphic);
        name.push(escaped.map_or('%', char::from));
        name.push_str(&part[if escaped.is_some() { 2 } else { 0 }..]);
    }
    name
}

/// A mission's name cut down to letters, digits and hyphens: it may come from a stranger's record.
pub(super) fn slug(mission: &str) -> String {
    let words: Vec<&str> =
        mission.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "battle".to_owned() } else { words.join("-").to_lowercase().chars().take(30).collect() }
}
