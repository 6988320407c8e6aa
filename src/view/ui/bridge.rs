//! Runs egui for one frame, and paints it over the scene.

use egui::Context;
use egui_miniquad::EguiMq;
use macroquad::miniquad::RenderingBackend;
use macroquad::window::{get_internal_gl, screen_dpi_scale};

use super::input::Input;
use super::letters::Letters;
use super::{fitting_scale, theme, usual_scale};

pub struct Bridge {
    egui: EguiMq,
    input: Input,
    letters: Letters,
}

impl Bridge {
    pub fn new(scale: f32) -> Self {
        let mut bridge = Self { egui: EguiMq::new(graphics()), input: Input::new(), letters: Letters::new() };
        theme::install(bridge.egui.egui_ctx());
        // The fonts and the scale take hold a frame late.
        bridge.run(scale, |_, _| ());
        bridge
    }

    /// `show` is also told whether more input is waiting for later frames.
    pub fn run(&mut self, scale: f32, mut show: impl FnMut(&Context, bool)) {
        self.egui.egui_ctx().set_pixels_per_point((scale * usual_scale()).min(fitting_scale()) * screen_dpi_scale());
        let mut unknown_keys = self.input.feed(&mut self.egui);
        let is_busy = self.input.is_waiting();
        self.egui.run(graphics(), |_, ctx| {
            super::input::add_keys(ctx, &mut unknown_keys);
            show(ctx, is_busy);
            self.letters.watch(ctx);
        });
        self.egui.draw(graphics());
    }
}

pub(super) fn graphics() -> &'static mut dyn RenderingBackend {
    // SAFETY: macroquad checks that this is its thread. Each borrow ends with the call that it is passed to, and
    // `EguiMq::run`, during which a screen draws, only hands its own on to a closure that ignores it.
    let mut internal = unsafe { get_internal_gl() };
    internal.flush();
    internal.quad_context
}
