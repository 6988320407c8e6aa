//! A cutscene: bars across the screen, and a way to skip it.

use egui::{Align2, Area, Id, LayerId, Sense, vec2};

use crate::sim::Order;
use crate::view::keys::Action;
use crate::view::play::commands::{Command, Frame};
use crate::view::ui::theme;

/// Each bar's share of the screen's height.
const BAR: f32 = 0.1;

pub fn cutscene(frame: &mut Frame, may_skip: bool) {
    let screen = frame.ctx.screen_rect();
    let height = (screen.height() * BAR).round();
    for bar in [screen.with_max_y(height), screen.with_min_y(screen.bottom() - height)] {
        frame.ctx.layer_painter(LayerId::background()).rect_filled(bar, 0, theme::INK);
    }
    if may_skip {
        let area = Area::new(Id::new("skip")).anchor(Align2::RIGHT_BOTTOM, vec2(-theme::MARGIN, -12.0));
        let button = egui::Button::new("Skip").shortcut_text(frame.key(Action::FireAgain)).sense(Sense::CLICK);
        if area.show(frame.ctx, |ui| ui.add(button.wrap_mode(egui::TextWrapMode::Extend))).inner.clicked()
            || frame.is_asked(Action::FireAgain)
        {
            frame.commands.retain(|command| !matches!(command, Command::Act(Action::FireAgain)));
            frame.give(vec![Order::Skip]);
        }
    }
}
