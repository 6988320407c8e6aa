//! A battle's reports as lines of text, and a whole record's log, which is got by playing it.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Chat, Highlight, Playback, Record, StoredKeyframe};
use crate::battle::{Line, Report};
use crate::sim::{Event, EventKind, Slot, Tick, World};

/// A report's events in words, without the minor ones, then its scripts' output.
pub fn lines(report: &Report, world: &World) -> Vec<Line> {
    lines_with(report, world, &[])
}

fn lines_with(report: &Report, world: &World, minor_kinds: &[String]) -> Vec<Line> {
    let is_wanted = |event: &&Event| !event.is_minor() || minor_kinds.iter().any(|kind| kind == event.kind.name());
    let describe = |event: &Event| Line {
        slot: event.slot,
        ..line(event.tick, "world", event.kind.name(), &world.describe(event))
    };
    let mut lines: Vec<Line> = report
        .events
        .iter()
        .filter(is_wanted)
        .filter(|event| !world.is_logged_by_script(event))
        .map(describe)
        .collect();
    lines.extend(report.lines.iter().cloned());
    lines.sort_by_key(|line| line.tick);
    lines
}

pub(super) fn line(tick: Tick, source: &str, kind: &'static str, text: &str) -> Line {
    Line { tick, source: source.into(), kind, slot: None, text: text.into() }
}

impl Chat {
    pub fn line(&self) -> Line {
        match &*self.name {
            "" => line(self.tick, "record", "notice", &self.text),
            name => line(self.tick, "record", "chat", &format!("{name}: {}", self.text)),
        }
    }
}

pub(super) fn highlights(report: &Report, world: &World) -> Vec<Highlight> {
    report.events.iter().filter(|event| event.is_big()).map(|event| highlight(event, world)).collect()
}

pub(super) fn highlight(event: &Event, world: &World) -> Highlight {
    Highlight {
        tick: event.tick,
        kind: event.kind.name().into(),
        slot: event.slot,
        at: event.slot.map(|_| event.at.into()),
        text: world.describe(event),
    }
}

pub(super) fn extend(report: &mut Report, more: Report) {
    report.events.extend(more.events);
    report.lines.extend(more.lines);
}

/// A `Line` as an anchor holds it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct KeptLine {
    tick: Tick,
    source: String,
    kind: String,
    slot: Option<Slot>,
    text: String,
}

pub(super) fn keep(report: &Report, world: &World) -> Vec<KeptLine> {
    let keep = |Line { tick, source, kind, slot, text }| KeptLine { tick, source, kind: kind.into(), slot, text };
    lines(report, world).into_iter().map(keep).collect()
}

/// What playback reports on adopting `stored`.
pub(super) fn of_anchor(stored: &StoredKeyframe) -> Report {
    let revive = |kept: &KeptLine| {
        let mut kinds = EventKind::VARIANTS.iter().map(|kind| kind.name()).chain(["error", "anchor"]);
        let kind = kinds.find(|&kind| kind == kept.kind).unwrap_or("log");
        Line { slot: kept.slot, ..line(kept.tick, &kept.source, kind, &kept.text) }
    };
    Report { lines: stored.anchor.iter().flat_map(|anchor| &anchor.lines).map(revive).collect(), events: Vec::new() }
}

/// A record's marks and chat as lines, in order.
pub(super) fn notes(record: &Record) -> VecDeque<Line> {
    let marks = record.marks.iter().zip(1..);
    let marks = marks.map(|(mark, n)| line(mark.tick, "record", "mark", format!("m{n} {}", mark.text).trim_end()));
    let chat = record.chat.iter().map(Chat::line);
    let mut notes: Vec<Line> = marks.chain(chat).collect();
    notes.sort_by_key(|line| line.tick);
    notes.into()
}

/// The lines of a stretch of a record, in order: events, script output, anchors, marks and chat.
pub struct Log {
    playback: Playback,
    from: Tick,
    to: Tick,
    minor_kinds: Vec<String>,
    /// Marks and chat still to come.
    notes: VecDeque<Line>,
    ready: VecDeque<Line>,
    is_over: bool,
}

impl Log {
    /// From `from` to `to`, both included. Minor events are left out, but for those of `minor_kinds`.
    pub fn new(record: Arc<Record>, from: Tick, to: Tick, minor_kinds: &[String]) -> Result<Self> {
        let notes = notes(&record);
        // The step that arrives at `from` is the first with anything to say.
        let playback = Playback::at(record, from.saturating_sub(1))?;
        let minor_kinds = minor_kinds.iter().map(|kind| kind.to_lowercase()).collect();
        Ok(Self { playback, from, to, minor_kinds, notes, ready: VecDeque::new(), is_over: false })
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        self.playback.take_warnings()
    }

    fn advance(&mut self) -> Result<()> {
        // The events that an order raises are reported by the step after its tick.
        if self.playback.tick() > self.to || !self.playback.step()? {
            self.is_over = true;
            self.playback.give_orders()?;
        }
        let report = self.playback.take_report();
        let mut lines = lines_with(&report, &self.playback.world(), &self.minor_kinds);
        let tick = self.playback.tick();
        lines.extend(std::iter::from_fn(|| self.notes.pop_front_if(|note| note.tick <= tick)));
        lines.sort_by_key(|line| line.tick);
        self.ready.extend(lines.into_iter().filter(|line| (self.from..=self.to).contains(&line.tick)));
        Ok(())
    }
}

impl Iterator for Log {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        while self.ready.is_empty() && !self.is_over {
            if let Err(error) = self.advance() {
                self.is_over = true;
                return Some(Err(error));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
