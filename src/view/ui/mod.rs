//! Panels and text: egui joined to the window, the theme, and the widgets that screens share.
//!
//! egui measures in points, which grow with the interface scale; a camera measures in the window's logical pixels.

mod bridge;
mod icons;
mod input;
pub(super) mod keyboard;
mod labels;
mod layout;
mod letters;
pub mod question;
mod signs;
pub mod theme;
mod toasts;
mod wheel;
mod widgets;
mod words;

use egui::epaint::TextShape;
use egui::{Context, LayerId, Pos2, Shape, pos2};
use glam::{Vec2, vec2};
use macroquad::math::Rect;
use macroquad::window::{screen_dpi_scale, screen_height, screen_width};

pub(super) use bridge::Bridge;
pub use icons::{Icon, Icons};
pub use labels::{labels, name_area};
pub use layout::{dialog, escape, float, unfocus};
pub use signs::*;
pub(super) use toasts::{Toasts, Tone};
pub use widgets::*;
pub use words::*;

/// Every screen fits in this many points. A smaller window lowers the interface scale to suit.
pub const SMALLEST: egui::Vec2 = egui::vec2(960.0, 540.0);

/// Below this, letters would be less than a pixel high.
const LEAST_SCALE: f32 = 1.0 / 6.0;

/// What screens are laid out in, in logical pixels. A window that is smaller yet, as a minimised one is, shows a
/// corner of it. So no screen ever has less than `SMALLEST` to share out.
fn size() -> egui::Vec2 {
    egui::vec2(screen_width(), screen_height()).max(SMALLEST * LEAST_SCALE)
}

/// The whole window, for a camera.
pub fn viewport() -> Rect {
    Rect::new(0.0, 0.0, size().x, size().y)
}

/// The largest scale that the window has room for.
fn fitting_scale() -> f32 {
    scale_for(SMALLEST)
}

/// What the player's scale multiplies: in a large window, panels keep their share of it.
fn usual_scale() -> f32 {
    scale_for(egui::vec2(1600.0, 900.0)).max(1.0)
}

/// The setting past which the panels grow no more in this window.
pub fn greatest_setting() -> f32 {
    fitting_scale() / usual_scale()
}

fn scale_for(points: egui::Vec2) -> f32 {
    // In steps, because egui draws its fonts afresh for each scale and a window is resized by the pixel.
    ((size() / points).min_elem() * 24.0 + 0.001).floor() / 24.0
}

/// A camera's pixels to one of egui's points.
pub fn zoom(ctx: &Context) -> f32 {
    ctx.pixels_per_point() / screen_dpi_scale()
}

pub fn to_pixel(ctx: &Context, point: Pos2) -> Vec2 {
    vec2(point.x, point.y) * zoom(ctx)
}

pub fn to_point(ctx: &Context, pixel: Vec2) -> Pos2 {
    pos2(pixel.x, pixel.y) / zoom(ctx)
}

pub fn to_viewport(ctx: &Context, area: egui::Rect) -> Rect {
    let area = area * zoom(ctx);
    Rect::new(area.left(), area.top(), area.width(), area.height())
}

/// Every text of this frame so far, from back to front, with the area that it is clipped to.
fn each_text(ctx: &Context, mut visit: impl FnMut(&TextShape, egui::Rect)) {
    let layers: Vec<LayerId> = ctx.memory(|memory| memory.layer_ids().collect());
    ctx.graphics(|graphics| {
        for clipped in layers.iter().filter_map(|&layer| graphics.get(layer)).flat_map(|list| list.all_entries()) {
            if let Shape::Text(text) = &clipped.shape {
                visit(text, clipped.clip_rect);
            }
        }
    });
}
