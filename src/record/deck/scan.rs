//! What only playing a record through can tell: its log, the lesser events of its timeline, and its desyncs.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::Sender;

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
    Highlight(Highlight),
    Shot(Event),
    Desync(Tick),
    Warning(String),
    /// Something could not be played at all.
    Failure(String),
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
}

impl Findings {
    pub(super) fn new(record: &Record) -> Self {
        let mut highlights = record.highlights().to_vec();
        highlights.sort_by_key(|highlight| highlight.tick);
        Self { highlights, warnings: record.flaws().iter().map(ToString::to_string).collect(), ..Self::default() }
    }

    pub(super) fn add(&mut self, finding: Finding) {
        match finding {
            Finding::Lines(lines) => self.lines.extend(lines),
            Finding::LogFull(tick) => self.log_full = Some(tick),
            Finding::Highlight(highlight) => {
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
}

/// Starts the index, and looks over its shoulder, so that the record is played through only once.
pub(super) fn spawn(record: &Arc<Record>, cache: Cache, tell: Sender<Finding>) -> Index {
    let mut scan = Scan { notes: report::notes(record), ..Scan::default() };
    Index::spawn(record.clone(), Index::DEFAULT_BUDGET_BYTES, move |playback| {
        let report = playback.take_report();
        let tick = playback.tick();
        let world = playback.world();
        for event in report.events.iter().filter(|event| scan.is_news(event, &world)) {
            Finding::Highlight(report::highlight(event, &world)).tell(&tell);
        }
        for shot in report.events.iter().filter(|event| event.slot.is_some() && event.is_aimed_volley(world.rules())) {
            Finding::Shot(shot.clone()).tell(&tell);
        }
        scan.log(report::lines(&report, &world), tick, &tell);
        drop(world);
        cache.lock().add_events(tick, report.events);
        Finding::tell_warnings(playback, &tell);
    })
}

#[derive(Default)]
struct Scan {
    /// Marks and chat still to come.
    notes: VecDeque<Line>,
    weapons: Vec<(Option<Slot>, DeviceTypeId)>,
    last_fires: HashMap<Option<Slot>, Tick>,
    /// Of the scripts' lines, and of the world's.
    line_counts: [usize; 2],
    is_log_full: bool,
}

impl Scan {
    fn is_news(&mut self, event: &Event, world: &World) -> bool {
        match (event.kind, event.what) {
            (EventKind::Built, Some(What::Device(kind))) => {
                let is_first = world.rules()[kind].weapon.is_some() && !self.weapons.contains(&(event.slot, kind));
                self.weapons.extend(is_first.then_some((event.slot, kind)));
                is_first
            }
            (EventKind::Ignited, _) => {
                self.last_fires.insert(event.slot, event.tick).is_none_or(|last| event.tick > last + FIRE_PAUSE_TICKS)
            }
            _ => false,
        }
    }

    fn log(&mut self, mut lines: Vec<Line>, tick: Tick, tell: &Sender<Finding>) {
        lines.extend(std::iter::from_fn(|| self.notes.pop_front_if(|note| note.tick <= tick)));
        lines.sort_by_key(|line| line.tick);
        let count = lines.len();
        lines.retain(|line| {
            let count = &mut self.line_counts[usize::from(line.source == "world")];
            *count += 1;
            *count <= LOG_LINES || line.kind == "error"
        });
        if lines.len() < count && !std::mem::replace(&mut self.is_log_full, true) {
            Finding::LogFull(tick).tell(tell);
        }
        if !lines.is_empty() {
            Finding::Lines(lines).tell(tell);
        }
    }
}
