//! Guns that shoot down shells and missiles by themselves.

use crate::sim::geometry::{Segment, Vec2, least};
use crate::sim::time::TICK_SECONDS;
use crate::sim::{Aim, Blame, Device, Event, EventKind, Fort, Projectile, Slot, Weapon, What, World};

impl World {
    /// The places of the projectiles that can be shot down.
    pub(super) fn threats(&self) -> Vec<usize> {
        (0..self.projectiles.len()).filter(|&index| self.projectiles[index].health > 0.0).collect()
    }

    /// The aim that meets the nearest enemy shot within a guarding weapon's range.
    pub(super) fn aim_at_threat(&self, fort: &Fort, device: &Device, threats: &[usize]) -> Option<Aim> {
        let weapon = fort.rules.weapon(device.kind);
        if weapon.guards == 0.0 {
            return None;
        }
        let muzzle = device.centre(&self.rules[device.kind]);
        let foes = threats.iter().map(|&index| &self.projectiles[index]).filter(|shot| self.is_foe(shot.blame, fort));
        let nearing = foes.filter(|shot| shot.velocity.dot(muzzle - shot.at) > 0.0);
        let seen = nearing.filter(|shot| self.smoke_on(Segment::new(muzzle, shot.at)).is_none());
        let (distance, shot) = least(seen.map(|shot| (shot.at.distance(muzzle), shot)))?;
        if distance > weapon.guards {
            return None;
        }
        let theirs = self.rules_behind(shot.blame);
        let fall = theirs.weapon(shot.kind).fall(theirs) - weapon.fall(&fort.rules);
        let after = |seconds: f32| shot.at + (shot.velocity + fall * (seconds / 2.0)) * seconds - muzzle;
        let lead = (0..4).fold(shot.at - muzzle, |offset, _| after(offset.length() / weapon.speed));
        Some(Aim::along(lead)).filter(|&aim| weapon.can_aim(aim))
    }

    /// Where, within this tick, `shot` comes near enough to an enemy shot to strike it, and that one's place.
    /// With no fuse, it strikes only the `large` among the `threats`, unless it is large itself.
    pub(super) fn interception(&self, shot: &Projectile, threats: &[usize], large: &[usize]) -> Option<(Vec2, usize)> {
        let Weapon { fuse, shot_radius, .. } = *self.weapon_of(shot);
        let within_reach = match (fuse > 0.0, shot_radius > 0.0) {
            (true, _) => threats,
            (false, false) => large,
            (false, true) => return None,
        };
        let meetings = within_reach.iter().filter_map(|&index| {
            let threat = &self.projectiles[index];
            let path = Segment::new(shot.at, shot.at + (shot.velocity - threat.velocity) * TICK_SECONDS);
            let fraction = path.entering(threat.at, fuse + self.weapon_of(threat).shot_radius)?;
            (threat.health > 0.0 && self.are_foes(shot.blame.by, threat.blame.by)).then_some((fraction, index))
        });
        least(meetings).map(|(fraction, index)| (shot.at + shot.velocity * (TICK_SECONDS * fraction), index))
    }

    /// Damages a shell or missile in flight. One that is shot down does not explode.
    pub(super) fn damage_projectile(&mut self, index: usize, amount: f32, blame: Blame) {
        let shot = &mut self.projectiles[index];
        shot.health -= amount;
        if shot.health <= 0.0 {
            shot.health = 0.0;
            shot.spent = true;
            let event =
                Event::new(EventKind::Intercepted, shot.blame.by, shot.at).about(shot.id, What::Device(shot.kind));
            let id = shot.id;
            let event = event.towards(shot.velocity);
            self.raise(Event { shot: self.shot_id(id), ..event.blaming(blame) });
        }
    }

    pub(super) fn are_foes(&self, a: Option<Slot>, b: Option<Slot>) -> bool {
        let team = |slot: Option<Slot>| Some(self.fort(slot?)?.team);
        team(a) != team(b)
    }
}
