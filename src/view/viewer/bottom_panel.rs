//! The panel along the bottom: the Analysis chart if it is open, the timeline, and the buttons.

use egui::{Context, Frame, Key, Rect, Sense, TopBottomPanel, Ui, pos2, vec2};

use super::Viewer;
use super::analysis::row;
use super::command::Command;
use super::controls::{self, Controls};
use super::timeline::{self, Hover};
use super::widgets::{DOCK, small_button};
use crate::view::ui::theme::{GAP, MARGIN};
use crate::view::{App, ui};

/// Left of the timeline, for its captions.
const GUTTER: f32 = 116.0;
const NOTE_HEIGHT: f32 = 26.0;

impl Viewer {
    /// Returns what the pointer is over.
    pub(super) fn bottom_panel(&mut self, app: &mut App, ctx: &Context, commands: &mut Vec<Command>) -> Option<Hover> {
        let chart_height = (ctx.screen_rect().height() * 0.095).clamp(52.0, 96.0).round();
        let above = if self.chart.is_some() { NOTE_HEIGHT + chart_height + 4.0 } else { 0.0 };
        let height = 8.0 + above + timeline::HEIGHT + controls::HEIGHT;
        let panel = TopBottomPanel::bottom("dock").exact_height(height).frame(Frame::new().fill(DOCK));
        let shown = panel.show(ctx, |ui| {
            let whole = ui.max_rect().shrink2(vec2(MARGIN, 0.0));
            let (upper, buttons) = whole.split_top_bottom_at_y(whole.bottom() - controls::HEIGHT);
            Controls { clock: &self.deck.clock, mode: self.battlefield.mode(), keys: &app.settings.keys, commands }
                .show(&mut ui.new_child(row(buttons)));
            self.charted_timeline(app, ui, upper, chart_height, commands)
        });
        shown.inner
    }

    fn charted_timeline(
        &mut self,
        app: &mut App,
        ui: &mut Ui,
        area: Rect,
        chart_height: f32,
        commands: &mut Vec<Command>,
    ) -> Option<Hover> {
        let (gutter, line) = area.with_max_x(area.right() - GAP).split_left_right_at_x(GUTTER);
        let gutter = gutter.with_max_x(GUTTER - 20.0);
        let switch = Rect::from_min_size(pos2(gutter.left(), gutter.bottom() - 54.0), vec2(gutter.width(), 30.0));
        self.analysis_switch(app, &mut ui.new_child(row(switch)), commands);
        let Some(chart) = &self.chart else {
            return self.timeline.show(
                ui,
                line.with_min_y(line.top() + 8.0),
                &self.deck,
                &self.source.record,
                commands,
            );
        };
        let note = Rect::from_min_size(area.min + vec2(0.0, 4.0), vec2(line.right() - area.left(), NOTE_HEIGHT));
        ui.new_child(row(note)).label(ui::caps("Win chance"));
        chart.note(&mut ui.new_child(row(note.with_min_x(line.left()))), |ui| {
            let judge =
                small_button(ui, "Judge the last shot").on_hover_text("How much was the decision, and how much luck");
            commands.extend(judge.clicked().then_some(Command::Judge(None)));
        });
        let line = line.with_min_y(note.bottom() + 4.0);
        let plot = line.with_max_y(line.top() + chart_height);
        chart.paint(ui, plot);
        chart.legend(app, ui, Rect::from_x_y_ranges(gutter.x_range(), plot.y_range()), self.deck.clock.tick());
        let hover = self.timeline.show(ui, line, &self.deck, &self.source.record, commands);
        commands.extend(chart.turning_points(ui, plot).map(Command::Visit));
        hover
    }

    fn analysis_switch(&self, app: &App, ui: &mut Ui, commands: &mut Vec<Command>) {
        let switch = ui::tile(ui, "Analysis", ui.available_size(), self.chart.is_some(), Sense::CLICK);
        let font = ui::theme::regular(12.5);
        ui.painter().text(switch.rect.center(), egui::Align2::CENTER_CENTER, "Analysis", font, ui::theme::TEXT);
        let about = if self.chart.is_some() { "Close it, and stop its work" } else { "Each team's chance to win" };
        let key = app.settings.keys.label(Key::G);
        commands.extend(ui::explained(switch, about, &key).clicked().then_some(Command::Analysis));
    }
}
