//! A battle being played, with its record growing beside it. `run`, the window and online play all step one of these.

mod anchors;

use std::cell::Ref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anchors::take_anchor;
use anyhow::{Result, anyhow, ensure};

use super::contents::now_ms;
use super::entry::{CameraSample, Entry};
use super::ledger::Ledger;
use super::limits::Limits;
use super::recorder::Recorder;
use super::sink::Sink;
use super::stored::StoredSetup;
use super::{
    Anchor, Camera, Chat, Input, Library, Mark, Playback, Record, Saving, StampedOrder, WorldHash, limits, packing,
    report,
};
use crate::battle::{Battle, Keyframe, Mode, Report};
use crate::content::Setup;
use crate::files::Claim;
use crate::sim::time::clock;
use crate::sim::{self, Made, Order, Refusal, Slot, TICKS_PER_SECOND, Tick, World};

/// The record is kept in memory, and also in a file once `record_to` or `record_in` is called.
/// Dropping it closes that file, as `close` does.
pub struct Live {
    battle: Battle,
    mode: Mode,
    stored_setup: Arc<StoredSetup>,
    record: Record,
    ledger: Ledger,
    recorder: Recorder,
    report: Report,
    warnings: Vec<String>,
    has_file: bool,
    /// The record has no room for more play.
    is_full: bool,
}

const GO_ON: &str = "to go on, continue from a clip of its last seconds";

impl Live {
    pub fn start(setup: Arc<Setup>) -> Result<Self> {
        Self::start_within(setup, Limits::default())
    }

    pub(super) fn start_within(setup: Arc<Setup>, limits: Limits) -> Result<Self> {
        let mut battle = Battle::start(setup)?;
        let opening = battle.take_report();
        Self::open(battle, opening, Mode::Live, "the battle begins", limits)
    }

    /// Begins a record in mid-battle. An online guest passes `Mode::Playback`, so that the host decides when a
    /// script is stopped for memory or time.
    pub fn join(setup: Arc<Setup>, keyframe: &Keyframe, mode: Mode) -> Result<Self> {
        ensure!(keyframe.tick() <= limits::BATTLE_TICKS, "a record cannot begin at tick {}", keyframe.tick());
        // What scripts log as they start is in no keyframe, so one who is there from the first starts them too.
        let opening =
            if keyframe.tick() == 0 { Battle::start(setup.clone())?.take_report() } else { Report::default() };
        Self::open(Battle::restore(setup, keyframe, mode)?, opening, mode, "joined", Limits::default())
    }

    /// Plays on from `tick`, with the history up to it. Orders stamped `tick` are kept, and later ones dropped.
    pub fn resume(from: &Record, tick: Tick) -> Result<Self> {
        from.check_covers(tick)?;
        let mut playback = Playback::at(Arc::new(from.clone()), tick)?;
        playback.give_orders()?;
        let stored = playback.store();
        let (mut record, ledger) = Ledger::thin(from, |entry| entry.tick() <= tick);
        if playback.world().outcome().is_none() {
            ledger.check_open().map_err(|full| anyhow!("{full}; {GO_ON}"))?;
        }
        record.end = tick;
        record.picture = from.picture.clone();
        record.standpoint = from.standpoint.clone().filter(|_| tick == from.end);
        record.header.after_win = from.holds_a_win();
        let mut live = Self::new(stored.restore(Mode::Live)?, Mode::Live, stored.stored_setup, record, ledger);
        live.warnings = playback.take_warnings();
        if !live.warnings.is_empty() {
            live.anchor("continued from a playback that had parted", None, Entry::among_orders);
        }
        Ok(live)
    }

    fn open(mut battle: Battle, mut opening: Report, mode: Mode, reason: &str, limits: Limits) -> Result<Self> {
        let stored_setup = StoredSetup::new(battle.setup().clone())?;
        let mut ledger = Ledger::new(limits);
        let anchor = Anchor { reason: reason.into(), ..Anchor::default() };
        let stored = take_anchor(&mut battle, &stored_setup, &mut ledger, &mut opening, anchor);
        ledger.admit(&Entry::Keyframe(stored.clone()));
        let mut live = Self::new(battle, mode, stored_setup, Record::new(stored, limits), ledger);
        live.report = opening;
        Ok(live)
    }

    fn new(battle: Battle, mode: Mode, stored_setup: Arc<StoredSetup>, mut record: Record, ledger: Ledger) -> Self {
        record.outcome = battle.world().outcome().cloned();
        Self {
            battle,
            mode,
            stored_setup,
            record,
            ledger,
            recorder: Recorder::spawn(),
            report: Report::default(),
            warnings: Vec::new(),
            has_file: false,
            is_full: false,
        }
    }

    /// Writes the record to `path`, from its start and as it grows. Refuses a path that cannot be written.
    pub fn record_to(&mut self, path: &Path) -> Result<()> {
        self.record_to_claim(Claim::new(path, super::FILE_KIND)?)
    }

    /// The same, for a path that was claimed before the battle began.
    pub fn record_to_claim(&mut self, claim: Claim) -> Result<()> {
        ensure!(!self.has_file, "this battle is already being recorded");
        self.begin(Sink::claimed(claim));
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

    /// Whether the battle can go no further: it is decided, or at the limit on its length, or its record is full.
    pub fn is_over(&self) -> bool {
        self.record.outcome.is_some() || self.tick() >= limits::BATTLE_TICKS || self.is_full
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// A human's order, between steps. One that the record cannot hold never reaches the battle.
    pub fn order(&mut self, slot: Slot, order: &Order) -> Result<Made, Refusal> {
        if self.is_full || packing::encode(order).len() > limits::ITEM_BYTES {
            return Err(Refusal::Full);
        }
        // A refusal changes the battle too, so it is recorded like any other.
        self.append(Entry::Input(Input::Order(StampedOrder { tick: self.tick(), slot, order: order.clone() })));
        let result = self.battle.order(slot, order);
        self.collect();
        result
    }

    /// Advances one tick. Once the battle is over, it does nothing.
    pub fn step(&mut self) {
        if self.is_over() {
            return;
        }
        self.battle.step();
        if self.battle.needs_anchor() {
            self.anchor("a script was stopped for memory or time", None, Entry::Keyframe);
        } else if self.battle.keyframe_due()
            && let Some(stored) = self.ledger.take_keyframe(&mut self.battle, &self.stored_setup)
        {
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

    /// Marks this moment. With no `text`, a mark that is here already keeps its own.
    pub fn mark(&mut self, text: &str) {
        let tick = self.tick();
        if self.is_full {
            self.warnings.push("the record is full, so it takes no more marks".into());
        } else if !text.is_empty() || self.record.marks.last().is_none_or(|mark| mark.tick != tick) {
            self.append(Entry::Mark(Mark { tick, text: shortened(text) }));
        }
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
        self.warnings.drain(..).chain(self.ledger.take_warnings()).chain(self.recorder.take_warnings()).collect()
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
        if !self.ledger.admit(&entry) {
            return;
        }
        self.recorder.append(entry.clone());
        self.record.push(entry);
        if let Err(full) = self.ledger.check_open()
            && !std::mem::replace(&mut self.is_full, true)
        {
            self.warnings.push(format!("the battle stops at {}: {full}; {GO_ON}", clock(self.tick())));
        }
    }

    fn collect(&mut self) {
        let report = self.battle.take_report();
        self.keep(report);
    }

    fn keep(&mut self, report: Report) {
        let highlights = report::highlights(&report, &self.world());
        for highlight in highlights {
            self.append(Entry::Highlight(highlight));
        }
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
        if self.has_file && !(cfg!(panic = "unwind") && std::thread::panicking()) {
            let _ = self.close();
        }
    }
}
