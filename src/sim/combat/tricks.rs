//! What some shots do besides flying and striking: bounce, split into shards, or drill through struts.

use super::Round;
use crate::sim::geometry::{Segment, heading};
use crate::sim::{Contact, Event, EventKind, Hit, Projectile, Sight, Weapon, What, World, limits};

/// The share of its speed that a shot keeps when it bounces.
const SPRING: f32 = 0.6;
/// It goes on from this far clear of what it bounced off.
const CLEARANCE: f32 = 0.05;

impl World {
    /// Returns whether it bounced, which it does off the ground and struts, but never off a device.
    pub(super) fn bounce(&mut self, shot: &mut Projectile, weapon: &Weapon, hit: Hit) -> bool {
        if shot.bounced >= weapon.bounces || self.smothers(hit) {
            return false;
        }
        let face = match hit.contact {
            Contact::Ground => self.map.terrain().surface_near(hit.at, CLEARANCE).map(|(_, edge)| edge.line),
            Contact::Strut(_, id) => self.strut(id).map(|(fort, strut)| fort.line(strut)),
            Contact::Device(..) => None,
        };
        let Some(normal) = face.map(|face| face.direction().perp()) else { return false };
        self.report_hit(shot, hit);
        let inwards = normal * shot.velocity.dot(normal);
        shot.velocity = (shot.velocity - 2.0 * inwards) * SPRING;
        shot.at = hit.at - inwards.normalize_or_zero() * CLEARANCE;
        shot.bounced += 1;
        true
    }

    /// Whether a shot has met a strut that keeps it from bursting.
    pub(super) fn smothers(&self, hit: Hit) -> bool {
        let strut = hit.contact.id().and_then(|id| self.strut(id));
        strut.is_some_and(|(fort, strut)| fort.serving(strut).smothers && fort.is_sound(strut))
    }

    /// Returns whether it gave way to a fan of shards, which it does when it is coming down near something.
    pub(super) fn split(&mut self, shot: &Projectile, weapon: &Weapon) -> bool {
        if weapon.shards == 0 || shot.is_shard || shot.velocity.y >= 0.0 || shot.leaving.is_some() {
            return false;
        }
        let ahead = shot.at + shot.velocity.normalize_or_zero() * weapon.shard_range;
        if self.cast(Segment::new(shot.at, ahead), Sight::SHOT).is_none() {
            return false;
        }
        for number in 0..weapon.shards {
            let across = (number as f32 + self.random.unit()) / weapon.shards as f32 - 0.5;
            let velocity = heading(across * weapon.shard_degrees).rotate(shot.velocity);
            let (kind, blame) = (shot.kind, shot.blame);
            let round = Round { kind, blame, from: shot.at, velocity, target: shot.target, is_walled_in: false };
            let Some(id) = self.launch(&round) else { break };
            if let Some(shard) = self.projectiles.last_mut() {
                shard.is_shard = true;
                shard.health = 0.0;
                shard.leaving = None;
            }
            let event = Event::new(EventKind::Fired, blame.by, shot.at).towards(velocity).blaming(blame);
            self.raise(Event { what: Some(What::Device(kind)), shot: Some(id), ..event });
        }
        true
    }

    /// Returns whether a shot goes on through this strut, whatever it does to it. Rigging takes nothing from its drill.
    pub(super) fn drill(&self, shot: &mut Projectile, weapon: &Weapon, hit: Hit) -> bool {
        let Contact::Strut(_, id) = hit.contact else { return false };
        let can_drill = weapon.drills > 0.0 || weapon.cuts;
        if !can_drill {
            return false;
        }
        let Some((fort, strut)) = self.strut(id) else { return false };
        let depth = shot.drilled + if fort.is_rigging(strut) { 0.0 } else { fort.serving(strut).health };
        let goes_on = depth <= weapon.drills && shot.passed.len() < limits::DRILLED;
        if goes_on {
            shot.drilled = depth;
            shot.passed.push(id);
        }
        goes_on
    }
}
