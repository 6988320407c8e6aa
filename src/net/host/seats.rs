//! Who is called what, and who sits where.

use anyhow::{Context, Result, ensure};

use super::{Host, Opening};
use crate::net::message::{Beat, Hello, PackedSetup, SeatRequest, plain};
use crate::net::room::HOST;
use crate::net::{Member, limits};
use crate::sim::Slot;

/// Never empty, since a line with no name is a notice.
pub(super) fn proper_name(name: &str, nameless: &str) -> String {
    Some(plain(name, limits::NAME_CHARS)).filter(|name| !name.is_empty()).unwrap_or_else(|| nameless.into())
}

/// A name, then what it becomes when it is taken.
fn variants(name: &str) -> impl Iterator<Item = String> {
    let stem = plain(name, limits::NAME_CHARS - 3);
    std::iter::once(name.to_owned()).chain((2..=limits::MEMBERS + 1).map(move |count| format!("{stem} {count}")))
}

impl Host {
    /// Adds someone at the host's own machine.
    pub fn attend(&mut self, name: &str, seat_request: SeatRequest) {
        let name = proper_name(name, "Host");
        let (name, slot) = (self.free_name(&name), self.seat_for(&name, seat_request));
        self.room.members.push(Member { id: HOST, name, slot, is_ready: true, round_trip_ms: 0 });
        self.count_seats();
    }

    /// Makes the lobby one for another battle. Each player gets the slot that bears their name, or else the one that
    /// they had, or else any. Guests are asked anew whether they are ready.
    pub fn change(&mut self, opening: Opening) {
        if self.room.live.is_some() {
            return;
        }
        let before = Vec::from_iter(self.room.members.iter_mut().map(|member| member.slot.take()));
        self.opening = opening;
        self.show_opening();
        type Choice = fn(&Host, &str, Slot) -> Option<Slot>;
        let choices: [Choice; 3] = [
            |host, name, _| host.own_seat(name, SeatRequest::Play),
            |host, _, had| host.room.vacant.contains(&had).then_some(had),
            |host, _, _| host.room.vacant.first().copied(),
        ];
        for choose in choices {
            for (index, had) in before.iter().enumerate() {
                let member = &self.room.members[index];
                self.room.members[index].slot = member.slot.or_else(|| choose(self, &member.name, (*had)?));
                self.count_seats();
            }
        }
        for member in &mut self.room.members {
            member.is_ready = self.guests.get(&member.id).is_none_or(|guest| guest.hello.is_always_ready);
        }
    }

    /// Gives a member's slot a commander, or none.
    pub(super) fn set_commander(&mut self, id: u64, name: Option<&str>) -> Result<()> {
        ensure!(self.room.live.is_none(), "commanders are chosen before the battle");
        let slot = self.member(id).and_then(|member| member.slot).context("a spectator has no commander")?;
        self.opening = self.opening.with_commander(slot, name)?;
        self.show_opening();
        Ok(())
    }

    pub(super) fn show_opening(&mut self) {
        self.room.setup = Some(self.opening.setup.clone());
        self.feed.push(Beat::Lobby(PackedSetup::new(&self.opening.setup)));
        self.count_seats();
    }

    /// Whether everyone who is to play has said so.
    pub fn is_everyone_ready(&self) -> bool {
        self.room.members.iter().all(|member| member.is_ready || member.slot.is_none())
    }

    pub(super) fn member(&self, id: u64) -> Option<&Member> {
        self.room.members.iter().find(|member| member.id == id)
    }

    pub(super) fn edit_member(&mut self, id: u64, edit: impl FnOnce(&mut Member)) {
        self.room.members.iter_mut().find(|member| member.id == id).map(edit);
    }

    pub(super) fn name_of(&self, id: u64) -> String {
        self.member(id).map_or_else(|| "Host".into(), |member| member.name.clone())
    }

    pub(super) fn free_name(&self, name: &str) -> String {
        variants(name).find(|name| self.room.members.iter().all(|member| member.name != *name)).unwrap_or_default()
    }

    /// The vacant slot that was asked for, or that bears this name.
    pub(super) fn own_seat(&self, name: &str, seat_request: SeatRequest) -> Option<Slot> {
        let vacant = || self.room.vacant.iter().copied();
        let bears =
            |name: String| vacant().find(|slot| self.opening.setup.players[slot.index()].name == Some(name.clone()));
        vacant().find(|&slot| seat_request == SeatRequest::Slot(slot)).or_else(|| variants(name).find_map(bears))
    }

    pub(super) fn seat_for(&self, name: &str, seat_request: SeatRequest) -> Option<Slot> {
        let free = self.room.vacant.iter().copied().find(|slot| !self.kept_seats.contains_key(slot));
        self.own_seat(name, seat_request).or(free).filter(|_| seat_request != SeatRequest::Watch)
    }

    /// The slot that was kept for this caller. Someone who has asked for it meanwhile goes back to watching.
    pub(super) fn reclaim_seat(&mut self, hello: &Hello) -> Option<Slot> {
        let own = self.kept_seats.iter().filter(|(_, owner)| **owner == hello.name).map(|(&slot, _)| slot);
        let slot = own.min_by_key(|&slot| hello.seat_request != SeatRequest::Slot(slot))?;
        let wants_another = matches!(hello.seat_request, SeatRequest::Slot(other) if other != slot && self.room.vacant.contains(&other));
        if hello.seat_request == SeatRequest::Watch || wants_another {
            return None;
        }
        self.kept_seats.remove(&slot);
        if let Some(id) = self.room.occupant(slot).map(|member| member.id) {
            self.reseat(id, None).ok()?;
        }
        Some(slot)
    }

    pub(super) fn reseat(&mut self, id: u64, slot: Option<Slot>) -> Result<()> {
        if self.member(id).is_none_or(|member| member.slot == slot) {
            return Ok(());
        }
        if let Some(slot) = slot {
            ensure!(self.room.vacant.contains(&slot), "slot {slot} is not vacant");
        }
        self.edit_member(id, |member| member.slot = slot);
        self.guests.get_mut(&id).map_or(&mut self.room.unconfirmed, |guest| &mut guest.orders).clear();
        self.count_seats();
        if self.is_playing() {
            let doing = slot.map_or("watches".into(), |slot| format!("plays slot {slot}"));
            self.announce(&format!("{} now {doing}", self.name_of(id)));
        }
        Ok(())
    }

    /// Call it after any change to the members.
    pub(super) fn count_seats(&mut self) {
        self.room.vacant = self.opening.setup.humans().filter(|&slot| self.room.occupant(slot).is_none()).collect();
        self.roster_at = self.now;
    }
}
