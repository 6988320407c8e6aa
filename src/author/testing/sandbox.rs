//! The Lua that a test runs in: its limits, and its errors worded with the test's own line.

use mlua::chunk::ChunkMode;
use mlua::{Error, Function, Lua, Value};

use super::Suite;
use crate::script::{Metered, Overrun};

pub(super) const PRELUDE: &str = "[test]";
const MEMORY_BYTES: usize = 256 << 20;
const INSTRUCTIONS: u64 = 500_000_000;

pub(super) fn open() -> Metered {
    Metered::new(INSTRUCTIONS, MEMORY_BYTES)
}

/// Source text only. Lua cuts a long path short in its messages, so the path is put back whole.
pub(super) fn compile(lua: &Lua, path: &str, source: &[u8]) -> mlua::Result<Function> {
    let chunk = lua.load(source).set_name(format!("={path}")).set_mode(ChunkMode::Text).into_function();
    chunk.map_err(|error| match error {
        Error::SyntaxError { message, .. } => Error::runtime(format!("{path}:{}", without_position(&message, true))),
        other => other,
    })
}

/// Runs a function under the limits. Its error is worded with the innermost line of the test's own code.
pub(super) fn call(metered: &Metered, suite: &Suite, function: Function) -> Result<(), String> {
    metered.run(|| attempt(metered.lua(), suite, function)).unwrap_or_else(|overrun| Err(word_overrun(&overrun, suite)))
}

fn word_overrun(overrun: &Overrun, suite: &Suite) -> String {
    let (file, own) = (suite.show(), overrun.frames.iter().find(|(chunk, _)| chunk != PRELUDE));
    let place = match own {
        // Lua cuts a long path short.
        Some((chunk, line)) if file.starts_with(chunk) => format!("{file}:{line}"),
        Some((chunk, line)) => format!("{chunk}:{line}"),
        None => file,
    };
    if overrun.is_memory {
        format!(
            "{place}: over the memory limit of {} MB; look for a table or string that only grows",
            MEMORY_BYTES >> 20
        )
    } else {
        format!(
            "{place}: over the limit of {} million instructions; look for an endless loop",
            INSTRUCTIONS / 1_000_000
        )
    }
}

fn attempt(lua: &Lua, suite: &Suite, function: Function) -> Result<(), String> {
    let locate = |lua: &Lua, error: Value| {
        let place = |frame: &mlua::debug::Debug| {
            let source = frame.source().source?.strip_prefix('=')?.to_owned();
            let is_own = source != PRELUDE && source.ends_with(".lua");
            frame.current_line().filter(|_| is_own).map(|line| format!("{source}:{line}"))
        };
        let mut frames = (0..).map_while(|level| lua.inspect_stack(level, place));
        let what = match &error {
            Value::Error(error) => word(error),
            other => without_position(&other.to_string()?, false).to_owned(),
        };
        Ok(frames.find_map(|place| place).map_or_else(|| what.clone(), |place| format!("{place}: {what}")))
    };
    let xpcall = lua.globals().get::<Function>("xpcall");
    match xpcall.and_then(|xpcall| xpcall.call::<(bool, Value)>((function, lua.create_function(locate)?))) {
        Ok((true, _)) => Ok(()),
        Ok((false, message)) => Err(message.to_string().unwrap_or_default()),
        Err(error) => Err(format!("{}: {}", suite.show(), word(&error))),
    }
}

/// What follows a leading `file:line: `, or with `keep_line`, what follows `file:`.
fn without_position(message: &str, keep_line: bool) -> &str {
    let after = |(colon, _): (usize, &str)| {
        let (line, rest) = message[colon + 1..].split_once(": ")?;
        line.parse::<u32>().ok().map(|_| if keep_line { &message[colon + 1..] } else { rest })
    };
    message.match_indices(':').take(2).find_map(after).unwrap_or(message)
}

pub(super) fn word(error: &Error) -> String {
    match error {
        Error::CallbackError { cause, .. } => word(cause),
        Error::ExternalError(error) => error.to_string(),
        other => crate::script::word(other, "?"),
    }
}
