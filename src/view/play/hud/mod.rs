//! The panels round the edge of a battle.

mod alerts;
mod buttons;
mod cutscene;
mod guns;
mod hints;
mod powers;
mod status;
mod toolbar;
mod tooltips;

pub(super) use alerts::Alerts;
pub(super) use buttons::{Pace, banner, clock_buttons, plan_button, script_errors, tool_buttons};
pub(super) use cutscene::cutscene;
pub(super) use hints::hint;
pub(super) use powers::Powers;
pub use status::{resources, teams};
pub(super) use toolbar::Toolbar;
