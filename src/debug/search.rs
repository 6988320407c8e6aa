//! Looks through ticks, forwards, for the first or the last place to stop between two positions.

use std::collections::HashMap;

use super::breakpoints::{Breakpoints, Trigger, fill_in};
use crate::battle::Line;
use crate::script::watch::{Position, Sight, Sort, Subject, Tracker, Trouble, Wanted, Watcher};
use crate::sim::Tick;

/// A breakpoint that logs in a hot loop must not fill the memory.
const MOST_LINES_A_TICK: usize = 2_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub at: Position,
    /// The one that stopped. Between ticks there may be none.
    pub script: Option<String>,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// It was sent there.
    Entry,
    Step,
    Pause,
    /// With what went wrong in its condition, if anything did.
    Breakpoint(u64, Option<String>),
    Change(u64, String),
    /// It stops the script.
    Failure(String),
    Caught(String),
    Start,
    End,
}

/// The lines that end a search, besides breakpoints.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal<'a> {
    Nothing,
    AnyLine,
    LineOf(&'a str),
    EndOfStepIn(&'a str),
}

pub struct Search<'a> {
    breakpoints: &'a mut Breakpoints,
    goal: Goal<'a>,
    /// Neither end is included.
    span: (Position, Position),
    keeps_last: bool,
    /// For each breakpoint.
    trackers: Vec<Option<Tracker>>,
    counts: Vec<u64>,
    /// Expressions that have passed a limit, and so are not run again.
    overrun: HashMap<String, String>,
    /// Where each script first threw its last error in this tick.
    throws: HashMap<String, Position>,
    output: Vec<(Position, String)>,
    pub found: Option<Stop>,
}

impl<'a> Search<'a> {
    pub fn new(breakpoints: &'a mut Breakpoints, goal: Goal<'a>, span: (Position, Position), keeps_last: bool) -> Self {
        let tracker = |trigger: &Trigger| match trigger {
            Trigger::Change(_, address) => Some(Tracker::new(address.clone())),
            Trigger::Lines(_) => None,
        };
        let trackers = breakpoints.all.iter().map(|breakpoint| tracker(&breakpoint.trigger)).collect();
        Self {
            breakpoints,
            goal,
            span,
            keeps_last,
            trackers,
            counts: Vec::new(),
            overrun: HashMap::new(),
            throws: HashMap::new(),
            output: Vec::new(),
            found: None,
        }
    }

    /// `place` counts ticks from the record's first. The hits before it must be known.
    pub fn begin_tick(&mut self, place: usize) {
        self.counts.clear();
        self.counts.extend(self.breakpoints.all.iter().map(|it| it.counts.get(place).copied().unwrap_or(0)));
        self.throws.clear();
    }

    /// Returns what there is to print of the tick, as far as the stop.
    pub fn end_tick(&mut self, place: usize, tick: Tick, lines: Vec<Line>) -> Vec<String> {
        for (breakpoint, &count) in self.breakpoints.all.iter_mut().zip(&self.counts) {
            if breakpoint.hits.is_some() && breakpoint.counts.len() == place + 1 {
                breakpoint.counts.push(count);
            }
        }
        for line in lines.into_iter().filter(|line| line.kind != "log") {
            let thrown = self.throws.get(&line.source).copied().filter(|_| line.kind == "error");
            let at = thrown.unwrap_or(Position::after(tick));
            self.print(at, format!("t{tick} {}: {}", line.source, line.text));
            if line.kind == "error" && (self.breakpoints.on_failure || self.breakpoints.on_any_error) {
                self.found.take_if(|found| found.at == at);
                self.offer(at, &line.source, Cause::Failure(line.text));
            }
        }
        self.output.sort_by_key(|(at, _)| *at);
        let is_reached = |at: &Position| self.found.as_ref().is_none_or(|found| *at <= found.at);
        self.output.drain(..).filter(|(at, _)| is_reached(at)).map(|(_, text)| text).collect()
    }

    fn is_in_span(&self, at: Position) -> bool {
        self.span.0 < at && at < self.span.1
    }

    fn is_wanted(&self, at: Position) -> bool {
        let is_better = |found: &Stop| if self.keeps_last { at > found.at } else { at < found.at };
        self.is_in_span(at) && self.found.as_ref().is_none_or(is_better)
    }

    fn offer(&mut self, at: Position, script: &str, cause: Cause) {
        if self.is_wanted(at) {
            self.found = Some(Stop { at, script: Some(script.into()), cause });
        }
    }

    fn print(&mut self, at: Position, text: String) {
        if self.keeps_last || !self.is_in_span(at) || self.output.len() > MOST_LINES_A_TICK {
            return;
        }
        let is_last = self.output.len() == MOST_LINES_A_TICK;
        self.output.push((at, if is_last { "(the rest of this tick's lines are left out)".into() } else { text }));
    }

    fn evaluate<T>(&mut self, text: &str, run: impl FnOnce() -> Result<T, Trouble>) -> Result<T, String> {
        if let Some(why) = self.overrun.get(text) {
            return Err(why.clone());
        }
        run().map_err(|trouble| {
            if trouble.is_overrun {
                self.overrun.insert(text.into(), trouble.to_string());
            }
            trouble.to_string()
        })
    }

    /// The breakpoint at `place` in the list has been triggered.
    fn hit(&mut self, place: usize, sight: &Sight) {
        let (at, look, script) = (sight.at, sight.look, sight.look.subject.name());
        let breakpoint = &self.breakpoints.all[place];
        let (id, hits) = (breakpoint.id, breakpoint.hits);
        if hits.is_none() && !self.is_wanted(at) {
            return;
        }
        let (condition, message) = (breakpoint.condition.clone(), breakpoint.message.clone());
        match condition.map_or(Ok(true), |condition| self.evaluate(&condition, || look.holds(&condition))) {
            Ok(true) => self.counts[place] += 1,
            Ok(false) => return,
            Err(why) => return self.offer(at, script, Cause::Breakpoint(id, Some(why))),
        }
        if !self.is_wanted(at) || hits.is_some_and(|hits| !hits.includes(self.counts[place])) {
            return;
        }
        match (message, &self.trackers[place]) {
            (Some(_), _) if self.keeps_last || self.output.len() > MOST_LINES_A_TICK => {}
            (Some(message), _) => {
                let word = |text: &str| {
                    self.evaluate(text, || look.word(text)).unwrap_or_else(|why| format!("<error: {why}>"))
                };
                let text = fill_in(&message, word);
                self.print(at, text);
            }
            (None, Some(tracker)) => self.offer(at, script, Cause::Change(id, tracker.describe(sight))),
            (None, None) => self.offer(at, script, Cause::Breakpoint(id, None)),
        }
    }

    fn is_triggered(&mut self, place: usize, sight: &Sight) -> bool {
        match (&self.breakpoints.all[place].trigger, &mut self.trackers[place]) {
            (Trigger::Lines(lines), _) => lines
                .iter()
                .any(|(source, line)| Some(*line) == sight.line() && sight.look.is_in(&source.path, &source.text)),
            (Trigger::Change(script, _), Some(tracker)) => {
                let is_write = matches!(sight.sort(), Sort::Write | Sort::Local);
                is_write && script == sight.look.subject.name() && tracker.see(sight) == Some(true)
            }
            _ => false,
        }
    }

    fn has_goal_in(&self, name: &str) -> bool {
        match self.goal {
            Goal::Nothing => false,
            Goal::AnyLine => true,
            Goal::LineOf(script) | Goal::EndOfStepIn(script) => script == name,
        }
    }
}

impl Watcher for Search<'_> {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        let mut sorts = Vec::new();
        if self.has_goal_in(script.name()) {
            sorts.push(Sort::Line);
        }
        if self.breakpoints.on_failure || self.breakpoints.on_any_error {
            sorts.push(Sort::Error);
        }
        for (breakpoint, tracker) in self.breakpoints.all.iter().zip(&mut self.trackers) {
            match (&breakpoint.trigger, tracker) {
                (Trigger::Change(name, _), Some(tracker)) if name == script.name() => {
                    sorts.extend(tracker.begin(script))
                }
                (Trigger::Lines(_), _) => sorts.push(Sort::Line),
                _ => {}
            }
        }
        Wanted { sorts, is_numbered: !self.keeps_last, alarm: None }
    }

    fn see(&mut self, sight: &Sight) {
        let script = sight.look.subject.name();
        for place in 0..self.trackers.len() {
            if self.is_triggered(place, sight) {
                self.hit(place, sight);
            }
        }
        let is_in_step = matches!(self.goal, Goal::EndOfStepIn(_)) && !sight.ends_step();
        if sight.line().is_some() && self.has_goal_in(script) && !is_in_step {
            self.offer(sight.at, script, Cause::Step);
        }
        if sight.sort() == Sort::Error && !sight.is_passed_on() {
            self.throws.insert(script.into(), sight.at);
            if self.breakpoints.on_any_error {
                self.offer(sight.at, script, Cause::Caught(sight.message().unwrap_or_default()));
            }
        }
    }

    fn hear(&mut self, script: &Subject, at: Position, line: &str) {
        self.print(at, format!("t{} {}: {line}", at.tick, script.name()));
    }
}
