//! Where the view looks: the mapping between the world (metres, y up) and the screen (logical pixels, y down).

use glam::{Affine2, Vec2, vec2};
use macroquad::math::Rect;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point of the world in the middle of the viewport.
    pub centre: Vec2,
    /// Pixels to a metre.
    pub scale: f32,
    /// The part of the window, or of a picture, that shows the world.
    pub viewport: Rect,
}

impl Camera {
    pub const MIN_SCALE: f32 = 2.0;
    pub const MAX_SCALE: f32 = 120.0;

    /// The closest view that shows all of the world from `min` to `max`.
    pub fn fit(min: Vec2, max: Vec2, viewport: Rect) -> Self {
        let scale = (viewport.size() / (max - min).max(Vec2::ONE)).min_element();
        Self { centre: (min + max) / 2.0, scale: scale.clamp(0.01, Self::MAX_SCALE), viewport }
    }

    /// From the world to the screen.
    pub fn transform(&self) -> Affine2 {
        let scale = vec2(self.scale, -self.scale);
        Affine2::from_scale_angle_translation(scale, 0.0, self.viewport.center() - self.centre * scale)
    }

    pub fn to_screen(self, point: Vec2) -> Vec2 {
        self.viewport.center() + (point - self.centre) * vec2(self.scale, -self.scale)
    }

    pub fn to_world(self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - self.viewport.center()) / vec2(self.scale, -self.scale)
    }

    /// The lower left and upper right corners of what is in view.
    pub fn visible(&self) -> (Vec2, Vec2) {
        let half = self.viewport.size() / (2.0 * self.scale);
        (self.centre - half, self.centre + half)
    }

    /// Whether anything within `radius` metres of `point` may be in view.
    pub fn sees(&self, point: Vec2, radius: f32) -> bool {
        let beyond = ((point - self.centre).abs() - radius) * (2.0 * self.scale);
        beyond.x <= self.viewport.w && beyond.y <= self.viewport.h
    }

    /// Magnifies by `factor`, keeping the world still under `pixel`.
    pub fn zoom_at(&mut self, pixel: Vec2, factor: f32) {
        let held = self.to_world(pixel);
        self.scale = (self.scale * factor).clamp(Self::MIN_SCALE, Self::MAX_SCALE);
        self.centre += held - self.to_world(pixel);
    }

    /// Drags the world along by `pixels`.
    pub fn drag(&mut self, pixels: Vec2) {
        self.centre -= pixels / vec2(self.scale, -self.scale);
    }

    /// Moves `share` (0 to 1) of the way to `goal`. Scale changes by ratio, so that zooming looks even.
    pub fn approach(&mut self, goal: &Camera, share: f32) {
        self.centre = self.centre.lerp(goal.centre, share);
        self.scale *= (goal.scale / self.scale).powf(share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera() -> Camera {
        Camera::fit(vec2(-40.0, 0.0), vec2(40.0, 20.0), Rect::new(100.0, 50.0, 800.0, 600.0))
    }

    #[test]
    fn a_fitted_rectangle_touches_the_viewport_with_y_up() {
        let camera = camera();
        assert_eq!(camera.to_screen(vec2(-40.0, 20.0)), vec2(100.0, 250.0));
        assert_eq!(camera.transform().transform_point2(vec2(40.0, 0.0)), vec2(900.0, 450.0));
        assert!(camera.sees(vec2(41.0, 0.0), 2.0) && !camera.sees(vec2(43.0, 0.0), 2.0));
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let (mut camera, pointer) = (camera(), vec2(700.0, 120.0));
        let held = camera.to_world(pointer);
        camera.zoom_at(pointer, 1000.0);
        assert_eq!(camera.scale, Camera::MAX_SCALE);
        assert!(camera.to_world(pointer).distance(held) < 1e-4);
    }
}
