//! Bounds on a world, all well above real use. docs/limits.md lists them.

use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

pub const SLOTS: usize = 8;
pub const MISSION_SCRIPTS: usize = 16;
pub const STRUTS_PER_FORT: usize = 8_000;
pub const JOINTS_PER_FORT: usize = 8_000;
pub const STRUTS_PER_JOINT: usize = 16;
pub const DEVICES_PER_FORT: usize = 1_000;
pub const PROJECTILES: usize = 4_000;
pub const CLOUDS: usize = 64;
/// Lines that pull at one fort.
pub const TETHERS: usize = 32;
/// Struts that one shot passes through.
pub const DRILLED: usize = 32;
/// Orders that wait, in one fort.
pub const QUEUE: usize = 500;
pub const ORDERS_PER_SECOND: u32 = 600;
pub const MISSION_ORDERS_PER_SECOND: u32 = 6_000;
/// Pushes, steering, drawings, buttons, sounds and effects, by one script.
pub const TOUCHES_PER_SECOND: u32 = 60_000;
pub const BUTTONS_PER_SLOT: usize = 48;
pub const DRAWINGS: usize = 4_000;
pub const DRAWINGS_PER_SCRIPT: usize = 1_000;
pub const DRAWING_POINTS: usize = 128;
/// As JSON.
pub const CARRY_BYTES: usize = 64_000;
/// Metres from the origin. Farther out, rounding keeps a fort from ever coming to rest.
pub const MAP_REACH: f32 = 250.0;
pub const TERRAIN_POINTS: usize = 2_000;
/// Materials, and device types with weapons, each.
pub const KINDS: usize = 128;
pub const PLAN_STEPS: usize = 10_000;
/// Objectives, locks, regions, ore spots, changes to the rules and to the ground, and a tick's scripted blasts, each.
pub const LIST_ITEMS: usize = 256;
pub const NAME_BYTES: usize = 64;
pub const TEXT_BYTES: usize = 2_000;

/// For `deserialize_with`, on a short list whose items are far larger in memory than in a file.
pub fn at_most<'de, const MOST: usize, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    struct Short<const MOST: usize, T>(PhantomData<T>);

    impl<'de, const MOST: usize, T: Deserialize<'de>> Visitor<'de> for Short<MOST, T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(formatter, "a list within the limit of {MOST}")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let items = std::iter::from_fn(|| list.next_element().transpose()).take(MOST + 1);
            let items = items.collect::<Result<Vec<T>, _>>()?;
            if items.len() > MOST { Err(A::Error::invalid_length(items.len(), &self)) } else { Ok(items) }
        }
    }

    from.deserialize_seq(Short::<MOST, T>(PhantomData))
}
