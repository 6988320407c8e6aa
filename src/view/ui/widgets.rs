//! Text styles, buttons and fields.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Button, Color32, FontId, Galley, Key, Painter, Pos2, Rect, Response, RichText, Sense, Stroke, StrokeKind,
    TextEdit, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::name_area;
use super::theme::{self, ACCENT, CHOSEN, FAINT, HOVERED, INK, SECONDARY, TEXT, TILE};

pub fn strong(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(theme::bold(size))
}

pub fn quiet(text: impl Into<String>) -> RichText {
    RichText::new(text).color(SECONDARY)
}

/// The spaced capitals that head a panel.
pub fn caps(text: &str) -> RichText {
    strong(text.to_uppercase(), 10.0).color(SECONDARY).extra_letter_spacing(1.0)
}

/// One line, cut short with an ellipsis if it is wider than `width`.
pub fn fitted(painter: &Painter, text: &str, font: FontId, colour: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

/// Paints laid-out text with its `anchor` at `at`, and returns where it went.
pub fn put(painter: &Painter, at: Pos2, anchor: Align2, text: Arc<Galley>) -> Rect {
    let area = anchor.anchor_size(at, text.size());
    painter.galley(area.min, text, TEXT);
    area
}

pub fn button(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(text).min_size(vec2(0.0, 30.0)))
}

/// The button that the player most likely wants.
pub fn primary(ui: &mut Ui, text: &str) -> Response {
    let label = ui.painter().layout_no_wrap(text.into(), theme::bold(13.0), INK);
    let (area, response) = ui.allocate_at_least(vec2(label.size().x + 36.0, 30.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), text));
    let fill = ACCENT.lerp_to_gamma(TEXT, if response.hovered() { 0.3 } else { 0.0 });
    let rim = if response.has_focus() { Stroke::new(2.0, TEXT) } else { Stroke::NONE };
    ui.painter().rect(area, 6, fill, rim, StrokeKind::Inside);
    put(ui.painter(), area.center(), Align2::CENTER_CENTER, label);
    response
}

/// A blank rounded button, for the caller to paint on. Pass `Sense::CLICK` to keep the keyboard's focus off it.
pub fn tile(ui: &mut Ui, name: &str, size: Vec2, chosen: bool, sense: Sense) -> Response {
    let (area, response) = ui.allocate_exact_size(size, sense);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), chosen, name));
    name_area(ui, name, area);
    let fill = match (chosen, response.hovered()) {
        (true, _) => CHOSEN,
        (_, true) => HOVERED,
        _ => TILE,
    };
    let rim = match (response.has_focus(), chosen) {
        (true, _) => Stroke::new(1.5, TEXT),
        (_, true) => Stroke::new(1.5, ACCENT),
        _ => Stroke::NONE,
    };
    ui.painter().rect(area, 6, fill, rim, StrokeKind::Inside);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response
}

/// A small square button that shows one symbol, and its `name` and `key` on hover. It never takes the keyboard.
pub fn symbol_button(ui: &mut Ui, symbol: &str, name: &str, key: &str, chosen: bool) -> Response {
    let response = tile(ui, name, Vec2::splat(28.0), chosen, Sense::CLICK);
    let font = theme::regular(if symbol.chars().count() > 1 { 11.5 } else { 15.0 });
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, symbol, font, TEXT);
    explained(response, name, key)
}

/// Shows a name on hover, and a key if there is one.
pub fn explained(response: Response, name: &str, key: &str) -> Response {
    tip(response, |ui| {
        ui.horizontal(|ui| {
            ui.label(name);
            if !key.is_empty() {
                key_cap(ui, key);
            }
        });
    })
}

/// A title over a note, each on one line, at the left of `area`.
pub fn captioned(painter: &Painter, area: Rect, title: &str, (note, colour): (&str, Color32)) {
    let title = fitted(painter, title, theme::bold(13.0), TEXT, area.width());
    put(painter, area.left_center(), Align2::LEFT_BOTTOM, title);
    let note = fitted(painter, note, theme::regular(11.0), colour, area.width());
    put(painter, area.left_center() + vec2(0.0, 3.0), Align2::LEFT_TOP, note);
}

/// A tooltip. egui's own goes by the pointer's speed, which it cannot measure below 20 frames a second.
pub fn tip(response: Response, body: impl FnOnce(&mut Ui)) -> Response {
    let is_resting = response.contains_pointer() && !response.ctx.input(|input| input.pointer.any_down());
    if response.ctx.animate_bool_with_time(response.id.with("tip"), is_resting, 0.15) == 1.0 && is_resting {
        response.show_tooltip_ui(body);
    }
    response
}

/// One of a row of choices.
pub fn tab(ui: &mut Ui, title: &str, chosen: bool) -> Response {
    let response = tile(ui, title, vec2(96.0, 28.0), chosen, Sense::click());
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, title, theme::regular(13.0), TEXT);
    response
}

pub fn key_cap(ui: &mut Ui, key: &str) {
    let label = ui.painter().layout_no_wrap(key.into(), theme::bold(10.5), TEXT);
    let (area, _) = ui.allocate_exact_size(vec2((label.size().x + 10.0).max(19.0), 19.0), Sense::hover());
    ui.painter().rect(area, 4, TILE, Stroke::new(1.0, FAINT), StrokeKind::Inside);
    put(ui.painter(), area.center(), Align2::CENTER_CENTER, label);
}

/// One line of typed text. `hint` shows while it is empty.
pub fn field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let edit = TextEdit::singleline(text).hint_text(RichText::new(hint).color(FAINT)).margin(vec2(8.0, 7.0));
    let response = ui.add(edit.desired_width(width - 16.0));
    name_area(ui, hint, response.rect);
    response
}

/// Whether Enter was pressed in this field.
pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Gives this widget the keyboard when an arrow is pressed while nothing has it.
pub fn first_focus(response: &Response) {
    let arrows = [Key::ArrowDown, Key::ArrowUp, Key::ArrowLeft, Key::ArrowRight];
    let is_pressed = response.ctx.input(|input| arrows.iter().any(|&key| input.key_pressed(key)));
    if is_pressed && !response.ctx.wants_keyboard_input() {
        response.request_focus();
    }
}
