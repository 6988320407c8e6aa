//! A battle's reports as lines of text, and a whole record's log, which is got by playing it.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{Chat, Highlight, Playback, Progress, Record, StoredKeyframe};
use crate::battle::{Line, Report};
use crate::content::text;
use crate::sim::{Event, EventKind, Slot, Tick, World};

/// A report's events in words, without the minor ones, then its scripts' output.
pub fn lines(report: &Report, world: &World) -> Vec<Line> {
    lines_with(report, world, &[])
}

/// The events that `lines` leaves out.
pub fn minor_lines(report: &Report, world: &World) -> Vec<Line> {
    report.events.iter().filter(|event| event.is_minor()).map(|event| describe(event, world)).collect()
}

fn describe(event: &Event, world: &World) -> Line {
    Line { slot: event.slot, ..line(event.tick, "world", event.kind.name(), &world.describe(event)) }
}

fn lines_with(report: &Report, world: &World, minor_kinds: &[&str]) -> Vec<Line> {
    let is_wanted = |event: &&Event| !event.is_minor() || minor_kinds.contains(&event.kind.name());
    let events = report.events.iter().filter(is_wanted).filter(|event| !world.is_logged_by_script(event));
    let mut lines: Vec<Line> = events.map(|event| describe(event, world)).collect();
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
pub struct KeptLine {
    tick: Tick,
    source: String,
    kind: String,
    slot: Option<Slot>,
    text: String,
}

impl KeptLine {
    /// Whether it says why there is an anchor, or why a script has stopped.
    pub(super) fn is_essential(&self) -> bool {
        ["anchor", "error"].contains(&self.kind.as_str())
    }

    pub fn line(&self) -> Line {
        let kind = line_kinds().find(|&kind| kind == self.kind).unwrap_or("log");
        Line { slot: self.slot, ..line(self.tick, &self.source, kind, &self.text) }
    }
}

fn line_kinds() -> impl Iterator<Item = &'static str> {
    let others = ["log", "error", "anchor", "mark", "chat", "notice"];
    others.into_iter().chain(EventKind::VARIANTS.iter().map(|kind| kind.name()))
}

/// The kind of line that someone has typed, in any letter case.
pub fn line_kind(typed: &str) -> Result<&'static str> {
    let kind = line_kinds().find(|kind| kind.eq_ignore_ascii_case(typed.trim()));
    kind.with_context(|| text::unknown("kind of line", typed, line_kinds()))
}

pub(super) fn keep(report: &Report, world: &World) -> Vec<KeptLine> {
    let keep = |Line { tick, source, kind, slot, text }| KeptLine { tick, source, kind: kind.into(), slot, text };
    lines(report, world).into_iter().map(keep).collect()
}

/// What playback reports on adopting `stored`.
pub(super) fn of_anchor(stored: &StoredKeyframe) -> Report {
    let lines = stored.anchor.iter().flat_map(|anchor| &anchor.lines).map(KeptLine::line).collect();
    Report { lines, events: Vec::new() }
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
    minor_kinds: Vec<&'static str>,
    /// Marks and chat still to come.
    notes: VecDeque<Line>,
    ready: VecDeque<Line>,
    is_over: bool,
}

impl Log {
    /// From `from` to `to`, both included. Minor events are left out, but for those of `minor_kinds`.
    pub fn new(record: Arc<Record>, from: Tick, to: Tick, minor_kinds: &[&'static str]) -> Result<Self> {
        let notes = notes(&record);
        // The step that arrives at `from` is the first with anything to say.
        let playback = Playback::at(record, from.saturating_sub(1))?;
        let minor_kinds = minor_kinds.to_vec();
        Ok(Self { playback, from, to, minor_kinds, notes, ready: VecDeque::new(), is_over: false })
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        self.playback.take_warnings()
    }

    /// The next line, while `progress` is told of each tick on the way to it.
    pub fn next_line(&mut self, progress: Progress) -> Result<Option<Line>> {
        while self.ready.is_empty() && !self.is_over {
            self.advance().inspect_err(|_| self.is_over = true)?;
            progress(1);
        }
        Ok(self.ready.pop_front())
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
        self.next_line(&|_| ()).transpose()
    }
}
