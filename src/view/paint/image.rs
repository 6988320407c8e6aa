//! Pictures made of pixels, painted as quads among the shapes.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, vec2};

use super::painter::Cut;
use super::{Colour, Painter};

/// Two are equal only if they are the very same.
pub struct Image {
    pub(super) id: u64,
    pub(super) size: [u16; 2],
    /// Premultiplied, top row first.
    pub(super) rgba: Vec<u8>,
}

impl Image {
    pub fn new(size: [u16; 2], rgba: Vec<u8>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        assert_eq!(rgba.len(), 4 * usize::from(size[0]) * usize::from(size[1]));
        Self { id: MADE.fetch_add(1, Ordering::Relaxed), size, rgba }
    }

    /// In pixels.
    pub fn size(&self) -> Vec2 {
        vec2(self.size[0].into(), self.size[1].into())
    }

    /// Its size when it is drawn this high.
    pub fn at_height(&self, height: f32) -> Vec2 {
        self.size() * (height / self.size().y)
    }

    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Image {}

impl Hash for Image {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "image {}", self.id)
    }
}

impl Painter {
    /// Upright where y is up, with each pixel multiplied by `colour`. A [`Mesh`](super::Mesh) cannot keep one.
    pub fn image(&mut self, image: &Arc<Image>, centre: impl Into<Vec2>, size: Vec2, colour: Colour) {
        let centre = centre.into();
        let corner = |x: u8, y: u8| {
            let point = centre + size * vec2(f32::from(x) - 0.5, 0.5 - f32::from(y));
            self.vertex(point, Cut { corner: [x, y], radius: [0, 0] }, colour)
        };
        let quad = [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)];
        let place = self.quads.len();
        self.quads.push(quad);
        match self.images.last_mut() {
            Some((run, last)) if run.end == place && last == image => run.end += 1,
            _ => self.images.push((place..place + 1, image.clone())),
        }
    }
}
