//! A dialog that waits for an answer, and its row of buttons.

use egui::{Align, Context, Layout, Ui};

use crate::view::ui::{self, theme};

pub enum Reply<T> {
    Waiting,
    Cancelled,
    Given(T),
}

impl<T> Reply<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Reply<U> {
        match self {
            Self::Waiting => Reply::Waiting,
            Self::Cancelled => Reply::Cancelled,
            Self::Given(answer) => Reply::Given(change(answer)),
        }
    }
}

pub fn ask<T>(ctx: &Context, title: &str, width: f32, body: impl FnOnce(&mut Ui) -> Reply<T>) -> Reply<T> {
    ui::dialog(ctx, title, width, body).unwrap_or(Reply::Cancelled)
}

/// A line of text that has the keyboard unless something else does. Returns whether Enter was pressed in it.
pub fn line(ui: &mut Ui, text: &mut String, hint: &str) -> bool {
    let field = ui::field(ui, text, hint, ui.available_width());
    let is_entered = ui::entered(&field);
    if !ui.ctx().wants_keyboard_input() {
        field.request_focus();
    }
    is_entered
}

/// `yes` and Cancel at the right, and whatever `more` adds to their left. `is_entered` stands for a click on `yes`.
pub fn buttons(ui: &mut Ui, yes: &str, is_entered: bool, more: impl FnOnce(&mut Ui)) -> Reply<()> {
    ui.add_space(theme::GAP);
    let row = |ui: &mut Ui| {
        let clicked = (ui::primary(ui, yes).clicked() || is_entered, ui::button(ui, "Cancel").clicked());
        more(ui);
        match clicked {
            (_, true) => Reply::Cancelled,
            (true, _) => Reply::Given(()),
            _ => Reply::Waiting,
        }
    };
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 30.0), Layout::right_to_left(Align::Center), row).inner
}

/// Whether Enter was pressed with no button chosen by the keyboard.
pub fn is_entered(ui: &Ui) -> bool {
    !ui.ctx().wants_keyboard_input() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Why the last answer would not do.
pub fn objection(ui: &mut Ui, words: Option<&str>) {
    if let Some(words) = words {
        ui.colored_label(theme::BAD, ui::short_sentence(words));
    }
}
