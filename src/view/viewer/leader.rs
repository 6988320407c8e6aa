//! A tick that another thread moves, as the debugger does.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::sim::Tick;

pub struct Leader {
    tick: Arc<AtomicU32>,
    followed: Option<Tick>,
}

impl Leader {
    pub fn new(tick: Arc<AtomicU32>) -> Self {
        Self { tick, followed: None }
    }

    /// Where to, if it has since the last call.
    pub(super) fn has_moved(&mut self) -> Option<Tick> {
        let tick = self.tick.load(Ordering::Relaxed);
        (self.followed.replace(tick) != Some(tick)).then_some(tick)
    }
}
