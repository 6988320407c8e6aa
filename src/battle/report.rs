//! What a battle has to tell: the world's events, and its scripts' words.

use serde::{Deserialize, Serialize};

use crate::sim::{Event, Slot, Tick};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// As they were delivered to scripts: those that an order raised come a step after their tick.
    pub events: Vec<Event>,
    pub lines: Vec<Line>,
}

/// A line that a script logged, an order or a power that it was refused, or the error that stopped it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub tick: Tick,
    /// The script's name.
    pub source: String,
    /// `log`, `refused` or `error`.
    pub kind: &'static str,
    /// An AI's slot, or the one that a refused order was for.
    pub slot: Option<Slot>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptError {
    pub tick: Tick,
    /// One line: `file:line: what`.
    pub message: String,
    pub traceback: String,
    /// False for a stop for memory or time, which only an anchor can tell playback of.
    pub repeatable: bool,
}

impl ScriptError {
    /// The message, then the traceback.
    pub fn text(&self) -> String {
        format!("{}\n{}", self.message, self.traceback).trim_end().into()
    }
}
