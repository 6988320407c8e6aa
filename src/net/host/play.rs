//! The host's battle, which is the true one. All that is done to it here is also put into the feed.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::Host;
use crate::content::Player;
use crate::net::Ending;
use crate::net::link::Farewell;
use crate::net::message::{self, Beat, State};
use crate::net::room::{self, Held};
use crate::record::Live;
use crate::sim::{Slot, TICKS_PER_SECOND};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// After a longer stall of its own, the host goes on from where it was instead of racing to catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(500);

impl Host {
    /// Begins the battle. An AI minds each vacant slot until someone joins.
    pub fn start(&mut self) -> Result<()> {
        ensure!(self.room.live.is_none(), "the battle has begun");
        let players = self.cast();
        let mut live = self.opening.begin(players)?;
        self.feed.push(State::of(&mut live, "the battle begins", Vec::new())?);
        self.room.live = Some(live);
        self.step_at = self.now + TICK;
        let part = |member: &room::Member| match member.slot {
            Some(slot) => format!("{} plays slot {slot}", member.name),
            None => format!("{} watches", member.name),
        };
        for part in Vec::from_iter(self.room.members.iter().map(part)) {
            self.announce(&part);
        }
        self.flush();
        Ok(())
    }

    pub(super) fn is_playing(&self) -> bool {
        self.room.live.is_some() && self.room.ending.is_none()
    }

    fn cast(&mut self) -> Vec<Player> {
        self.opening.cast(|slot| self.room.occupant(slot).map(|member| &member.name))
    }

    pub(super) fn play(&mut self) {
        while self.is_playing() {
            let is_over = self.room.live.as_ref().is_some_and(Live::is_over);
            self.step_at = self.step_at.max(self.now.saturating_sub(LONGEST_CATCH_UP));
            if is_over || self.room.tick() >= self.until {
                self.end();
            } else if self.step_at <= self.now {
                self.step_at += TICK;
                self.follow_seats();
                self.step();
            } else {
                self.room.fraction = 1.0 - (self.step_at - self.now).div_duration_f32(TICK).min(1.0);
                break;
            }
        }
    }

    /// Gives each fort to whoever is in its slot now, or to the minder.
    fn follow_seats(&mut self) {
        let Some(live) = &self.room.live else { return };
        let is_cast = |slot: Slot| {
            let player = &live.setup().players[slot.index()];
            let person = player.name.as_ref().filter(|_| player.control.ai().is_none());
            person == self.room.occupant(slot).map(|member| &member.name)
        };
        if self.opening.setup.humans().all(is_cast) {
            self.failed_cast = None;
            return;
        }
        let players = self.cast();
        if self.failed_cast.as_ref() == Some(&players) {
            return;
        }
        match self.room.live.as_mut().map(|live| room::recast(live, players.clone())) {
            Some(Err(error)) => {
                self.room.warn(&format!("cannot change the players: {error:#}"));
                self.failed_cast = Some(players);
            }
            _ => self.feed.push(Beat::Recast(players)),
        }
    }

    fn step(&mut self) {
        let orders = self.take_due_orders();
        let Some(live) = &mut self.room.live else { return };
        for Held { slot, order, .. } in orders {
            if live.is_full() {
                break;
            }
            // The battle's own refusal is an event, which every peer's battle raises too.
            let _ = live.order(slot, &order);
            self.feed.push(Beat::Order(slot, order));
        }
        let before = live.tick();
        live.step();
        if live.tick() == before {
            return;
        }
        // An anchor here is a stop for memory or time, which no guest could work out.
        let keyframe = live.record().keyframes().last().filter(|keyframe| keyframe.tick == live.tick());
        let anchor = keyframe.and_then(|keyframe| keyframe.anchor.clone());
        let beat = anchor.map_or(Ok(Beat::Step), |anchor| State::of(live, &anchor.reason, anchor.lines.clone()));
        let hashes = message::hashes(live);
        match beat {
            Ok(Beat::Step) => self.feed.push(Beat::Step),
            // It has a frame to itself.
            Ok(state) => {
                self.flush();
                self.feed.push(state);
                self.flush();
            }
            Err(error) => {
                for link in Vec::from_iter(self.guests.keys().copied()) {
                    self.dismiss(link, Farewell::for_good(&error));
                }
            }
        }
        if let Some((world, whole)) = hashes {
            self.feed.push(Beat::Check(world, whole));
        }
    }

    /// By slot, so that their order does not hang on who joined first.
    fn take_due_orders(&mut self) -> Vec<Held> {
        let tick = self.room.tick();
        let mut due = Vec::new();
        for queue in self.guests.values_mut().map(|guest| &mut guest.orders).chain([&mut self.room.unconfirmed]) {
            due.extend(std::iter::from_fn(|| queue.pop_front_if(|held| held.at <= tick)));
        }
        due.sort_by_key(|held| held.slot);
        due
    }

    pub(super) fn end(&mut self) {
        if self.room.live.as_ref().is_some_and(Live::is_full) {
            self.announce("The battle stops here, because its record is full");
        }
        if let Some(live) = &mut self.room.live {
            self.feed.push(Beat::End(live.battle_mut().hash()));
        }
        self.room.ending = Some(Ending::Finished);
        self.room.fraction = 1.0;
        self.step_at = self.now;
        self.room.unconfirmed.clear();
    }
}
