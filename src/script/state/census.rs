//! Finds the objects that a saved state must hold: those made in play that its changes reach.

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::{Baseline, NodeId};
use super::changes::Difference;
use super::old_code::Leftovers;
use crate::script::native::{Heap, Sites, Stack, Thread, Value};

pub struct Census<'h> {
    /// Oldest first. Only that order is saved, never the numbers behind it.
    pub made: Vec<Value<'h>>,
    /// Of those that are coroutines.
    pub stacks: FxHashMap<Thread<'h>, Stack<Value<'h>>>,
}

impl<'h> Census<'h> {
    pub fn take(
        heap: Heap<'h>,
        baseline: &Baseline,
        changes: &[(NodeId, Difference<'h>)],
        old: &Leftovers<'h>,
    ) -> Self {
        let mut pending = Vec::new();
        for (_, difference) in changes {
            pending.extend(difference.values());
            if let Some(stack) = &difference.stack {
                old.add_held(stack, &mut pending);
            }
        }
        let (mut seen, mut sites) = (FxHashSet::default(), Sites::default());
        let (mut made, mut stacks) = (Vec::new(), FxHashMap::default());
        while let Some(value) = pending.pop() {
            let Some(address) = value.address() else { continue };
            if old.name_of(baseline, value).is_some() || !seen.insert(address) {
                continue;
            }
            if let Value::Thread(thread) = value {
                let Some(stack) = heap.stack(thread, &mut sites) else { continue };
                old.add_held(&stack, &mut pending);
                stacks.insert(thread, stack);
            } else if !add_contents(heap, value, &mut pending) || matches!(value, Value::Cell(_)) {
                continue;
            }
            made.push((heap.birth(value), value));
        }
        made.sort_unstable_by_key(|&(birth, _)| birth);
        Self { made: made.into_iter().map(|(_, object)| object).collect(), stacks }
    }
}

/// Appends what a table, function or cell holds. False if it is not of a sort that play can make.
pub fn add_contents<'h>(heap: Heap<'h>, object: Value<'h>, out: &mut Vec<Value<'h>>) -> bool {
    match (object, heap.wrapped(object)) {
        (Value::Table(table), _) => {
            heap.unsorted_entries(table, out);
            out.push(table.metatable());
        }
        (Value::Closure(closure), _) if closure.code().stamp().is_some() => {
            out.extend(closure.cells().iter().map(|&cell| Value::Cell(cell)));
        }
        (Value::Cell(cell), _) => out.push(cell.value()),
        (_, Some(thread)) => out.push(Value::Thread(thread)),
        _ => return false,
    }
    true
}
