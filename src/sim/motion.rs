//! How scripts move forts: pushes, thrust, struts that change length, and parts that leave their footings.

use super::time::ticks;
use super::truss::TOP_SPEED;
use super::{Fort, Id, Rect, Refusal, Stretch, Vec2, World};

/// All that is joined together by struts.
pub struct Part {
    pub joints: Vec<Id>,
    pub struts: Vec<Id>,
    pub devices: Vec<Id>,
    /// With its devices.
    pub mass: f32,
    /// Of its mass.
    pub centre: Vec2,
    pub velocity: Vec2,
    /// Round its joints.
    pub bounds: Rect,
    /// About its centre.
    pub inertia: f32,
    /// Radians a second, anticlockwise.
    pub spin: f32,
    pub has_footing: bool,
}

impl World {
    /// The part that has this joint, strut or device. It may fill a cache, and changes nothing else.
    pub fn part(&mut self, thing: Id) -> Option<(&Fort, Part)> {
        let (fort, joint) = self.find_anchor(thing)?;
        let truss = self.forts[fort].truss();
        let fort = &self.forts[fort];
        let structure = truss.structure_with(joint);
        let (mut mass, mut moment, mut momentum) = (0.0, Vec2::ZERO, Vec2::ZERO);
        for &index in &structure.joints {
            let (joint, weight) = (&fort.joints[index as usize], truss.masses[index as usize]);
            mass += weight;
            moment += joint.at * weight;
            momentum += joint.velocity * weight;
        }
        let mut joints: Vec<Id> = structure.joints.iter().map(|&index| fort.joints[index as usize].id).collect();
        joints.sort();
        let struts: Vec<Id> = structure.struts.iter().map(|&index| fort.struts[index as usize].id).collect();
        let carried = fort.devices.iter().filter(|it| it.strut().is_some_and(|id| struts.binary_search(&id).is_ok()));
        let devices = carried.map(|device| device.id).collect();
        let (centre, velocity) = (moment / mass, momentum / mass);
        let (mut bounds, mut inertia, mut turning) = (Rect::EMPTY, 0.0, 0.0);
        for &index in &structure.joints {
            let (joint, weight) = (&fort.joints[index as usize], truss.masses[index as usize]);
            bounds = bounds.join(Rect::around(joint.at, 0.0));
            inertia += weight * joint.at.distance_squared(centre);
            turning += weight * (joint.at - centre).perp_dot(joint.velocity);
        }
        let spin = turning / inertia.max(f32::EPSILON);
        let has_footing = structure.has_footing;
        Some((fort, Part { joints, struts, devices, mass, centre, velocity, bounds, inertia, spin, has_footing }))
    }

    /// The places of a fort, and of one of its joints that is or holds this thing.
    fn find_anchor(&self, thing: Id) -> Option<(usize, usize)> {
        self.forts.iter().enumerate().find_map(|(place, fort)| {
            let strut = fort.strut(fort.device(thing).and_then(|device| device.strut()).unwrap_or(thing));
            Some((place, strut.map(|strut| strut.ends[0] as usize).or_else(|| fort.joint_index(thing))?))
        })
    }

    /// It is refused only if none of the joints is there.
    pub(super) fn push_joints(&mut self, pushes: &[(Id, Vec2)]) -> Result<(), Refusal> {
        let find = |id| self.forts.iter().enumerate().find_map(|(place, fort)| Some((place, fort.joint_index(id)?)));
        let found: Vec<_> = pushes.iter().filter_map(|&(id, impulse)| Some((find(id)?, impulse))).collect();
        Refusal::NotFound.unless(pushes.is_empty() || !found.is_empty())?;
        for ((fort, index), impulse) in found {
            let mass = self.forts[fort].truss().masses[index];
            let joint = &mut self.forts[fort].joints[index];
            if !joint.footing {
                joint.velocity = (joint.velocity + impulse / mass).clamp_length_max(TOP_SPEED);
                joint.calm_ticks = 0;
            }
        }
        Ok(())
    }

    /// One that is gone has stopped already.
    pub(super) fn set_thrust(&mut self, device: Id, force: Vec2) -> Result<(), Refusal> {
        let Some((fort, index)) = self.find_device(device) else {
            return Refusal::NotFound.unless(force == Vec2::ZERO);
        };
        let fort = &mut self.forts[fort];
        if std::mem::replace(&mut fort.devices[index].thrust, force) != force {
            fort.wake_under(index);
        }
        Ok(())
    }

    pub(super) fn stretch(&mut self, strut: Id, to: f32, seconds: f32) -> Result<(), Refusal> {
        let (fort, index) = self.find_strut(strut).ok_or(Refusal::NotFound)?;
        self.forts[fort].struts[index].stretch = Some(Stretch { to, ticks: ticks(seconds).max(1) });
        Ok(())
    }

    pub(super) fn uproot(&mut self, thing: Id) -> Result<(), Refusal> {
        let (fort, joint) = self.find_anchor(thing).ok_or(Refusal::NotFound)?;
        let fort = &mut self.forts[fort];
        for &index in &fort.truss().structure_with(joint).joints {
            let joint = &mut fort.joints[index as usize];
            joint.footing = false;
            joint.calm_ticks = 0;
        }
        fort.truss = None;
        Ok(())
    }
}

impl Fort {
    /// Takes a strut a tick further towards its new length.
    pub(super) fn stretch_on(&mut self, index: usize) {
        let strut = &mut self.struts[index];
        let Some(Stretch { to, ticks }) = strut.stretch else { return };
        strut.rest = if ticks > 1 { strut.rest + (to - strut.rest) / ticks as f32 } else { to };
        strut.stretch = (ticks > 1).then(|| Stretch { to, ticks: ticks - 1 });
        self.wake(index);
        self.truss = None;
    }
}
