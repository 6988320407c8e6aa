//! Where a mission points: at a button, a place, a thing or a drag.

use egui::{Align2, Area, Color32, Id, LayerId, Order, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use crate::sim::HintTarget;
use crate::view::play::commands::Frame;
use crate::view::ui::{self, theme};

const DRAG_SECONDS: f64 = 1.6;

pub fn hint(frame: &Frame) {
    let Some(hint) = &frame.world.story().hint else { return };
    let painter = frame.ctx.layer_painter(LayerId::new(Order::Foreground, Id::new("hint")));
    let stroke = Stroke::new(2.5, theme::NOTICE.gamma_multiply(0.55 + 0.45 * frame.pulse()));
    let circle = |at: Pos2| {
        let at = edge_arrow(&painter, at, stroke.color).unwrap_or_else(|| {
            painter.circle_stroke(at, 15.0 + 5.0 * frame.pulse(), stroke);
            at
        });
        Rect::from_center_size(at, Vec2::splat(40.0))
    };
    let target = match &hint.target {
        HintTarget::Tool(name) => frame.buttons.iter().find(|(button, _)| button == name).map(|&(_, area)| {
            painter.rect_stroke(area.expand(2.0 * frame.pulse()), 6, stroke, StrokeKind::Outside);
            area
        }),
        HintTarget::Point(at) => Some(circle(frame.point(*at))),
        HintTarget::Thing(id) => frame.world.place_of(*id).map(|at| circle(frame.point(at))),
        HintTarget::Drag(from, to) => {
            let (from, to) = (frame.point(*from), frame.point(*to));
            let progress = (frame.ctx.input(|input| input.time) / DRAG_SECONDS).fract() as f32;
            painter.extend(Shape::dashed_line(&[from, to], stroke, 7.0, 5.0));
            let direction = (to - from).normalized() * 8.5;
            ui::arrowhead(&painter, to - direction * 0.9, direction, stroke.color);
            painter.circle(from.lerp(to, (1.4 * progress).min(1.0)), 6.0, theme::TEXT, Stroke::new(1.5, theme::INK));
            Some(circle(from).union(Rect::from_center_size(to, Vec2::splat(20.0))))
        }
    };
    if let Some((target, text)) = target.zip(hint.text.as_ref()) {
        let area = Area::new(Id::new("hint text")).order(Order::Foreground).interactable(false).default_width(260.0);
        area.pivot(Align2::CENTER_BOTTOM).fixed_pos(target.center_top() - vec2(0.0, 10.0)).show(frame.ctx, |ui| {
            ui.set_max_width(260.0);
            let bubble = theme::panel().fill(theme::NOTICE).inner_margin(vec2(9.0, 6.0));
            bubble.show(ui, |ui| ui.label(ui::strong(text, 12.0).color(theme::INK)));
        });
    }
}

/// If `target` is off the screen, points towards it from the edge, and returns that place.
pub fn edge_arrow(painter: &Painter, target: Pos2, colour: Color32) -> Option<Pos2> {
    let screen = painter.ctx().screen_rect();
    let at = screen.shrink2(vec2(30.0, screen.height() * 0.36)).clamp(target);
    (!screen.contains(target)).then(|| {
        let direction = (target - at).normalized();
        painter.circle_filled(at, 16.0, theme::PANEL);
        ui::arrowhead(painter, at + direction * 2.0, direction * 8.5, colour);
        at
    })
}
