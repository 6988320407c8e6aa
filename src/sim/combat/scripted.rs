//! Shots and blasts that a script makes out of thin air, and shots that it steers.

use super::{Blast, Round};
use crate::sim::geometry::{Rect, Vec2};
use crate::sim::{
    Behaviour, Blame, Burst, Cause, DeviceTypeId, Event, EventKind, Id, Projectile, Refusal, Slot, What, World, limits,
};

/// One shot.
#[derive(Clone, Debug)]
pub struct Launch {
    pub weapon: String,
    pub from: Vec2,
    pub velocity: Vec2,
    pub by: Option<Slot>,
    /// The device that gets the credit.
    pub source: Option<Id>,
    /// Where a missile is bound.
    pub target: Option<Vec2>,
}

impl World {
    pub(in crate::sim) fn volley(
        &mut self,
        weapon: &str,
        from: Rect,
        at: Rect,
        count: u32,
        by: Option<Slot>,
    ) -> Result<(), Refusal> {
        let (kind, blame) = self.armed(weapon, by, count)?;
        let rules = self.rules_of(by).clone();
        let weapon = rules.weapon(kind);
        for _ in 0..count {
            let [start, target] = [from, at].map(|area| {
                Vec2::new(self.random.between(area.min.x, area.max.x), self.random.between(area.min.y, area.max.y))
            });
            // A lobbing weapon takes the slowest arc that gets there, and a direct one flies at its own speed.
            let (offset, fall) = (target - start, weapon.fall(&rules));
            let lobs = weapon.min_power < 1.0 && fall.y < 0.0;
            // Under next to no gravity, that arc would take for ever.
            let slowest = (2.0 * offset.length() / -fall.y).sqrt().min(60.0);
            let seconds = if lobs { slowest } else { offset.length() / weapon.speed }.max(0.01);
            let velocity = self.scatter(weapon, offset / seconds - fall * (seconds / 2.0));
            let target = (weapon.turn_degrees > 0.0).then_some(target);
            let round = Round { kind, blame, from: start, velocity, target, is_walled_in: false };
            match weapon.behaviour {
                Behaviour::Beam => self.shine(&round),
                Behaviour::Bullet | Behaviour::Shell | Behaviour::Missile => drop(self.launch(&round)),
            }
        }
        Ok(())
    }

    /// Returns the shot, which takes the power's `id`, unless it is a beam.
    pub(in crate::sim) fn launch_one(&mut self, id: Id, launch: &Launch) -> Result<Option<Id>, Refusal> {
        let &Launch { ref weapon, from, velocity, by, source, target } = launch;
        let (kind, blame) = self.armed(weapon, by, 1)?;
        let round = Round { kind, blame: Blame { source, ..blame }, from, velocity, target, is_walled_in: false };
        let weapon = self.rules_of(by).weapon(kind);
        let shot = (weapon.behaviour != Behaviour::Beam).then(|| Projectile::new(id, weapon, &round));
        let id = shot.as_ref().map(|shot| shot.id);
        let event = Event::new(EventKind::Fired, by, from).towards(velocity).blaming(round.blame);
        self.raise(Event { what: Some(What::Device(kind)), shot: id, ..event });
        match shot {
            Some(shot) => self.projectiles.push(shot),
            None => self.shine(&round),
        }
        Ok(id)
    }

    /// The weapon of that name and the blame for its shots, if there is room for `count` of them.
    fn armed(&self, name: &str, by: Option<Slot>, count: u32) -> Result<(DeviceTypeId, Blame), Refusal> {
        let kind = self.rules.device_named(name).ok_or(Refusal::UnknownDevice)?;
        let weapon = self.rules[kind].weapon.as_ref().ok_or(Refusal::NotAWeapon)?;
        Refusal::NoSuchSlot.unless(by.is_none_or(|slot| self.fort(slot).is_some()))?;
        Refusal::Full.unless(count as usize <= limits::PROJECTILES - self.projectiles.len())?;
        Ok((kind, Blame { weapon: Some(kind), ..Blame::new(weapon.cause(), by) }))
    }

    pub(in crate::sim) fn find_shot(&self, id: Id) -> Result<usize, Refusal> {
        self.projectiles.iter().position(|shot| shot.id == id).ok_or(Refusal::NotFound)
    }

    /// One that cannot be shot down takes no harm.
    pub(in crate::sim) fn damage_shot(&mut self, id: Id, amount: f32, blame: Blame) -> Result<(), Refusal> {
        let index = self.find_shot(id)?;
        if self.projectiles[index].health > 0.0 {
            self.damage_projectile(index, amount, blame);
            self.projectiles.retain(|shot| !shot.spent);
        }
        Ok(())
    }

    /// It goes off in the next step.
    pub(in crate::sim) fn explode(
        &mut self,
        at: Vec2,
        burst: Burst,
        by: Option<Slot>,
        source: Option<Id>,
    ) -> Result<(), Refusal> {
        Refusal::NoSuchSlot.unless(by.is_none_or(|slot| self.fort(slot).is_some()))?;
        let waiting = self.blasts.iter().filter(|blast| blast.burst.is_some());
        Refusal::Full.unless(waiting.count() < limits::LIST_ITEMS)?;
        let weapon = source.and_then(|id| self.device(id)).map(|(_, device)| device.kind);
        let blame = Blame { weapon, source, ..Blame::new(Cause::Blast, by) };
        self.blasts.push(Blast { at, kind: None, of_shot: false, blame, shot: None, burst: Some(burst) });
        Ok(())
    }
}
