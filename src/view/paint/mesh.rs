//! Drawings that never change, painted once and copied into each frame where they are in view.

use glam::Vec2;
use macroquad::math::Rect;

use super::Painter;
use super::painter::{Quad, Vertex};

/// Quads are culled in runs of this many, so paint things that lie together one after another.
const RUN: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    quads: Vec<Quad>,
    /// The corners of the box round each run.
    extents: Vec<(Vec2, Vec2)>,
    /// Pixels to a unit when it was painted.
    scale: f32,
}

impl Mesh {
    /// Keeps what `paint` draws, with the detail that suits `scale` pixels to a unit.
    pub fn new(scale: f32, paint: impl FnOnce(&mut Painter)) -> Self {
        let mut painter = Painter { scale, ..Painter::default() };
        paint(&mut painter);
        painter.quads.shrink_to_fit();
        let extents = painter.quads.chunks(RUN).map(|run| extent(run.iter())).collect();
        Self { quads: painter.quads, extents, scale }
    }
}

pub(super) fn extent<'a>(quads: impl Iterator<Item = &'a Quad>) -> (Vec2, Vec2) {
    let nothing = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    quads.flatten().fold(nothing, |(min, max), vertex| (min.min(vertex.position), max.max(vertex.position)))
}

impl Painter {
    /// Paints the parts of `mesh` that fall in `viewport`. The present frame must not be turned.
    pub fn mesh(&mut self, mesh: &Mesh, viewport: Rect) {
        let (transform, magnification) = (self.transform, self.scale / mesh.scale);
        let inverse = transform.inverse();
        let a = inverse.transform_point2(viewport.point());
        let b = inverse.transform_point2(viewport.point() + viewport.size());
        let (seen_min, seen_max) = (a.min(b), a.max(b));
        let place = |vertex: &Vertex| {
            let mut placed = Vertex { position: transform.transform_point2(vertex.position), ..*vertex };
            let radius = u16::from_le_bytes(vertex.cut.radius);
            if radius != 0 {
                placed.cut.radius = ((f32::from(radius) * magnification) as u16).max(1).to_le_bytes();
            }
            placed
        };
        for (run, (min, max)) in mesh.quads.chunks(RUN).zip(&mesh.extents) {
            if min.cmple(seen_max).all() && max.cmpge(seen_min).all() {
                self.quads.extend(run.iter().map(|[a, b, c, d]| [place(a), place(b), place(c), place(d)]));
            }
        }
    }
}
