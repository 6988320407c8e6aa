//! One frame of the battle: the scene, the player's controls over it, and the panels over those.

use egui::{Align2, Context, Vec2, vec2};

use super::commands::{Command, Frame};
use super::controls::{Own, draw_queued, draw_unconfirmed};
use super::{BattleScreen, hud, is_sandbox};
use crate::record;
use crate::sim::{Corner, Event, Order};
use crate::view::keys::Action;
use crate::view::scene::{Audience, Moment, Options};
use crate::view::ui::theme::{self, GAP, MARGIN};
use crate::view::{App, camera_input, story, ui};

/// From this width the two resources fit side by side.
const WIDE: f32 = 1270.0;
/// Of the width, for what stands between the tool buttons and the guns.
const MIDDLE_SHARE: f32 = 0.42;

impl BattleScreen {
    /// Returns what the player asked for.
    pub(super) fn draw(&mut self, app: &mut App, ctx: &Context, events: &[Event]) -> Vec<Command> {
        let shared = self.driver.live().battle().shared_world();
        let world = &*shared.borrow();
        let foreseen = self.driver.foreseen();
        let known = foreseen.as_ref().unwrap_or(world);
        let fort = self.slot.and_then(|slot| known.fort(slot)).filter(|fort| !fort.out);
        let own = fort.map(|fort| Own { world: known, fort });
        let is_free = self.dialog.is_none() && !known.story().cutscene;
        let field = camera_input::field(ctx);
        self.camera.update(ctx, world, self.slot, app.seconds);
        let camera = self.camera.current;
        let frame = &mut Frame { app, ctx, world, camera, commands: Vec::new(), buttons: Vec::new() };
        self.read_keys(frame, own, is_free);
        if is_free
            && camera_input::steer(&mut self.camera.current, frame.app, &field, world, self.controls.is_panning())
        {
            self.camera.stop();
        }
        frame.camera = self.camera.current;

        let recent = std::mem::take(&mut self.recent);
        let fraction = if self.is_running() { self.fraction } else { 1.0 };
        let moment = &Moment { world, events: recent.events(), fraction };
        let shake = if self.is_running() { frame.app.settings.shake_share() } else { 0.0 };
        let options = Options { stress: self.shows_stress, shake, audience: self.audience(), ..Options::default() };
        self.scene.draw(&mut frame.app.painter, &frame.camera, moment, &options);

        let inset_top = (!known.story().cutscene).then(|| self.top_panels(frame, own));
        let lift = match inset_top {
            Some(_) => self.bottom_panels(frame, own),
            None => {
                hud::cutscene(frame, own.is_some());
                0.0
            }
        };
        self.dialogue(frame, own, lift);
        if let Some(own) = own {
            self.alerts.hear(frame, own, events);
            self.inset.hear(moment, own.fort.slot, events);
            draw_queued(frame, own);
            if foreseen.is_some() {
                draw_unconfirmed(frame, own);
            }
            self.powers.release(frame, own, &self.controls, is_free);
            if is_free {
                self.controls.update(frame, own, &field);
                hud::hint(frame);
            }
        }
        frame.app.gpu.show(&mut frame.app.painter, frame.camera.viewport);
        if let Some(top) = inset_top {
            self.inset.show(frame, &mut self.scene, moment, top);
        }
        self.recent = recent;
        self.record_camera(ctx);
        std::mem::take(&mut frame.commands)
    }

    /// Those of mods come first, since they win over the game's own.
    fn read_keys(&mut self, frame: &mut Frame, own: Option<Own>, is_free: bool) {
        if is_free && let Some(own) = own {
            self.powers.read_keys(frame, own, &mut self.controls);
            self.controls.read_chords(frame, own);
        }
        if self.dialog.is_none() {
            // Zooming by key is done with the camera; only the buttons ask for it here.
            let actions = Action::all().filter(|action| !matches!(action, Action::ZoomIn | Action::ZoomOut));
            let pressed = actions.filter(|&action| frame.app.settings.keys.pressed(frame.ctx, action));
            frame.commands.extend(pressed.map(Command::Act));
        }
    }

    fn audience(&self) -> Audience {
        Audience { slot: self.slot, sees_sketches: false }
    }

    /// The scripts' drawings in a corner, `inset` up or down from it. Returns how much of the side they take.
    fn corner(&self, frame: &mut Frame, corner: Corner, inset: f32) -> f32 {
        story::corner(frame.ctx, &mut frame.app.icons, frame.world, self.audience(), corner, vec2(0.0, inset))
    }

    /// Returns where the right side is free from.
    fn top_panels(&mut self, frame: &mut Frame, own: Option<Own>) -> f32 {
        let (ctx, live) = (frame.ctx, self.driver.live());
        let mut left = MARGIN;
        if let Some(own) = own {
            let ((), area) = ui::float(ctx, "resources", Align2::LEFT_TOP, Vec2::ZERO, |ui| {
                let gauges = |ui: &mut egui::Ui| hud::resources(ui, own.fort);
                if ctx.screen_rect().width() >= WIDE {
                    ui.horizontal(gauges)
                } else {
                    ui.vertical(gauges)
                };
            });
            left = area.bottom() + GAP;
            left += hud::queue(frame, own, left);
        }
        left += self.corner(frame, Corner::TopLeft, left - MARGIN);
        if own.is_some() {
            self.alerts.show(frame, left);
        }
        let speed = if self.pace.speed == 1.0 { String::new() } else { format!(" {}×", self.pace.speed) };
        let (note, light) = if live.path().is_some() { ("REC", theme::BAD) } else { ("NO FILE", theme::FAINT) };
        let teams =
            hud::teams(frame.app, ctx, live.setup(), frame.world, self.slot, (&format!("{note}{speed}"), light));
        let drop = teams.bottom() + GAP - MARGIN;
        // An author who is being asked for a fix has the error in front of them already.
        if self.problem().is_none() && !hud::script_errors(frame, live.battle(), &mut self.dismissed, drop) {
            if self.pace.is_paused {
                let words = format!("Orders still work. {} goes on.", frame.key(Action::Pause));
                hud::banner(frame, drop, "Paused", &words);
            } else if self.slot.is_some() && own.is_none() {
                hud::banner(frame, drop, "Your fort is out", "You can watch to the end.");
            } else if own.is_some() && is_sandbox(live.setup()) {
                hud::plan_button(frame, drop);
            }
        }
        let buttons = hud::clock_buttons(frame, self.driver.is_local().then_some(self.pace));
        let objectives = story::objectives(ctx, frame.world, vec2(0.0, buttons.height() + GAP));
        let right = objectives.unwrap_or(buttons).bottom() + GAP;
        right + self.corner(frame, Corner::TopRight, right - MARGIN)
    }

    /// Returns how far up from the margin the middle is taken.
    fn bottom_panels(&mut self, frame: &mut Frame, own: Option<Own>) -> f32 {
        let (lift, right) = own.map_or((0.0, 0.0), |own| self.toolbar.show(frame, own, &mut self.controls));
        let console = (!self.console.is_empty()).then_some(self.console.is_open);
        let tools =
            hud::tool_buttons(frame, own.map(|own| (own, &mut self.controls)), self.shows_stress, console, lift);
        self.corner(frame, Corner::BottomLeft, lift + tools.height() + GAP);
        self.corner(frame, Corner::BottomRight, right);
        let room = frame.ctx.screen_rect().width() * MIDDLE_SHARE;
        lift + own.map_or(0.0, |own| self.powers.show(frame, own, &mut self.controls, lift, room))
    }

    fn dialogue(&self, frame: &mut Frame, own: Option<Own>, lift: f32) {
        if self.problem().is_some() {
            return;
        }
        let question = frame.world.story().question_shown(self.slot);
        let can_answer = own.is_some() && question.is_some_and(|it| it.slot.is_none() || it.slot == self.slot);
        let room = frame.ctx.screen_rect().width() * MIDDLE_SHARE;
        let choice = story::dialogue(
            frame.ctx,
            &mut frame.app.icons,
            frame.world,
            question,
            (Align2::CENTER_BOTTOM, vec2(0.0, lift)),
            room,
            can_answer,
        );
        if let Some((choice, question)) = choice.zip(question) {
            frame.give(vec![Order::Answer { question: question.name.clone(), choice }]);
        }
    }

    fn record_camera(&mut self, ctx: &Context) {
        let camera = self.camera.current;
        let pointer = ctx.pointer_latest_pos().map_or(camera.centre, |point| camera.to_world(ui::to_pixel(ctx, point)));
        let (centre, height) = (camera.centre.into(), camera.viewport.h / camera.scale);
        self.driver.live_mut().sample_camera(record::Camera { centre, height, pointer: pointer.into() });
    }
}
