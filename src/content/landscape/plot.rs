//! The families of landscape: the ground under one fort that faces right, and what lies between it and the next.

use crate::sim::{Random, Vec2};

/// The starting fort needs level ground for this far on each side of its origin.
const PAD: f32 = 5.0;
/// A plot ends this far behind its origin.
const BACK: f32 = 27.0;
/// The first seam of ore is this far behind it, and the next ones further.
const ORE_FROM: f32 = 17.5;
const ORE_APART: f32 = 3.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Landscape {
    Plains,
    Hills,
    Terraces,
    Pillars,
    Caverns,
    Ridge,
}

pub(super) struct Plot {
    pub origin: Vec2,
    /// From back to front.
    pub surface: Vec<Vec2>,
    pub ore: Vec<Vec2>,
    /// The least and the greatest x at which its fort may build...
    pub zone: [f32; 2],
    /// ...and how far below its origin.
    pub depth: f32,
    has_roof: bool,
}

impl Landscape {
    pub(super) fn about(self) -> &'static str {
        match self {
            Self::Plains => "Open, rolling ground, with room for any fort.",
            Self::Hills => "Each fort stands on a slope, above a valley.",
            Self::Terraces => "The ground falls away in steps.",
            Self::Pillars => "Narrow stacks of rock, with the ore far below.",
            Self::Caverns => "Ledges under roofs of rock, which keep out shells and wind.",
            Self::Ridge => "A ridge in the middle stops low fire.",
        }
    }

    /// From the middle to the nearest fort's origin.
    pub(super) fn half_distance(self, random: &mut Random) -> f32 {
        let farther = if self == Self::Ridge { 5.0 } else { 0.0 };
        (random.between(31.0, 42.0) + farther).round()
    }

    /// The ground between one plot's brink and the back of the next.
    pub(super) fn between(self, from: Vec2, to: Vec2, random: &mut Random) -> Vec<Vec2> {
        let depth = if matches!(self, Self::Pillars | Self::Caverns) { random.between(7.0, 12.0) } else { 1.5 };
        let floor = from.y.min(to.y) - depth;
        [0.3, 0.7].map(|share| Vec2::new(from.x + (to.x - from.x) * share, floor + random.scatter())).into()
    }

    /// The ground from the foremost brink to the middle of the map.
    pub(super) fn middle(self, brink: Vec2, random: &mut Random) -> Vec<Vec2> {
        const POINTS: usize = 7;
        let (rise, is_sheer) = match self {
            Self::Plains => (-random.between(3.0, 12.0), true),
            Self::Hills => (-random.between(2.0, 7.0), false),
            Self::Terraces => (-random.between(4.0, 9.0), true),
            Self::Pillars | Self::Caverns => (-random.between(12.0, 20.0), true),
            Self::Ridge => (random.between(4.0, 7.0) - brink.y, false),
        };
        let point = |index: usize| {
            let along = index as f32 / POINTS as f32;
            let (ahead, share) = match is_sheer {
                true => (along * along, 1.0 - (1.0 - along) * (1.0 - along) * (1.0 - along)),
                false => (along, along * along * (3.0 - 2.0 * along)),
            };
            Vec2::new(brink.x * (1.0 - ahead), brink.y + rise * share + 0.6 * random.scatter())
        };
        (1..=POINTS).map(point).collect()
    }

    /// The ground on one side of the level pad, outwards from it, as metres from the origin and above it.
    fn flank(self, is_front: bool, random: &mut Random) -> Vec<Vec2> {
        let length = match self {
            _ if !is_front => BACK,
            Self::Pillars => random.between(6.2, 9.0),
            Self::Caverns => random.between(9.0, 13.0),
            _ => random.between(14.0, 17.0),
        };
        match self {
            Self::Plains | Self::Ridge => slope(length, 0.05 * random.scatter(), 0.3, random),
            Self::Caverns => slope(length, 0.0, 0.1, random),
            Self::Hills if is_front => slope(length, -random.between(0.15, 0.45), 0.3, random),
            Self::Hills => slope(length, random.between(-0.2, 0.32), 0.3, random),
            Self::Terraces => {
                let rise = random.between(1.6, 3.2) * if is_front || random.below(3) == 0 { -1.0 } else { 1.0 };
                let first = PAD + random.between(1.2, 3.5);
                steps(&[(first, rise), (first + random.between(4.5, 6.0).min(length - first - 2.0), rise)], length)
            }
            Self::Pillars if is_front => vec![Vec2::new(length, 0.0)],
            Self::Pillars => steps(&[(random.between(6.2, 10.5), -random.between(6.0, 10.0))], length),
        }
    }
}

fn slope(length: f32, gradient: f32, roughness: f32, random: &mut Random) -> Vec<Vec2> {
    let count = ((length - PAD) / 3.5).ceil() as usize;
    let point = |index: usize| {
        let run = (length - PAD) * index as f32 / count as f32;
        Vec2::new(PAD + run, run * gradient + roughness * random.scatter())
    };
    (1..=count).map(point).collect()
}

/// Each step is where it begins, and its rise.
fn steps(steps: &[(f32, f32)], length: f32) -> Vec<Vec2> {
    let (mut points, mut level) = (Vec::new(), 0.0);
    for &(at, rise) in steps {
        points.extend([Vec2::new(at, level), Vec2::new(at + 0.4 + 0.12 * rise.abs(), level + rise)]);
        level += rise;
    }
    points.push(Vec2::new(length, level));
    points
}

impl Plot {
    /// Only the outermost has room behind it for the wall that holds up a roof.
    pub fn new(landscape: Landscape, origin: Vec2, is_outermost: bool, random: &mut Random) -> Self {
        let back = landscape.flank(false, random).into_iter().rev().map(|point| Vec2::new(-point.x, point.y));
        let pad = [-PAD, PAD].map(|x| Vec2::new(x, 0.0));
        let mut surface: Vec<Vec2> =
            back.chain(pad).chain(landscape.flank(true, random)).map(|point| origin + point).collect();
        let seams = 2 + usize::from(random.below(4) == 0);
        let ore = (0..seams).map(|seam| on(&surface, origin.x - ORE_FROM - ORE_APART * seam as f32)).collect();
        let lowest = surface.iter().map(|point| point.y).fold(origin.y, f32::min);
        let has_roof = landscape == Landscape::Caverns && is_outermost;
        if has_roof {
            surface.splice(..0, roof(origin, random));
        }
        let zone = [origin.x - BACK + 0.5, origin.x + 17.0];
        Self { origin, surface, ore, zone, depth: origin.y - lowest + 3.0, has_roof }
    }

    /// The left half of one that has enemies on both sides, and so has four seams of ore.
    pub fn in_the_middle() -> Self {
        let surface = vec![Vec2::new(-23.0, 0.0), Vec2::ZERO];
        let ore = vec![Vec2::new(-20.5, 0.0), Vec2::new(-17.0, 0.0)];
        Self { origin: Vec2::ZERO, surface, ore, zone: [-23.0, 23.0], depth: 3.0, has_roof: false }
    }

    pub fn back(&self) -> f32 {
        self.origin.x - BACK
    }

    /// The ground that rises behind it, from the edge of the map.
    pub fn hinterland(&self, edge: f32, random: &mut Random) -> Vec<Vec2> {
        const POINTS: usize = 6;
        let start = self.surface[0];
        let rise = if self.has_roof { random.between(8.0, 14.0) } else { random.between(2.0, 12.0) };
        let point = |index: usize| {
            let along = index as f32 / POINTS as f32;
            Vec2::new(start.x + (edge - start.x) * along, start.y + rise * along + 0.8 * random.scatter())
        };
        (1..=POINTS).rev().map(point).collect()
    }
}

/// From its top, round its lip and back along its underside to the wall.
fn roof(origin: Vec2, random: &mut Random) -> Vec<Vec2> {
    let (height, lip) = (random.between(14.0, 20.0), random.between(-2.0, 9.0));
    let points = [
        (lip - 3.0, height + 8.0),
        (lip + 1.5, height + 3.0),
        (lip, height),
        (-12.0, height + random.scatter()),
        (-22.0, height - 1.5),
        (-BACK, height - 6.0),
    ];
    points.map(|point| origin + Vec2::from(point)).into()
}

/// The point of a surface, which runs from left to right, that is at `x`.
fn on(surface: &[Vec2], x: f32) -> Vec2 {
    let after = surface.iter().position(|point| point.x > x).unwrap_or(1).max(1);
    let (from, to) = (surface[after - 1], surface[after]);
    from.lerp(to, (x - from.x) / (to.x - from.x))
}
