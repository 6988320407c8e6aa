//! The Missions screen: the campaign in order, then the player's own.

use egui::{Color32, Context, Label, ScrollArea, Ui, vec2};

use super::gallery::{self, Choices, Gallery};
use crate::content::{Catalogue, Mission, Request};
use crate::player::campaign::{Best, Campaign};
use crate::sim::time::clock;
use crate::view::app::fresh_seed;
use crate::view::play::BattleScreen;
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen, page};

pub struct Missions {
    listed: Vec<Mission>,
    /// Why each of the player's other folders is not listed.
    broken: Vec<String>,
    progress: Campaign,
    chosen: usize,
    choices: Choices,
    gallery: Gallery,
}

impl Missions {
    pub fn new(app: &mut App) -> Self {
        let (catalogue, progress) = (Catalogue::read(), app.attempt(Campaign::read()).unwrap_or_default());
        let listed: Vec<Mission> = catalogue.campaign().chain(catalogue.own()).cloned().collect();
        let chosen = listed.iter().position(|mission| progress.best(mission).is_none()).unwrap_or(0);
        Self {
            listed,
            broken: catalogue.broken,
            progress,
            chosen,
            choices: Choices::default(),
            gallery: Gallery::default(),
        }
    }

    /// Whether a mission was double-clicked.
    fn list(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        let campaign = self.listed.iter().take_while(|mission| !mission.is_own());
        let won = campaign.clone().filter(|mission| self.progress.best(mission).is_some()).count();
        let chapters = campaign.count();
        ui.label(ui::caps(&format!("Campaign · {won} of {chapters} won")));
        let is_launched = self.rows(app, ui, 0..chapters);
        ui.add_space(theme::GAP);
        ui.label(ui::caps("Your own"));
        let is_launched = self.rows(app, ui, chapters..self.listed.len()) || is_launched;
        self.broken.iter().for_each(|why| drop(ui.label(ui::quiet(why).size(11.0).color(theme::BAD))));
        if let Ok(folder) = Catalogue::own_folder() {
            ui.label(ui::quiet(format!("Put a mission's folder in {} to see it here.", folder.display())).size(11.0));
        }
        is_launched
    }

    fn rows(&mut self, app: &mut App, ui: &mut Ui, places: std::ops::Range<usize>) -> bool {
        let mut is_launched = false;
        for place in places {
            let mission = &self.listed[place];
            let (note, colour) = standing(mission, self.progress.best(mission));
            let row = self.gallery.row(app, ui, mission, (&note, colour), place == self.chosen);
            is_launched |= row.double_clicked();
            if row.clicked() && place != self.chosen {
                (self.chosen, self.choices) = (place, Choices::default());
            }
        }
        is_launched
    }
}

fn standing(mission: &Mission, best: Option<&Best>) -> (String, Color32) {
    match (best, mission.chapter) {
        (Some(best), _) => {
            let missing = best.offered.len().saturating_sub(best.bonuses.len());
            (
                format!("✔ Best {}  {}{}", clock(best.ticks), "★".repeat(best.bonuses.len()), "☆".repeat(missing)),
                theme::GOOD,
            )
        }
        (None, Some(0)) => ("Start here".into(), theme::SECONDARY),
        (None, Some(chapter)) => (format!("Chapter {chapter}"), theme::SECONDARY),
        (None, None) => ("Not won yet".into(), theme::SECONDARY),
    }
}

impl Screen for Missions {
    fn name(&self) -> &'static str {
        "missions"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        page(ctx, "Missions", vec2(1000.0, 590.0), |ui| {
            let [mut list, mut details, mut foot] = gallery::parts(ui);
            let is_launched = ScrollArea::vertical().auto_shrink(false).show(&mut list, |ui| self.list(app, ui)).inner;
            let (mission, height) = (self.listed.get(self.chosen)?, details.available_height() * 0.48);
            ScrollArea::vertical().auto_shrink(false).show(&mut details, |ui| {
                self.gallery.introduce(app, ui, mission, height);
                if let Some(best) = self.progress.best(mission) {
                    let times = if best.wins == 1 { "once".into() } else { format!("{} times", best.wins) };
                    ui.colored_label(theme::GOOD, format!("Won {times}, at best in {}.", clock(best.ticks)));
                }
                ui.add_space(theme::GAP);
                self.choices.show(ui, mission);
            });
            let (is_launched, options) =
                (ui::primary(&mut foot, "Play").clicked() || is_launched, self.choices.of(mission));
            if !options.is_empty() {
                foot.add(Label::new(ui::quiet("A win with changed options is not kept.")).truncate());
            }
            let request = Request { options, ..Request::new(mission.address(), fresh_seed()) };
            is_launched.then(|| BattleScreen::launch(app, &request))?
        })
    }
}
