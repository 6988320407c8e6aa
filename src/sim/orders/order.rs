//! What a player can ask for. Orders hold whole numbers, so that a record or a peer gets them exactly.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::sim::{Aim, Id, Press, Vec2, is_default};

/// A position or an offset, in centimetres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point(pub i32, pub i32);

impl Point {
    pub fn metres(self) -> Vec2 {
        Vec2::new(self.0 as f32, self.1 as f32) / 100.0
    }
}

impl From<Vec2> for Point {
    fn from(metres: Vec2) -> Self {
        Self((metres.x * 100.0).round() as i32, (metres.y * 100.0).round() as i32)
    }
}

/// A thing by its id, or a place. A place stands for the slot's own joint, strut or device there, if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an id, or a place as [x, y] in whole centimetres")]
pub enum Spot {
    Id(Id),
    At(Point),
}

impl From<Id> for Spot {
    fn from(id: Id) -> Self {
        Spot::Id(id)
    }
}

impl From<Vec2> for Spot {
    fn from(metres: Vec2) -> Self {
        Spot::At(metres.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantNames)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum Order {
    /// One strut. An end at a place with no joint makes one, which is a footing if it is on the ground.
    Build {
        material: String,
        from: Spot,
        to: Spot,
    },
    /// A braced box, pulled out of a strut. The diagonal is of `brace`, or else of the same material.
    Box {
        material: String,
        strut: Spot,
        offset: Point,
        #[serde(default, skip_serializing_if = "is_default")]
        brace: Option<String>,
    },
    /// Changes a strut's material.
    Convert {
        material: String,
        strut: Spot,
    },
    /// A device, on the strut `on` or else on the nearest floor or ore.
    Place {
        device: String,
        at: Point,
        #[serde(default, skip_serializing_if = "is_default")]
        on: Option<Id>,
    },
    /// One volley. The angle and the power are those of [`Aim`].
    Fire {
        weapon: Spot,
        angle: i32,
        #[serde(default = "full_power")]
        power: i32,
    },
    /// Lays a weapon without firing it, and says whether it is to fire whenever it can.
    Aim {
        weapon: Spot,
        angle: i32,
        #[serde(default = "full_power")]
        power: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        keep_firing: bool,
    },
    /// Puts a weapon in a group from 1 to 9, or in none for 0.
    Group {
        weapon: Spot,
        group: u8,
    },
    /// Repairs one piece, or everything around a place.
    Repair {
        target: Spot,
    },
    /// Sells a strut or a device, or takes back an unfinished one.
    Sell {
        target: Spot,
    },
    /// Answers the mission's question with a choice counted from 1.
    Answer {
        question: String,
        choice: u8,
    },
    Surrender,
    /// Presses a script's button.
    Press(Press),
    /// Lets go of one that is held.
    Release(Press),
    /// Ends a cutscene.
    Skip,
    /// Makes a device into a type that is an upgrade of its own.
    Upgrade {
        device: Spot,
        to: String,
    },
    /// Takes a device to another floor or other ore, for a fee.
    Move {
        device: Spot,
        at: Point,
        #[serde(default, skip_serializing_if = "is_default")]
        on: Option<Id>,
    },
    /// Puts an order for building at the end of the fort's queue, to be carried out once it can be paid for.
    Queue {
        #[serde(deserialize_with = "queued")]
        order: Box<Order>,
    },
    /// Takes one order out of the queue, or all.
    Unqueue {
        #[serde(default, skip_serializing_if = "is_default")]
        id: Option<Id>,
    },
}

/// It looks before it reads, since queues within queues could go deep enough to overflow the stack.
fn queued<'de, D: Deserializer<'de>>(from: D) -> Result<Box<Order>, D::Error> {
    let order = serde_json::Value::deserialize(from)?;
    if order.get("kind").and_then(|kind| kind.as_str()).is_none_or(|kind| !Order::QUEUED.contains(&kind)) {
        return Err(D::Error::custom(format!("a queued order's kind is one of {}", Order::QUEUED.join(", "))));
    }
    serde_json::from_value(order).map_err(D::Error::custom)
}

fn full_power() -> i32 {
    Aim::FULL_POWER
}

impl Order {
    /// The kinds that can wait in a queue.
    pub const QUEUED: [&str; 5] = ["build", "box", "convert", "place", "upgrade"];

    pub fn can_be_queued(&self) -> bool {
        Self::QUEUED.contains(&self.name())
    }

    pub fn fire(weapon: Id, aim: Aim) -> Self {
        Order::Fire { weapon: weapon.into(), angle: aim.angle, power: aim.power }
    }

    /// Its kind, by which a mission can lock it.
    pub fn name(&self) -> &'static str {
        self.into()
    }
}
