//! The terrain, painted once for each map.

mod strata;
mod surface;

use glam::Vec2;

use super::drawings::triangles;
use super::palette::Palette;
use crate::sim::geometry::Segment;
use crate::sim::{Ground, Map, Rect};
use crate::view::camera::Camera;
use crate::view::paint::{Mesh, Painter};
use surface::Dresser;

/// Pixels to a metre from which stones and grass are drawn.
const DETAIL_SCALE: f32 = 7.0;
const MESH_SCALE: f32 = 16.0;
/// How far ground is drawn beyond the map.
const EXTENSION: f32 = 480.0;
const FACE_LENGTH: f32 = 1.9;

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
    /// In broad strokes and in fine ones.
    rock: [Mesh; 2],
    detail: Mesh,
    dressing: Mesh,
}

impl Land {
    pub fn new(map: &Map, palette: &Palette) -> Self {
        let rocks: Vec<Ground> = map.grounds.iter().map(|ground| extended(ground, map.bounds)).collect();
        if is_intricate(&rocks) {
            return Self::plain(map, palette);
        }
        let drawn = map.bounds.grown(EXTENSION - 1.0);
        let mapped = map
            .grounds
            .iter()
            .flat_map(Ground::edges)
            .fold(map.bounds, |all, edge| all.join(edge.bounds()))
            .grown(-0.01);
        let solid = &|point: Vec2| map.terrain().contains(point.max(mapped.min).min(mapped.max));
        let exposed = |face: &Face| drawn.contains(face.middle()) && !solid(face.middle() + face.normal * 0.05);
        let faces: Vec<Face> = rocks.iter().flat_map(faces).filter(exposed).collect();
        let dresser = Dresser { palette, faces: &faces, solid, sun_x: map.bounds.centre().x };
        let ground = || faces.iter().filter(|face| face.is_ground());
        let is_wild = |face: &&Face| {
            let near = |point: Vec2, reach: f32| point.distance(face.middle()) < reach;
            face.normal.y > 0.8
                && !map.sites.iter().any(|site| site.zone.grown(1.0).contains(face.middle()))
                && !map.ore.iter().any(|&spot| near(spot, 4.0))
        };
        let rock = [5.0, 1.5].map(|slab_width| {
            Mesh::new(MESH_SCALE, |painter| {
                for face in ground().filter(is_wild) {
                    dresser.tree(painter, face);
                }
                for rock in &rocks {
                    strata::fill(painter, palette, &rock.points, &faces, slab_width);
                }
            })
        });
        let detail = Mesh::new(MESH_SCALE, |painter| {
            for face in ground() {
                dresser.stones(painter, face);
            }
            for face in ground().filter(|face| face.buildable) {
                dresser.grass(painter, face);
            }
        });
        let dressing = Mesh::new(MESH_SCALE, |painter| {
            for face in faces.iter().filter(|face| !face.is_ground()) {
                dresser.cliff(painter, face);
            }
            for face in ground() {
                dresser.ground(painter, face);
            }
            for &spot in &map.ore {
                surface::ore(painter, palette, spot);
            }
        });
        Self { rock, detail, dressing }
    }

    /// Outlined shapes in one colour.
    fn plain(map: &Map, palette: &Palette) -> Self {
        let dressing = Mesh::new(MESH_SCALE, |painter| {
            for Ground { points, .. } in &map.grounds {
                for triangle in triangles(points) {
                    painter.polygon(&triangle, palette.rock);
                }
                for (from, to) in edges(points) {
                    painter.line(from, to, 0.12, palette.turf);
                }
            }
        });
        Self { rock: Default::default(), detail: Mesh::default(), dressing }
    }

    pub fn draw(&self, painter: &mut Painter, camera: &Camera) {
        let close = camera.scale >= DETAIL_SCALE;
        painter.mesh(&self.rock[usize::from(close)], camera.viewport);
        if close {
            painter.mesh(&self.detail, camera.viewport);
        }
        painter.mesh(&self.dressing, camera.viewport);
    }
}

/// Whether the ground has so long an outline, or folds over itself so often, that layering it would take many seconds.
fn is_intricate(rocks: &[Ground]) -> bool {
    const MOST_METRES: f32 = 20_000.0;
    const MOST_CROSSINGS: usize = 20_000;
    let crossings = |rock: &Ground| {
        let over = |edge: Segment| {
            rock.points.iter().filter(|point| (point.x - edge.from.x) * (point.x - edge.to.x) < 0.0).count()
        };
        rock.edges().map(over).sum::<usize>()
    };
    rocks.iter().flat_map(Ground::edges).map(Segment::length).sum::<f32>() > MOST_METRES
        || rocks.iter().map(crossings).sum::<usize>() > MOST_CROSSINGS
}

/// The same ground, anticlockwise, with each edge that lies on or past the map's bounds pushed far out of sight.
fn extended(ground: &Ground, bounds: Rect) -> Ground {
    let mut corners = ground.points.clone();
    if ground.area() < 0.0 {
        corners.reverse();
    }
    let push = |(a, b): (Vec2, Vec2)| Vec2::from(a.min(b).cmpge(bounds.max)) - Vec2::from(a.max(b).cmple(bounds.min));
    let pushes: Vec<Vec2> = edges(&corners).map(push).collect();
    let spread = |(index, &corner): (usize, &Vec2)| {
        let (before, after) = (pushes[(index + pushes.len() - 1) % pushes.len()], pushes[index]);
        [before, (before + after).clamp(Vec2::NEG_ONE, Vec2::ONE), after].map(|push| corner + push * EXTENSION)
    };
    let mut points: Vec<Vec2> = corners.iter().enumerate().flat_map(spread).collect();
    points.dedup();
    Ground { points, buildable: ground.buildable }
}

fn faces(rock: &Ground) -> impl Iterator<Item = Face> + '_ {
    edges(&rock.points).flat_map(move |(from, to)| {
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
