//! What host and guests alike know: who is here, what has been said, and the battle.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::limits;
use super::message::plain;
use crate::content::{Control, Player, Setup};
use crate::record::{Chat, Live};
use crate::sim::{Giver, Order, Slot, Tick, World};

/// The id of whoever plays at the host's own machine.
pub(super) const HOST: u64 = 0;

const KEPT_LINES: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: u64,
    pub name: String,
    /// A spectator has none.
    pub slot: Option<Slot>,
    pub is_ready: bool,
    pub round_trip_ms: u16,
}

impl Member {
    pub fn is_host(&self) -> bool {
        self.id == HOST
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The battle was decided, or the host or this peer chose to stop.
    Finished,
    /// One side would not go on with the other, or the host was never reached.
    Refused(String),
    /// The host stopped answering.
    Lost(String),
}

#[derive(Default)]
pub struct Room {
    /// The battle as the lobby has it, in which `Control::Human` marks the slots that are for people.
    pub setup: Option<Arc<Setup>>,
    /// Once it has begun. Take its report and give it a file, but leave orders and steps to the peer.
    pub live: Option<Live>,
    pub members: Vec<Member>,
    /// Slots for people that nobody is in.
    pub vacant: Vec<Slot>,
    /// How far time has come from the tick before to the battle's own, from 0 to 1.
    pub fraction: f32,
    /// A guest has lost the host, and is calling again.
    pub is_reconnecting: bool,
    pub ending: Option<Ending>,
    pub(super) my_id: u64,
    /// This peer's orders that the battle has yet to see, oldest first.
    pub(super) unconfirmed: VecDeque<Held>,
    talk: VecDeque<Chat>,
    said: usize,
    warnings: Vec<String>,
}

/// An order on its way to its tick.
#[derive(Clone)]
pub(super) struct Held {
    pub slot: Slot,
    pub order: Order,
    pub at: Tick,
}

impl Room {
    /// A dedicated host is no member, and nor is a guest who is still knocking.
    pub fn me(&self) -> Option<&Member> {
        self.members.iter().find(|member| member.id == self.my_id)
    }

    /// The Setup that says who plays what now.
    pub fn cast(&self) -> Option<&Arc<Setup>> {
        self.live.as_ref().map(Live::setup).or(self.setup.as_ref())
    }

    pub fn occupant(&self, slot: Slot) -> Option<&Member> {
        self.members.iter().find(|member| member.slot == Some(slot))
    }

    /// The slot that this peer commands, once the battle has taken it back from any AI.
    pub fn my_slot(&self) -> Option<Slot> {
        let (setup, slot) = (self.live.as_ref()?.setup(), self.me()?.slot?);
        setup.player(slot).filter(|player| player.control == Control::Human).map(|_| slot)
    }

    pub fn tick(&self) -> Tick {
        self.live.as_ref().map_or(0, Live::tick)
    }

    /// Whether the battle has seen every order of this peer's.
    pub fn is_confirmed(&self) -> bool {
        self.unconfirmed.is_empty()
    }

    /// The world with this peer's unconfirmed orders carried out, if there are any. What they make here has
    /// the ids that it will have in the battle, so the next order can build on it.
    pub fn foreseen(&self) -> Option<World> {
        let mut world = self.live.as_ref().filter(|_| !self.unconfirmed.is_empty())?.world().clone();
        for Held { slot, order, .. } in &self.unconfirmed {
            // One that is refused leaves no ghost.
            let _ = world.order(Giver::Player(*slot), *slot, order);
        }
        Some(world)
    }

    /// How many lines of chat and notices there have been.
    pub fn said(&self) -> usize {
        self.said
    }

    /// The lines after the first `count`, as far as they are still kept.
    pub fn talk_since(&self, count: usize) -> impl DoubleEndedIterator<Item = &Chat> {
        self.talk.iter().skip((count + self.talk.len()).saturating_sub(self.said))
    }

    /// Refusals and desyncs since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub(super) fn warn(&mut self, text: &str) {
        if self.warnings.len() < KEPT_LINES {
            self.warnings.push(plain(text, limits::NOTICE_CHARS));
        }
    }

    pub(super) fn hear(&mut self, name: &str, text: &str) {
        let (name, text) = (plain(name, limits::NAME_CHARS), plain(text, limits::NOTICE_CHARS));
        if let Some(live) = &mut self.live {
            live.chat(&name, &text);
        }
        if self.talk.len() == KEPT_LINES {
            self.talk.pop_front();
        }
        self.talk.push_back(Chat { tick: self.tick(), name, text });
        self.said += 1;
    }
}

/// Goes on with other players, whose AIs the battle must have already.
pub(super) fn recast(live: &mut Live, players: Vec<Player>) -> Result<()> {
    let setup = Setup { players, ..Setup::clone(live.setup()) };
    setup.validate()?;
    live.adopt(Arc::new(setup), "the players changed").map(drop)
}
