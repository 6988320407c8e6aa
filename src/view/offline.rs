//! What a browser shows in place of the Online screen.

use egui::Context;

use super::ui::{self, theme};
use super::{App, Go, Screen};

#[derive(Default)]
pub struct Online {}

impl Screen for Online {
    fn name(&self) -> &'static str {
        "online"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        let is_read = ui::dialog(ctx, "Online play is in the desktop game", 420.0, |ui| {
            ui.label("A browser cannot reach other players' machines. The desktop game can.");
            ui.label(ui::quiet("Here, send a friend a link to your battle, and let them take over."));
            ui.add_space(theme::GAP);
            ui::primary(ui, "Back").clicked()
        });
        is_read.unwrap_or(true).then_some(Go::Back)
    }
}
