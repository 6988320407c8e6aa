//! Everything that one slot owns. Each list is kept in order of id, so a look-up is a binary search.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::boxes::Boxes;
use super::geometry::{Rect, Segment, Vec2, least};
use super::truss::Truss;
use super::{
    Blame, Change, Condition, Device, DeviceType, Id, Joint, Mount, Queued, Resources, Rules, Simulation, Slot, Strut,
    Struts, Team, Tether, Tick, is_default,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fort {
    pub slot: Slot,
    pub team: Team,
    /// What a script calls it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// It has lost its last reactor, surrendered, or was never there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub out: bool,
    pub stock: Resources,
    pub joints: Vec<Joint>,
    pub struts: Struts,
    pub devices: Vec<Device>,
    /// Until its shields have power again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut_ticks: Tick,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mark: Option<TargetMark>,
    /// Materials, devices and orders that the mission forbids.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub locks: BTreeSet<String>,
    /// What last destroyed one of its struts, and so answers for whatever breaks or falls next.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weakened_by: Option<Blame>,
    /// Orders that wait to be paid for, first to last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queue: Vec<Queued>,
    /// Lines that pull at its struts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tethers: Vec<Tether>,
    pub tally: Tally,
    /// The world's.
    #[serde(skip)]
    pub(super) simulation: Simulation,
    #[serde(skip)]
    pub(super) rules: Arc<Rules>,
    #[serde(skip)]
    pub(super) truss: Option<Arc<Truss>>,
    #[serde(skip)]
    pub(super) boxes: Boxes,
    #[serde(skip)]
    pub(super) bounds: Rect,
    /// By device, the place where its strut was last found, which is tried before a search.
    #[serde(skip)]
    last_floors: Vec<usize>,
}

/// The point that a sniper has picked out for missiles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetMark {
    pub at: Vec2,
    pub sniper: Id,
    pub until: Tick,
}

/// Running totals, for the result screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub metal_spent: f32,
    pub damage_dealt: f32,
    pub damage_taken: f32,
    pub pieces_built: u32,
    pub pieces_lost: u32,
    pub volleys: u32,
}

impl Fort {
    pub(super) fn new(simulation: Simulation, rules: Arc<Rules>, slot: Slot, team: Team, stock: Resources) -> Self {
        Self {
            slot,
            team,
            name: None,
            out: false,
            stock,
            joints: Vec::new(),
            struts: Struts::default(),
            devices: Vec::new(),
            cut_ticks: 0,
            mark: None,
            locks: BTreeSet::new(),
            weakened_by: None,
            queue: Vec::new(),
            tethers: Vec::new(),
            tally: Tally::default(),
            simulation,
            rules,
            truss: None,
            boxes: Boxes::default(),
            bounds: Rect::EMPTY,
            last_floors: Vec::new(),
        }
    }

    /// With whatever scripts have changed for it.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn joint(&self, id: Id) -> Option<&Joint> {
        self.joint_index(id).map(|index| &self.joints[index])
    }

    pub fn strut(&self, id: Id) -> Option<&Strut> {
        self.strut_index(id).map(|index| &self.struts[index])
    }

    pub fn device(&self, id: Id) -> Option<&Device> {
        self.device_index(id).map(|index| &self.devices[index])
    }

    pub(super) fn joint_index(&self, id: Id) -> Option<usize> {
        self.joints.binary_search_by_key(&id, |joint| joint.id).ok()
    }

    pub(super) fn strut_index(&self, id: Id) -> Option<usize> {
        self.struts.binary_search_by_key(&id, |strut| strut.id).ok()
    }

    pub(super) fn device_index(&self, id: Id) -> Option<usize> {
        self.devices.binary_search_by_key(&id, |device| device.id).ok()
    }

    /// That of a strut or a device.
    pub(super) fn condition_mut(&mut self, id: Id) -> Option<&mut Condition> {
        match self.strut_index(id) {
            Some(index) => Some(&mut self.struts[index].condition),
            None => self.device_index(id).map(|index| &mut self.devices[index].condition),
        }
    }

    #[inline]
    pub fn line(&self, strut: &Strut) -> Segment {
        Segment::new(self.joints[strut.ends[0] as usize].at, self.joints[strut.ends[1] as usize].at)
    }

    /// In newtons: positive in tension, negative in compression.
    pub fn force(&self, strut: &Strut) -> f32 {
        let material = self.serving(strut);
        let stretch = self.line(strut).length() - strut.rest;
        if material.slack && stretch < 0.0 { 0.0 } else { material.stiffness * stretch }
    }

    /// The force as a share of what breaks the strut.
    pub fn stress(&self, strut: &Strut) -> f32 {
        self.force(strut) / self.strength(strut)
    }

    /// The force that breaks a strut.
    pub(super) fn strength(&self, strut: &Strut) -> f32 {
        let share = if self.is_sound(strut) { 1.0 } else { self.rules.building.unfinished_strength };
        self.serving(strut).strength * share
    }

    #[inline]
    pub fn is_loose(&self, strut: &Strut) -> bool {
        self.joints[strut.ends[0] as usize].loose_ticks > 0
    }

    /// Whether it stops shots just now: not backing, an open door, a shield that is down, scaffolding or debris.
    pub fn blocks(&self, strut: &Strut) -> bool {
        let material = self.serving(strut);
        let unpowered = material.upkeep > 0.0 && self.cut_ticks > 0;
        let open = if material.is_door() { strut.openness(material) > 0.5 } else { strut.open_ticks > 0 };
        material.solid && !unpowered && !open && !self.is_loose(strut) && !self.is_scaffolding(strut)
    }

    /// Whether it is bracing or rope, which only a shot that cuts can meet.
    pub(super) fn is_rigging(&self, strut: &Strut) -> bool {
        !self.serving(strut).solid && !self.is_loose(strut) && !self.is_scaffolding(strut)
    }

    /// Whether a working device has this point within the metres that `reach` gives for its type.
    pub(super) fn wards(&self, point: Vec2, reach: impl Fn(&DeviceType) -> f32) -> bool {
        self.devices.iter().any(|device| {
            let kind = &self.rules[device.kind];
            reach(kind) > 0.0 && device.is_working() && device.centre(kind).distance(point) <= reach(kind)
        })
    }

    /// Whether it is unfinished and so stops nothing: by the rules, or because only props hold it up.
    fn is_scaffolding(&self, strut: &Strut) -> bool {
        let is_propped = || {
            strut.ends.iter().all(|&end| self.joints[end as usize].prop_ticks > 0)
                && self.simulation.has(Change::ScaffoldingStopsNothing)
        };
        !self.is_sound(strut) && (!self.rules.building.unfinished_stops || is_propped())
    }

    pub fn nearest_joint(&self, point: Vec2, reach: f32) -> Option<&Joint> {
        let joints = self.joints.iter().map(|joint| (joint.at.distance_squared(point), joint));
        least(joints).filter(|(squared, _)| *squared <= reach * reach).map(|(_, joint)| joint)
    }

    /// The nearest strut within `reach` among those that are `wanted`.
    pub fn nearest_strut(&self, point: Vec2, reach: f32, wanted: impl Fn(&Strut) -> bool) -> Option<&Strut> {
        let struts = self.struts_near(Rect::around(point, reach)).filter(|strut| wanted(strut));
        let nearest = least(struts.map(|strut| (self.line(strut).distance(point), strut)));
        nearest.filter(|(distance, _)| *distance <= reach).map(|(_, strut)| strut)
    }

    pub fn struts_at(&self, joint: &Joint) -> impl Iterator<Item = &Strut> {
        let id = joint.id;
        self.struts_near(Rect::around(joint.at, 0.0)).filter(move |strut| strut.joints.contains(&id))
    }

    pub fn strut_between(&self, a: Id, b: Id) -> Option<&Strut> {
        self.struts_at(self.joint(a)?).find(|strut| a != b && strut.joints.contains(&b))
    }

    pub(super) fn add_joint(&mut self, joint: Joint) {
        let index = self.joints.partition_point(|other| other.id < joint.id);
        self.joints.insert(index, joint);
        self.shift_ends(index as u32, |end| end + 1);
    }

    /// Its joints must be there. Call [`Fort::changed`] afterwards, as after every addition and removal.
    pub(super) fn add_strut(&mut self, mut strut: Strut) {
        strut.ends = strut.joints.map(|id| self.joint_index(id).expect("a strut's joints are made first") as u32);
        let index = self.struts.partition_point(|other| other.id < strut.id);
        self.struts.insert(index, strut);
        self.wake(index);
    }

    pub(super) fn add_device(&mut self, device: Device) {
        let index = self.devices.partition_point(|other| other.id < device.id);
        self.devices.insert(index, device);
        self.wake_under(index);
    }

    /// Removes the struts at these places, in rising order, and any joint that is left bare.
    pub(super) fn remove_struts(&mut self, places: &[usize]) {
        places.iter().for_each(|&index| self.wake(index));
        let mut index = 0..;
        self.struts.retain(|_| index.next().is_some_and(|index| places.binary_search(&index).is_err()));
        let mut used = vec![false; self.joints.len()];
        self.struts.iter().flat_map(|strut| strut.ends).for_each(|end| used[end as usize] = true);
        if used.contains(&false) {
            let kept_before = |kept: &mut u32, &used: &bool| Some(std::mem::replace(kept, *kept + u32::from(used)));
            let moved: Vec<u32> = used.iter().scan(0, kept_before).collect();
            self.shift_ends(0, |end| moved[end as usize]);
            let mut used = used.into_iter();
            self.joints.retain(|_| used.next() == Some(true));
        }
    }

    pub(super) fn remove_device(&mut self, index: usize) -> Device {
        self.wake_under(index);
        self.devices.remove(index)
    }

    pub(super) fn wake(&mut self, strut: usize) {
        for end in self.struts[strut].ends {
            self.joints[end as usize].calm_ticks = 0;
        }
    }

    pub(super) fn wake_under(&mut self, device: usize) {
        if let Some(strut) = self.devices[device].strut().and_then(|id| self.strut_index(id)) {
            self.wake(strut);
        }
    }

    /// After a change to the rules or the ground.
    pub(super) fn wake_all(&mut self) {
        for joint in &mut self.joints {
            joint.calm_ticks = 0;
        }
        self.truss = None;
    }

    /// Drops what was worked out from the old shape, weights or materials.
    pub(super) fn changed(&mut self) {
        self.truss = None;
        self.measure();
    }

    /// The place of the strut that a device stands on, and how far along it.
    #[inline]
    pub(super) fn floor_of(&mut self, device: usize) -> Option<(usize, f32)> {
        let Mount::Strut { strut, along } = self.devices[device].mount else { return None };
        self.last_floors.resize(self.devices.len(), 0);
        if self.struts.get(self.last_floors[device]).is_none_or(|guess| guess.id != strut) {
            self.last_floors[device] = self.strut_index(strut)?;
        }
        Some((self.last_floors[device], along))
    }

    /// Carries each device along with its strut.
    pub(super) fn carry_devices(&mut self) {
        for index in 0..self.devices.len() {
            if let Some((floor, along)) = self.floor_of(index) {
                let line = self.line(&self.struts[floor]);
                self.devices[index].at = line.at(along);
                self.devices[index].up = upright(line);
            }
        }
    }

    fn shift_ends(&mut self, from: u32, shift: impl Fn(u32) -> u32) {
        for end in self.struts.iter_mut().flat_map(|strut| &mut strut.ends).filter(|end| **end >= from) {
            *end = shift(*end);
        }
    }
}

/// The upward unit vector at right angles to a floor.
pub(super) fn upright(floor: Segment) -> Vec2 {
    let normal = floor.direction().perp();
    if normal.y < 0.0 { -normal } else { normal }
}
