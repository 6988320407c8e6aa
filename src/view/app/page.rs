//! The sheet that most screens are laid out on.

use egui::{Align, Area, Context, Id, Layout, Rect, Ui, UiBuilder, Vec2, vec2};

use super::Go;
use crate::view::ui::theme::{self, GAP, MARGIN};
use crate::view::ui::{button, escape, first_focus, strong};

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
                    first_focus(&back);
                    ui.add_space(GAP);
                    ui.add(egui::Label::new(strong(title, 22.0)).truncate());
                    back.clicked()
                });
            ui.add_space(GAP);
            body(&mut ui).or(back.inner.then_some(Go::Back))
        });
    shown.inner.or_else(|| (was_free && escape(ctx)).then_some(Go::Back))
}
