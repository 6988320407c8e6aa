//! What dresses the rock: turf, grass, cliff facets, stones, ore and trees.

use glam::{Vec2, vec2};

use super::Face;
use super::strata::{DARK_DEPTH, depth, rock};
use crate::view::paint::{Colour, Painter, Tint, polar};
use crate::view::scene::art::pine;
use crate::view::scene::palette::{ORE, Palette, Weather};
use crate::view::scene::random::{ArtRandom, wave};

/// Dresses faces. `solid` tells whether a point is in rock, and light comes from above `sun_x`.
pub struct Dresser<'a> {
    pub palette: &'a Palette,
    pub faces: &'a [Face],
    pub solid: &'a dyn Fn(Vec2) -> bool,
    pub sun_x: f32,
}

impl Dresser<'_> {
    /// Lit facets on a wall or under an overhang.
    pub fn cliff(&self, painter: &mut Painter, face: &Face) {
        let (palette, mut random) = (self.palette, ArtRandom::at(face.from));
        let sunny = face.normal.x * (self.sun_x - face.from.x) > 0.0;
        let light = if sunny { palette.sun_strength() } else { 0.35 } * random.range(0.7, 1.1);
        let inward = if face.normal.x.abs() > 0.5 { -Vec2::X * face.normal.x.signum() } else { -face.normal };
        let knee = face.from.lerp(face.to, random.range(0.3, 0.7)) + face.normal * random.range(0.05, 0.35);
        let stone = palette.rock.mix(palette.depths, random.range(0.15, 0.5));
        for (reach, brightness) in [(4.2, 0.1), (2.0, 0.26)] {
            let [a, b] = [face.from, face.to].map(|end| end + inward * reach * random.range(0.45, 1.0));
            if (self.solid)(a) && (self.solid)(b) {
                painter.polygon(&[face.from, knee, face.to, b, a], stone.mix(palette.far_ridge, brightness * light));
            }
        }
        let top = if face.from.y > face.to.y { face.from } else { face.to };
        painter.polygon(&[face.from, knee, face.to], stone.mix(palette.far_ridge, 0.26 * light));
        let glint = top.lerp(knee, random.range(0.0, 0.6)) + inward * random.range(0.1, 0.7);
        painter.polygon(&[top, glint, knee], stone.mix(palette.fog, random.range(0.15, 0.45) * light));
        painter.line(top, knee, 0.08, palette.rim.alpha(0.6 * light));
        if face.normal.y < -0.7 {
            let (root, half) = (face.from.lerp(face.to, random.unit()), Vec2::X * random.range(0.15, 0.4));
            painter.polygon(
                &[root - half, root + half, root - Vec2::Y * random.range(0.3, 1.2)],
                stone.mix(palette.far_ridge, 0.2),
            );
        }
    }

    /// Turf or snow where one may build, and bare hatched rock where one may not.
    pub fn ground(&self, painter: &mut Painter, face: &Face) {
        let palette = self.palette;
        let snow = palette.weather == Weather::Snow;
        let under = |point: Vec2| point - Vec2::Y * (if snow { 0.48 } else { 0.38 } + 0.16 * wave(9, point.x * 2.3));
        let cover = if face.buildable { palette.turf } else { palette.rock.mix(palette.depths, 0.55) };
        for step in 0..4 {
            let [a, b] = [step, step + 1].map(|step| face.from.lerp(face.to, step as f32 / 4.0));
            painter.polygon(&[a, b, under(b), under(a)], cover);
            if !face.buildable {
                painter.line(a, under(a.lerp(b, 0.7)), 0.09, palette.rock.mix(palette.rim, 0.22));
            }
        }
        let shine = (1.0 - (face.from.x - self.sun_x).abs() / 120.0).max(0.45) * palette.sun_strength();
        painter.line(face.from, face.to, 0.09, palette.rim.alpha(if face.buildable { shine } else { 0.3 * shine }));
    }

    pub fn grass(&self, painter: &mut Painter, face: &Face) {
        let (palette, mut random) = (self.palette, ArtRandom::at(face.from));
        let snow = palette.weather == Weather::Snow;
        for _ in 0..(face.length() * if snow { 1.5 } else { 6.0 }) as usize {
            let root = face.from.lerp(face.to, random.unit());
            let tip = root + vec2(random.range(-0.1, 0.22), random.range(0.15, 0.45));
            let blade = if snow {
                palette.near_ridge
            } else {
                palette.turf.mix(palette.rim, random.range(0.0, 0.5) * palette.sun_strength())
            };
            painter.polygon(&[root - Vec2::X * 0.06, root + Vec2::X * 0.06, tip], blade);
        }
    }

    /// Stones in the rock under a face.
    pub fn stones(&self, painter: &mut Painter, face: &Face) {
        let mut random = ArtRandom::at(face.to);
        for _ in 0..3 {
            let centre = face.from.lerp(face.to, random.unit()) - face.normal * random.range(1.2, 0.7 * DARK_DEPTH);
            let size = random.range(0.08, 0.3) * random.pick(&[1.0, 1.0, 1.0, 1.7]);
            let outline: [Vec2; 6] = std::array::from_fn(|corner| {
                centre + Vec2::from_angle(corner as f32 * 1.047) * vec2(1.5, 1.0) * size * random.range(0.75, 1.15)
            });
            if (self.solid)(outline[0]) && (self.solid)(outline[3]) {
                let around = rock(self.palette, depth(self.faces, centre), 0);
                painter.polygon(&outline, around.mix(self.palette.far_ridge, 0.05));
                painter.polygon(&outline[..4], around.mix(self.palette.far_ridge, 0.13));
            }
        }
    }

    /// A pine on some faces, in groves. It is scenery, so it is hazier than anything that stops a shot.
    pub fn tree(&self, painter: &mut Painter, face: &Face) {
        let (palette, mut random) = (self.palette, ArtRandom::at(face.middle()));
        let (foot, height) = (face.from.lerp(face.to, random.unit()), random.range(3.5, 8.0));
        if wave(4, foot.x / 9.0) < random.range(-0.5, 0.9) || (self.solid)(foot + Vec2::Y * height) {
            return;
        }
        let lit = if palette.weather == Weather::Snow {
            palette.tree.mix(palette.turf, 0.8)
        } else {
            palette.tree.mix(palette.rim, 0.18)
        };
        painter.tinted(Tint::wash(palette.near_ridge, (8.0 - height) / 9.0), |painter| {
            painter.at(foot, 0.0, |painter| {
                painter.scaled(height * (self.sun_x - foot.x).signum(), |painter| {
                    pine(painter, 7, palette.tree, Some(lit))
                });
            });
        });
    }
}

/// Glowing crystals under the spot where a mine may stand.
pub fn ore(painter: &mut Painter, palette: &Palette, spot: Vec2) {
    let (heart, mut random) = (spot - Vec2::Y * 1.9, ArtRandom::at(spot));
    let pocket = [(-1.5, -0.4), (1.5, -0.4), (1.7, -1.5), (0.9, -3.0), (-0.5, -3.3), (-1.6, -2.1)];
    painter.polygon(&pocket.map(|corner| spot + Vec2::from(corner)), palette.depths.mix(ORE, 0.1).alpha(0.8));
    painter.soft(heart, 2.8, ORE.light(0.2));
    let mut crystal = |centre: Vec2, size: f32, random: &mut ArtRandom| {
        painter.at(centre, random.spread(0.8), |painter| {
            painter.polygon(
                &[(0.0, size), (size * 0.6, 0.0), (0.0, -size), (-size * 0.6, 0.0)],
                ORE.mix(palette.depths, 0.5),
            );
            painter.polygon(&[(0.0, size), (size * 0.6, 0.0), (0.0, -size * 0.4)], ORE.mix(Colour::WHITE, 0.1));
        });
    };
    for index in (0..13).map(|index| index as f32) {
        let size = random.range(0.2, 0.4) * (1.2 - index / 22.0);
        crystal(polar(heart, 0.34 * (index + 0.5).sqrt(), index * 2.4), size, &mut random);
    }
    for (x, size) in [(-0.7, 0.22), (-0.3, 0.34), (0.6, 0.26)] {
        crystal(spot + Vec2::X * x, size, &mut random);
    }
}
