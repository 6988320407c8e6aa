//! The row of buttons under the timeline. On a narrow window the choices fold into menus.

use egui::{AboveOrBelow, Align, Align2, Key, Layout, PopupCloseBehavior, Rect, Sense, Ui, vec2};

use super::battlefield::CameraMode;
use super::command::Command;
use super::widgets::{Segment, segments, text_button};
use crate::record::{Clock, SPEEDS};
use crate::sim::time::clock;
use crate::view::keys::{Action, Keys};
use crate::view::ui::theme::{self, ACCENT, INK, SECONDARY, TEXT};
use crate::view::ui::{self, caps, put};

pub const HEIGHT: f32 = 52.0;
const SPEED_NAMES: [&str; SPEEDS.len()] = ["¼×", "½×", "1×", "2×", "4×", "8×", "16×"];
/// The widths from which there is room for every choice, and then for captions too.
const ROOMY: f32 = 1220.0;
const WIDE: f32 = 1460.0;

pub struct Controls<'a> {
    pub clock: &'a Clock,
    pub mode: CameraMode,
    pub keys: &'a Keys,
    pub commands: &'a mut Vec<Command>,
}

impl Controls<'_> {
    pub fn show(&mut self, ui: &mut Ui) {
        let width = ui.available_width();
        let space = if width >= WIDE { 22.0 } else { 8.0 };
        ui.spacing_mut().item_spacing.x = if width >= WIDE { 8.0 } else { 4.0 };
        self.time(ui);
        self.transport(ui);
        ui.add_space(space);
        let speeds =
            SPEED_NAMES.iter().zip(SPEEDS).map(|(name, speed)| Segment::new(name, speed == self.clock.speed()));
        let speed = choice(ui, "Speed", if width >= WIDE { 42.0 } else { 35.0 }, width, speeds.collect());
        self.commands.extend(speed.map(|place| Command::Speed(SPEEDS[place])));
        ui.add_space(space);
        let modes = CameraMode::ALL.iter().map(|&mode| Segment {
            is_enabled: mode.suits(self.clock.record()),
            ..Segment::new(mode.name(), mode == self.mode)
        });
        let mode = choice(ui, "Camera", if width >= WIDE { 82.0 } else { 72.0 }, width, modes.collect());
        self.commands.extend(mode.map(|place| Command::CameraMode(CameraMode::ALL[place])));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.actions(ui));
    }

    fn time(&self, ui: &mut Ui) {
        let end = clock(self.clock.record().end());
        // As wide as it will ever be, so that the buttons stay put.
        let (area, _) = ui.allocate_exact_size(vec2(20.0 * end.len() as f32 + 22.0, 30.0), Sense::hover());
        let now = clock(self.clock.tick());
        let now = ui.painter().text(area.left_center(), Align2::LEFT_CENTER, now, theme::bold(18.0), TEXT);
        let after = now.right_bottom() + vec2(5.0, -1.5);
        ui.painter().text(after, Align2::LEFT_BOTTOM, format!("/ {end}"), theme::regular(13.0), SECONDARY);
    }

    fn transport(&mut self, ui: &mut Ui) {
        let (is_playing, is_reversed) = (self.clock.is_playing(), self.clock.is_reversed());
        self.button(ui, "Previous event", "↑", Command::PreviousEvent, false);
        self.button(ui, "Back one tick", &self.keys.label(Key::Comma), Command::Step(-1), false);
        self.button(ui, "Reverse", &self.keys.label(Key::J), Command::Reverse, is_reversed);
        self.play_or_pause(ui, is_playing);
        self.button(ui, "Forwards", &self.keys.label(Key::L), Command::Play, is_playing && !is_reversed);
        self.button(ui, "On one tick", &self.keys.label(Key::Period), Command::Step(1), false);
        self.button(ui, "Next event", "↓", Command::NextEvent, false);
    }

    fn button(&mut self, ui: &mut Ui, name: &str, key: &str, command: Command, is_chosen: bool) {
        let response = ui::explained(ui::tile(ui, name, vec2(34.0, 30.0), is_chosen, Sense::CLICK), name, key);
        let is_back = matches!(command, Command::PreviousEvent | Command::Step(-1) | Command::Reverse);
        let (painter, along) = (ui.painter(), vec2(if is_back { -1.0 } else { 1.0 }, 0.0));
        let at = |offset: f32| response.rect.center() + along * offset;
        let (heads, size, bar): (&[f32], _, _) = match command {
            Command::Step(_) => (&[3.0], 5.0, Some(-4.5)),
            Command::PreviousEvent | Command::NextEvent => (&[-5.5, 2.0], 5.0, Some(8.0)),
            _ => (&[0.0], 6.5, None),
        };
        for &offset in heads {
            ui::arrowhead(painter, at(offset), along * size, TEXT);
        }
        if let Some(offset) = bar {
            painter.rect_filled(Rect::from_center_size(at(offset), vec2(2.0, 12.0)), 0, TEXT);
        }
        self.commands.extend(response.clicked().then_some(command));
    }

    fn play_or_pause(&mut self, ui: &mut Ui, is_playing: bool) {
        let (area, response) = ui.allocate_exact_size(vec2(38.0, 38.0), Sense::CLICK);
        let (name, painter) = (if is_playing { "Pause" } else { "Play" }, ui.painter());
        ui::name_area(ui, name, area);
        painter.circle_filled(area.center(), 19.0, if response.hovered() { ACCENT } else { TEXT });
        if is_playing {
            for side in [-4.2, 4.2] {
                painter.rect_filled(Rect::from_center_size(area.center() + vec2(side, 0.0), vec2(4.5, 14.0)), 1, INK);
            }
        } else {
            ui::arrowhead(painter, area.center() + vec2(2.0, 0.0), vec2(8.0, 0.0), INK);
        }
        let response = ui::explained(response, name, &self.keys.name(Action::Pause));
        self.commands.extend(response.clicked().then_some(Command::PlayOrPause));
    }

    fn actions(&mut self, ui: &mut Ui) {
        let label = ui.painter().layout_no_wrap("Play from here".into(), theme::bold(13.5), INK);
        let (area, response) = ui.allocate_exact_size(vec2(label.size().x + 44.0, 34.0), Sense::CLICK);
        ui.painter().rect_filled(area, 7, ACCENT.lerp_to_gamma(TEXT, if response.hovered() { 0.3 } else { 0.0 }));
        ui::arrowhead(ui.painter(), area.left_center() + vec2(17.0, 0.0), vec2(6.0, 0.0), INK);
        put(ui.painter(), area.left_center() + vec2(30.0, 0.0), Align2::LEFT_CENTER, label);
        let buttons = [
            (ui::explained(response, "Take over a fort at this moment", "Enter"), Command::TakeOver),
            (text_button(ui, "Save clip", &self.keys.label(Key::X), false), Command::Clip),
            (text_button(ui, "Mark", &self.keys.name(Action::Mark), false), Command::Mark),
        ];
        self.commands.extend(buttons.iter().filter(|(button, _)| button.clicked()).map(|(_, command)| command));
    }
}

/// Every choice in a row if the bar's `width` has room, or else the chosen one, with the row popping up from it.
fn choice(ui: &mut Ui, name: &str, cell_width: f32, width: f32, choices: Vec<Segment>) -> Option<usize> {
    let cell = vec2(cell_width, 26.0);
    if width >= WIDE {
        ui.label(caps(name));
    }
    if width >= ROOMY {
        return segments(ui, cell, &choices);
    }
    let button = ui::tile(ui, name, vec2(cell_width + 22.0, 30.0), false, Sense::CLICK);
    // A piece of music has a speed of its own.
    let chosen = choices.iter().find(|choice| choice.is_chosen).map_or("♫", |choice| choice.text);
    ui.painter().text(button.rect.center() - vec2(6.0, 0.0), Align2::CENTER_CENTER, chosen, theme::bold(12.5), TEXT);
    ui::arrowhead(ui.painter(), button.rect.right_center() - vec2(10.0, 0.0), vec2(0.0, -3.5), SECONDARY);
    let id = button.id.with("choices");
    if button.clicked() {
        ui.memory_mut(|memory| memory.toggle_popup(id));
    }
    let (above, closing) = (AboveOrBelow::Above, PopupCloseBehavior::CloseOnClick);
    egui::popup_above_or_below_widget(ui, id, &button, above, closing, |ui| segments(ui, cell, &choices)).flatten()
}
