//! Each team's economy and damage over a battle, read from its keyframes.

use std::sync::{Arc, OnceLock};

use egui::Ui;
use egui_plot::{GridMark, Line, Plot, PlotPoints, uniform_grid_spacer};

use crate::record::Record;
use crate::sim::time::{clock, seconds, ticks};
use crate::sim::{Fort, Team, World};
use crate::tasks;
use crate::view::scene::{Livery, has_taken_part};
use crate::view::ui::{self, theme};

const MOST_SAMPLES: usize = 200;

type Measure = (&'static str, fn(&Fort) -> f32);

const MEASURES: [Measure; 3] = [
    ("Metal spent", |fort| fort.tally.metal_spent),
    ("Energy a second", |fort| fort.economy().income.energy),
    ("Damage dealt", |fort| fort.tally.damage_dealt),
];

/// For each measure, the seconds and the value at each sample.
type Curves = [Vec<[f64; 2]>; MEASURES.len()];

/// Filled in by a task of its own.
pub struct Charts(Arc<OnceLock<Vec<(Team, Curves)>>>);

impl Charts {
    pub fn new(record: Arc<Record>, last: World) -> Self {
        let teams = Arc::new(OnceLock::new());
        let filled = teams.clone();
        tasks::spawn(async move || filled.set(sample(&record, last).await));
        Self(teams)
    }

    pub fn show(&self, ui: &mut Ui, height: f32) {
        let teams = self.0.get().map_or(&[][..], Vec::as_slice);
        ui.columns(MEASURES.len(), |columns| {
            for (index, ui) in columns.iter_mut().enumerate() {
                ui.label(ui::caps(MEASURES[index].0));
                chart(ui, index, teams, height);
            }
        });
    }
}

async fn sample(record: &Record, last: World) -> Vec<(Team, Curves)> {
    let keyframes = record.keyframes().iter().step_by(record.keyframes().len().div_ceil(MOST_SAMPLES).max(1));
    let worlds = keyframes.filter_map(|stored| stored.keyframe().and_then(|it| it.world(stored.setup())).ok());
    let took_part = |team: &Team| last.forts().iter().any(|fort| fort.team == *team && has_taken_part(fort));
    let mut teams: Vec<(Team, Curves)> = Team::all().filter(took_part).map(|team| (team, Curves::default())).collect();
    for world in worlds.chain([last]) {
        tasks::pause().await;
        for (team, curves) in &mut teams {
            for (curve, (_, measure)) in curves.iter_mut().zip(MEASURES) {
                let forts = world.forts().iter().filter(|fort| fort.team == *team);
                let total: f32 = forts.map(measure).sum();
                curve.push([seconds(world.tick()).into(), total.into()]);
            }
        }
    }
    teams
}

fn chart(ui: &mut Ui, index: usize, teams: &[(Team, Curves)], height: f32) {
    let points = || teams.iter().flat_map(|(_, curves)| &curves[index]);
    let [length, peak] = [0, 1].map(|axis| points().map(|point| point[axis]).fold(10.0, f64::max));
    let time = |seconds: f64| clock(ticks(seconds as f32));
    let time_step = [5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0].into_iter().find(|step| length / step < 4.5);
    let magnitude = 10_f64.powf((peak / 4.5).log10().floor());
    let value_step = [1.0, 2.0, 5.0].into_iter().map(|step| step * magnitude).find(|step| peak / step < 4.5);
    ui.style_mut().override_font_id = Some(theme::regular(10.5));
    ui.style_mut().visuals.override_text_color = Some(theme::SECONDARY);
    Plot::new(index)
        .height(height)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_grid(false)
        .include_y(0.0)
        .include_y(peak)
        .x_grid_spacer(uniform_grid_spacer(move |_| [time_step.unwrap_or(7200.0); 3]))
        .y_grid_spacer(uniform_grid_spacer(move |_| [value_step.unwrap_or(10.0 * magnitude); 3]))
        .custom_x_axes(vec![
            egui_plot::AxisHints::new_x().label_spacing(1.0..=2.0).formatter(|mark: GridMark, _| time(mark.value)),
        ])
        .custom_y_axes(vec![
            egui_plot::AxisHints::new_y()
                .label_spacing(1.0..=2.0)
                .formatter(|mark: GridMark, _| ui::grouped(mark.value as f32)),
        ])
        .label_formatter(|name, at| format!("{name} {} at {}", ui::grouped(at.y as f32), time(at.x)))
        .show(ui, |plot| {
            for (team, curves) in teams {
                let (livery, points) = (Livery::of(*team), PlotPoints::from(curves[index].clone()));
                plot.line(Line::new(livery.name, points).color(theme::colour(livery.colour)).width(2.0));
            }
        });
}
