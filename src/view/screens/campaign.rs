//! A campaign's page: its chapters as far as the player has come, and the briefing of the chosen one.

use egui::{Context, Label, RichText, ScrollArea, Sense, Ui, Vec2, vec2};
use serde_json::{Value, json};

use super::Missions;
use super::gallery::{self, Gallery};
use crate::content::campaign::{DIFFICULTY, Speech};
use crate::content::text::capitalised;
use crate::content::{Campaign, Catalogue, Setup};
use crate::player::wins::{Journey, Standing, Wins};
use crate::sim::time::clock;
use crate::view::app::fresh_seed;
use crate::view::play::BattleScreen;
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen, page};

const PORTRAIT_SIDE: f32 = 44.0;

pub struct CampaignScreen {
    journey: Journey,
    chosen: usize,
    difficulty: Option<String>,
    /// The chapter that has just been won, until its debriefing has been read.
    debriefed: Option<usize>,
    /// The list has yet to scroll to the chosen chapter.
    is_new: bool,
    gallery: Gallery,
}

impl CampaignScreen {
    pub fn new(app: &mut App, campaign: Campaign) -> Self {
        let journey = Journey::new(campaign, &app.attempt(Wins::read()).unwrap_or_default());
        Self {
            chosen: journey.next(0).unwrap_or(0),
            difficulty: journey.difficulty().cloned(),
            journey,
            debriefed: None,
            is_new: true,
            gallery: Gallery::default(),
        }
    }

    /// The one that comes with the game.
    pub fn shipped(app: &mut App) -> Option<Self> {
        let campaign = app.attempt(Campaign::shipped().next()?)?;
        Some(Self::new(app, campaign))
    }

    /// The page that a battle leads to: that of its own campaign, or the first if it was in none.
    pub fn after(app: &mut App, setup: &Setup, is_won: bool) -> Box<dyn Screen> {
        let catalogue = Catalogue::read();
        let Some((campaign, place)) = catalogue.find_chapter(&setup.mission) else {
            let first = setup.mission.campaign.is_none().then(|| Self::shipped(app)).flatten();
            return first.map_or_else(|| Box::new(Missions::new(app)) as Box<dyn Screen>, |it| Box::new(it));
        };
        let screen = Self::new(app, campaign.clone());
        let played = setup.options.get(DIFFICULTY).and_then(|name| campaign.difficulty_named(&name.to_string()));
        Box::new(Self {
            chosen: screen.journey.next(place).filter(|_| is_won).unwrap_or(place),
            difficulty: played.cloned().or(screen.difficulty),
            debriefed: is_won.then_some(place),
            ..screen
        })
    }

    fn is_playable(&self, place: usize) -> bool {
        matches!(self.journey.legs[place].standing, Standing::Won | Standing::Open)
    }

    /// Whether a chapter was double-clicked.
    fn list(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        let mut is_launched = false;
        for place in 0..self.journey.legs.len() {
            let (mission, leg) = (&self.journey.campaign.missions[place], &self.journey.legs[place]);
            let (note, colour) = match (&leg.best, leg.standing) {
                (Some(best), _) => gallery::best_note(best),
                (None, Standing::Locked) => ("Locked".into(), theme::FAINT),
                (None, Standing::Bypassed) => ("The way not taken".into(), theme::FAINT),
                (None, _) => ("Next".into(), theme::NOTICE),
            };
            let is_chosen = place == self.chosen;
            let (tile, picture) = gallery::pictured_row(ui, &mission.title, (&note, colour), is_chosen);
            self.paint(app, ui, place, picture);
            if is_chosen && self.is_new {
                tile.scroll_to_me(Some(egui::Align::Center));
            }
            is_launched |= tile.double_clicked();
            if tile.clicked() {
                self.chosen = place;
            }
        }
        self.is_new &= ui.is_sizing_pass();
        is_launched
    }

    /// A chapter's picture or else its map, dimmed while it is shut.
    fn paint(&mut self, app: &mut App, ui: &Ui, place: usize, area: egui::Rect) {
        let campaign = &self.journey.campaign;
        match &campaign.manifest.chapters[place].picture {
            Some(path) => self.gallery.paint_picture(ui, campaign, path, area),
            None => self.gallery.paint(app, ui, &campaign.missions[place], area),
        }
        if !self.is_playable(place) {
            ui.painter().rect_filled(area, 6, theme::INK.gamma_multiply(0.7));
        }
    }

    fn details(&mut self, app: &mut App, ui: &mut Ui, picture_height: f32) {
        for note in &self.journey.notes {
            ui.colored_label(theme::NOTICE, ui::one_line(&capitalised(note), 600));
        }
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), picture_height), Sense::hover());
        self.paint(app, ui, self.chosen, area);
        let Journey { campaign, legs, .. } = &self.journey;
        let chapter = &campaign.manifest.chapters[self.chosen];
        let (mission, leg) = (&campaign.missions[self.chosen], &legs[self.chosen]);
        ui.add(Label::new(ui::strong(&mission.title, 17.0)).truncate());
        let titles = |names: &[String], joint: &str| {
            let named = campaign.chapters().filter(|(chapter, _)| names.contains(&chapter.mission));
            Vec::from_iter(named.map(|(_, mission)| mission.title.as_str())).join(joint)
        };
        let about = match leg.standing {
            Standing::Won | Standing::Open => mission.about.clone(),
            Standing::Bypassed => "An earlier choice led elsewhere. Play that chapter again to come this way.".into(),
            Standing::Locked => {
                let parts = [titles(chapter.after(), " and "), titles(&chapter.after_any, " or ")];
                let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
                format!("It opens when you have won {}.", parts.join(", and "))
            }
        };
        ui.label(ui::quiet(about));
        if let Some(best) = &leg.best {
            let times =
                best.by_difficulty(mission).into_iter().map(|(name, ticks)| format!("{} on {name}", clock(ticks)));
            let times = Vec::from_iter(times).join(", ");
            let times = if times.is_empty() { clock(best.ticks) } else { times };
            ui.colored_label(theme::GOOD, format!("Won at best in {times}."));
        }
        if self.is_playable(self.chosen) {
            speeches(&mut self.gallery, ui, campaign, &chapter.briefing);
        }
        if leg.best.is_some() && !chapter.debriefing.is_empty() {
            ui.label(ui::caps("Afterwards"));
            speeches(&mut self.gallery, ui, campaign, &chapter.debriefing);
        }
    }

    /// Whether Play was clicked.
    fn foot(&mut self, ui: &mut Ui) -> bool {
        let is_clicked = ui.add_enabled_ui(self.is_playable(self.chosen), |ui| ui::primary(ui, "Play")).inner.clicked();
        ui.add_space(theme::GAP);
        for name in self.journey.campaign.manifest.difficulties.iter().rev() {
            if ui::tab(ui, &ui::title(&ui::one_line(name, 12)), self.difficulty.as_ref() == Some(name)).clicked() {
                self.difficulty = Some(name.clone());
            }
        }
        let (won, all) = self.journey.tally();
        ui.add_space(theme::GAP);
        ui.add(Label::new(ui::quiet(format!("{won} of {all} won"))).truncate());
        is_clicked
    }

    fn debrief(&mut self, ctx: &Context) {
        let Some(place) = self.debriefed else { return };
        let campaign = &self.journey.campaign;
        let (lines, is_last) = (&campaign.manifest.chapters[place].debriefing, self.journey.next(0).is_none());
        let is_read = lines.is_empty() && !is_last
            || ui::dialog(ctx, &campaign.missions[place].title, 520.0, |ui| {
                ScrollArea::vertical()
                    .max_height(320.0)
                    .show(ui, |ui| speeches(&mut self.gallery, ui, campaign, lines));
                if is_last {
                    ui.colored_label(theme::GOOD, format!("You have come to the end of {}.", campaign.title));
                }
                ui.add_space(theme::GAP);
                ui::primary(ui, "Go on").clicked() || ui::question::is_entered(ui)
            })
            .unwrap_or(true);
        self.debriefed.take_if(|_| is_read);
    }
}

fn speeches(gallery: &mut Gallery, ui: &mut Ui, campaign: &Campaign, lines: &[Speech]) {
    for line in lines {
        let character = line.who.as_ref().map(|who| &campaign.manifest.cast[who]);
        ui.horizontal_top(|ui| {
            if let Some(path) = character.and_then(|character| character.portrait.as_ref()) {
                let (area, _) = ui.allocate_exact_size(Vec2::splat(PORTRAIT_SIDE), Sense::hover());
                gallery.paint_picture(ui, campaign, path, area);
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                if let Some(character) = character {
                    ui.add(Label::new(ui::caps(&character.name).color(theme::NOTICE)).truncate());
                }
                ui.label(RichText::new(&line.say).size(13.0));
            });
        });
    }
}

impl Screen for CampaignScreen {
    fn name(&self) -> &'static str {
        "campaign"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        let title = self.journey.campaign.title.clone();
        let go = page(ctx, &title, vec2(1000.0, 680.0), |ui| {
            let [mut list, mut details, mut foot] = gallery::parts(ui);
            let is_launched = ScrollArea::vertical().auto_shrink(false).show(&mut list, |ui| self.list(app, ui)).inner;
            let height = (details.available_height() - 290.0).clamp(80.0, 220.0);
            let briefing = ScrollArea::vertical().id_salt(self.chosen).auto_shrink(false);
            briefing.show(&mut details, |ui| self.details(app, ui, height));
            if !(self.foot(&mut foot) || is_launched && self.is_playable(self.chosen)) {
                return None;
            }
            let request = app.attempt(self.journey.request(self.chosen, self.difficulty.as_ref(), fresh_seed()))?;
            BattleScreen::launch(app, &request)
        });
        self.debrief(ctx);
        go
    }

    fn facts(&self) -> Value {
        let standings = Vec::from_iter(self.journey.legs.iter().map(|leg| format!("{:?}", leg.standing)));
        json!({"chosen": self.journey.campaign.missions[self.chosen].name, "standings": standings})
    }
}
