//! The host: it keeps the clock, decides the tick of every order, and waits for nobody.

mod door;
mod feed;
mod opening;
mod play;
mod requests;
mod seats;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use door::Caller;
use feed::Feed;
pub use opening::Opening;

use super::allowance::Allowance;
use super::link::{Arrival, Departure, Farewell, Link, Peer};
use super::message::{Beat, Hello, ToGuest, encode, plain};
use super::room::{HOST, Held};
use super::{Ending, Room, limits};
use crate::content::Player;
use crate::record;
use crate::sim::{Order, Slot, Tick};

/// The roster goes out at least this often, for its round trips.
const ROSTER_EVERY: Duration = Duration::from_secs(10);

pub struct Host {
    room: Room,
    opening: Opening,
    secret: u128,
    callers: BTreeMap<Link, Caller>,
    guests: BTreeMap<Link, Visitor>,
    feed: Feed,
    departures: Vec<Departure>,
    now: Duration,
    /// When the next step is due or, once the battle has ended, when it did.
    step_at: Duration,
    roster_at: Duration,
    until: Tick,
    /// The slots of guests who were lost in mid-battle, each with the name that its owner called under.
    kept_seats: BTreeMap<Slot, String>,
    /// The change of players that last failed, so that it is not tried on every tick.
    failed_cast: Option<Vec<Player>>,
}

/// What the host knows of a guest besides its line in the roster.
struct Visitor {
    hello: Hello,
    heard_at: Duration,
    messages: Allowance,
    chat: Allowance,
    orders: VecDeque<Held>,
    wants_state: bool,
    states: Allowance,
}

impl Host {
    /// A lobby with nobody in it. See [`Host::attend`].
    pub fn new(opening: Opening, secret: u128) -> Self {
        let mut host = Self {
            room: Room::default(),
            opening,
            secret,
            callers: BTreeMap::new(),
            guests: BTreeMap::new(),
            feed: Feed::default(),
            departures: Vec::new(),
            now: Duration::ZERO,
            step_at: Duration::ZERO,
            roster_at: Duration::ZERO,
            until: record::limits::BATTLE_TICKS,
            kept_seats: BTreeMap::new(),
            failed_cast: None,
        };
        host.show_opening();
        host
    }

    /// Sends a guest away. Its invite still holds.
    pub fn remove(&mut self, id: u64) {
        self.dismiss(id, Farewell::for_good("removed by the host"));
    }

    fn send(&mut self, link: Link, message: &ToGuest) {
        self.departures.push(Departure::Frame(link, encode(message)));
    }

    /// Sends to one guest, in turn with what everyone is sent.
    fn send_beat(&mut self, link: Link, beat: Beat) {
        self.flush();
        self.send(link, &ToGuest::Beats(self.feed.serial(), vec![beat]));
    }

    fn flush(&mut self) {
        if let Some(frame) = self.feed.seal() {
            self.departures.extend(self.guests.keys().map(|&link| Departure::Frame(link, frame.clone())));
        }
    }

    fn tell_all(&mut self, name: &str, text: &str) {
        self.room.hear(name, text);
        self.feed.push(Beat::Chat(name.into(), text.into()));
    }

    fn announce(&mut self, text: &str) {
        self.tell_all("", text);
    }

    fn chat(&mut self, id: u64, text: &str) {
        let (name, text) = (self.name_of(id), plain(text, limits::CHAT_CHARS));
        if !text.is_empty() {
            self.tell_all(&name, &text);
        }
    }

    fn send_roster(&mut self) {
        self.roster_at = self.now + ROSTER_EVERY;
        for you in Vec::from_iter(self.guests.keys().copied()) {
            let (members, vacant) = (self.room.members.clone(), self.room.vacant.clone());
            self.send(you, &ToGuest::Roster { members, vacant, you });
        }
    }
}

impl Peer for Host {
    fn room(&self) -> &Room {
        &self.room
    }

    fn room_mut(&mut self) -> &mut Room {
        &mut self.room
    }

    fn receive(&mut self, now: Duration, arrival: Arrival) {
        self.now = now;
        match arrival {
            Arrival::Opened(link) => drop(self.callers.insert(link, Caller::new(now))),
            Arrival::Frame(link, frame) => {
                let heard =
                    if self.callers.contains_key(&link) { self.greet(link, &frame) } else { self.serve(link, &frame) };
                if let Err(error) = heard {
                    self.dismiss(link, Farewell::for_good(error));
                }
            }
            Arrival::Closed(link, farewell) => self.dismiss(link, farewell),
        }
    }

    fn advance(&mut self, now: Duration) {
        self.now = now;
        self.drop_the_silent();
        self.answer_the_door();
        self.play();
        self.send_wanted_states();
        if now >= self.roster_at {
            self.send_roster();
        }
        if !self.is_playing() || self.feed.is_full() {
            self.flush();
        }
    }

    fn take_departures(&mut self) -> Vec<Departure> {
        std::mem::take(&mut self.departures)
    }

    fn order(&mut self, slot: Slot, order: Order, at: Tick) {
        match self.check_order(HOST, slot) {
            Ok(()) => self.room.unconfirmed.push_back(Held { slot, order, at }),
            Err(error) => self.room.warn(&error.to_string()),
        }
    }

    fn say(&mut self, text: &str) {
        self.chat(HOST, text);
    }

    fn sit(&mut self, slot: Option<Slot>) {
        if let Err(error) = self.reseat(HOST, slot) {
            self.room.warn(&error.to_string());
        }
    }

    fn choose_commander(&mut self, name: Option<&str>) {
        if let Err(error) = self.set_commander(HOST, name) {
            self.room.warn(&format!("{error:#}"));
        }
    }

    /// A host says that it is ready by starting.
    fn set_ready(&mut self, _: bool) {}

    fn stop_at(&mut self, tick: Tick) {
        self.until = tick.min(record::limits::BATTLE_TICKS);
    }

    fn leave(&mut self) {
        if self.is_playing() {
            self.announce("The host has ended the battle");
            self.end();
        }
        self.flush();
        self.room.ending.get_or_insert(Ending::Finished);
        let links = std::mem::take(&mut self.guests).into_keys().chain(std::mem::take(&mut self.callers).into_keys());
        self.departures.extend(links.map(|link| Departure::Close(link, Farewell::for_good("the host has left"))));
    }

    /// It stays a little for any guest who finds, on the last tick, that it needs putting right.
    fn is_done(&self) -> bool {
        self.room.ending.is_some() && (self.guests.is_empty() || self.now >= self.step_at + limits::LINGER)
    }
}
