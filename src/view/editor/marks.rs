//! What the editor draws over the map: outlines, handles, names, and where the problems are.

use egui::{Align2, Color32, Context, LayerId, Painter, Pos2, Shape, Stroke, vec2};
use glam::Vec2;

use super::{Editor, Tool};
use crate::author::editor::{Handle, Thing};
use crate::sim::Rect;
use crate::view::camera::Camera;
use crate::view::ui::{self, theme};

/// Of the things that the tool in hand does not work on.
const FAINT: f32 = 0.4;

struct Pen<'a> {
    painter: Painter,
    ctx: &'a Context,
    camera: Camera,
}

impl Pen<'_> {
    fn point(&self, at: Vec2) -> Pos2 {
        ui::to_point(self.ctx, self.camera.to_screen(at))
    }

    fn line(&self, points: impl IntoIterator<Item = Vec2>, width: f32, colour: Color32) {
        let points: Vec<Pos2> = points.into_iter().map(|at| self.point(at)).collect();
        for (width, colour) in
            [(width + 2.0, theme::INK.gamma_multiply(f32::from(colour.a()) / 600.0)), (width, colour)]
        {
            let segments = points.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], (width, colour)));
            self.painter.extend(segments);
        }
    }

    fn outline(&self, corners: &[Vec2], width: f32, colour: Color32) {
        self.line(corners.iter().chain(corners.first()).copied(), width, colour);
    }

    fn knob(&self, at: Vec2, radius: f32, colour: Color32) {
        self.painter.circle(self.point(at), radius, colour, Stroke::new(1.5, theme::INK));
    }

    fn tag(&self, at: Pos2, anchor: Align2, text: &str, colour: Color32) {
        let words = ui::fitted(&self.painter, &ui::one_line(text, 60), theme::bold(11.0), colour, 160.0);
        let area = anchor.anchor_size(at, words.size() + vec2(8.0, 4.0));
        self.painter.rect_filled(area, 4, theme::PANEL);
        ui::put(&self.painter, area.center(), Align2::CENTER_CENTER, words);
    }
}

impl Editor {
    pub(super) fn draw_marks(&self, ctx: &Context, camera: Camera) {
        let pen = Pen { painter: ctx.layer_painter(LayerId::background()), ctx, camera };
        if self.canvas.mirrors {
            let (low, high) = camera.visible();
            let ends = [low, high].map(|end| pen.point(end.with_x(0.0)));
            pen.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::TEXT), 8.0, 8.0));
        }
        for thing in self.layout.things() {
            self.draw_thing(&pen, &thing);
        }
        for (handle, at) in self.tool.handles(&self.layout) {
            let is_chosen = self.canvas.chosen.as_ref() == Some(&handle);
            let radius = if is_chosen || self.canvas.hovered.as_ref() == Some(&handle) { 6.0 } else { 4.0 };
            let radius = radius + if handle.corner.is_none() { 1.5 } else { 0.0 };
            pen.knob(at, radius, if is_chosen { theme::ACCENT } else { theme::TEXT });
        }
        self.draw_names(&pen);
        self.draw_ghost(&pen);
        for (place, problem) in self.problems.iter().enumerate().rev() {
            let Some(at) = problem.at.map(|at| pen.point(at)) else { continue };
            let colour = if problem.is_fault { theme::BAD } else { theme::NOTICE };
            pen.painter.circle_stroke(at, 13.0, Stroke::new(2.5, colour));
            pen.tag(at + vec2(0.0, -16.0), Align2::CENTER_BOTTOM, &(place + 1).to_string(), colour);
        }
    }

    fn draw_thing(&self, pen: &Pen, thing: &Thing) {
        let corners = self.layout.corners(thing);
        let is_chosen = self.canvas.chosen.as_ref().is_some_and(|handle| handle.thing == *thing);
        let is_built_on = self.tool == Tool::Build && *thing == Thing::Slot(self.slot.index());
        let strength = if self.tool.works_on(thing) || is_built_on { 1.0 } else { FAINT };
        let width = if is_chosen { 2.5 } else { 1.2 };
        let top_left = corners.get(3).map(|&corner| pen.point(corner) + vec2(6.0, 6.0)).unwrap_or_default();
        match thing {
            Thing::Ground(index) if matches!(self.tool, Tool::Shape | Tool::Draw) => {
                let is_whole = self.canvas.chosen == Some(Handle::whole(thing.clone()));
                let usual = if self.layout.grounds[*index].buildable { theme::TEXT } else { theme::SECONDARY };
                pen.outline(&corners, if is_whole { 2.5 } else { 1.2 }, if is_whole { theme::ACCENT } else { usual });
            }
            Thing::Ground(_) | Thing::Ore(_) => {}
            Thing::Slot(index) => {
                let (_, slot) = &self.layout.slots[*index];
                let colour = theme::team_colour(slot.team);
                pen.outline(&corners, width, colour.gamma_multiply(strength));
                let name = slot.name.clone().unwrap_or_else(|| ui::title(&slot.player.to_string()));
                pen.tag(top_left, Align2::LEFT_TOP, &format!("{} {name}", index + 1), colour);
            }
            Thing::Region(name) => {
                pen.outline(&corners, width, theme::GOOD.gamma_multiply(strength));
                pen.tag(top_left, Align2::LEFT_TOP, name, theme::GOOD.gamma_multiply(strength.max(0.7)));
            }
            Thing::Bounds => pen.outline(&corners, width, theme::SECONDARY.gamma_multiply(strength)),
        }
    }

    fn draw_names(&self, pen: &Pen) {
        if self.tool != Tool::Build {
            return;
        }
        let devices = self.world.iter().flat_map(|(world, _)| world.forts()).flat_map(|fort| &fort.devices);
        for device in devices {
            if let Some(name) = &device.name {
                pen.tag(pen.point(device.at), Align2::CENTER_TOP, name, theme::NOTICE);
            }
            if self.pointed_at == Some(device.id) {
                let centre = pen.point(device.at + Vec2::Y * 0.8);
                pen.painter.circle_stroke(centre, 1.4 * pen.camera.scale / ui::zoom(pen.ctx), (2.0, theme::ACCENT));
            }
        }
    }

    /// What a click would make, on both sides of a mirror.
    fn draw_ghost(&self, pen: &Pen) {
        let sides = if self.canvas.mirrors { &[1.0, -1.0][..] } else { &[1.0] };
        for &side in sides {
            let shown = |at: Vec2| at * Vec2::new(side, 1.0);
            pen.line(self.canvas.drawn.iter().copied().chain(self.canvas.ghost).map(shown), 2.0, theme::ACCENT);
            for &at in self.canvas.drawn.iter().chain(&self.canvas.ghost) {
                pen.knob(shown(at), 4.0, theme::ACCENT);
            }
            if let Some(Rect { min, max }) = self.canvas.new_region() {
                pen.outline(&[min, min.with_x(max.x), max, min.with_y(max.y)].map(shown), 1.5, theme::GOOD);
            }
        }
        let held =
            self.canvas.hovered.as_ref().or(self.canvas.chosen.as_ref().filter(|_| pen.ctx.dragged_id().is_some()));
        if let Some(at) = self.canvas.ghost.or_else(|| self.layout.place(held?)) {
            let place = format!("{}, {}", (at.x * 10.0).round() / 10.0 + 0.0, (at.y * 10.0).round() / 10.0 + 0.0);
            pen.tag(pen.point(at) + vec2(12.0, -10.0), Align2::LEFT_BOTTOM, &place, theme::TEXT);
        }
    }
}
