//! Checking a device that is new, upgraded or moved: its tech, its floor, its ore and its room.

use super::Right;
use super::check::Judge;
use crate::sim::fort::upright;
use crate::sim::geometry::{Vec2, heading, least};
use crate::sim::{
    Action, Device, DeviceType, DeviceTypeId, Fort, Id, Mount, Refusal, Resources, Spot, Strut, Work, limits,
};

/// Neighbours may overlap a little: each needs this share of its radius to itself.
const ROOM: f32 = 0.8;

impl Fort {
    /// Whether a device can stand on it.
    pub fn is_floor(&self, strut: &Strut) -> bool {
        let is_level = || self.line(strut).direction().y.abs() <= heading(self.rules.building.max_tilt).y;
        self.rules[strut.material].carries && !self.is_loose(strut) && is_level()
    }
}

impl Judge<'_> {
    pub(super) fn place(self, name: &str, near: Vec2, on: Option<Id>) -> Result<Action, Refusal> {
        let id = self.device_type(name)?;
        let kind = &self.fort.rules[id];
        if self.right == Right::Player {
            Refusal::Vital.unless(!kind.vital)?;
            Refusal::Locked.unless(kind.buildable)?;
            Refusal::UpgradeOnly.unless(kind.upgrade_of.is_empty())?;
            Refusal::NoTech.unless(self.fort.has_tech_for(kind))?;
        }
        Refusal::Full.unless(self.fort.devices.len() < limits::DEVICES_PER_FORT)?;
        let (at, up, mount) = self.site(kind, near, on, None)?;
        Ok(Action { cost: kind.cost(), work: Work::Place { kind: id, at, up, mount } })
    }

    /// A mission may pass over the types in between.
    pub(super) fn upgrade(self, device: Spot, to: &str) -> Result<Action, Refusal> {
        let rules = &self.fort.rules;
        let id = self.device_type(to)?;
        let kind = &rules[id];
        self.unlocked("place")?;
        Refusal::Locked.unless(self.right == Right::Mission || kind.buildable)?;
        let device = self.device(device)?;
        let steps = if self.right == Right::Mission { limits::KINDS } else { 1 };
        Refusal::NoUpgrade.unless(rules.lineage(id).skip(1).take(steps).any(|base| base == device.kind))?;
        Refusal::Loose.unless(!device.is_falling())?;
        if self.right == Right::Player {
            Refusal::NoTech.unless(self.fort.has_tech_for(kind))?;
            Refusal::Unfinished.unless(device.condition.is_finished())?;
        }
        // One that does not grow fits where it is, however its neighbours have sagged.
        let old = &rules[device.kind];
        if kind.radius > old.radius || kind.height != old.height {
            self.has_room(kind, device.at, device.up, Some(device.id))?;
        }
        Ok(Action { cost: kind.cost(), work: Work::Upgrade { device: device.id, kind: id } })
    }

    pub(super) fn move_device(self, device: &Device, near: Vec2, on: Option<Id>) -> Result<Action, Refusal> {
        let rules = &self.fort.rules;
        let kind = &rules[device.kind];
        Refusal::Fixed.unless(rules.building.can_move && kind.buildable && !kind.vital && !kind.mobile)?;
        self.unlocked("place")?;
        self.unlocked(&kind.name)?;
        Refusal::Loose.unless(!device.is_falling())?;
        Refusal::Unfinished.unless(device.condition.is_finished())?;
        let (at, up, mount) = self.site(kind, near, on, Some(device.id))?;
        let cost =
            Resources { metal: (rules.worth(device.kind).metal * rules.building.move_share).ceil(), energy: 0.0 };
        Ok(Action { cost, work: Work::Move { device: device.id, at, up, mount } })
    }

    fn device_type(self, name: &str) -> Result<DeviceTypeId, Refusal> {
        let id = self.fort.rules.device_named(name).ok_or(Refusal::UnknownDevice)?;
        self.unlocked(name).map(|()| id)
    }

    /// Where a device would stand. `itself` is not in its own way.
    fn site(
        self,
        kind: &DeviceType,
        near: Vec2,
        on: Option<Id>,
        itself: Option<Id>,
    ) -> Result<(Vec2, Vec2, Mount), Refusal> {
        let site = if kind.on_ore { self.ore(near) } else { self.floor(near, on) };
        let (at, up, mount) = match site {
            Err(refusal) if self.right == Right::Mission && on.is_none() => self.bare_ground(near).ok_or(refusal)?,
            site => site?,
        };
        if mount == Mount::Ground {
            self.in_zone(at)?;
        }
        self.has_room(kind, at, up, itself).map(|()| (at, up, mount))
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

    fn has_room(self, kind: &DeviceType, at: Vec2, up: Vec2, itself: Option<Id>) -> Result<(), Refusal> {
        let centre = at + up * kind.height;
        Refusal::InGround.unless(!self.world.map.terrain().contains(centre))?;
        let mut others =
            self.world.forts.iter().flat_map(|fort| &fort.devices).filter(|other| Some(other.id) != itself);
        Refusal::NoRoom.unless(others.all(|device| {
            let other = &self.fort.rules[device.kind];
            device.centre(other).distance(centre) >= (kind.radius + other.radius) * ROOM
                && device.at.distance(at) >= 0.6
        }))
    }
}
