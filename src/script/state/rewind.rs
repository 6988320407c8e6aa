//! Undoes all that play has done to a heap, which is far quicker than running the top level in a new one.

use super::baseline::Baseline;
use super::changes::changes;
use crate::script::native::{Heap, Sites, Value};

/// What play made is then garbage, since it could only be reached through a change.
pub fn rewind(heap: Heap, baseline: &Baseline) {
    let mut sites = Sites::default();
    for (id, difference) in changes(heap, baseline) {
        let node = &baseline.nodes()[id];
        let (object, before) = (heap.pinned(node.object), heap.all_pinned(node.contents));
        heap.set_label(object, node.label);
        match (object, before.split_last()) {
            (Value::Table(table), Some((metatable, entries))) => {
                for &key in difference.fields.iter().step_by(2) {
                    heap.set(table, key, Value::Nil);
                }
                for &[key, value] in entries.as_chunks().0 {
                    heap.set(table, key, value);
                }
                heap.set_metatable(table, metatable.table());
            }
            (Value::Cell(cell), Some((&content, _))) => heap.set_cell(cell, content),
            (Value::Thread(thread), _) => {
                if let Some(stack) = &node.stack {
                    // It fits, unless a forged state has put one of its variables in another coroutine.
                    _ = heap.set_stack(thread, &stack.map(|pin, _| heap.pinned(pin)), &mut sites);
                }
            }
            _ => {}
        }
    }
}
