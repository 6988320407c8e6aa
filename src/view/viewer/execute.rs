//! Carrying out the viewer's commands, and the dialogs that some of them open.

use egui::Context;

use super::analysis::{Judgement, WinChart};
use super::clip::{Clip, ClipDialog};
use super::command::{self, Command};
use super::filming::Filming;
use super::marks::MarkDialog;
use super::music::Music;
use super::takeover::TakeOver;
use super::timeline::{LEAD_TICKS, next_stop, previous_stop};
use super::{Viewer, help};
use crate::sim::Tick;
use crate::view::film::Angle;
use crate::view::ui::question::Reply;
use crate::view::{App, Go, ui};

pub enum Dialog {
    Help,
    Mark(MarkDialog),
    Clip(ClipDialog),
    Filming(Box<Filming>),
    TakeOver(TakeOver),
}

impl Viewer {
    pub(super) fn keys(&mut self, app: &App, ctx: &Context) -> Vec<Command> {
        let mut commands = command::from_keys(ctx, &app.settings.keys);
        let is_free = !self.was_typing && !ctx.memory(|memory| memory.any_popup_open());
        if is_free && ui::escape(ctx) && self.selected.take().is_none() {
            commands.push(Command::Back);
        }
        commands
    }

    pub(super) fn execute(&mut self, app: &mut App, command: Command) -> Option<Go> {
        let (tick, record) = (self.deck.clock.tick(), self.source.record.clone());
        let clock = &mut self.deck.clock;
        match command {
            Command::Seek(tick) => clock.seek(tick),
            Command::Visit(tick) => self.visit(Some(tick)),
            Command::Tenth(tenths) => {
                clock.seek(record.start() + (record.end() - record.start()) * Tick::from(tenths) / 10);
            }
            Command::Skip(ticks) => clock.skip(ticks),
            Command::Step(ticks) => {
                clock.pause();
                clock.skip(ticks);
            }
            Command::PreviousEvent => self.visit(previous_stop(&self.deck, &record).or(Some(0))),
            Command::NextEvent => self.visit(next_stop(&self.deck, &record)),
            Command::PlayOrPause if !clock.is_playing() => clock.play(false),
            Command::PlayOrPause | Command::Pause => clock.pause(),
            Command::Play | Command::Reverse => match command == Command::Reverse {
                is_reversed if clock.is_playing() && clock.is_reversed() == is_reversed => clock.shift_speed(1),
                is_reversed => clock.play(is_reversed),
            },
            Command::Speed(speed) => clock.set_speed(speed),
            Command::ShiftSpeed(steps) => clock.shift_speed(steps),
            Command::CameraMode(mode) => self.battlefield.set_mode(mode),
            Command::NextCameraMode => self.battlefield.next_mode(&record),
            Command::Look(slot) => self.battlefield.point(Some(Angle::Fort(slot))),
            Command::NextFort => self.battlefield.next_fort(&self.deck.still()?.world),
            Command::Overview => self.battlefield.point(Some(Angle::All)),
            Command::Stress => self.battlefield.stress ^= true,
            Command::Inspector => self.is_inspecting ^= true,
            Command::Analysis => self.chart = self.chart.is_none().then(|| WinChart::start(&record)),
            Command::Music if self.music.take().is_some() => clock.set_speed(1.0),
            Command::Music => {
                clock.pause();
                self.music = Some(Music::start(&record));
            }
            Command::Judge(weapon) => {
                self.judgement = Judgement::start(&record, &self.deck.findings.shots, weapon, tick);
                if self.judgement.is_none() {
                    app.warn("There is no aimed shot to judge.");
                }
            }
            Command::Mark if self.source.mark_at(tick).is_none() => self.source.set_mark(tick, Some(String::new())),
            Command::Mark => return self.execute(app, Command::EditMark(tick)),
            Command::EditMark(tick) => self.dialog = Some(Dialog::Mark(MarkDialog(self.source.mark_at(tick)?.clone()))),
            Command::Clip => self.dialog = Some(Dialog::Clip(ClipDialog::new(&record, tick))),
            Command::Share if self.copying.is_under_way() => {}
            Command::Share => {
                app.notify("Making the share code…");
                let moment = (tick > record.start()).then_some(tick);
                self.copying.start(|| Ok(record), moment);
            }
            Command::TakeOver => self.offer_take_over(app),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Back => return Some(Go::Back),
        }
        None
    }

    fn visit(&mut self, event: Option<Tick>) {
        let lead = if self.deck.clock.is_playing() && !self.deck.clock.is_reversed() { LEAD_TICKS } else { 0 };
        if let Some(tick) = event {
            self.deck.clock.seek(tick.saturating_sub(lead));
        }
    }

    fn offer_take_over(&mut self, app: &mut App) {
        let Some(world) = self.deck.still().map(|still| still.world.clone()) else { return };
        self.deck.clock.pause();
        // From the very moment on the screen, even if the clock has run ahead of it.
        self.deck.clock.seek(world.tick());
        match world.outcome() {
            Some(_) => app.warn("The battle is over by now. Go back to a moment before its end."),
            None => self.dialog = Some(Dialog::TakeOver(TakeOver::new(&self.setup(), &world))),
        }
    }

    /// Shows the open dialog, and acts on its answer.
    pub(super) fn show_dialog(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        let mut dialog = self.dialog.take()?;
        let reply = match &mut dialog {
            Dialog::Help => help::show(ctx, &app.settings.keys).map(|()| None),
            Dialog::Mark(mark) => mark.show(ctx).map(|text| self.source.set_mark(mark.0.tick, text)).map(|()| None),
            Dialog::Clip(clip) => clip
                .show(ctx, &self.source.record, self.battlefield.angle())
                .map(|clip| self.save(app, clip))
                .map(|()| None),
            Dialog::Filming(filming) => filming.show(app, ctx, &mut self.source.worker).map(|()| None),
            Dialog::TakeOver(take_over) => take_over.show(app, ctx).map(|()| {
                let live = app.attempt(take_over.start(&self.source.record))?;
                Some(Go::Resume(Box::new(live), take_over.slot()))
            }),
        };
        match reply {
            Reply::Waiting => self.dialog = Some(dialog),
            Reply::Cancelled => {}
            Reply::Given(go) => return go,
        }
        None
    }

    fn save(&mut self, app: &mut App, clip: Clip) {
        let record = self.source.record.clone();
        match clip {
            Clip::Film { path, film } => {
                self.dialog = app.attempt(Filming::start(film, path)).map(Box::new).map(Dialog::Filming)
            }
            Clip::Record { path, from, to } => self.source.worker.add(async move || {
                record.clip(from, to)?.write(&path)?;
                Ok(format!("Saved the clip {:?} in Replays", path.file_stem().unwrap_or_default()))
            }),
        }
    }
}
