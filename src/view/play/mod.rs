//! The battle as a person plays it.

mod accompaniment;
mod camera;
mod commands;
mod console;
mod controls;
mod dialogs;
mod driver;
mod execute;
mod hot_reload;
pub mod hud;
mod inset;
mod lost_battle;
mod panels;
mod result;
mod saves;
mod workbench;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use egui::Context;
use serde_json::{Value, json};

pub use driver::Driver;
pub use saves::tidy_library;
pub use workbench::Workbench;

use super::keys::Action;
use super::scene::{RecentEvents, Scene};
use super::viewer::InstantReplay;
use super::{App, Go, Screen, ui};
use crate::author::reload::HotReload;
use crate::battle::Report;
use crate::content::{Request, Setup};
use crate::record::{Library, Live, Record, Standpoint};
use crate::sim::{Event, Slot, Tick};
use accompaniment::Accompaniment;
use camera::BattleCamera;
use console::Console;
use controls::Controls;
use dialogs::Dialog;
use driver::Local;
use hud::{Alerts, Pace, Powers, Toolbar};
use inset::Inset;
use lost_battle::LostBattle;
use result::ResultScreen;
use saves::Saves;

pub struct BattleScreen {
    driver: Box<dyn Driver>,
    /// The fort that the controls work.
    slot: Option<Slot>,
    pace: Pace,
    /// How far the picture is from the last tick to this one.
    fraction: f32,
    scene: Scene,
    recent: RecentEvents,
    camera: BattleCamera,
    controls: Controls,
    toolbar: Toolbar,
    powers: Powers,
    alerts: Alerts,
    inset: Inset,
    console: Console,
    accompaniment: Accompaniment,
    shows_stress: bool,
    dialog: Option<Dialog>,
    saves: Saves,
    /// Script errors that the player has seen, by script and tick.
    dismissed: Vec<(String, Tick)>,
    hot_reload: Option<HotReload>,
    /// It was begun from the editor.
    is_trial: bool,
}

impl BattleScreen {
    /// Starts recording in the player's library, unless the battle has a file already.
    pub fn new(app: &mut App, mut driver: Box<dyn Driver>) -> Self {
        let mut screen = Self {
            saves: Saves::new(app, driver.live_mut()),
            slot: driver.slots().first().copied(),
            driver,
            pace: Pace { is_paused: false, speed: 1.0 },
            fraction: 1.0,
            scene: Scene::default(),
            recent: RecentEvents::default(),
            camera: BattleCamera::default(),
            controls: Controls::default(),
            toolbar: Toolbar::default(),
            powers: Powers::default(),
            alerts: Alerts::default(),
            inset: Inset::default(),
            console: Console::default(),
            accompaniment: Accompaniment::default(),
            shows_stress: false,
            dialog: None,
            dismissed: Vec::new(),
            hot_reload: None,
            is_trial: false,
        };
        screen.restore_standpoint();
        screen
    }

    /// Unless the player now has another fort than the one that the battle was saved from.
    fn restore_standpoint(&mut self) {
        let Some(saved) = self.driver.live().record().standpoint() else { return };
        if saved.slot == self.slot || saved.slot.is_some_and(|slot| self.driver.slots().contains(&slot)) {
            self.slot = saved.slot;
            self.camera.restore(saved.centre.into(), saved.height);
            self.controls = Controls::numbered(&saved.digits);
        }
    }

    /// Call it before a save or the close.
    fn note_standpoint(&mut self) {
        let (centre, height) = self.camera.to_save();
        let digits = self.controls.guns.digits();
        self.driver.live_mut().set_standpoint(Standpoint { slot: self.slot, centre: centre.into(), height, digits });
    }

    /// A new battle on this machine.
    pub fn start(app: &mut App, setup: Setup) -> Result<Self> {
        Ok(Self::new(app, Box::new(Local::new(Live::start(Arc::new(setup))?))))
    }

    /// Goes to a new battle, or stays and says why it cannot begin.
    pub fn launch(app: &mut App, request: &Request) -> Option<Go> {
        let go = crate::battle::prepare(request).and_then(|setup| Self::begin(app, request, setup));
        let go = app.attempt(go)?;
        for warning in request.warnings().into_iter().flatten() {
            app.warn(warning);
        }
        Some(go)
    }

    /// The way into the battle that a request has come to.
    pub fn begin(app: &mut App, request: &Request, setup: Setup) -> Result<Go> {
        match is_to_be_rewound(&setup) {
            true => LostBattle::new(setup).map(Go::push),
            false => Self::start_with_hot_reload(app, request, setup).map(Go::afresh),
        }
    }

    /// The lost battle that a record began as, if it was one that is made to be rewound.
    fn rewind_again(app: &mut App, record: &Record) -> Option<Go> {
        let first = Some(record.setup()).filter(|first| is_to_be_rewound(first))?;
        app.attempt(LostBattle::new(first.rematch(first.seed))).map(Go::afresh)
    }

    /// A battle under way, paused. Without a `slot`, the player has the one that it was saved from, or else the first
    /// human one.
    pub fn resume(app: &mut App, live: Live, slot: Option<Slot>) -> Self {
        let screen = Self::new(app, Box::new(Local::new(live)));
        Self { slot: slot.or(screen.slot), pace: Pace { is_paused: true, ..screen.pace }, ..screen }
    }

    /// Continues a save from its end.
    pub fn open(app: &mut App, path: &Path) -> Result<Self> {
        let record = Record::open(path)?;
        for flaw in record.flaws() {
            app.notify(flaw);
        }
        let mut live = Live::resume(&record, record.end())?;
        if let Ok(library) = Library::open() {
            library.go_on_in(path, &record, &mut live);
        }
        Ok(Self::resume(app, live, None))
    }

    pub fn quickload(app: &mut App) -> Result<Self> {
        let none = || format!("There is no quicksave yet; {} makes one", app.settings.keys.name(Action::QuickSave));
        let path = Library::open()?.quicksave().with_context(none)?;
        Self::open(app, &path)
    }

    fn is_running(&self) -> bool {
        !self.driver.is_local() || (!self.pace.is_paused && self.dialog.is_none() && self.problem().is_none())
    }

    /// Takes the steps that are due, and returns what happened in them.
    fn advance(&mut self, app: &mut App) -> Vec<Event> {
        self.take_edits(app);
        if self.is_running() {
            self.fraction = self.driver.advance(app.seconds * self.pace.speed);
        }
        let slots = self.driver.slots();
        self.slot = self.slot.filter(|slot| slots.contains(slot)).or(slots.first().copied());
        let live = self.driver.live_mut();
        let Report { events, lines } = live.take_report();
        self.console.add(&lines);
        self.recent.add(live.tick(), &events);
        self.saves.report(app, live);
        if self.is_running() {
            app.sound.hear(&self.driver.live().world(), &events, &self.camera.current);
            self.accompaniment.follow(app, self.driver.live(), &events);
        }
        events
    }

    fn finish(&mut self, app: &mut App) -> Go {
        self.note_standpoint();
        let is_local = self.driver.is_local();
        let live = self.driver.live_mut();
        let (record, path) = self.saves.close(app, live, &mut self.scene, self.recent.events());
        let record = Arc::new(record);
        let outcome = ResultScreen::new(app, record.clone(), path, live, self.slot, is_local);
        let present = live.world().clone();
        Go::replace(InstantReplay::finale(record, present, self.camera.current, Go::replace(outcome)))
    }
}

fn is_to_be_rewound(setup: &Setup) -> bool {
    setup.mission.rewind && setup.humans().next().is_none()
}

fn is_sandbox(setup: &Setup) -> bool {
    setup.rules.battle.free_building && setup.scripts.is_empty()
}

impl Screen for BattleScreen {
    fn name(&self) -> &'static str {
        "battle"
    }

    fn is_online(&self) -> bool {
        !self.driver.is_local()
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        let events = self.advance(app);
        if self.dialog.is_none() {
            ui::unfocus(ctx);
        }
        // First, so that a text field of the driver's has the keyboard before any key is read as an order.
        let sent = self.driver.show(app, ctx);
        let commands = self.draw(app, ctx, &events);
        let mut go = commands.into_iter().fold(sent, |go, command| self.execute(app, command).or(go));
        self.console.show(ctx);
        self.show_problem(ctx);
        self.show_offer(app, ctx);
        go = self.show_dialog(app, ctx).or(go);
        if ui::escape(ctx) && !self.controls.cancel() {
            self.dialog = Some(Dialog::Menu);
        }
        go.or_else(|| self.driver.is_decided().then(|| self.finish(app)))
    }

    fn uncovered(&mut self, _app: &mut App) {
        self.controls.take(controls::Tool::Build);
    }

    fn was_hidden(&mut self) {
        self.pace.is_paused = true;
    }

    fn leave(&mut self, app: &mut App) {
        if self.saves.is_open() {
            self.note_standpoint();
            let (record, path) = self.saves.close(app, self.driver.live_mut(), &mut self.scene, self.recent.events());
            // An author tries a map many times, and none of those is a battle to continue.
            if let Some(path) = path.filter(|_| self.is_trial && record.marks().is_empty()) {
                app.attempt(Library::remove(&path));
            }
        }
    }

    fn facts(&self) -> Value {
        let (world, camera) = (self.driver.live().world(), self.camera.current);
        let origin = camera.to_screen(glam::Vec2::ZERO) * macroquad::window::screen_dpi_scale();
        let fort = self.slot.and_then(|slot| world.fort(slot));
        json!({
            "tick": world.tick(),
            "is_paused": self.pace.is_paused,
            "speed": self.pace.speed,
            "is_gliding": self.camera.is_gliding(),
            "origin": origin,
            "scale": camera.scale * macroquad::window::screen_dpi_scale(),
            "struts": fort.map(|fort| fort.struts.len()),
            "devices": fort.map(|fort| fort.devices.len()),
            "stock": fort.map(|fort| fort.stock),
            "digits": self.controls.guns.digits(),
            "selected": self.controls.guns.selected.len(),
        })
    }
}
