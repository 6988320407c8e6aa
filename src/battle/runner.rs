//! One script in a battle. An error stops it alone, and the battle goes on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, ensure};
use mlua::{IntoLua, Lua, Value};

use super::encoding::encode;
use super::keyframe::SavedScript;
use super::roster::Role;
use super::{Line, Mode, Report, ScriptError, ScriptHost};
use crate::content::{Contest, Program};
use crate::script::api::{self, Context, Meter, Refused};
use crate::script::watch::{self, Subject};
use crate::script::{Fault, Launch, Modules, Peek, Prelude, Renumbering, Vm};
use crate::sim::{Event, Outcome, Random};

/// A stopped script keeps its state, to be looked at or carried into a fix. Under version 1 of the API, it did so only
/// up to this size.
const FIRST_KEPT_STATE_BYTES: usize = 256 << 10;

pub(super) struct Runner {
    pub role: Role,
    vm: Option<Vm>,
    error: Option<ScriptError>,
    /// It has met an error that playback cannot repeat, and no anchor knows yet.
    surprised: bool,
    meter: Rc<RefCell<Meter>>,
}

impl Modules for Arc<Program> {
    fn source(&self, path: &str) -> Option<Arc<[u8]>> {
        Program::source(self, path)
    }
}

/// Runs a script's top level, and from then on lets it use the world.
pub(super) fn launch(
    context: Context,
    main: &str,
    modules: Rc<dyn Modules>,
    mode: Mode,
    renumbering: Renumbering,
) -> Result<Vm, Fault> {
    let seed = Random::seed_for(context.setup.seed, &context.name);
    let context = Rc::new(context);
    let patience = if mode == Mode::Live { 1 } else { 4 };
    let api = |lua: &Lua| api::install(lua, &context);
    let event_kinds = &api::versions::event_kinds(context.api);
    let prelude = Prelude::of(context.api);
    let vm = Vm::launch(Launch { prelude, main, modules, seed, patience, api: &api, event_kinds, renumbering });
    context.awake.set(true);
    vm
}

/// Makes a table only once the VM asks for it.
struct Deferred<F>(F);

impl<F: FnOnce(&Lua) -> mlua::Result<mlua::Table>> IntoLua for Deferred<F> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        self.0(lua).map(Value::Table)
    }
}

impl Role {
    fn launch(&self, host: &ScriptHost, meter: &Rc<RefCell<Meter>>, renumbering: Renumbering) -> Result<Vm, Fault> {
        let (setup, world) = (host.setup.clone(), Some(host.world.clone()));
        let context = Context {
            setup,
            name: self.name.clone(),
            api: self.program.api,
            giver: self.giver,
            slot: self.slot,
            world,
            awake: Cell::new(false),
            refusals: host.refusals.clone(),
            meter: meter.clone(),
        };
        launch(context, &self.program.main, Rc::new(self.program.clone()), host.mode, renumbering)
    }
}

impl Runner {
    /// The script joins the battle: its top level runs, then `on_start`.
    pub fn start(host: &ScriptHost, role: Role, report: &mut Report) -> Self {
        let tick = host.world.borrow().tick();
        let mut runner = Self { role, vm: None, error: None, surprised: false, meter: Rc::default() };
        match runner.role.launch(host, &runner.meter, Renumbering::default()) {
            Ok(vm) => runner.vm = Some(vm),
            Err(fault) => runner.stop(host, fault, report),
        }
        runner.run(host, report, |vm| vm.start(tick));
        runner
    }

    /// One that has run only its top level, for [`Self::restore`] to use. That meets any error again, and reports it.
    pub fn launched(host: &ScriptHost, role: Role) -> Self {
        let meter = Rc::default();
        let vm = watch::unwatched(|| role.launch(host, &meter, Renumbering::default())).ok();
        Self { role, vm, error: None, surprised: false, meter }
    }

    /// Also returns what did not fit, which is nothing if the state is this script's own.
    /// `used` is the same role in the same battle. Its VM saves launching one.
    pub fn restore(
        host: &ScriptHost,
        role: Role,
        saved: &SavedScript,
        used: Option<Self>,
    ) -> Result<(Self, Vec<String>)> {
        ensure!(
            saved.state.is_some() || saved.error.is_some(),
            "the keyframe holds nothing for the script {}",
            role.name
        );
        let meter = used.as_ref().map(|used| used.meter.clone()).unwrap_or_default();
        meter.replace(saved.meter.clone().unwrap_or_default());
        let mut runner = Self { role, vm: None, error: saved.error.clone(), surprised: false, meter };
        let Some(state) = &saved.state else { return Ok((runner, Vec::new())) };
        let vm = used.filter(|used| used.error.is_none()).and_then(|used| used.vm).filter(|vm| vm.fits(state));
        let launch = || runner.role.launch(host, &runner.meter, state.renumbering.clone());
        let vm = vm.map_or_else(|| watch::unwatched(launch), Ok)?;
        let lost = runner.vm.insert(vm).restore(state)?;
        Ok((runner, lost))
    }

    /// This script in edited code, without any error that had stopped it, and what could not be carried over.
    /// With no state, there is nothing to go on from.
    pub fn carry(&self, host: &ScriptHost, role: Role, saved: &SavedScript) -> Result<Option<(Self, Vec<String>)>> {
        let Some((vm, state)) = self.vm.as_ref().zip(saved.state.as_ref()) else { return Ok(None) };
        let meter = Rc::new(RefCell::new(self.meter()));
        let (vm, lost) = vm.carry(state, |renumbering| role.launch(host, &meter, renumbering))?;
        Ok(Some((Self { role, vm: Some(vm), error: None, surprised: false, meter }, lost)))
    }

    pub fn reload(&mut self, host: &ScriptHost, report: &mut Report) {
        let tick = host.world.borrow().tick();
        self.run(host, report, |vm| vm.reload(tick));
    }

    pub fn step(&mut self, host: &ScriptHost, events: &[Event], report: &mut Report) {
        let tick = host.world.borrow().tick();
        let name = events.iter().any(|event| event.script.is_some()).then(|| self.role.name.clone());
        self.run(host, report, |vm| {
            for event in
                events.iter().filter(|event| event.script.is_none() || event.script.as_deref() == name.as_deref())
            {
                let table = Deferred(|lua: &Lua| api::event(lua, &host.world.borrow(), event));
                vm.deliver(tick, event.kind.name(), table)?;
            }
            vm.tick(tick)
        });
    }

    pub fn finish(&mut self, host: &ScriptHost, outcome: &Outcome, report: &mut Report) {
        self.run(host, report, |vm| vm.finish(Deferred(|lua: &Lua| api::outcome(lua, outcome))));
    }

    fn run(&mut self, host: &ScriptHost, report: &mut Report, work: impl FnOnce(&mut Vm) -> Result<(), Fault>) {
        let Some(vm) = self.vm.as_mut().filter(|_| self.error.is_none()) else { return };
        let result = work(vm);
        let instructions = vm.take_instructions();
        for text in vm.take_log() {
            report.lines.push(self.line(host, "log", text));
        }
        for Refused { position, slot, text } in host.refusals.take() {
            let text = format!("{}: {text}", position.as_ref().unwrap_or(&self.role.program.main));
            report.lines.push(Line { slot, ..self.line(host, "refused", text) });
        }
        let billed = self.bill(instructions, host.setup.contest);
        if let Err(fault) = result.and(billed) {
            self.stop(host, fault, report);
        }
    }

    fn bill(&self, instructions: u64, contest: Contest) -> Result<(), Fault> {
        let mut meter = self.meter.borrow_mut();
        meter.instructions = meter.instructions.saturating_add(instructions);
        let Some(most) = contest.instructions.filter(|&most| self.role.slot.is_some() && meter.instructions > most)
        else {
            return Ok(());
        };
        let main = &self.role.program.main;
        let message = format!("{main}: stopped: over the contest's limit of {most} instructions in a battle");
        Err(Fault { message, traceback: String::new(), repeatable: true, log: Vec::new() })
    }

    pub fn meter(&self) -> Meter {
        self.meter.borrow().clone()
    }

    fn stop(&mut self, host: &ScriptHost, Fault { message, traceback, repeatable, log }: Fault, report: &mut Report) {
        let error = ScriptError { tick: host.world.borrow().tick(), message, traceback, repeatable };
        report.lines.extend(log.into_iter().map(|text| self.line(host, "log", text)));
        report.lines.push(self.line(host, "error", error.text()));
        let is_first_api = self.role.program.api <= 1;
        self.vm.take_if(|vm| !repeatable || is_first_api && encode(&vm.capture()).len() > FIRST_KEPT_STATE_BYTES);
        self.error = Some(error);
        self.surprised = !repeatable;
    }

    pub fn stop_for_size(&mut self, host: &ScriptHost, why: &str, report: &mut Report) {
        let message = format!("{}: stopped: {why}, and this script keeps the most", self.role.program.main);
        self.stop(host, Fault { message, traceback: String::new(), repeatable: false, log: Vec::new() }, report);
        self.surprised = false;
    }

    fn line(&self, host: &ScriptHost, kind: &'static str, text: String) -> Line {
        Line { tick: host.world.borrow().tick(), source: self.role.name.clone(), kind, slot: self.role.slot, text }
    }

    pub fn error(&self) -> Option<&ScriptError> {
        self.error.as_ref()
    }

    pub fn take_surprise(&mut self) -> bool {
        std::mem::take(&mut self.surprised)
    }

    pub fn capture(&mut self, contest: Contest) -> SavedScript {
        SavedScript {
            name: self.role.name.clone(),
            state: self.vm.as_mut().map(Vm::capture),
            error: self.error.clone(),
            meter: (contest != Contest::default()).then(|| self.meter()),
        }
    }

    pub fn subject(&self) -> Option<Subject> {
        self.vm.as_ref().map(Vm::subject)
    }

    pub fn variables(&mut self) -> Option<serde_json::Value> {
        self.vm.as_mut().map(Vm::variables)
    }

    /// A script that has lost its state has only `data`, which is null.
    pub fn peek(&mut self, path: &str) -> Peek {
        match &mut self.vm {
            Some(vm) => vm.peek(path),
            None if path.contains('$') || path.is_empty() || path.ends_with("data") => Peek::Unknown,
            None => Peek::Absent,
        }
    }

    pub fn reseed(&mut self, seed: u64) {
        if let Some(vm) = &mut self.vm {
            vm.reseed(seed);
        }
    }
}
