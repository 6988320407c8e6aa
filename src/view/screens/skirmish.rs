//! Setting up a battle on any map: a skirmish, or a sandbox where building is free.

use std::path::PathBuf;

use egui::{Context, Label, ScrollArea, Ui, vec2};

use super::Commanders;
use super::choices::Choices;
use super::gallery::{self, Gallery};
use super::seats::Seats;
use crate::content::{Catalogue, Mission, Request, own_files};
use crate::sim::Team;
use crate::view::app::fresh_seed;
use crate::view::play::BattleScreen;
use crate::view::ui::{self, theme};
use crate::view::{App, Go, Screen, page};

const SHOWN_CLASHES: usize = 8;

/// A mod or a lone script that can be added to the battle.
struct Extra {
    path: PathBuf,
    title: String,
    /// Where its options are declared. A lone file has none.
    mission: Option<Mission>,
    is_on: bool,
}

pub struct Skirmish {
    is_sandbox: bool,
    /// It is a form for an online lobby, which takes `request` and starts the battle itself.
    is_for_lobby: bool,
    request: Option<Request>,
    maps: Vec<Mission>,
    chosen: usize,
    seats: Seats,
    commanders: Commanders,
    extras: Vec<Extra>,
    /// Where those that are on clash.
    clashes: Vec<String>,
    /// The mods and the map that `clashes` was found for.
    clashes_of: Vec<PathBuf>,
    choices: Choices,
    /// As typed. With none, each battle gets a fresh one.
    seed: String,
    /// That of the random map on show while none is typed.
    shown_seed: u64,
    /// The seed and the options that the chosen map was last drawn from.
    drawn_from: Option<Request>,
    gallery: Gallery,
}

impl Skirmish {
    pub fn open(app: &mut App, is_sandbox: bool) -> Option<Go> {
        Self::new(app, is_sandbox, false).map(Go::push)
    }

    /// With one mod turned on, or one commander for the player.
    pub fn open_with(app: &mut App, added: &Mission) -> Option<Go> {
        let mut screen = Self::new(app, false, false)?;
        for extra in &mut screen.extras {
            extra.is_on = extra.path == added.address();
        }
        screen.seats.command([added.commander.then(|| added.name.clone())]);
        Some(Go::push(screen))
    }

    pub fn for_lobby(app: &mut App) -> Option<Self> {
        Self::new(app, false, true)
    }

    /// So that the host's form shows what the players have chosen meanwhile.
    pub fn command(&mut self, commanders: impl IntoIterator<Item = Option<String>>) {
        self.seats.command(commanders);
    }

    /// What the player has just confirmed for a lobby.
    pub fn take_request(&mut self) -> Option<Request> {
        self.request.take()
    }

    fn new(app: &mut App, is_sandbox: bool, is_for_lobby: bool) -> Option<Self> {
        let catalogue = Catalogue::read();
        let mut maps: Vec<Mission> = catalogue.maps().cloned().collect();
        maps.sort_by_key(|map| (map.is_own(), map.name != "duel", map.draw.is_none()));
        let Some(first) = maps.first() else {
            for why in &catalogue.broken {
                app.warn(why);
            }
            return None;
        };
        let added = |mission: &Mission| (mission.address(), mission.title.clone(), Some(mission.clone()));
        let files = own_files("scripts", "lua").into_iter().map(|(path, name)| (path, name, None));
        let extras = catalogue.addable().map(added).chain(files);
        Some(Self {
            is_sandbox,
            is_for_lobby,
            request: None,
            seats: Seats::new(first, is_sandbox, is_for_lobby),
            commanders: Commanders::of(&catalogue),
            maps,
            chosen: 0,
            extras: extras.map(|(path, title, mission)| Extra { path, title, mission, is_on: false }).collect(),
            clashes: Vec::new(),
            clashes_of: Vec::new(),
            choices: Choices::default(),
            seed: String::new(),
            shown_seed: fresh_seed(),
            drawn_from: None,
            gallery: Gallery::default(),
        })
    }

    fn list(&mut self, app: &mut App, ui: &mut Ui) {
        ui.label(ui::caps("Map"));
        let mut clicked = None;
        for (place, map) in self.maps.iter().enumerate() {
            let note = format!("{}{}", sides(map), if map.is_own() { " · your own" } else { "" });
            if self.gallery.row(app, ui, map, (&note, theme::SECONDARY), place == self.chosen).clicked()
                && place != self.chosen
            {
                clicked = Some(place);
            }
        }
        if let Some(place) = clicked {
            self.chosen = place;
            self.reseat();
        }
    }

    fn reseat(&mut self) {
        let commanders = self.seats.commanders();
        self.seats = Seats::new(&self.maps[self.chosen], self.is_sandbox, self.is_for_lobby);
        self.seats.command(commanders);
    }

    /// The chosen map, with its options and the seed.
    fn ground(&self) -> Result<Request, &'static str> {
        let map = &self.maps[self.chosen];
        let seed = match self.seed.trim() {
            "" if map.draw.is_some() => self.shown_seed,
            "" => fresh_seed(),
            typed => typed.parse().map_err(|_| "A seed is a whole number.")?,
        };
        Ok(Request { sandbox: self.is_sandbox, options: self.choices.of(map), ..Request::new(map.address(), seed) })
    }

    /// Keeps a random map as the battle will have it.
    fn redraw(&mut self) {
        let Ok(ground) = self.ground() else { return };
        if self.maps[self.chosen].draw.is_none() || self.drawn_from.replace(ground.clone()).as_ref() == Some(&ground) {
            return;
        }
        let Ok(map) = Mission::asked_by(&ground) else { return };
        let has_other_slots = map.slots.len() != self.maps[self.chosen].slots.len();
        self.maps[self.chosen] = map;
        if has_other_slots {
            self.reseat();
        }
    }

    fn details(&mut self, app: &mut App, ui: &mut Ui, room: f32) {
        self.redraw();
        let map = &self.maps[self.chosen];
        // A random map is chosen by its picture, and its options must stay put while the number of forts is dragged.
        let below =
            if map.draw.is_some() { 260.0 } else { 185.0 + 28.0 * (map.slots.len() + map.options.len()) as f32 };
        self.gallery.introduce(app, ui, map, (room - below).min(220.0));
        self.choices.show(ui, map);
        ui.add_space(2.0);
        ui.scope(|ui| self.seats.show(app, ui, &self.commanders));
        ui.add_space(2.0);
        ui.horizontal_wrapped(|ui| {
            ui.label(ui::caps("Mods"))
                .on_hover_text("They apply in this order, so where two set one rule, the later wins");
            for extra in &mut self.extras {
                let about = extra.mission.as_ref().map_or("A script in your data folder", |mission| &mission.about);
                ui.checkbox(&mut extra.is_on, &extra.title).on_hover_text(about);
            }
        });
        let added = self.extras.iter().filter(|extra| extra.is_on).filter_map(|extra| extra.mission.as_ref());
        for mission in added {
            self.choices.show(ui, mission);
        }
        self.show_clashes(ui);
    }

    fn show_clashes(&mut self, ui: &mut Ui) {
        let scripts: Vec<PathBuf> = self.extras.iter().filter(|extra| extra.is_on).map(|it| it.path.clone()).collect();
        let map = self.maps[self.chosen].address();
        let chosen = [&scripts[..], std::slice::from_ref(&map)].concat();
        if self.clashes_of != chosen {
            let warnings = Request { scripts, ..Request::new(map, 1) }.warnings();
            self.clashes = warnings.unwrap_or_else(|error| vec![format!("{error:#}")]);
            self.clashes_of = chosen;
        }
        for clash in self.clashes.iter().take(SHOWN_CLASHES) {
            ui.label(ui::quiet(ui::one_line(clash, 400)).color(theme::NOTICE).size(12.0));
        }
    }

    fn request(&self) -> Result<Request, &'static str> {
        self.seats.fault(self.is_sandbox).map_or(Ok(()), Err)?;
        let mut request = self.ground()?;
        self.seats.fill_in(&mut request, &self.commanders);
        for extra in self.extras.iter().filter(|extra| extra.is_on) {
            request.scripts.push(extra.path.clone());
            request.options.extend(extra.mission.iter().flat_map(|mission| self.choices.of(mission)));
        }
        Ok(request)
    }

    fn foot(&mut self, app: &mut App, ui: &mut Ui) -> Option<Go> {
        let request = self.request();
        let label = if self.is_sandbox {
            "Build"
        } else if self.is_for_lobby {
            "Use this"
        } else {
            "Fight"
        };
        let is_clicked = ui.add_enabled_ui(request.is_ok(), |ui| ui::primary(ui, label)).inner.clicked();
        let is_entered = ui::entered(&ui::field(ui, &mut self.seed, "Any seed", 130.0));
        if self.maps[self.chosen].draw.is_some() && ui.button("Other ground").clicked() {
            (self.seed, self.shown_seed) = (String::new(), fresh_seed());
        }
        let note = match request {
            Err(fault) => ui::quiet(fault).color(theme::BAD),
            Ok(_) => ui::quiet(if self.is_sandbox { "Everything is free and instant." } else { "" }),
        };
        ui.add(Label::new(note).truncate());
        self.request = request.ok().filter(|_| is_clicked || is_entered);
        let request = self.request.take_if(|_| !self.is_for_lobby)?;
        self.shown_seed = fresh_seed();
        BattleScreen::launch(app, &request)
    }
}

/// Such as `2 against 2`.
fn sides(map: &Mission) -> String {
    let sizes = Team::all().map(|team| map.slots.iter().filter(|slot| slot.team == team).count());
    match sizes.filter(|&size| size > 0).collect::<Vec<_>>()[..] {
        [first, second] => format!("{first} against {second}"),
        ref sizes if sizes.len() > 2 && sizes.len() == map.slots.len() => format!("{}, each for itself", sizes.len()),
        _ => format!("{} forts", map.slots.len()),
    }
}

impl Screen for Skirmish {
    fn name(&self) -> &'static str {
        if self.is_sandbox { "sandbox" } else { "skirmish" }
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        app.backdrop();
        let title = if self.is_for_lobby { "Online battle".into() } else { ui::title(self.name()) };
        page(ctx, &title, vec2(1000.0, 590.0), |ui| {
            let [mut list, mut details, mut foot] = gallery::parts(ui);
            let room = details.available_height();
            ScrollArea::vertical().auto_shrink(false).show(&mut list, |ui| self.list(app, ui));
            ScrollArea::vertical().auto_shrink(false).show(&mut details, |ui| self.details(app, ui, room));
            self.foot(app, &mut foot)
        })
    }
}
