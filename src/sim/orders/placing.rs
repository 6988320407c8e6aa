//! Checking a new device: its floor, its ore and its room.

use super::Right;
use super::check::Judge;
use crate::sim::fort::upright;
use crate::sim::geometry::{Vec2, heading, least};
use crate::sim::{Action, DeviceType, Fort, Id, Mount, Refusal, Strut, Work, limits};

/// Neighbours may overlap a little: each needs this share of its radius to itself.
const ROOM: f32 = 0.8;

impl Fort {
    /// Whether a device can stand on it.
    pub fn is_floor(&self, strut: &Strut) -> bool {
        let level = self.line(strut).direction().y.abs() <= heading(self.rules.building.max_tilt).y;
        self.rules[strut.material].carries && level && !self.is_loose(strut)
    }
}

impl Judge<'_> {
    pub(super) fn place(self, name: &str, near: Vec2, on: Option<Id>) -> Result<Action, Refusal> {
        let rules = &self.fort.rules;
        let id = rules.device_named(name).ok_or(Refusal::UnknownDevice)?;
        let kind = &rules[id];
        self.unlocked(name)?;
        if self.right == Right::Player {
            Refusal::Vital.unless(!kind.vital)?;
            Refusal::Locked.unless(kind.buildable)?;
            Refusal::NoTech.unless(self.fort.has_tech_for(kind))?;
        }
        Refusal::Full.unless(self.fort.devices.len() < limits::DEVICES_PER_FORT)?;
        let site = if kind.on_ore { self.ore(near) } else { self.floor(near, on) };
        let (at, up, mount) = match site {
            Err(refusal) if self.right == Right::Mission && on.is_none() => self.bare_ground(near).ok_or(refusal)?,
            site => site?,
        };
        if mount == Mount::Ground {
            self.in_zone(at)?;
        }
        Refusal::InGround.unless(!self.world.map.terrain().contains(at + up * kind.height))?;
        Refusal::NoRoom.unless(self.has_room(kind, at, up))?;
        Ok(Action { cost: kind.cost(), work: Work::Place { kind: id, at, up, mount } })
    }

    fn ore(self, near: Vec2) -> Result<(Vec2, Vec2, Mount), Refusal> {
        let nearest = least(self.world.map.ore.iter().map(|&ore| (ore.distance(near), ore)));
        let reach = self.fort.rules.building.device_snap * 2.0;
        nearest
            .filter(|(distance, _)| *distance <= reach)
            .map(|(_, ore)| (ore, Vec2::Y, Mount::Ground))
            .ok_or(Refusal::NoOre)
    }

    fn floor(self, near: Vec2, on: Option<Id>) -> Result<(Vec2, Vec2, Mount), Refusal> {
        let (fort, rules) = (self.fort, &self.fort.rules);
        let floor = match on {
            Some(id) => Some(self.strut(id.into())?).filter(|strut| fort.is_floor(strut)),
            None => fort.nearest_strut(near, rules.building.device_snap, |strut| fort.is_floor(strut)),
        };
        let floor = floor.ok_or(Refusal::NoFloor)?;
        let line = fort.line(floor);
        let along = line.project(near).clamp(0.15, 0.85);
        Ok((line.at(along), upright(line), Mount::Strut { strut: floor.id, along }))
    }

    /// A mission may stand a device on the ground below a point.
    fn bare_ground(self, near: Vec2) -> Option<(Vec2, Vec2, Mount)> {
        let at = self.world.map.terrain().below(near + Vec2::Y).filter(|_| self.world.map.bounds.contains(near))?;
        Some((at, Vec2::Y, Mount::Ground))
    }

    fn has_room(self, kind: &DeviceType, at: Vec2, up: Vec2) -> bool {
        let centre = at + up * kind.height;
        self.world.forts.iter().flat_map(|fort| &fort.devices).all(|device| {
            let other = &self.fort.rules[device.kind];
            device.centre(other).distance(centre) >= (kind.radius + other.radius) * ROOM
                && device.at.distance(at) >= 0.6
        })
    }
}
