//! One script's virtual machine: launching it, running its callbacks, and saving it.

use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, IntoLua, LuaString};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::chunks::Chunks;
use super::executor::Executor;
use super::native::{Heap, Pin, State, Value};
use super::prelude::bindings::{self, Shared};
use super::state::{self, Baseline, Edit, Outdated, Peek, Renumbering, Restored, ScriptState};
use super::watch::{self, Subject};
use super::{Fault, Prelude};

/// Collecting is half the work of a seek, so this much is left for the collector to find in its own time.
const LITTLE_GARBAGE_BYTES: usize = 4 << 20;

/// Where source comes from.
pub trait Modules {
    /// The decoded text of a file such as `mission.lua` or `ai/build.lua`. The answer for a path must never change.
    fn source(&self, path: &str) -> Option<Arc<[u8]>>;
}

pub struct Launch<'a> {
    pub prelude: Prelude,
    pub main: &'a str,
    pub modules: Rc<dyn Modules>,
    pub seed: u64,
    /// A multiplier on the memory and clock limits: 1 in live play, 4 in playback.
    pub patience: u32,
    /// Makes the game's API: a table of namespaces, which become globals. They hold functions and plain tables. The
    /// functions must return only plain data, made afresh for each call.
    pub api: &'a dyn Fn(&mlua::Lua) -> mlua::Result<mlua::Table>,
    pub event_kinds: &'a [&'a str],
    /// That of the state which it is to be restored to.
    pub renumbering: Renumbering,
}

pub struct Vm {
    entries: Entries,
    executor: Executor,
}

/// The prelude's callbacks, and the tables that tell whether one would have anything to do.
struct Entries {
    start: Function,
    deliver: Function,
    tick: Function,
    finish: Function,
    globals: Pin,
    on_tick: Pin,
    timers: Pin,
    waiting_timers: Pin,
    tick_handlers: Pin,
    handlers: FxHashMap<Vec<u8>, Pin>,
}

impl Vm {
    /// Runs the script's top level, and names everything that it made.
    pub fn launch(launch: Launch) -> Result<Vm, Fault> {
        let shared = Rc::new(Shared {
            state: State::open(),
            chunks: Chunks::new(launch.prelude, launch.modules).into(),
            log: Default::default(),
            has_started: false.into(),
            renumbering: launch.renumbering,
            main: launch.main.to_owned(),
            baseline: Default::default(),
        });
        let native = (launch.api)(shared.state.lua())
            .and_then(|api| bindings::table(&shared, launch.prelude, api, launch.event_kinds))?;
        let mut executor = Executor::new(shared, launch.prelude, native.get("attempt")?, launch.patience);

        seed_random(&executor.shared.state, launch.seed);
        for (path, _) in launch.prelude.files {
            watch::unwatched(|| executor.run_file(path, &native))?;
        }
        executor.end_tick();
        executor
            .run_file(launch.main, ())
            .map_err(|fault| Fault { log: executor.shared.log.borrow_mut().take(), ..fault })?;
        executor.end_tick();
        // The top level runs again at every restore.
        executor.unbilled = 0;

        let roots: mlua::Table = native.get("roots")?;
        let shared = &executor.shared;
        let entries = shared.state.inspect(|heap| {
            let engine_roots = heap.import(&roots)?;
            shared.baseline.get_or_init(|| Baseline::take(heap, &shared.chunks.borrow(), engine_roots));
            Entries::find(heap, &roots)
        })?;
        Ok(Vm { entries, executor })
    }

    fn baseline(&self) -> &Baseline {
        self.executor.shared.baseline()
    }

    /// For a debugger to look into.
    pub fn subject(&self) -> Subject {
        Subject::new(&self.executor.shared)
    }

    /// Runs `on_start` and the handlers of `start`. Timers made at the top level count from this tick.
    pub fn start(&mut self, tick: u32) -> Result<(), Fault> {
        self.enter(tick);
        let outcome = self.executor.call(&self.entries.start, tick);
        self.executor.end_tick();
        outcome
    }

    /// Whether there is a handler for events of this kind.
    pub fn listens(&self, kind: &str) -> bool {
        let Some(&handlers) = self.entries.handlers.get(kind.as_bytes()) else { return false };
        self.executor.shared.state.inspect(|heap| has_entries(heap, handlers))
    }

    pub fn deliver(&mut self, tick: u32, kind: &str, event: impl IntoLua) -> Result<(), Fault> {
        self.enter(tick);
        if self.listens(kind) { self.executor.call(&self.entries.deliver, (kind, event)) } else { Ok(()) }
    }

    /// Runs the timers that are due, `on_tick` and the handlers of `tick`. Call it for every tick, after the events.
    pub fn tick(&mut self, tick: u32) -> Result<(), Fault> {
        self.enter(tick);
        let is_due = self.executor.shared.state.inspect(|heap| self.entries.is_due(heap, tick));
        let outcome = if is_due { self.executor.call(&self.entries.tick, tick) } else { Ok(()) };
        self.executor.end_tick();
        outcome
    }

    /// Runs `on_finish` and the handlers of `finish`.
    pub fn finish(&mut self, result: impl IntoLua) -> Result<(), Fault> {
        self.enter(self.executor.shared.state.tick().get());
        let outcome = self.executor.call(&self.entries.finish, result);
        self.executor.end_tick();
        outcome
    }

    /// Runs the handlers of `reload`.
    pub fn reload(&mut self, tick: u32) -> Result<(), Fault> {
        let outcome = self.deliver(tick, "reload", mlua::Nil);
        self.executor.end_tick();
        outcome
    }

    fn enter(&mut self, tick: u32) {
        self.executor.shared.has_started.set(true);
        self.executor.instructions = 0;
        self.executor.shared.state.tick().set(tick);
    }

    /// The lines logged since the last call.
    pub fn take_log(&mut self) -> Vec<String> {
        self.executor.shared.log.borrow_mut().take()
    }

    /// How many instructions its callbacks have been charged since the last call.
    pub fn take_instructions(&mut self) -> u64 {
        std::mem::take(&mut self.executor.unbilled)
    }

    /// How many instructions the last callback was charged.
    #[cfg(test)]
    pub fn instructions(&self) -> u64 {
        self.executor.instructions
    }

    /// Starts a fresh stream for `math.random`.
    pub fn reseed(&mut self, seed: u64) {
        seed_random(&self.executor.shared.state, seed);
    }

    /// All that has changed since the top level ran. Take it between ticks.
    pub fn capture(&mut self) -> ScriptState {
        self.capture_with(&mut Outdated::default())
    }

    fn capture_with(&self, outdated: &mut Outdated) -> ScriptState {
        let (shared, tick) = (&self.executor.shared, self.executor.shared.state.tick().get());
        let capture = |heap: Heap| state::capture(heap, self.baseline(), &shared.chunks.borrow(), tick, outdated);
        let mut state = shared.state.inspect(capture);
        state.renumbering = shared.renumbering.clone();
        state
    }

    /// Whether it was launched so that it can be restored to `saved`.
    pub fn fits(&self, saved: &ScriptState) -> bool {
        self.executor.shared.renumbering == saved.renumbering
    }

    /// Carries this script's state, `saved`, into edited code, which `launch` starts. Returns the new VM, and all
    /// that could not be carried over exactly.
    pub fn carry(
        &self,
        saved: &ScriptState,
        launch: impl Fn(Renumbering) -> Result<Vm, Fault>,
    ) -> Result<(Vm, Vec<String>), Fault> {
        let mut next = launch(Renumbering::default())?;
        let [old, new] = [self, &next].map(|vm| {
            let shared = &vm.executor.shared;
            shared.state.inspect(|heap| state::outline(heap, vm.baseline(), &shared.chunks.borrow()))
        });
        let edit = Edit::between(&old, &self.executor.shared.renumbering, &new);
        if edit.renumbering != Renumbering::default() {
            next = launch(edit.renumbering.clone())?;
        }
        let mut outdated = Outdated::default();
        let mut restored = next.restore_after(&edit, saved)?;
        let mut notes = loop {
            match restored {
                Restored::Done(notes) => break notes,
                Restored::Outdated(codes) => outdated.codes.extend(codes),
            }
            next = launch(edit.renumbering.clone())?;
            self.executor.shared.state.inspect(|heap| {
                let find = |new: Heap| outdated.find_gone((heap, self.baseline()), (new, next.baseline()));
                next.executor.shared.state.inspect(find);
            });
            restored = next.restore_after(&edit, &self.capture_with(&mut outdated))?;
        };
        notes.append(&mut outdated.notes);
        notes.retain(|note| !edit.has_explained(note));
        if let Some(place) = edit.starting_code
            && !next.listens("reload")
        {
            let advice = "to set up what it adds, use events.on(\"reload\", ...)";
            notes.push(format!("{place}: what on_start does was edited, but it does not run again; {advice}"));
        }
        Ok((next, notes))
    }

    /// Brings the VM to a saved state, whatever it has run since its launch. Returns what did not fit,
    /// which is nothing if the state is this script's own. After an error it is of no further use.
    pub fn restore(&mut self, saved: &ScriptState) -> Result<Vec<String>, Fault> {
        match self.restore_after(&Edit::default(), saved)? {
            Restored::Done(misfits) => Ok(misfits),
            Restored::Outdated(_) => unreachable!("only an edit outdates code"),
        }
    }

    fn restore_after(&mut self, edit: &Edit, saved: &ScriptState) -> Result<Restored, Fault> {
        let refusal =
            |why: &str| Fault::new(&format!("{}: cannot restore its state: {why}", self.executor.shared.main));
        let shared = &self.executor.shared;
        if shared.has_started.get() {
            shared.state.inspect(|heap| state::rewind(heap, self.baseline()));
            if shared.state.lua().used_memory() > LITTLE_GARBAGE_BYTES {
                shared.state.lua().gc_collect()?;
            }
        }
        let (outcome, _) = shared.state.run(self.executor.budget.for_restore(), || {
            shared
                .state
                .inspect(|heap| state::restore(heap, self.baseline(), &mut shared.chunks.borrow_mut(), saved, edit))
        });
        let outcome = outcome.map_err(|why| refusal(&why.to_string()));
        self.enter(saved.tick());
        // The top level has been heard already, when the script joined the battle.
        self.take_log();
        outcome
    }

    /// `data`, and every other variable that has changed, as JSON.
    pub fn variables(&mut self) -> serde_json::Value {
        let shared = &self.executor.shared;
        shared.state.inspect(|heap| shared.with_context(heap, state::variables))
    }

    /// One value, whether or not it has changed, by a path such as `data.targets[2]`.
    pub fn peek(&mut self, path: &str) -> Peek {
        let shared = &self.executor.shared;
        shared.state.inspect(|heap| shared.with_context(heap, |context| state::peek(context, path)))
    }
}

impl Entries {
    fn find(heap: Heap, roots: &mlua::Table) -> mlua::Result<Entries> {
        let pin = |value: mlua::Value| heap.import(value).map(|value| heap.pin(value));
        let by_kind: mlua::Table = roots.get("$handlers")?;
        let mut handlers = FxHashMap::default();
        by_kind.for_each(|kind: LuaString, of_kind| {
            handlers.insert(kind.as_bytes().to_vec(), pin(of_kind)?);
            Ok(())
        })?;
        Ok(Entries {
            start: roots.get("$start")?,
            deliver: roots.get("$deliver")?,
            tick: roots.get("$tick")?,
            finish: roots.get("$finish")?,
            globals: pin(roots.get("_G")?)?,
            on_tick: heap.pin(Value::Str(heap.new_string(b"on_tick"))),
            timers: pin(roots.get("$timers")?)?,
            waiting_timers: pin(roots.get("$waiting")?)?,
            tick_handlers: pin(by_kind.get("tick")?)?,
            handlers,
        })
    }

    fn is_due(&self, heap: Heap, tick: u32) -> bool {
        let holds =
            |table: Pin, key| heap.pinned(table).table().is_some_and(|table| heap.get(table, key) != Value::Nil);
        holds(self.globals, heap.pinned(self.on_tick))
            || holds(self.timers, Value::Int(tick.into()))
            || has_entries(heap, self.tick_handlers)
            || has_entries(heap, self.waiting_timers)
    }
}

fn has_entries(heap: Heap, table: Pin) -> bool {
    heap.pinned(table).table().is_some_and(|table| !heap.is_empty(table))
}

fn seed_random(state: &State, seed: u64) {
    let words = [0, 1, 2, 3].map(|word| xxh3_64_with_seed(&seed.to_le_bytes(), word));
    state.inspect(|heap| heap.random().set(words));
}

/// A failure of the game's own Lua code, such as its API, and not of the script.
impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Fault {
        Fault::new(&bindings::word(&error, "?"))
    }
}
