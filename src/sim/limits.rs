//! Bounds on a world, all well above real use. docs/limits.md lists them.

pub const SLOTS: usize = 8;
pub const MISSION_SCRIPTS: usize = 16;
pub const STRUTS_PER_FORT: usize = 8_000;
pub const JOINTS_PER_FORT: usize = 8_000;
pub const STRUTS_PER_JOINT: usize = 16;
pub const DEVICES_PER_FORT: usize = 1_000;
pub const PROJECTILES: usize = 4_000;
pub const ORDERS_PER_SECOND: u32 = 600;
pub const MISSION_ORDERS_PER_SECOND: u32 = 6_000;
/// Metres from the origin. Farther out, rounding keeps a fort from ever coming to rest.
pub const MAP_REACH: f32 = 250.0;
pub const TERRAIN_POINTS: usize = 2_000;
/// Materials, and device types with weapons, each.
pub const KINDS: usize = 64;
pub const PLAN_STEPS: usize = 10_000;
/// Objectives, locks, regions and ore spots, each.
pub const LIST_ITEMS: usize = 256;
pub const NAME_BYTES: usize = 64;
pub const TEXT_BYTES: usize = 2_000;
