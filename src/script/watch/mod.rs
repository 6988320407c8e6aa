//! Watching scripts as they run, for the debugger and the profiler. A watched battle is the same battle.
//!
//! Nothing here waits. To stop somewhere, a tool plays the tick again and does its looking when that moment comes.

mod address;
mod evaluate;
mod frames;
mod look;
mod preview;
mod scopes;
mod tracker;

use std::cell::Cell;
use std::rc::Rc;

use scoped_tls_hkt::scoped_thread_local;

pub use address::Address;
pub use evaluate::Trouble;
pub use frames::{FrameId, FunctionKey, lines_with_code};
pub use look::{Look, Sight, Subject};
pub use scopes::{Origin, Page, Scope, Spot, Variable};
pub use tracker::Tracker;

use super::native::Usage;
pub use super::native::{STEPS_PER_INSTRUCTION, Sort};
use super::prelude::bindings::Shared;
pub use super::state::Function;
use crate::sim::Tick;

/// A moment within the step that leads to a tick. Every playback of a record numbers them alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub tick: Tick,
    /// Counts the callbacks of all scripts, from 1.
    run: u32,
    moment: u64,
}

impl Position {
    /// Before any script has run in that step.
    pub fn before(tick: Tick) -> Self {
        Self { tick, run: 0, moment: 0 }
    }

    /// When all have.
    pub fn after(tick: Tick) -> Self {
        Self { tick, run: u32::MAX, moment: 0 }
    }

    pub fn is_between_ticks(self) -> bool {
        self.moment == 0
    }

    pub fn is_in_run_of(self, other: Self) -> bool {
        (self.tick, self.run) == (other.tick, other.run)
    }
}

/// What a watcher is to see of one callback. With nothing, that runs at full speed.
#[derive(Default)]
pub struct Wanted {
    pub sorts: Vec<Sort>,
    /// A moment of this callback.
    pub alarm: Option<Position>,
    /// Its lines for the log are to have their moments, whatever else is wanted.
    pub is_numbered: bool,
}

impl Wanted {
    pub fn of(sorts: &[Sort]) -> Self {
        Self { sorts: sorts.into(), ..Self::default() }
    }
}

pub trait Watcher {
    /// A callback, or a top level, is about to run.
    fn begin(&mut self, script: &Subject, at: Position) -> Wanted;

    fn see(&mut self, sight: &Sight);

    /// A line for the log. In a callback of which nothing was wanted, `at` is its start.
    fn hear(&mut self, _script: &Subject, _at: Position, _line: &str) {}

    /// The callback has ended, and was charged so many instructions.
    fn end(&mut self, _instructions: u64) {}
}

scoped_thread_local!(static mut WATCHER: for<'a> &'a mut (dyn Watcher + 'a));
thread_local!(static RUN: Cell<Position> = Cell::default());

/// Shows `watcher` the scripts that `step` runs on this thread, which must be those of the one step to `tick`.
pub fn watching<R>(tick: Tick, watcher: &mut dyn Watcher, step: impl FnOnce() -> R) -> R {
    RUN.set(Position::before(tick));
    WATCHER.set(watcher, step)
}

/// For running what is no part of the battle, such as a top level at a restore.
pub fn unwatched<R>(work: impl FnOnce() -> R) -> R {
    if WATCHER.is_set() { WATCHER.with(|_| work()) } else { work() }
}

/// `run` is one run of the script, which is told whether it is being slowed down.
pub(super) fn run<R>(shared: &Rc<Shared>, run: impl FnOnce(bool) -> (R, Usage)) -> (R, Usage) {
    if !WATCHER.is_set() {
        return run(false);
    }
    let subject = Subject::new(shared);
    let start = Position { run: RUN.get().run + 1, ..RUN.get() };
    RUN.set(start);
    let Wanted { sorts, alarm, is_numbered } = WATCHER.with(|watcher| watcher.begin(&subject, start));
    if sorts.is_empty() && alarm.is_none() && !is_numbered {
        return run(false);
    }
    let (result, usage) = shared.state.watch(
        sorts.into_iter(),
        alarm.map(|alarm| alarm.moment),
        &mut |inside, event| {
            let at = Position { moment: event.moment, ..start };
            WATCHER.with(|watcher| watcher.see(&Sight { look: Look { subject: &subject, inside }, event, at }));
        },
        || run(true),
    );
    WATCHER.with(|watcher| watcher.end(usage.instructions));
    (result, usage)
}

pub(super) fn log(shared: &Rc<Shared>, line: &str) {
    if WATCHER.is_set() {
        let at = Position { moment: shared.state.moment(), ..RUN.get() };
        WATCHER.with(|watcher| watcher.hear(&Subject::new(shared), at, line));
    }
}
