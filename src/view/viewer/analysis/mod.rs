//! The Analysis view: each team's chance to win, as a chart over the timeline or on the result screen.

mod curves;
mod shot;

use std::rc::Rc;
use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align, Align2, CursorIcon, Label, Layout, Pos2, Rect, Sense, Stroke, Ui, UiBuilder, pos2, vec2};

pub use shot::Judgement;

use super::timeline::Scale;
use super::widgets::veil;
use crate::player::analysis::{Analysis, Cache, Job, TurningPoint};
use crate::record::Record;
use crate::sim::Tick;
use crate::sim::time::clock;
use crate::view::App;
use crate::view::ui::theme::{self, ACCENT, INK, SECONDARY, TEXT};
use crate::view::ui::{self, Icon, put, quiet};
use curves::{Curves, chance_at, is_rough};

/// Copies share one job, which is cancelled when the last has gone.
#[derive(Clone)]
pub struct WinChart {
    job: Rc<Job<Analysis>>,
    start: Tick,
    end: Tick,
}

impl WinChart {
    pub fn start(record: &Arc<Record>) -> Self {
        Self { job: Rc::new(Job::chart(record.clone(), Cache::usual())), start: record.start(), end: record.end() }
    }

    /// The chart with its ruler and its note, `height` tall in all. Returns the tick of a click on it.
    pub fn panel(&self, ui: &mut Ui, height: f32) -> Option<Tick> {
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let area = Rect::from_min_max(whole.min + vec2(12.0, 32.0), whole.max - vec2(12.0, 16.0));
        let mut heading = ui.new_child(row(whole.with_max_y(whole.top() + 26.0)));
        heading.label(ui::caps("Win chance"));
        self.note(&mut heading, |_| ());
        self.paint(ui, area);
        let scale = Scale::new(area.x_range(), self.start, self.end);
        scale.label(ui.painter(), area.bottom() + 3.0);
        let response = ui.interact(area, ui.id().with("win chart"), Sense::CLICK);
        let pointed = response.hover_pos().map(|pointer| scale.tick(pointer.x));
        if let Some((tick, chart)) = pointed.zip(self.job.monitor().chart()) {
            ui.painter().vline(scale.x(tick), area.y_range(), Stroke::new(1.0, veil(0.5)));
            let teams = chance_at(&chart, tick).into_iter();
            let teams: Vec<_> =
                teams.map(|(team, chance, _)| format!("{} {:.0}%", ui::team_name(team), chance * 100.0)).collect();
            response.clone().on_hover_text_at_pointer(format!(
                "{}: {}. Click to watch.",
                clock(tick),
                teams.join(", ")
            ));
        }
        self.turning_points(ui, area).or(pointed.filter(|_| response.clicked()))
    }

    /// One row: how the chances are made, how far the work has got, and at the right whatever `more` adds.
    pub(super) fn note(&self, ui: &mut Ui, more: impl FnOnce(&mut Ui)) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            more(ui);
            if self.job.result().is_none() {
                ui::progress(ui, 60.0, self.job.monitor().progress());
                ui.label(quiet(format!("Sharpening, {:.0}%", self.job.monitor().progress() * 100.0)).small());
            }
            if let Some(chart) = self.job.monitor().chart() {
                let words = format!("{} The pale band is two standard errors either way.", chart.method);
                let mut words = LayoutJob::simple(words, theme::regular(10.5), SECONDARY, ui.available_width());
                words.wrap.max_rows = 2;
                let words = Label::new(ui.painter().layout_job(words));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(words));
            }
        });
    }

    pub(super) fn paint(&self, ui: &Ui, area: Rect) {
        ui.painter().rect_filled(area, 3, veil(0.035));
        let words = match (self.job.monitor().chart(), self.job.result()) {
            (_, Some(Err(error))) => ui::short_sentence(error),
            (None, _) => "Playing the battle on from each moment…".into(),
            (Some(chart), _) => return self.curves(&chart, area).paint(ui.painter()),
        };
        let words = ui::fitted(ui.painter(), &words, theme::regular(12.5), SECONDARY, area.width() - 20.0);
        put(ui.painter(), area.center(), Align2::CENTER_CENTER, words);
    }

    /// The likeliest teams' chances at `tick`, as many as `area` has rows for.
    pub(super) fn legend(&self, app: &mut App, ui: &Ui, area: Rect, tick: Tick) {
        const ROW: f32 = 23.0;
        let Some(chart) = self.job.monitor().chart() else { return };
        let mut teams = chance_at(&chart, tick);
        teams.sort_by(|a, b| b.1.total_cmp(&a.1));
        teams.truncate((area.height() / ROW) as usize);
        teams.sort_by_key(|(team, ..)| *team);
        for ((team, chance, error), row) in teams.into_iter().zip(0_u8..) {
            let left = area.left_top() + vec2(0.0, ROW * (f32::from(row) + 0.5));
            let badge = Rect::from_center_size(left + vec2(7.0, 0.0), vec2(14.0, 14.0));
            app.icons.image(ui.ctx(), Icon::Badge(team), 14.0).paint_at(ui, badge);
            let (chance, font) = (format!("{:.0}%", chance * 100.0), theme::bold(15.0));
            let chance =
                ui.painter().text(left + vec2(19.0, 0.0), Align2::LEFT_CENTER, chance, font, theme::team_colour(team));
            let after = chance.right_center() + vec2(4.0, 1.0);
            let error = if is_rough(&chart) { "±?".into() } else { format!("±{:.0}", error * 100.0) };
            ui.painter().text(after, Align2::LEFT_CENTER, error, theme::regular(11.0), SECONDARY);
        }
    }

    /// A ring at each, with words for the one pointed at, or else the greatest. Returns the tick of a click on one.
    pub(super) fn turning_points(&self, ui: &Ui, area: Rect) -> Option<Tick> {
        let chart = self.job.monitor().chart()?;
        let curves = self.curves(&chart, area);
        let mut told = chart.turning_points.iter().max_by(|a, b| a.change.total_cmp(&b.change))?;
        let mut clicked = None;
        for point in &chart.turning_points {
            let centre = curves.point(point.team, point.foreseen_tick);
            let ring = Rect::from_center_size(centre, vec2(18.0, 18.0));
            let response = ui.interact(ring, ui.id().with(("turning point", point.tick)), Sense::CLICK);
            ui::name_area(ui, "Turning point", ring);
            ui.painter().circle(centre, if response.hovered() { 5.0 } else { 3.4 }, INK, Stroke::new(2.6, TEXT));
            told = if response.hovered() { point } else { told };
            clicked = clicked.or(response.on_hover_cursor(CursorIcon::PointingHand).clicked().then_some(point.tick));
        }
        clicked.or(callout(ui, area, told, curves.point(told.team, told.foreseen_tick)).then_some(told.tick))
    }

    fn curves<'a>(&self, chart: &'a Analysis, area: Rect) -> Curves<'a> {
        Curves::new(chart, area, Scale::new(area.x_range(), self.start, self.end))
    }
}

/// For a [`WinChart::note`].
pub(super) fn row(area: Rect) -> UiBuilder {
    UiBuilder::new().max_rect(area).layout(Layout::left_to_right(Align::Center))
}

/// On whichever side of `at` has more room. Returns whether it was clicked.
fn callout(ui: &Ui, area: Rect, point: &TurningPoint, at: Pos2) -> bool {
    let (time, text, team) = (clock(point.tick), ui::one_line(&point.text, 120), ui::team_name(point.team));
    let words = format!("{time}  {text}  {team} {:+.0}%", point.change * 100.0);
    let (side, room) = if at.x > area.center().x { (-1.0, at.x - area.left()) } else { (1.0, area.right() - at.x) };
    let words = ui::fitted(ui.painter(), &words, theme::bold(11.5), INK, room - 50.0);
    let y = if at.y > area.center().y - 6.0 { area.top() + 13.0 } else { area.bottom() - 13.0 };
    let near = pos2(at.x + side * 22.0, y);
    let size = vec2(words.size().x + 18.0, 21.0);
    let plate = Rect::from_center_size(near + vec2(side * size.x / 2.0, 0.0), size);
    let response = ui.interact(plate, ui.id().with("callout"), Sense::CLICK);
    ui.painter().line_segment([at + (near - at).normalized() * 5.0, near], Stroke::new(1.2, TEXT));
    ui.painter().rect_filled(plate, 5, if response.hovered() { ACCENT } else { TEXT });
    put(ui.painter(), plate.center(), Align2::CENTER_CENTER, words);
    response.clicked()
}
