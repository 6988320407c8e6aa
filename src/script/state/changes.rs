//! Finds what play has done to the things that the top level made.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::baseline::{Baseline, NodeId};
use crate::script::native::{Heap, Pin, Sites, Stack, Str, Value};

/// Comparing strings longer than this is worth remembering.
const LONG_STRING_BYTES: usize = 256;

#[derive(Default)]
pub struct Difference<'h> {
    /// Keys and their new values by turns, in order. A key that was removed has the value nil.
    pub fields: Vec<Value<'h>>,
    pub metatable: Option<Value<'h>>,
    /// Of a cell.
    pub content: Option<Value<'h>>,
    /// Of a coroutine, the whole.
    pub stack: Option<Stack<Value<'h>>>,
    pub label: Option<u64>,
}

impl<'h> Difference<'h> {
    fn is_empty(&self) -> bool {
        let Self { fields, metatable, content, stack, label } = self;
        fields.is_empty() && metatable.is_none() && content.is_none() && stack.is_none() && label.is_none()
    }

    /// Without those of the stack.
    pub fn values(&self) -> impl Iterator<Item = Value<'h>> {
        self.fields.iter().copied().chain(self.metatable).chain(self.content)
    }
}

pub fn changes<'h>(heap: Heap<'h>, baseline: &Baseline) -> Vec<(NodeId, Difference<'h>)> {
    let mut comparer = Comparer { heap, long_strings: FxHashMap::default() };
    let (mut entries, mut sites) = (Vec::new(), Sites::default());
    let mut changes = Vec::new();
    for (id, node) in baseline.nodes().iter().enumerate() {
        let (object, before) = (heap.pinned(node.object), heap.all_pinned(node.contents));
        // Most nodes are cells, which have no label.
        let label =
            (!matches!(object, Value::Cell(_))).then(|| heap.label(object)).filter(|&label| label != node.label);
        let mut difference = Difference { label, ..Difference::default() };
        match (object, before.split_last()) {
            (Value::Table(table), Some((&old_metatable, old_entries))) => {
                if !heap.holds_only(table, old_entries.as_chunks().0) {
                    entries.clear();
                    heap.entries(table, &mut entries);
                    difference.fields = comparer.changed_fields(old_entries.as_chunks().0, entries.as_chunks().0);
                }
                difference.metatable = Some(table.metatable()).filter(|&metatable| metatable != old_metatable);
            }
            (Value::Cell(cell), Some((&old, _))) => {
                difference.content = Some(cell.value()).filter(|&value| !comparer.is_same(value, old));
            }
            (Value::Thread(thread), _) => {
                let both = node.stack.as_ref().zip(heap.stack(thread, &mut sites));
                difference.stack = both.filter(|(old, new)| !comparer.is_same_stack(old, new)).map(|(_, new)| new);
            }
            _ => {}
        }
        if !difference.is_empty() {
            changes.push((id, difference));
        }
    }
    changes
}

struct Comparer<'h> {
    heap: Heap<'h>,
    long_strings: FxHashMap<(Str<'h>, Str<'h>), Ordering>,
}

impl<'h> Comparer<'h> {
    fn order(&mut self, a: Value<'h>, b: Value<'h>) -> Ordering {
        match (a, b) {
            _ if a == b => Ordering::Equal,
            (Value::Str(left), Value::Str(right)) if left.bytes().len() > LONG_STRING_BYTES => {
                *self.long_strings.entry((left, right)).or_insert_with(|| self.heap.compare(a, b))
            }
            _ => self.heap.compare(a, b),
        }
    }

    fn is_same(&mut self, a: Value<'h>, b: Value<'h>) -> bool {
        a == b || matches!((a, b), (Value::Str(_), Value::Str(_))) && self.order(a, b).is_eq()
    }

    fn is_same_stack(&mut self, old: &Stack<Pin>, new: &Stack<Value<'h>>) -> bool {
        let heap = self.heap;
        let mut pairs = old.values().chain(old.note()).zip(new.values().chain(new.note()));
        old.map(|_, _| ()) == new.map(|_, _| ()) && pairs.all(|(old, new)| self.is_same(heap.pinned(old), new))
    }

    /// Merges two sorted lists of entries.
    fn changed_fields(&mut self, mut old: &[[Value<'h>; 2]], mut new: &[[Value<'h>; 2]]) -> Vec<Value<'h>> {
        let mut fields = Vec::new();
        loop {
            let order = match (old.first(), new.first()) {
                (None, None) => return fields,
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some(old), Some(new)) => self.order(old[0], new[0]),
            };
            match order {
                Ordering::Less => fields.extend([old[0][0], Value::Nil]),
                Ordering::Equal if self.is_same(old[0][1], new[0][1]) => {}
                Ordering::Equal | Ordering::Greater => fields.extend(new[0]),
            }
            old = &old[usize::from(order.is_le())..];
            new = &new[usize::from(order.is_ge())..];
        }
    }
}
