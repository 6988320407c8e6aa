//! A place in a record's scripts, and the ways to move from it.

use std::sync::Arc;

use anyhow::Result;

use super::breakpoints::Breakpoints;
use super::replayer::{Halt, Replayer};
use super::search::{Cause, Goal, Search, Stop};
use crate::record::Record;
use crate::script::watch::Position;
use crate::sim::{TICKS_PER_SECOND, Tick};

/// How many ticks each of the first looks back covers. Each costs a seek, and most steps back end in this tick or soon before.
const FIRST_STRETCHES: [Tick; 3] = [1, TICKS_PER_SECOND / 2, 3 * TICKS_PER_SECOND];

/// A script and one of its coroutines, or with an empty name its main thread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thread {
    pub script: String,
    pub coroutine: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Motion {
    Continue,
    Reverse,
    /// To the next line that the script runs, in any coroutine.
    In(Thread),
    Over(Thread),
    Out(Thread),
    /// Undoes the last step, or if the debugger did not come here by one, goes to the last line that the script ran.
    Back(Thread),
}

pub trait Listener {
    fn print(&mut self, line: &str);

    /// Asked after each tick. If so, the debugger stops between ticks, where the same motion can go on.
    fn interrupts(&mut self, tick: Tick) -> bool;
}

pub struct Debugger {
    replayer: Replayer,
    pub breakpoints: Breakpoints,
    stop: Stop,
    /// Where each step since the last longer journey began.
    trail: Vec<Stop>,
}

impl Debugger {
    /// Before the first line of the record.
    pub fn new(record: Arc<Record>) -> Result<Self> {
        let stop = Stop { at: Position::before(record.start()), script: None, cause: Cause::Start };
        Ok(Self { replayer: Replayer::new(record)?, breakpoints: Breakpoints::default(), stop, trail: Vec::new() })
    }

    /// Makes later moves quicker, most of all in a record without keyframes.
    pub fn index_in_background(&mut self) {
        self.replayer.playback().index_in_background();
    }

    pub fn record(&self) -> &Arc<Record> {
        self.replayer.record()
    }

    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        self.replayer.playback().take_warnings()
    }

    pub fn look<R>(&mut self, look: impl FnOnce(&Halt) -> R) -> Result<R> {
        self.replayer.halt(self.stop.at, look)
    }

    pub fn jump(&mut self, tick: Tick) {
        self.forget_steps();
        self.stop = self.between(tick, Cause::Entry);
    }

    /// A step back then goes to the last line that ran, however the debugger came here.
    pub fn forget_steps(&mut self) {
        self.trail.clear();
    }

    /// After an error it is where it was.
    pub fn go(&mut self, motion: &Motion, listener: &mut dyn Listener) -> Result<()> {
        let stop = match motion {
            Motion::Continue => self.forwards(Goal::Nothing, None, listener)?,
            Motion::In(thread) => self.forwards(Goal::LineOf(&thread.script), None, listener)?,
            Motion::Over(thread) | Motion::Out(thread) => {
                let mark = (thread, matches!(motion, Motion::Out(_)));
                self.forwards(Goal::EndOfStepIn(&thread.script), Some(mark), listener)?
            }
            Motion::Back(thread) => match self.trail.pop() {
                Some(Stop { cause: Cause::Breakpoint(..) | Cause::Entry | Cause::Pause, at, script }) => {
                    Stop { at, script, cause: Cause::Step }
                }
                Some(stop) => stop,
                None => self.backwards(Goal::LineOf(&thread.script), listener)?,
            },
            Motion::Reverse => self.backwards(Goal::Nothing, listener)?,
        };
        let left = std::mem::replace(&mut self.stop, stop);
        match motion {
            Motion::Continue | Motion::Reverse => self.forget_steps(),
            Motion::Back(_) => {}
            _ => self.trail.push(left),
        }
        Ok(())
    }

    fn between(&self, tick: Tick, cause: Cause) -> Stop {
        Stop { at: Position::after(tick), script: self.stop.script.clone(), cause }
    }

    /// `mark` is the thread to step in, and whether to leave its function.
    fn forwards(&mut self, goal: Goal, mark: Option<(&Thread, bool)>, listener: &mut dyn Listener) -> Result<Stop> {
        let (from, start, end) = (self.stop.at, self.record().start(), self.record().end());
        let first = from.tick + Tick::from(from == Position::after(from.tick));
        self.count_hits_before(first.min(end))?;
        let begin_step = |halt: &Halt| {
            if let Some((thread, is_leaving)) = mark
                && let Some(script) = halt.script(&thread.script)
            {
                script.look(|look| look.begin_step(&thread.coroutine, is_leaving));
            }
        };
        if mark.is_some() && from.is_between_ticks() {
            self.replayer.halt(from, begin_step)?;
        }
        let mut search = Search::new(&mut self.breakpoints, goal, (from, Position::before(end + 1)), false);
        for tick in first..=end {
            search.begin_tick((tick - start) as usize);
            let lines = if tick == from.tick && !from.is_between_ticks() {
                self.replayer.halt_and_play(from, begin_step, &mut search)?.1
            } else {
                self.replayer.play(tick, &mut search)?
            };
            for line in search.end_tick((tick - start) as usize, tick, lines) {
                listener.print(&line);
            }
            if let Some(found) = search.found.take() {
                return Ok(found);
            }
            if tick < end && listener.interrupts(tick) {
                return Ok(self.between(tick, Cause::Pause));
            }
        }
        Ok(self.between(end, Cause::End))
    }

    fn backwards(&mut self, goal: Goal, listener: &mut dyn Listener) -> Result<Stop> {
        let (from, start) = (self.stop.at, self.record().start());
        let is_step = goal != Goal::Nothing;
        if !is_step {
            self.count_hits_before(from.tick)?;
        }
        let mut none = Breakpoints::default();
        for stretch in self.replayer.stretches(from.tick, &FIRST_STRETCHES) {
            let breakpoints = if is_step { &mut none } else { &mut self.breakpoints };
            let mut search = Search::new(breakpoints, goal, (Position::before(start), from), true);
            self.replayer.approach(*stretch.start())?;
            for tick in stretch.clone() {
                scan(&mut self.replayer, &mut search, tick)?;
                if *stretch.end() < from.tick && listener.interrupts(*stretch.end()) {
                    return Ok(self.between(*stretch.end(), Cause::Pause));
                }
            }
            if let Some(found) = search.found {
                return Ok(found);
            }
        }
        if is_step {
            return Ok(Stop { cause: Cause::Start, ..self.stop.clone() });
        }
        let mut search =
            Search::new(&mut none, Goal::AnyLine, (Position::before(start), Position::after(start)), false);
        scan(&mut self.replayer, &mut search, start)?;
        Ok(search.found.map_or(self.between(start, Cause::Start), |first| Stop { cause: Cause::Start, ..first }))
    }

    /// Plays whatever a breakpoint with a hit count has not been counted in.
    fn count_hits_before(&mut self, tick: Tick) -> Result<()> {
        let counted = self.breakpoints.all.iter().filter(|breakpoint| breakpoint.hits.is_some());
        let Some(known) = counted.map(|breakpoint| breakpoint.counts.len() - 1).min() else { return Ok(()) };
        let first = self.record().start() + known as Tick;
        let mut search = Search::new(&mut self.breakpoints, Goal::Nothing, Default::default(), true);
        (first..tick).try_for_each(|tick| scan(&mut self.replayer, &mut search, tick))
    }
}

/// One tick of a search that prints nothing.
fn scan(replayer: &mut Replayer, search: &mut Search, tick: Tick) -> Result<()> {
    let place = (tick - replayer.record().start()) as usize;
    search.begin_tick(place);
    let lines = replayer.play(tick, search)?;
    search.end_tick(place, tick, lines);
    Ok(())
}
