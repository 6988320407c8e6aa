//! What a picture is made from: a world, the events that led up to it, and a time between two ticks.

use super::Livery;
use crate::sim::time::TICK_SECONDS;
use crate::sim::{Event, Id, Slot, TICKS_PER_SECOND, Tick, Vec2, World};

/// Every effect is over this long after its event.
pub const EVENT_TICKS: Tick = 3 * TICKS_PER_SECOND;

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub world: &'a World,
    /// Oldest first. Those after the world's tick, or more than [`EVENT_TICKS`] before it, are ignored.
    pub events: &'a [Event],
    /// From 0, the tick before the world's, to 1, the world as it is. Things are moved back along their velocities.
    pub fraction: f32,
}

impl<'a> Moment<'a> {
    /// Exactly on the world's tick.
    pub fn new(world: &'a World, events: &'a [Event]) -> Self {
        Self { world, events, fraction: 1.0 }
    }

    /// How long before the world's tick this is, in seconds.
    pub(super) fn lag(&self) -> f32 {
        (1.0 - self.fraction) * TICK_SECONDS
    }

    pub(super) fn seconds(&self) -> f32 {
        self.world.tick() as f32 * TICK_SECONDS - self.lag()
    }

    /// The events of the last `ticks` ticks, oldest first, each with its age in seconds.
    pub(super) fn recent(&self, ticks: Tick) -> impl DoubleEndedIterator<Item = (&'a Event, f32)> + use<'a> {
        let (now, fraction) = (self.world.tick(), self.fraction);
        let past = &self.events[..self.events.partition_point(|event| event.tick <= now)];
        let first = past.partition_point(|event| now.saturating_sub(event.tick) >= ticks);
        past[first..]
            .iter()
            .map(move |event| (event, (now.saturating_sub(event.tick) as f32 + fraction) * TICK_SECONDS))
    }

    /// Where a joint, a strut, a device or a shot is between ticks.
    pub fn place_of(&self, id: Id) -> Option<Vec2> {
        let world = self.world;
        let strut = world.device(id).and_then(|(_, device)| device.strut()).unwrap_or(id);
        let joint = world.strut(strut).map_or(id, |(_, strut)| strut.joints[0]);
        let velocity =
            world.joint(joint).map(|(_, joint)| joint.velocity).or_else(|| Some(world.projectile(id)?.velocity));
        Some(world.place_of(id)? - velocity.unwrap_or_default() * self.lag())
    }

    /// The livery of a slot's team. What a mission fires wears the last one.
    pub(super) fn livery(&self, slot: Option<Slot>) -> Livery {
        slot.and_then(|slot| self.world.fort(slot)).map_or(Livery::ALL[7], |fort| Livery::of(fort.team))
    }
}

/// The events that a [`Moment`] needs, kept while a battle is stepped forwards.
#[derive(Clone, Debug, Default)]
pub struct RecentEvents(Vec<Event>);

impl RecentEvents {
    /// Whether the scene draws anything for this event.
    pub fn shows(event: &Event) -> bool {
        super::effects::lasts(event) > 0.0
    }

    /// Adds the events of the step that reached `tick`, and forgets those too old to show.
    pub fn add(&mut self, tick: Tick, events: &[Event]) {
        self.0.retain(|event| tick.checked_sub(event.tick).is_some_and(|age| age < EVENT_TICKS));
        self.0.extend(events.iter().filter(|event| Self::shows(event)).cloned());
    }

    pub fn events(&self) -> &[Event] {
        &self.0
    }
}
