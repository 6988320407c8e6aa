//! Tells a script that has passed a limit which functions spent it.

use super::native::{Spender, Stop};
use super::state::{Context, Reader};

const MOST_NAMED: usize = 5;

/// Lines to follow the traceback, or nothing if no sample fell in the script's own code.
pub fn blame(context: Context, stop: Stop, mut spenders: Vec<Spender>) -> String {
    let (what, spent): (_, fn(&Spender) -> u64) = match stop {
        Stop::Instructions | Stop::Clock => ("instructions", |spender| spender.instructions),
        Stop::Memory => ("new memory", |spender| spender.bytes),
        Stop::Panic => return String::new(),
    };
    spenders.sort_by_key(|spender| std::cmp::Reverse(spent(spender)));
    let total: u64 = spenders.iter().map(spent).sum();
    let (mut reader, mut lines) = (Reader::new(context), String::new());
    for spender in spenders.iter().take(MOST_NAMED) {
        let Some(percent @ 1..) = (100 * spent(spender) + total / 2).checked_div(total) else { break };
        let code = spender.stamp.and_then(|stamp| context.chunks.stamped(context.heap, stamp));
        let function = code.map_or("code from `load`".into(), |code| reader.function(code).to_string());
        lines += &format!("\n\t{percent}% in {function}");
    }
    if lines.is_empty() { lines } else { format!("\nthis tick's {what}, by sampling:{lines}") }
}
