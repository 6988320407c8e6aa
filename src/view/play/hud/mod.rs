//! The panels round the edge of a battle.

mod alerts;
mod banners;
mod buttons;
mod cutscene;
mod guns;
mod hints;
mod news;
mod powers;
mod queue;
mod status;
mod toolbar;
pub(super) mod tooltips;

pub(super) use alerts::Alerts;
pub(super) use banners::{banner, script_errors};
pub(super) use buttons::{Pace, clock_buttons, plan_button, tool_buttons};
pub(super) use cutscene::cutscene;
pub(super) use hints::hint;
pub(super) use powers::Powers;
pub(super) use queue::queue;
pub use status::{resources, teams};
pub(super) use toolbar::Toolbar;
