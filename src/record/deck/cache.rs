//! The worlds and events that have been played lately, each within a budget, shared by the frame and the threads.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{RECENT_TICKS, Still};
use crate::record::Record;
use crate::sim::{Device, Event, EventKind, Joint, Strut, TICKS_PER_SECOND, Tick, World};

const WORLD_BUDGET_BYTES: usize = 64_000_000;
const EVENT_BUDGET_BYTES: usize = 48_000_000;
/// Events this near the playhead are kept whatever the budget, or those that it needs could push each other out.
const KEPT_TICKS: Tick = 30 * TICKS_PER_SECOND;
/// The most worlds that are made ready at a time.
const LONGEST_BATCH: usize = 60;

#[derive(Clone, Default)]
pub(super) struct Cache(Arc<Mutex<Contents>>);

#[derive(Default)]
pub(super) struct Contents {
    pub playhead: Tick,
    worlds: BTreeMap<Tick, Arc<World>>,
    /// The ticks of `worlds`, in the order that they came.
    arrivals: VecDeque<Tick>,
    world_bytes: usize,
    /// By the tick that their step led to. Each step that has been played has an entry, if only an empty one.
    events: BTreeMap<Tick, Box<[Event]>>,
    event_bytes: usize,
}

impl Cache {
    pub fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How many worlds like this one to make ready at a time. Playing in reverse has two batches in hand.
pub(super) fn batch_length(world: &World) -> usize {
    (WORLD_BUDGET_BYTES / world_bytes(world) / 3).clamp(1, LONGEST_BATCH)
}

impl Contents {
    pub fn has_world(&self, tick: Tick) -> bool {
        self.worlds.contains_key(&tick)
    }

    pub fn nearest_world(&self, tick: Tick) -> Option<Arc<World>> {
        let sides = [self.worlds.range(..=tick).next_back(), self.worlds.range(tick..).next()];
        sides.into_iter().flatten().min_by_key(|(at, _)| at.abs_diff(tick)).map(|(_, world)| world.clone())
    }

    pub fn add_world(&mut self, world: Arc<World>) {
        if self.has_world(world.tick()) {
            return;
        }
        let least_kept = 3 * batch_length(&world);
        self.world_bytes += world_bytes(&world);
        self.arrivals.push_back(world.tick());
        self.worlds.insert(world.tick(), world);
        while self.world_bytes > WORLD_BUDGET_BYTES && self.arrivals.len() > least_kept {
            let oldest = self.arrivals.pop_front().and_then(|tick| self.worlds.remove(&tick));
            self.world_bytes -= oldest.map_or(0, |world| world_bytes(&world));
        }
    }

    /// Keeps the events of the step that led to `tick`. Over budget, it forgets those furthest from the playhead.
    pub fn add_events(&mut self, tick: Tick, mut events: Vec<Event>) {
        // They outnumber all the rest, and are neither seen nor heard.
        events.retain(|event| event.kind != EventKind::Damaged);
        self.event_bytes += event_bytes(&events);
        self.event_bytes -= self.events.insert(tick, events.into()).map_or(0, |old| event_bytes(&old));
        while self.event_bytes > EVENT_BUDGET_BYTES {
            let ends = [self.events.first_key_value(), self.events.last_key_value()].into_iter().flatten();
            let furthest = ends.map(|(&tick, _)| tick).max_by_key(|tick| tick.abs_diff(self.playhead));
            let Some(furthest) = furthest.filter(|tick| tick.abs_diff(self.playhead) > KEPT_TICKS) else { return };
            self.event_bytes -= self.events.remove(&furthest).map_or(0, |old| event_bytes(&old));
        }
    }

    /// Those known of the steps that led to `first`, and so on to `last`.
    pub fn events(&self, first: Tick, last: Tick) -> Vec<Event> {
        let steps = self.events.range(first..).take_while(|(tick, _)| **tick <= last);
        steps.flat_map(|(_, events)| events.iter().cloned()).collect()
    }

    pub fn still(&self, record: &Record, world: Arc<World>) -> Still {
        let is_whole = self.missing_events(record, world.tick()).is_none();
        Still { events: self.events(first_recent(world.tick()), world.tick()), is_whole, world }
    }

    /// The first and last steps that a still of `tick` lacks the events of.
    pub fn missing_events(&self, record: &Record, tick: Tick) -> Option<(Tick, Tick)> {
        let steps = first_recent(tick).max(record.start() + 1)..=tick;
        let mut missing = steps.filter(|step| !self.events.contains_key(step) && record.gap_at(*step).is_none());
        let first = missing.next()?;
        Some((first, missing.next_back().unwrap_or(first)))
    }

    pub fn bytes(&self) -> usize {
        self.world_bytes + self.event_bytes
    }
}

fn first_recent(tick: Tick) -> Tick {
    (tick + 1).saturating_sub(RECENT_TICKS)
}

/// A little over the truth, to allow for what the world keeps beside its lists.
fn world_bytes(world: &World) -> usize {
    let pieces = world.forts().iter().map(|fort| {
        size_of::<Joint>() * fort.joints.len()
            + size_of::<Strut>() * fort.struts.len()
            + size_of::<Device>() * fort.devices.len()
    });
    4096 + (pieces.sum::<usize>() + size_of_val(world.projectiles())) * 3 / 2
}

fn event_bytes(events: &[Event]) -> usize {
    size_of::<(Tick, Box<[Event]>)>() * 2 + size_of_val(events)
}
