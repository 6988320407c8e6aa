//! The world: orders in, events out. No Lua, files, clock, threads or graphics.
//!
//! Results are the same bit for bit on every CPU, so this layer uses `+ - * /`, `sqrt` and `libm` only,
//! and never iterates over a hash map.

mod art;
mod boxes;
mod buttons;
mod combat;
mod conversion;
mod describe;
mod drawings;
mod earthworks;
mod economy;
mod event;
mod falling;
mod falling_devices;
mod fort;
pub mod geometry;
mod ids;
pub mod limits;
mod map;
mod modifiers;
mod motion;
mod orders;
mod piece;
mod plan;
mod random;
mod revive;
mod rules;
mod story;
mod struts;
mod tag;
mod terrain;
#[cfg(test)]
pub(crate) mod tests;
pub mod time;
mod truss;
mod upgrading;
mod upkeep;
mod version;
mod victory;
mod world;

pub use art::{Art, ArtFile};
pub use buttons::{Button, Charge, Press, Target};
pub use combat::{Aim, Cloud, Contact, Flight, Hit, Launch, Projectile, Sight, Tether};
pub use drawings::{Corner, Drawing, Figure, Glide, Pin, Style};
pub use earthworks::{Earthwork, Plot};
pub use economy::Resources;
pub use event::{Blame, Cause, Event, EventKind, What};
pub use fort::{Fort, TargetMark};
pub use geometry::{Rect, Vec2};
pub use ids::{Giver, Id, Slot, Team};
pub use map::{Map, Site};
pub use modifiers::Modifier;
pub use motion::Part;
pub use orders::{Action, Draft, Made, Order, Point, Power, Queued, Refusal, Spot, Work};
pub use piece::{Condition, Device, Gun, Joint, Mount, Stretch, Strut};
pub use plan::{Plan, PlanFault, Step};
pub use random::Random;
pub use rules::{
    Behaviour, Burst, DeviceType, DeviceTypeId, Material, MaterialId, RuleFault, Rules, Tweak, Versioned, Weapon,
};
pub use story::{CameraMove, Countdown, Effect, Hint, HintTarget, Message, Objective, Progress, Question, Story};
pub use struts::Struts;
pub use tag::Tag;
pub use terrain::{Ground, Terrain};
pub use time::{TICKS_PER_SECOND, Tick};
pub use truss::Solver;
use version::Change;
pub use version::Simulation;
pub use victory::Outcome;
pub use world::{Seat, World};

/// For `skip_serializing_if`: a field at its default is left out, so adding one keeps old hashes.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
