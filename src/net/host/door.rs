//! Letting guests in, and seeing them out.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Host, Visitor};
use crate::net::allowance::Allowance;
use crate::net::link::{Departure, Farewell, Link};
use crate::net::message::{self, Beat, Greeting, Hello, PackedSetup, SeatRequest, State, ToGuest, decode, plain};
use crate::net::{Member, limits};

/// A guest that was killed says no goodbye. When someone of its name calls, this much silence shows that it is gone.
const PRESUMED_GONE: Duration = Duration::from_millis(1_500);
/// How long that caller waits to find out.
const DOUBT: Duration = Duration::from_secs(2);

/// A link whose guest has not been let in.
pub(super) struct Caller {
    since: Duration,
    hello: Option<Hello>,
}

impl Caller {
    pub fn new(since: Duration) -> Self {
        Self { since, hello: None }
    }
}

impl Host {
    pub(super) fn greet(&mut self, link: Link, frame: &[u8]) -> Result<()> {
        ensure!(self.callers[&link].hello.is_none(), "a message came before the host had answered");
        let Greeting { release } = decode(frame, limits::GUEST_MESSAGE_BYTES)?;
        ensure!(
            release == message::release(),
            "the host runs Redoubt {} and the guest {}; both need the same release",
            message::release(),
            plain(&release, 60)
        );
        let mut hello: Hello = decode(frame, limits::GUEST_MESSAGE_BYTES)?;
        ensure!(hello.secret == self.secret, "the invite's secret is wrong; ask the host for the invite again");
        hello.name = super::seats::proper_name(&hello.name, "Guest");
        self.callers.insert(link, Caller { since: self.now, hello: Some(hello) });
        Ok(())
    }

    pub(super) fn answer_the_door(&mut self) {
        let greeted = |(&link, caller): (&Link, &Caller)| Some((link, caller.since, caller.hello.clone()?));
        for (link, since, hello) in Vec::from_iter(self.callers.iter().filter_map(greeted)) {
            if let Some(old) = self.former_self(&hello) {
                self.dismiss(old, Farewell::for_good("joined again on another connection"));
            } else if self.namesakes(&hello).next().is_some() && self.now < since + DOUBT {
                continue;
            }
            if let Err(error) = self.admit(link, hello) {
                self.dismiss(link, Farewell::for_good(error));
            }
        }
    }

    fn former_self(&self, hello: &Hello) -> Option<Link> {
        let same_ticket = self.guests.iter().find(|(_, guest)| guest.hello.ticket == hello.ticket);
        let gone = || self.namesakes(hello).find(|(_, guest)| self.now >= guest.heard_at + PRESUMED_GONE);
        same_ticket.or_else(gone).map(|(&link, _)| link)
    }

    /// Players whose slot this caller may have come back for.
    fn namesakes<'a>(&'a self, hello: &'a Hello) -> impl Iterator<Item = (&'a Link, &'a Visitor)> {
        let any_will_do = self.room.live.is_none() && !self.room.vacant.is_empty();
        let is_content = hello.seat_request == SeatRequest::Watch
            || any_will_do
            || self.own_seat(&hello.name, hello.seat_request).is_some();
        let is_playing = |link: Link| self.member(link).is_some_and(|member| member.slot.is_some());
        self.guests
            .iter()
            .filter(move |&(&link, guest)| !is_content && guest.hello.name == hello.name && is_playing(link))
    }

    fn admit(&mut self, link: Link, hello: Hello) -> Result<()> {
        self.flush();
        let missed = hello.resume.and_then(|serial| self.feed.since(serial));
        ensure!(self.room.ending.is_none() || missed.is_some(), "the battle is over");
        ensure!(self.room.members.len() < limits::MEMBERS, "the battle is full, with {} people", limits::MEMBERS);
        self.send(link, &ToGuest::Welcome);
        match (missed, &mut self.room.live) {
            (Some(frames), _) => self.departures.extend(frames.into_iter().map(|frame| Departure::Frame(link, frame))),
            (None, Some(live)) => {
                let state = State::of(live, "joined again", Vec::new())?;
                self.send_beat(link, state);
            }
            (None, None) => self.send_beat(link, Beat::Lobby(PackedSetup::new(&self.opening.setup))),
        }
        let slot = self.reclaim_seat(&hello).or_else(|| self.seat_for(&hello.name, hello.seat_request));
        let name = self.free_name(&hello.name);
        let member = Member { id: link, name, slot, is_ready: hello.is_always_ready, round_trip_ms: 0 };
        self.callers.remove(&link);
        self.guests.insert(link, Visitor::new(hello, self.now));
        self.announce(&match slot {
            Some(slot) => format!("{} has joined, in slot {slot}", member.name),
            None => format!("{} has joined, to watch", member.name),
        });
        self.room.members.push(member);
        self.count_seats();
        Ok(())
    }

    pub(super) fn drop_the_silent(&mut self) {
        let patience = if self.room.live.is_some() { limits::SILENCE } else { limits::LOBBY_SILENCE };
        let callers = self.callers.iter().map(|(&link, caller)| (link, caller.since, limits::SILENCE));
        let all = callers.chain(self.guests.iter().map(|(&link, guest)| (link, guest.heard_at, patience)));
        for (link, _, patience) in
            Vec::from_iter(all.filter(|&(_, heard_at, patience)| self.now >= heard_at + patience))
        {
            self.dismiss(link, Farewell::for_now(format!("silent for {} s", patience.as_secs())));
        }
    }

    /// Closes a link, and tells the others why its guest has gone.
    pub(super) fn dismiss(&mut self, link: Link, farewell: Farewell) {
        let reason = plain(&farewell.reason, limits::CHAT_CHARS);
        if self.callers.remove(&link).is_some() {
            self.room.warn(&format!("a caller was turned away: {reason}"));
        } else if let Some(guest) = self.guests.remove(&link) {
            let name = self.name_of(link);
            let slot = self.member(link).and_then(|member| member.slot).filter(|_| self.is_playing());
            if let Some(slot) = slot
                && !farewell.is_final
            {
                self.kept_seats.entry(slot).or_insert(guest.hello.name);
            }
            self.room.members.retain(|member| member.id != link);
            self.count_seats();
            let why = if reason.is_empty() { reason.clone() } else { format!(" ({reason})") };
            let minded = slot.map(|slot| format!("; an AI minds slot {slot}")).unwrap_or_default();
            if self.room.ending.is_none() {
                self.announce(&format!("{name} has left{why}{minded}"));
            }
        }
        self.departures.push(Departure::Close(link, Farewell { reason, ..farewell }));
    }
}

impl Visitor {
    fn new(hello: Hello, now: Duration) -> Self {
        Self {
            hello,
            heard_at: now,
            messages: Allowance::new(limits::MESSAGES_PER_SECOND, limits::MESSAGE_BURST),
            chat: Allowance::new(limits::CHAT_PER_SECOND, limits::CHAT_BURST),
            orders: VecDeque::new(),
            wants_state: false,
            states: Allowance::new(1, 1),
        }
    }
}
