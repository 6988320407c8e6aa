//! Fills any simple polygon with wavy layers of rock that darken away from the open air.
//!
//! The polygon is cut into upright slabs, whose pieces are trapezoids, and each of those into layers.

use glam::{Vec2, vec2};

use super::{Face, edges};
use crate::view::paint::{Colour, Painter};
use crate::view::scene::palette::Palette;
use crate::view::scene::random::{scatter, wave};

const LAYER_HEIGHT: f32 = 1.7;
/// Rock this far from the air is drawn in one colour.
pub const DARK_DEPTH: f32 = 24.0;

/// How far `point` lies from daylight. Walls and ceilings let in less of it than open ground does.
pub fn depth(faces: &[Face], point: Vec2) -> f32 {
    let through = |face: &Face| {
        let shade = (0.7 - face.normal.y).clamp(0.0, 0.7) / 0.7;
        face.distance(point) * (1.0 + shade) + 9.0 * shade
    };
    faces.iter().map(through).fold(DARK_DEPTH, f32::min)
}

pub fn rock(palette: &Palette, depth: f32, layer: i64) -> Colour {
    let darkness = (depth / DARK_DEPTH).powf(0.7);
    let stripe = if layer % 2 == 0 { -0.08 } else { 0.06 + 0.1 * scatter(5, layer) };
    let lit = palette.rock.mix(palette.far_ridge, 0.05);
    lit.mix(palette.depths, darkness + stripe * (1.0 - darkness.powi(3)))
}

/// The height of the bottom of a layer.
fn seam(layer: i64, x: f32) -> f32 {
    let roll = 0.7 * wave(1, x / 7.0 + layer as f32 * 0.3) + 1.2 * wave(2, x / 31.0);
    LAYER_HEIGHT * (layer as f32 + 0.4 * scatter(3, layer)) + roll + 0.14 * wave(layer as u64, x / 1.5)
}

pub fn fill(painter: &mut Painter, palette: &Palette, outline: &[Vec2], faces: &[Face], slab_width: f32) {
    let mut cuts: Vec<f32> = outline.iter().map(|point| point.x).collect();
    let (left, right) = cuts.iter().fold((f32::MAX, f32::MIN), |(left, right), &x| (left.min(x), right.max(x)));
    cuts.extend(((left / slab_width).ceil() as i32..=(right / slab_width) as i32).map(|step| step as f32 * slab_width));
    cuts.sort_by(f32::total_cmp);
    cuts.dedup();
    for slab in cuts.windows(2).map(|pair| [pair[0], pair[1]]) {
        let middle = (slab[0] + slab[1]) / 2.0;
        let in_reach = |face: &&Face| (face.middle().x - middle).abs() < DARK_DEPTH + face.length();
        let near: Vec<Face> = faces.iter().filter(in_reach).copied().collect();
        for span in crossings(outline, slab).chunks_exact(2) {
            layers(painter, palette, &near, span[0], span[1]);
        }
    }
}

/// The parts of the outline that cross a slab, left to right, from the lowest up.
fn crossings(outline: &[Vec2], slab: [f32; 2]) -> Vec<[Vec2; 2]> {
    let spans = |(a, b): &(Vec2, Vec2)| a.x.min(b.x) <= slab[0] && a.x.max(b.x) >= slab[1];
    let part = |(a, b): (Vec2, Vec2)| slab.map(|x| vec2(x, a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)));
    let mut parts: Vec<[Vec2; 2]> = edges(outline).filter(spans).map(part).collect();
    parts.sort_by(|a, b| (a[0].y + a[1].y).total_cmp(&(b[0].y + b[1].y)));
    parts
}

fn layers(painter: &mut Painter, palette: &Palette, faces: &[Face], floor: [Vec2; 2], roof: [Vec2; 2]) {
    let trapezoid = [floor[0], floor[1], roof[1], roof[0]];
    painter.polygon(&trapezoid, palette.depths);
    let lowest_lit = faces.iter().map(|face| face.from.y.min(face.to.y)).fold(f32::MAX, f32::min) - DARK_DEPTH;
    let layer_at = |y: f32| (y / LAYER_HEIGHT) as i64;
    let (low, high) = (floor[0].y.min(floor[1].y).max(lowest_lit), roof[0].y.max(roof[1].y));
    for layer in layer_at(low).saturating_sub(3)..=layer_at(high) + 2 {
        let seam_of = |layer: i64| floor.map(|point| vec2(point.x, seam(layer, point.x)));
        let ([low_left, low_right], [high_left, high_right]) = (seam_of(layer), seam_of(layer + 1));
        let piece = left_of(&left_of(&trapezoid, low_left, low_right), high_right, high_left);
        if piece.first().is_some_and(|&corner| depth(faces, corner) < DARK_DEPTH) {
            painter.gradient(&piece, |point| rock(palette, depth(faces, point), layer));
        }
    }
}

/// The part of a convex polygon that lies to the left of the line from `from` to `to`.
fn left_of(polygon: &[Vec2], from: Vec2, to: Vec2) -> Vec<Vec2> {
    let side = |point: Vec2| (to - from).perp_dot(point - from);
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (a, b) in edges(polygon) {
        if side(a) >= 0.0 {
            kept.push(a);
        }
        if (side(a) >= 0.0) != (side(b) >= 0.0) {
            kept.push(a.lerp(b, side(a) / (side(a) - side(b))));
        }
    }
    kept
}
