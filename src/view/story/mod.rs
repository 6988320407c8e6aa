//! What a mission shows: its objectives, its clock, its dialogue and its drawings. All of it is read from the world.

mod corners;

use egui::{Align2, Button, Context, Label, Rect, RichText, Sense, Stroke, Ui, Vec2, vec2};

pub use corners::corner;

use super::scene::images;
use super::ui::{self, Icons, theme};
use crate::sim::time::clock;
use crate::sim::{Message, Objective, Progress, Question, TICKS_PER_SECOND, World};

const OBJECTIVES_WIDTH: f32 = 214.0;
const DIALOGUE_WIDTH: f32 = 520.0;
const PORTRAIT_SIDE: f32 = 64.0;

/// The countdown and the objectives in the top right corner, `inset` further in. Returns where they are, if anywhere.
pub fn objectives(ctx: &Context, world: &World, inset: Vec2) -> Option<Rect> {
    let story = world.story();
    if story.objectives.is_empty() && story.countdown.is_none() {
        return None;
    }
    let ((), area) = ui::float(ctx, "objectives", Align2::RIGHT_TOP, inset, |ui| {
        ui.set_width(OBJECTIVES_WIDTH);
        countdown(ui, world);
        if !story.objectives.is_empty() {
            ui.label(ui::caps("Objectives"));
            let height = ctx.screen_rect().height() * 0.3;
            let list =
                egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).stick_to_bottom(true);
            list.show(ui, |ui| story.objectives.iter().for_each(|each| objective(ui, each)));
        }
    });
    Some(area)
}

fn countdown(ui: &mut Ui, world: &World) {
    let Some(countdown) = &world.story().countdown else { return };
    let left = countdown.ends.saturating_sub(world.tick()).div_ceil(TICKS_PER_SECOND);
    ui.horizontal(|ui| {
        let colour = if left <= 10 { theme::BAD } else { theme::NOTICE };
        ui.label(ui::strong(clock(left.saturating_mul(TICKS_PER_SECOND)), 20.0).color(colour));
        ui.add(Label::new(&countdown.label).wrap());
    });
}

/// One objective in a row, with its tick or cross.
pub fn objective(ui: &mut Ui, objective: &Objective) {
    ui.horizontal_top(|ui| {
        let centre = ui.allocate_exact_size(vec2(15.0, 16.0), Sense::hover()).0.center();
        let sign = |colour, sign: &str| {
            ui.painter().circle_filled(centre, 7.5, colour);
            ui.painter().text(centre, Align2::CENTER_CENTER, sign, theme::bold(11.0), theme::INK);
        };
        match objective.progress {
            Progress::Open => drop(ui.painter().circle_stroke(centre, 6.0, Stroke::new(1.5, theme::SECONDARY))),
            Progress::Done => sign(theme::GOOD, "✔"),
            Progress::Failed => sign(theme::BAD, "✖"),
        }
        let text = if objective.optional { format!("★ {}", objective.text) } else { objective.text.clone() };
        let colour = if objective.progress == Progress::Open { theme::TEXT } else { theme::SECONDARY };
        ui.add(Label::new(RichText::new(text).color(colour)).wrap());
    });
}

/// The line being spoken and a question that is being asked, `inset` further in than the margin at `anchor`, and no wider
/// than `room`. With `can_answer` the choices are buttons, and the one clicked is returned, counted from 1.
pub fn dialogue(
    ctx: &Context,
    icons: &mut Icons,
    world: &World,
    question: Option<&Question>,
    (anchor, inset): (Align2, Vec2),
    room: f32,
    can_answer: bool,
) -> Option<u8> {
    let story = world.story();
    if story.message.is_none() && question.is_none() {
        return None;
    }
    let (choice, _) = ui::float(ctx, "dialogue", anchor, inset, |ui| {
        ui.set_width(DIALOGUE_WIDTH.min(room));
        if let Some(message) = &story.message {
            ui.horizontal_top(|ui| {
                if let Some(image) = message.portrait.as_ref().and_then(|name| images::named(world.art(), name, None)) {
                    ui.add(icons.picture(ctx, image, Vec2::splat(PORTRAIT_SIDE)).corner_radius(5));
                }
                ui.vertical(|ui| speech(ui, message));
            });
        }
        let question = question?;
        ui.label(ui::strong(&question.text, 14.0));
        let choices = ui.add_enabled_ui(can_answer, |ui| {
            let buttons = |ui: &mut Ui| {
                (1..)
                    .zip(&question.choices)
                    .filter(|(_, text)| ui.add(Button::new(*text).sense(Sense::CLICK)).clicked())
                    .last()
            };
            ui.horizontal_wrapped(buttons).inner
        });
        choices.inner.map(|(number, _)| number)
    });
    choice
}

fn speech(ui: &mut Ui, message: &Message) {
    if let Some(speaker) = &message.speaker {
        ui.add(Label::new(ui::caps(speaker).color(theme::NOTICE)).truncate());
    }
    ui.label(RichText::new(&message.text).size(14.0));
}
