//! The frame loop, and the stack of screens.

use std::path::PathBuf;

use anyhow::Result;
use egui::{Key, Modifiers};
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::window::{Conf, next_frame};

use super::app::Probe;
use super::browser::{self, News};
use super::drops::Drops;
use super::editor::PLAY_KEY;
use super::keys::Action;
use super::link::Link;
use super::menu::Menu;
use super::pacer::Pacer;
use super::play::BattleScreen;
use super::screens::CampaignScreen;
use super::settings::Settings;
use super::sound::Cue;
use super::ui::Bridge;
use super::{App, Go, Screen, display, opening};
use crate::player::crash::Running;

/// Opens the window where `first` says, with the menu behind that, and returns when the player quits.
pub fn run(first: impl FnOnce(&mut App) -> Result<Go> + 'static) -> Result<()> {
    run_while(|| true, first)
}

/// The same, but it also quits once it is no longer wanted.
pub fn run_while(
    is_wanted: impl Fn() -> bool + 'static,
    first: impl FnOnce(&mut App) -> Result<Go> + 'static,
) -> Result<()> {
    let (mut settings, trouble) = Settings::load();
    // A page may not begin so.
    settings.full_screen &= !cfg!(web);
    let sample_count = if settings.smooth_edges { 4 } else { 1 };
    let conf = Conf { sample_count, ..display::conf(settings.window, settings.full_screen) };
    let ended = display::run(conf, "`redoubt run` plays a battle without one", async move {
        prevent_quit();
        // A tab is closed without warning, which is no crash.
        let running = (!cfg!(web)).then(Running::begin);
        display::settle(settings.window, settings.full_screen);
        super::play::tidy_library();
        let mut shell = Shell::new(App::new(settings));
        if let Some(trouble) = trouble {
            shell.app.warn(trouble);
        }
        if let Some(report) = running.as_ref().and_then(|running| running.reports.last()) {
            shell.app.warn(format!("The game did not close properly last time. Its report is {}", report.display()));
        }
        let go = first(&mut shell.app)?;
        shell.go(go);
        let (mut bridge, mut pacer) = (Bridge::new(shell.app.settings.interface_scale), Pacer::new());
        let drops = Drops::open();
        while !shell.screens.is_empty() {
            shell.take_drop(drops.take());
            for news in browser::news() {
                shell.hear(news);
            }
            shell.app.seconds = pacer.wait(shell.app.settings.frame_limit);
            shell.frame(&mut bridge);
            if !is_wanted() {
                shell.go(Go::Quit);
            }
            next_frame().await;
        }
        // Here, since on macOS the process ends with its window.
        drop(running);
        Ok(())
    });
    ended?.unwrap_or(Ok(()))
}

struct Shell {
    app: App,
    /// The menu is at the bottom. When it has gone, the game is over.
    screens: Vec<Box<dyn Screen>>,
    /// As they were last applied and written.
    kept: Settings,
    probe: Option<Probe>,
}

impl Shell {
    fn new(app: App) -> Self {
        Self { kept: app.settings.clone(), screens: vec![Box::new(Menu)], probe: Probe::open(), app }
    }

    fn frame(&mut self, bridge: &mut Bridge) {
        let mut go = None;
        self.app.sound.volumes = self.app.settings.volumes();
        bridge.run(self.kept.interface_scale, |ctx, keymap, is_busy| {
            self.app.settings.keys.follow(keymap);
            let Some(screen) = self.screens.last_mut() else { return };
            if self.app.is_trying_out && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, PLAY_KEY)) {
                go = Some(Go::Menu);
            }
            go = screen.show(&mut self.app, ctx).or(go.take());
            self.app.toasts.show(ctx, self.app.seconds);
            if let Some(probe) = &mut self.probe {
                probe.write(ctx, screen.as_ref(), is_busy || go.is_some());
            }
            if ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Q)) {
                go = Some(Go::Quit);
            }
            self.attend(ctx);
        });
        self.app.sound.end_frame();
        if let Some(go) = if is_quit_requested() { Some(Go::Quit) } else { go } {
            self.go(go);
        }
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Dropped(paths) => {
                let paths = opening::keep_records(&mut self.app, paths);
                self.take_drop(paths);
            }
            News::Link(text) => {
                let is_watching = self.screens.last().is_some_and(|top| ["link", "viewer"].contains(&top.name()));
                self.go(if is_watching { Go::replace(Link::new(text)) } else { Go::push(Link::new(text)) });
            }
            News::WasHidden => self.screens.iter_mut().for_each(|screen| screen.was_hidden()),
            News::Leaving => self.screens.drain(1..).rev().for_each(|mut screen| screen.leave(&mut self.app)),
            News::FullScreen(is_on) => (self.app.settings.full_screen, self.kept.full_screen) = (is_on, is_on),
        }
    }

    fn take_drop(&mut self, paths: Vec<PathBuf>) {
        if paths.is_empty() {
            return;
        }
        if self.screens.iter().any(|screen| screen.is_online()) {
            return self.app.warn("Leave the online game first, since the others would have to wait.");
        }
        if let Some(go) = opening::open(&mut self.app, self.screens.last().map(AsRef::as_ref), paths) {
            self.go(go);
        }
    }

    /// What happens on every screen.
    fn attend(&mut self, ctx: &egui::Context) {
        self.app.settings.full_screen ^= self.app.settings.keys.pressed(ctx, Action::FullScreen);
        if ctx.output(|output| output.events.iter().any(|event| matches!(event, egui::output::OutputEvent::Clicked(_))))
        {
            self.app.sound.play(Cue::Click);
        }
        // Not in mid-drag, or a slider would write the file each frame, and the scale's would run from the pointer.
        if self.app.settings != self.kept && !ctx.input(|input| input.pointer.any_down()) {
            if self.app.settings.full_screen != self.kept.full_screen {
                display::set_full_screen(self.app.settings.full_screen);
            }
            self.kept = self.app.settings.clone();
            self.app.attempt(self.kept.save());
        }
    }

    fn go(&mut self, go: Go) {
        let depth = self.screens.len();
        let home = 1 + self.screens.iter().rposition(|screen| screen.is_home()).unwrap_or(0);
        let (keep, next) = match go {
            Go::Push(screen) => (depth, Some(screen)),
            Go::Replace(screen) => ((depth - 1).max(1), Some(screen)),
            Go::Afresh(screen) => (home, Some(screen)),
            Go::Resume(live, slot) => {
                let battle = BattleScreen::resume(&mut self.app, *live, slot);
                return self.go(Go::afresh(battle));
            }
            Go::QuickLoad => {
                let battle = BattleScreen::quickload(&mut self.app);
                let Some(battle) = self.app.attempt(battle) else { return };
                return self.go(Go::afresh(battle));
            }
            Go::Back => ((depth - 1).max(1), None),
            Go::Campaign(setup, is_won) => (home, Some(CampaignScreen::after(&mut self.app, &setup, is_won))),
            Go::Menu => (home, None),
            Go::Quit => {
                let unwilling = self.screens.iter_mut().rposition(|screen| !screen.may_quit(&mut self.app));
                (unwilling.map_or(0, |place| place + 1), None)
            }
        };
        for mut screen in self.screens.drain(keep..).rev() {
            screen.leave(&mut self.app);
        }
        match (next, self.screens.last_mut()) {
            (Some(next), _) => self.screens.push(next),
            (None, Some(top)) => top.uncovered(&mut self.app),
            (None, None) => {}
        }
        self.app.is_trying_out = self.screens.iter().rev().skip(1).any(|screen| screen.is_home());
    }
}
