//! What an author should hear of a coroutine that an edit has been laid under.

use super::baseline::Baseline;
use super::edit::Edit;
use super::old_code::{file_of, former_file};
use crate::script::chunks::Chunks;
use crate::script::native::{Closure, Frame, Heap, Stack, Value};
use crate::sim::time::clock;

/// The compiler's name for what a `for` keeps.
const LOOP_STATE: &[u8] = b"(for state)";

pub fn notes<'h>(
    heap: Heap<'h>,
    (baseline, chunks): (&Baseline, &Chunks),
    edit: &Edit,
    stack: &Stack<Value<'h>>,
) -> Vec<String> {
    let mut notes = Vec::new();
    for frame in stack.frames() {
        let Value::Closure(closure) = frame.function else { continue };
        let (code, tick) = (closure.code(), frame.entered);
        let place = || format!("{}:{}", file_of(chunks, code), code.line_at(frame.pc as usize).unwrap_or_default());
        if former_file(code).is_some() {
            notes.push(format!(
                "{}: a coroutine waits here in a function that the edit changed or displaced, so this call, entered at {} \
                (t{tick}), finishes in the old code",
                place(),
                clock(tick)
            ));
        }
        if edit.relisted.is_empty() {
            continue;
        }
        for node in looped_over(frame, closure).filter_map(|value| baseline.find(value)) {
            let list = baseline.show(heap, node);
            if edit.relisted.contains(&list) {
                let what = "whose items the edit added to, removed or moved; it goes on by position";
                notes.push(format!("{}: a coroutine waits here in a loop beside {list}, {what}", place()));
            }
        }
    }
    notes
}

/// All that a frame has at hand, if it is in a `for`.
fn looped_over<'h>(frame: &Frame<Value<'h>>, closure: Closure<'h>) -> impl Iterator<Item = Value<'h>> {
    let is_in_loop = closure.code().locals_at(frame.pc as usize).any(|local| local.name.bytes() == LOOP_STATE);
    let at_hand = frame.registers.iter().copied().chain(closure.cells().iter().map(|&cell| Value::Cell(cell)));
    at_hand.filter(move |_| is_in_loop).map(|value| if let Value::Cell(cell) = value { cell.value() } else { value })
}
