//! Struts that break under load, and whatever is left without support.

use super::geometry::{Segment, Vec2};
use super::time::{TICK_SECONDS, ticks};
use super::{Blame, Cause, Contact, Event, EventKind, Fort, Id, Mount, Sight, World};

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
            let truss = self.forts[fort].truss(&self.rules);
            let (mut cleared, mut falling) = (Vec::new(), Vec::new());
            for part in truss.structures.iter().filter(|structure| !structure.grounded) {
                let struts: Vec<usize> = part.struts.iter().map(|&strut| strut as usize).collect();
                if self.forts[fort].joints[part.joints[0] as usize].loose_ticks == 0 {
                    self.come_loose(fort, &struts);
                }
                let mut gone = false;
                for &index in &part.joints {
                    let joint = &mut self.forts[fort].joints[index as usize];
                    joint.loose_ticks = joint.loose_ticks.saturating_add(1);
                    gone |= joint.loose_ticks > ticks(self.rules.physics.debris_seconds) || self.map.is_lost(joint.at);
                    falling.push((joint.id, truss.masses[index as usize]));
                }
                if gone {
                    cleared.extend(struts);
                }
            }
            cleared.sort_unstable();
            self.destroy_struts(fort, &cleared, self.forts[fort].aftermath(Cause::Fall));
            falling.into_iter().for_each(|(joint, mass)| self.strike_with_joint(fort, joint, mass));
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
    fn strike_with_joint(&mut self, fort: usize, id: Id, mass: f32) {
        let Some(index) = self.forts[fort].joint_index(id) else { return };
        let joint = &self.forts[fort].joints[index];
        let (at, velocity) = (joint.at, joint.velocity);
        let excess = velocity.length() - self.rules.physics.safe_speed;
        if excess > 0.0
            && let Some(hit) = self.cast(Segment::new(at, at + velocity * TICK_SECONDS), Sight::SHOT)
            && let Some(struck) = hit.contact.id()
        {
            self.forts[fort].joints[index].velocity = velocity * -0.2;
            let blame = self.forts[fort].aftermath(Cause::Crush);
            self.damage(struck, mass * excess * self.rules.physics.crush_damage, blame);
        }
    }

    pub(super) fn drop_devices(&mut self) {
        for fort in 0..self.forts.len() {
            let falling = self.forts[fort].devices.iter().filter(|device| device.is_falling());
            for id in falling.map(|device| device.id).collect::<Vec<_>>() {
                self.drop_device(fort, id);
            }
        }
    }

    /// It lands on the ground or on a floor of its own fort, and crashes on through anything else.
    fn drop_device(&mut self, fort: usize, id: Id) {
        /// The sweep starts this far behind the base, so that a device which stood on the ground finds it.
        const CLEARANCE: f32 = 0.3;
        let Some(index) = self.forts[fort].device_index(id) else { return };
        let device = &self.forts[fort].devices[index];
        let Mount::Falling { velocity, blame } = device.mount else { return };
        let (rules, kind) = (self.rules.clone(), device.kind);
        let velocity = velocity - Vec2::Y * rules.physics.gravity * TICK_SECONDS;
        let path = Segment::new(device.at + Vec2::Y * CLEARANCE, device.at + velocity * TICK_SECONDS);
        let hit = self.cast(path, Sight::WIND);
        let landing = hit.and_then(|hit| Some((hit.at, self.landing(fort, hit.contact, hit.at)?)));
        let slowed = if hit.is_some() { velocity.clamp_length_max(rules.physics.safe_speed) } else { velocity };
        let (at, mount) = landing.unwrap_or((path.to, Mount::Falling { velocity: slowed, blame }));

        let owner = &mut self.forts[fort];
        let mut device = owner.remove_device(index);
        (device.at, device.up, device.mount) = (at, Vec2::Y, mount);
        owner.add_device(device);
        if landing.is_some() {
            owner.changed(&rules)
        } else {
            owner.measure(&rules)
        }

        let excess = velocity.length() - rules.physics.safe_speed;
        if self.map.is_lost(at) {
            self.destroy(id, blame);
        } else if let Some(hit) = hit.filter(|_| excess > 0.0) {
            self.damage(id, rules[kind].health * excess * rules.physics.fall_damage, blame);
            if let Some(struck) = hit.contact.id() {
                self.damage(
                    struck,
                    rules[kind].mass * excess * rules.physics.crush_damage,
                    blame.through(Cause::Crush),
                );
            }
        }
    }

    fn landing(&self, fort: usize, contact: Contact, at: Vec2) -> Option<Mount> {
        // By place, because a floor that lies on the ground is met at the same point as the ground.
        let fort = &self.forts[fort];
        match fort.nearest_strut(at, 0.05, |strut| fort.is_floor(&self.rules, strut)) {
            Some(floor) => Some(Mount::Strut { strut: floor.id, along: fort.line(floor).project(at).clamp(0.0, 1.0) }),
            None => (contact == Contact::Ground).then_some(Mount::Ground),
        }
    }
}
