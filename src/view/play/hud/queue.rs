//! How much waits in the fort's queue.

use egui::{Align2, Button, Sense, vec2};

use crate::sim::{Order, Resources};
use crate::view::play::commands::Frame;
use crate::view::play::controls::Own;
use crate::view::ui::{self, theme};

/// At the left side, from `top`. Returns the height that it takes.
pub fn queue(frame: &mut Frame, own: Own, top: f32) -> f32 {
    let queue = &own.fort.queue;
    if queue.is_empty() {
        return 0.0;
    }
    let cost = queue.iter().fold(Resources::default(), |sum, queued| sum + own.outlines(&queued.order).1);
    let (is_cleared, area) = ui::float(frame.ctx, "queue", Align2::LEFT_TOP, vec2(0.0, top - theme::MARGIN), |ui| {
        let row = ui.horizontal(|ui| {
            ui.label(ui::strong(format!("{} queued", queue.len()), 12.0).color(theme::NOTICE));
            ui::price(ui, own.world.price(cost), Some(own.fort.stock));
            let clear = ui.add(Button::new("Clear").small().sense(Sense::CLICK));
            ui::name_area(ui, "Clear the queue", clear.rect);
            clear.clicked()
        });
        row.inner
    });
    if is_cleared {
        frame.give(vec![Order::Unqueue { id: None }]);
    }
    area.height() + theme::GAP
}
