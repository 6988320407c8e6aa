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
    pub(in crate::sim) fn launch(&mut self, round: &Round) {
        if self.projectiles.len() < limits::PROJECTILES {
            let id = self.take_id(Giver::World);
            self.projectiles.push(Projectile::new(id, self.rules.weapon(round.kind), round));
        }
    }

    pub(in crate::sim) fn fly_projectiles(&mut self) {
        if self.projectiles.is_empty() {
            return;
        }
        let (rules, threats) = (self.rules.clone(), self.threats());
        // Interceptions come first, while every shot is still at the same moment.
        for index in 0..self.projectiles.len() {
            if let Some((at, threat)) = self.interception(&self.projectiles[index], &threats) {
                let Projectile { kind, blame, punch, .. } = self.projectiles[index];
                self.projectiles[index].spent = true;
                self.damage_projectile(threat, punch, blame);
                self.burst(rules.weapon(kind), at, blame);
            }
        }
        let mut shots = std::mem::take(&mut self.projectiles);
        shots.retain_mut(|shot| !shot.spent && self.fly(shot, rules.weapon(shot.kind)));
        self.projectiles = shots;
    }

    /// Returns whether it flies on.
    fn fly(&mut self, shot: &mut Projectile, weapon: &Weapon) -> bool {
        shot.age_ticks = shot.age_ticks.saturating_add(1);
        self.steer(shot, weapon);
        let fall = weapon.fall(&self.rules) * TICK_SECONDS;
        let to = shot.at + (shot.velocity + fall / 2.0) * TICK_SECONDS;
        let overlap = if shot.age_ticks > 1 { shot.velocity.normalize_or_zero() * OVERLAP } else { Vec2::ZERO };
        shot.velocity += fall;
        shot.at -= overlap;
        let flies_on = self.sweep(shot, weapon, to);
        flies_on && shot.age_ticks < ticks(weapon.flight_seconds) && !self.map.is_lost(shot.at)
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

    /// Moves a shot in a straight line, through whatever it can pierce. It stops short where a shield turns it.
    /// Returns whether it goes on.
    pub(super) fn sweep(&mut self, shot: &mut Projectile, weapon: &Weapon, to: Vec2) -> bool {
        let reach = self.leaving_reach(shot.kind);
        shot.leaving.take_if(|muzzle| muzzle.distance(shot.at) >= reach);
        while let Some(hit) = self.first_met(shot, to) {
            shot.at = hit.at;
            if self.reflect(shot, hit) {
                return true;
            }
            if !self.strike(shot, weapon, hit) {
                // The blast is on the near side, so that what stopped the shot also shelters what is behind.
                self.burst(weapon, hit.at - shot.velocity.normalize_or_zero() * 0.1, shot.blame);
                return false;
            }
        }
        shot.at = to;
        true
    }

    /// What a shot meets first on its way to a point. It passes its own fort's struts only within the muzzle's clearance.
    fn first_met(&self, shot: &Projectile, to: Vec2) -> Option<Hit> {
        let own = shot.leaving.and(shot.blame.by);
        let clear = Sight { skip_devices_of: own, skip: shot.turned_by, ..Sight::SHOT };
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
                let weapon = self.rules.weapon(kind);
                let flight =
                    Flight { from: at, velocity, fall: weapon.fall(&self.rules), seconds: weapon.flight_seconds };
                self.projectiles[index].is_walled_in |=
                    self.in_the_way(fort, flight).iter().any(|id| struts.contains(id));
            }
        }
    }

    fn reflect(&mut self, shot: &mut Projectile, hit: Hit) -> bool {
        let Some((fort, shield)) = hit.contact.id().and_then(|id| self.strut(id)) else { return false };
        let turnable = matches!(shot.blame.cause, Cause::Bullet | Cause::Beam);
        if !(turnable && fort.serving(&self.rules, shield).reflects && fort.is_sound(shield)) {
            return false;
        }
        let normal = fort.line(shield).direction().perp();
        let event = Event { at: hit.at, ..fort.strut_event(EventKind::Reflected, shield) }.blaming(shot.blame);
        shot.velocity -= normal * (2.0 * shot.velocity.dot(normal));
        (shot.turned_by, shot.leaving) = (Some(shield.id), None);
        if self.simulation.has(Change::BlameNamesOwner) {
            shot.blame.owner = shot.blame.owner.or(shot.blame.by);
        }
        shot.blame = Blame { by: Some(fort.slot), source: None, ..shot.blame };
        self.raise(event.towards(shot.velocity));
        true
    }

    /// Returns whether the shot went through.
    fn strike(&mut self, shot: &mut Projectile, weapon: &Weapon, hit: Hit) -> bool {
        let event = match hit.contact.id() {
            Some(id) => self.piece_event(EventKind::Hit, id),
            None => Some(Event::new(EventKind::Hit, None, hit.at)),
        };
        event
            .into_iter()
            .for_each(|event| self.raise(Event { at: hit.at, ..event }.towards(shot.velocity).blaming(shot.blame)));
        if weapon.marks {
            self.mark(shot.blame, hit.at);
        }
        let Some(id) = hit.contact.id() else { return false };
        if weapon.ignites && matches!(hit.contact, Contact::Strut(..)) {
            self.ignite(id, shot.blame);
        }
        let Some(left) = self.damage(id, shot.punch, shot.blame) else { return false };
        (shot.punch, shot.pierced) = (left, shot.pierced.saturating_add(1));
        shot.pierced <= weapon.pierces
    }

    fn mark(&mut self, blame: Blame, at: Vec2) {
        let Some((fort, sniper)) = blame.source.and_then(|id| self.device(id)) else { return };
        let (index, event) = (fort.slot.index(), fort.device_event(EventKind::Marked, &self.rules, sniper));
        let until = self.tick + ticks(self.rules.battle.mark_seconds);
        self.forts[index].mark = Some(TargetMark { at, sniper: sniper.id, until });
        self.raise(Event { at, ..event });
    }

    fn burst(&mut self, weapon: &Weapon, at: Vec2, blame: Blame) {
        if let Some(kind) = blame.weapon.filter(|_| weapon.blast.radius > 0.0) {
            self.blasts.push(Blast { at, kind, of_shot: true, blame: blame.through(Cause::Blast) });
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
            spent: false,
        }
    }
}
