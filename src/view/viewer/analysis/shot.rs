//! Asking about one shot: how much of what it did was the decision, and how much was luck.

use std::sync::Arc;

use egui::{Align, Align2, Context, Layout, Rect, Sense, Stroke, Ui, vec2};

use crate::player::analysis::{Job, ShotValue};
use crate::record::Record;
use crate::sim::time::clock;
use crate::sim::{Event, Id, Tick};
use crate::view::ui::theme::{self, BAD, GOOD, SECONDARY};
use crate::view::ui::{self, quiet};
use crate::view::viewer::command::Command;
use crate::view::viewer::overlay::corner;
use crate::view::viewer::widgets::{text_button, veil};

/// The change in a chance that fills half of a gauge.
const FULL_SCALE: f64 = 0.25;

pub struct Judgement {
    tick: Tick,
    job: Job<ShotValue>,
}

impl Judgement {
    /// Of the last of `shots` up to `tick` or, with none so far, the first. With a `weapon`, only its own count.
    pub fn start(record: &Arc<Record>, shots: &[Event], weapon: Option<Id>, tick: Tick) -> Option<Self> {
        let mut shots = shots.iter().filter(|shot| weapon.is_none() || shot.id == weapon);
        let shot = shots.clone().rfind(|shot| shot.tick <= tick).or_else(|| shots.next())?;
        Some(Self { tick: shot.tick, job: Job::shot(record.clone(), shot.clone()) })
    }

    /// Returns whether it was closed.
    pub fn show(&self, ctx: &Context, commands: &mut Vec<Command>) -> bool {
        let mut is_closed = false;
        corner(ctx, "judgement", Align2::RIGHT_BOTTOM, theme::BORDER, |ui| {
            ui.set_width(290.0);
            ui.label(ui::caps(&format!("The shot at {}", clock(self.tick))));
            match self.job.result() {
                None => {
                    ui.label(quiet("Playing it on: held back, fired afresh, and as it fell."));
                    ui::progress(ui, ui.available_width(), self.job.monitor().progress());
                }
                Some(Err(error)) => _ = ui.colored_label(BAD, ui::short_sentence(error)),
                Some(Ok(value)) => verdict(ui, value),
            }
            ui.allocate_ui_with_layout(vec2(ui.available_width(), 30.0), Layout::right_to_left(Align::Center), |ui| {
                is_closed = text_button(ui, "Close", "", false).clicked();
                if text_button(ui, "Watch it", "", false).clicked() {
                    commands.extend([Command::Pause, Command::Play, Command::Visit(self.tick)]);
                }
            });
        });
        is_closed
    }
}

fn verdict(ui: &mut Ui, value: &ShotValue) {
    ui.label(&value.text);
    for (name, part) in [("Decision", &value.decision), ("Luck", &value.luck)] {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
        let (painter, font) = (ui.painter(), theme::regular(12.0));
        painter.text(row.left_center(), Align2::LEFT_CENTER, name, font.clone(), SECONDARY);
        let figure = format!("{:+.1} ±{:.1}", part.mean * 100.0, part.error * 100.0);
        painter.text(row.right_center(), Align2::RIGHT_CENTER, figure, font, theme::TEXT);
        let gauge = Rect::from_center_size(row.center() - vec2(10.0, 0.0), vec2(140.0, 6.0));
        let tip = gauge.center_bottom() + vec2((part.mean / FULL_SCALE).clamp(-1.0, 1.0) as f32 * 70.0, 0.0);
        painter.rect_filled(gauge, 3, veil(0.12));
        painter.rect_filled(Rect::from_two_pos(gauge.center_top(), tip), 0, if part.mean < 0.0 { BAD } else { GOOD });
        painter.vline(gauge.center().x, row.y_range().shrink(2.0), Stroke::new(1.0, SECONDARY));
    }
    ui.label(quiet(format!("In points of {}'s chance, ± one standard error.", ui::team_name(value.team))).small());
}
