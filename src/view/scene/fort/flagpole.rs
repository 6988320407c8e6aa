//! Finds a place for a fort's flag.

use glam::Vec2;

use super::FortView;
use crate::sim::geometry::least;
use crate::sim::{Device, Fort, Joint, World};

/// A flag looks for a place among this many of the highest joints.
const ROOF_JOINTS: usize = 32;

impl FortView<'_> {
    /// On the roof, or on the ground behind the fort when the roof is full.
    pub(super) fn flagpole(&self) -> Option<Vec2> {
        if self.fort.out {
            return None;
        }
        let on_the_ground = || {
            let footings =
                self.fort.joints.iter().filter(|joint| joint.footing && self.fort.struts_at(joint).nth(1).is_some());
            let (_, rear) = least(footings.map(|joint| (joint.at.x * self.facing, joint.at)))?;
            let beside = rear + Vec2::X * if self.facing > 0.0 { -2.8 } else { 0.9 };
            Some(self.moment.world.map().terrain().surface_near(beside, 0.5)?.0)
        };
        let on_the_roof = flag_joint(self.moment.world, self.fort, &self.interior.framed);
        on_the_roof.map(|joint| self.joints[joint]).or_else(on_the_ground)
    }
}

/// The highest joint, towards the back, where a flag would be clear of devices and of rock.
fn flag_joint(world: &World, fort: &Fort, framed: &[bool]) -> Option<usize> {
    let (rules, site) = (fort.rules(), world.site(fort));
    let is_free = |&index: &usize| {
        let joint = &fort.joints[index];
        let crowds = |device: &Device| {
            let reach = Vec2::new(0.65 + 2.0 * rules[device.kind].radius, 1.25);
            (device.at - joint.at - Vec2::X * 0.7).abs().cmplt(reach).all()
        };
        let covers = |other: &Joint| other.at.y > joint.at.y + 1.25 && (other.at.x - joint.at.x - 0.9).abs() < 1.3;
        framed[index]
            && joint.loose_ticks == 0
            && !world.map().terrain().contains(joint.at + Vec2::Y * 2.9)
            && !fort.joints.iter().any(covers)
            && !fort.devices.iter().any(crowds)
    };
    // In whole metres, and the bounds above are off the grid, so that it does not hop about as the fort sways.
    let rank = |joint: &Joint| (joint.at - site.origin).round().dot(Vec2::new(0.1 * site.facing(), -1.0));
    let mut ranked: Vec<(usize, f32)> = fort.joints.iter().map(rank).enumerate().collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    ranked.into_iter().take(ROOF_JOINTS).map(|(index, _)| index).find(is_free)
}
