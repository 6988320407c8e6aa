//! The tiles along the bottom: materials, devices and weapons, each with its key and its price.

use egui::{Align2, Area, Color32, Id, Rect, ScrollArea, Sense, Ui, Vec2, vec2};

use super::{guns, tooltips};
use crate::sim::What;
use crate::view::keys::Action;
use crate::view::play::commands::Frame;
use crate::view::play::controls::{Controls, Own};
use crate::view::tools::{self, Shelf};
use crate::view::ui::{self, Icon, theme};

const WIDEST_TILE: f32 = 58.0;
const NARROWEST_TILE: f32 = 38.0;
/// A narrower tile has no name.
const NAMED_TILE: f32 = 50.0;
const TILE_GAP: f32 = 3.0;
const TITLE_LETTERS: usize = 24;
const PADDING: f32 = 6.0;

/// Also shows the player's guns, beside it or else above it. Returns how far the toolbar reaches up from the margin.
pub fn toolbar(frame: &mut Frame, own: Own, controls: &mut Controls) -> f32 {
    let shelves = tools::shelves(own.rules(), own.fort);
    let tiles = shelves.iter().map(|shelf| shelf.tools.len()).sum::<usize>() as f32;
    let room = frame.ctx.screen_rect().width() - 2.0 * theme::MARGIN;
    let trim = shelves.len() as f32 * (2.0 * (PADDING + 1.0) + theme::GAP - TILE_GAP) - theme::GAP;
    let width = ((room - trim) / tiles - TILE_GAP - 0.1).clamp(NARROWEST_TILE, WIDEST_TILE);
    let size = vec2(width, if width < NAMED_TILE { 58.0 } else { 74.0 });
    let spare = room - trim - tiles * (width + TILE_GAP) - theme::GAP;
    let is_beside = spare >= guns::width_for(4);
    let (anchor, inset) = if is_beside { (Align2::LEFT_BOTTOM, theme::MARGIN) } else { (Align2::CENTER_BOTTOM, 0.0) };
    let area = Area::new(Id::new("toolbar")).anchor(anchor, vec2(inset, -theme::MARGIN)).show(frame.ctx, |ui| {
        ui.set_max_width(room);
        let mut row = |ui: &mut Ui| {
            for Shelf { title, tools } in &shelves {
                let title = ui::one_line(title, TITLE_LETTERS);
                shelf(ui, &title, |ui| tools.iter().for_each(|&what| tile(frame, ui, own, controls, what, size)));
            }
        };
        // Only a mission that adds many tools needs to scroll.
        match spare < -theme::GAP {
            true => drop(ScrollArea::horizontal().min_scrolled_width(room).show(ui, |ui| ui.horizontal_top(row))),
            false => drop(ui.horizontal_top(&mut row)),
        }
    });
    let height = area.response.rect.height() + theme::GAP;
    let (lift, width) = if is_beside { (0.0, spare) } else { (height, room * 0.27) };
    guns::panel(frame, own, controls, lift, width);
    height
}

/// A titled row in a panel of its own.
pub fn shelf(ui: &mut Ui, title: &str, row: impl FnOnce(&mut Ui)) {
    theme::panel().inner_margin(PADDING).show(ui, |ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing = vec2(TILE_GAP, 4.0);
            ui.add(egui::Label::new(ui::caps(&format!(" {title}"))).extend());
            ui.horizontal(row);
        });
    });
}

fn tile(frame: &mut Frame, ui: &mut Ui, own: Own, controls: &mut Controls, what: What, size: Vec2) {
    let (rules, name) = (own.rules(), what.name(own.rules()));
    let response = ui::tile(ui, &ui::title(name), size, controls.holds(what), Sense::CLICK);
    let (area, lock) = (response.rect, tooltips::lock(own, what));
    frame.buttons.push((name.into(), area));
    let side = (size.x - 11.0).min(size.y - 36.0).max(28.0);
    let picture = Rect::from_center_size(area.center_top() + vec2(2.0, 26.0), Vec2::splat(side));
    let dim = |colour: Color32| if lock.is_some() { colour.gamma_multiply(0.4) } else { colour };
    let icon = frame.app.icons.image(frame.ctx, Icon::of(rules, what, own.fort.team), side);
    icon.tint(dim(Color32::WHITE)).paint_at(ui, picture);
    let painter = ui.painter();
    if lock.is_some() {
        ui::padlock(painter, picture.center(), 15.0, theme::TEXT);
    }
    let key = Action::for_tool(rules, what).map(|action| frame.key(action)).unwrap_or_default();
    let cap = ui::fitted(painter, &key, theme::bold(10.0), dim(theme::SECONDARY), size.x - 6.0);
    ui::put(painter, area.min + vec2(4.0, 2.0), Align2::LEFT_TOP, cap);
    if size.x >= NAMED_TILE {
        let label = ui::fitted(painter, &short(name), theme::regular(10.5), dim(theme::TEXT), size.x);
        ui::put(painter, area.center_bottom() - vec2(0.0, 23.0), Align2::CENTER_CENTER, label);
    }
    let cost = tooltips::cost(rules, what);
    let is_short = lock.is_none() && !rules.battle.free_building && own.fort.stock.covers(cost).is_err();
    let ink = dim(if is_short { theme::BAD } else { theme::METAL });
    let at = area.center_bottom() + vec2(6.0, -9.0);
    let price = painter.text(at, Align2::CENTER_CENTER, ui::grouped(cost.metal), theme::bold(10.5), ink);
    ui::ingot(painter, price.left_center() - vec2(7.0, 0.0), 9.5, dim(theme::SECONDARY));
    if ui::tip(response, |ui| tooltips::tooltip(ui, own, what, &key)).clicked() {
        controls.pick(what);
    }
}

/// `machine_gun` as `m. gun`.
fn short(name: &str) -> String {
    match name.split_once('_').zip(name.chars().next()) {
        Some(((_, rest), initial)) => format!("{initial}. {}", rest.replace('_', " ")),
        None => name.into(),
    }
}
