//! The tiles along the bottom: materials, devices and weapons, each with its key and its price.

use egui::{Align2, Area, Color32, Id, Rect, ScrollArea, Sense, Ui, Vec2, vec2};

use super::{guns, tooltips};
use crate::sim::What;
use crate::view::keys::{Action, Chord};
use crate::view::manual::facts;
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
/// The first shelf stays open beside the tabs if it has no more tools than this.
const MOST_PINNED: usize = 8;
/// What a shelf's panel takes besides its tiles.
const TRIM: f32 = 2.0 * (PADDING + 1.0) + theme::GAP - TILE_GAP;

/// Shows every shelf if they fit in a row, and otherwise one at a time, under tabs.
#[derive(Default)]
pub struct Toolbar {
    /// The place of the open tab.
    tab: usize,
}

impl Toolbar {
    /// Also shows the player's guns, beside it or else above it. Returns how far each reaches up from the margin.
    pub fn show(&mut self, frame: &mut Frame, own: Own, controls: &mut Controls) -> (f32, f32) {
        let shelves = tools::shelves(own.rules(), own.fort);
        let room = frame.ctx.screen_rect().width() - 2.0 * theme::MARGIN + theme::GAP;
        let count = |shelves: &[Shelf]| shelves.iter().map(|shelf| shelf.tools.len()).sum::<usize>() as f32;
        let all_fit = count(&shelves) * (NARROWEST_TILE + TILE_GAP) + shelves.len() as f32 * TRIM <= room;
        let is_pinned = shelves.len() > 1 && shelves[0].tools.len() <= MOST_PINNED;
        let (open, tabs) = shelves.split_at(if all_fit { shelves.len() } else { usize::from(is_pinned) });
        let longest = tabs.iter().map(|shelf| shelf.tools.len()).max().unwrap_or(0) as f32;
        let trim = (open.len() + tabs.len().min(1)) as f32 * TRIM;
        // Tabs need some width even over short shelves.
        let tiles = count(open) + if tabs.is_empty() { 0.0 } else { longest.max(tabs.len() as f32 * 1.7) };
        let width = ((room - trim) / tiles - TILE_GAP - 0.1).clamp(NARROWEST_TILE, WIDEST_TILE);
        let size = vec2(width, if width < NAMED_TILE { 58.0 } else { 74.0 });
        let spare = room - trim - tiles * (width + TILE_GAP) - theme::GAP;
        let in_a_row = (tiles + spare.min(0.0) / (width + TILE_GAP) - count(open) + 0.25).max(1.0) as usize;
        let is_beside = spare >= guns::width_for(4);
        let (anchor, inset) =
            if is_beside { (Align2::LEFT_BOTTOM, theme::MARGIN) } else { (Align2::CENTER_BOTTOM, 0.0) };
        let picked = controls.just_picked.take();
        self.tab =
            tabs.iter().position(|shelf| picked.is_some_and(|what| shelf.tools.contains(&what))).unwrap_or(self.tab);
        let area = Area::new(Id::new("toolbar")).anchor(anchor, vec2(inset, -theme::MARGIN)).show(frame.ctx, |ui| {
            ui.horizontal_top(|ui| {
                for Shelf { title, tools } in open {
                    let title = ui::one_line(title, TITLE_LETTERS);
                    shelf(ui, &title, |ui| tools.iter().for_each(|&what| tile(frame, ui, own, controls, what, size)));
                }
                let Some(shown) = tabs.get(self.tab).or(tabs.first()) else { return };
                theme::panel().inner_margin(PADDING).show(ui, |ui| {
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing = Vec2::splat(TILE_GAP);
                        // It is as large for each shelf, so that the tabs stay where they are.
                        let rows = (longest as usize).div_ceil(in_a_row) as f32;
                        ui.set_width(in_a_row as f32 * (width + TILE_GAP) - TILE_GAP);
                        self.tabs(frame, ui, own, tabs, shown);
                        ui.set_min_height(rows * (size.y + TILE_GAP) - TILE_GAP);
                        for row in shown.tools.chunks(in_a_row) {
                            ui.horizontal(|ui| row.iter().for_each(|&what| tile(frame, ui, own, controls, what, size)));
                        }
                    });
                });
            });
        });
        let height = area.response.rect.height() + theme::GAP;
        let (lift, width) = if is_beside { (0.0, spare) } else { (height, room * 0.27) };
        (height, height.max(lift + guns::panel(frame, own, controls, lift, width)))
    }

    fn tabs(&mut self, frame: &mut Frame, ui: &mut Ui, own: Own, tabs: &[Shelf], shown: &Shelf) {
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().min_scrolled_height(0.0).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal(|ui| {
                for (place, shelf) in tabs.iter().enumerate() {
                    let (title, is_open) = (ui::one_line(shelf.title, TITLE_LETTERS), shelf.title == shown.title);
                    let ink = if is_open { theme::TEXT } else { theme::SECONDARY };
                    let words = ui.painter().layout_no_wrap(title.to_uppercase(), theme::bold(10.0), ink);
                    let tab = ui::tile(ui, &title, vec2(words.size().x + 18.0, 18.0), is_open, Sense::CLICK);
                    ui::put(ui.painter(), tab.rect.center(), Align2::CENTER_CENTER, words);
                    if !is_open {
                        // A hint for one of its tools points at the tab.
                        frame.buttons.extend(shelf.tools.iter().map(|what| (what.name(own.rules()).into(), tab.rect)));
                    }
                    if tab.clicked() {
                        self.tab = place;
                    }
                }
            });
        });
    }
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
    let title = ui::kind_title(rules, what);
    let response = ui::tile(ui, &title, size, controls.holds(what), Sense::CLICK);
    let (area, lock) = (response.rect, tooltips::lock(own, what));
    frame.buttons.push((name.into(), area));
    let side = (size.x - 11.0).min(size.y - 36.0).max(28.0);
    let picture = Rect::from_center_size(area.center_top() + vec2(2.0, 26.0), Vec2::splat(side));
    let dim = |colour: Color32| if lock.is_some() { colour.gamma_multiply(0.4) } else { colour };
    let icon = frame.app.icons.image(frame.ctx, Icon::of(own.world, what, own.fort.team), side);
    icon.tint(dim(Color32::WHITE)).paint_at(ui, picture);
    let painter = ui.painter();
    if lock.is_some() {
        ui::padlock(painter, picture.center(), 15.0, theme::TEXT);
    }
    let own_key = Chord::for_tool(rules, what).map(|chord| frame.app.settings.keys.chord_name(chord));
    let key = Action::for_tool(rules, what).map(|action| frame.key(action)).or(own_key).unwrap_or_default();
    let cap = ui::fitted(painter, &key, theme::bold(10.0), dim(theme::SECONDARY), size.x - 6.0);
    ui::put(painter, area.min + vec2(4.0, 2.0), Align2::LEFT_TOP, cap);
    if size.x >= NAMED_TILE {
        let label = ui::fitted(painter, &short(&title), theme::regular(10.5), dim(theme::TEXT), size.x);
        ui::put(painter, area.center_bottom() - vec2(0.0, 23.0), Align2::CENTER_CENTER, label);
    }
    let cost = facts::cost(rules, what);
    let is_short = lock.is_none() && !rules.battle.free_building && own.fort.stock.covers(cost).is_err();
    let ink = dim(if is_short { theme::BAD } else { theme::METAL });
    let at = area.center_bottom() + vec2(6.0, -9.0);
    let price = painter.text(at, Align2::CENTER_CENTER, ui::priced(cost.metal), theme::bold(10.5), ink);
    ui::ingot(painter, price.left_center() - vec2(7.0, 0.0), 9.5, dim(theme::SECONDARY));
    if ui::tip(response, |ui| tooltips::tooltip(ui, own, what, &key)).clicked() {
        controls.pick(what);
    }
}

/// `Machine gun` as `m. gun`, and `Smoke mortar` as `smoke`.
fn short(title: &str) -> String {
    let title = title.to_lowercase();
    match title.split_once(' ').zip(title.chars().next()) {
        Some(((first, _), _)) if first.chars().count() <= 5 => first.into(),
        Some(((_, rest), initial)) => format!("{initial}. {rest}"),
        None => title,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_two_shipped_tools_have_one_label() {
        let rules = &*tools::SHIPPED;
        let is_placed = |what: &What| !matches!(*what, What::Device(kind) if rules.base_of(&rules[kind]).is_some());
        let labels = Vec::from_iter(rules.kinds().filter(is_placed).map(|what| short(&ui::kind_title(rules, what))));
        assert_eq!(BTreeSet::from_iter(&labels).len(), labels.len(), "{labels:?}");
    }
}
