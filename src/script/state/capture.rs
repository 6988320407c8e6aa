//! Writes a saved state: the changes to named things, and the objects made in play that those reach.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use serde_bytes::ByteBuf;

use super::baseline::{Baseline, NodeId};
use super::changes::{Difference, changes};
use super::saved::{Change, Function, Name, NameId, Nesting, Object, Origin, Saved, ScriptState, StringId};
use crate::script::chunks::Chunks;
use crate::script::native::{Cell, Closure, Code, Heap, Str, Table, Value};

pub fn capture(heap: Heap, baseline: &Baseline, chunks: &Chunks, tick: u32) -> ScriptState {
    let changes = changes(heap, baseline);
    let made = made_in_play(heap, baseline, changes.iter().flat_map(|(_, difference)| difference.values()).collect());
    let mut writer = Writer {
        heap,
        baseline,
        chunks,
        state: ScriptState { tick, random: heap.random().get(), labels: heap.labels().get(), ..ScriptState::default() },
        objects: made.iter().copied().zip(0..).collect(),
        cells: FxHashMap::default(),
        functions: FxHashMap::default(),
        loaded_functions: FxHashMap::default(),
        names: FxHashMap::default(),
        strings_by_handle: FxHashMap::default(),
        strings: FxHashMap::default(),
        entries: Vec::new(),
    };
    writer.state.changes = changes.iter().map(|(node, difference)| writer.change(*node, difference)).collect();
    writer.state.objects = made.iter().map(|&object| writer.object(object)).collect();
    writer.state
}

/// The tables and closures without a name that `pending` reaches, oldest first. Only that order is saved, never the
/// numbers behind it.
fn made_in_play<'h>(heap: Heap<'h>, baseline: &Baseline, mut pending: Vec<Value<'h>>) -> Vec<Value<'h>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut made = Vec::new();
    while let Some(value) = pending.pop() {
        let Some(address) = value.address() else { continue };
        if baseline.find(value).is_some() || !seen.insert(address) {
            continue;
        }
        match value {
            Value::Table(table) => {
                heap.entries(table, &mut pending);
                pending.push(table.metatable());
            }
            Value::Closure(closure) if closure.code().stamp().is_some() => {
                pending.extend(closure.cells().iter().map(|&cell| Value::Cell(cell)));
            }
            Value::Cell(cell) => {
                pending.push(cell.value());
                continue;
            }
            _ => continue,
        }
        made.push((heap.birth(value), value));
    }
    made.sort_unstable_by_key(|&(birth, _)| birth);
    made.into_iter().map(|(_, object)| object).collect()
}

/// Everything is numbered in order of first use, so that no address shows in the result.
struct Writer<'a, 'h> {
    heap: Heap<'h>,
    baseline: &'a Baseline,
    chunks: &'a Chunks,
    state: ScriptState,
    objects: FxHashMap<Value<'h>, u32>,
    cells: FxHashMap<Cell<'h>, u32>,
    functions: FxHashMap<Code<'h>, u32>,
    /// A text that was loaded twice has two sets of code in a live VM, and one in a restored VM.
    loaded_functions: FxHashMap<(StringId, StringId, u32), u32>,
    names: FxHashMap<NodeId, NameId>,
    strings_by_handle: FxHashMap<Str<'h>, StringId>,
    strings: FxHashMap<Cow<'h, [u8]>, StringId>,
    entries: Vec<Value<'h>>,
}

impl<'h> Writer<'_, 'h> {
    fn change(&mut self, node: NodeId, difference: &Difference<'h>) -> Change {
        Change {
            name: self.name(node),
            baseline: self.baseline.fingerprint_of_change(self.heap, node, &difference.fields),
            fields: difference.fields.iter().map(|&value| self.value(value)).collect(),
            metatable: difference.metatable.map(|metatable| [self.value(metatable)]),
            content: difference.content.map(|content| [self.value(content)]),
            label: difference.label.unwrap_or(0),
        }
    }

    fn object(&mut self, object: Value<'h>) -> Object {
        match object {
            Value::Table(table) => self.table(table),
            Value::Closure(closure) => self.closure(closure),
            _ => unreachable!("play makes only tables and closures"),
        }
    }

    fn table(&mut self, table: Table<'h>) -> Object {
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        self.heap.entries(table, &mut entries);
        let in_sequence = entries.iter().step_by(2).zip(1..).take_while(|&(&key, i)| key == Value::Int(i)).count();
        let (items, fields) = entries.split_at(2 * in_sequence);
        let object = Object::Table {
            items: items.iter().skip(1).step_by(2).map(|&item| self.value(item)).collect(),
            fields: fields.iter().map(|&value| self.value(value)).collect(),
            metatable: table.metatable().table().map(|metatable| self.value(Value::Table(metatable))),
            label: self.heap.label(Value::Table(table)),
        };
        self.entries = entries;
        object
    }

    fn closure(&mut self, closure: Closure<'h>) -> Object {
        Object::Closure {
            function: self.function(closure.code()),
            cells: closure.cells().iter().map(|&cell| self.cell(cell)).collect(),
            label: self.heap.label(Value::Closure(closure)),
        }
    }

    fn cell(&mut self, cell: Cell<'h>) -> Saved {
        if let Some(node) = self.baseline.find(Value::Cell(cell)) {
            return Saved::Named(self.name(node));
        }
        let next = self.state.cells.len() as u32;
        let index = *self.cells.entry(cell).or_insert(next);
        if index == next {
            let value = self.value(cell.value());
            self.state.cells.push(value);
        }
        Saved::Made(index)
    }

    fn value(&mut self, value: Value<'h>) -> Saved {
        match value {
            Value::Nil => Saved::Nil,
            Value::False | Value::True => Saved::Bool(value == Value::True),
            Value::Int(number) => Saved::Int(number),
            Value::Float(bits) => Saved::Float(bits),
            Value::Str(string) => Saved::Str(self.string(string)),
            _ => match self.baseline.find(value) {
                Some(node) => Saved::Named(self.name(node)),
                // Only the game's API could make anything else, and it promises not to.
                None => self.objects.get(&value).map_or(Saved::Nil, |&index| Saved::Made(index)),
            },
        }
    }

    fn string(&mut self, string: Str<'h>) -> StringId {
        if let Some(&id) = self.strings_by_handle.get(&string) {
            return id;
        }
        let id = self.bytes(string.bytes().into());
        self.strings_by_handle.insert(string, id);
        id
    }

    fn bytes(&mut self, bytes: Cow<'h, [u8]>) -> StringId {
        match self.strings.entry(bytes) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.state.strings.push(ByteBuf::from(new.key().to_vec()));
                *new.insert(self.state.strings.len() as StringId - 1)
            }
        }
    }

    /// A name is its parent's name and one step, so a deep path costs its depth only once.
    fn name(&mut self, node: NodeId) -> NameId {
        let baseline = self.baseline;
        let unnamed: Vec<NodeId> = baseline.path(node).take_while(|node| !self.names.contains_key(node)).collect();
        for &node in unnamed.iter().rev() {
            let step = baseline.step(self.heap, node);
            let name = Name {
                parent: baseline.nodes()[node].parent.map(|parent| self.names[&parent]),
                step: step.map(|value| self.value(value)),
                fingerprint: step.is_position().then(|| baseline.fingerprint(self.heap, node)),
            };
            self.names.insert(node, self.state.names.len() as NameId);
            self.state.names.push(name);
        }
        self.names[&node]
    }

    fn function(&mut self, code: Code<'h>) -> u32 {
        if let Some(&index) = self.functions.get(&code) {
            return index;
        }
        let origin = self.origin(code);
        let next = self.state.functions.len() as u32;
        let index = match origin {
            Origin::Loaded { chunk_name, text, index } => {
                *self.loaded_functions.entry((chunk_name, text, index)).or_insert(next)
            }
            Origin::File { .. } => next,
        };
        if index == next {
            let upvalues = code.upvalues().map(|upvalue| self.string(upvalue.name)).collect();
            self.state.functions.push(Function { origin, upvalues });
        }
        self.functions.insert(code, index);
        index
    }

    fn origin(&mut self, code: Code<'h>) -> Origin {
        let (heap, chunks) = (self.heap, self.chunks);
        let Some(place) = chunks.place(code) else {
            let ((chunk_name, text), (_, index)) =
                code.loaded_from().zip(code.stamp()).expect("code is from a file or a text");
            return Origin::Loaded {
                chunk_name: self.string(chunk_name),
                text: self.string(text),
                index: index as u32,
            };
        };
        let (mut outer, mut nesting) = (code, Vec::new());
        while self.baseline.closure_of(outer).is_none()
            && let Some((parent, index)) = chunks.place(outer).and_then(|place| place.parent(heap))
        {
            nesting.push(Nesting { index: index as u32, siblings: parent.children().len() as u32, hash: outer.hash() });
            outer = parent;
        }
        nesting.reverse();
        Origin::File {
            path: self.bytes(place.file.path.as_bytes().to_vec().into()),
            within: self.baseline.closure_of(outer).map(|node| self.name(node)),
            nesting,
            hash: code.hash(),
        }
    }
}
