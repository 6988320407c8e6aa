//! Tells a script that has passed a limit which functions spent it.

use std::cmp::Reverse;

use super::native::Stop;
use super::prelude::bindings::Shared;
use super::state::{Context, Reader};

const MOST_NAMED: usize = 5;

/// Lines to follow the traceback, or nothing if no sample fell in the script's own code.
pub fn blame(shared: &Shared, stop: Stop) -> String {
    let what = match stop {
        Stop::Instructions | Stop::Clock => "instructions in this tick",
        Stop::Memory => "memory allocated",
        Stop::Panic => return String::new(),
    };
    let mut spenders = shared.state.spenders(stop == Stop::Memory);
    spenders.sort_by_key(|spender| Reverse(spender.amount));
    let total: u128 = spenders.iter().map(|spender| u128::from(spender.amount)).sum();
    let name = |context: Context| {
        let (mut reader, mut lines) = (Reader::new(context), String::new());
        for spender in spenders.iter().take(MOST_NAMED) {
            let Some(percent @ 1..) = (100 * u128::from(spender.amount) + total / 2).checked_div(total) else { break };
            let code = spender.stamp.and_then(|stamp| context.chunks.stamped(context.heap, stamp));
            let function = code.map_or("code from `load`".into(), |code| reader.function(code).to_string());
            lines += &format!("\n\t{percent}% in {function}");
        }
        lines
    };
    let lines = shared.state.inspect(|heap| shared.with_context(heap, name));
    if lines.is_empty() { lines } else { format!("\n{what}, by sampling:{lines}") }
}
