//! Runs one script's Lua under the limits, and words what goes wrong.

use std::rc::Rc;

use mlua::{Function, IntoLuaMulti, LuaString};

use super::limits::Budget;
use super::native::{Allowance, Usage};
use super::prelude::bindings::{self, Shared};
use super::{Fault, Prelude, spenders, watch};

/// How much more time a callback has while each of its instructions is watched.
const WATCHED_PATIENCE: f64 = 20.0;

pub struct Executor {
    attempt: Function,
    prelude: Prelude,
    pub budget: Budget,
    /// Of the last run.
    pub instructions: u64,
    /// Since they were last taken.
    pub unbilled: u64,
    pub shared: Rc<Shared>,
}

impl Executor {
    pub fn new(shared: Rc<Shared>, prelude: Prelude, attempt: Function, patience: u32) -> Self {
        Self { attempt, prelude, budget: Budget::new(patience), instructions: 0, unbilled: 0, shared }
    }

    pub fn run_file(&mut self, path: &str, arguments: impl IntoLuaMulti) -> Result<(), Fault> {
        let (shared, attempt) = (self.shared.clone(), self.attempt.clone());
        self.run(|| match bindings::main_chunk(&shared, path)? {
            Some((chunk, _)) => attempt.call((chunk, arguments)),
            None => Err(mlua::Error::runtime("there is no such script")),
        })
    }

    pub fn call(&mut self, function: &Function, arguments: impl IntoLuaMulti) -> Result<(), Fault> {
        // Making the arguments is the game's work, so it is done outside the limits.
        let arguments = arguments.into_lua_multi(self.shared.state.lua())?;
        let attempt = self.attempt.clone();
        self.run(|| attempt.call((function, arguments)))
    }

    /// `work` gives the text of the script's error, if it had one.
    fn run(&mut self, work: impl FnOnce() -> mlua::Result<Option<LuaString>>) -> Result<(), Fault> {
        let allowance = self.budget.for_callback();
        let (outcome, usage) = watch::run(&self.shared, |is_watched| {
            let patience = if is_watched { WATCHED_PATIENCE } else { 1.0 };
            let slowed = Allowance { cpu_seconds: allowance.cpu_seconds * patience, ..allowance };
            let (outcome, usage) = self.shared.state.run(slowed, work);
            (outcome, Usage { cpu_seconds: usage.cpu_seconds / patience, ..usage })
        });
        self.budget.spend(&usage);
        self.instructions = usage.instructions;
        self.unbilled += usage.instructions;
        let main = &self.shared.main;
        match (usage.stop, outcome) {
            (Some(stop), _) => {
                let blame = self.prelude.names_spenders().then(|| spenders::blame(&self.shared, stop));
                let traceback = usage.traceback.clone() + &blame.unwrap_or_default();
                Err(Fault::stop(stop, Usage { traceback, ..usage }, allowance, main))
            }
            (None, Ok(None)) => Ok(()),
            (None, Ok(Some(message))) => Err(Fault::error(&message.to_string_lossy(), usage, main)),
            (None, Err(error)) => Err(Fault::error(&bindings::word(&error, "?"), usage, main)),
        }
    }

    /// What is counted for each tick starts afresh wherever a keyframe can fall, so none of it has to be saved.
    pub fn end_tick(&mut self) {
        self.budget.end_tick();
        self.shared.log.borrow_mut().end_tick();
        self.shared.state.end_tick();
    }
}
