//! Points, boxes and segments, in metres with y upwards.

pub use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The unit vector at this many degrees anticlockwise from the right.
pub fn heading(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees * (std::f32::consts::PI / 180.0));
    Vec2::new(cos, sin)
}

/// The inverse of [`heading`], from -180 to 180.
pub fn degrees(direction: Vec2) -> f32 {
    libm::atan2f(direction.y, direction.x) * (180.0 / std::f32::consts::PI)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    /// Holds nothing, and leaves unchanged whatever it is joined to.
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    #[inline]
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: lesser(a, b), max: greater(a, b) }
    }

    #[inline]
    pub fn around(centre: Vec2, reach: f32) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self { min: lesser(self.min, other.min), max: greater(self.max, other.max) }
    }

    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn centre(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        self.touches(Self { min: point, max: point })
    }

    #[inline]
    pub fn touches(self, other: Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.y <= other.max.y && other.min.y <= self.max.y
    }
}

// `f32::min` may give either zero for 0 and -0, depending on the CPU, and pays to handle NaN.
#[inline]
fn lesser(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(if a.x < b.x { a.x } else { b.x }, if a.y < b.y { a.y } else { b.y })
}

#[inline]
fn greater(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(if a.x > b.x { a.x } else { b.x }, if a.y > b.y { a.y } else { b.y })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: Vec2,
    pub to: Vec2,
}

impl Segment {
    #[inline]
    pub fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to }
    }

    #[inline]
    pub fn span(self) -> Vec2 {
        self.to - self.from
    }

    #[inline]
    pub fn length(self) -> f32 {
        self.span().length()
    }

    #[inline]
    pub fn direction(self) -> Vec2 {
        self.span().normalize_or_zero()
    }

    #[inline]
    pub fn bounds(self) -> Rect {
        Rect::between(self.from, self.to)
    }

    /// The point this fraction of the way along.
    #[inline]
    pub fn at(self, fraction: f32) -> Vec2 {
        self.from + self.span() * fraction
    }

    /// How far along the endless line `point` lies: 0 at `from`, 1 at `to`.
    #[inline]
    pub fn project(self, point: Vec2) -> f32 {
        let squared = self.span().length_squared();
        if squared > 0.0 { (point - self.from).dot(self.span()) / squared } else { 0.0 }
    }

    #[inline]
    pub fn nearest(self, point: Vec2) -> Vec2 {
        self.at(self.project(point).clamp(0.0, 1.0))
    }

    #[inline]
    pub fn distance(self, point: Vec2) -> f32 {
        self.nearest(point).distance(point)
    }

    /// How far along this one it crosses `other`, which counts a hair longer so that nothing slips through a joint.
    #[inline]
    pub fn crossing(self, other: Self) -> Option<f32> {
        const HAIR: f32 = 0.001;
        let area = self.span().perp_dot(other.span());
        let apart = other.from - self.from;
        let (here, there) = (apart.perp_dot(other.span()) / area, apart.perp_dot(self.span()) / area);
        ((0.0..=1.0).contains(&here) && (-HAIR..=1.0 + HAIR).contains(&there)).then_some(here)
    }

    /// How far along it first lies within a circle.
    #[inline]
    pub fn entering(self, centre: Vec2, radius: f32) -> Option<f32> {
        if self.from.distance_squared(centre) <= radius * radius {
            return Some(0.0);
        }
        let closest = self.project(centre);
        let spare = radius * radius - self.at(closest).distance_squared(centre);
        if spare < 0.0 {
            return None;
        }
        Some(closest - (spare / self.span().length_squared()).sqrt()).filter(|entry| (0.0..=1.0).contains(entry))
    }
}

/// The item with the least measure; the first of several that tie.
pub fn least<T>(items: impl IntoIterator<Item = (f32, T)>) -> Option<(f32, T)> {
    items.into_iter().reduce(|best, item| if item.0 < best.0 { item } else { best })
}
