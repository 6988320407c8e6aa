//! One record in a list: its picture, mission, players, result, length and date, and its buttons.

use egui::{Align, Align2, Color32, Layout, Rect, Sense, TextureId, Ui, UiBuilder, pos2, vec2};

use super::actions::RowAction;
use crate::record::{Listing, Status, Summary, size_text};
use crate::sim::time::clock;
use crate::view::App;
use crate::view::ui::theme::{self, BAD, FAINT, INK, NOTICE, SECONDARY, TEXT};
use crate::view::ui::{self, Icon, put};
use crate::view::viewer::widgets::{MARK, text_button};

pub const HEIGHT: f32 = 84.0;
const PICTURE: egui::Vec2 = vec2(128.0, 72.0);
/// Of the columns at the right.
const BUTTONS_WIDTH: f32 = 206.0;
const RESULT_WIDTH: f32 = 128.0;

pub struct Row<'a> {
    pub listing: &'a Listing,
    pub picture: Option<TextureId>,
    pub is_saves: bool,
    pub is_chosen: bool,
}

impl Row<'_> {
    pub fn show(&self, app: &mut App, ui: &mut Ui) -> Option<RowAction> {
        let row = ui::tile(ui, &self.listing.name, vec2(ui.available_width(), HEIGHT), self.is_chosen, Sense::CLICK);
        let inner = row.rect.shrink(6.0);
        let picture = Rect::from_min_size(inner.min, PICTURE);
        ui.painter().rect_filled(picture, 4, INK);
        if let Some(texture) = self.picture {
            egui::Image::new((texture, PICTURE)).corner_radius(4).paint_at(ui, picture);
        }
        let (words, buttons) =
            inner.with_min_x(picture.right() + 12.0).split_left_right_at_x(inner.right() - BUTTONS_WIDTH);
        match (&self.listing.summary, &self.listing.status) {
            (Some(summary), _) => {
                let (about, result) = words.split_left_right_at_x(words.right() - RESULT_WIDTH);
                self.about(app, ui, about.with_max_x(about.right() - 12.0), summary);
                self.result(ui, result, summary);
            }
            (None, status) => {
                let why = if let Status::Unreadable(why) = status { why.as_str() } else { "" };
                line(ui, words, 0, &self.listing.name, theme::bold(15.0), TEXT);
                line(ui, words, 1, &format!("It cannot be read: {why}"), theme::regular(12.5), BAD);
            }
        }
        let layout = Layout::right_to_left(Align::Center);
        let mut buttons =
            ui.new_child(UiBuilder::new().max_rect(buttons.with_max_x(buttons.right() - 4.0)).layout(layout));
        let clicked = [(row.double_clicked(), RowAction::first(self.is_saves)), (row.clicked(), RowAction::Choose)];
        let mut action =
            self.buttons(&mut buttons).or(clicked.iter().find(|(is_so, _)| *is_so).map(|(_, action)| *action));
        row.context_menu(|ui| action = self.menu(ui).or(action));
        action
    }

    fn about(&self, app: &mut App, ui: &Ui, area: Rect, summary: &Summary) {
        let listing = self.listing;
        line(ui, area, 0, if listing.is_automatic { &summary.title } else { &listing.name }, theme::bold(15.0), TEXT);
        let mut players = area;
        let mut teams: Vec<_> = summary.players.iter().map(|player| player.team).collect();
        teams.sort();
        teams.dedup();
        for (place, &team) in teams.iter().enumerate() {
            let share = players.with_max_x(players.left() + players.width() / (teams.len() - place) as f32);
            let badge = Rect::from_center_size(pos2(share.left() + 7.0, level(area, 1)), vec2(14.0, 14.0));
            app.icons.image(ui.ctx(), Icon::Badge(team), 14.0).paint_at(ui, badge);
            let allies = summary.players.iter().filter(|player| player.team == team);
            let names = allies.map(|player| player.name.as_str()).collect::<Vec<_>>().join(", ");
            let names = line(ui, share.with_min_x(badge.right() + 5.0), 1, &names, theme::regular(12.5), TEXT);
            players.min.x = names.right() + 12.0;
        }
        let mission = (!listing.is_automatic).then(|| ui::one_line(&summary.title, 40));
        let compact = summary.compact.then(|| "compact".to_owned());
        let mods = summary.with_mods().map(|mods| ui::one_line(&mods, 40));
        let notes = [mission, mods, Some(summary.date()), Some(size_text(listing.bytes)), compact];
        line(
            ui,
            area,
            2,
            &notes.into_iter().flatten().collect::<Vec<_>>().join("  ·  "),
            theme::regular(11.5),
            SECONDARY,
        );
    }

    fn result(&self, ui: &Ui, area: Rect, summary: &Summary) {
        let (result, colour) = match (summary.outcome.as_ref().map(|outcome| outcome.winner), &self.listing.status) {
            (Some(Some(team)), _) => (format!("{} wins", ui::team_name(team)), theme::team_colour(team)),
            (Some(None), _) => ("Draw".into(), TEXT),
            (None, Status::BeingWritten) => ("Being played".into(), BAD),
            (None, _) if self.listing.is_superseded => ("Earlier try".into(), SECONDARY),
            (None, Status::Cut) => ("Cut short".into(), NOTICE),
            (None, _) => ("Unfinished".into(), SECONDARY),
        };
        line(ui, area, 0, &result, theme::bold(13.0), colour);
        let length = match summary.start {
            0 => clock(summary.end),
            start => format!("{} to {}", clock(start), clock(summary.end)),
        };
        line(ui, area, 1, &length, theme::regular(12.5), TEXT);
        match summary.marks {
            0 if self.listing.is_protected => line(ui, area, 2, "kept", theme::regular(11.5), FAINT),
            0 => area,
            1 => line(ui, area, 2, "⚑ 1 mark", theme::regular(11.5), MARK),
            marks => line(ui, area, 2, &format!("⚑ {marks} marks"), theme::regular(11.5), MARK),
        };
    }

    fn buttons(&self, ui: &mut Ui) -> Option<RowAction> {
        ui.spacing_mut().item_spacing.x = 6.0;
        let (more, id) = (ui::symbol_button(ui, "…", "More", "", false), ui.id().with("more"));
        outline(ui, &more);
        if more.clicked() {
            ui.memory_mut(|memory| memory.toggle_popup(id));
        }
        let closing = egui::PopupCloseBehavior::CloseOnClick;
        let mut action = egui::popup_below_widget(ui, id, &more, closing, |ui| self.menu(ui)).flatten();
        let buttons = [
            ("Watch", RowAction::Watch, self.listing.summary.is_some()),
            ("Continue", RowAction::Continue, self.listing.can_continue()),
        ];
        for (name, each, _) in buttons.into_iter().filter(|button| button.2) {
            let key = if each == RowAction::first(self.is_saves) { "Enter" } else { "" };
            let button = text_button(ui, name, key, false);
            outline(ui, &button);
            action = action.or(button.clicked().then_some(each));
        }
        action
    }

    fn menu(&self, ui: &mut Ui) -> Option<RowAction> {
        let marks = self.listing.summary.as_ref().map(|summary| summary.marks);
        let entries = [
            ("Rename", "F2", RowAction::Rename, true),
            ("Copy result", "", RowAction::Share, marks.is_some()),
            ("Download", "", RowAction::Download, cfg!(web)),
            ("Release marks", "", RowAction::ReleaseMarks, marks > Some(0)),
            ("Delete", "Del", RowAction::Delete, true),
        ];
        ui.set_width(160.0);
        let offered = entries.into_iter().filter(|entry| entry.3);
        let clicked = offered.filter(|(name, key, ..)| ui.add(egui::Button::new(*name).shortcut_text(*key)).clicked());
        let action = clicked.last().map(|entry| entry.2);
        if action.is_some() {
            ui.close_menu();
        }
        action
    }
}

/// A row is a tile itself, so its buttons need this to stand out from it.
fn outline(ui: &Ui, button: &egui::Response) {
    ui.painter().rect_stroke(button.rect, 6, egui::Stroke::new(1.0, FAINT), egui::StrokeKind::Inside);
}

/// The height of the middle of a row's first, second or third line.
fn level(area: Rect, number: u8) -> f32 {
    area.top() + 14.0 + 22.5 * f32::from(number)
}

fn line(ui: &Ui, area: Rect, number: u8, text: &str, font: egui::FontId, colour: Color32) -> Rect {
    let text = ui::fitted(ui.painter(), &ui::one_line(text, 200), font, colour, area.width());
    put(ui.painter(), pos2(area.left(), level(area, number)), Align2::LEFT_CENTER, text)
}
