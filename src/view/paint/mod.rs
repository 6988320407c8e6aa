//! A painter that collects a whole frame as quads, and the draw calls that show them.
//!
//! Colours are premultiplied, so light is a colour with no alpha and needs no second blend mode. Discs, glows and
//! smooth lines are cut from their quads by the shader, so only a mod's pictures need a texture and a call of
//! their own. Painting needs no display.

mod colour;
mod gpu;
mod image;
mod marks;
mod mesh;
mod painter;
mod panels;
mod shapes;

pub use colour::{Colour, Tint};
pub use gpu::{Gpu, Picture};
pub use image::Image;
pub use mesh::Mesh;
pub use painter::Painter;
pub use panels::PanelRenderer;
pub use shapes::polar;
