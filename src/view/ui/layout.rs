//! The three ways to put panels on the screen: a page, a floating panel and a dialog.

use egui::{Align, Align2, Area, Context, Id, Key, Layout, Modal, Modifiers, Rect, Ui, UiBuilder, Vec2, vec2};

use super::theme::{self, GAP, MARGIN};
use super::{button, strong};
use crate::view::Go;

/// A titled sheet in the middle of the window, at most `size` large. Its Back button and Escape go back.
pub fn page(ctx: &Context, title: &str, size: Vec2, body: impl FnOnce(&mut Ui) -> Option<Go>) -> Option<Go> {
    let screen = ctx.screen_rect();
    let outer = Rect::from_center_size(screen.center(), size.min(screen.size() - Vec2::splat(2.0 * MARGIN)));
    let was_free = !ctx.memory(|memory| memory.any_popup_open() || memory.top_modal_layer().is_some());
    let shown = Area::new(Id::new(("page", title)))
        .fixed_pos(outer.min)
        .constrain(false)
        .sense(egui::Sense::CLICK)
        .show(ctx, |ui| {
            let inner = outer - theme::sheet().total_margin();
            ui.painter().add(theme::sheet().paint(inner));
            ui.expand_to_include_rect(outer);
            let mut ui = ui.new_child(UiBuilder::new().max_rect(inner));
            let back =
                ui.allocate_ui_with_layout(vec2(inner.width(), 30.0), Layout::left_to_right(Align::Center), |ui| {
                    let back = button(ui, "‹ Back");
                    super::first_focus(&back);
                    ui.add_space(GAP);
                    ui.add(egui::Label::new(strong(title, 22.0)).truncate());
                    back.clicked()
                });
            ui.add_space(GAP);
            body(&mut ui).or(back.inner.then_some(Go::Back))
        });
    shown.inner.or_else(|| (was_free && escape(ctx)).then_some(Go::Back))
}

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
