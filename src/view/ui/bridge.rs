//! Runs egui for one frame, and paints it over the scene.

use egui::{Context, CursorIcon, OutputCommand};
use macroquad::miniquad::{self as mq, window};
use macroquad::window::screen_dpi_scale;

use super::input::Input;
use super::keyboard::Keymap;
use super::letters::Letters;
use super::{fitting_scale, theme, usual_scale};
use crate::view::paint::PanelRenderer;

pub struct Bridge {
    ctx: Context,
    input: Input,
    letters: Letters,
    renderer: PanelRenderer,
    cursor: CursorIcon,
    is_typing: Option<bool>,
}

impl Bridge {
    pub fn new(scale: f32) -> Self {
        let mut bridge = Self {
            ctx: Context::default(),
            input: Input::new(),
            letters: Letters::new(),
            renderer: PanelRenderer::default(),
            cursor: CursorIcon::Default,
            is_typing: None,
        };
        theme::install(&bridge.ctx);
        // The fonts take hold a frame late.
        bridge.run(scale, |_, _, _| ());
        bridge
    }

    /// `show` is also given the keyboard's layout, and told whether more input is waiting for later frames.
    pub fn run(&mut self, scale: f32, mut show: impl FnMut(&Context, &Keymap, bool)) {
        let density = (scale * usual_scale()).min(fitting_scale()) * screen_dpi_scale();
        let input = self.input.take(&self.ctx, density);
        let is_busy = self.input.is_waiting();
        let output = self.ctx.run(input, |ctx| {
            show(ctx, self.input.keymap(), is_busy);
            self.letters.watch(ctx);
        });
        for command in &output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                window::clipboard_set(text);
            }
        }
        self.set_cursor(output.platform_output.cursor_icon);
        // Left on, the input method of Windows would take the keys of a battle for the start of a word.
        let is_typing = output.platform_output.ime.is_some();
        if self.is_typing.replace(is_typing) != Some(is_typing) {
            window::set_ime_enabled(is_typing);
        }
        let primitives = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        self.renderer.draw(&self.ctx, primitives, output.textures_delta);
    }

    fn set_cursor(&mut self, cursor: CursorIcon) {
        if std::mem::replace(&mut self.cursor, cursor) == cursor {
            return;
        }
        window::set_mouse_cursor(match cursor {
            CursorIcon::PointingHand => mq::CursorIcon::Pointer,
            CursorIcon::Text => mq::CursorIcon::Text,
            CursorIcon::Move => mq::CursorIcon::Move,
            CursorIcon::Crosshair => mq::CursorIcon::Crosshair,
            CursorIcon::ResizeHorizontal => mq::CursorIcon::EWResize,
            CursorIcon::ResizeVertical => mq::CursorIcon::NSResize,
            _ => mq::CursorIcon::Default,
        });
    }
}
