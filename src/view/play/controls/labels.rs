//! The small card beside the pointer: a cost or a refusal, an aim, or the state of what is pointed at.

use egui::{Align2, Area, Context, Id, Order, RichText, Sense, TextWrapMode, Ui, vec2};

use super::aiming::last_aim;
use super::guns;
use super::pointer::{Own, Pointer, Proposal};
use crate::sim::time::seconds;
use crate::sim::{Aim, Condition, Device, Refusal, Strut, What};
use crate::view::play::commands::Frame;
use crate::view::ui::{self, theme};

/// The pointer rests this long on a thing before it is described.
const REST_SECONDS: f64 = 0.45;

fn card(ctx: &Context, body: impl FnOnce(&mut Ui)) {
    card_by(ctx, Align2::LEFT_BOTTOM, body);
}

/// With this corner nearest the pointer.
fn card_by(ctx: &Context, corner: Align2, body: impl FnOnce(&mut Ui)) {
    let Some(pointer) = ctx.pointer_latest_pos() else { return };
    let area = Area::new(Id::new("card")).order(Order::Tooltip).interactable(false).fade_in(false);
    area.pivot(corner).fixed_pos(pointer - corner.to_sign() * vec2(26.0, 22.0)).show(ctx, |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 16.0;
        theme::panel().inner_margin(vec2(9.0, 6.0)).show(ui, body);
    });
}

fn small(text: impl Into<String>) -> RichText {
    ui::quiet(text).size(12.0)
}

fn refusal(ui: &mut Ui, refusal: Refusal) {
    ui.label(small(refusal.to_string()).color(theme::BAD));
}

pub fn proposal(frame: &Frame, own: Own, proposal: &Proposal) {
    card(frame.ctx, |ui| {
        ui.label(ui::strong(&proposal.title, 12.0));
        if !proposal.orders.is_empty() && (proposal.cost.metal != 0.0 || !proposal.note.is_empty()) {
            ui.horizontal(|ui| {
                ui::price(ui, proposal.cost, Some(own.fort.stock));
                ui::price(ui, proposal.cost * -1.0, None);
                ui.label(small(if proposal.cost.metal < 0.0 { "back" } else { &proposal.note }));
            });
        }
        if proposal.waits && proposal.refusal.is_none() && own.fort.stock.covers(proposal.cost).is_err() {
            ui.label(small("Queued until you can pay").color(theme::NOTICE));
        }
        if let Some(why) = proposal.refusal {
            refusal(ui, why);
        }
    });
}

pub fn aim(frame: &Frame, own: Own, device: &Device, aim: Aim) {
    let has_power = own.rules().weapon(device.kind).min_power < 1.0;
    let words = |aim: Aim| match has_power {
        true => format!("{:.1}° · {:.1}%", aim.elevation(), 100.0 * aim.share()),
        false => format!("{:.1}°", aim.elevation()),
    };
    // Under the arc, which it must not hide.
    let corner = if aim.direction().x < 0.0 { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
    card_by(frame.ctx, corner, |ui| {
        ui.label(ui::strong(words(aim), 12.0));
        ui.label(small(format!("last {}", words(last_aim(device)))).color(theme::NOTICE));
        match own.refusal_to_fire(device, aim) {
            Some(why) if guns::passes(why) => drop(ui.label(small("Fires when it is ready"))),
            Some(why) => refusal(ui, why),
            None => {}
        }
    });
}

/// Describes whatever the pointer rests on, in any fort.
pub fn inspect(frame: &Frame, own: Own, pointer: Pointer) {
    if seconds_at_rest(frame.ctx, pointer) < REST_SECONDS {
        return;
    }
    let mut forts = frame.world.forts().iter().map(|fort| Own { world: frame.world, fort });
    let Some((owner, id)) = forts.find_map(|owner| Some((owner, owner.piece_at(pointer)?))) else { return };
    card(frame.ctx, |ui| {
        if let Some(it) = owner.fort.strut(id) {
            strut(ui, owner, it);
        }
        if let Some(it) = owner.fort.device(id) {
            device(ui, owner, it);
        }
        if own.fort.device(id).is_some_and(|device| own.rules().upgrades_of(device.kind).next().is_some()) {
            ui.label(small("Right-click to upgrade").color(theme::ACCENT));
        }
    });
}

fn seconds_at_rest(ctx: &Context, pointer: Pointer) -> f64 {
    let (now, has_clicked) = ctx.input(|input| (input.time, input.pointer.any_released()));
    ctx.data_mut(|data| {
        let (place, since) = data.get_temp_mut_or(Id::new("rest"), (pointer.at, now));
        if has_clicked || place.distance(pointer.at) > 3.0 * pointer.point {
            (*place, *since) = (pointer.at, now);
        }
        now - *since
    })
}

fn strut(ui: &mut Ui, owner: Own, strut: &Strut) {
    let material = &owner.rules()[strut.material];
    heading(ui, &ui::kind_title(owner.rules(), What::Material(strut.material)), &strut.condition, material.health);
    let stress = owner.fort.stress(strut);
    let load = if stress < 0.0 { "pushed" } else { "pulled" };
    ui.label(small(format!("{:.1} m, {load} to {:.0}% of its strength", strut.rest, 100.0 * stress.abs())));
    if strut.is_burning() {
        ui.label(small("On fire").color(theme::BAD));
    }
}

fn device(ui: &mut Ui, owner: Own, device: &Device) {
    let kind = &owner.rules()[device.kind];
    heading(ui, &ui::kind_title(owner.rules(), What::Device(device.kind)), &device.condition, kind.health);
    let share = if kind.wind_driven { device.wind } else { 1.0 };
    for (rate, name) in [(kind.metal_rate, "metal"), (kind.energy_rate, "energy")] {
        if rate > 0.0 && device.is_working() {
            ui.label(small(format!("+{:.0} {name} a second", rate * share)));
        }
    }
    if device.disabled_ticks > 0 {
        ui.label(small(format!("Out of action, {:.0} s", seconds(device.disabled_ticks).ceil())).color(theme::BAD));
    }
    if let Some(gun) = device.gun.as_ref().filter(|gun| gun.reload_ticks > 0) {
        ui.label(small(format!("Reloading, {:.0} s", seconds(gun.reload_ticks).ceil())));
    }
}

fn heading(ui: &mut Ui, title: &str, condition: &Condition, full: f32) {
    let health = (full - condition.damage).max(0.0);
    ui.horizontal(|ui| {
        ui.label(ui::strong(title, 12.0));
        let (area, _) = ui.allocate_exact_size(vec2(44.0, 5.0), Sense::hover());
        ui::bar(ui.painter(), area, health / full, if health < 0.4 * full { theme::BAD } else { theme::GOOD });
        ui.label(small(format!("{} / {}", ui::grouped(health.ceil()), ui::grouped(full))));
    });
    if !condition.is_finished() {
        ui.label(small(format!("Finished in {:.0} s", seconds(condition.build_ticks).ceil())));
    } else if condition.repairing {
        ui.label(small("Under repair"));
    }
}
