//! The only way that anyone changes the world: an order is checked into an action, which is then executed.

mod check;
mod draft;
mod execute;
mod order;
mod placing;
mod power;
mod power_check;
mod queue;
mod refusal;

pub(super) use check::Judge;
pub use check::{Action, Work};
pub use draft::Draft;
pub use execute::Made;
pub use order::{Order, Point, Spot};
pub use power::Power;
pub(super) use power_check::{near, short};
pub use queue::Queued;
pub use refusal::Refusal;

/// Whether an order must keep to its slot's zone, locks, tech and purse. Missions and starting forts need not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Right {
    Player,
    Mission,
}
