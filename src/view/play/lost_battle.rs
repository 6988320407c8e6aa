//! Plays out a battle that is made to be rewound, unseen, and then shows its end in the viewer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Align2, Context, Vec2};

use crate::content::Setup;
use crate::record::Live;
use crate::sim::time::clock;
use crate::sim::{TICKS_PER_SECOND, Tick};
use crate::view::viewer::Viewer;
use crate::view::{App, Go, Screen, ui};

/// One that nobody has won by then is shown as it stands.
const LONGEST_TICKS: Tick = 15 * 60 * TICKS_PER_SECOND;
const WORK_A_FRAME: Duration = Duration::from_millis(40);

pub struct LostBattle(Live);

impl LostBattle {
    pub fn new(setup: Setup) -> Result<Self> {
        Live::start(Arc::new(setup)).map(Self)
    }

    fn is_over(&self) -> bool {
        self.0.record().outcome().is_some() || self.0.tick() >= LONGEST_TICKS || self.0.is_full()
    }
}

impl Screen for LostBattle {
    fn name(&self) -> &'static str {
        "recalling"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        let began = Instant::now();
        while !self.is_over() && began.elapsed() < WORK_A_FRAME {
            self.0.step();
            self.0.take_report();
        }
        app.backdrop();
        ui::float(ctx, "recalling", Align2::CENTER_CENTER, Vec2::ZERO, |ui| {
            ui.label(ui::strong(format!("Opening the record… {}", clock(self.0.tick())), 15.0));
        });
        if !self.is_over() {
            return ui::escape(ctx).then_some(Go::Back);
        }
        let viewer = app.attempt(self.0.close()).map(|record| {
            let end = record.end();
            Viewer::new(Arc::new(record), None).leading_up_to(end.saturating_sub(5 * TICKS_PER_SECOND))
        });
        Some(viewer.map_or(Go::Back, Go::replace))
    }
}
