//! From what a system reports of a wheel to notches.

use egui::Vec2;

/// A trackpad's stroke is taken to last so long after each sure sign of it.
const STROKE_SECONDS: f64 = 0.5;

#[derive(Default)]
pub struct Wheel {
    trackpad_until: f64,
}

impl Wheel {
    pub fn notches(&mut self, delta: Vec2, seconds: f64) -> Vec2 {
        match std::env::consts::OS {
            // The page counts as Windows does.
            _ if cfg!(web) => delta / 120.0,
            "windows" => delta / 120.0,
            "macos" => self.of_macos(delta, seconds),
            _ => delta,
        }
    }

    /// miniquad gives a trackpad's whole pixels and ten times a wheel's lines, and does not say which.
    fn of_macos(&mut self, delta: Vec2, seconds: f64) -> Vec2 {
        let is_pixels = |amount: f32| amount.fract() == 0.0 && amount % 10.0 != 0.0;
        if is_pixels(delta.x) || is_pixels(delta.y) {
            self.trackpad_until = seconds + STROKE_SECONDS;
        }
        delta / if seconds < self.trackpad_until { 40.0 } else { 10.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_macos_a_line_of_a_wheel_is_a_notch_and_a_trackpad_is_gentler() {
        let mut wheel = Wheel::default();
        let events = [(10.0, 1.0), (-2.5, 1.1), (4.0, 2.0), (20.0, 2.1), (20.0, 3.0)];
        let notches = events.map(|(y, seconds)| wheel.of_macos(egui::vec2(0.0, y), seconds).y);
        assert_eq!(notches, [1.0, -0.25, 0.1, 0.5, 2.0]);
    }
}
