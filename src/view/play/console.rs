//! What the scripts log: in a panel that the player can open, and on the terminal.

use std::collections::VecDeque;
use std::fmt::Write as _;
use std::io::Write as _;

use egui::{Align, Area, Context, Id, Label, Layout, RichText, ScrollArea, Sense, TextStyle, vec2};

use crate::battle::Line;
use crate::sim::time::clock;
use crate::view::ui::{self, theme};

const KEPT_ROWS: usize = 1_000;
/// Of a row in the panel. The terminal has all of it.
const ROW_LETTERS: usize = 400;
const SIZE: egui::Vec2 = vec2(560.0, 150.0);
const TOP: f32 = 132.0;

#[derive(Default)]
pub struct Console {
    pub is_open: bool,
    /// Each with whether it is of an error.
    rows: VecDeque<(String, bool)>,
}

impl Console {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn add(&mut self, lines: &[Line]) {
        let mut printed = String::new();
        // An anchor is the record's own note, and no script's.
        for line in lines.iter().filter(|line| line.kind != "anchor") {
            let head = format!("{:>5} {:>7}  {:<8}", clock(line.tick), format!("t{}", line.tick), line.source);
            for text in line.text.split('\n') {
                let row = ui::one_line(&format!("{head} {text}"), usize::MAX);
                let _ = writeln!(printed, "{row}");
                self.rows.push_back((ui::one_line(&row, ROW_LETTERS), line.kind == "error"));
            }
        }
        self.rows.drain(..self.rows.len().saturating_sub(KEPT_ROWS));
        // Standard output is for results. There may be no terminal at all, which is no reason to stop.
        let _ = std::io::stderr().write_all(printed.as_bytes());
    }

    /// It can be dragged out of the way.
    pub fn show(&mut self, ctx: &Context) {
        if !self.is_open {
            return;
        }
        let corner = [ctx.screen_rect().center().x - SIZE.x / 2.0, TOP];
        Area::new(Id::new("console")).default_pos(corner).show(ctx, |ui| {
            theme::panel().show(ui, |ui| {
                ui.set_width(SIZE.x);
                ui.horizontal(|ui| {
                    ui.label(ui::caps("Console"));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        self.is_open = !ui.add(egui::Button::new("Close").sense(Sense::CLICK)).clicked();
                    });
                });
                self.show_rows(ui);
            });
        });
    }

    fn show_rows(&self, ui: &mut egui::Ui) {
        if self.is_empty() {
            ui.label(ui::quiet("No script has logged anything yet."));
            return;
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = ui.text_style_height(&TextStyle::Monospace);
        let scroll = ScrollArea::vertical().auto_shrink(false).max_height(SIZE.y).min_scrolled_height(SIZE.y);
        scroll.stick_to_bottom(true).show_rows(ui, height, self.rows.len(), |ui, range| {
            for (text, is_error) in self.rows.range(range) {
                let colour = if *is_error { theme::BAD } else { theme::TEXT };
                ui.add(Label::new(RichText::new(text).monospace().color(colour)).truncate());
            }
        });
    }
}
