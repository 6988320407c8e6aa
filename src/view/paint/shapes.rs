//! The painter's shapes: polygons, gradients, smooth lines and discs, glows.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::painter::Cut;
use super::{Colour, Painter};

/// The point `radius` away from `centre` at `angle` radians.
#[inline]
pub fn polar(centre: impl Into<Vec2>, radius: f32, angle: f32) -> Vec2 {
    centre.into() + Vec2::from_angle(angle) * radius
}

const SOFT: [u8; 2] = [0, 0];

impl Painter {
    /// A quad with a colour at each corner.
    #[inline]
    pub fn shaded(&mut self, corners: [Vec2; 4], colours: [Colour; 4]) {
        let corner = |index: usize| self.vertex(corners[index], Cut::NONE, colours[index]);
        let quad = [corner(0), corner(1), corner(2), corner(3)];
        self.quads.push(quad);
    }

    /// A polygon whose every corner can be seen from its first, coloured by position.
    #[inline]
    pub fn gradient<P: Into<Vec2> + Copy>(&mut self, points: &[P], colour_at: impl Fn(Vec2) -> Colour) {
        let mut next = 1;
        while next + 1 < points.len() {
            let last = points[(next + 2).min(points.len() - 1)];
            let [a, b, c, d] = [points[0].into(), points[next].into(), points[next + 1].into(), last.into()];
            self.shaded([a, b, c, d], [colour_at(a), colour_at(b), colour_at(c), colour_at(d)]);
            next += 2;
        }
    }

    /// A polygon whose every corner can be seen from its first.
    #[inline]
    pub fn polygon<P: Into<Vec2> + Copy>(&mut self, points: &[P], colour: Colour) {
        self.gradient(points, |_| colour);
    }

    #[inline]
    pub fn rect(&mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>, colour: Colour) {
        self.rect_fading(corner, size, colour, colour);
    }

    /// A rectangle that shades from `low` at its least y to `high` at its greatest.
    #[inline]
    pub fn rect_fading(&mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>, low: Colour, high: Colour) {
        let min = corner.into();
        let max = min + size.into();
        self.shaded([min, vec2(max.x, min.y), max, vec2(min.x, max.y)], [low, low, high, high]);
    }

    /// A rectangle with its corners cut off by `cut`.
    pub fn bevelled(&mut self, corner: impl Into<Vec2>, size: impl Into<Vec2>, cut: f32, colour: Colour) {
        let (min, size) = (corner.into(), size.into());
        let ((left, low), (right, high)) = (min.into(), (min + size).into());
        let outline = [
            (left + cut, low),
            (right - cut, low),
            (right, low + cut),
            (right, high - cut),
            (right - cut, high),
            (left + cut, high),
            (left, high - cut),
            (left, low + cut),
        ];
        self.polygon(&outline, colour);
    }

    /// A star round `centre` whose outline is given by `corner(0..count)`.
    pub fn star(&mut self, centre: Vec2, count: usize, colour: Colour, corner: impl Fn(usize) -> Vec2) {
        for index in (0..count).step_by(2) {
            let outline = [centre, corner(index), corner((index + 1) % count), corner((index + 2).min(count) % count)];
            self.shaded(outline, [colour; 4]);
        }
    }

    /// The half width to draw for a smooth edge at `half`, and its radius as the shader takes it.
    #[inline(always)]
    fn feathered(&self, half: f32) -> (f32, [u8; 2]) {
        let pixels = half * self.scale + 0.5;
        (pixels / self.scale, ((pixels * 16.0) as u16).to_le_bytes())
    }

    #[inline(always)]
    fn band(&mut self, ends: [Vec2; 2], sides: [Vec2; 2], radii: [[u8; 2]; 2], colours: [Colour; 2]) {
        let corner = |end: usize, side: u8| {
            let point = ends[end] + sides[end] * (f32::from(side) - 1.0);
            self.vertex(point, Cut { corner: [1, side], radius: radii[end] }, colours[end])
        };
        let quad = [corner(0, 0), corner(1, 0), corner(1, 2), corner(0, 2)];
        self.quads.push(quad);
    }

    #[inline(always)]
    fn round(&mut self, centre: Vec2, radii: Vec2, radius: [u8; 2], colour: Colour) {
        let corner = |x: u8, y: u8| {
            let point = centre + radii * (vec2(x.into(), y.into()) - 1.0);
            self.vertex(point, Cut { corner: [x, y], radius }, colour)
        };
        let quad = [corner(0, 0), corner(2, 0), corner(2, 2), corner(0, 2)];
        self.quads.push(quad);
    }

    #[inline]
    pub fn line(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32, colour: Colour) {
        self.line_fading(from, to, width, colour, colour);
    }

    #[inline]
    pub fn line_fading(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32, first: Colour, last: Colour) {
        let (from, to) = (from.into(), to.into());
        let (half, radius) = self.feathered(width / 2.0);
        let side = (to - from).normalize_or_zero().perp() * half;
        self.band([from, to], [side; 2], [radius; 2], [first, last]);
    }

    /// A line that fades to nothing at its `tail`.
    pub fn streak(&mut self, tail: Vec2, head: Vec2, width: f32, colour: Colour) {
        self.line_fading(tail, head, width, Colour::CLEAR, colour);
    }

    /// A line with round ends.
    pub fn capsule(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32, colour: Colour) {
        let (from, to) = (from.into(), to.into());
        self.line(from, to, width, colour);
        self.disc(from, width / 2.0, colour);
        self.disc(to, width / 2.0, colour);
    }

    /// A line that is strongest along its middle and fades to its sides.
    #[inline]
    pub fn soft_line(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32, colours: [Colour; 2]) {
        let (from, to) = (from.into(), to.into());
        let side = (to - from).normalize_or_zero().perp() * (width / 2.0);
        self.band([from, to], [side; 2], [SOFT; 2], colours);
    }

    /// A smooth line through `point(0.0)` to `point(1.0)`, in `steps` pieces that meet without gaps.
    pub fn curve(&mut self, steps: usize, width: f32, colour: Colour, point: impl Fn(f32) -> Vec2) {
        let (half, radius) = self.feathered(width / 2.0);
        let step = 1.0 / steps as f32;
        let (mut from, mut to) = (point(0.0), point(step));
        let mut side = (to - from).normalize_or_zero().perp() * half;
        for index in 1..=steps {
            let after = if index < steps { point((index + 1) as f32 * step) } else { to };
            let next_side = (after - from).normalize_or_zero().perp() * half;
            self.band([from, to], [side, next_side], [radius; 2], [colour; 2]);
            (from, to, side) = (to, after, next_side);
        }
    }

    #[inline]
    pub fn disc(&mut self, centre: impl Into<Vec2>, radius: f32, colour: Colour) {
        let (half, radius) = self.feathered(radius);
        self.round(centre.into(), Vec2::splat(half), radius, colour);
    }

    /// A disc that fades to its edge: smoke, or with `Colour::light` a glow.
    #[inline]
    pub fn soft(&mut self, centre: impl Into<Vec2>, radius: f32, colour: Colour) {
        self.round(centre.into(), Vec2::splat(radius), SOFT, colour);
    }

    pub fn soft_oval(&mut self, centre: impl Into<Vec2>, radii: impl Into<Vec2>, colour: Colour) {
        self.round(centre.into(), radii.into(), SOFT, colour);
    }

    /// Part of a circle's outline, between two angles in radians.
    pub fn arc(&mut self, centre: impl Into<Vec2>, radius: f32, angles: [f32; 2], width: f32, colour: Colour) {
        let (centre, sweep) = (centre.into(), angles[1] - angles[0]);
        // Enough pieces to stay within a quarter of a pixel of the circle.
        let steps = (sweep.abs() * (radius * self.scale / 2.0).sqrt()).ceil().clamp(1.0, 96.0);
        let (half, cut) = self.feathered(width / 2.0);
        let (turn, mut from) = (Vec2::from_angle(sweep / steps), Vec2::from_angle(angles[0]));
        for _ in 0..steps as usize {
            let to = turn.rotate(from);
            self.band([centre + from * radius, centre + to * radius], [from * half, to * half], [cut; 2], [colour; 2]);
            from = to;
        }
    }

    pub fn ring(&mut self, centre: impl Into<Vec2>, radius: f32, width: f32, colour: Colour) {
        self.arc(centre, radius, [0.0, TAU], width, colour);
    }
}
