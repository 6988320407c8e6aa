//! What forts are made of: joints, struts and devices.

use serde::{Deserialize, Serialize};

use super::time::ticks;
use super::{Aim, Blame, DeviceType, DeviceTypeId, Id, Material, MaterialId, Tick, Vec2, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub id: Id,
    pub at: Vec2,
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Vec2,
    /// Fixed in the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub footing: bool,
    /// How long its structure has been still. Setting it to 0 wakes the structure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub calm_ticks: Tick,
    /// A new joint is propped up for a while, so that its builder can brace it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prop_ticks: Tick,
    /// How long it has been cut off from every footing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loose_ticks: Tick,
    /// How long it has hung from a single strut, in all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dangling_ticks: Tick,
}

/// The state of repair of a strut or a device.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    #[serde(skip_serializing_if = "is_default")]
    pub damage: f32,
    /// Until it is finished.
    #[serde(skip_serializing_if = "is_default")]
    pub build_ticks: Tick,
    #[serde(skip_serializing_if = "is_default")]
    pub repairing: bool,
    /// Until repair may go on after a hit.
    #[serde(skip_serializing_if = "is_default")]
    pub pause_ticks: Tick,
    /// The share of its health that it has lost while unfinished, repaired or not. It comes off the refund.
    #[serde(skip_serializing_if = "is_default")]
    pub wear: f32,
}

impl Condition {
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.build_ticks == 0
    }

    /// How much of the building is done, from 0 to 1.
    pub fn progress(&self, build_seconds: f32) -> f32 {
        (1.0 - self.build_ticks as f32 / ticks(build_seconds).max(1) as f32).max(0.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strut {
    pub id: Id,
    pub joints: [Id; 2],
    /// The places of `joints` in the fort's list.
    #[serde(skip)]
    pub ends: [u32; 2],
    pub material: MaterialId,
    /// Its length under no load.
    pub rest: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub condition: Condition,
    /// What an unfinished change of material goes back to if it is sold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Option<MaterialId>,
    /// Until its fire burns out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fire_ticks: Tick,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lit_by: Option<Blame>,
    /// How far a door has swung.
    #[serde(default, skip_serializing_if = "is_default")]
    pub swing_ticks: Tick,
    /// Until a door starts to shut, or a dropped shield comes back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub open_ticks: Tick,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stretch: Option<Stretch>,
}

/// A strut's way to a new length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    pub to: f32,
    pub ticks: Tick,
}

impl Strut {
    pub(super) fn new(id: Id, joints: [Id; 2], material: MaterialId, rest: f32, build_ticks: Tick) -> Self {
        let condition = Condition { build_ticks, ..Condition::default() };
        Self {
            id,
            joints,
            ends: [0; 2],
            material,
            rest,
            condition,
            was: None,
            fire_ticks: 0,
            lit_by: None,
            swing_ticks: 0,
            open_ticks: 0,
            stretch: None,
        }
    }

    pub fn is_burning(&self) -> bool {
        self.fire_ticks > 0
    }

    pub(super) fn douse(&mut self) {
        self.fire_ticks = 0;
        self.lit_by = None;
    }

    /// How far a door stands open, from 0 to 1.
    pub fn openness(&self, material: &Material) -> f32 {
        self.swing_ticks as f32 / material.door_ticks().max(1) as f32
    }
}

impl Material {
    pub fn is_door(&self) -> bool {
        self.door_seconds > 0.0
    }

    /// How long a door takes to open.
    pub fn door_ticks(&self) -> Tick {
        ticks(self.door_seconds)
    }
}

/// What holds a device up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mount {
    /// This fraction of the way from the strut's first joint to its second.
    Strut {
        strut: Id,
        along: f32,
    },
    Ground,
    Falling {
        velocity: Vec2,
        blame: Blame,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Device {
    pub id: Id,
    pub kind: DeviceTypeId,
    /// The middle of its base.
    pub at: Vec2,
    /// The unit vector from its base to its top.
    pub up: Vec2,
    pub mount: Mount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub condition: Condition,
    /// The share of full wind that reaches a turbine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wind: f32,
    /// The metres of its present fall, with its floor or without.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fallen: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub gun: Option<Gun>,
    /// Given by the mission.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The force in newtons that it puts on its floor while it works.
    #[serde(default, skip_serializing_if = "is_default")]
    pub thrust: Vec2,
    /// Until it works again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled_ticks: Tick,
    /// What an unfinished upgrade goes back to if it is sold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was: Option<DeviceTypeId>,
    /// The share of its health that it has lost lately, which its casing keeps from growing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shaken: f32,
}

impl Device {
    /// The centre of the circle that shots hit, which is also where a weapon's shots start.
    #[inline]
    pub fn centre(&self, kind: &DeviceType) -> Vec2 {
        self.at + self.up * kind.height
    }

    #[inline]
    pub fn is_working(&self) -> bool {
        self.is_standing() && self.disabled_ticks == 0
    }

    /// Finished and in its place, though it may be disabled.
    #[inline]
    pub fn is_standing(&self) -> bool {
        self.condition.is_finished() && !self.is_falling()
    }

    /// The type whose tech and caps it gives. While it is upgraded that is the old one, though it does no work.
    #[inline]
    pub fn standing_as(&self) -> Option<DeviceTypeId> {
        let kind = if self.condition.is_finished() { Some(self.kind) } else { self.was };
        kind.filter(|_| !self.is_falling())
    }

    #[inline]
    pub fn is_falling(&self) -> bool {
        matches!(self.mount, Mount::Falling { .. })
    }

    pub fn strut(&self) -> Option<Id> {
        match self.mount {
            Mount::Strut { strut, .. } => Some(strut),
            Mount::Ground | Mount::Falling { .. } => None,
        }
    }
}

/// The working state of a weapon.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gun {
    /// Where its player last aimed it.
    pub aim: Aim,
    /// The threat that it is tracking by itself, during a burst of defensive fire.
    #[serde(skip_serializing_if = "is_default")]
    pub guarding: Option<Aim>,
    #[serde(skip_serializing_if = "is_default")]
    pub reload_ticks: Tick,
    /// Rounds paid for and still to leave.
    #[serde(skip_serializing_if = "is_default")]
    pub rounds: u32,
    /// Until the next of them, while doors open or between rounds.
    #[serde(skip_serializing_if = "is_default")]
    pub wait_ticks: Tick,
    #[serde(skip_serializing_if = "is_default")]
    pub keep_firing: bool,
    /// 1 to 9, or 0 for none.
    #[serde(skip_serializing_if = "is_default")]
    pub group: u8,
}

impl Gun {
    pub fn is_ready(&self) -> bool {
        self.reload_ticks == 0 && self.rounds == 0
    }

    /// Where its barrel points.
    pub fn pointing(&self) -> Aim {
        self.guarding.unwrap_or(self.aim)
    }
}
