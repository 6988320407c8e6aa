//! What a guest who has been let in may ask.

use anyhow::{Result, anyhow, ensure};

use super::Host;
use crate::net::limits;
use crate::net::link::{Farewell, Link};
use crate::net::message::{State, ToGuest, ToHost, decode, plain};
use crate::net::room::Held;
use crate::sim::{Order, Slot};

impl Host {
    /// An error is one that the guest is dropped for. A lesser fault is declined, and the guest stays.
    pub(super) fn serve(&mut self, link: Link, frame: &[u8]) -> Result<()> {
        // What a dropped guest had already sent is still arriving.
        let Some(guest) = self.guests.get_mut(&link) else { return Ok(()) };
        guest.heard_at = self.now;
        ensure!(
            guest.messages.take(self.now),
            "a flood of more than {} messages a second",
            limits::MESSAGES_PER_SECOND
        );
        match decode(frame, limits::GUEST_MESSAGE_BYTES)? {
            ToHost::Order(slot, order, at) => self.hold(link, Held { slot, order, at })?,
            // These are told to everyone, so they share an allowance.
            ToHost::Chat(_) | ToHost::Sit(_) | ToHost::Commander(_) | ToHost::Report(_)
                if !guest.chat.take(self.now) =>
            {
                self.decline(link, anyhow!("too much at once; wait a second"), None);
            }
            ToHost::Chat(text) => self.chat(link, &text),
            ToHost::Sit(slot) => self.reseat(link, slot).unwrap_or_else(|error| self.decline(link, error, None)),
            ToHost::Commander(name) => {
                self.set_commander(link, name.as_deref()).unwrap_or_else(|error| self.decline(link, error, None));
            }
            ToHost::Ready(is_ready) if self.room.live.is_none() => {
                self.edit_member(link, |member| member.is_ready = is_ready);
                self.count_seats();
            }
            ToHost::Ready(_) => {}
            ToHost::Ping(sent_ms, round_trip_ms) => {
                self.edit_member(link, |member| member.round_trip_ms = round_trip_ms);
                self.send(link, &ToGuest::Pong(sent_ms));
            }
            ToHost::WantState => guest.wants_state = true,
            ToHost::Report(text) => {
                let text = plain(&text, limits::REPORT_CHARS);
                self.announce(&format!("{} was put right: {text}", self.name_of(link)));
            }
        }
        Ok(())
    }

    fn hold(&mut self, link: Link, held: Held) -> Result<()> {
        match (self.check_order(link, held.slot), self.guests.get_mut(&link)) {
            (Err(error), _) => self.decline(link, error, Some(held.order)),
            (Ok(()), Some(guest)) => {
                ensure!(
                    guest.orders.len() < limits::HELD_ORDERS,
                    "a flood of over {} waiting orders",
                    limits::HELD_ORDERS
                );
                guest.orders.push_back(held);
            }
            (Ok(()), None) => {}
        }
        Ok(())
    }

    pub(super) fn check_order(&self, id: u64, slot: Slot) -> Result<()> {
        ensure!(self.room.live.is_some(), "an order was refused: the battle has not begun");
        let is_own = self.room.occupant(slot).is_some_and(|member| member.id == id);
        ensure!(is_own, "an order was refused: {} does not play slot {slot}", self.name_of(id));
        Ok(())
    }

    fn decline(&mut self, link: Link, error: anyhow::Error, order: Option<Order>) {
        self.send(link, &ToGuest::Declined(error.to_string(), order));
    }

    /// However many want it at once, the battle is captured once.
    pub(super) fn send_wanted_states(&mut self) {
        let Some(live) = &mut self.room.live else { return };
        let mut links = Vec::new();
        for (&link, guest) in &mut self.guests {
            if guest.wants_state && guest.states.take(self.now) {
                guest.wants_state = false;
                links.push(link);
            }
        }
        if links.is_empty() {
            return;
        }
        let state = State::of(live, "caught up with the host", Vec::new());
        for link in links {
            match &state {
                Ok(state) => self.send_beat(link, state.clone()),
                Err(error) => self.dismiss(link, Farewell::for_good(error)),
            }
        }
    }
}
