//! What a straight path meets first.

use crate::sim::geometry::{Segment, Vec2};
use crate::sim::{Id, Slot, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contact {
    Ground,
    Strut(Slot, Id),
    Device(Slot, Id),
}

impl Contact {
    pub fn id(self) -> Option<Id> {
        match self {
            Contact::Ground => None,
            Contact::Strut(_, id) | Contact::Device(_, id) => Some(id),
        }
    }

    pub fn slot(self) -> Option<Slot> {
        match self {
            Contact::Ground => None,
            Contact::Strut(slot, _) | Contact::Device(slot, _) => Some(slot),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub contact: Contact,
    pub at: Vec2,
    /// How far along the path, from 0 to 1.
    pub fraction: f32,
}

/// What a path can meet, besides the ground and struts that block shots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight<'a> {
    pub devices: bool,
    /// Bracing and rope.
    pub rigging: bool,
    /// A fort to pass through.
    pub skip_fort: Option<Slot>,
    /// A fort whose devices to pass through.
    pub skip_devices_of: Option<Slot>,
    /// A strut or device to pass through.
    pub skip: Option<Id>,
    /// More such struts.
    pub passed: &'a [Id],
}

impl Sight<'_> {
    pub const SHOT: Self =
        Self { devices: true, rigging: false, skip_fort: None, skip_devices_of: None, skip: None, passed: &[] };
    pub const WIND: Self = Self { devices: false, ..Self::SHOT };
}

impl World {
    pub fn cast(&self, path: Segment, sight: Sight) -> Option<Hit> {
        let mut first = self.map.terrain().cast(path).map(|(fraction, _)| (fraction, Contact::Ground));
        let mut meet = |fraction: f32, contact: Contact| {
            if first.is_none_or(|(best, _)| fraction < best) && (sight.skip != contact.id()) {
                first = Some((fraction, contact));
            }
        };
        let area = path.bounds().grown(0.1);
        for fort in self.forts.iter().filter(|fort| fort.bounds().touches(area) && Some(fort.slot) != sight.skip_fort) {
            for strut in fort.standing_near(area) {
                let line = fort.line(strut);
                if line.bounds().touches(area)
                    && let Some(fraction) = path.crossing(line)
                    && (fort.blocks(strut) || sight.rigging && fort.is_rigging(strut))
                    && !sight.passed.contains(&strut.id)
                {
                    meet(fraction, Contact::Strut(fort.slot, strut.id));
                }
            }
            if !sight.devices || sight.skip_devices_of == Some(fort.slot) {
                continue;
            }
            for device in &fort.devices {
                let kind = &self.rules[device.kind];
                let centre = device.centre(kind);
                if area.grown(kind.radius).contains(centre)
                    && let Some(fraction) = path.entering(centre, kind.radius)
                {
                    meet(fraction, Contact::Device(fort.slot, device.id));
                }
            }
        }
        first.map(|(fraction, contact)| Hit { contact, at: path.at(fraction), fraction })
    }
}
