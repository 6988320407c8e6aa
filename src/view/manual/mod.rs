//! The manual: the tree of tech, what counters what, and a page for each kind, all made from the rules.

pub mod facts;
mod links;

use egui::{Align2, Context, Label, Pos2, Rect, ScrollArea, Sense, Stroke, Ui, UiBuilder, Vec2, pos2, vec2};

use super::tools::SHIPPED;
use super::ui::{self, Icon, theme};
use super::{App, Go, Screen, page};
use crate::sim::{Art, Rules, Team, What};

const SIZE: Vec2 = vec2(1120.0, 680.0);
const PAGE_WIDTH: f32 = 270.0;
const TILE: Vec2 = vec2(74.0, 58.0);
/// Of a row of the tree, for each step from its root.
const INDENT: f32 = 18.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manual {
    shows_counters: bool,
    open: Option<What>,
}

/// One frame of it.
struct Book<'a> {
    app: &'a mut App,
    rules: &'a Rules,
    art: &'a Art,
    open: &'a mut Option<What>,
}

impl Manual {
    /// Over a battle, with its rules. Returns whether it is still open.
    pub fn dialog(&mut self, app: &mut App, ctx: &Context, rules: &Rules, art: &Art) -> bool {
        let size = SIZE.min(ctx.screen_rect().size()) - vec2(80.0, 120.0);
        let body = |ui: &mut Ui| {
            let (area, _) = ui.allocate_exact_size(size, Sense::hover());
            let close =
                UiBuilder::new().max_rect(Rect::from_min_size(area.right_top() - vec2(70.0, 40.0), vec2(70.0, 30.0)));
            self.lay_out(app, &mut ui.new_child(UiBuilder::new().max_rect(area)), rules, art);
            !ui::button(&mut ui.new_child(close), "Close").clicked()
        };
        ui::dialog(ctx, "Manual", size.x, body).unwrap_or(false)
    }

    fn lay_out(&mut self, app: &mut App, ui: &mut Ui, rules: &Rules, art: &Art) {
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_x(whole.right() - PAGE_WIDTH);
        let mut list = ui.new_child(UiBuilder::new().id_salt("list").max_rect(left.with_max_x(left.right() - 16.0)));
        list.horizontal(|ui| {
            for (title, shows_counters) in [("Tech tree", false), ("Counters", true)] {
                if ui::tab(ui, title, self.shows_counters == shows_counters).clicked() {
                    self.shows_counters = shows_counters;
                }
            }
            ui.add(Label::new(ui::quiet("↑ is an upgrade: right-click a device in battle.").size(12.0)).truncate());
        });
        let mut book = Book { app, rules, art, open: &mut self.open };
        ScrollArea::vertical().id_salt(self.shows_counters).auto_shrink(false).show(&mut list, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(4.0);
            if self.shows_counters { book.counters(ui) } else { book.tree(ui) }
        });
        let mut page = ui.new_child(UiBuilder::new().id_salt("page").max_rect(right));
        ScrollArea::vertical().auto_shrink(false).show(&mut page, |ui| book.page(ui));
    }
}

impl Book<'_> {
    fn tree(&mut self, ui: &mut Ui) {
        // Where the latest row of each depth begins, for the lines to those that it leads to.
        let mut stems: Vec<Pos2> = Vec::new();
        for tier in links::tiers(self.rules) {
            ui.add_space(5.0);
            ui.horizontal_top(|ui| {
                ui.add_space(f32::from(tier.depth) * INDENT);
                let head = match tier.tech {
                    Some(tech) => self.tile(ui, What::Device(tech)),
                    None => ui.add_sized(TILE, Label::new(ui::caps("From the\nstart"))).rect,
                };
                stems.truncate(tier.depth.into());
                if let Some(&stem) = stems.last() {
                    let line = vec![stem, pos2(stem.x, head.center().y), head.left_center()];
                    ui.painter().line(line, Stroke::new(1.5, theme::ACCENT));
                }
                stems.push(head.left_bottom() + vec2(INDENT / 2.0, 0.0));
                ui.add_space(f32::from(3_u8.saturating_sub(tier.depth)) * INDENT + 12.0);
                ui.vertical(|ui| self.tiles(ui, &tier.unlocks));
            });
        }
    }

    fn counters(&mut self, ui: &mut Ui) {
        let rules = self.rules;
        let is_weapon = |what: &What| matches!(*what, What::Device(kind) if rules[kind].weapon.is_some());
        for weapon in rules.kinds().filter(is_weapon).filter(|what| what.is_buildable(rules)) {
            ui.horizontal(|ui| {
                self.tile(ui, weapon);
                let room = vec2(ui.available_width() - 3.0 * (TILE.x + 4.0) - 96.0, TILE.y);
                let (area, _) = ui.allocate_exact_size(room, Sense::hover());
                let about = ui::one_line(facts::about(rules, weapon), 130);
                let words = ui.painter().layout(about, theme::regular(12.0), theme::TEXT, room.x - 12.0);
                ui::put(ui.painter(), area.left_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, words);
                let counters = links::counters(rules, weapon);
                if !counters.is_empty() {
                    ui.label(ui::quiet("countered by").size(11.0));
                }
                for counter in counters.into_iter().take(3) {
                    self.tile(ui, counter);
                }
            });
        }
    }

    fn page(&mut self, ui: &mut Ui) {
        let rules = self.rules;
        let Some(what) = *self.open else {
            ui.label(ui::quiet("Click anything to read what it does, what it needs and what counters it."));
            return;
        };
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal(|ui| {
            ui.add(self.app.icons.image(ui.ctx(), Icon::of_kind(rules, self.art, what, Team::FIRST), 56.0));
            ui.vertical(|ui| {
                ui.add(Label::new(ui::strong(ui::kind_title(rules, what), 17.0)).truncate());
                ui.horizontal(|ui| ui::price(ui, facts::cost(rules, what), None));
            });
        });
        ui.label(facts::about(rules, what));
        facts::table(ui, rules, what);
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        for (heading, kinds) in links::related(rules, what).into_iter().filter(|(_, kinds)| !kinds.is_empty()) {
            ui.label(ui::caps(heading));
            self.tiles(ui, &kinds);
        }
    }

    fn tiles(&mut self, ui: &mut Ui, kinds: &[What]) {
        let in_a_row = ((ui.available_width() - 8.0) / (TILE.x + 4.0)).max(1.0) as usize;
        for row in kinds.chunks(in_a_row) {
            ui.horizontal(|ui| {
                for &what in row {
                    self.tile(ui, what);
                }
            });
        }
    }

    /// A click opens its page.
    fn tile(&mut self, ui: &mut Ui, what: What) -> Rect {
        let title = ui::kind_title(self.rules, what);
        let response = ui::tile(ui, &title, TILE, *self.open == Some(what), Sense::click());
        let (area, icon) = (response.rect, Icon::of_kind(self.rules, self.art, what, Team::FIRST));
        let picture = Rect::from_center_size(area.center_top() + vec2(0.0, 22.0), Vec2::splat(38.0));
        self.app.icons.image(ui.ctx(), icon, 38.0).paint_at(ui, picture);
        let label = ui::fitted(ui.painter(), &title, theme::regular(10.0), theme::TEXT, TILE.x);
        ui::put(ui.painter(), area.center_bottom() - vec2(0.0, 3.0), Align2::CENTER_BOTTOM, label);
        if matches!(what, What::Device(kind) if !self.rules[kind].upgrade_of.is_empty()) {
            ui.painter().text(area.min + vec2(5.0, 2.0), Align2::LEFT_TOP, "↑", theme::bold(12.0), theme::GOOD);
        }
        if response.clicked() {
            *self.open = Some(what);
        }
        area
    }
}

impl Screen for Manual {
    fn name(&self) -> &'static str {
        "manual"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        page(ctx, "Manual", SIZE, |ui| {
            self.lay_out(app, ui, &SHIPPED, &Art::new());
            None
        })
    }
}
