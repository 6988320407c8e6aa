//! Ticks, and how they are written.

pub type Tick = u32;

pub const TICKS_PER_SECOND: Tick = 60;
pub const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The nearest whole number of ticks.
pub fn ticks(seconds: f32) -> Tick {
    (seconds * TICKS_PER_SECOND as f32 + 0.5) as Tick
}

pub fn seconds(ticks: Tick) -> f32 {
    ticks as f32 / TICKS_PER_SECOND as f32
}

/// `4:12`, or `1:04:12` from an hour on.
pub fn clock(tick: Tick) -> String {
    let seconds = tick / TICKS_PER_SECOND;
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// Takes one tick off a timer. True on the tick that it runs out.
#[inline]
pub(super) fn count_down(timer: &mut Tick) -> bool {
    let ends = *timer == 1;
    *timer = timer.saturating_sub(1);
    ends
}
