//! Who is out, and who has won.

use serde::{Deserialize, Serialize};

use super::time::ticks;
use super::{Countdown, Event, EventKind, Fort, Rules, Team, Vec2, World};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// None for a draw.
    pub winner: Option<Team>,
    pub reason: String,
}

impl Fort {
    /// The health of its reactors as a share of their full health, or 0 without one.
    pub fn reactor_health(&self) -> f32 {
        let reactors = self.devices.iter().filter(|device| self.rules[device.kind].vital);
        let (damage, full) = reactors.fold((0.0, 0.0), |(damage, full), reactor| {
            (damage + reactor.condition.damage, full + self.rules[reactor.kind].health)
        });
        if full > 0.0 { 1.0 - damage / full } else { 0.0 }
    }
}

impl Rules {
    /// The clock of a battle that one side wins by holding out.
    pub(super) fn time_to_hold(&self) -> Option<Countdown> {
        let ends = ticks(self.battle.hold_seconds);
        (ends > 0 && self.battle.reactors_decide).then(|| Countdown { label: "Defenders win in".into(), ends })
    }
}

impl World {
    /// Teams with a fort that is not out, in order.
    pub fn teams_standing(&self) -> Vec<Team> {
        Team::all().filter(|&team| self.forts.iter().any(|fort| fort.team == team && !fort.out)).collect()
    }

    pub(super) fn put_out(&mut self, fort: usize) {
        if std::mem::replace(&mut self.forts[fort].out, true) {
            return;
        }
        self.raise(Event::new(EventKind::SlotOut, Some(self.forts[fort].slot), self.map.sites[fort].origin));
        self.release_all(self.forts[fort].slot);
        // Shots in the air get their last word, and the mission sees the loss before the engine rules on it.
        if self.rules.battle.reactors_decide && self.teams_standing().len() <= 1 {
            self.ends.get_or_insert(self.tick + ticks(self.rules.battle.last_word_seconds));
        }
    }

    pub(super) fn judge(&mut self) {
        let battle = &self.rules.battle;
        if self.tick == ticks(battle.hold_seconds)
            && battle.reactors_decide
            && let Some(team) = self.forts.get(battle.hold_slot as usize - 1).map(|fort| fort.team)
            && self.teams_standing().contains(&team)
        {
            self.decide(Outcome { winner: Some(team), reason: format!("Team {team} held out") });
        }
        if self.ends.is_some_and(|ends| ends <= self.tick) {
            let winner = self.teams_standing().first().copied();
            let reason = match winner {
                Some(team) => format!("Team {team} is the last one standing"),
                None => "Every fort has fallen".into(),
            };
            self.decide(Outcome { winner, reason });
        }
    }

    /// The first decision stands.
    pub(super) fn decide(&mut self, outcome: Outcome) {
        if self.outcome.is_none() {
            self.raise(Event::new(EventKind::Decided, None, Vec2::ZERO).named(&outcome.reason));
            self.outcome = Some(outcome);
        }
    }
}
