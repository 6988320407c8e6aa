//! From ticks to places along a timeline or a chart, and back.

use egui::{Align2, Painter, Rangef, pos2};

use crate::sim::time::clock;
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::view::ui::theme::{self, SECONDARY};

#[derive(Clone, Copy)]
pub struct Scale {
    span: Rangef,
    start: Tick,
    end: Tick,
}

impl Scale {
    pub fn new(span: Rangef, start: Tick, end: Tick) -> Self {
        Self { span, start, end }
    }

    pub fn x(self, tick: Tick) -> f32 {
        self.span.min + (tick.clamp(self.start, self.end) - self.start) as f32 * self.points_a_tick()
    }

    pub fn tick(self, x: f32) -> Tick {
        (self.start + ((self.span.clamp(x) - self.span.min) / self.points_a_tick()).round() as Tick).min(self.end)
    }

    /// Writes round times along the line at height `top`, and returns where.
    pub fn label(self, painter: &Painter, top: f32) -> Vec<f32> {
        let label = |tick| {
            painter.text(pos2(self.x(tick), top), Align2::CENTER_TOP, clock(tick), theme::regular(10.5), SECONDARY);
            self.x(tick)
        };
        self.round_ticks(80.0).map(label).collect()
    }

    /// At least `room` points apart.
    fn round_ticks(self, room: f32) -> impl Iterator<Item = Tick> {
        let steps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600].map(|seconds| seconds * TICKS_PER_SECOND);
        let step = steps.into_iter().find(|&step| step as f32 * self.points_a_tick() >= room);
        let step = step.unwrap_or(7200 * TICKS_PER_SECOND);
        (self.start.next_multiple_of(step)..=self.end).step_by(step as usize)
    }

    fn points_a_tick(self) -> f32 {
        self.span.span() / (self.end - self.start).max(1) as f32
    }
}
