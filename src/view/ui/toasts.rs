//! Short notices that come and go near the top of any screen.

use egui::{Align2, Area, Context, Id, Order, RichText, Stroke, vec2};

use super::theme;

const MOST_SHOWN: usize = 4;
const FADE_SECONDS: f32 = 0.4;
const WIDEST: f32 = 520.0;
/// Left free at each side of a small window, where the menu stands.
const SIDE: f32 = 304.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Bad,
}

struct Toast {
    tone: Tone,
    text: String,
    seconds_left: f32,
}

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

impl Toasts {
    pub fn add(&mut self, tone: Tone, text: String) {
        let text: String = text.chars().take(600).collect();
        self.0.retain(|toast| toast.text != text);
        let seconds_left = if tone == Tone::Bad { 4.0 } else { 2.0 } + text.len() as f32 / 20.0;
        self.0.push(Toast { tone, text, seconds_left });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn show(&mut self, ctx: &Context, seconds: f32) {
        for toast in &mut self.0 {
            toast.seconds_left -= seconds;
        }
        self.0.retain(|toast| toast.seconds_left > 0.0);
        let width = (ctx.screen_rect().width() - 2.0 * SIDE).min(WIDEST);
        let mut top = 128.0;
        for toast in &self.0 {
            let area = Area::new(Id::new(("toast", &toast.text))).order(Order::Tooltip).interactable(false);
            let shown = area.anchor(Align2::CENTER_TOP, vec2(0.0, top)).default_width(width).show(ctx, |ui| {
                ui.multiply_opacity((toast.seconds_left / FADE_SECONDS).min(1.0));
                let rim = if toast.tone == Tone::Bad { Stroke::new(1.0, theme::BAD) } else { theme::BORDER };
                theme::panel().fill(theme::SHEET).stroke(rim).show(ui, |ui| ui.label(RichText::new(&toast.text)));
            });
            top += shown.response.rect.height() + 4.0;
        }
    }
}
