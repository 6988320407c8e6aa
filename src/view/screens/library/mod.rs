//! The Replays and Continue screens: the library as a list, with search, renaming, deleting and the budget.

mod actions;
mod pictures;
mod row;

use anyhow::Result;
use egui::{Align, Context, Event, Key, Layout, Modifiers, ScrollArea, Sense, Ui, vec2};
use serde_json::{Value, json};

use crate::record::{Budget, Library, Listing, size_text};
use crate::view::browser::{self, Request};
use crate::view::copying::Copying;
use crate::view::file_worker::FileWorker;
use crate::view::ui::{self, quiet, theme};
use crate::view::viewer::widgets::{Segment, segments};
use crate::view::{App, Go, Screen, page};
use actions::{Dialog, Done, Purpose, RowAction};
use pictures::Pictures;

const SIZE: egui::Vec2 = vec2(1040.0, 860.0);
const FOOT_HEIGHT: f32 = 28.0;

type Filter = fn(&Listing) -> bool;
const FILTERS: [(&str, Filter); 4] = [
    ("Latest", |listing| !listing.is_superseded),
    ("Named", |listing| !listing.is_automatic),
    ("Marked", |listing| listing.summary.as_ref().is_some_and(|summary| summary.marks > 0)),
    ("All", |_| true),
];

#[derive(Default)]
pub struct LibraryScreen {
    /// It lists only what can be continued, and that is what a click does.
    is_saves: bool,
    /// `None` until the library has been read.
    listings: Option<Vec<Listing>>,
    budget: Option<Budget>,
    query: String,
    filter: usize,
    /// The places of the listings that pass the query and the filter.
    shown: Vec<usize>,
    /// The row that the keyboard acts on.
    cursor: usize,
    pictures: Pictures,
    worker: FileWorker<Done>,
    copying: Copying,
    dialog: Option<Dialog>,
}

impl LibraryScreen {
    pub fn replays() -> Self {
        Self::new(false)
    }

    pub fn saves() -> Self {
        Self::new(true)
    }

    fn new(is_saves: bool) -> Self {
        let mut screen = Self { is_saves, ..Self::default() };
        screen.refresh();
        screen
    }

    fn refresh(&mut self) {
        self.worker.add(async || {
            let library = Library::open()?;
            let listings = library.list();
            Ok(Done::Listed(library.budget(&listings), listings))
        });
    }

    fn take_in(&mut self, app: &mut App, budget: Result<Budget>, mut listings: Vec<Listing>) {
        if self.is_saves {
            listings.retain(Listing::can_continue);
        }
        (self.budget, self.listings) = (app.attempt(budget), Some(listings));
        self.sift();
    }

    fn sift(&mut self) {
        let passes = |(_, listing): &(usize, &Listing)| {
            FILTERS[self.filter].1(listing) && (self.query.is_empty() || listing.matches(&self.query))
        };
        self.shown = self.listings.iter().flatten().enumerate().filter(passes).map(|(place, _)| place).collect();
        self.cursor = self.cursor.min(self.shown.len().saturating_sub(1));
    }

    fn listing(&self, row: usize) -> Option<&Listing> {
        self.listings.as_ref()?.get(*self.shown.get(row)?)
    }

    /// The search always has the keyboard, so the list's own keys are taken before it sees them.
    /// Returns whether the cursor moved, and what was asked of its row.
    fn keys(&mut self, ctx: &Context) -> (bool, Option<RowAction>) {
        let taken = |key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let moves = [(Key::ArrowUp, -1), (Key::ArrowDown, 1), (Key::PageUp, -6), (Key::PageDown, 6)];
        let rows: isize = moves.iter().filter(|(key, _)| taken(*key)).map(|(_, rows)| rows).sum();
        self.cursor = self.cursor.saturating_add_signed(rows).min(self.shown.len().saturating_sub(1));
        let is_searching =
            ctx.memory(|memory| memory.focused()).is_none_or(|id| egui::TextEdit::load_state(ctx, id).is_some());
        // A Delete that is held to empty the search must not go on to a record.
        let is_fresh =
            |event: &Event| matches!(event, Event::Key { key: Key::Delete, pressed: true, repeat: false, .. });
        let may_delete = self.query.is_empty() && ctx.input(|input| input.events.iter().any(is_fresh));
        let actions = [
            (is_searching && taken(Key::Enter), RowAction::first(self.is_saves)),
            (taken(Key::F2), RowAction::Rename),
            (may_delete && taken(Key::Delete), RowAction::Delete),
        ];
        (rows != 0, actions.into_iter().find_map(|(is_asked, action)| is_asked.then_some(action)))
    }

    /// Returns whether the list is now another.
    fn head(&mut self, ui: &mut Ui) -> bool {
        let search = ui::field(
            ui,
            &mut self.query,
            "Search by name, mission, player, result or date",
            if cfg!(web) { 300.0 } else { 380.0 },
        );
        if self.dialog.is_none() && !ui.ctx().wants_keyboard_input() {
            search.request_focus();
        }
        let filters: Vec<_> =
            FILTERS.iter().zip(0..).map(|(filter, place)| Segment::new(filter.0, place == self.filter)).collect();
        let filter = segments(ui, vec2(70.0, 26.0), &filters);
        self.filter = filter.unwrap_or(self.filter);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui::button(ui, "Import a share code").clicked() {
                self.dialog = Some(Dialog::new(Purpose::Import));
            }
            if cfg!(web) && ui::button(ui, "Add a file").clicked() {
                browser::ask(Request::Pick(".replay"));
            }
        });
        search.changed() || filter.is_some()
    }

    fn list(&mut self, app: &mut App, ui: &mut Ui, follows_cursor: bool) -> Option<(usize, RowAction)> {
        let (listings, pitch) = (self.listings.as_deref()?, row::HEIGHT + ui.spacing().item_spacing.y);
        if self.shown.is_empty() {
            let words = match (listings.is_empty(), self.is_saves) {
                (true, true) => "Nothing to continue. A battle that you save or leave unfinished will be here.",
                (true, false) => "No replays yet. Every battle that you play is recorded here.",
                (false, _) => "Nothing matches.",
            };
            ui.centered_and_justified(|ui| ui.label(quiet(words)));
            return None;
        }
        let mut action = None;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, row::HEIGHT, self.shown.len(), |ui, range| {
            if follows_cursor {
                let top = ui.max_rect().top() + (self.cursor as f32 - range.start as f32) * pitch;
                ui.scroll_to_rect(ui.max_rect().with_min_y(top).with_max_y(top + row::HEIGHT), None);
            }
            for place in range {
                let listing = &listings[self.shown[place]];
                let picture = self.pictures.of(ui.ctx(), listing);
                let row = row::Row { listing, picture, is_saves: self.is_saves, is_chosen: place == self.cursor };
                action =
                    ui.push_id(&listing.path, |ui| row.show(app, ui)).inner.map(|action| (place, action)).or(action);
            }
        });
        action
    }

    fn foot(&self, ui: &mut Ui) {
        let count = self.listings.as_ref().map_or(0, Vec::len);
        ui.label(quiet(match (self.listings.is_some(), self.shown.len()) {
            (false, _) => "Reading the library…".to_owned(),
            (_, 1) if count == 1 => "1 record".to_owned(),
            (_, shown) if shown == count => format!("{} records", ui::grouped(count as f32)),
            (_, shown) => format!("{} of {} records", ui::grouped(shown as f32), ui::grouped(count as f32)),
        }));
        let Some(Budget { used_bytes, limit_bytes }) = self.budget else { return };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (area, gauge) = ui.allocate_exact_size(vec2(120.0, 6.0), Sense::hover());
            let share = used_bytes as f32 / limit_bytes.max(1) as f32;
            ui::bar(ui.painter(), area, share, if share > 1.0 { theme::NOTICE } else { theme::ACCENT });
            let words = format!("Automatic records: {} of {}", size_text(used_bytes), size_text(limit_bytes));
            (ui.label(quiet(words)) | gauge).on_hover_text(
                "Past this budget, the oldest are compacted, and only then removed. Named and marked records stay, \
                 and so do the five newest unfinished battles. Settings can change it.",
            );
        });
    }
}

impl Screen for LibraryScreen {
    fn name(&self) -> &'static str {
        if self.is_saves { "continue" } else { "replays" }
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        self.take_results(app, ctx);
        self.pictures.take_in(app, ctx);
        let is_free = self.dialog.is_none() && !ctx.memory(|memory| memory.any_popup_open());
        let (has_moved, keyed) = if is_free { self.keys(ctx) } else { (false, None) };
        let mut action = keyed.map(|action| (self.cursor, action));
        let back = page(ctx, if self.is_saves { "Continue" } else { "Replays" }, SIZE, |ui| {
            let is_another = ui.horizontal(|ui| self.head(ui)).inner;
            if is_another {
                self.cursor = 0;
                self.sift();
            }
            ui.add_space(4.0);
            ui.allocate_ui(ui.available_size() - vec2(0.0, FOOT_HEIGHT), |ui| {
                ui.set_min_size(ui.available_size());
                action = self.list(app, ui, has_moved || is_another).or(action);
            });
            ui.horizontal(|ui| self.foot(ui));
            None
        });
        self.show_dialog(ctx);
        action.and_then(|(row, action)| self.act(app, row, action)).or(back)
    }

    fn uncovered(&mut self, _: &mut App) {
        self.refresh();
    }

    fn facts(&self) -> Value {
        let chosen = self.listing(self.cursor).map(|listing| &listing.name);
        json!({"rows": self.shown.len(), "chosen": chosen, "is_settled": self.worker.is_idle() && !self.copying.is_under_way()})
    }
}
