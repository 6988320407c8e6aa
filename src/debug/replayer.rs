//! Plays any tick of a record again under a watcher, and halts at any moment of it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::battle::Line;
use crate::record::{Playback, Record, moment};
use crate::script::watch::{self, Position, Sight, Sort, Subject, Wanted, Watcher};
use crate::sim::{TICKS_PER_SECOND, Tick};

pub struct Replayer {
    playback: Playback,
    /// Its first keyframe is what the Setup starts as, so the top levels and `on_start` can be played too.
    has_opening: bool,
}

/// The scripts at one moment.
pub struct Halt<'a> {
    pub scripts: &'a [Subject],
}

impl Halt<'_> {
    pub fn script(&self, name: &str) -> Option<&Subject> {
        self.scripts.iter().find(|script| script.name() == name)
    }
}

impl Replayer {
    pub fn new(record: Arc<Record>) -> Result<Self> {
        let mut playback = Playback::new(record)?;
        Ok(Self { has_opening: playback.start_afresh(), playback })
    }

    pub fn playback(&mut self) -> &mut Playback {
        &mut self.playback
    }

    pub fn record(&self) -> &Arc<Record> {
        self.playback.record()
    }

    /// Plays the step that leads to `tick`, and returns what the scripts reported. Nothing runs in one that was lost,
    /// or that an anchor stands for.
    pub fn play(&mut self, tick: Tick, watcher: &mut dyn Watcher) -> Result<Vec<Line>> {
        if tick == self.record().start() {
            if !(self.has_opening && watch::watching(tick, watcher, || self.playback.start_afresh())) {
                self.playback.seek(tick)?;
            }
            return Ok(self.playback.take_report().lines);
        }
        if self.playback.tick() != tick - 1 {
            self.playback.seek(tick - 1)?;
        }
        self.playback.take_report();
        if self.playback.tick() < tick {
            watch::watching(tick, watcher, || self.playback.step())?;
        }
        Ok(self.playback.take_report().lines)
    }

    /// Goes to just before that step, and makes it quick to come back.
    pub fn approach(&mut self, tick: Tick) -> Result<()> {
        self.playback.seek(tick.saturating_sub(1))?;
        self.playback.bookmark();
        Ok(())
    }

    pub fn halt<R>(&mut self, at: Position, look: impl FnOnce(&Halt) -> R) -> Result<R> {
        if at.is_between_ticks() {
            self.playback.seek(at.tick)?;
            return Ok(look(&Halt { scripts: &self.playback.battle().subjects() }));
        }
        self.halt_and_play(at, look, &mut Blind).map(|(result, _)| result)
    }

    /// Both at once, for a moment within a tick.
    pub fn halt_and_play<R>(
        &mut self,
        at: Position,
        look: impl FnOnce(&Halt) -> R,
        inner: &mut dyn Watcher,
    ) -> Result<(R, Vec<Line>)> {
        let mut scripts = Vec::new();
        if at.tick > self.record().start() {
            self.approach(at.tick)?;
            self.playback.give_orders()?;
            scripts = self.playback.battle().subjects();
        }
        let (mut look, mut result) = (Some(look), None);
        let look = &mut |halt: &Halt| result = look.take().map(|look| look(halt));
        let lines = self.play(at.tick, &mut Halting { at, scripts, look, inner })?;
        let result =
            result.with_context(|| format!("the scripts do not run the same way twice at {}", moment(at.tick)));
        Ok((result?, lines))
    }

    /// The ticks up to `last` in stretches, the latest first. Those after `lengths` begin at keyframes, and each is
    /// twice as long as the last, so that searching them all costs little more than playing them.
    pub fn stretches(&self, last: Tick, lengths: &[Tick]) -> Vec<RangeInclusive<Tick>> {
        let (keyframes, start) = (self.record().keyframes(), self.record().start());
        let (mut stretches, mut end, mut length) = (Vec::new(), last, 10 * TICKS_PER_SECOND);
        loop {
            let before = match lengths.get(stretches.len()) {
                Some(&given) => end.checked_sub(given).filter(|&before| before >= start),
                None => {
                    let earlier = keyframes.partition_point(|keyframe| keyframe.tick + length / 2 <= end);
                    length = length.saturating_mul(2);
                    earlier.checked_sub(1).map(|place| keyframes[place].tick)
                }
            };
            stretches.push(before.map_or(start, |before| before + 1)..=end);
            let Some(before) = before else { return stretches };
            end = before;
        }
    }
}

/// Wants to see nothing.
pub struct Blind;

impl Watcher for Blind {
    fn begin(&mut self, _: &Subject, _: Position) -> Wanted {
        Wanted::default()
    }

    fn see(&mut self, _: &Sight) {}
}

struct Halting<'a> {
    at: Position,
    scripts: Vec<Subject>,
    look: &'a mut dyn FnMut(&Halt),
    inner: &'a mut dyn Watcher,
}

impl Watcher for Halting<'_> {
    fn begin(&mut self, script: &Subject, at: Position) -> Wanted {
        match self.scripts.iter_mut().find(|known| known.name() == script.name()) {
            Some(known) => *known = script.clone(),
            None => self.scripts.push(script.clone()),
        }
        Wanted { alarm: self.at.is_in_run_of(at).then_some(self.at), ..self.inner.begin(script, at) }
    }

    fn see(&mut self, sight: &Sight) {
        match sight.sort() {
            Sort::Alarm => (self.look)(&Halt { scripts: &self.scripts }),
            _ => self.inner.see(sight),
        }
    }

    fn hear(&mut self, script: &Subject, at: Position, line: &str) {
        self.inner.hear(script, at, line);
    }
}
