//! A battle being played, with its record growing beside it. `run`, the window and online play all step one of these.

use std::cell::Ref;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::contents::now_ms;
use super::entry::{CameraSample, Entry};
use super::recorder::Recorder;
use super::sink::Sink;
use super::stored::StoredSetup;
use super::{
    Anchor, Camera, Chat, Input, Library, Mark, Playback, Record, Saving, StampedOrder, StoredKeyframe, WorldHash,
    limits, report,
};
use crate::battle::{self, Battle, Keyframe, Mode, Report};
use crate::content::{Setup, Who};
use crate::sim::time::clock;
use crate::sim::{self, Made, Order, Refusal, Slot, TICKS_PER_SECOND, Tick, World};

/// The record is kept in memory, and also in a file once `record_to` or `record_in` is called.
/// Dropping it closes that file, as `close` does.
pub struct Live {
    battle: Battle,
    mode: Mode,
    stored_setup: Arc<StoredSetup>,
    record: Record,
    recorder: Recorder,
    report: Report,
    warnings: Vec<String>,
    has_file: bool,
}

impl Live {
    pub fn start(setup: Arc<Setup>) -> Result<Self> {
        let mut battle = Battle::start(setup)?;
        let opening = battle.take_report();
        Self::open(battle, opening, Mode::Live, "the battle begins")
    }

    /// Begins a record in mid-battle. An online guest passes `Mode::Playback`, so that the host decides when a
    /// script is stopped for memory or time.
    pub fn join(setup: Arc<Setup>, keyframe: &Keyframe, mode: Mode) -> Result<Self> {
        ensure!(keyframe.tick() <= limits::BATTLE_TICKS, "a record cannot begin at tick {}", keyframe.tick());
        // What scripts log as they start is in no keyframe, so one who is there from the first starts them too.
        let opening =
            if keyframe.tick() == 0 { Battle::start(setup.clone())?.take_report() } else { Report::default() };
        Self::open(Battle::restore(setup, keyframe, mode)?, opening, mode, "joined")
    }

    /// Plays on from `tick`, with the history up to it. Orders stamped `tick` are kept, and later ones dropped.
    pub fn resume(from: &Record, tick: Tick) -> Result<Self> {
        from.check_covers(tick)?;
        let mut playback = Playback::at(Arc::new(from.clone()), tick)?;
        playback.give_orders()?;
        let stored = playback.store();
        let mut record = from.filtered(|entry| entry.tick() <= tick);
        (record.end, record.picture) = (tick, from.picture.clone());
        record.standpoint = from.standpoint.clone().filter(|_| tick == from.end);
        record.header.after_win = from.holds_a_win();
        let mut live = Self::new(stored.restore(Mode::Live)?, Mode::Live, stored.stored_setup, record)?;
        live.warnings = playback.take_warnings();
        if !live.warnings.is_empty() {
            live.anchor("continued from a playback that had parted", None, Entry::among_orders);
        }
        Ok(live)
    }

    fn open(mut battle: Battle, opening: Report, mode: Mode, reason: &str) -> Result<Self> {
        let stored_setup = StoredSetup::new(battle.setup().clone())?;
        let anchor = Anchor { reason: reason.into(), lines: report::keep(&opening, &battle.world()), lost_from: None };
        let record = Record::new(StoredKeyframe::take(&mut battle, &stored_setup).anchored(anchor));
        let mut live = Self::new(battle, mode, stored_setup, record)?;
        live.report = opening;
        Ok(live)
    }

    fn new(battle: Battle, mode: Mode, stored_setup: Arc<StoredSetup>, mut record: Record) -> Result<Self> {
        record.outcome = battle.world().outcome().cloned();
        let recorder = Recorder::spawn()?;
        Ok(Self {
            battle,
            mode,
            stored_setup,
            record,
            recorder,
            report: Report::default(),
            warnings: Vec::new(),
            has_file: false,
        })
    }

    /// Writes the record to `path`, from its start and as it grows. Refuses a path that cannot be written.
    pub fn record_to(&mut self, path: &Path) -> Result<()> {
        ensure!(!self.has_file, "this battle is already being recorded");
        self.begin(Sink::at(path)?);
        Ok(())
    }

    /// Writes it to a new automatic record, unless it has a file. A failure is a warning, and is retried.
    pub fn record_in(&mut self, library: &Library) {
        if !self.has_file {
            self.begin(Sink::beside(library.automatic_path(&self.record)));
        }
    }

    fn begin(&mut self, sink: Sink) {
        self.has_file = true;
        self.recorder.begin(self.record.clone(), sink);
    }

    /// The file, once it is on disk.
    pub fn path(&self) -> Option<&Path> {
        self.recorder.path().map(PathBuf::as_path)
    }

    /// The record up to this moment. Clone it for an instant replay.
    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// For `capture` and `state`. A change made through this is not recorded, so the record would not play.
    pub fn battle_mut(&mut self) -> &mut Battle {
        &mut self.battle
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.battle.world()
    }

    pub fn tick(&self) -> Tick {
        self.battle.tick()
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.stored_setup.setup
    }

    /// A human's order, between steps.
    pub fn order(&mut self, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        // A refusal changes the battle too, so it is recorded like any other.
        self.append(Entry::Input(Input::Order(StampedOrder { tick: self.tick(), slot, order: order.clone() })));
        let result = self.battle.order(slot, order);
        self.collect();
        result
    }

    /// Advances one tick. Once the battle is decided, or at the limit on its length, it does nothing.
    pub fn step(&mut self) {
        if self.record.outcome.is_some() || self.tick() >= limits::BATTLE_TICKS {
            return;
        }
        self.battle.step();
        if self.battle.needs_anchor() {
            self.anchor("a script was stopped for memory or time", None, Entry::Keyframe);
        } else if self.battle.keyframe_due() {
            let stored = StoredKeyframe::take(&mut self.battle, &self.stored_setup);
            self.append(Entry::Keyframe(stored));
        }
        self.arrive();
    }

    fn arrive(&mut self) {
        let tick = self.tick();
        self.record.end = tick;
        self.collect();
        if tick.is_multiple_of(TICKS_PER_SECOND) {
            self.append(Entry::Hash(WorldHash { tick, hash: self.battle.world_hash() }));
        }
        if tick == limits::BATTLE_TICKS {
            self.warnings.push(format!("the battle stops here, at the limit on its length, {}", clock(tick)));
        }
    }

    /// For a battle that runs flat out: called after each step, it keeps the battle within two of its own seconds of
    /// the file. It may wait for the disk, so a window does not call it.
    pub fn pace(&mut self) {
        if self.has_file && self.tick().is_multiple_of(TICKS_PER_SECOND) {
            self.recorder.pace();
        }
    }

    /// Gives slots to other players from now on.
    pub fn recast(&mut self, players: &[(Slot, Who)]) -> Result<()> {
        if players.is_empty() {
            return Ok(());
        }
        let setup = Arc::new(battle::recast(self.setup(), players)?);
        let changes: Vec<String> = players.iter().map(|(slot, who)| format!("slot {slot} is now {who}")).collect();
        self.adopt(setup, &changes.join(", ")).map(drop)
    }

    /// Goes on with other players or sources. Returns what could not be carried over.
    pub fn adopt(&mut self, setup: Arc<Setup>, reason: &str) -> Result<Vec<String>> {
        let stored_setup = StoredSetup::new(setup.clone())?;
        if stored_setup.id == self.stored_setup.id {
            return Ok(Vec::new());
        }
        self.check_room_for(&stored_setup)?;
        let dropped = self.battle.adopt(setup)?;
        self.stored_setup = stored_setup;
        self.anchor(reason, None, Entry::among_orders);
        Ok(dropped)
    }

    /// Refuses one Setup more than a reader would take.
    fn check_room_for(&self, stored_setup: &StoredSetup) -> Result<()> {
        let stored_setups = self.record.anchors().into_iter().map(|anchor| &*anchor.stored_setup).chain([stored_setup]);
        let distinct: HashMap<_, _> = stored_setups.map(|stored_setup| (stored_setup.id, stored_setup.bulk)).collect();
        let mut sum = limits::Bulk::default();
        let fits = distinct.into_values().try_for_each(|bulk| sum.add_setup(bulk));
        fits.context("players or scripts have changed too often; go on from a clip of the last seconds")
    }

    /// Puts another machine's battle in place of this one. On this tick, that mends a desync; on the next, it stands
    /// for the step; from a later one, the record says that the ticks between are lost.
    pub fn replace(&mut self, setup: Arc<Setup>, keyframe: &Keyframe, reason: &str) -> Result<()> {
        let battle = Battle::restore(setup.clone(), keyframe, self.mode)?;
        let (from, to) = (self.tick(), battle.tick());
        ensure!((from..=limits::BATTLE_TICKS).contains(&to), "a record cannot go from tick {from} to tick {to}");
        (self.battle, self.stored_setup) = (battle, StoredSetup::new(setup)?);
        if to == from {
            self.anchor(reason, None, Entry::among_orders);
        } else {
            self.anchor(reason, (to > from + 1).then_some(from), Entry::Keyframe);
            self.arrive();
        }
        Ok(())
    }

    fn anchor(&mut self, reason: &str, lost_from: Option<Tick>, place: fn(StoredKeyframe) -> Entry) {
        let mut report = self.battle.take_report();
        report.lines.insert(0, report::line(self.tick(), "record", "anchor", reason));
        let anchor = Anchor { reason: reason.into(), lines: report::keep(&report, &self.world()), lost_from };
        let stored = StoredKeyframe::take(&mut self.battle, &self.stored_setup).anchored(anchor);
        self.append(place(stored));
        self.keep(report);
    }

    /// Marks this moment; `text` may be empty.
    pub fn mark(&mut self, text: &str) {
        self.append(Entry::Mark(Mark { tick: self.tick(), text: shortened(text) }));
    }

    /// A line of chat or, with no name, a notice such as that someone has joined.
    pub fn chat(&mut self, name: &str, text: &str) {
        self.append(Entry::Chat(Chat { tick: self.tick(), name: shortened(name), text: shortened(text) }));
    }

    /// Call it every frame: it keeps up to ten samples a second, and none while still or paused.
    pub fn sample_camera(&mut self, camera: Camera) {
        let sample = CameraSample::new(self.tick(), camera);
        let is_news = |last: &CameraSample| {
            sample.tick >= last.tick + CameraSample::SPACING_TICKS
                && *last != CameraSample { tick: last.tick, ..sample }
        };
        if self.record.camera.last().is_none_or(is_news) {
            self.append(Entry::Camera(sample));
        }
    }

    /// The PNG that lists show, for the next save or the close. One past `limits::PICTURE_BYTES` is left out.
    pub fn set_picture(&mut self, png: Vec<u8>) {
        if png.len() <= limits::PICTURE_BYTES {
            self.record.picture = png.into();
        }
    }

    /// For the next save or the close.
    pub fn set_standpoint(&mut self, standpoint: super::Standpoint) {
        self.record.standpoint = Some(standpoint);
    }

    /// Events and script output since the last call. They pile up until taken.
    pub fn take_report(&mut self) -> Report {
        std::mem::take(&mut self.report)
    }

    /// What the player should be told, such as that the disk is full.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.drain(..).chain(self.recorder.take_warnings()).collect()
    }

    /// Writes the battle so far to `path` in the background, and plays on. See `Library::named_path`.
    pub fn save_as(&mut self, path: &Path) -> Saving {
        let record = self.sealed();
        self.recorder.save(record, path.to_owned())
    }

    /// Ends the file, waits until it is on disk, and gives the finished record. Later play is not written.
    pub fn close(&mut self) -> Result<Record> {
        let record = self.sealed();
        self.has_file = false;
        self.recorder.close(record.clone())?;
        Ok(record)
    }

    fn sealed(&mut self) -> Record {
        Record { final_hash: Some(self.battle.hash()), date_ms: now_ms(), ..self.record.clone() }
    }

    fn append(&mut self, entry: Entry) {
        self.recorder.append(entry.clone());
        self.record.push(entry);
    }

    fn collect(&mut self) {
        let report = self.battle.take_report();
        self.keep(report);
    }

    fn keep(&mut self, report: Report) {
        let highlights = report::highlights(&report, &self.world());
        highlights.into_iter().for_each(|highlight| self.append(Entry::Highlight(highlight)));
        self.record.outcome = self.battle.world().outcome().cloned();
        report::extend(&mut self.report, report);
    }
}

fn shortened(text: &str) -> String {
    text[..text.floor_char_boundary(sim::limits::TEXT_BYTES)].to_owned()
}

impl Drop for Live {
    fn drop(&mut self) {
        // After a panic the battle may be half-way through a step; the file stays as a kill would leave it.
        if self.has_file && !std::thread::panicking() {
            let _ = self.close();
        }
    }
}
