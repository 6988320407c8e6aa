//! A cursor in a record: restore the keyframe at or before a tick, then step with the recorded orders.

use std::cell::Ref;
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::ledger::Ledger;
use super::stored::StoredSetup;
use super::{Index, Input, Record, StoredKeyframe, moment, report};
use crate::battle::{self, Battle, Mode, Report};
use crate::sim::{TICKS_PER_SECOND, Tick, World};
use crate::tasks::{self, Finish};

/// "At tick N" is the battle after N steps, before the orders stamped N.
pub struct Playback {
    record: Arc<Record>,
    index: Option<Index>,
    bookmark: Option<StoredKeyframe>,
    battle: Battle,
    stored_setup: Arc<StoredSetup>,
    next_input: usize,
    report: Report,
    desyncs: Vec<Desync>,
    /// The last desync has not yet been ended by a keyframe.
    is_desynced: bool,
    warnings: Vec<String>,
}

/// Playback did not give what was recorded.
#[derive(Clone, Debug, PartialEq)]
pub struct Desync {
    /// The first stored hash that did not match.
    pub tick: Tick,
    /// The keyframe that playback then adopted, and the first value that differed there.
    pub adopted: Option<(Tick, String)>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "playback parts from the record at {}", moment(self.tick))?;
        match &self.adopted {
            Some((tick, difference)) => write!(f, "; against the keyframe at {}, {difference}", moment(*tick)),
            None => Ok(()),
        }
    }
}

impl Playback {
    /// At the record's start.
    pub fn new(record: Arc<Record>) -> Result<Self> {
        let start = record.start();
        Self::at(record, start)
    }

    /// At `tick`, or as near as the record goes.
    pub fn at(record: Arc<Record>, tick: Tick) -> Result<Self> {
        Self::reach(record, tick).finish()
    }

    /// The same, for a task.
    pub async fn reach(record: Arc<Record>, tick: Tick) -> Result<Self> {
        let tick = nearest(&record, tick);
        let mut warnings = Vec::new();
        let (stored, battle) = restore_before(&record, tick, &mut warnings)?;
        let mut playback = Self::from_battle(record.clone(), stored, battle);
        playback.warnings = warnings;
        playback.play_to(tick).await?;
        Ok(playback)
    }

    /// At one of the record's keyframes, with no falling back on an earlier one.
    pub(super) fn from_keyframe(record: Arc<Record>, keyframe: &StoredKeyframe) -> Result<Self> {
        Ok(Self::from_battle(record, keyframe, keyframe.restore(Mode::Playback)?))
    }

    fn from_battle(record: Arc<Record>, stored: &StoredKeyframe, battle: Battle) -> Self {
        Self {
            index: None,
            bookmark: None,
            battle,
            stored_setup: stored.stored_setup.clone(),
            next_input: first_input(&record, stored.tick),
            report: report::of_anchor(stored),
            desyncs: Vec::new(),
            is_desynced: false,
            warnings: Vec::new(),
            record,
        }
    }

    /// Goes to the record's start by running the scripts' top levels and `on_start` again, and says whether that gave
    /// its first keyframe. If not, as in a clip, it stays where it was.
    pub fn start_afresh(&mut self) -> bool {
        let first = self.record.keyframes[0].clone();
        let start = (first.tick == 0).then(|| Battle::start_in(first.setup().clone(), Mode::Playback).ok());
        let Some(mut battle) = start.flatten() else { return false };
        let is_same = battle.hash() == first.hash;
        if is_same {
            self.arrive(&first, battle);
            self.report = Report::default();
        }
        is_same
    }

    /// Seeks from the keyframes of `index` too, which must be of the same record.
    pub fn use_index(&mut self, index: Index) {
        self.index = Some(index);
    }

    /// The same with an index of its own, which tasks begin to make.
    pub fn index_in_background(&mut self) {
        self.use_index(Index::spawn(self.record.clone(), Index::DEFAULT_BUDGET_BYTES, |_| |_: &mut Playback| ()));
    }

    /// Makes seeks to this tick, and just after, quick until the next call. No order of this tick may have been given.
    pub fn bookmark(&mut self) {
        if self.bookmark.as_ref().is_none_or(|kept| kept.tick != self.tick()) {
            self.bookmark = Some(self.store());
        }
    }

    pub fn record(&self) -> &Arc<Record> {
        &self.record
    }

    pub fn tick(&self) -> Tick {
        self.battle.tick()
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.battle.world()
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// For `capture` and `state`.
    pub fn battle_mut(&mut self) -> &mut Battle {
        &mut self.battle
    }

    /// Goes to `tick`, or as near as the record goes: a tick that is lost gives the first after it.
    /// The report then holds the last step's events at most.
    pub fn seek(&mut self, tick: Tick) -> Result<()> {
        self.go_to(tick).finish()
    }

    /// The same, for a task.
    pub async fn go_to(&mut self, tick: Tick) -> Result<()> {
        let record = self.record.clone();
        let tick = nearest(&record, tick);
        let stored = record.keyframes[..record.keyframes.partition_point(|at| at.tick <= tick)].last();
        let stored_tick = stored.map_or(0, |at| at.tick);
        // An anchor has lines to report, which the index's keyframe of the same tick lacks.
        let earliest = stored_tick + Tick::from(stored.is_some_and(|at| at.anchor.is_some()));
        let indexed = self.index.as_ref().and_then(|index| index.before(tick)).into_iter().chain(self.bookmark.clone());
        let indexed = indexed.filter(|at| (earliest..=tick).contains(&at.tick)).max_by_key(|at| at.tick);
        let has_given_orders = self.next_input > first_input(&record, self.tick());
        let can_step = self.tick() + Tick::from(has_given_orders) <= tick;
        if !can_step || self.tick() < indexed.as_ref().map_or(stored_tick, |at| at.tick) {
            self.report = Report::default();
            match indexed {
                Some(stored) if stored.stored_setup.id == self.stored_setup.id => {
                    self.battle.jump_to(&stored.keyframe()?)?;
                    (self.next_input, self.is_desynced) = (first_input(&record, stored.tick), false);
                }
                Some(stored) => self.arrive(&stored, stored.restore(Mode::Playback)?),
                None => {
                    let (stored, battle) = restore_before(&record, tick, &mut self.warnings)?;
                    self.arrive(stored, battle);
                }
            }
        }
        self.play_to(tick).await
    }

    /// Plays on to `tick` without skipping any, and drops what is reported on the way.
    pub fn step_to(&mut self, tick: Tick) -> Result<()> {
        self.play_to(tick).finish()
    }

    /// The same, for a task.
    pub async fn play_to(&mut self, tick: Tick) -> Result<()> {
        let (from, to) = (self.tick(), tick.min(self.record.end));
        let on_seek = self.record.on_seek.clone().filter(|_| to > from + TICKS_PER_SECOND);
        while self.tick() < to {
            tasks::pause().await;
            self.take_report();
            self.step()?;
            if let Some(on_seek) = &on_seek {
                on_seek(self.tick().min(to) - from, to - from);
            }
        }
        Ok(())
    }

    /// Advances one tick, or over a lost stretch. `false` at the end of the record.
    pub fn step(&mut self) -> Result<bool> {
        let (record, tick) = (self.record.clone(), self.tick());
        if tick >= record.end {
            return Ok(false);
        }
        self.give_orders()?;
        let next = record.keyframe_after(tick).filter(|at| at.lost_from().unwrap_or(at.tick - 1) <= tick);
        match next {
            Some(anchor) if anchor.anchor.is_some() => self.arrive(anchor, anchor.restore(Mode::Playback)?),
            _ => {
                self.battle.step();
                self.check_world();
                next.into_iter().for_each(|keyframe| self.check_keyframe(keyframe));
            }
        }
        ensure!(self.tick() > tick, "the record goes on past {}, where its battle stops", moment(tick));
        Ok(true)
    }

    /// Applies the orders and anchors stamped with this tick, as the next step would. They are applied only once.
    pub fn give_orders(&mut self) -> Result<()> {
        let record = self.record.clone();
        while let Some(input) = record.inputs.get(self.next_input).filter(|input| input.tick() == self.tick()) {
            match input {
                // A refusal is in the report, as it was when the order was first given.
                Input::Order(stamped) => drop(self.battle.order(stamped.slot, &stamped.order)),
                Input::Anchor(anchor) => self.adopt(anchor, anchor.restore(Mode::Playback)?),
            }
            self.next_input += 1;
        }
        Ok(())
    }

    /// Events and script output since the last call.
    pub fn take_report(&mut self) -> Report {
        let mut report = std::mem::take(&mut self.report);
        report::extend(&mut report, self.battle.take_report());
        report
    }

    /// Desyncs and unusable keyframes met since the last call. For lost seconds, see `Record::flaws`.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Every desync met so far.
    pub fn desyncs(&self) -> &[Desync] {
        &self.desyncs
    }

    /// The hash of the whole battle as it stands.
    pub fn hash(&mut self) -> u64 {
        self.battle.hash()
    }

    /// For use in memory.
    pub(super) fn store(&mut self) -> StoredKeyframe {
        StoredKeyframe::take(&mut self.battle, &self.stored_setup)
    }

    /// For a record to begin with.
    pub(super) fn store_to_write(&mut self) -> Result<StoredKeyframe> {
        let stored = StoredKeyframe::take_within(&mut self.battle, &self.stored_setup, &self.record.limits, None);
        stored.with_context(|| {
            format!("the scripts keep too much at {} for a record to begin there", moment(self.tick()))
        })
    }

    /// The regular keyframe of this tick, if `ledger` has room for it.
    pub(super) fn store_in(&mut self, ledger: &mut Ledger) -> Option<StoredKeyframe> {
        ledger.take_keyframe(&mut self.battle, &self.stored_setup)
    }

    /// Plays to the very end, last orders included, and checks the closing hash.
    pub(super) fn play_out(&mut self) -> Result<()> {
        self.step_to(self.record.end)?;
        self.give_orders()?;
        if self.record.final_hash.is_some_and(|hash| hash != self.hash()) {
            self.part();
        }
        Ok(())
    }

    fn arrive(&mut self, stored: &StoredKeyframe, battle: Battle) {
        self.adopt(stored, battle);
        self.next_input = first_input(&self.record, stored.tick);
    }

    fn adopt(&mut self, stored: &StoredKeyframe, battle: Battle) {
        if battle.tick() == self.tick() || battle.tick() == self.tick() + 1 {
            self.report = self.take_report();
        }
        report::extend(&mut self.report, report::of_anchor(stored));
        (self.battle, self.stored_setup, self.is_desynced) = (battle, stored.stored_setup.clone(), false);
    }

    fn check_world(&mut self) {
        let hashes = &self.record.hashes;
        let stored = hashes.binary_search_by_key(&self.tick(), |world_hash| world_hash.tick);
        if stored.is_ok_and(|index| hashes[index].hash != self.battle.world_hash()) || self.battle.needs_anchor() {
            self.part();
        }
    }

    fn check_keyframe(&mut self, keyframe: &StoredKeyframe) {
        if self.hash() == keyframe.hash {
            self.is_desynced = false;
            return;
        }
        self.part();
        match keyframe.restore(Mode::Playback) {
            Ok(mut recorded) => {
                let difference = battle::first_difference(&mut self.battle, &mut recorded);
                let difference = difference.map_or("the hashes differ".to_owned(), |found| found.to_string());
                if let Some(desync) = self.desyncs.last_mut() {
                    desync.adopted = Some((keyframe.tick, difference));
                }
                self.arrive(keyframe, recorded);
            }
            Err(error) => self.warnings.push(format!("{error:#}")),
        }
    }

    fn part(&mut self) {
        if std::mem::replace(&mut self.is_desynced, true) {
            return;
        }
        let desync = Desync { tick: self.tick(), adopted: None };
        // Scrubbing crosses the same place again and again.
        match self.desyncs.iter().position(|known| known.tick == desync.tick) {
            Some(index) => drop(self.desyncs.remove(index)),
            None => self.warnings.push(desync.to_string()),
        }
        self.desyncs.push(desync);
    }
}

fn nearest(record: &Record, tick: Tick) -> Tick {
    let tick = tick.clamp(record.start(), record.end);
    record.gap_at(tick).map_or(tick, |anchor| anchor.tick)
}

fn first_input(record: &Record, tick: Tick) -> usize {
    record.inputs.partition_point(|input| input.tick() < tick)
}

/// The last keyframe at or before `tick` that restores. One that does not is passed over, unless it is an anchor.
fn restore_before<'a>(
    record: &'a Record,
    tick: Tick,
    warnings: &mut Vec<String>,
) -> Result<(&'a StoredKeyframe, Battle)> {
    let mut index = record.keyframes.partition_point(|keyframe| keyframe.tick <= tick) - 1;
    loop {
        let keyframe = &record.keyframes[index];
        match keyframe.restore(Mode::Playback) {
            Ok(battle) => return Ok((keyframe, battle)),
            Err(error) if keyframe.anchor.is_some() => return Err(error),
            Err(error) => warnings.push(format!("{error:#}; it is rebuilt from the one before")),
        }
        index -= 1;
    }
}
