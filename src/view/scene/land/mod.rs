//! The terrain, painted once for each map.

mod strata;
mod surface;

use glam::Vec2;

use super::palette::Palette;
use crate::view::camera::Camera;
use crate::view::paint::{Mesh, Painter};
use surface::Dresser;

/// Pixels to a metre from which stones and grass are drawn.
const DETAIL_SCALE: f32 = 7.0;
const FACE_LENGTH: f32 = 1.9;

/// A polygon of rock, anticlockwise.
pub struct Rock {
    pub outline: Vec<Vec2>,
    pub buildable: bool,
}

/// A short stretch of the boundary between rock and air.
#[derive(Clone, Copy)]
struct Face {
    from: Vec2,
    to: Vec2,
    /// Towards the air.
    normal: Vec2,
    buildable: bool,
}

impl Face {
    fn middle(&self) -> Vec2 {
        (self.from + self.to) / 2.0
    }

    fn length(&self) -> f32 {
        self.from.distance(self.to)
    }

    fn distance(&self, point: Vec2) -> f32 {
        let along = self.to - self.from;
        point.distance(self.from + along * ((point - self.from).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    }

    fn is_ground(&self) -> bool {
        self.normal.y > 0.55
    }
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + '_ {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

pub struct Land {
    rock: Mesh,
    detail: Mesh,
    dressing: Mesh,
}

impl Land {
    /// `solid` tells whether a point is in rock, and `wild` whether trees may grow there.
    pub fn new(
        palette: &Palette,
        rocks: &[Rock],
        ore: &[Vec2],
        solid: &dyn Fn(Vec2) -> bool,
        wild: &dyn Fn(Vec2) -> bool,
        sun_x: f32,
    ) -> Self {
        let faces: Vec<Face> =
            rocks.iter().flat_map(faces).filter(|face| !solid(face.middle() + face.normal * 0.05)).collect();
        let dresser = Dresser { palette, faces: &faces, solid, sun_x };
        let ground = || faces.iter().filter(|face| face.is_ground());
        let rock = Mesh::new(22.0, |painter| {
            ground().filter(|face| face.buildable && wild(face.middle())).for_each(|face| dresser.tree(painter, face));
            rocks.iter().for_each(|rock| strata::fill(painter, palette, &rock.outline, &faces));
        });
        let detail = Mesh::new(22.0, |painter| {
            ground().for_each(|face| dresser.stones(painter, face));
            ground().filter(|face| face.buildable).for_each(|face| dresser.grass(painter, face));
        });
        let dressing = Mesh::new(22.0, |painter| {
            faces.iter().filter(|face| !face.is_ground()).for_each(|face| dresser.cliff(painter, face));
            ground().for_each(|face| dresser.ground(painter, face));
            ore.iter().for_each(|&spot| surface::ore(painter, palette, spot));
        });
        Self { rock, detail, dressing }
    }

    pub fn draw(&self, painter: &mut Painter, camera: &Camera) {
        painter.mesh(&self.rock, camera.viewport);
        if camera.scale >= DETAIL_SCALE {
            painter.mesh(&self.detail, camera.viewport);
        }
        painter.mesh(&self.dressing, camera.viewport);
    }
}

fn faces(rock: &Rock) -> impl Iterator<Item = Face> + '_ {
    edges(&rock.outline).flat_map(move |(from, to)| {
        let (count, normal) = ((from.distance(to) / FACE_LENGTH).ceil(), -(to - from).normalize_or_zero().perp());
        let at = move |step: usize| from.lerp(to, step as f32 / count);
        (0..count as usize).map(move |step| Face {
            from: at(step),
            to: at(step + 1),
            normal,
            buildable: rock.buildable,
        })
    })
}
