//! Where the battle screen gets its ticks and sends its orders: this machine, or a network.

use egui::Context;

use crate::record::Live;
use crate::sim::time::TICK_SECONDS;
use crate::sim::{Made, Order, Refusal, Slot, Tick, World};
use crate::view::{App, Go};

pub trait Driver {
    fn live(&self) -> &Live;

    /// For reports, marks and saves. Steps and orders go through the driver.
    fn live_mut(&mut self) -> &mut Live;

    /// Those that this window gives orders for; none, for a spectator.
    fn slots(&self) -> Vec<Slot>;

    /// Whether nobody else is playing, so that the battle can be paused, hurried and reloaded.
    fn is_local(&self) -> bool;

    /// Whether it is time for the result.
    fn is_decided(&self) -> bool {
        self.live().record().outcome().is_some()
    }

    /// Takes the steps due after `seconds` more, and returns how far the clock is towards the next, from 0 to 1.
    fn advance(&mut self, seconds: f32) -> f32;

    /// What the order made, as far as that is known yet.
    fn order(&mut self, slot: Slot, order: &Order) -> Result<Made, Refusal>;

    /// The world with the orders that have been sent and have not come back, if there are any.
    /// The controls work on it, and its new pieces are drawn as ghosts.
    fn foreseen(&self) -> Option<World> {
        None
    }

    /// Panels of its own, once a frame.
    fn show(&mut self, _app: &mut App, _ctx: &Context) -> Option<Go> {
        None
    }
}

pub struct Local {
    live: Live,
    /// The part of a tick that is due and not yet stepped.
    owed: f32,
}

impl Local {
    pub fn new(live: Live) -> Self {
        Self { live, owed: 0.0 }
    }
}

impl Driver for Local {
    fn live(&self) -> &Live {
        &self.live
    }

    fn live_mut(&mut self) -> &mut Live {
        &mut self.live
    }

    fn slots(&self) -> Vec<Slot> {
        self.live.setup().humans().collect()
    }

    fn is_local(&self) -> bool {
        true
    }

    fn advance(&mut self, seconds: f32) -> f32 {
        self.owed += seconds / TICK_SECONDS;
        for _ in 0..self.owed as Tick {
            if self.live.record().outcome().is_none() {
                self.live.step();
            }
        }
        self.owed = self.owed.fract();
        self.owed
    }

    fn order(&mut self, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        self.live.order(slot, order)
    }
}
