//! A guest: it asks the host for what it wants, and does only what the host then tells everyone.

mod follow;
mod pace;

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, ensure};
use follow::Follower;

use super::allowance::Allowance;
use super::link::{Arrival, Departure, Farewell, Link, Peer};
use super::message::{self, Hello, ToGuest, ToHost, decode, encode, plain};
use super::room::Held;
use super::{Ending, Knock, Member, Room, SeatRequest, limits};
use crate::sim::{Order, Slot, Tick};

const PING_EVERY: Duration = Duration::from_millis(500);
const REDIAL_EVERY: Duration = Duration::from_millis(500);

pub struct Guest {
    room: Room,
    hello: Hello,
    line: Line,
    follower: Follower,
    unsent: VecDeque<ToHost>,
    /// Well inside the host's, so that no honest guest is taken for a flood.
    allowance: Allowance,
    departures: Vec<Departure>,
    ping_at: Duration,
    round_trip_ms: u16,
    /// When it lost the host.
    lost_at: Option<Duration>,
}

enum Line {
    DialAt(Duration),
    Dialling,
    Knocking(Link),
    Open(Link),
    /// For good. This is how it ends, unless what has already arrived says otherwise.
    Closed(Ending),
}

impl Guest {
    /// `ticket` is any random number.
    pub fn new(knock: Knock, secret: u128, ticket: u128) -> Self {
        let Knock { name, seat_request, is_always_ready } = knock;
        let (name, release) = (plain(&name, limits::NAME_CHARS), message::release());
        Self {
            room: Room::default(),
            hello: Hello { release, secret, ticket, name, seat_request, is_always_ready, resume: None },
            line: Line::DialAt(Duration::ZERO),
            follower: Follower::default(),
            unsent: VecDeque::new(),
            allowance: Allowance::new(limits::MESSAGES_PER_SECOND / 2, limits::MESSAGE_BURST / 5),
            departures: Vec::new(),
            ping_at: Duration::ZERO,
            round_trip_ms: 0,
            lost_at: None,
        }
    }

    fn link(&self) -> Option<Link> {
        if let Line::Knocking(link) | Line::Open(link) = self.line { Some(link) } else { None }
    }

    fn knock(&mut self, link: Link) {
        if let Some(me) = self.room.me() {
            self.hello.seat_request = me.slot.map_or(SeatRequest::Watch, SeatRequest::Slot);
        }
        self.hello.resume = self.follower.resume();
        self.line = Line::Knocking(link);
        self.departures.push(Departure::Frame(link, encode(&self.hello)));
    }

    fn hear(&mut self, now: Duration, link: Link, frame: &[u8]) -> Result<()> {
        self.line = Line::Open(link);
        self.lost_at = None;
        self.room.is_reconnecting = false;
        match decode(frame, limits::HOST_MESSAGE_BYTES)? {
            ToGuest::Welcome => {}
            ToGuest::Beats(serial, beats) => self.follower.take(now, serial, beats, frame.len())?,
            ToGuest::Roster { members, vacant, you } => {
                ensure!(members.len().max(vacant.len()) <= limits::MEMBERS, "the roster is too long");
                let tidy = |member: Member| Member { name: plain(&member.name, limits::NAME_CHARS), ..member };
                self.room.members = members.into_iter().map(tidy).collect();
                self.room.vacant = vacant;
                self.room.my_id = you;
                let slot = self.room.me().and_then(|me| me.slot);
                self.room.unconfirmed.retain(|held| Some(held.slot) == slot);
            }
            ToGuest::Pong(sent_ms) => {
                self.round_trip_ms = (now.as_millis() as u64).saturating_sub(sent_ms).try_into().unwrap_or(u16::MAX);
            }
            ToGuest::Declined(reason, order) => {
                let declined = self.room.unconfirmed.iter().rposition(|held| Some(&held.order) == order.as_ref());
                declined.and_then(|index| self.room.unconfirmed.remove(index));
                self.room.warn(&reason);
            }
        }
        Ok(())
    }

    fn lose(&mut self, now: Duration, farewell: Farewell) {
        let reason = plain(&farewell.reason, limits::NOTICE_CHARS);
        // A host that has answered once is worth calling again, even if this guest was too slow to say hello.
        let never_answered = self.link().is_none() && self.lost_at.is_none();
        let lost_at = *self.lost_at.get_or_insert(now);
        self.line = if farewell.is_final || never_answered {
            Line::Closed(Ending::Refused(reason))
        } else if now >= lost_at + limits::REDIAL {
            Line::Closed(Ending::Lost(reason))
        } else {
            Line::DialAt(now + REDIAL_EVERY)
        };
        self.room.is_reconnecting = !matches!(self.line, Line::Closed(_));
        self.room.unconfirmed.clear();
        self.unsent.clear();
    }

    /// Hangs up, with a reason for the host to show if there is one.
    fn end(&mut self, ending: Ending) {
        let reason = if let Ending::Refused(reason) = &ending { reason.as_str() } else { "" };
        self.departures.extend(self.link().map(|link| Departure::Close(link, Farewell::for_good(reason))));
        self.line = Line::Closed(ending.clone());
        self.room.ending = Some(ending);
        self.room.fraction = 1.0;
        self.room.is_reconnecting = false;
        self.room.unconfirmed.clear();
    }

    fn give_up(&mut self, error: anyhow::Error) {
        self.end(Ending::Refused(plain(&format!("cannot use what the host sent: {error:#}"), limits::CHAT_CHARS)));
    }

    fn speak(&mut self, now: Duration, link: Link) {
        let mut messages = self.follower.take_requests();
        if now >= self.ping_at {
            self.ping_at = now + PING_EVERY;
            messages.push(ToHost::Ping(now.as_millis() as u64, self.round_trip_ms));
        }
        messages.extend(std::iter::from_fn(|| self.unsent.pop_front_if(|_| self.allowance.take(now))));
        self.departures.extend(messages.iter().map(|message| Departure::Frame(link, encode(message))));
    }
}

impl Peer for Guest {
    fn room(&self) -> &Room {
        &self.room
    }

    fn room_mut(&mut self) -> &mut Room {
        &mut self.room
    }

    fn receive(&mut self, now: Duration, arrival: Arrival) {
        let is_dialling = matches!(self.line, Line::Dialling);
        match arrival {
            Arrival::Opened(link) if is_dialling => self.knock(link),
            Arrival::Frame(link, frame) if self.link() == Some(link) => {
                self.hear(now, link, &frame).unwrap_or_else(|error| self.give_up(error));
            }
            Arrival::Closed(link, farewell) if is_dialling || self.link() == Some(link) => self.lose(now, farewell),
            _ => {}
        }
    }

    fn advance(&mut self, now: Duration) {
        if self.room.ending.is_some() {
            return;
        }
        let followed = self.follower.follow(now, &mut self.room);
        match &self.line {
            &Line::Open(link) => self.speak(now, link),
            &Line::DialAt(at) if now >= at => {
                self.line = Line::Dialling;
                self.departures.push(Departure::Dial);
            }
            Line::Closed(ending) if self.follower.is_idle() => self.end(ending.clone()),
            _ => {}
        }
        match followed {
            Ok(true) => self.end(Ending::Finished),
            Ok(false) => {}
            Err(error) => self.give_up(error),
        }
    }

    fn take_departures(&mut self) -> Vec<Departure> {
        std::mem::take(&mut self.departures)
    }

    fn order(&mut self, slot: Slot, order: Order, at: Tick) {
        if !matches!(self.line, Line::Open(_)) {
            return self.room.warn("an order was not sent: there is no connection to the host");
        }
        if self.room.me().is_some_and(|me| me.slot == Some(slot)) {
            self.room.unconfirmed.push_back(Held { slot, order: order.clone(), at });
        }
        self.unsent.push_back(ToHost::Order(slot, order, at));
    }

    fn say(&mut self, text: &str) {
        self.unsent.push_back(ToHost::Chat(plain(text, limits::CHAT_CHARS)));
    }

    fn sit(&mut self, slot: Option<Slot>) {
        self.unsent.push_back(ToHost::Sit(slot));
    }

    fn choose_commander(&mut self, name: Option<&str>) {
        self.unsent.push_back(ToHost::Commander(name.map(String::from)));
    }

    fn set_ready(&mut self, is_ready: bool) {
        self.unsent.push_back(ToHost::Ready(is_ready));
    }

    fn stop_at(&mut self, tick: Tick) {
        self.follower.until = Some(tick);
    }

    fn leave(&mut self) {
        if self.room.ending.is_none() {
            self.end(Ending::Finished);
        }
    }

    fn is_done(&self) -> bool {
        self.room.ending.is_some()
    }
}
