//! The player's weapons and groups, each in a ring that fills as it reloads.

use egui::{Align2, Area, Color32, Id, Rect, ScrollArea, Sense, Ui, Vec2, vec2};

use super::toolbar::shelf;
use crate::sim::time::{seconds, ticks};
use crate::sim::{Device, Refusal, What};
use crate::view::keys::{Action, COMMAND};
use crate::view::play::commands::Frame;
use crate::view::play::controls::{Battery, Controls, Own, draw_last_aims, keeps_firing, toggle_keep_firing};
use crate::view::ui::{self, Icon, theme};

const CHIP: Vec2 = vec2(52.0, 74.0);
const RING: f32 = 22.0;

/// The width of a panel of so many.
pub fn width_for(chips: usize) -> f32 {
    chips as f32 * (CHIP.x + 3.0) + 11.0
}

pub fn panel(frame: &mut Frame, own: Own, controls: &mut Controls, lift: f32, room: f32) -> f32 {
    let batteries = controls.guns.batteries(own);
    if batteries.is_empty() {
        return 0.0;
    }
    let offset = -Vec2::splat(theme::MARGIN) - vec2(0.0, lift);
    let shown = Area::new(Id::new("guns")).anchor(Align2::RIGHT_BOTTOM, offset).show(frame.ctx, |ui| {
        ui.style_mut().spacing.scroll = egui::style::ScrollStyle::thin();
        ui.style_mut().always_scroll_the_only_direction = true;
        let width = width_for(batteries.len()).min(room) - 14.0;
        shelf(ui, "Your guns", |ui| {
            let row = ScrollArea::horizontal().max_width(width).min_scrolled_width(width);
            row.show(ui, |ui| batteries.iter().for_each(|battery| chip(frame, ui, own, controls, battery)));
        });
    });
    shown.response.rect.height() + theme::GAP
}

fn chip(frame: &mut Frame, ui: &mut Ui, own: Own, controls: &mut Controls, battery: &Battery) {
    let (area, response) = ui.allocate_exact_size(CHIP, Sense::CLICK);
    let lead = battery.devices[0];
    let slowest = battery.devices.iter().max_by_key(|device| wait_ticks(device)).unwrap_or(&lead);
    let is_selected = controls.guns.selected.contains(&lead.id);
    let (share, status, colour) = state(own, controls, slowest, is_selected);
    let (painter, centre) = (ui.painter(), area.center_top() + vec2(0.0, RING + 3.0));
    let fill = if response.hovered() { theme::HOVERED } else { theme::TILE };
    painter.circle_filled(centre, RING, if is_selected { theme::CHOSEN } else { fill });
    ui::ring(painter, centre, RING, share, if is_selected && share >= 1.0 { theme::TEXT } else { colour });
    let icon = Icon::of(own.world, What::Device(lead.kind), own.fort.team);
    frame.app.icons.image(frame.ctx, icon, 29.0).paint_at(ui, Rect::from_center_size(centre, Vec2::splat(29.0)));
    let badge = |offset: Vec2, text: String| {
        painter.rect_filled(Rect::from_center_size(centre + offset, vec2(17.0, 14.0)), 4, theme::TRACK);
        painter.text(centre + offset, Align2::CENTER_CENTER, text, theme::bold(10.0), theme::TEXT);
    };
    if let Some(digit) = battery.digit {
        badge(vec2(0.0, RING + 1.0), digit.to_string());
    }
    if battery.devices.len() > 1 {
        badge(vec2(17.0, -17.0), format!("×{}", battery.devices.len()));
    }
    painter.text(area.center_bottom(), Align2::CENTER_BOTTOM, status, theme::regular(11.0), colour);
    if response.hovered() {
        draw_last_aims(frame, own, &battery.ids());
    }
    frame.buttons.push(("fire".into(), area));
    if let Some(digit) = battery.digit {
        ui::name_area(ui, &format!("Gun {digit}"), area);
    }
    let response = ui::tip(response, |ui| tooltip(frame, ui, &ui::kind_title(own.rules(), What::Device(lead.kind))));
    if response.secondary_clicked() {
        frame.give(toggle_keep_firing(&own.last_aims(&battery.ids())));
    } else if response.clicked() && ui.input(|input| input.modifiers.shift) {
        for id in battery.ids() {
            controls.guns.toggle(id);
        }
    } else if response.clicked() {
        controls.arm(frame, own, battery);
    }
}

fn wait_ticks(device: &Device) -> u32 {
    device.condition.build_ticks + device.gun.as_ref().map_or(0, |gun| gun.reload_ticks)
}

/// How full its ring is, and a word for its state with that word's colour.
fn state(own: Own, controls: &Controls, device: &Device, is_selected: bool) -> (f32, String, Color32) {
    let (kind, wait) = (&own.rules()[device.kind], wait_ticks(device));
    let whole = if device.condition.is_finished() {
        own.rules().weapon(device.kind).reload_seconds
    } else {
        kind.build_seconds
    };
    let share = 1.0 - wait as f32 / ticks(whole).max(1) as f32;
    let refusal = own.refusal_as_laid(device);
    let will_fire = keeps_firing(device) || controls.guns.waiting.contains(&device.id);
    let countdown = format!("{}{:.0} s", if will_fire { "↻ " } else { "" }, seconds(wait).ceil());
    let (status, colour) = match refusal {
        _ if is_selected && controls.is_aiming() => ("aiming".into(), theme::TEXT),
        _ if !device.condition.is_finished() => (countdown, theme::NOTICE),
        _ if device.disabled_ticks > 0 => ("disabled".into(), theme::BAD),
        _ if wait > 0 => (countdown, theme::ACCENT),
        Some(Refusal::NoMetal) => ("metal".into(), theme::BAD),
        Some(Refusal::NoEnergy) => ("energy".into(), theme::BAD),
        Some(Refusal::Blocked) => ("blocked".into(), theme::BAD),
        Some(Refusal::NoMark) => ("no mark".into(), theme::NOTICE),
        _ if will_fire || own.rules().weapon(device.kind).guards > 0.0 => ("auto".into(), theme::GOOD),
        _ => ("ready".into(), theme::GOOD),
    };
    (share, status, colour)
}

fn tooltip(frame: &Frame, ui: &mut Ui, title: &str) {
    ui.label(ui::strong(title, 14.0));
    ui.label("Click to aim it, and click again to fire.");
    let (again, keep) = (frame.key(Action::FireAgain), frame.key(Action::KeepFiring));
    let more = format!("{again} fires at the last aim. A right click or the {keep} key keeps it firing.");
    ui.label(
        ui::quiet(format!("{more} Shift-click to select several, and {COMMAND} with a digit to group them."))
            .size(12.0),
    );
}
