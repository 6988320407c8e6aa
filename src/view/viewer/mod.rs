//! Watching records: the viewer and the instant replays.
//!
//! Keys and buttons alike give a `Command`, which `execute` carries out. All playing is done by a `record::Deck`.

mod analysis;
mod battlefield;
mod bottom_panel;
mod clip;
mod command;
mod controls;
mod execute;
mod filming;
mod help;
mod inspector;
mod instant_replay;
mod leader;
mod marks;
mod music;
mod overlay;
mod selection;
mod takeover;
mod timeline;
pub(super) mod widgets;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use egui::{Align2, CentralPanel, Context, Frame, Sense, vec2};
use serde_json::{Value, json};

pub use analysis::WinChart;
pub use instant_replay::InstantReplay;
pub use leader::Leader;

use super::copying::Copying;
use super::film::Angle;
use super::scene::Moment;
use super::ui::theme::GAP;
use super::{App, Go, Screen, story, ui};
use crate::content::Setup;
use crate::record::{Deck, Record};
use crate::sim::{Corner, Event, Id, Tick};
use analysis::Judgement;
use battlefield::Battlefield;
use command::Command;
use execute::Dialog;
use inspector::Inspector;
use marks::Source;
use music::Music;
use selection::Card;
use timeline::{Preview, Timeline};

/// Faster than this, a battle's sounds are only noise.
const FASTEST_HEARD: f32 = 2.0;

pub struct Viewer {
    source: Source,
    deck: Deck,
    /// Each Setup of the record, with the tick from which it holds.
    setups: Vec<(Tick, Arc<Setup>)>,
    battlefield: Battlefield,
    timeline: Timeline,
    preview: Preview,
    inspector: Inspector,
    is_inspecting: bool,
    chart: Option<WinChart>,
    judgement: Option<Judgement>,
    selected: Option<Id>,
    dialog: Option<Dialog>,
    copying: Copying,
    music: Option<Music>,
    warnings_read: usize,
    leader: Option<Leader>,
    /// The log's search had the keyboard, so Escape only leaves that.
    was_typing: bool,
}

impl Viewer {
    /// Plays `record` from its start. Marks are written to `path`.
    pub fn new(record: Arc<Record>, path: Option<PathBuf>) -> Self {
        let mut deck = Deck::scanning(record.clone());
        deck.clock.play(false);
        let mut battlefield = Battlefield::default();
        if record.setup().mission.rewind {
            // What went wrong may be anywhere but where the shells fall.
            battlefield.point(Some(Angle::All));
        }
        Self {
            deck,
            setups: record.anchors().iter().map(|anchor| (anchor.tick, anchor.setup().clone())).collect(),
            source: Source { record, path, worker: Default::default() },
            battlefield,
            timeline: Timeline::default(),
            preview: Preview::default(),
            inspector: Inspector::default(),
            is_inspecting: false,
            chart: None,
            judgement: None,
            selected: None,
            dialog: None,
            copying: Copying::default(),
            music: None,
            warnings_read: 0,
            leader: None,
            was_typing: false,
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::new(Arc::new(Record::open(path)?), Some(path.to_owned())))
    }

    /// Paused at `tick`.
    pub fn at(mut self, tick: Tick) -> Self {
        self.deck.clock.pause();
        self.deck.clock.seek(tick);
        self
    }

    /// It goes wherever the leader does, and can be moved freely in between.
    pub fn following(self, leader: Leader) -> Self {
        Self { leader: Some(leader), ..self }
    }

    /// Playing from a little before `tick`.
    pub fn leading_up_to(mut self, tick: Tick) -> Self {
        self.deck.clock.seek(tick.saturating_sub(timeline::LEAD_TICKS));
        self
    }

    /// With the Analysis view open, if there is a chart.
    pub fn with_chart(self, chart: Option<WinChart>) -> Self {
        Self { chart, ..self }
    }

    /// It waits for its piece of music, and then plays that.
    pub fn with_music(self) -> Self {
        Self { music: Some(Music::start(&self.source.record)), ..self }.at(0)
    }

    fn setup(&self) -> Arc<Setup> {
        let later = self.setups.partition_point(|(tick, _)| *tick <= self.deck.clock.tick());
        self.setups[later.saturating_sub(1)].1.clone()
    }

    /// The battle, and all that floats over it.
    fn show_battlefield(&mut self, app: &mut App, ctx: &Context, heard: &[Event], commands: &mut Vec<Command>) {
        let field = |ui: &mut egui::Ui| ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
        let field = CentralPanel::default().frame(Frame::NONE).show(ctx, field).inner;
        let (setup, record) = (self.setup(), &self.source.record);
        let switches = overlay::Switches {
            stress: self.battlefield.stress,
            inspector: self.is_inspecting,
            music: self.music.is_some(),
        };
        let title = overlay::title(ctx, &setup, &app.settings.keys, switches, commands);
        let Some(still) = self.deck.still() else { return };
        let (world, clock) = (&*still.world, &self.deck.clock);
        let moment = Moment { world, events: &still.events, fraction: self.deck.fraction() };
        let camera = self.battlefield.steer(app, &field, record, &moment);
        if let Some(pointer) = field.interact_pointer_pos().filter(|_| field.clicked()) {
            self.selected = selection::pick(world, &camera, ui::to_pixel(ctx, pointer));
        }
        self.battlefield.paint(app, ctx, record, &moment, &camera);
        let card = self.selected.and_then(|id| Card::of(world, id));
        if let Some(card) = &card {
            card.frame(app, &camera);
        }
        app.gpu.show(&mut app.painter, camera.viewport);
        let is_forwards = clock.is_playing() && !clock.is_reversed() && !self.timeline.is_held;
        if is_forwards && clock.speed() <= FASTEST_HEARD && self.music.is_none() {
            app.sound.hear(world, heard, &camera);
        }

        let sides = overlay::sides(app, ctx, &setup, world, commands);
        let docks = ctx.screen_rect().max - field.rect.max;
        let objectives = story::objectives(ctx, world, vec2(docks.x, sides.height() + GAP));
        let right = objectives.unwrap_or(sides).bottom() + GAP - ui::theme::MARGIN;
        let left = title.height() + GAP;
        let mut corner =
            |corner, inset| story::corner(ctx, &mut app.icons, world, battlefield::audience(record), corner, inset);
        let left = left + corner(Corner::TopLeft, vec2(0.0, left));
        corner(Corner::TopRight, vec2(docks.x, right));
        corner(Corner::BottomLeft, vec2(0.0, docks.y));
        corner(Corner::BottomRight, docks);
        let room = sides.left() - title.left() - 4.0 * GAP;
        let question = world.story().question.as_ref();
        story::dialogue(ctx, &mut app.icons, world, question, (Align2::LEFT_TOP, vec2(0.0, left)), room, false);
        if setup.mission.rewind && setup.humans().next().is_none() && self.music.is_none() {
            overlay::rewind_advice(ctx);
        }
        if let Some(card) = &card {
            card.show(app, ctx, world, &camera, commands);
        }
    }

    fn tell(&mut self, app: &mut App, ctx: &Context) {
        self.copying.attend(app, ctx);
        for result in self.source.worker.done() {
            if let Some(words) = app.attempt(result) {
                app.notify(words);
            }
        }
        let unread = &self.deck.findings.warnings[self.warnings_read..];
        if !unread.is_empty() && overlay::warnings(ctx, unread) {
            self.warnings_read += unread.len();
        }
    }
}

impl Screen for Viewer {
    fn name(&self) -> &'static str {
        "viewer"
    }

    fn show(&mut self, app: &mut App, ctx: &Context) -> Option<Go> {
        let had_dialog = self.dialog.is_some();
        let mut commands = if had_dialog { Vec::new() } else { self.keys(app, ctx) };
        if let Some(tick) = self.leader.as_mut().and_then(Leader::has_moved) {
            self.deck.clock.pause();
            self.deck.clock.seek(tick);
        }
        let is_held = self.timeline.is_held || had_dialog;
        if let Some(music) = &mut self.music {
            music.lead(app, &mut self.deck.clock, is_held);
        }
        let heard = self.deck.advance(if is_held { 0.0 } else { app.seconds });
        let hover = self.bottom_panel(app, ctx, &mut commands);
        if self.is_inspecting {
            self.inspector.show(ctx, &mut self.deck, &mut commands);
        }
        self.show_battlefield(app, ctx, &heard, &mut commands);
        if let Some(music) = &mut self.music {
            music.show(app, ctx, &mut self.deck.clock, &mut self.source.worker);
        }
        if let Some(hover) = hover {
            self.preview.show(
                app,
                ctx,
                &mut self.battlefield.scene,
                &mut self.deck,
                &hover,
                ctx.available_rect().bottom(),
            );
        }
        self.judgement.take_if(|judgement| judgement.show(ctx, &mut commands));
        self.tell(app, ctx);
        // Tab flips between forts here, so it must not also lead into the log's search.
        if !had_dialog && ctx.input(|input| input.key_pressed(egui::Key::Tab)) {
            ui::unfocus(ctx);
        }
        self.was_typing = ctx.wants_keyboard_input();
        let answered = self.show_dialog(app, ctx);
        commands.into_iter().filter_map(|command| self.execute(app, command)).last().or(answered)
    }

    fn facts(&self) -> Value {
        let clock = &self.deck.clock;
        json!({
            "tick": clock.tick(),
            "shown": self.deck.still().map(|still| still.world.tick()),
            "is_playing": clock.is_playing(),
            "is_reversed": clock.is_reversed(),
            "is_settled": self.deck.is_settled() && self.source.worker.is_idle(),
            "is_music_playing": self.music.as_ref().is_some_and(Music::is_playing),
            "speed": clock.speed(),
            "camera": self.battlefield.mode().name(),
        })
    }
}
