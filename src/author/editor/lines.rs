//! A text file's own bytes, line by line. toml_edit writes only UTF-8 with LF, and gathers dotted keys that were apart,
//! so what it changes is carried back into the lines as they were.

use std::collections::{HashMap, HashSet, VecDeque};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::content::text;

pub struct Lines {
    text: String,
    /// That of its byte-order mark, if it has one.
    marked: Option<&'static Encoding>,
}

impl Lines {
    pub fn of(bytes: &[u8]) -> Self {
        Self { text: text::decode(bytes), marked: Encoding::for_bom(bytes).map(|(encoding, _)| encoding) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The file with the change from `before` to `after`, where `before` is how toml_edit writes it unchanged.
    pub fn changed(&self, before: &str, after: &str) -> Vec<u8> {
        let says = |text: &str| text.replace("\r\n", "\n").parse::<toml::Table>().ok();
        let text = self.carried_back(before, after).filter(|text| says(text) == says(after));
        let text = text.unwrap_or_else(|| after.lines().flat_map(|line| [line, self.ending()]).collect());
        let marked = format!("\u{feff}{text}");
        match self.marked {
            None => text.into_bytes(),
            Some(encoding) if encoding == UTF_16LE => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Some(_) => marked.into_bytes(),
        }
    }

    /// That of most of its lines.
    fn ending(&self) -> &'static str {
        if 2 * self.text.matches("\r\n").count() > self.text.matches('\n').count() { "\r\n" } else { "\n" }
    }

    fn carried_back(&self, before: &str, after: &str) -> Option<String> {
        let (before, after) = (Vec::from_iter(before.lines()), Vec::from_iter(after.lines()));
        let own: Vec<&str> = self.text.split_inclusive('\n').collect();
        let places = places(&before, &Vec::from_iter(self.text.lines()))?;
        // What stands in place of each of its lines, after what comes before the first.
        let mut outcome: Vec<String> = [""].into_iter().chain(own.iter().copied()).map(String::from).collect();
        let remaining: HashSet<&str> = after.iter().copied().collect();
        let mut last = 0;
        for operation in capture_diff_slices(Algorithm::Myers, &before, &after) {
            let is_kept = operation.tag() == DiffTag::Equal;
            let mut added = after[operation.new_range()].iter().filter(|_| !is_kept);
            for line in operation.old_range() {
                last = places[line] + 1;
                // A comment above a key may be about more than that, so it outlasts the key.
                let is_orphan = before[line].trim_start().starts_with('#') && !remaining.contains(before[line]);
                if !is_kept && !is_orphan {
                    let ending = &own[places[line]][own[places[line]].trim_end_matches(['\r', '\n']).len()..];
                    outcome[last] = added.next().map(|line| format!("{line}{ending}")).unwrap_or_default();
                }
            }
            for line in added {
                if !outcome[last].is_empty() && !outcome[last].ends_with('\n') {
                    outcome[last] += self.ending();
                }
                outcome[last].extend([line, self.ending()]);
            }
        }
        Some(outcome.concat())
    }
}

/// Which of a file's `own` lines each of the `written` ones is. Those that were respelt pair off in order.
fn places(written: &[&str], own: &[&str]) -> Option<Vec<usize>> {
    let mut by_text: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (place, line) in own.iter().enumerate() {
        by_text.entry(line).or_default().push_back(place);
    }
    let found: Vec<Option<usize>> = written.iter().map(|line| by_text.get_mut(line)?.pop_front()).collect();
    let mut left: Vec<usize> = by_text.into_values().flatten().collect();
    left.sort_unstable();
    let mut left = left.into_iter();
    let places = found.into_iter().map(|place| place.or_else(|| left.next())).collect();
    left.next().map_or(places, |_| None)
}
