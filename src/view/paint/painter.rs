//! The list of quads, and the frame of reference in which shapes are added to it.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, vec2};

use super::{Colour, Image, Tint};

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) struct Vertex {
    pub position: Vec2,
    pub cut: Cut,
    pub colour: Colour,
}

pub(super) type Quad = [Vertex; 4];

/// How the shader cuts a round shape out of a quad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) struct Cut {
    /// Where this corner lies against the unit circle, plus one; or in a picture, from 0 to 1.
    pub corner: [u8; 2],
    /// The circle's radius in sixteenths of a pixel, low byte first; 0 for a soft edge.
    pub radius: [u8; 2],
}

impl Cut {
    /// The middle of a soft disc is solid.
    pub const NONE: Self = Self { corner: [1, 1], radius: [0, 0] };
}

/// Collects shapes, back to front. It starts in screen pixels; `within(camera.transform(), ..)` paints in metres.
#[derive(Clone, Debug)]
pub struct Painter {
    pub(super) quads: Vec<Quad>,
    /// The runs of quads that show pictures, in order.
    pub(super) images: Vec<(Range<usize>, Arc<Image>)>,
    pub(super) transform: Affine2,
    pub(super) scale: f32,
}

impl Default for Painter {
    fn default() -> Self {
        Self { quads: Vec::new(), images: Vec::new(), transform: Affine2::IDENTITY, scale: 1.0 }
    }
}

/// Painters are equal when they would show the same picture in the same way.
impl PartialEq for Painter {
    fn eq(&self, other: &Self) -> bool {
        self.quads == other.quads && self.images == other.images
    }
}

impl Painter {
    /// Forgets what was painted and keeps the memory.
    pub fn clear(&mut self) {
        self.quads.clear();
        self.images.clear();
    }

    pub fn quad_count(&self) -> usize {
        self.quads.len()
    }

    #[cfg(test)]
    pub fn image_count(&self) -> usize {
        self.images.iter().map(|(run, _)| run.len()).sum()
    }

    /// The memory held for quads.
    #[cfg(test)]
    pub fn bytes_held(&self) -> usize {
        self.quads.capacity() * size_of::<Quad>()
    }

    /// Pixels to one unit of the present frame, for choosing how much detail to draw.
    #[inline]
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The length of `count` pixels in the present frame, for marks that keep their size at any zoom.
    #[inline]
    pub fn pixels(&self, count: f32) -> f32 {
        count / self.scale
    }

    /// Paints in another frame of reference, which must scale both axes alike.
    #[inline]
    pub fn within(&mut self, frame: Affine2, paint: impl FnOnce(&mut Self)) {
        self.enter(frame, frame.matrix2.x_axis.length(), paint);
    }

    /// Paints with the origin moved to `origin` and turned by `angle` radians.
    #[inline]
    pub fn at(&mut self, origin: impl Into<Vec2>, angle: f32, paint: impl FnOnce(&mut Self)) {
        self.along(origin.into(), Vec2::from_angle(angle), paint);
    }

    /// Paints with the origin moved to `origin` and x along the unit vector `direction`.
    #[inline]
    pub fn along(&mut self, origin: Vec2, direction: Vec2, paint: impl FnOnce(&mut Self)) {
        self.enter(Affine2::from_mat2_translation(Mat2::from_cols(direction, direction.perp()), origin), 1.0, paint);
    }

    /// Paints `factor` times as large; a negative factor also mirrors left and right.
    #[inline]
    pub fn scaled(&mut self, factor: f32, paint: impl FnOnce(&mut Self)) {
        self.enter(Affine2::from_scale(vec2(factor, factor.abs())), factor.abs(), paint);
    }

    #[inline]
    fn enter(&mut self, frame: Affine2, magnification: f32, paint: impl FnOnce(&mut Self)) {
        let outer = (self.transform, self.scale);
        self.transform *= frame;
        self.scale *= magnification;
        paint(self);
        (self.transform, self.scale) = outer;
    }

    pub fn tinted(&mut self, tint: Tint, paint: impl FnOnce(&mut Self)) {
        let first = self.quads.len();
        paint(self);
        if tint.amount > 0.0 || tint.opacity < 1.0 {
            for vertex in self.quads[first..].as_flattened_mut() {
                vertex.colour = tint.apply(vertex.colour);
            }
        }
    }

    /// Paints a drawing made in metres, y up, as large as fits the square of `side` pixels at `corner`.
    pub fn fitted(&mut self, corner: Vec2, side: f32, paint: impl Fn(&mut Self)) {
        const TRIAL_SCALE: f32 = 40.0;
        let mut trial = Self::default();
        trial.scaled(TRIAL_SCALE, &paint);
        let solid = trial.quads.iter().filter(|quad| quad[0].colour.bytes()[3] > 128);
        let (min, max) = super::mesh::extent(solid);
        let scale = vec2(1.0, -1.0) * side / (max - min).max_element();
        let origin = corner + side / 2.0 - (min + max) / 2.0 * scale;
        self.within(Affine2::from_scale_angle_translation(scale * TRIAL_SCALE, 0.0, origin), paint);
    }

    #[inline(always)]
    pub(super) fn vertex(&self, point: Vec2, cut: Cut, colour: Colour) -> Vertex {
        Vertex { position: self.transform.transform_point2(point), cut, colour }
    }
}
