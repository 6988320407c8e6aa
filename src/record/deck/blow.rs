//! Finds the blow that decided a battle, for its instant replay.

use crate::record::{Highlight, Record};
use crate::sim::{EventKind, Slot, TICKS_PER_SECOND, Tick, Vec2};

/// What was destroyed longer than this before the end did not decide the battle.
const REACH_TICKS: Tick = 10 * TICKS_PER_SECOND;

#[derive(Clone, Debug, PartialEq)]
pub struct Blow {
    pub tick: Tick,
    /// Who suffered it.
    pub slot: Slot,
    pub at: Vec2,
    pub text: String,
}

impl Blow {
    /// The loss that put the last fort out or, where a mission has rules of its own, one just before its verdict.
    /// A surrender or a clock that runs out has none.
    pub fn deciding(record: &Record) -> Option<Self> {
        let is = |highlight: &Highlight, kind: EventKind| highlight.kind == kind.name();
        let late = || record.highlights().iter().rev().take_while(|late| late.tick + REACH_TICKS >= record.end());
        let mut losses = late().filter(|late| is(late, EventKind::DeviceDestroyed));
        let loss = match late().find(|late| is(late, EventKind::SlotOut)) {
            // The reactor comes just before its slot's going out, and what its blast destroys a tick later.
            Some(out) => losses.find(|loss| (loss.tick, loss.slot) == (out.tick, out.slot)),
            None => losses.find(|loss| loss.tick + TICKS_PER_SECOND >= record.end()),
        }?;
        Some(Self { tick: loss.tick, slot: loss.slot?, at: loss.at?.into(), text: loss.text.clone() })
    }
}
