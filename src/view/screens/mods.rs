//! The mods that the game has: looking them over, installing a pack, and removing one.

use std::path::{Path, PathBuf};

use egui::{Context, Label, ScrollArea, Ui, vec2};

use super::choices::option_title;
use super::gallery::{self, Gallery};
use super::{CampaignScreen, Skirmish};
use crate::content::{Catalogue, Content, Listed, Mission, OptionSpec, Request, pack};
use crate::player::packs;
use crate::view::app::fresh_seed;
use crate::view::browser;
use crate::view::play::BattleScreen;
use crate::view::ui::question::{self, Reply};
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen, page};

struct Entry {
    name: String,
    /// An installed pack may no longer open, and must still be removable.
    content: Result<Content, String>,
    /// The file, if it was installed.
    pack: Option<PathBuf>,
}

#[derive(Default)]
pub struct Mods {
    entries: Vec<Entry>,
    chosen: usize,
    gallery: Gallery,
    /// A pack's path, as typed.
    path: String,
    /// Why the last pack was not installed.
    refusal: Option<String>,
    is_removing: bool,
}

impl Mods {
    pub fn new() -> Self {
        let installed = packs::installed();
        let entry = |mission: &Mission| Entry {
            name: mission.name.clone(),
            pack: Some(mission.address()).filter(|path| installed.iter().any(|(other, _)| other == path)),
            content: Ok(Content::Mission(mission.clone())),
        };
        let mut entries: Vec<Entry> = Catalogue::read().mods().map(entry).collect();
        for (path, name) in &installed {
            if entries.iter().all(|entry| entry.pack.as_ref() != Some(path)) {
                let content = Content::open(path).map_err(|error| format!("{error:#}"));
                entries.push(Entry { name: name.clone(), content, pack: Some(path.clone()) });
            }
        }
        entries.sort_by_key(|entry| entry.content.as_ref().is_ok_and(|content| content.listed().shipped));
        Self { entries, ..Self::default() }
    }

    /// After installing each of these that will, with the last refusal on view.
    pub fn installing(app: &mut App, paths: &[PathBuf]) -> Self {
        let mut mods = Self::new();
        for path in paths {
            let refusal = mods.refusal.take();
            mods.install(app, path);
            mods.refusal = mods.refusal.take().or(refusal);
        }
        mods
    }

    fn install(&mut self, app: &mut App, path: &Path) {
        match packs::install(path) {
            Ok(installed) => {
                *self = Self::new();
                self.chosen = self.entries.iter().position(|it| it.pack.as_ref() == Some(&installed.path)).unwrap_or(0);
                let verb = if installed.is_update { "Updated" } else { "Installed" };
                app.notify(format!("{verb} {}", ui::one_line(&installed.content.listed().title, 80)));
                if let Some(warning) = installed.warning {
                    app.warn(warning);
                }
            }
            Err(error) => self.refusal = Some(format!("{error:#}")),
        }
    }

    fn list(&mut self, app: &mut App, ui: &mut Ui) {
        for (place, entry) in self.entries.iter().enumerate() {
            let is_chosen = place == self.chosen;
            let row = match &entry.content {
                Ok(content) => {
                    self.gallery.content_row(app, ui, content, (&origin(entry, content), theme::SECONDARY), is_chosen)
                }
                Err(_) => gallery::plain_row(ui, &entry.name, ("It does not open", theme::BAD), is_chosen),
            };
            if row.clicked() {
                self.chosen = place;
            }
        }
    }

    fn details(&mut self, app: &mut App, ui: &mut Ui) {
        let height = (ui.available_width() * 0.3).min(190.0);
        let mission = match self.entries.get(self.chosen).map(|entry| &entry.content) {
            Some(Ok(Content::Mission(mission))) => mission,
            Some(Ok(Content::Campaign(campaign))) => {
                self.gallery.introduce_campaign(app, ui, campaign, height);
                return credit(ui, &campaign.listed());
            }
            Some(Err(why)) => return drop(ui.colored_label(theme::BAD, ui::short_sentence(why))),
            None => return,
        };
        self.gallery.introduce(app, ui, mission, height);
        credit(ui, &mission.listed());
        if !mission.options.is_empty() {
            ui.add_space(2.0);
            ui.label(ui::caps(if mission.addable { "Options, set in Skirmish" } else { "Options" }));
        }
        for (key, spec @ OptionSpec { default, about, .. }) in &mission.options {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("{}: {default}", option_title(key, spec)));
                ui.label(ui::quiet(about).size(12.0));
            });
        }
    }

    fn foot(&mut self, app: &mut App, ui: &mut Ui) -> Option<Go> {
        let entry = self.entries.get(self.chosen);
        let playable = entry.and_then(|entry| entry.content.as_ref().ok());
        let is_played = ui.add_enabled_ui(playable.is_some(), |ui| ui::primary(ui, "Play")).inner.clicked();
        let played = playable.filter(|_| is_played).cloned();
        if let Some(pack) = entry.and_then(|entry| entry.pack.as_ref()) {
            self.is_removing |= ui::button(ui, "Remove").clicked();
            if cfg!(web) && ui::button(ui, "Download").clicked() {
                app.notify(format!("It is in {}", browser::hand_out(pack)));
            }
        }
        ui.add_space(theme::GAP);
        if cfg!(web) {
            picker(ui);
        } else {
            self.path_field(app, ui);
        }
        match played? {
            Content::Campaign(campaign) => Some(Go::push(CampaignScreen::new(app, campaign))),
            Content::Mission(added) if added.is_mod() => Skirmish::open_with(app, &added),
            Content::Mission(mission) => BattleScreen::launch(app, &Request::new(mission.address(), fresh_seed())),
        }
    }

    fn path_field(&mut self, app: &mut App, ui: &mut Ui) {
        let has_path = !self.path.trim().is_empty();
        let is_clicked = ui.add_enabled_ui(has_path, |ui| ui::button(ui, "Install")).inner.clicked();
        let field = ui::field(ui, &mut self.path, "Drop a pack here, or paste its path", ui.available_width());
        if has_path && (is_clicked || ui::entered(&field)) {
            // Windows copies a path with quotes round it.
            self.install(app, &PathBuf::from(self.path.trim().trim_matches('"')));
        }
    }

    fn dialogs(&mut self, app: &mut App, ctx: &Context) {
        if let Some(why) = &self.refusal {
            let body = |ui: &mut Ui| {
                ui.label(ui::one_line(why, 600));
                ui.add_space(theme::GAP);
                ui::primary(ui, "Close").clicked()
            };
            if ui::dialog(ctx, "Nothing was installed", 460.0, body).unwrap_or(true) {
                self.refusal = None;
            }
        }
        let Some(Entry { name, pack: Some(path), .. }) = self.entries.get(self.chosen).filter(|_| self.is_removing)
        else {
            return;
        };
        let reply = question::ask(ctx, &format!("Remove {name}?"), 380.0, |ui| {
            ui.label("Replays and saves that use it will still play.");
            question::buttons(ui, "Remove it", question::is_entered(ui), |_| ())
        });
        match reply {
            Reply::Waiting => {}
            Reply::Cancelled => self.is_removing = false,
            Reply::Given(()) => {
                app.attempt(packs::remove(path));
                *self = Self::new();
            }
        }
    }
}

fn picker(ui: &mut Ui) {
    if ui::button(ui, "Install a pack").clicked() {
        browser::ask(browser::Request::Pick(&format!(".{}", pack::EXTENSION)));
    }
    ui.add(Label::new(ui::quiet("Or drop one here. To write a mod, get the desktop game.").size(12.0)).truncate());
}

fn credit(ui: &mut Ui, listed: &Listed) {
    let version = listed.version.as_ref().map(|version| format!("Version {version}"));
    let author = listed.author.as_ref().map(|author| format!("By {author}"));
    let credit = Vec::from_iter(version.into_iter().chain(author)).join(" · ");
    if !credit.is_empty() {
        ui.add(Label::new(ui::one_line(&credit, 200)).truncate());
    }
}

fn origin(entry: &Entry, content: &Content) -> String {
    let listed = content.listed();
    let place = match (&entry.pack, !listed.shipped) {
        (Some(_), _) => "installed",
        (None, true) => "your own folder",
        (None, false) => "comes with the game",
    };
    format!("{} · {place}", ui::title(listed.kind))
}

impl Screen for Mods {
    fn name(&self) -> &'static str {
        "mods"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        let go = page(ctx, "Mods", vec2(1000.0, 590.0), |ui| {
            let [mut list, mut details, mut foot] = gallery::parts(ui);
            ScrollArea::vertical().auto_shrink(false).show(&mut list, |ui| self.list(app, ui));
            ScrollArea::vertical().auto_shrink(false).show(&mut details, |ui| self.details(app, ui));
            self.foot(app, &mut foot)
        });
        self.dialogs(app, ctx);
        go
    }
}
