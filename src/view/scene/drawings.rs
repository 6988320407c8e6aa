//! What scripts keep on view on the map.

use glam::{Vec2, vec2};

use super::palette::INK;
use super::{Lettering, Livery, Moment, images};
use crate::sim::{Drawing, Figure, Pin, Slot, Style};
use crate::view::paint::{Colour, Painter};

/// Smaller letters cannot be read.
const LEAST_TEXT_PIXELS: f32 = 10.0;

/// Whose drawings are shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Audience {
    pub slot: Option<Slot>,
    /// Those of AIs.
    pub sees_sketches: bool,
}

impl Audience {
    pub fn sees(self, drawing: &Drawing) -> bool {
        if drawing.is_sketch { self.sees_sketches } else { drawing.tag.is_for(self.slot) }
    }
}

pub fn livery_of(style: &Style) -> Option<Livery> {
    style.team.map(Livery::of)
}

/// Its own colour, or else its team's.
pub fn colour_of(style: &Style) -> Option<Colour> {
    let own = style.colour.map(|rgba| Colour::hex(rgba >> 8).alpha(f32::from(rgba as u8) / 255.0));
    own.or(livery_of(style).map(|livery| livery.colour))
}

/// The triangles that fill a polygon. One that crosses itself gets whatever comes.
pub fn triangles(corners: &[Vec2]) -> Vec<[Vec2; 3]> {
    let flat: Vec<f64> = corners.iter().flat_map(|corner| [corner.x, corner.y]).map(f64::from).collect();
    let indices = if corners.len() < 3 { Vec::new() } else { earcutr::earcut(&flat, &[], 2).unwrap_or_default() };
    indices.chunks_exact(3).map(|three| [0, 1, 2].map(|corner| corners[three[corner]])).collect()
}

/// Those `behind` the forts, or the others.
pub(super) fn draw(painter: &mut Painter, moment: &Moment, audience: Audience, behind: bool) {
    for drawing in moment.world.drawings().iter().filter(|it| it.style.behind == behind && audience.sees(it)) {
        let origin = match drawing.pin {
            Pin::Map => Some(Vec2::ZERO),
            Pin::Thing(id) => moment.place_of(id),
            Pin::Corner(_) => None,
        };
        let Some(origin) = origin else { continue };
        let is_mirrored = drawing.style.flip && !matches!(drawing.figure, Figure::Text(_) | Figure::Bar(..));
        painter.at(
            origin + drawing.place(moment.world.tick(), moment.lag()),
            drawing.style.angle.to_radians(),
            |painter| {
                painter.scaled(if is_mirrored { -1.0 } else { 1.0 }, |painter| figure(painter, moment, drawing));
            },
        );
    }
}

fn figure(painter: &mut Painter, moment: &Moment, Drawing { figure, style, .. }: &Drawing) {
    let colour = colour_of(style).unwrap_or(Colour::WHITE);
    let width = style.width.unwrap_or(0.15).max(painter.pixels(1.0));
    match figure {
        Figure::Text(words) => text(painter, words, Vec2::ZERO, style.size.unwrap_or(1.0), colour),
        Figure::Bar(share, label) => {
            let (length, thickness) = (style.size.unwrap_or(2.0), style.width.unwrap_or(0.2).max(painter.pixels(3.0)));
            let left = Vec2::NEG_X * length / 2.0;
            painter.capsule(left, -left, thickness + painter.pixels(2.0), INK);
            painter.line(left, left + Vec2::X * length * *share, thickness, colour);
            if let Some(label) = label {
                let size = painter.pixels(LEAST_TEXT_PIXELS).max(0.6);
                text(painter, label, vec2(0.0, thickness + 0.6 * size), size, Colour::WHITE);
            }
        }
        Figure::Image(name) => {
            if let Some(image) = images::named(moment.world.art(), name, livery_of(style)) {
                let tint = if style.colour.is_some() { colour } else { Colour::WHITE };
                painter.image(&image, Vec2::ZERO, image.at_height(style.size.unwrap_or(2.0)), tint);
            }
        }
        Figure::Line(points) => {
            for pair in points.windows(2) {
                painter.line(pair[0], pair[1], width, colour);
            }
        }
        Figure::Polygon(corners) if style.width.is_some() => {
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                painter.line(from, to, width, colour);
            }
        }
        Figure::Polygon(corners) => triangles(corners).iter().for_each(|triangle| painter.polygon(triangle, colour)),
        &Figure::Circle(radius) if style.width.is_some() => painter.ring(Vec2::ZERO, radius, width, colour),
        &Figure::Circle(radius) => painter.disc(Vec2::ZERO, radius, colour),
    }
}

fn text(painter: &mut Painter, words: &str, centre: Vec2, size: f32, colour: Colour) {
    if let Some(image) = images::of_text(words) {
        let height = size.max(painter.pixels(LEAST_TEXT_PIXELS)) * Lettering::LINE_EMS;
        painter.image(&image, centre, image.at_height(height), colour);
    }
}
