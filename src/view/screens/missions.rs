//! The Missions screen: the tutorial, the campaigns, and the player's own missions.

use egui::{Color32, Context, Label, ScrollArea, Ui, vec2};

use super::CampaignScreen;
use super::choices::Choices;
use super::gallery::{self, Gallery};
use crate::content::{Catalogue, Content, Mission, Request};
use crate::player::wins::{Best, Journey, Wins};
use crate::sim::time::clock;
use crate::view::app::fresh_seed;
use crate::view::play::BattleScreen;
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen, page};

struct Entry {
    heading: &'static str,
    content: Content,
    note: (String, Color32),
    best: Option<Best>,
}

#[derive(Default)]
pub struct Missions {
    entries: Vec<Entry>,
    /// Why each of the player's other folders is not listed.
    broken: Vec<String>,
    chosen: usize,
    choices: Choices,
    gallery: Gallery,
}

impl Missions {
    pub fn new(app: &mut App) -> Self {
        let (catalogue, wins) = (Catalogue::read(), app.attempt(Wins::read()).unwrap_or_default());
        let of_mission = |heading, mission: &Mission| {
            let best = wins.best(mission).cloned();
            Entry { heading, content: Content::Mission(mission.clone()), note: standing(mission, best.as_ref()), best }
        };
        let mut entries = Vec::from_iter(catalogue.lessons().map(|mission| of_mission("Tutorial", mission)));
        for campaign in &catalogue.campaigns {
            let (won, all) = Journey::new(campaign.clone(), &wins).tally();
            let note = (format!("{won} of {all} won"), if won == all { theme::GOOD } else { theme::SECONDARY });
            entries.push(Entry {
                heading: "Campaigns",
                content: Content::Campaign(campaign.clone()),
                note,
                best: None,
            });
        }
        entries.extend(catalogue.own().map(|mission| of_mission("Your own", mission)));
        let chosen = entries.iter().position(|entry| entry.note.1 != theme::GOOD).unwrap_or(0);
        Self { entries, broken: catalogue.broken, chosen, ..Self::default() }
    }

    /// Whether an entry was double-clicked.
    fn list(&mut self, app: &mut App, ui: &mut Ui) -> bool {
        let (mut is_launched, mut heading) = (false, "");
        for (place, entry) in self.entries.iter().enumerate() {
            if std::mem::replace(&mut heading, entry.heading) != entry.heading {
                ui.label(ui::caps(heading));
            }
            let note = (entry.note.0.as_str(), entry.note.1);
            let row = self.gallery.content_row(app, ui, &entry.content, note, place == self.chosen);
            is_launched |= row.double_clicked();
            if row.clicked() && place != self.chosen {
                (self.chosen, self.choices) = (place, Choices::default());
            }
        }
        for why in &self.broken {
            ui.label(ui::quiet(why).size(11.0).color(theme::BAD));
        }
        if cfg!(web) {
            let advice = "Others' missions are installed under Mods. The commands for writing and testing scripts are in \
                          the desktop game.";
            ui.label(ui::quiet(advice).size(11.0));
        } else if let Ok(folder) = Catalogue::own_folder() {
            let advice = format!("Put a mission's or a campaign's folder in {} to see it here.", folder.display());
            ui.label(ui::quiet(advice).size(11.0));
        }
        is_launched
    }
}

fn standing(mission: &Mission, best: Option<&Best>) -> (String, Color32) {
    match (best, mission.chapter) {
        (Some(best), _) => gallery::best_note(best),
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
            let (entry, height) = (self.entries.get(self.chosen)?, details.available_height() * 0.48);
            let mission = match &entry.content {
                Content::Mission(mission) => mission,
                Content::Campaign(campaign) => {
                    self.gallery.introduce_campaign(app, &mut details, campaign, height);
                    let is_opened = ui::primary(&mut foot, "Open").clicked() || is_launched;
                    return is_opened.then(|| Go::push(CampaignScreen::new(app, campaign.clone())));
                }
            };
            ScrollArea::vertical().auto_shrink(false).show(&mut details, |ui| {
                self.gallery.introduce(app, ui, mission, height);
                if let Some(best) = &entry.best {
                    let times = if best.wins == 1 { "once".into() } else { format!("{} times", best.wins) };
                    ui.colored_label(theme::GOOD, format!("Won {times}, at best in {}.", clock(best.ticks)));
                }
                ui.add_space(theme::GAP);
                self.choices.show(ui, mission);
            });
            let is_launched = ui::primary(&mut foot, "Play").clicked() || is_launched;
            let options = self.choices.of(mission);
            if !options.is_empty() {
                foot.add(Label::new(ui::quiet("A win with changed options is not kept.")).truncate());
            }
            let request = Request { options, ..Request::new(mission.address(), fresh_seed()) };
            is_launched.then(|| BattleScreen::launch(app, &request))?
        })
    }
}
