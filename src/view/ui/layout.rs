//! Floating panels and dialogs, and who has the keyboard.

use egui::{Align2, Area, Context, Id, Key, Modal, Modifiers, Rect, Ui, Vec2};

use super::strong;
use super::theme::{self, GAP, MARGIN};

/// A panel that hugs its contents, `inset` further in than the usual margin from a corner or a side of the window.
pub fn float<T>(ctx: &Context, id: &str, anchor: Align2, inset: Vec2, body: impl FnOnce(&mut Ui) -> T) -> (T, Rect) {
    let offset = -anchor.to_sign() * (inset + Vec2::splat(MARGIN));
    let shown = Area::new(Id::new(id)).anchor(anchor, offset).show(ctx, |ui| theme::panel().show(ui, body).inner);
    (shown.inner, shown.response.rect)
}

/// A sheet that dims and blocks all else. `None` when the player dismisses it with Escape or a click outside.
pub fn dialog<T>(ctx: &Context, title: &str, width: f32, body: impl FnOnce(&mut Ui) -> T) -> Option<T> {
    let modal = Modal::new(Id::new(("dialog", title))).frame(theme::sheet());
    let shown = modal.backdrop_color(theme::INK.gamma_multiply(0.55)).show(ctx, |ui| {
        ui.set_width(width);
        ui.add(egui::Label::new(strong(title, 18.0)).truncate());
        ui.add_space(GAP);
        body(ui)
    });
    (!shown.should_close()).then_some(shown.inner)
}

/// Whether Escape was pressed. It is used up, so that one press closes one thing.
pub fn escape(ctx: &Context) -> bool {
    ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
}

/// Takes the keyboard from any widget but a text field, for a screen on which Tab, Space and the arrows have other uses.
pub fn unfocus(ctx: &Context) {
    if ctx.memory(|memory| memory.focused()).is_some_and(|id| egui::TextEdit::load_state(ctx, id).is_none()) {
        ctx.memory_mut(|memory| memory.stop_text_input());
    }
}
