//! Hot reload on screen: saved scripts are swapped in, and the battle waits while one is broken.

use anyhow::Result;
use egui::{Align2, Context, RichText, Vec2};

use super::BattleScreen;
use super::saves::Saves;
use crate::author::reload::{HotReload, Swap};
use crate::content::{Request, Setup};
use crate::sim::time::clock;
use crate::view::App;
use crate::view::scene::RecentEvents;
use crate::view::ui::{self, theme};

const WIDTH: f32 = 480.0;
/// It fits beside the notes of a reload in a small window.
const OFFER_WIDTH: f32 = 180.0;
const BELOW_RESOURCES: Vec2 = Vec2::new(0.0, 116.0);
const SHOWN_LINES: usize = 8;
const SHOWN_NOTES: usize = 3;

impl BattleScreen {
    /// A new battle on this machine that takes edits to whatever code the request reads from disk.
    pub(super) fn start_with_hot_reload(app: &mut App, request: &Request, setup: Setup) -> Result<Self> {
        let hot_reload = app.attempt(HotReload::new(request, &setup)).flatten();
        Ok(Self { hot_reload, is_trial: request.edited().is_some(), ..Self::start(app, setup)? })
    }

    pub(super) fn take_edits(&mut self, app: &mut App) {
        let live = self.driver.live_mut();
        let Some(swap) = self.hot_reload.as_mut().and_then(|hot_reload| hot_reload.poll(live)) else { return };
        self.tell_of(app, &swap);
    }

    fn tell_of(&mut self, app: &mut App, swap: &Swap) {
        if swap.is_restart {
            (self.saves, self.recent) = (Saves::new(app, self.driver.live_mut()), RecentEvents::default());
            self.dismissed.clear();
        }
        app.notify(format!("Reloaded: {}", swap.headline()));
        for note in swap.notes.iter().take(SHOWN_NOTES) {
            app.warn(note);
        }
        if swap.notes.len() > SHOWN_NOTES {
            app.warn(format!("And {} more, which `redoubt rerun` lists", swap.notes.len() - SHOWN_NOTES));
        }
    }

    /// The battle plays on meanwhile.
    pub(super) fn show_offer(&mut self, app: &mut App, ctx: &Context) {
        let Some(hot_reload) = self.hot_reload.as_mut() else { return };
        let Some(tick) = hot_reload.offer else { return };
        let ((is_taken, is_declined), _) = ui::float(ctx, "old code", Align2::LEFT_TOP, BELOW_RESOURCES, |ui| {
            ui.set_width(OFFER_WIDTH);
            ui.label(ui::strong("A task is finishing in its old code", 14.0));
            ui.label(ui::quiet("Your orders can be played again up to now, with the edit in place."));
            let take = format!("Play again from {}", clock(tick));
            (ui::button(ui, &take).clicked(), ui::button(ui, "Leave it").clicked())
        });
        if is_declined {
            hot_reload.offer = None;
        } else if is_taken && let Some(swap) = app.attempt(hot_reload.go_back(self.driver.live_mut())) {
            self.tell_of(app, &swap);
        }
    }

    /// What the battle is waiting to have fixed.
    pub(super) fn problem(&self) -> Option<String> {
        self.hot_reload.as_ref()?.problem(self.driver.live())
    }

    pub(super) fn show_problem(&mut self, ctx: &Context) {
        let Some(problem) = self.problem() else { return };
        let lines = problem.lines().take(SHOWN_LINES).map(|line| line.chars().take(300).collect::<String>());
        let (is_waived, _) = ui::float(ctx, "waiting for a fix", Align2::CENTER_CENTER, Vec2::ZERO, |ui| {
            ui.set_width(WIDTH);
            ui.label(ui::strong("Waiting for a fix", 14.0).color(theme::BAD));
            ui.label(RichText::new(lines.collect::<Vec<_>>().join("\n")).monospace());
            ui.label(ui::quiet("Save the file, and the battle goes on."));
            ui::button(ui, "Play on without it").clicked()
        });
        if is_waived && let Some(hot_reload) = &mut self.hot_reload {
            hot_reload.waive(self.driver.live());
        }
    }
}
