//! Lua that runs outside a battle, as a test does, with its work charged as a script's is.

use mlua::{Lua, Table};

use super::native::{Allowance, State, Stop};

/// It has `coroutine`, `string`, `table`, `math` and `utf8`, and nothing that reaches files or loads code.
pub struct Metered {
    state: State,
    allowance: Allowance,
}

/// A run that passed a limit. No `pcall` can catch that.
pub struct Overrun {
    /// Otherwise it is the limit on instructions.
    pub is_memory: bool,
    /// Each Lua function that was running, innermost first, as its chunk's name and its line.
    pub frames: Vec<(String, u32)>,
}

impl Metered {
    /// The limits are for each run. There is none on time, since a run may wait for whole battles.
    pub fn new(instructions: u64, memory_bytes: usize) -> Self {
        let state = State::open();
        let native = state.lua().named_registry_value::<Table>("redoubt.native");
        let library = native.and_then(|native| native.get::<Table>("coroutine"));
        library.and_then(|library| state.lua().globals().set("coroutine", library)).expect("every state has it");
        Self { state, allowance: Allowance { instructions, cpu_seconds: f64::INFINITY, memory_bytes } }
    }

    pub fn lua(&self) -> &Lua {
        self.state.lua()
    }

    pub fn run<R>(&self, work: impl FnOnce() -> R) -> Result<R, Overrun> {
        let (result, usage) = self.state.run(self.allowance, work);
        let Some(stop) = usage.stop else { return Ok(result) };
        let frame = |line: &str| {
            let (chunk, line) = line.trim_start().split_once(": in ")?.0.rsplit_once(':')?;
            Some((chunk.to_owned(), line.parse().ok()?))
        };
        Err(Overrun { is_memory: stop == Stop::Memory, frames: usage.traceback.lines().filter_map(frame).collect() })
    }
}

/// Within a run, does work in other Lua states, such as a battle's. Lua's library charges whichever state
/// is running on this thread, so meanwhile that is one with no limits.
pub fn unmetered<R>(work: impl FnOnce() -> R) -> R {
    thread_local!(static FREE: Metered = Metered::new(u64::MAX, usize::MAX / 4));
    FREE.with(|free| free.state.run(free.allowance, work).0)
}
