//! Which scripts a battle runs, and in what order.

use std::sync::Arc;

use crate::content::{Control, Program, Setup};
use crate::sim::{Giver, Slot};

/// One script's role in a battle.
#[derive(Clone)]
pub(super) struct Role {
    /// `mission`, `ai2`, and so on.
    pub name: String,
    /// Which AI it is.
    pub ai: Option<String>,
    pub program: Arc<Program>,
    pub giver: Giver,
    pub slot: Option<Slot>,
}

impl Role {
    /// Whether the one's state belongs to the other, even if its source has been edited.
    pub fn is_same_player(&self, other: &Self) -> bool {
        (&self.name, &self.ai) == (&other.name, &other.ai)
    }
}

/// `changes` are the AIs that the mission has put in place of the Setup's.
pub(super) fn roster(setup: &Setup, changes: &[(Slot, Option<String>)]) -> Vec<Role> {
    let missions = setup.scripts.iter().zip(0..).map(|(script, place)| Role {
        name: script.name.clone(),
        ai: None,
        program: script.program.clone(),
        giver: Giver::Mission(place),
        slot: None,
    });
    let ais = setup.slots().filter_map(|(slot, player)| {
        let changed = changes.iter().find(|(other, _)| *other == slot).map(|(_, ai)| ai.as_ref());
        let (name, giver, ai) = match player.control {
            Control::Empty => return None,
            Control::Human => (format!("builder{slot}"), Giver::Builder(slot), player.builder.as_ref()?),
            _ => (format!("ai{slot}"), Giver::Player(slot), changed.unwrap_or(player.control.ai())?),
        };
        Some(Role { name, ai: Some(ai.clone()), program: setup.ais.get(ai)?.clone(), giver, slot: Some(slot) })
    });
    missions.chain(ais).collect()
}
