//! What scripts keep on view in the corners of the screen.

use egui::{Align2, Color32, Context, Label, Mesh, Rect, RichText, ScrollArea, Sense, Shape, Stroke, Ui, Vec2, vec2};

use crate::sim::{Corner, Drawing, Figure, Pin, Style, World};
use crate::view::scene::drawings::{colour_of, livery_of, triangles};
use crate::view::scene::{Audience, images};
use crate::view::ui::{self, Icons, theme};

const WIDTH: f32 = 214.0;
const TEXT_LETTERS: usize = 400;

/// One corner's drawings in a panel, `inset` further in. Returns how much of the side it takes.
pub fn corner(ctx: &Context, icons: &mut Icons, world: &World, audience: Audience, corner: Corner, inset: Vec2) -> f32 {
    let mut drawings =
        world.drawings().iter().filter(|it| it.pin == Pin::Corner(corner) && audience.sees(it)).peekable();
    if drawings.peek().is_none() {
        return 0.0;
    }
    let (id, anchor) = match corner {
        Corner::TopLeft => ("top left", Align2::LEFT_TOP),
        Corner::TopRight => ("top right", Align2::RIGHT_TOP),
        Corner::BottomLeft => ("bottom left", Align2::LEFT_BOTTOM),
        Corner::BottomRight => ("bottom right", Align2::RIGHT_BOTTOM),
    };
    let ((), area) = ui::float(ctx, id, anchor, inset, |ui| {
        ui.set_max_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 0.0;
        let height = ctx.screen_rect().height() * 0.3;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for drawing in drawings {
                row(ui, icons, world, drawing);
            }
        });
    });
    area.height() + theme::GAP
}

fn row(ui: &mut Ui, icons: &mut Icons, world: &World, Drawing { figure, style, .. }: &Drawing) {
    let colour = colour_of(style).map(theme::colour);
    let words = |text: &str, size: f32| RichText::new(text.chars().take(TEXT_LETTERS).collect::<String>()).size(size);
    match figure {
        Figure::Text(text) => {
            // egui draws its font afresh for each size.
            let size = style.size.unwrap_or(13.0).clamp(8.0, 40.0).round();
            ui.add(Label::new(words(text, size).color(colour.unwrap_or(theme::TEXT))).wrap());
        }
        Figure::Bar(share, label) => {
            if let Some(label) = label {
                ui.add(Label::new(words(label, 12.0).color(theme::TEXT)).truncate());
            }
            let size = vec2(style.size.unwrap_or(WIDTH).min(WIDTH), style.width.unwrap_or(6.0).min(40.0));
            let (area, _) = ui.allocate_exact_size(size, Sense::hover());
            ui::bar(ui.painter(), area, *share, colour.unwrap_or(theme::ACCENT));
        }
        Figure::Image(name) => {
            if let Some(image) = images::named(world.art(), name, livery_of(style)) {
                let picture =
                    icons.picture(ui.ctx(), image, vec2(WIDTH, style.size.unwrap_or(32.0).min(WIDTH).round()));
                let (left, right) = if style.flip { (1.0, 0.0) } else { (0.0, 1.0) };
                let picture = picture.uv(Rect { min: [left, 0.0].into(), max: [right, 1.0].into() });
                let tint = colour.filter(|_| style.colour.is_some()).unwrap_or(Color32::WHITE);
                ui.add(picture.tint(tint).rotate(-style.angle.to_radians(), Vec2::splat(0.5)));
            }
        }
        Figure::Line(points) => shape(ui, points, false, style),
        Figure::Polygon(corners) => shape(ui, corners, true, style),
        Figure::Circle(radius) => {
            let rim =
                (0..40u8).map(|step| glam::Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 40.0) * *radius);
            shape(ui, &Vec::from_iter(rim), true, style);
        }
    }
}

/// It takes the room that its points span, with y upwards as on the map.
fn shape(ui: &mut Ui, points: &[glam::Vec2], is_closed: bool, style: &Style) {
    if points.len() < 2 {
        return;
    }
    let (turn, mirror) = (glam::Vec2::from_angle(style.angle.to_radians()), if style.flip { -1.0 } else { 1.0 });
    let turned = |point: &glam::Vec2| {
        let point = turn.rotate(glam::vec2(point.x * mirror, point.y));
        egui::pos2(point.x, -point.y)
    };
    let stroke = Stroke::new(style.width.unwrap_or(2.0).min(40.0), colour_of(style).map_or(theme::TEXT, theme::colour));
    let span = Rect::from_points(&Vec::from_iter(points.iter().map(turned))).expand(stroke.width);
    let (area, _) = ui.allocate_exact_size(span.size().min(Vec2::splat(WIDTH)), Sense::hover());
    let placed = |point: &glam::Vec2| turned(point) + (area.min - span.min);
    let shape = match (is_closed, style.width) {
        (false, _) => Shape::line(points.iter().map(placed).collect(), stroke),
        (true, Some(_)) => Shape::closed_line(points.iter().map(placed).collect(), stroke),
        (true, None) => {
            let mut mesh = Mesh::default();
            for corner in triangles(points).as_flattened() {
                mesh.indices.push(mesh.vertices.len() as u32);
                mesh.colored_vertex(placed(corner), stroke.color);
            }
            mesh.into()
        }
    };
    ui.painter_at(area).add(shape);
}
