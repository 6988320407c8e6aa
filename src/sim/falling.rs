//! Struts that break under load, and whatever is left without support.

use super::geometry::{Segment, Vec2};
use super::time::{TICK_SECONDS, ticks};
use super::{Blame, Cause, Change, Event, EventKind, Fort, Id, Mount, Sight, World};

/// A strut that has hung by one end for this long drops.
const DANGLING_SECONDS: f32 = 3.0;
/// It hangs if its free end is lower than the other by this share of its length. A post stands, and a fallen one lies.
const HANGING_SLOPE: f32 = 0.25;

impl Fort {
    /// Blames whatever weakened this fort last for something that followed from it.
    pub(super) fn aftermath(&self, cause: Cause) -> Blame {
        self.weakened_by.map_or(Blame::new(cause, None), |blame| blame.through(cause))
    }

    /// Lets go of every device on these struts, which are given by their places in rising order.
    pub(super) fn shed_devices(&mut self, struts: &[usize]) {
        for index in 0..self.devices.len() {
            let floor = self.devices[index].strut().and_then(|id| self.strut_index(id));
            if let Some(floor) = floor.filter(|floor| struts.binary_search(floor).is_ok()) {
                let velocity = self.joints[self.struts[floor].ends[0] as usize].velocity;
                self.devices[index].mount = Mount::Falling { velocity, blame: self.aftermath(Cause::Fall) };
                self.truss = None;
            }
        }
    }
}

impl World {
    pub(super) fn break_struts(&mut self, overloaded: &[Id]) {
        for fort in 0..self.forts.len() {
            let mut struts: Vec<usize> = overloaded.iter().filter_map(|&id| self.forts[fort].strut_index(id)).collect();
            struts.sort_unstable();
            self.destroy_struts(fort, &struts, self.forts[fort].aftermath(Cause::Strain));
        }
    }

    pub(super) fn drop_loose_parts(&mut self) {
        for fort in 0..self.forts.len() {
            let truss = self.forts[fort].truss();
            let (mut cleared, mut falling) = (Vec::new(), Vec::new());
            let debris_ticks = ticks(self.forts[fort].rules.physics.debris_seconds);
            for part in truss.structures.iter().filter(|structure| !structure.has_footing) {
                if part.is_mobile() && !self.map.is_lost(self.forts[fort].joints[part.joints[0] as usize].at) {
                    continue;
                }
                let struts: Vec<usize> = part.struts.iter().map(|&strut| strut as usize).collect();
                if self.forts[fort].joints[part.joints[0] as usize].loose_ticks == 0 {
                    self.come_loose(fort, &struts);
                }
                let mut gone = false;
                for &index in &part.joints {
                    let joint = &mut self.forts[fort].joints[index as usize];
                    joint.loose_ticks = joint.loose_ticks.saturating_add(1);
                    gone |= joint.loose_ticks > debris_ticks || self.map.is_lost(joint.at);
                    falling.push((index as usize, joint.id, truss.masses[index as usize]));
                }
                if gone {
                    cleared.extend(struts);
                }
            }
            cleared.sort_unstable();
            self.destroy_struts(fort, &cleared, self.forts[fort].aftermath(Cause::Fall));
            for (place, id, mass) in falling {
                let is_in_place = self.forts[fort].joints.get(place).is_some_and(|joint| joint.id == id);
                if let Some(index) = if is_in_place { Some(place) } else { self.forts[fort].joint_index(id) } {
                    self.strike_with_joint(fort, index, mass);
                }
            }
        }
    }

    /// Rope is left, since it is made to hang.
    pub(super) fn drop_dangling_struts(&mut self) {
        if !self.simulation.has(Change::DanglingStrutsDrop) {
            return;
        }
        for index in 0..self.forts.len() {
            let fort = &mut self.forts[index];
            let mut dropped = Vec::new();
            for branch in &fort.truss().branches {
                let strut = &fort.struts[branch.strut];
                let sag = fort.joints[branch.held].at.y - fort.joints[branch.free].at.y;
                let hangs = sag > HANGING_SLOPE * strut.rest && !fort.serving(strut).slack;
                let end = &mut fort.joints[branch.free];
                if hangs && end.prop_ticks == 0 && end.loose_ticks == 0 {
                    end.dangling_ticks = end.dangling_ticks.saturating_add(1);
                    if end.dangling_ticks >= ticks(DANGLING_SECONDS) {
                        dropped.push(branch.strut);
                    }
                }
            }
            dropped.sort_unstable();
            self.destroy_struts(index, &dropped, self.forts[index].aftermath(Cause::Fall));
        }
    }

    fn come_loose(&mut self, fort: usize, struts: &[usize]) {
        let fort = &mut self.forts[fort];
        fort.shed_devices(struts);
        let middles = struts.iter().fold(Vec2::ZERO, |sum, &strut| sum + fort.line(&fort.struts[strut]).at(0.5));
        let event = Event::new(EventKind::Collapsed, Some(fort.slot), middles / struts.len() as f32);
        let event = event.sized(struts.len() as f32).blaming(fort.aftermath(Cause::Fall));
        self.raise(event);
    }

    /// A falling joint damages what it meets, and rebounds a little.
    fn strike_with_joint(&mut self, fort: usize, index: usize, mass: f32) {
        let joint = &self.forts[fort].joints[index];
        let (at, velocity) = (joint.at, joint.velocity);
        let physics = &self.forts[fort].rules.physics;
        let excess = velocity.length() - physics.safe_speed;
        let crush_damage = physics.crush_damage;
        if excess > 0.0
            && let Some(hit) = self.cast(Segment::new(at, at + velocity * TICK_SECONDS), Sight::SHOT)
            && let Some(struck) = hit.contact.id()
        {
            self.forts[fort].joints[index].velocity = velocity * -0.2;
            let blame = self.forts[fort].aftermath(Cause::Crush);
            self.damage(struck, mass * excess * crush_damage, blame);
        }
    }
}
