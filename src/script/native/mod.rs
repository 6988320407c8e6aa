//! The only unsafe part of the runtime: a Lua state under limits, and a safe view of its heap.
//!
//! Whatever can raise a Lua error is written in C, beside these files, so no error jumps over a frame of ours.

mod bytecode;
mod call_site;
mod ffi;
mod fields;
mod heap;
mod look;
mod numbers;
mod rebuild;
mod site;
mod stack;
#[cfg(test)]
mod tests;
mod thread;
mod value;
mod watch;

use std::cell::RefCell;
use std::ffi::CStr;
use std::ptr::NonNull;

pub use call_site::CallSite;
pub use ffi::{Source, Stop};
pub use fields::{Field, FieldNames, IntoField};
pub use heap::{Bytecode, Heap, Pin, Pins};
pub use look::{Call, Inside, Refusal, is_evaluating};
pub use site::Sites;
#[cfg(test)]
pub use stack::Failure;
pub use stack::{Frame, Role, Stack};
pub use value::{Cell, Closure, Code, Family, Str, Table, Thread, Value};
pub use watch::{Event, Sort};

/// C counts work in fractions of an instruction.
pub const STEPS_PER_INSTRUCTION: i64 = 16;

/// What one run may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub instructions: u64,
    pub cpu_seconds: f64,
    pub memory_bytes: usize,
}

/// How a run went.
pub struct Usage {
    pub instructions: u64,
    pub cpu_seconds: f64,
    pub stop: Option<Stop>,
    /// The `file:line` of a stop or an uncaught error; empty if there was none, or no script was running.
    pub position: String,
    pub traceback: String,
}

/// What a function has used, going by samples.
pub struct Spender {
    /// As `Code::stamp` gives it.
    pub stamp: Option<(Source, u64)>,
    pub amount: u64,
}

/// One Lua state, with the standard libraries that a script may have.
pub struct State {
    sandbox: NonNull<ffi::Sandbox>,
    lua: NonNull<mlua::Lua>,
    /// The lifetime is a placeholder: Lua keeps these alive until the state closes.
    pins: RefCell<Vec<Value<'static>>>,
    is_running: std::cell::Cell<bool>,
}

impl State {
    pub fn open() -> State {
        // SAFETY: the Lua state is new and valid, and mlua keeps the handle that it returns until that state closes.
        unsafe {
            let sandbox = NonNull::new(ffi::rd_open()).expect("the system has memory for a Lua state");
            let lua = mlua::Lua::get_or_init_from_ptr(ffi::rd_state(sandbox));
            State { sandbox, lua: NonNull::from(lua), pins: RefCell::default(), is_running: false.into() }
        }
    }

    /// If a clone of the handle outlives this state, the process is aborted.
    pub fn lua(&self) -> &mlua::Lua {
        // SAFETY: it lives until `drop`.
        unsafe { self.lua.as_ref() }
    }

    /// The tick that the script is at. Each call in a coroutine is dated by it.
    pub fn tick(&self) -> &std::cell::Cell<u32> {
        // SAFETY: it is part of the sandbox, and a `Cell` has the layout of its contents.
        unsafe { &*ffi::rd_tick(self.sandbox).cast() }
    }

    /// Lends the heap. Nothing is collected meanwhile, even on request, and the lifetime keeps each value to this one loan.
    pub fn inspect<R>(&self, work: impl for<'h> FnOnce(Heap<'h>) -> R) -> R {
        // SAFETY: the sandbox is open, and the two calls are paired even if `work` panics.
        unsafe { ffi::rd_inspect(self.sandbox) };
        let _resume = Finally(|| unsafe { ffi::rd_resume(self.sandbox) });
        work(Heap::new(self))
    }

    /// Does `work` under limits. Runs of one state do not nest.
    pub fn run<R>(&self, allowance: Allowance, work: impl FnOnce() -> R) -> (R, Usage) {
        assert!(!self.is_running.replace(true), "a script is not run from inside itself");
        let fuel = steps(allowance.instructions);
        // SAFETY: as in `inspect`.
        let meter = unsafe { ffi::rd_begin(self.sandbox, fuel, allowance.cpu_seconds, allowance.memory_bytes) };
        let end = Finally(|| unsafe { ffi::rd_end(self.sandbox) });
        let result = work();
        drop(end);
        self.is_running.set(false);

        // SAFETY: the meter is part of the sandbox, and nothing writes to it between runs.
        let meter = unsafe { &*meter };
        let usage = Usage {
            instructions: (fuel.saturating_sub(meter.fuel) / STEPS_PER_INSTRUCTION) as u64,
            cpu_seconds: allowance.cpu_seconds - meter.seconds,
            stop: Stop::from_repr(meter.stop),
            position: text(&meter.position),
            traceback: text(&meter.traceback),
        };
        (result, usage)
    }

    /// The functions that have allocated its memory, or else those that have spent its steps in this tick.
    pub fn spenders(&self, of_memory: bool) -> Vec<Spender> {
        // SAFETY: the tally is part of the sandbox, and nothing runs while it is read.
        let tally = unsafe { &*ffi::rd_tally(self.sandbox, of_memory.into()) };
        let stamp = |code: ffi::Tag| Source::from_repr(code.label as i32).map(|source| (source, code.birth));
        tally.spenders[..tally.count].iter().map(|it| Spender { stamp: stamp(it.code), amount: it.amount }).collect()
    }

    pub fn end_tick(&self) {
        // SAFETY: as above.
        unsafe { (*ffi::rd_tally(self.sandbox, 0)).count = 0 }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let handle = self.lua().weak();
        // SAFETY: every loan has ended, and the values that mlua gave out hold its state weakly.
        unsafe { ffi::rd_close(self.sandbox) }
        // Closing drops mlua's own handle, so any other is a clone that now points at freed memory. A panic could be caught.
        if handle.try_upgrade().is_some() {
            eprintln!("a handle to a Lua state has outlived it");
            std::process::abort();
        }
    }
}

/// Pays from the budget of the script that this thread is running, and says whether it may go on.
pub fn spend(instructions: u64) -> bool {
    // SAFETY: it raises no error, and does nothing outside a run.
    unsafe { ffi::rd_spend(steps(instructions)) != 0 }
}

/// The script that this thread is running is not to be charged the last stretch of time, which was not its own.
pub fn restart_clock() {
    ffi::rd_restart_clock();
}

fn steps(instructions: u64) -> i64 {
    instructions.min(1 << 48) as i64 * STEPS_PER_INSTRUCTION
}

fn text(buffer: &[u8]) -> String {
    String::from_utf8_lossy(CStr::from_bytes_until_nul(buffer).map_or(buffer, CStr::to_bytes)).into_owned()
}

struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}
