//! What comes up under the clock: a few words on the state of the battle, or a script's error.

use egui::{Align2, Label, RichText, vec2};

use crate::battle::Battle;
use crate::sim::Tick;
use crate::view::play::commands::{Command, Frame};
use crate::view::ui::{self, theme};

/// A few words under the clock, `drop` below the top margin.
pub fn banner(frame: &Frame, drop: f32, title: &str, words: &str) {
    ui::float(frame.ctx, "banner", Align2::CENTER_TOP, vec2(0.0, drop), |ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal(|ui| {
            ui.add(Label::new(ui::strong(title, 13.0).color(theme::NOTICE)).extend());
            ui.add(Label::new(ui::quiet(words)).extend());
        });
    });
}

/// The first script error that has not been dismissed. Returns whether there is one.
pub fn script_errors(frame: &mut Frame, battle: &Battle, dismissed: &mut Vec<(String, Tick)>, drop: f32) -> bool {
    let is_new = |name: &str, tick| !dismissed.iter().any(|seen| (seen.0.as_str(), seen.1) == (name, tick));
    let Some((name, error)) = battle.errors().find(|(name, error)| is_new(name, error.tick)) else { return false };
    ui::float(frame.ctx, "script error", Align2::CENTER_TOP, vec2(0.0, drop), |ui| {
        ui.set_width(416.0);
        ui.add(Label::new(ui::strong(format!("The script “{name}” has stopped"), 14.0).color(theme::BAD)).truncate());
        ui.label(RichText::new(error.message.chars().take(400).collect::<String>()).monospace());
        ui.horizontal(|ui| {
            let button = |text| egui::Button::new(text).sense(egui::Sense::CLICK);
            if ui
                .add(button("Save report").fill(theme::CHOSEN))
                .on_hover_text("One file that opens at this moment")
                .clicked()
            {
                frame.commands.push(Command::SaveReport(error.tick, error.message.clone()));
            }
            if ui.add(button("Dismiss")).clicked() {
                dismissed.push((name.into(), error.tick));
            }
        });
    });
    true
}
