//! What every screen shares, and what a screen is.

mod menu_battle;
mod page;
mod probe;

use std::fmt::Display;
use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

pub use page::page;
pub use probe::Probe;

use super::paint::{Gpu, Painter};
use super::settings::Settings;
use super::sound::{Cue, Sound};
use super::ui::{Icons, Toasts, Tone};
use crate::content::Setup;
use crate::record::Live;
use crate::sim::Slot;
use menu_battle::MenuBattle;

/// Screens lie in a stack, and only the top one is shown.
pub trait Screen {
    /// One lower-case word.
    fn name(&self) -> &'static str;

    /// One frame. Whatever is shown through `app.gpu` lies under the panels.
    fn show(&mut self, app: &mut App, ctx: &egui::Context) -> Option<Go>;

    /// The screen that lay over this one has gone.
    fn uncovered(&mut self, _app: &mut App) {}

    /// It is being removed, or the window is closing.
    fn leave(&mut self, _app: &mut App) {}

    /// The page was out of sight until now.
    fn was_hidden(&mut self) {}

    /// Battles that it starts come back to it, as others do to the menu.
    fn is_home(&self) -> bool {
        false
    }

    /// It must be shown on every frame, to keep up with other machines.
    fn is_online(&self) -> bool {
        false
    }

    /// The player wants to quit. If that would lose work, it returns false, and asks them in its next frame.
    fn may_quit(&mut self, _app: &mut App) -> bool {
        true
    }

    /// What it shows besides text, for a program that drives the window.
    fn facts(&self) -> Value {
        Value::Null
    }
}

/// Where a screen sends the player.
pub enum Go {
    /// To a screen that will come back to this one.
    Push(Box<dyn Screen>),
    Replace(Box<dyn Screen>),
    /// To a screen that has only the menu behind it, or the editor if that is open.
    Afresh(Box<dyn Screen>),
    /// To a battle under way, with only the menu behind it. The player takes that slot.
    Resume(Box<Live>, Option<Slot>),
    /// To the page of the campaign that this battle was in, which says whether it was won.
    Campaign(Arc<Setup>, bool),
    /// To the quicksave, if there is one.
    QuickLoad,
    Back,
    Menu,
    Quit,
}

impl Go {
    pub fn push(screen: impl Screen + 'static) -> Self {
        Self::Push(Box::new(screen))
    }

    pub fn replace(screen: impl Screen + 'static) -> Self {
        Self::Replace(Box::new(screen))
    }

    pub fn afresh(screen: impl Screen + 'static) -> Self {
        Self::Afresh(Box::new(screen))
    }
}

pub struct App {
    pub settings: Settings,
    pub sound: Sound,
    pub painter: Painter,
    pub gpu: Gpu,
    pub icons: Icons,
    /// Since the last frame.
    pub seconds: f32,
    /// The editor waits behind the battle.
    pub is_trying_out: bool,
    pub(super) toasts: Toasts,
    menu_battle: MenuBattle,
}

impl App {
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            settings,
            sound: Sound::open(),
            painter: Painter::default(),
            gpu: Gpu::default(),
            icons: Icons::default(),
            seconds: 0.0,
            is_trying_out: false,
            toasts: Toasts::default(),
            menu_battle: MenuBattle::default(),
        }
    }

    /// Fills the window with the battle that plays behind the menus.
    pub fn backdrop(&mut self) {
        self.menu_battle.draw(&mut self.painter, self.seconds);
        self.gpu.show(&mut self.painter, super::ui::viewport());
    }

    /// Tells the player something in passing.
    pub fn notify(&mut self, text: impl Display) {
        self.toasts.add(Tone::Plain, text.to_string());
    }

    /// Tells the player that something went wrong. An error is shown with its causes.
    pub fn warn(&mut self, text: impl Display) {
        self.sound.play(Cue::Refused);
        self.toasts.add(Tone::Bad, format!("{text:#}"));
    }

    /// The value, or else a warning.
    pub fn attempt<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.warn(error)).ok()
    }
}

/// A seed for a new battle, short enough to read out.
pub fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) % 1_000_000
}
