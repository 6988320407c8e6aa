//! What the debugger stops for.

use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::sources::Source;
use crate::script::watch::Address;

#[derive(Default)]
pub struct Breakpoints {
    pub all: Vec<Breakpoint>,
    /// An error that stops its script.
    pub on_failure: bool,
    /// One that is caught, too.
    pub on_any_error: bool,
}

pub struct Breakpoint {
    pub id: u64,
    pub trigger: Trigger,
    pub condition: Option<String>,
    pub hits: Option<Hits>,
    /// With one, it prints that and does not stop. Each `{expression}` in it is replaced by its value.
    pub message: Option<String>,
    /// If it has `hits`: how many there were before each tick, from the record's first, as far as is known.
    pub counts: Vec<u64>,
}

pub enum Trigger {
    /// A line of each version of one file.
    Lines(Vec<(Arc<Source>, u32)>),
    /// Of a variable of that script.
    Change(String, Address),
}

/// Which hits stop, counted from the start of the record, so that a number names one moment from either side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hits {
    Between(u64, u64),
    Every(u64),
}

impl Breakpoint {
    pub fn new(id: u64, trigger: Trigger) -> Self {
        Self { id, trigger, condition: None, hits: None, message: None, counts: vec![0] }
    }
}

impl Hits {
    pub fn includes(self, hit: u64) -> bool {
        match self {
            Self::Between(first, last) => (first..=last).contains(&hit),
            Self::Every(step) => hit.is_multiple_of(step),
        }
    }
}

impl FromStr for Hits {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (sign, digits) = text.split_at(text.find(|letter: char| letter.is_ascii_digit()).unwrap_or(0));
        let hits = digits.trim().parse().ok().and_then(|number: u64| match sign.trim() {
            "" | "=" | "==" => Some(Self::Between(number, number)),
            ">=" => Some(Self::Between(number, u64::MAX)),
            ">" => Some(Self::Between(number.saturating_add(1), u64::MAX)),
            "<=" => Some(Self::Between(1, number)),
            "<" => Some(Self::Between(1, number.saturating_sub(1))),
            "%" if number > 0 => Some(Self::Every(number)),
            _ => None,
        });
        hits.with_context(|| format!("{text:?} is not a hit count; write 5, >5, >=5, <5, <=5 or %5"))
    }
}

/// A log message with its expressions filled in. `word` gives the value of one.
pub fn fill_in(message: &str, mut word: impl FnMut(&str) -> String) -> String {
    let (mut text, mut depth, mut start) = (String::new(), 0, 0);
    for (place, letter) in message.char_indices() {
        match (letter, depth) {
            ('{', 0) => (depth, start) = (1, place),
            ('{', _) => depth += 1,
            ('}', 1) => {
                text += &word(&message[start + 1..place]);
                depth = 0;
            }
            ('}', 2..) => depth -= 1,
            (_, 0) => text.push(letter),
            _ => {}
        }
    }
    if depth > 0 { text + &message[start..] } else { text }
}
