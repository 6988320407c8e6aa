//! What the world reports.

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray, VariantNames};

use super::{DeviceTypeId, Id, MaterialId, Rules, Slot, Tick, Vec2, is_default};

/// Each kind's comment says which fields of [`Event`] it fills in, and goes into the Lua reference.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumMessage, IntoStaticStr, VariantArray, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EventKind {
    /// Work began on a strut or device, on a strut's new material, or on a device's upgrade.
    Started,
    /// A strut, a device or an upgrade was finished.
    Built,
    /// Round number `amount` of a volley left the weapon `id` with velocity `to`; a shard or a script's shot is round 0 of no `id`.
    Fired,
    /// A shot from the weapon `source` struck `id`, or the ground if there is no `id`. `to` is its velocity.
    Hit,
    /// An explosion of radius `amount`.
    Blast,
    /// A beam reached from the event's point to `to`.
    Beam,
    /// The shield `id` turned back a bullet or a beam.
    Reflected,
    /// The shell or missile `id` was shot down. `to` is its velocity.
    Intercepted,
    /// A strut or device lost `amount` of health.
    Damaged,
    /// A strut is gone, whatever the cause. It ran from the event's point to `to`.
    StrutDestroyed,
    /// A device is gone, whatever the cause.
    DeviceDestroyed,
    /// A part of `amount` struts was cut off from its footings.
    Collapsed,
    /// A strut caught fire.
    Ignited,
    /// A strut's fire was put out, or burnt out.
    Extinguished,
    /// A strut or device is whole again.
    Repaired,
    /// A door began to open.
    DoorOpened,
    /// A door has shut.
    DoorClosed,
    /// A blast dropped a shield for a while.
    ShieldDropped,
    /// The slot ran out of energy, and its shields are down.
    PowerCut,
    /// The sniper `id` marked a point for missiles.
    Marked,
    /// An order was refused. `name` is the reason. It has an `id` if it had waited in the queue.
    Refused,
    /// The slot lost its last reactor, or surrendered.
    SlotOut,
    /// The objective `name` was added, or its state changed.
    Objective,
    /// The mission said `name` to the players.
    Message,
    /// The slot answered the question `name` with choice number `amount`.
    Answered,
    /// The battle is decided. `name` is the reason.
    Decided,
    /// The slot pressed this script's button `name`, pointing at `x`, `y` or `id` if it has a target.
    Pressed,
    /// The slot let go of this script's button `name`, or can hold it no longer.
    Released,
    /// A device is out of action for `amount` seconds.
    Disabled,
    /// The slot skipped the cutscene, which is now over.
    Skipped,
    /// A script played the sound `name`, at a volume of `amount`. `to` is its place, if it has one.
    Sound,
    /// A script showed the effect `name`, of size `amount`.
    Effect,
    /// `mission.spawn` or `mission.prebuild` made a finished device, for which there is no `built`.
    Spawned,
    /// A device was moved to the event's point, from `to`.
    Moved,
}

impl EventKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Bullet,
    /// A shell or missile struck it.
    Impact,
    Blast,
    Beam,
    Fire,
    /// Something fell on it.
    Crush,
    /// It bore more than its strength.
    Strain,
    Fall,
    Sold,
    Script,
}

/// Why something happened, and who is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blame {
    pub cause: Cause,
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<Slot>,
    /// The type of the weapon, or of the device that exploded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weapon: Option<DeviceTypeId>,
    /// That very weapon or device.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<Id>,
    /// Whose that device was, or whose shot before a shield turned it. Otherwise the weapon is that of `by`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<Slot>,
}

impl Blame {
    pub fn new(cause: Cause, by: Option<Slot>) -> Self {
        Self { cause, by, weapon: None, source: None, owner: None }
    }

    /// The same culprit, for a further effect.
    pub fn through(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

/// The material of a strut or the type of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum What {
    Material(MaterialId),
    Device(DeviceTypeId),
}

impl What {
    pub fn name(self, rules: &Rules) -> &str {
        match self {
            What::Material(material) => &rules[material].name,
            What::Device(kind) => &rules[kind].name,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub kind: EventKind,
    pub tick: Tick,
    /// Whose thing it happened to.
    pub slot: Option<Slot>,
    pub id: Option<Id>,
    pub what: Option<What>,
    pub at: Vec2,
    pub to: Option<Vec2>,
    pub amount: f32,
    pub blame: Option<Blame>,
    /// The name that the mission gave a device, unless the kind says otherwise.
    pub name: Option<String>,
    /// A person's refused order, in words. A script logs its own, since the world must not hold its line numbers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: Option<Box<str>>,
    /// The shot that was fired, struck, burst, was turned or was shot down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shot: Option<Id>,
    /// The one script that hears of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Option<Box<str>>,
}

impl Event {
    /// The world stamps the tick when the event is raised.
    pub fn new(kind: EventKind, slot: Option<Slot>, at: Vec2) -> Self {
        Self {
            kind,
            tick: 0,
            slot,
            id: None,
            what: None,
            at,
            to: None,
            amount: 0.0,
            blame: None,
            name: None,
            order: None,
            shot: None,
            script: None,
        }
    }

    pub fn about(self, id: Id, what: What) -> Self {
        Self { id: Some(id), what: Some(what), ..self }
    }

    pub fn towards(self, to: Vec2) -> Self {
        Self { to: Some(to), ..self }
    }

    pub fn sized(self, amount: f32) -> Self {
        Self { amount, ..self }
    }

    pub fn blaming(self, blame: Blame) -> Self {
        Self { blame: Some(blame), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// Whether it deserves an icon on a timeline.
    pub fn is_big(&self) -> bool {
        match self.kind {
            EventKind::DeviceDestroyed => self.blame.is_some_and(|blame| blame.cause != Cause::Sold),
            EventKind::Collapsed => self.amount >= 6.0,
            EventKind::SlotOut | EventKind::Objective | EventKind::Decided => true,
            _ => false,
        }
    }

    /// Whether it is the first round of a volley that someone aimed, and not of a gun that fires by itself.
    pub fn is_aimed_volley(&self, rules: &Rules) -> bool {
        let is_first_round = self.kind == EventKind::Fired && self.amount == 1.0;
        is_first_round && matches!(self.what, Some(What::Device(kind)) if rules.weapon(kind).guards == 0.0)
    }

    /// Whether it is one of those that come by the thousand, which a log shows only when asked for by kind.
    pub fn is_minor(&self) -> bool {
        use EventKind::*;
        let rapid = self.blame.is_some_and(|blame| matches!(blame.cause, Cause::Bullet | Cause::Beam));
        match self.kind {
            Started | Beam | Damaged | Repaired | DoorOpened | DoorClosed | Reflected | Blast => true,
            Sound | Effect | Spawned => true,
            Fired => self.amount != 1.0,
            Hit => rapid,
            _ => false,
        }
    }
}
