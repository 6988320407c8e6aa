//! Gauges and small signs: bars, rings, arrowheads and prices.

use egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};

use super::theme::{self, ACCENT, GOOD, INK, METAL, TRACK};
use super::{priced, put};
use crate::sim::Resources;

/// How far some work has got, as a bar `width` long.
pub fn progress(ui: &mut Ui, width: f32, share: f32) {
    let (area, _) = ui.allocate_exact_size(vec2(width, 5.0), Sense::hover());
    bar(ui.painter(), area, share, ACCENT);
}

/// A triangle that points along `direction`, whose length is half the triangle's size.
pub fn arrowhead(painter: &Painter, centre: Pos2, direction: Vec2, colour: Color32) {
    let back = centre - direction * 0.8;
    let corners = vec![back + direction.rot90(), centre + direction * 0.9, back - direction.rot90()];
    painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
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
        let label = ui.painter().layout_no_wrap(priced(amount), theme::regular(12.0), ink);
        let (area, _) = ui.allocate_exact_size(vec2(label.size().x + 16.0, 16.0), Sense::hover());
        sign(ui.painter(), area.left_center() + vec2(6.0, 0.0), 12.0, colour);
        put(ui.painter(), area.right_center(), Align2::RIGHT_CENTER, label);
    }
}
