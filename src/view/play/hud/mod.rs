//! The panels round the edge of a battle.

mod alerts;
mod buttons;
mod facts;
mod guns;
mod hints;
mod status;
mod toolbar;

pub(super) use alerts::Alerts;
pub(super) use buttons::{Pace, banner, clock_buttons, plan_button, script_errors, tool_buttons};
pub(super) use hints::hint;
pub use status::{player_name, resources, teams};
pub(super) use toolbar::toolbar;
