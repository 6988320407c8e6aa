//! Devices that slide off their floors, go down with them, fall and land.

use super::geometry::{Segment, Vec2, heading};
use super::time::TICK_SECONDS;
use super::{Blame, Cause, Change, Contact, Fort, Id, Mount, Sight, World};

/// A device slides off a floor that is steeper than this many degrees...
const SLIDING_TILT: f32 = 45.0;
/// ...and also this much steeper than it could have been placed on.
const SLIDING_MARGIN: f32 = 15.0;
/// A floor that goes down faster than this many metres a second is falling, and not sagging.
const SINKING_SPEED: f32 = 1.0;
/// The harm of a fall of more metres than this grows in proportion, so that three storeys wreck a device.
const LONG_FALL: f32 = 3.0;

impl Fort {
    /// The most metres that a floor which goes down at this speed can count as fallen. A mobile part may come a long
    /// way down gently, so only its speed counts.
    fn longest_fall(&mut self, floor: usize, speed: f32) -> f32 {
        let joint = self.struts[floor].ends[0] as usize;
        let is_mobile = self.devices.iter().any(|device| self.rules[device.kind].mobile)
            && self.truss().structure_with(joint).is_mobile();
        if is_mobile { speed * speed / (2.0 * self.rules.physics.gravity) } else { f32::INFINITY }
    }
}

impl World {
    /// Lets go of each device whose floor has tipped, and harms each whose floor has come to the end of a fall.
    pub(super) fn ride_floors(&mut self) {
        if !self.simulation.has(Change::DevicesTipAndFall) {
            return;
        }
        let mut landed = Vec::new();
        for fort in &mut self.forts {
            let least_upright = heading(SLIDING_TILT.max(fort.rules.building.max_tilt + SLIDING_MARGIN)).x;
            let blame = fort.aftermath(Cause::Fall);
            for index in 0..fort.devices.len() {
                let Some((floor, along)) = fort.floor_of(index) else { continue };
                let [from, to] = fort.struts[floor].ends.map(|end| fort.joints[end as usize].velocity);
                let velocity = from + (to - from) * along;
                let longest_fall = (velocity.y < -SINKING_SPEED).then(|| fort.longest_fall(floor, -velocity.y));
                let device = &mut fort.devices[index];
                if device.up.y < least_upright {
                    device.mount = Mount::Falling { velocity, blame };
                    fort.wake(floor);
                    fort.truss = None;
                } else if let Some(longest) = longest_fall {
                    device.fallen = (device.fallen - velocity.y * TICK_SECONDS).min(longest.max(device.fallen));
                } else if device.fallen > 0.0 {
                    landed.push((device.id, std::mem::take(&mut device.fallen), blame));
                }
            }
        }
        for (id, fallen, blame) in landed {
            self.jolt(id, 0.0, fallen, blame);
        }
    }

    /// Harms a device that strikes something at `speed`, or at that of a free fall of `fallen` metres if that is more.
    fn jolt(&mut self, id: Id, speed: f32, fallen: f32, blame: Blame) {
        let Some((fort, device)) = self.device(id) else { return };
        let physics = &fort.rules.physics;
        let excess = speed.max((2.0 * physics.gravity * fallen).sqrt()) - physics.safe_speed;
        let harm = fort.rules[device.kind].health * excess * physics.fall_damage * (fallen / LONG_FALL).max(1.0);
        if excess > 0.0 {
            self.damage(id, harm, blame);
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
        let (rules, kind) = (self.forts[fort].rules.clone(), device.kind);
        let velocity = velocity - Vec2::Y * rules.physics.gravity * TICK_SECONDS;
        let path = Segment::new(device.at + Vec2::Y * CLEARANCE, device.at + velocity * TICK_SECONDS);
        let hit = self.cast(path, Sight::WIND);
        let landing = hit.and_then(|hit| Some((hit.at, self.landing(fort, hit.contact, hit.at)?)));
        let slowed = if hit.is_some() { velocity.clamp_length_max(rules.physics.safe_speed) } else { velocity };
        let (at, mount) = landing.unwrap_or((path.to, Mount::Falling { velocity: slowed, blame }));

        let owner = &mut self.forts[fort];
        let mut device = owner.remove_device(index);
        if self.simulation.has(Change::DevicesTipAndFall) && at.y < device.at.y {
            device.fallen += device.at.y - at.y;
        }
        let fallen = if landing.is_some() { std::mem::take(&mut device.fallen) } else { 0.0 };
        device.at = at;
        device.up = Vec2::Y;
        device.mount = mount;
        owner.add_device(device);
        if landing.is_some() {
            owner.changed()
        } else {
            owner.measure_devices()
        }

        let excess = velocity.length() - rules.physics.safe_speed;
        if self.map.is_lost(at) {
            self.destroy(id, blame);
        } else if let Some(hit) = hit {
            self.jolt(id, velocity.length(), fallen, blame);
            if let Some(struck) = hit.contact.id()
                && excess > 0.0
            {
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
        match fort.nearest_strut(at, 0.05, |strut| fort.is_floor(strut)) {
            Some(floor) => Some(Mount::Strut { strut: floor.id, along: fort.line(floor).project(at).clamp(0.0, 1.0) }),
            None => (contact == Contact::Ground).then_some(Mount::Ground),
        }
    }
}
