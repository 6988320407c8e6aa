//! Shots in flight. Each is swept along its path, so that no speed carries it through a wall.

use serde::{Deserialize, Serialize};

use super::Blast;
use crate::sim::geometry::{Segment, Vec2, degrees, heading};
use crate::sim::time::{TICK_SECONDS, ticks};
use crate::sim::{
    Behaviour, Blame, Cause, Change, Contact, DeviceTypeId, Event, EventKind, Flight, Giver, Hit, Id, Sight,
    TargetMark, Tick, Weapon, World, is_default, limits,
};

/// Each sweep starts this far back, in case a swaying strut has stepped over the end of the last one.
const OVERLAP: f32 = 0.15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projectile {
    pub id: Id,
    /// The weapon that fired it.
    pub kind: DeviceTypeId,
    pub blame: Blame,
    pub at: Vec2,
    pub velocity: Vec2,
    pub age_ticks: Tick,
    /// Its muzzle, for as long as it is too near to strike its own fort.
    #[serde(default, skip_serializing_if = "is_default")]
    pub leaving: Option<Vec2>,
    /// It was fired at a wall of its own fort, whose struts it therefore strikes even while `leaving`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_walled_in: bool,
    /// The damage that it has left to deal by striking.
    pub punch: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pierced: u32,
    /// Above zero if it can be shot down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub health: f32,
    /// The shield that last turned it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turned_by: Option<Id>,
    /// Where a mission's missile is bound. A fort's missiles follow its mark.
    #[serde(default, skip_serializing_if = "is_default")]
    pub target: Option<Vec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bounced: u32,
    /// It is one of those that a shot has split into.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_shard: bool,
    /// The struts that it has drilled through, and the sum of their full health.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub drilled: f32,
    /// It is removed before the step ends.
    #[serde(skip)]
    pub(super) spent: bool,
}

/// A shot or a beam as it leaves its muzzle.
pub(in crate::sim) struct Round {
    pub kind: DeviceTypeId,
    pub blame: Blame,
    pub from: Vec2,
    pub velocity: Vec2,
    pub target: Option<Vec2>,
    pub is_walled_in: bool,
}

impl World {
    pub fn weapon_of(&self, shot: &Projectile) -> &Weapon {
        self.rules_behind(shot.blame).weapon(shot.kind)
    }

    /// Returns the shot, if there is room for it.
    pub(in crate::sim) fn launch(&mut self, round: &Round) -> Option<Id> {
        if self.projectiles.len() >= limits::PROJECTILES {
            return None;
        }
        let id = self.take_id(Giver::World);
        self.projectiles.push(Projectile::new(id, self.rules_behind(round.blame).weapon(round.kind), round));
        Some(id)
    }

    pub(in crate::sim) fn fly_projectiles(&mut self) {
        if self.projectiles.is_empty() {
            return;
        }
        let threats = self.threats();
        let is_large = |&index: &usize| self.weapon_of(&self.projectiles[index]).shot_radius > 0.0;
        let large: Vec<usize> = threats.iter().copied().filter(is_large).collect();
        // Interceptions come first, while every shot is still at the same moment.
        for index in 0..self.projectiles.len() {
            if let Some((at, threat)) = self.interception(&self.projectiles[index], &threats, &large) {
                let Projectile { id, blame, punch, .. } = self.projectiles[index];
                self.projectiles[index].spent = true;
                self.damage_projectile(threat, punch, blame);
                self.burst(id, at, blame);
            }
        }
        let mut shots = std::mem::take(&mut self.projectiles);
        shots.retain_mut(|shot| !shot.spent && self.fly(shot));
        // Shards have been added meanwhile.
        shots.append(&mut self.projectiles);
        shots.truncate(limits::PROJECTILES);
        self.projectiles = shots;
    }

    /// Returns whether it flies on.
    fn fly(&mut self, shot: &mut Projectile) -> bool {
        let rules = self.rules_behind(shot.blame).clone();
        let weapon = rules.weapon(shot.kind);
        shot.age_ticks = shot.age_ticks.saturating_add(1);
        if self.split(shot, weapon) {
            return false;
        }
        self.steer(shot, weapon);
        let fall = weapon.fall(&rules) * TICK_SECONDS;
        let to = shot.at + (shot.velocity + fall / 2.0) * TICK_SECONDS;
        let overlaps = shot.age_ticks > 1 && shot.bounced == 0;
        let overlap = if overlaps { shot.velocity.normalize_or_zero() * OVERLAP } else { Vec2::ZERO };
        shot.velocity += fall;
        shot.at -= overlap;
        let flies_on = self.sweep(shot, weapon, to) && !self.map.is_lost(shot.at);
        let is_spent = shot.age_ticks >= ticks(weapon.flight_seconds);
        if flies_on && is_spent && shot.bounced > 0 {
            self.burst(shot.id, shot.at, shot.blame);
        }
        flies_on && !is_spent
    }

    fn steer(&self, shot: &mut Projectile, weapon: &Weapon) {
        if weapon.behaviour == Behaviour::Missile
            && shot.age_ticks > ticks(weapon.boost_seconds)
            && let Some(target) = shot.target.or_else(|| self.mark_for(self.fort(shot.blame.by?)?))
        {
            let wanted = target - shot.at;
            let error = degrees(Vec2::new(shot.velocity.dot(wanted), shot.velocity.perp_dot(wanted)));
            let most = weapon.turn_degrees * TICK_SECONDS;
            shot.velocity = heading(error.clamp(-most, most)).rotate(shot.velocity);
        }
    }

    /// Moves a shot in a straight line, through whatever it can pierce. It stops short where it is turned.
    /// Returns whether it goes on.
    pub(super) fn sweep(&mut self, shot: &mut Projectile, weapon: &Weapon, to: Vec2) -> bool {
        let reach = self.leaving_reach(shot.kind);
        shot.leaving.take_if(|muzzle| muzzle.distance(shot.at) >= reach);
        while let Some(hit) = self.first_met(shot, weapon, to) {
            shot.at = hit.at;
            if self.reflect(shot, hit) || self.bounce(shot, weapon, hit) {
                return true;
            }
            if !self.strike(shot, weapon, hit) {
                // The blast is on the near side, so that what stopped the shot also shelters what is behind.
                if !self.smothers(hit) {
                    self.burst(shot.id, hit.at - shot.velocity.normalize_or_zero() * 0.1, shot.blame);
                }
                return false;
            }
        }
        shot.at = to;
        true
    }

    /// What a shot meets first on its way to a point. It passes its own fort's struts only within the muzzle's clearance.
    fn first_met(&self, shot: &Projectile, weapon: &Weapon, to: Vec2) -> Option<Hit> {
        let sight = Sight { rigging: weapon.cuts, skip: shot.turned_by, passed: &shot.passed, ..Sight::SHOT };
        if weapon.passes_own_fort {
            return self.cast(Segment::new(shot.at, to), Sight { skip_fort: shot.blame.by, ..sight });
        }
        let own = shot.leaving.and(shot.blame.by);
        let clear = Sight { skip_devices_of: own, ..sight };
        let Some(muzzle) = shot.leaving else { return self.cast(Segment::new(shot.at, to), clear) };
        let leaving = Sight { skip_fort: if shot.is_walled_in { None } else { own }, ..clear };
        let clearance = self.rules.battle.muzzle_clearance;
        if muzzle.distance(to) <= clearance || !self.simulation.has(Change::RoundsMeetOwnWalls) {
            return self.cast(Segment::new(shot.at, to), leaving);
        }
        let back = Segment::new(to, shot.at);
        let edge = back.entering(muzzle, clearance).map_or(shot.at, |fraction| back.at(fraction));
        self.cast(Segment::new(shot.at, edge), leaving).or_else(|| self.cast(Segment::new(edge, to), clear))
    }

    /// Makes the shots that are just leaving a fort meet these new struts of its own, if they lie in their way.
    pub(in crate::sim) fn wall_in_shots(&mut self, fort: usize, struts: &[Id]) {
        if !self.simulation.has(Change::RoundsMeetOwnWalls) {
            return;
        }
        let fort = &self.forts[fort];
        for index in 0..self.projectiles.len() {
            let &Projectile { kind, blame, at, velocity, leaving, .. } = &self.projectiles[index];
            if leaving.is_some() && blame.by == Some(fort.slot) {
                let weapon = fort.rules.weapon(kind);
                let flight =
                    Flight { from: at, velocity, fall: weapon.fall(&fort.rules), seconds: weapon.flight_seconds };
                self.projectiles[index].is_walled_in |=
                    self.in_the_way(fort, flight).iter().any(|id| struts.contains(id));
            }
        }
    }

    fn reflect(&mut self, shot: &mut Projectile, hit: Hit) -> bool {
        let Some((fort, shield)) = hit.contact.id().and_then(|id| self.strut(id)) else { return false };
        let turnable = matches!(shot.blame.cause, Cause::Bullet | Cause::Beam);
        if !(turnable && fort.serving(shield).reflects && fort.is_sound(shield)) {
            return false;
        }
        let normal = fort.line(shield).direction().perp();
        let event = Event { at: hit.at, ..fort.strut_event(EventKind::Reflected, shield) }.blaming(shot.blame);
        shot.velocity -= normal * (2.0 * shot.velocity.dot(normal));
        shot.turned_by = Some(shield.id);
        shot.leaving = None;
        if self.simulation.has(Change::BlameNamesOwner) {
            shot.blame.owner = shot.blame.owner.or(shot.blame.by);
        }
        shot.blame = Blame { by: Some(fort.slot), source: None, ..shot.blame };
        self.raise(Event { shot: self.shot_id(shot.id), ..event.towards(shot.velocity) });
        true
    }

    pub(super) fn report_hit(&mut self, shot: &Projectile, hit: Hit) {
        let event = match hit.contact.id() {
            Some(id) => self.piece_event(EventKind::Hit, id),
            None => Some(Event::new(EventKind::Hit, None, hit.at)),
        };
        if let Some(event) = event {
            let event = Event { at: hit.at, shot: self.shot_id(shot.id), ..event };
            self.raise(event.towards(shot.velocity).blaming(shot.blame));
        }
    }

    /// Returns whether the shot went through.
    fn strike(&mut self, shot: &mut Projectile, weapon: &Weapon, hit: Hit) -> bool {
        self.report_hit(shot, hit);
        if weapon.marks {
            self.mark(shot.blame, hit.at);
        }
        let Some(id) = hit.contact.id() else { return false };
        if weapon.ignites && matches!(hit.contact, Contact::Strut(..)) {
            self.ignite(id, shot.blame);
        }
        if self.drill(shot, weapon, hit) {
            self.damage(id, shot.punch, shot.blame);
            return true;
        }
        let Some(left) = self.damage(id, shot.punch, shot.blame) else {
            if weapon.pull > 0.0 {
                self.hook(id, shot, weapon);
            }
            return false;
        };
        shot.punch = left;
        shot.pierced = shot.pierced.saturating_add(1);
        shot.pierced <= weapon.pierces
    }

    fn mark(&mut self, blame: Blame, at: Vec2) {
        let Some((fort, sniper)) = blame.source.and_then(|id| self.device(id)) else { return };
        let index = fort.slot.index();
        let event = fort.device_event(EventKind::Marked, sniper);
        let until = self.tick + ticks(self.rules.battle.mark_seconds);
        self.forts[index].mark = Some(TargetMark { at, sniper: sniper.id, until });
        self.raise(Event { at, ..event });
    }

    fn burst(&mut self, shot: Id, at: Vec2, blame: Blame) {
        if blame.weapon.is_some_and(|kind| self.rules_behind(blame).weapon(kind).blast.radius > 0.0) {
            let shot = self.shot_id(shot);
            let blame = blame.through(Cause::Blast);
            self.blasts.push(Blast { at, kind: blame.weapon, of_shot: true, blame, shot, burst: None });
        }
    }
}

impl Projectile {
    pub(super) fn new(id: Id, weapon: &Weapon, round: &Round) -> Self {
        Self {
            id,
            kind: round.kind,
            blame: round.blame,
            at: round.from,
            velocity: round.velocity,
            age_ticks: 0,
            leaving: Some(round.from),
            is_walled_in: round.is_walled_in,
            punch: weapon.damage,
            pierced: 0,
            health: weapon.shot_health,
            turned_by: None,
            target: round.target,
            bounced: 0,
            is_shard: false,
            passed: Vec::new(),
            drilled: 0.0,
            spent: false,
        }
    }
}
