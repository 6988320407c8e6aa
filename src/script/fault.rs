//! Why a script cannot go on, in words for its author.

use super::Prelude;
use super::limits::{CALLBACK_INSTRUCTIONS, CPU_SECONDS_PER_TICK, MEMORY_BYTES, TICK_INSTRUCTIONS};
use super::native::{Allowance, Stop, Usage};

const MAX_MESSAGE_CHARS: usize = 1_000;
const LONG_MESSAGE_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    /// One line: `file:line: what`.
    pub message: String,
    pub traceback: String,
    /// Whether every playback meets it at the same point. A stop for memory or time is not, and needs an anchor.
    pub repeatable: bool,
    /// What the top level had logged, if that is what failed: there is no VM left to take it from.
    pub log: Vec<String>,
}

impl Fault {
    pub(super) fn new(message: &str) -> Fault {
        let line = message.trim_end().chars().take(MAX_MESSAGE_CHARS).map(|c| if c.is_control() { ' ' } else { c });
        Fault { message: line.collect(), traceback: String::new(), repeatable: true, log: Vec::new() }
    }

    /// An error that the script did not catch. Where it names no line of the script, the line that raised it is added.
    pub(super) fn error(mut message: &str, usage: Usage, main: &str) -> Fault {
        // Each `coroutine.wrap` that passes an error on puts a position before it, and the cause must not be cut off.
        while message.len() > LONG_MESSAGE_BYTES
            && usage.traceback.contains("in a coroutine")
            && let Some(inner) = without_position(message).filter(|inner| without_position(inner).is_some())
        {
            message = inner;
        }
        let in_prelude = Prelude::begins(message);
        let message = match without_position(message) {
            Some(_) if !in_prelude => message.to_owned(),
            bare => format!("{}: {}", position(&usage, main), bare.unwrap_or(message)),
        };
        Fault { traceback: usage.traceback, ..Fault::new(&message) }
    }

    pub(super) fn stop(stop: Stop, usage: Usage, allowance: Allowance, main: &str) -> Fault {
        let too_long = "look for an endless loop, or spread the work over several ticks";
        let what = match stop {
            Stop::Instructions if allowance.instructions < CALLBACK_INSTRUCTIONS => {
                format!(
                    "over the limit of {} million instructions in one tick; {too_long}",
                    TICK_INSTRUCTIONS / 1_000_000
                )
            }
            Stop::Instructions => format!(
                "over the limit of {} million instructions in one callback; {too_long}",
                CALLBACK_INSTRUCTIONS / 1_000_000
            ),
            Stop::Memory => format!(
                "over the memory limit of {} MB; look for a table or string that only grows",
                MEMORY_BYTES >> 20
            ),
            Stop::Clock => format!("over the time limit of {CPU_SECONDS_PER_TICK} s in one tick; {too_long}"),
            Stop::Panic => "the game failed in this call, which is a bug in Redoubt; please report it".to_owned(),
        };
        let message = format!("{}: stopped: {what}", position(&usage, main));
        Fault { traceback: usage.traceback, repeatable: stop == Stop::Instructions, ..Fault::new(&message) }
    }
}

fn position<'a>(usage: &'a Usage, main: &'a str) -> &'a str {
    if usage.position.is_empty() { main } else { &usage.position }
}

/// What follows a leading `file:line: `, if there is one.
fn without_position(message: &str) -> Option<&str> {
    message.match_indices(": ").take(4).find_map(|(end, _)| {
        let (file, line) = message[..end].rsplit_once(':')?;
        let is_file = file.ends_with(".lua") || file.ends_with(']') || !file.contains(' ');
        (is_file && line.parse::<u32>().is_ok()).then(|| &message[end + 2..])
    })
}
