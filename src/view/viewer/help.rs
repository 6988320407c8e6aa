//! The sheet that lists the viewer's keys.

use egui::{Align, Context, Layout};

use super::command;
use crate::view::keys::{Action, Keys};
use crate::view::ui::question::{self, Reply};
use crate::view::ui::{self, quiet};

pub fn show(ctx: &Context, keys: &Keys) -> Reply<()> {
    question::ask(ctx, "Keys", 620.0, |ui| {
        let rows = command::described(keys);
        ui.spacing_mut().item_spacing.x = 36.0;
        ui.columns(2, |columns| {
            for (ui, rows) in columns.iter_mut().zip(rows.chunks(rows.len().div_ceil(2))) {
                ui.spacing_mut().item_spacing.x = 4.0;
                for (words, names) in rows {
                    ui.horizontal(|ui| {
                        ui.label(*words);
                        let caps = |ui: &mut egui::Ui| names.iter().rev().for_each(|name| ui::key_cap(ui, name));
                        ui.with_layout(Layout::right_to_left(Align::Center), caps);
                    });
                }
            }
        });
        ui.add_space(6.0);
        ui.label(quiet("Drag to move the camera and scroll to zoom. Click anything in the battle to inspect it."));
        ui.add_space(6.0);
        let is_closed = ui::button(ui, "Close").clicked() || keys.pressed(ctx, Action::Help);
        if is_closed { Reply::Cancelled } else { Reply::Waiting }
    })
}
