//! What a script may use, and what is left of it in this tick.

use super::native::{Allowance, Usage};

/// For the top level, for `on_start`, for the handlers of one event, or for a tick's timers and `on_tick` together.
pub const CALLBACK_INSTRUCTIONS: u64 = 5_000_000;
pub const TICK_INSTRUCTIONS: u64 = 20_000_000;
/// Catches the work that cannot be counted the same way in every playback. The sanitisers slow Lua so much that the
/// usual figure would be reached before the other limits.
pub const CPU_SECONDS_PER_TICK: f64 = if cfg!(feature = "sanitise") { 4.0 } else { 0.8 };
pub const MEMORY_BYTES: usize = 64 << 20;
/// A restore rebuilds in one go what may have taken many ticks to make.
const CPU_SECONDS_PER_RESTORE: f64 = 5.0;

pub struct Budget {
    patience: u32,
    instructions_spent: u64,
    cpu_seconds_spent: f64,
}

impl Budget {
    pub fn new(patience: u32) -> Budget {
        Budget { patience: patience.max(1), instructions_spent: 0, cpu_seconds_spent: 0.0 }
    }

    pub fn for_callback(&self) -> Allowance {
        Allowance {
            instructions: CALLBACK_INSTRUCTIONS.min(TICK_INSTRUCTIONS.saturating_sub(self.instructions_spent)),
            cpu_seconds: CPU_SECONDS_PER_TICK * f64::from(self.patience) - self.cpu_seconds_spent,
            memory_bytes: MEMORY_BYTES.saturating_mul(self.patience as usize),
        }
    }

    pub fn for_restore(&self) -> Allowance {
        Allowance { cpu_seconds: CPU_SECONDS_PER_RESTORE * f64::from(self.patience), ..self.for_callback() }
    }

    pub fn spend(&mut self, usage: &Usage) {
        self.instructions_spent += usage.instructions;
        self.cpu_seconds_spent += usage.cpu_seconds;
    }

    pub fn end_tick(&mut self) {
        *self = Budget::new(self.patience);
    }
}
