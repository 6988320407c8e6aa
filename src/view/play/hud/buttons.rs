//! A button for every key.

use egui::{Align2, Key, Rect, Ui, Vec2, vec2};

use crate::view::keys::{Action, COMMAND};
use crate::view::manual::Manual;
use crate::view::play::commands::{Command, Frame};
use crate::view::play::controls::{Controls, Own, Tool};
use crate::view::play::dialogs::{Dialog, Saved};
use crate::view::scene::stress_colour;
use crate::view::ui::{self, theme};

const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// How fast a local battle runs.
#[derive(Clone, Copy, PartialEq)]
pub struct Pace {
    pub is_paused: bool,
    pub speed: f32,
}

impl Pace {
    pub fn faster(&mut self) {
        self.speed = SPEEDS.into_iter().find(|&speed| speed > self.speed).unwrap_or(self.speed);
    }

    pub fn slower(&mut self) {
        self.speed = SPEEDS.into_iter().rfind(|&speed| speed < self.speed).unwrap_or(self.speed);
    }
}

fn action_button(frame: &mut Frame, ui: &mut Ui, symbol: &str, action: Action, chosen: bool) {
    let button = ui::symbol_button(ui, symbol, &action.label(), &frame.key(action), chosen);
    frame.buttons.push((action.name().into(), button.rect));
    if button.clicked() {
        frame.commands.push(Command::Act(action));
    }
}

fn strip(frame: &mut Frame, id: &str, anchor: Align2, lift: f32, body: impl FnOnce(&mut Frame, &mut Ui)) -> Rect {
    let offset = -anchor.to_sign() * (Vec2::splat(theme::MARGIN) + vec2(0.0, lift));
    let area = egui::Area::new(egui::Id::new(id)).anchor(anchor, offset).show(frame.ctx, |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        theme::panel().inner_margin(5).show(ui, |ui| body(frame, ui));
    });
    area.response.rect
}

/// Time, saving and the menu, in the top right corner. An online battle has no `pace`.
pub fn clock_buttons(frame: &mut Frame, pace: Option<Pace>) -> Rect {
    strip(frame, "clock buttons", Align2::RIGHT_TOP, 0.0, |frame, ui| {
        ui.horizontal(|ui| {
            if let Some(pace) = pace {
                action_button(frame, ui, "«", Action::Slower, pace.speed < 1.0);
                action_button(frame, ui, if pace.is_paused { "▶" } else { "❚❚" }, Action::Pause, pace.is_paused);
                action_button(frame, ui, "»", Action::Faster, pace.speed > 1.0);
                action_button(frame, ui, "⟲", Action::InstantReplay, false);
            }
            action_button(frame, ui, "⚑", Action::Mark, false);
            action_button(frame, ui, "?", Action::Help, false);
            if ui::symbol_button(ui, "☰", "Menu", "Esc", false).clicked() {
                frame.commands.push(Command::Open(Dialog::Menu));
            }
        });
    })
}

/// The tools that are not on the toolbar, and the view, in the bottom left corner.
/// `console` says whether that is open, once a script has logged something.
pub fn tool_buttons(
    frame: &mut Frame,
    player: Option<(Own, &mut Controls)>,
    shows_stress: bool,
    console: Option<bool>,
    lift: f32,
) -> Rect {
    strip(frame, "tool buttons", Align2::LEFT_BOTTOM, lift, |frame, ui| {
        if let Some((own, controls)) = player {
            ui.horizontal(|ui| hand_buttons(frame, ui, own, controls));
        }
        ui.horizontal(|ui| {
            action_button(frame, ui, "+", Action::ZoomIn, false);
            action_button(frame, ui, "−", Action::ZoomOut, false);
            action_button(frame, ui, "⇄", Action::NextFort, false);
            action_button(frame, ui, "▭", Action::Overview, false);
            action_button(frame, ui, "∿", Action::Stress, shows_stress);
            if ui::symbol_button(ui, "§", "Manual", "", false).clicked() {
                frame.commands.push(Command::Open(Dialog::Manual(Manual::default())));
            }
            if let Some(is_open) = console {
                action_button(frame, ui, ">_", Action::Console, is_open);
            }
        });
        if shows_stress {
            stress_legend(ui);
        }
    })
}

/// From about to buckle on the left, to about to snap on the right.
fn stress_legend(ui: &mut Ui) {
    const STEPS: i8 = 10;
    let (area, _) = ui.allocate_exact_size(vec2(152.0, 22.0), egui::Sense::hover());
    let width = area.width() / f32::from(2 * STEPS + 1);
    for step in -STEPS..=STEPS {
        let cell =
            Rect::from_center_size(area.center_top() + vec2(f32::from(step) * width, 4.0), vec2(width + 0.5, 5.0));
        ui.painter().rect_filled(cell, 0, theme::colour(stress_colour(f32::from(step) / f32::from(STEPS))));
    }
    for (side, word) in [(Align2::LEFT_BOTTOM, "pushed"), (Align2::RIGHT_BOTTOM, "pulled")] {
        ui.painter().text(side.pos_in_rect(&area), side, word, theme::regular(10.5), theme::SECONDARY);
    }
}

fn hand_buttons(frame: &mut Frame, ui: &mut Ui, own: Own, controls: &mut Controls) {
    for (symbol, action, tool) in [("⚒", Action::Repair, Tool::Repair), ("♻", Action::Sell, Tool::Sell)] {
        let name = action.name();
        let button =
            |ui: &mut Ui| ui::symbol_button(ui, symbol, &action.label(), &frame.key(action), controls.tool == tool);
        let button = ui.add_enabled_ui(!own.fort.locks.contains(name), button).inner;
        frame.buttons.push((name.into(), button.rect));
        if button.clicked() {
            controls.take(if controls.tool == tool { Tool::Build } else { tool });
        }
    }
    let selects = controls.tool == Tool::Select;
    if ui::symbol_button(ui, "▣", "Select many", &format!("{COMMAND}+drag"), selects).clicked() {
        controls.take(if selects { Tool::Build } else { Tool::Select });
    }
    if ui::symbol_button(ui, "↶", "Take back", &frame.app.settings.keys.shortcut(Key::Z), false).clicked() {
        controls.undo(frame, own);
    }
    controls.snaps ^= ui::symbol_button(ui, "#", "Snapping", "Alt", controls.snaps).clicked();
    ui.add_enabled_ui(!controls.guns.selected.is_empty(), |ui| action_button(frame, ui, "◎", Action::FireAgain, false));
}

/// What a sandbox is for, `drop` below the top margin.
pub fn plan_button(frame: &mut Frame, drop: f32) {
    strip(frame, "plan button", Align2::CENTER_TOP, drop, |frame, ui| {
        if ui.add(egui::Button::new("Save as AI plan").sense(egui::Sense::CLICK)).clicked() {
            frame.commands.push(Command::Open(Dialog::naming(Saved::Plan)));
        }
    });
}
