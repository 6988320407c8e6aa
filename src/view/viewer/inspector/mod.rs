//! The panel that shows each script's variables at the playhead, and the log.

mod cause;
mod log;
mod tree;

use std::collections::HashMap;
use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Align2, Context, Frame, Layout, Margin, ScrollArea, Sense, SidePanel, Stroke, TextFormat, Ui, vec2};

use super::command::Command;
use super::widgets::{DOCK, FIGURE, MARK, Segment, band, segments, veil};
use crate::record::{Deck, Record, Variables};
use crate::sim::Slot;
use crate::view::ui::theme::{self, GOOD, NOTICE, SECONDARY, TEXT};
use crate::view::ui::{self, caps, grouped, put, quiet};
use cause::Cause;
use log::Log;
use tree::{History, Kind, Row};

const ROW_HEIGHT: f32 = 23.0;
const INDENT: f32 = 16.0;
/// A longer key is cut short, to leave room for its value.
const KEY_CHARS: usize = 24;
const TABS_A_ROW: usize = 5;
const CLICK_HINT: &str = "Click to go to where this last changed";

#[derive(Default)]
pub struct Inspector {
    /// The one that the player chose. It may not be running at every tick.
    script: Option<String>,
    /// Which tables the player has opened or closed, in any script.
    chosen: HashMap<String, bool>,
    /// The rows, and the variables and the script that they were made from.
    rows: Option<(Arc<Variables>, String, Vec<Row>)>,
    cause: Cause,
    log: Log,
}

impl Inspector {
    pub fn show(&mut self, ctx: &Context, deck: &mut Deck, commands: &mut Vec<Command>) {
        let width = (ctx.screen_rect().width() * 0.28).clamp(320.0, 384.0);
        let frame = Frame::new().fill(DOCK.lerp_to_gamma(TEXT, 0.02)).inner_margin(Margin::symmetric(12, 10));
        SidePanel::right("inspector").exact_width(width).resizable(false).frame(frame).show(ctx, |ui| {
            ui.visuals_mut().clip_rect_margin = 0.0;
            let variables = deck.variables();
            ui.horizontal(|ui| {
                ui.label(caps("Inspector"));
                let tick = variables.as_ref().map(|variables| format!("tick {}", grouped(variables.tick as f32)));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.label(quiet(tick.unwrap_or_default()).size(12.0));
                });
            });
            let script = variables.as_ref().and_then(|variables| self.tabs(ui, variables, deck.clock.record()));
            ui.allocate_ui(vec2(ui.available_width(), (ui.available_height() - 45.0) * 0.56), |ui| {
                ui.set_min_size(ui.available_size());
                self.cause.show(ui, commands);
                match (variables, &script) {
                    (Some(variables), Some(script)) => self.tree(ui, variables, script, deck),
                    (Some(_), None) => drop(ui.label(quiet("No script is running."))),
                    (None, _) => {}
                }
            });
            ui.separator();
            self.log.show(ui, deck, script.as_deref(), commands);
        });
    }

    /// Returns the script to show.
    fn tabs(&mut self, ui: &mut Ui, variables: &Variables, record: &Record) -> Option<String> {
        let names: Vec<&String> = variables.now.as_object()?.keys().collect();
        let shown = *names.iter().find(|name| Some(**name) == self.script.as_ref()).or(names.first())?;
        let columns = names.len().div_ceil(names.len().div_ceil(TABS_A_ROW));
        let cell = vec2((ui.available_width() - 4.0) / columns as f32, 26.0);
        for row in names.chunks(columns) {
            let tabs = row.iter().map(|&name| {
                let player = slot_of(name).and_then(|slot| record.setup().player(slot));
                Segment {
                    colour: player.map(|player| theme::team_colour(player.team)),
                    ..Segment::new(name, name == shown)
                }
            });
            if let Some(place) = segments(ui, cell, &tabs.collect::<Vec<_>>()) {
                self.script = Some(row[place].clone());
            }
        }
        Some(shown.clone())
    }

    fn tree(&mut self, ui: &mut Ui, variables: Arc<Variables>, script: &str, deck: &Deck) {
        self.rows.take_if(|(made_from, name, _)| !Arc::ptr_eq(made_from, &variables) || name != script);
        let (_, _, rows) = self.rows.get_or_insert_with(|| {
            let all = History([&variables.now, &variables.tick_before, &variables.second_before]);
            (variables.clone(), script.into(), tree::rows(all.field(script), &self.chosen))
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut toggled = None;
        let area = ScrollArea::vertical().id_salt(("tree", script)).auto_shrink(false).min_scrolled_height(0.0);
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            for row in &rows[range] {
                match (show_row(ui, row), row.kind) {
                    (false, _) => {}
                    (true, Kind::Open | Kind::Closed) => toggled = Some((row.path.clone(), row.kind == Kind::Closed)),
                    (true, _) => self.cause.ask(deck.clock.record(), script, &row.path, variables.tick),
                }
            }
        });
        if let Some((path, is_open)) = toggled {
            self.chosen.insert(path, is_open);
            self.rows = None;
        }
    }
}

/// The slot that `ai2` or `builder2` plays.
fn slot_of(script: &str) -> Option<Slot> {
    script.strip_prefix("ai").or(script.strip_prefix("builder"))?.parse().ok()
}

/// Returns whether it was clicked.
fn show_row(ui: &mut Ui, row: &Row) -> bool {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let (painter, inner) = (ui.painter(), area.shrink2(vec2(0.0, 0.75)));
    if response.hovered() {
        painter.rect_filled(inner, 3, veil(0.05));
    }
    if let Some((_, is_fresh)) = row.change {
        band(painter, inner, NOTICE, if is_fresh { 1.0 } else { 0.55 });
    }
    let guide = |depth: usize| area.left() + 13.0 + INDENT * depth.min(10) as f32;
    for depth in 0..row.depth {
        painter.vline(guide(depth), area.y_range(), Stroke::new(1.0, veil(0.1)));
    }
    let start = egui::pos2(guide(row.depth), area.center().y);
    match row.kind {
        Kind::Open => ui::arrowhead(painter, start, vec2(0.0, 4.0), SECONDARY),
        Kind::Closed => ui::arrowhead(painter, start, vec2(4.0, 0.0), SECONDARY),
        _ => {}
    }
    // The value comes first, and what it was gets the room that is left.
    let right = area.right_center() - vec2(6.0, 0.0);
    let text = painter.layout_job(wording(row, right.x - start.x - if row.change.is_some() { 72.0 } else { 9.0 }));
    let mut is_cut = text.elided || row.key.chars().count() > KEY_CHARS;
    let text = put(painter, start + vec2(9.0, 0.0), Align2::LEFT_CENTER, text);
    if let Some((words, _)) = &row.change {
        let words = ui::fitted(painter, words, theme::regular(11.0), NOTICE, right.x - text.right() - 8.0);
        is_cut |= words.elided;
        put(painter, right, Align2::RIGHT_CENTER, words);
    }
    let change = row.change.as_ref().map(|(words, _)| format!("\n{words}")).unwrap_or_default();
    let is_value = !matches!(row.kind, Kind::Open | Kind::Closed);
    let hints = [is_cut.then(|| format!("{} = {}{change}", row.path, row.value)), is_value.then(|| CLICK_HINT.into())];
    let hint = hints.into_iter().flatten().collect::<Vec<String>>().join("\n");
    if hint.is_empty() { response } else { response.on_hover_text(hint) }.clicked()
}

fn wording(row: &Row, width: f32) -> LayoutJob {
    let mut job = LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..LayoutJob::default() };
    let colour = match row.kind {
        Kind::Open => {
            job.append(&row.key, 0.0, TextFormat::simple(theme::bold(13.0), TEXT));
            return job;
        }
        Kind::Text => GOOD,
        Kind::Figure => FIGURE,
        Kind::Named => MARK,
        Kind::Nil | Kind::Closed => SECONDARY,
    };
    let key = if row.key.chars().count() > KEY_CHARS {
        ui::one_line(&row.key, KEY_CHARS - 1) + "…"
    } else {
        row.key.clone()
    };
    for (text, colour) in [(key.as_str(), TEXT), (" = ", SECONDARY), (&row.value, colour)] {
        job.append(text, 0.0, TextFormat::simple(theme::regular(13.0), colour));
    }
    job
}
