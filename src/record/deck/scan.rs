//! What only playing a record through can tell: its log, the lesser events of its timeline, and its desyncs.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::cache::Cache;
use crate::battle::Line;
use crate::record::{Highlight, Index, Playback, Record, report};
use crate::sim::{DeviceTypeId, Event, EventKind, Slot, TICKS_PER_SECOND, Tick, What, World};

/// The scan keeps this many of the world's lines, and as many of the scripts'.
pub const LOG_LINES: usize = 200_000;
/// A fire is news only in a fort that has had no new one for this long.
const FIRE_PAUSE_TICKS: Tick = 20 * TICKS_PER_SECOND;

pub(super) enum Finding {
    Lines(Vec<Line>),
    /// The log leaves lines out from this tick on.
    LogFull(Tick),
    /// It is news only if it is the first of its sort, which no one task can tell.
    Perhaps(Novelty, Highlight),
    Shot(Event),
    Desync(Tick),
    Warning(String),
    /// Something could not be played at all.
    Failure(String),
}

#[derive(Clone, Copy)]
pub(super) enum Novelty {
    Weapon(DeviceTypeId),
    Fire,
}

impl Finding {
    pub fn tell(self, deck: &Sender<Self>) {
        // With nobody listening the deck has gone, and this task is about to end.
        drop(deck.send(self));
    }

    pub fn tell_warnings(playback: &mut Playback, deck: &Sender<Self>) {
        for warning in playback.take_warnings() {
            for desync in playback.desyncs() {
                Self::Desync(desync.tick).tell(deck);
            }
            Self::Warning(warning).tell(deck);
        }
    }
}

/// What is known of a record so far. It grows as the scan goes.
#[derive(Default)]
pub struct Findings {
    /// Events and script output, in order. Lines are only ever added at the end.
    pub lines: Vec<Line>,
    /// The tick from which some lines are left out, past [`LOG_LINES`].
    pub log_full: Option<Tick>,
    /// In order: the record's own, each fort's first weapon of a kind, and fires.
    pub highlights: Vec<Highlight>,
    /// The first round of each volley that someone aimed, in order.
    pub shots: Vec<Event>,
    /// Where playback does not give what was recorded.
    pub desyncs: Vec<Tick>,
    /// Each once: the record's flaws, desyncs, and what could not be played.
    pub warnings: Vec<String>,
    room: LogRoom,
    weapons: Vec<(Option<Slot>, DeviceTypeId)>,
    last_fires: HashMap<Option<Slot>, Tick>,
}

impl Findings {
    pub(super) fn new(record: &Record) -> Self {
        let mut highlights = record.highlights().to_vec();
        highlights.sort_by_key(|highlight| highlight.tick);
        Self { highlights, warnings: record.flaws().iter().map(ToString::to_string).collect(), ..Self::default() }
    }

    pub(super) fn add(&mut self, finding: Finding) {
        match finding {
            Finding::Lines(mut lines) => {
                self.log_full = self.log_full.or(self.room.fit(&mut lines));
                self.lines.extend(lines);
            }
            Finding::LogFull(tick) => self.log_full = self.log_full.or(Some(tick)),
            Finding::Perhaps(novelty, highlight) => {
                if !self.is_news(novelty, &highlight) {
                    return;
                }
                let place = self.highlights.partition_point(|other| other.tick <= highlight.tick);
                self.highlights.insert(place, highlight);
            }
            Finding::Shot(shot) => self.shots.push(shot),
            Finding::Desync(tick) if !self.desyncs.contains(&tick) => self.desyncs.push(tick),
            Finding::Warning(text) | Finding::Failure(text) if !self.warnings.contains(&text) => {
                self.warnings.push(text);
            }
            _ => {}
        }
    }

    fn is_news(&mut self, novelty: Novelty, &Highlight { slot, tick, .. }: &Highlight) -> bool {
        match novelty {
            Novelty::Weapon(kind) => {
                let is_first = !self.weapons.contains(&(slot, kind));
                self.weapons.extend(is_first.then_some((slot, kind)));
                is_first
            }
            Novelty::Fire => self.last_fires.insert(slot, tick).is_none_or(|last| tick > last + FIRE_PAUSE_TICKS),
        }
    }
}

/// Counts the scripts' lines, and the world's.
#[derive(Default)]
struct LogRoom([usize; 2]);

impl LogRoom {
    /// Drops those that are past [`LOG_LINES`], and gives the tick of the first.
    fn fit(&mut self, lines: &mut Vec<Line>) -> Option<Tick> {
        let mut dropped = None;
        lines.retain(|line| {
            let count = &mut self.0[usize::from(line.source == "world")];
            *count += 1;
            let fits = *count <= LOG_LINES || line.kind == "error";
            if !fits {
                dropped.get_or_insert(line.tick);
            }
            fits
        });
        dropped
    }
}

/// Starts the index, and looks over its shoulder, so that the record is played through only once. Each of its tasks
/// has a receiver, which is to be read to its end before the next is.
pub(super) fn spawn(record: &Arc<Record>, cache: &Cache) -> (Index, VecDeque<Receiver<Finding>>) {
    let mut receivers = VecDeque::new();
    let index = Index::spawn(record.clone(), Index::DEFAULT_BUDGET_BYTES, |from| {
        let (tell, findings) = mpsc::channel();
        receivers.push_back(findings);
        let mut notes = report::notes(record);
        notes.retain(|note| from == record.start() || note.tick > from);
        let mut scan = Scan { notes, room: LogRoom::default(), is_log_full: false, cache: cache.clone(), tell };
        move |playback: &mut Playback| scan.see(playback)
    });
    (index, receivers)
}

struct Scan {
    /// Marks and chat still to come.
    notes: VecDeque<Line>,
    /// It bounds what waits to be read.
    room: LogRoom,
    is_log_full: bool,
    cache: Cache,
    tell: Sender<Finding>,
}

impl Scan {
    fn see(&mut self, playback: &mut Playback) {
        let report = playback.take_report();
        let tick = playback.tick();
        let world = playback.world();
        for event in &report.events {
            if let Some(novelty) = novelty(event, &world) {
                Finding::Perhaps(novelty, report::highlight(event, &world)).tell(&self.tell);
            }
            if event.slot.is_some() && event.is_aimed_volley(world.rules()) {
                Finding::Shot(event.clone()).tell(&self.tell);
            }
        }
        self.log(report::lines(&report, &world), tick);
        drop(world);
        self.cache.lock().add_events(tick, report.events);
        Finding::tell_warnings(playback, &self.tell);
    }

    fn log(&mut self, mut lines: Vec<Line>, tick: Tick) {
        lines.extend(std::iter::from_fn(|| self.notes.pop_front_if(|note| note.tick <= tick)));
        lines.sort_by_key(|line| line.tick);
        if let Some(dropped) = self.room.fit(&mut lines)
            && !std::mem::replace(&mut self.is_log_full, true)
        {
            Finding::LogFull(dropped).tell(&self.tell);
        }
        if !lines.is_empty() {
            Finding::Lines(lines).tell(&self.tell);
        }
    }
}

fn novelty(event: &Event, world: &World) -> Option<Novelty> {
    match (event.kind, event.what) {
        (EventKind::Built, Some(What::Device(kind))) if world.rules()[kind].weapon.is_some() => {
            Some(Novelty::Weapon(kind))
        }
        (EventKind::Ignited, _) => Some(Novelty::Fire),
        _ => None,
    }
}
