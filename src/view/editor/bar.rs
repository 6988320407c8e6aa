//! The editor's row of tools and buttons, and its list of problems.

use egui::{Align, Align2, Context, Key, Label, Layout, RichText, Sense, Ui, Vec2, vec2};
use strum::VariantArray;

use super::{Command, Editor, PLAY_KEY, Tool};
use crate::view::App;
use crate::view::ui::{self, theme};

const PROBLEMS_WIDTH: f32 = 510.0;
const SHOWN_PROBLEMS: usize = 3;

impl Tool {
    /// Its name, and how it is used.
    pub(super) fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Shape => {
                ("Shape", "Drag a corner, or an edge to make one. Click inside the ground to choose it whole.")
            }
            Self::Draw => ("Draw", "Click the corners of new ground, and then the first again."),
            Self::Ore => ("Ore", "Click the ground to add ore for a mine, or drag ore that is there."),
            Self::Forts => {
                ("Forts", "Click the ground to add a fort. Drag it by its foot, and its zone by the corners.")
            }
            Self::Build => ("Build", "Build what a fort starts with, as in a battle."),
            Self::Regions => ("Regions", "Drag out a box for the script to use by name."),
            Self::Map => ("Map", "Drag the corners of what the camera may show."),
            Self::Rules => ("Rules", "Changes to the rules, and the options that a script reads."),
        }
    }
}

/// A button that is as wide as its word, and never takes the keyboard.
pub fn switch(ui: &mut Ui, word: &str, is_on: bool) -> egui::Response {
    let colour = if ui.is_enabled() { theme::TEXT } else { theme::FAINT };
    let label = ui.painter().layout_no_wrap(word.into(), theme::regular(12.5), colour);
    let response = ui::tile(ui, word, vec2(label.size().x + 14.0, 26.0), is_on, Sense::CLICK);
    ui::put(ui.painter(), response.rect.center(), Align2::CENTER_CENTER, label);
    response
}

impl Editor {
    /// Returns how far it reaches down from the margin.
    pub(super) fn show_bar(&mut self, app: &App, ctx: &Context, commands: &mut Vec<Command>) -> f32 {
        let keys = &app.settings.keys;
        let width = ctx.screen_rect().width() - 2.0 * theme::MARGIN - theme::panel().total_margin().sum().x;
        let ((), area) = ui::float(ctx, "editor bar", Align2::LEFT_TOP, Vec2::ZERO, |ui| {
            ui.allocate_ui_with_layout(vec2(width, 30.0), Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let mut button = |response: egui::Response, about: &str, key: &str, command| {
                    commands.extend(ui::explained(response, about, key).clicked().then_some(command));
                };
                button(switch(ui, "‹ Close", false), "Leave the editor", "Esc", Command::Close);
                ui.add_space(theme::GAP);
                for (number, &tool) in (1..).zip(Tool::VARIANTS) {
                    let (name, about) = tool.words();
                    button(switch(ui, name, tool == self.tool), about, &format!("{number}"), Command::Take(tool));
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    button(
                        ui::primary(ui, "Play"),
                        "Play it against the AI, and come back",
                        PLAY_KEY.name(),
                        Command::Play,
                    );
                    button(switch(ui, "Pack", false), "Save it, and make one file to share", "", Command::Pack);
                    let save = switch(ui, "Save", !self.draft.is_saved());
                    button(save, "Write it to its folder", &keys.shortcut(Key::S), Command::Save);
                    ui.add_space(theme::GAP);
                    let redo = ui.add_enabled_ui(self.draft.can_redo(), |ui| switch(ui, "Redo", false)).inner;
                    button(redo, "Redo", &keys.shortcut(Key::Y), Command::Redo);
                    let undo = ui.add_enabled_ui(self.draft.can_undo(), |ui| switch(ui, "Undo", false)).inner;
                    button(undo, "Undo", &keys.shortcut(Key::Z), Command::Undo);
                    ui.add_space(theme::GAP);
                    let snap = switch(ui, "Snap", self.canvas.snaps);
                    self.canvas.snaps ^= ui::explained(snap, "Whole metres; Alt turns it the other way", "").clicked();
                    let mirror = switch(ui, "Mirror", self.canvas.mirrors);
                    self.canvas.mirrors ^= ui::explained(mirror, "Do the same on the other side", "").clicked();
                });
            });
        });
        area.height() + theme::GAP
    }

    pub(super) fn is_checked(&self) -> bool {
        self.checked == Some(self.draft.revision()) && self.checking.is_none()
    }

    /// A click on one looks at its place.
    pub(super) fn show_problems(&mut self, ctx: &Context, lift: f32) {
        let folder = self.draft.folder().join("").display().to_string();
        let (clicked, _) = ui::float(ctx, "problems", Align2::LEFT_BOTTOM, vec2(0.0, lift), |ui| {
            ui.set_max_width(PROBLEMS_WIDTH);
            ui.spacing_mut().item_spacing.y = 4.0;
            let mut add = |text: &str, colour| {
                let text = RichText::new(ui::one_line(text, 240)).size(12.0).color(colour);
                ui.add(Label::new(text).wrap().selectable(false).sense(Sense::CLICK))
            };
            if let Some(trouble) = &self.saving.trouble {
                add(&format!("On disk, {}", trouble.replace(&folder, "")), theme::BAD);
            } else if self.problems.is_empty() {
                add(if self.is_checked() { "✔ No problems" } else { "Checking…" }, theme::GOOD);
            }
            let mut clicked = None;
            for (number, problem) in (1..).zip(&self.problems).take(SHOWN_PROBLEMS) {
                let text = problem.text.replace(&folder, "");
                // The map shows where it is, so the file, the line and the key can wait for the pointer.
                let located = text.splitn(3, ": ").nth(2).filter(|_| problem.at.is_some() && text.contains(".toml:"));
                let colour = if problem.is_fault { theme::BAD } else { theme::NOTICE };
                let line = add(&format!("{number}. {}", located.unwrap_or(&text)), colour).on_hover_text(&text);
                clicked = problem.at.filter(|_| line.clicked()).or(clicked);
            }
            if self.problems.len() > SHOWN_PROBLEMS {
                add(&format!("And {} more", self.problems.len() - SHOWN_PROBLEMS), theme::SECONDARY);
            }
            clicked
        });
        if let Some((camera, at)) = self.camera.as_mut().zip(clicked) {
            camera.centre = at;
        }
    }
}
