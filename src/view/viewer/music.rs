//! The record's piece of music in the viewer: playing it with the timeline following, and saving it.
//!
//! It sounds whenever the clock runs forwards at the piece's own speed, so every control of the viewer works on it.

use std::sync::Arc;

use anyhow::Result;
use egui::{Align2, Context, Ui};

use super::overlay;
use crate::content::music_style::MusicStyle;
use crate::content::{self, text};
use crate::files::Claim;
use crate::music::{Chronicle, Format, Piece};
use crate::record::{Clock, Record};
use crate::sim::Tick;
use crate::sim::time::{clock, ticks};
use crate::view::file_worker::FileWorker;
use crate::view::playthrough::Playthrough;
use crate::view::settings_screen::MusicStyles;
use crate::view::sound::Performance;
use crate::view::ui::{self, theme};
use crate::view::{App, browser};

/// Of the piece. The picture is brought back to the music once it is this far off.
const DRIFT_SECONDS: f64 = 0.25;

pub struct Music {
    listening: Playthrough<Chronicle>,
    chronicle: Option<Chronicle>,
    styles: MusicStyles,
    /// That which was last asked for, even if it would not open.
    style: Option<String>,
    piece: Option<Arc<Piece>>,
    playing: Option<Playing>,
    /// Where the clock was left in the last frame. If it is elsewhere, the player has moved it.
    tick: Tick,
}

struct Playing {
    seconds: f64,
    /// `None` without a sound device.
    performance: Option<Performance>,
}

impl Music {
    pub fn start(record: &Arc<Record>) -> Self {
        let record = record.clone();
        Self {
            listening: Playthrough::start(async move |progress| {
                progress.expect(&record);
                Chronicle::of(&record, &|ticks| progress.go_on(ticks)).await
            }),
            chronicle: None,
            styles: MusicStyles::default(),
            style: None,
            piece: None,
            playing: None,
            tick: 0,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    /// Before the clock is advanced. `is_held` while the player is dragging it, or a dialog has stopped it.
    pub fn lead(&mut self, app: &mut App, clock: &mut Clock, is_held: bool) {
        self.compose(app, clock);
        let Some(piece) = &self.piece else { return };
        let is_running = clock.is_playing() && !clock.is_reversed() && clock.speed() == piece.speed();
        // The last phrase comes after the battle.
        let is_closing = self.playing.is_some() && clock.tick() == clock.record().end();
        if is_held || !(is_running || is_closing) || clock.tick() != self.tick {
            self.playing = None;
        }
        if is_running && !is_held && self.playing.is_none() {
            let seconds = piece.seconds_at(clock.tick());
            let performance = app.sound.perform(piece.style.clone(), seconds);
            if let Some(performance) = &performance {
                performance.add(&piece.notes);
            }
            self.playing = Some(Playing { seconds, performance });
        }
        let Some(playing) = &mut self.playing else { return };
        playing.seconds += f64::from(app.seconds);
        if let Some(performance) = &playing.performance
            && app.sound.is_audible(app.sound.volumes.music)
        {
            app.sound.keep_up(performance, app.sound.volumes.music);
            playing.seconds = performance.seconds();
        }
        let tick = piece.tick_at(playing.seconds);
        if f64::from(tick.abs_diff(clock.tick())) > DRIFT_SECONDS * piece.ticks_a_second() && clock.is_playing() {
            clock.seek(tick);
        }
        self.playing.take_if(|playing| playing.seconds >= piece.seconds());
    }

    /// The first piece plays from its start, and one in another style from where the clock is.
    fn compose(&mut self, app: &mut App, clock: &mut Clock) {
        if let Some(chronicle) = self.listening.take() {
            self.chronicle = app.attempt(chronicle);
            clock.seek(0);
        }
        let Some(chronicle) = &self.chronicle else { return };
        if self.style.as_ref() == Some(&app.settings.music_style) {
            return;
        }
        let style = MusicStyle::open(self.style.insert(app.settings.music_style.clone()));
        self.piece = app.attempt(style).map(|style| Arc::new(Piece::new(chronicle, Arc::new(style))));
        self.play(clock);
    }

    fn play(&mut self, clock: &mut Clock) {
        self.playing = None;
        if let Some(piece) = &self.piece {
            clock.set_speed(piece.speed());
            clock.play(false);
        }
    }

    /// After the clock has been advanced, and before the player's commands.
    pub fn show(&mut self, app: &mut App, ctx: &Context, clock: &mut Clock, worker: &mut FileWorker<String>) {
        self.tick = clock.tick();
        overlay::corner(ctx, "music", Align2::CENTER_BOTTOM, theme::BORDER, |ui| {
            ui.horizontal(|ui| {
                ui.set_height(30.0);
                if let Some(share) = self.listening.progress() {
                    ui.label("Composing");
                    return ui::progress(ui, 200.0, share);
                }
                self.styles.show(ui, &mut app.settings.music_style);
                self.buttons(app, ui, clock, worker);
            });
        });
    }

    fn buttons(&mut self, app: &mut App, ui: &mut Ui, battle_clock: &mut Clock, worker: &mut FileWorker<String>) {
        let Some(piece) = self.piece.clone() else { return };
        let now =
            self.playing.as_ref().map_or_else(|| piece.seconds_at(battle_clock.tick()), |playing| playing.seconds);
        let [now, length] = [now, piece.seconds()].map(|seconds| clock(ticks(seconds as f32)));
        let words = if app.sound.is_silent() { "no sound device".to_owned() } else { piece.key_name() };
        ui.add(egui::Label::new(ui::quiet(format!("{now} / {length}  ·  {words}"))).extend());
        if ui::button(ui, if self.is_playing() { "Stop" } else { "Listen" }).clicked() {
            match self.playing.take() {
                Some(_) => battle_clock.pause(),
                None => self.play(battle_clock),
            }
        }
        for (label, format) in [("Save WAV", Format::Wav), ("Save MIDI", Format::Midi)] {
            if ui::button(ui, label).clicked() {
                app.notify("Saving the music…");
                let (piece, title) = (piece.clone(), battle_clock.record().summary().title);
                worker.add(async move || save(&piece, &title, format).await);
            }
        }
    }
}

async fn save(piece: &Piece, title: &str, format: Format) -> Result<String> {
    let name = format!("{}.{}", text::slug(&format!("{} {title}", piece.style.name)), format.extension());
    let claim = Claim::numbered(&content::home()?.join("music").join(name))?;
    let path = claim.path().to_owned();
    format.write(piece, claim).await?;
    Ok(format!("Saved in {}", browser::hand_out(&path)))
}
