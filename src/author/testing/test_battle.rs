//! One battle of a test, with its record and its log.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::start::Start;
use crate::battle::{self, Battle, Keyframe, Line, Mode};
use crate::content::Who;
use crate::record::{self, Live, Record, StampedOrder, limits, moment};
use crate::sim::{Slot, Tick};

/// A script that logs without end must not fill the memory of a long test.
const KEPT_LINES: usize = 200_000;
const KEPT_BYTES: usize = 64 << 20;

pub(super) struct TestBattle {
    pub live: Live,
    log: Vec<Line>,
    log_bytes: usize,
    /// The minor events, which show only when they are asked for by kind. `None` once there are too many.
    minor: Option<Vec<Line>>,
    /// How many lines have been waited past.
    heard: usize,
    /// How far the text that is being waited for has been looked for.
    searched: (String, usize),
    /// A record's orders that are still to come.
    replayed: VecDeque<StampedOrder>,
    allows_errors: bool,
}

impl TestBattle {
    pub fn start(Start { request, allows_errors }: Start) -> Result<Self> {
        let live = Live::start(Arc::new(battle::prepare(&request)?))?;
        Ok(Self::of(live, allows_errors))
    }

    fn of(live: Live, allows_errors: bool) -> Self {
        let (log, searched, replayed) = Default::default();
        Self { live, log, log_bytes: 0, minor: Some(Vec::new()), heard: 0, searched, replayed, allows_errors }
    }

    /// Another battle, which goes on from an earlier tick of this one with a person in `slot`.
    pub fn rewound(&self, tick: Tick, slot: Slot) -> Result<Self> {
        ensure!(tick <= self.tick(), "the battle has come only to {}, not {}", moment(self.tick()), moment(tick));
        let mut live = Live::resume(self.live.record(), tick)?;
        live.recast(&[(slot, Who::Human)])?;
        Ok(Self::of(live, self.allows_errors))
    }

    pub fn tick(&self) -> Tick {
        self.live.tick()
    }

    pub fn step(&mut self) -> Result<()> {
        ensure!(self.tick() < limits::BATTLE_TICKS, "the battle has reached the limit on its length");
        ensure!(!self.live.is_full(), "the battle's record is full");
        while let Some(stamped) = self.replayed.pop_front_if(|order| order.tick <= self.live.tick()) {
            // A refusal is a line of the log.
            let _ = self.live.order(stamped.slot, &stamped.order);
        }
        self.live.step();
        self.listen()
    }

    /// Adds what has happened to the log, and fails on a script's error.
    pub fn listen(&mut self) -> Result<()> {
        let report = self.live.take_report();
        let known = self.log.len();
        self.log.extend(record::lines(&report, &self.live.world()));
        if let Some(minor) = &mut self.minor {
            minor.extend(record::minor_lines(&report, &self.live.world()));
        }
        self.minor.take_if(|minor| minor.len() > KEPT_LINES);
        self.log_bytes += self.log[known..].iter().map(|line| line.text.len()).sum::<usize>();
        ensure!(
            self.log.len() <= KEPT_LINES && self.log_bytes <= KEPT_BYTES,
            "the log is past the limit of {KEPT_LINES} lines or {} MB in a test",
            KEPT_BYTES >> 20
        );
        match report.lines.iter().find(|line| line.kind == "error" && !self.allows_errors) {
            Some(line) => bail!("the script {} stopped at {}: {}", line.source, moment(line.tick), line.text),
            None => Ok(()),
        }
    }

    /// The log so far, or its lines of one kind, as `redoubt log` has them.
    pub fn texts(&self, kind: Option<&str>) -> Result<Vec<String>> {
        let Some(kind) = kind.map(record::line_kind).transpose()? else {
            return Ok(self.log.iter().map(|line| line.text.clone()).collect());
        };
        let replayed;
        let mut lines: Vec<&Line> = match &self.minor {
            Some(minor) => minor.iter().chain(&self.log).filter(|line| line.kind == kind).collect(),
            None => {
                let log = record::Log::new(Arc::new(self.live.record().clone()), 0, self.tick(), &[kind])?;
                let of_kind = log.filter(|line| line.as_ref().map_or(true, |line| line.kind == kind));
                replayed = of_kind.take(KEPT_LINES + 1).collect::<Result<Vec<_>>>()?;
                ensure!(replayed.len() <= KEPT_LINES, "the log is past the limit of {KEPT_LINES} lines in a test");
                replayed.iter().collect()
            }
        };
        lines.sort_by_key(|line| line.tick);
        Ok(lines.into_iter().map(|line| line.text.clone()).collect())
    }

    /// The first line that holds `text`, after the last one that was found.
    pub fn hear(&mut self, text: &str) -> Option<String> {
        let from = if self.searched.0 == text { self.searched.1.max(self.heard) } else { self.heard };
        let found = (from..self.log.len()).find(|&index| self.log[index].text.contains(text));
        self.searched = (text.into(), found.unwrap_or(self.log.len()));
        self.heard = found? + 1;
        Some(self.log[found?].text.clone())
    }

    pub fn replay(&mut self, record: &Record) -> Result<()> {
        let (ours, theirs) = (self.live.setup().seed, record.setup().seed);
        ensure!(ours == theirs, "that record has another seed; start the battle with seed = {}", theirs as i64);
        self.replayed = record.orders().filter(|order| order.tick >= self.tick()).cloned().collect();
        Ok(())
    }

    /// Saves and restores the battle as it stands, and plays it again from each of its keyframes.
    pub fn check_restores(&mut self) -> Result<()> {
        let saved = Keyframe::decode(&self.live.battle_mut().capture().encode())?;
        let mut restored = Battle::restore(self.live.setup().clone(), &saved, Mode::Playback)?;
        let difference = battle::first_difference(self.live.battle_mut(), &mut restored);
        let faults = record::verify_restores(&Arc::new(self.live.close()?), &|_| ());
        match faults.into_iter().chain(difference.map(|found| found.to_string())).next() {
            Some(fault) => bail!("the battle is not the same across a save and restore: {fault}"),
            None => Ok(()),
        }
    }

    pub fn record(&mut self, mark: Option<&str>) -> Option<Record> {
        if let Some(text) = mark {
            self.live.mark(text.lines().next().unwrap_or_default());
        }
        self.live.close().ok()
    }
}
