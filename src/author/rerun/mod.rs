//! Goes on from a recorded moment with the same orders in edited code, beside the record, and finds where they diverge.

mod compare;
mod variables;

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Serialize;

use self::compare::Comparison;
pub use self::compare::{Divergences, First};
use super::reload::{self, Swap};
use crate::battle::{self, Line};
use crate::content::Sources;
use crate::record::{Input, Live, Playback, Progress, Record, StampedOrder, moment};
use crate::sim::{Giver, Slot, Tick};

/// How many new lines of output, and how many refused orders, are kept.
const LISTED: usize = 1_000;

pub struct Rerun {
    /// The battle in the edited code.
    pub live: Live,
    recorded: Playback,
    sources: Sources,
    /// The next of the record's inputs.
    next_input: usize,
    comparison: Comparison,
    findings: Findings,
}

#[derive(Default)]
pub struct Findings {
    pub swap: Swap,
    pub divergences: Divergences,
    /// Recorded orders that were carried out then, and are refused now.
    pub refused: Vec<Refused>,
    /// What scripts logged that the record does not have.
    pub new_lines: Vec<Line>,
    pub has_error: bool,
}

#[derive(Serialize)]
pub struct Refused {
    pub tick: Tick,
    pub slot: Slot,
    pub order: crate::sim::Order,
    pub reason: &'static str,
}

impl Rerun {
    pub fn new(record: Arc<Record>, at: Tick, sources: Sources) -> Result<Self> {
        let (mut live, mut recorded) = (Live::resume(&record, at)?, Playback::at(record.clone(), at)?);
        recorded.give_orders()?;
        let swap = reload::swap(&mut live, &sources)?;
        if !swap.is_restart {
            recorded.take_report();
        }
        let next_input = record.inputs().partition_point(|input| input.tick() <= at);
        let mut comparison = Comparison::default();
        for script in &swap.edited {
            comparison.watch(script);
        }
        let findings = Findings { swap, ..Findings::default() };
        Ok(Self { live, recorded, sources, next_input, comparison, findings })
    }

    /// Plays on to `until` or the result, also after they diverge and past the record's end.
    pub fn run(&mut self, until: Tick, progress: Progress) -> Result<Findings> {
        let (from, record) = (self.live.tick(), self.recorded.record().clone());
        ensure!(until >= from, "--until {} is before {}, where the rerun begins", moment(until), moment(from));
        self.compare(until)?;
        while self.live.tick() < until && !self.live.is_over() {
            self.live.step();
            if self.recorded.tick() < self.live.tick() {
                self.recorded.step()?;
            }
            self.compare(until)?;
            let tick = self.live.tick();
            for mark in record.marks().iter().filter(|mark| mark.tick == tick) {
                self.live.mark(&mark.text);
            }
            while let Some(input) = record.inputs().get(self.next_input).filter(|input| input.tick() <= tick) {
                self.give(input)?;
                self.next_input += 1;
            }
            progress(1);
        }
        self.findings.swap.notes.extend(self.recorded.take_warnings());
        Ok(Findings {
            divergences: std::mem::take(&mut self.comparison.divergences),
            ..std::mem::take(&mut self.findings)
        })
    }

    fn compare(&mut self, until: Tick) -> Result<()> {
        let is_last = self.live.tick() >= until.min(self.recorded.record().end()) || self.live.is_over();
        let report = self.live.take_report();
        self.findings.has_error |= report.lines.iter().any(|line| line.kind == "error");
        let new_lines = match self.recorded.tick() == self.live.tick() {
            true => self.comparison.compare(&mut self.recorded, &mut self.live, report, is_last)?,
            false => report.lines,
        };
        self.findings.new_lines.extend(new_lines.into_iter().take(LISTED - self.findings.new_lines.len()));
        Ok(())
    }

    fn give(&mut self, input: &Input) -> Result<()> {
        match input {
            Input::Order(stamped) => {
                if let Err(refusal) = self.live.order(stamped.slot, &stamped.order)
                    && self.findings.refused.len() < LISTED
                    && self.was_carried_out()
                {
                    let StampedOrder { tick, slot, order } = stamped.clone();
                    self.findings.refused.push(Refused { tick, slot, order, reason: refusal.name() });
                }
            }
            // A change of player or of code is made again, under the edits.
            Input::Anchor(anchor) => {
                let setup = battle::reload(anchor.setup(), &self.sources)?.setup;
                let reason = anchor.anchor.as_ref().map_or("", |anchor| &anchor.reason);
                self.findings.swap.notes.extend(self.live.adopt(Arc::new(setup), reason)?);
                for script in self.live.battle().edited_in(anchor.setup()) {
                    self.comparison.watch(&script);
                    if !self.findings.swap.edited.contains(&script) {
                        self.findings.swap.edited.push(script);
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the next input was carried out when it was recorded. Playback has yet to give this tick's orders.
    fn was_carried_out(&self) -> bool {
        let inputs = &self.recorded.record().inputs()[..=self.next_input];
        let mut world = self.recorded.world().clone();
        let first_of_tick = inputs.partition_point(|input| input.tick() < world.tick());
        let mut is_carried_out = false;
        for input in &inputs[first_of_tick..] {
            is_carried_out = match input {
                Input::Order(StampedOrder { slot, order, .. }) => {
                    world.order(Giver::Player(*slot), *slot, order).is_ok()
                }
                Input::Anchor(_) => false,
            };
        }
        is_carried_out
    }
}
