//! Weapons at work: reloading, waiting for doors, and letting their rounds go.

use super::Round;
use crate::sim::geometry::{Vec2, heading};
use crate::sim::time::{count_down, ticks};
use crate::sim::{
    Aim, Behaviour, Blame, Cause, Change, Device, Event, EventKind, Fort, Gun, Id, Mount, Refusal, Strut, Tick, Weapon,
    World,
};

/// A weapon that could not fire by itself tries again this often.
const RETRY_TICKS: Tick = 6;

impl Weapon {
    /// What its shots do to whatever they strike.
    pub fn cause(&self) -> Cause {
        match self.behaviour {
            Behaviour::Bullet => Cause::Bullet,
            Behaviour::Shell | Behaviour::Missile => Cause::Impact,
            Behaviour::Beam => Cause::Beam,
        }
    }

    pub fn round_ticks(&self) -> Tick {
        ticks(self.round_seconds).max(1)
    }
}

impl World {
    /// The point that a fort's missiles fly to: its own mark, or else an ally's.
    pub fn mark_for(&self, fort: &Fort) -> Option<Vec2> {
        let allies = self.forts.iter().filter(|other| other.team == fort.team);
        fort.mark.or_else(|| allies.filter_map(|ally| ally.mark).next()).map(|mark| mark.at)
    }

    /// Checks all but the cost of a volley. Returns the doors that must open for it, and the walls that are being
    /// converted to something that lets it out.
    pub(in crate::sim) fn check_volley(&self, fort: &Fort, device: &Device, aim: Aim) -> Result<Vec<Id>, Refusal> {
        let gun = device.gun.as_ref().ok_or(Refusal::NotAWeapon)?;
        let weapon = fort.rules.weapon(device.kind);
        Refusal::Unfinished.unless(device.is_standing())?;
        Refusal::Disabled.unless(device.is_working())?;
        Refusal::BadAngle.unless(weapon.can_aim(aim))?;
        let doors = self.across(fort, fort.flight(device, aim), |strut| fort.serving(strut).solid);
        let gives_way = |strut: &Strut| {
            let material = &fort.rules[strut.material];
            fort.serving(strut).is_door() || material.is_door() || !material.solid
        };
        Refusal::Blocked.unless(doors.iter().filter_map(|&id| fort.strut(id)).all(gives_way))?;
        Refusal::NoMark.unless(weapon.behaviour != Behaviour::Missile || self.mark_for(fort).is_some())?;
        Refusal::Reloading.unless(gun.is_ready())?;
        Ok(doors)
    }

    /// Opens the doors and queues the rounds of a volley that has been paid for.
    pub(in crate::sim) fn start_volley(&mut self, fort: usize, device: usize, doors: &[Id]) {
        for &door in doors {
            self.make_way(fort, door);
        }
        let fort = &mut self.forts[fort];
        let rules = fort.rules.clone();
        let weapon = rules.weapon(fort.devices[device].kind);
        let is_door = |&index: &usize| fort.serving(&fort.struts[index]).is_door();
        let doors: Vec<usize> = doors.iter().filter_map(|&id| fort.strut_index(id)).filter(is_door).collect();
        let to_open = |&door: &usize| {
            let door = &fort.struts[door];
            fort.serving(door).door_ticks().saturating_sub(door.swing_ticks)
        };
        let wait = doors.iter().map(to_open).max().unwrap_or(0);
        for door in doors {
            let open_seconds = fort.serving(&fort.struts[door]).open_seconds;
            let hold = wait + weapon.rounds * weapon.round_ticks() + ticks(open_seconds);
            let door = &mut fort.struts[door];
            door.open_ticks = door.open_ticks.max(hold);
        }
        fort.tally.volleys = fort.tally.volleys.saturating_add(1);
        let gun = fort.gun_mut(device);
        gun.rounds = weapon.rounds;
        gun.wait_ticks = wait;
        gun.reload_ticks = ticks(weapon.reload_seconds);
    }

    /// A weapon need not wait for a conversion, but the old wall has to go before it can fire.
    fn make_way(&mut self, fort: usize, strut: Id) {
        let fort = &mut self.forts[fort];
        if let Some(index) = fort.strut_index(strut)
            && !fort.serving(&fort.struts[index]).is_door()
            && fort.strip_old_material(index)
        {
            let event = fort.strut_event(EventKind::Extinguished, &fort.struts[index]);
            self.raise(event);
        }
    }

    /// Takes away the rounds that a weapon is about to fire. It reloads as if it had fired them.
    pub fn withhold(&mut self, weapon: Id) {
        if let Some((fort, index)) = self.find_device(weapon)
            && let Some(gun) = &mut self.forts[fort].devices[index].gun
        {
            gun.rounds = 0;
        }
    }

    pub(in crate::sim) fn work_guns(&mut self) {
        let threats = self.threats();
        let mut beams = Vec::new();
        for fort in 0..self.forts.len() {
            for index in 0..self.forts[fort].devices.len() {
                let live = !self.forts[fort].out && self.forts[fort].devices[index].is_working();
                let Some(gun) = self.forts[fort].devices[index].gun.as_mut().filter(|_| live) else { continue };
                count_down(&mut gun.reload_ticks);
                count_down(&mut gun.wait_ticks);
                if gun.rounds > 0 && gun.wait_ticks == 0 {
                    beams.extend(self.fire_round(fort, index, &threats));
                } else if gun.is_ready() && self.tick.is_multiple_of(RETRY_TICKS) {
                    self.fire_unbidden(fort, index, &threats);
                }
            }
        }
        // Beams destroy things at once, so they wait until the lists above are no longer being walked.
        for beam in &beams {
            self.shine(beam);
        }
    }

    /// Defence comes before keeping up fire.
    fn fire_unbidden(&mut self, fort: usize, index: usize, threats: &[usize]) {
        let (owner, device) = (&self.forts[fort], &self.forts[fort].devices[index]);
        let guarding = self.aim_at_threat(owner, device, threats);
        let kept =
            device.gun.as_ref().filter(|gun| gun.keep_firing && !owner.locks.contains("fire")).map(|gun| gun.aim);
        let Some(aim) = guarding.or(kept) else { return };
        let cost = self.price(owner.rules.weapon(device.kind).cost());
        if let Ok(doors) = owner.stock.covers(cost).and_then(|()| self.check_volley(owner, device, aim)) {
            self.forts[fort].pay(cost);
            self.forts[fort].gun_mut(index).guarding = guarding;
            self.start_volley(fort, index, &doors);
        }
    }

    /// Returns a beam to be shone, if that is what the round is.
    fn fire_round(&mut self, fort: usize, index: usize, threats: &[usize]) -> Option<Round> {
        let rules = self.forts[fort].rules.clone();
        let (owner, device) = (&self.forts[fort], &self.forts[fort].devices[index]);
        let is_guarding = device.gun.as_ref().is_some_and(|gun| gun.guarding.is_some());
        let at_threat = if is_guarding { self.aim_at_threat(owner, device, threats) } else { None };
        let clear_aim = at_threat.filter(|&aim| !self.is_walled_in(owner, device, aim));
        let weapon = rules.weapon(device.kind);
        let gun = self.forts[fort].gun_mut(index);
        gun.guarding = clear_aim.or(gun.guarding);
        gun.rounds -= 1;
        gun.wait_ticks = weapon.round_ticks();
        let aim = gun.pointing();
        let number = weapon.rounds.saturating_sub(gun.rounds);

        let velocity = self.scatter(weapon, weapon.velocity(aim));
        let (owner, device) = (&self.forts[fort], &self.forts[fort].devices[index]);
        let blame = Blame {
            weapon: Some(device.kind),
            source: Some(device.id),
            ..Blame::new(weapon.cause(), Some(owner.slot))
        };
        let event = owner.device_event(EventKind::Fired, device).towards(velocity).sized(number as f32);
        let is_walled_in = clear_aim.is_none() && self.is_walled_in(owner, device, aim);
        let round = Round { kind: device.kind, blame, from: event.at, velocity, target: None, is_walled_in };
        let mount = device.mount;
        let is_beam = weapon.behaviour == Behaviour::Beam;
        let shot = if is_beam { None } else { self.launch(&round) };
        self.raise(Event { shot: shot.and_then(|id| self.shot_id(id)), ..event.blaming(blame) });
        self.recoil(fort, mount, aim.direction() * -weapon.recoil);
        is_beam.then_some(round)
    }

    /// Whether a strut of its own fort that stops shots just now lies across this aim. It goes by the aim and not by
    /// the scattered round, so that a gun which is laid through a door does not shoot away the doorposts.
    fn is_walled_in(&self, fort: &Fort, device: &Device, aim: Aim) -> bool {
        self.simulation.has(Change::RoundsMeetOwnWalls)
            && !self.across(fort, fort.flight(device, aim), |strut| fort.blocks(strut)).is_empty()
    }

    pub(in crate::sim) fn scatter(&mut self, weapon: &Weapon, velocity: Vec2) -> Vec2 {
        let turn = heading(weapon.scatter_degrees * self.random.scatter());
        turn.rotate(velocity) * (1.0 + weapon.scatter_speed * self.random.scatter())
    }

    fn recoil(&mut self, fort: usize, mount: Mount, impulse: Vec2) {
        let fort = &mut self.forts[fort];
        if let Mount::Strut { strut, along } = mount
            && let Some([a, b]) = fort.strut(strut).map(|strut| strut.ends)
            && impulse != Vec2::ZERO
        {
            fort.push(a as usize, impulse * (1.0 - along));
            fort.push(b as usize, impulse * along);
        }
    }
}

impl Fort {
    pub(in crate::sim) fn gun_mut(&mut self, device: usize) -> &mut Gun {
        self.devices[device].gun.as_mut().expect("the caller has checked that it is a weapon")
    }
}
