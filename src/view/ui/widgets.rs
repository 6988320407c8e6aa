//! Text styles, buttons and gauges.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Button, Color32, FontId, Galley, Key, Painter, Pos2, Rect, Response, RichText, Sense, Shape, Stroke,
    StrokeKind, TextEdit, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::theme::{self, ACCENT, CHOSEN, FAINT, GOOD, HOVERED, INK, METAL, SECONDARY, TEXT, TILE, TRACK};
use super::{grouped, name_area};
use crate::sim::Resources;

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
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, symbol, theme::regular(15.0), TEXT);
    tip(response, |ui| {
        ui.horizontal(|ui| {
            ui.label(name);
            if !key.is_empty() {
                key_cap(ui, key);
            }
        });
    })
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

/// A rounded bar, filled from the left to `share`.
pub fn bar(painter: &Painter, area: Rect, share: f32, colour: Color32) {
    painter.rect_filled(area, area.height() / 2.0, TRACK);
    if share > 0.0 {
        let width = (area.width() * share.min(1.0)).max(area.height());
        painter.rect_filled(area.with_max_x(area.left() + width), area.height() / 2.0, colour);
    }
}

/// A ring, filled clockwise from the top to `share`.
pub fn ring(painter: &Painter, centre: Pos2, radius: f32, share: f32, colour: Color32) {
    let point = |step: u8| {
        let angle = std::f32::consts::TAU * (f32::from(step) / 48.0 * share.clamp(0.0, 1.0) - 0.25);
        centre + Vec2::angled(angle) * radius
    };
    painter.circle_stroke(centre, radius - 1.5, Stroke::new(3.0, TRACK));
    if share > 0.0 {
        painter.add(Shape::line((0..=48).map(point).collect(), Stroke::new(3.0, colour)));
    }
}

fn figure(painter: &Painter, centre: Pos2, size: f32, corners: &[(f32, f32)], colour: Color32) {
    let corners = corners.iter().map(|&(x, y)| centre + vec2(x, y) * size).collect();
    painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
}

/// Metal's sign, `size` wide.
pub fn ingot(painter: &Painter, centre: Pos2, size: f32, colour: Color32) {
    figure(painter, centre, size, &[(-0.32, -0.27), (0.32, -0.27), (0.5, 0.27), (-0.5, 0.27)], colour);
    figure(painter, centre, size, &[(-0.43, 0.06), (0.43, 0.06), (0.5, 0.27), (-0.5, 0.27)], INK.gamma_multiply(0.3));
}

/// Energy's sign, `size` tall.
pub fn bolt(painter: &Painter, centre: Pos2, size: f32, colour: Color32) {
    figure(painter, centre, size, &[(0.14, -0.5), (0.03, 0.1), (-0.32, 0.1)], colour);
    figure(painter, centre, size, &[(-0.14, 0.5), (-0.03, -0.1), (0.32, -0.1)], colour);
}

pub fn padlock(painter: &Painter, centre: Pos2, size: f32, colour: Color32) {
    painter.circle_stroke(centre - vec2(0.0, 0.18) * size, 0.2 * size, Stroke::new(0.14 * size, colour));
    painter.rect_filled(Rect::from_center_size(centre + vec2(0.0, 0.2) * size, vec2(0.86, 0.62) * size), 2, colour);
    painter.circle_filled(centre + vec2(0.0, 0.2) * size, 0.1 * size, INK);
}

/// A price in a row. A part that is more than `stock` is red.
pub fn price(ui: &mut Ui, cost: Resources, stock: Option<Resources>) {
    type Sign = fn(&Painter, Pos2, f32, Color32);
    let stock = stock.unwrap_or(cost);
    let parts: [(Sign, _, _, _); 2] =
        [(ingot, cost.metal, stock.metal, METAL), (bolt, cost.energy, stock.energy, GOOD)];
    for (sign, amount, held, colour) in parts.into_iter().filter(|part| part.1 > 0.0) {
        let ink = if amount > held { theme::BAD } else { colour };
        let label = ui.painter().layout_no_wrap(grouped(amount), theme::regular(12.0), ink);
        let (area, _) = ui.allocate_exact_size(vec2(label.size().x + 16.0, 16.0), Sense::hover());
        sign(ui.painter(), area.left_center() + vec2(6.0, 0.0), 12.0, colour);
        put(ui.painter(), area.right_center(), Align2::RIGHT_CENTER, label);
    }
}
