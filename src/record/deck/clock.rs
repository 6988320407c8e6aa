//! Where in a record the viewer is, and how it is moving.

use std::sync::Arc;

use crate::record::Record;
use crate::sim::{TICKS_PER_SECOND, Tick};

/// What "slower" and "faster" step through.
pub const SPEEDS: [f32; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

pub struct Clock {
    record: Arc<Record>,
    /// In ticks. It is whole while paused.
    position: f64,
    speed: f32,
    is_playing: bool,
    is_reversed: bool,
}

/// The worlds that the clock needs now and soon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Prefetch {
    pub tick: Tick,
    /// Fast play shows only the ticks that are multiples of this.
    pub stride: Tick,
    pub is_playing: bool,
    pub is_reversed: bool,
}

impl Clock {
    pub(super) fn new(record: Arc<Record>) -> Self {
        Self { position: record.start().into(), record, speed: 1.0, is_playing: false, is_reversed: false }
    }

    pub fn record(&self) -> &Arc<Record> {
        &self.record
    }

    pub fn tick(&self) -> Tick {
        playable(&self.record, (self.position.ceil() as Tick).next_multiple_of(self.stride()), self.is_reversed)
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Whether it is playing backwards.
    pub fn is_reversed(&self) -> bool {
        self.is_reversed
    }

    /// Goes as near to `tick` as the record allows, and plays on from there if it was playing.
    pub fn seek(&mut self, tick: Tick) {
        self.position = playable(&self.record, tick, tick < self.tick()).into();
    }

    pub fn skip(&mut self, ticks: i32) {
        self.seek(self.tick().saturating_add_signed(ticks));
    }

    /// From the end that it would play towards, it starts again at the other.
    pub fn play(&mut self, is_reversed: bool) {
        let (start, end) = (self.record.start(), self.record.end());
        let (first, last) = if is_reversed { (end, start) } else { (start, end) };
        if self.tick() == last {
            self.position = first.into();
        }
        self.is_playing = true;
        self.is_reversed = is_reversed;
    }

    pub fn pause(&mut self) {
        self.position = self.tick().into();
        self.is_playing = false;
        self.is_reversed = false;
    }

    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    /// Goes `steps` along [`SPEEDS`].
    pub fn shift_speed(&mut self, steps: isize) {
        let now = SPEEDS.partition_point(|&speed| speed < self.speed);
        self.speed = SPEEDS[now.saturating_add_signed(steps).min(SPEEDS.len() - 1)];
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        if !self.is_playing {
            return;
        }
        let ticks = f64::from(seconds * self.speed) * f64::from(TICKS_PER_SECOND);
        let (start, end) = (f64::from(self.record.start()), f64::from(self.record.end()));
        self.position = (self.position + if self.is_reversed { -ticks } else { ticks }).clamp(start, end);
        let tick = self.position.ceil() as Tick;
        if self.record.gap_at(tick).is_some() {
            self.position = playable(&self.record, tick, self.is_reversed).into();
        }
        if self.position == if self.is_reversed { start } else { end } {
            self.is_playing = false;
            self.is_reversed = false;
        }
    }

    pub(super) fn fraction(&self) -> f32 {
        (1.0 + self.position - f64::from(self.tick())).clamp(0.0, 1.0) as f32
    }

    pub(super) fn prefetch(&self) -> Prefetch {
        Prefetch {
            tick: self.tick(),
            stride: self.stride(),
            is_playing: self.is_playing,
            is_reversed: self.is_reversed,
        }
    }

    /// At least 120 worlds a second, which is as many as most monitors show.
    fn stride(&self) -> Tick {
        if self.is_playing { (self.speed as Tick / 2).max(1) } else { 1 }
    }
}

/// The nearest tick that the record can show. A lost stretch is crossed in the direction of travel.
pub(super) fn playable(record: &Record, tick: Tick, is_reversed: bool) -> Tick {
    let tick = tick.clamp(record.start(), record.end());
    record.gap_at(tick).map_or(tick, |anchor| anchor.lost_from().filter(|_| is_reversed).unwrap_or(anchor.tick))
}
