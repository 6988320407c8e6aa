//! Writes a saved state: the changes to named things, and the objects made in play that those reach.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use serde_bytes::ByteBuf;

use super::baseline::{Baseline, NodeId};
use super::census::Census;
use super::changes::{Difference, changes};
use super::old_code::{self, Leftovers, Outdated};
use super::saved::{Change, Function, Name, NameId, Nesting, Object, Origin, Saved, ScriptState, StringId};
use crate::script::chunks::Chunks;
use crate::script::native::{Cell, Closure, Code, Heap, Role, Stack, Str, Table, Value};

/// `outdated` is empty, unless the state is for edited code.
pub fn capture(heap: Heap, baseline: &Baseline, chunks: &Chunks, tick: u32, outdated: &mut Outdated) -> ScriptState {
    let mut changes = changes(heap, baseline);
    let mut old = Leftovers::default();
    let mut census = Census::take(heap, baseline, &changes, &old);
    if !outdated.codes.is_empty() {
        let stacks = changes.iter().filter_map(|(_, difference)| difference.stack.as_ref());
        old = Leftovers::find(heap, (baseline, chunks), outdated, stacks.chain(census.stacks.values()));
        let note =
            |(node, _)| format!("{} is gone, so only the old code has what play did to it", baseline.show(heap, node));
        outdated.notes = changes.extract_if(.., |&mut (node, _)| old.adopts(node)).map(note).collect();
        census = Census::take(heap, baseline, &changes, &old);
    }
    let mut writer = Writer {
        heap,
        baseline,
        chunks,
        state: ScriptState { tick, random: heap.random().get(), labels: heap.labels().get(), ..ScriptState::default() },
        objects: census.made.iter().copied().zip(0..).collect(),
        old: &old,
        copies: Vec::new(),
        cells: FxHashMap::default(),
        functions: FxHashMap::default(),
        loaded_functions: FxHashMap::default(),
        names: roomy(),
        strings_by_handle: roomy(),
        strings: roomy(),
        entries: Vec::new(),
    };
    writer.state.changes = changes.iter().map(|(node, difference)| writer.change(*node, difference)).collect();
    writer.state.objects = census.made.iter().map(|&object| writer.object(object, &census)).collect();
    for closure in std::mem::take(&mut writer.copies) {
        let object = writer.closure(closure, true, 0);
        writer.state.objects.push(object);
    }
    writer.state
}

/// With room for what an AI has, so that it need not grow.
fn roomy<K, V>() -> FxHashMap<K, V> {
    FxHashMap::with_capacity_and_hasher(220, Default::default())
}

/// Everything is numbered in order of first use, so that no address shows in the result.
struct Writer<'a, 'h> {
    heap: Heap<'h>,
    baseline: &'a Baseline,
    chunks: &'a Chunks,
    state: ScriptState,
    objects: FxHashMap<Value<'h>, u32>,
    old: &'a Leftovers<'h>,
    /// The functions of frames that finish in old code. Their copies follow the other objects.
    copies: Vec<Closure<'h>>,
    cells: FxHashMap<Cell<'h>, u32>,
    /// By code, and whether it is kept as old code.
    functions: FxHashMap<(Code<'h>, bool), u32>,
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
            stack: difference.stack.as_ref().map(|stack| self.stack(stack)),
            label: difference.label.unwrap_or(0),
        }
    }

    fn object(&mut self, object: Value<'h>, census: &Census<'h>) -> Object {
        let label = self.heap.label(object);
        match object {
            Value::Table(table) => self.table(table, label),
            Value::Closure(closure) => self.closure(closure, self.old.keeps_code(closure), label),
            Value::Thread(thread) => Object::Coroutine { stack: self.stack(&census.stacks[&thread]), label },
            _ => {
                let thread = self.heap.wrapped(object).expect("play makes nothing else");
                Object::Wrapper { coroutine: self.value(Value::Thread(thread)), label }
            }
        }
    }

    fn stack(&mut self, stack: &Stack<Value<'h>>) -> Stack<Saved> {
        let mut saved = stack.map(|value, role| match (value, role) {
            (Value::Cell(cell), _) => self.cell(cell),
            (Value::Closure(closure), Role::Function(hash)) if self.old.outdated(value, hash).is_some() => {
                self.copies.push(closure);
                Saved::Made((self.objects.len() + self.copies.len() - 1) as u32)
            }
            _ => self.value(value),
        });
        if let Stack::Suspended { frames, .. } = &mut saved {
            for (saved, frame) in frames.iter_mut().zip(stack.frames()) {
                saved.hash.take_if(|_| self.old.outdated(frame.function, frame.hash).is_some());
            }
        }
        saved
    }

    fn table(&mut self, table: Table<'h>, label: u64) -> Object {
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        self.heap.entries(table, &mut entries);
        let in_sequence =
            entries.as_chunks().0.iter().zip(1..).take_while(|&(&[key, _], i)| key == Value::Int(i)).count();
        let (items, fields) = entries.split_at(2 * in_sequence);
        let object = Object::Table {
            items: items.as_chunks().0.iter().map(|&[_, item]| self.value(item)).collect(),
            fields: fields.iter().map(|&value| self.value(value)).collect(),
            metatable: table.metatable().table().map(|metatable| self.value(Value::Table(metatable))),
            label,
        };
        self.entries = entries;
        object
    }

    fn closure(&mut self, closure: Closure<'h>, is_old: bool, label: u64) -> Object {
        Object::Closure {
            function: self.function(closure.code(), is_old),
            cells: closure.cells().iter().map(|&cell| self.cell(cell)).collect(),
            label,
        }
    }

    fn cell(&mut self, cell: Cell<'h>) -> Saved {
        if let Some(node) = self.old.name_of(self.baseline, Value::Cell(cell)) {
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

    #[inline]
    fn value(&mut self, value: Value<'h>) -> Saved {
        match value {
            Value::Nil => Saved::Nil,
            Value::False | Value::True => Saved::Bool(value == Value::True),
            Value::Int(number) => Saved::Int(number),
            Value::Float(bits) => Saved::Float(bits),
            Value::Str(string) => Saved::Str(self.string(string)),
            _ => match self.old.name_of(self.baseline, value) {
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

    fn function(&mut self, code: Code<'h>, is_old: bool) -> u32 {
        if let Some(&index) = self.functions.get(&(code, is_old)) {
            return index;
        }
        let origin = self.origin(code, is_old);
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
        self.functions.insert((code, is_old), index);
        index
    }

    fn origin(&mut self, code: Code<'h>, is_old: bool) -> Origin {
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
        if is_old {
            let chunk_name = self.bytes(format!("={}{}", place.file.path, old_code::MARK).into_bytes().into());
            return Origin::Loaded {
                chunk_name,
                text: self.bytes(place.file.text.to_vec().into()),
                index: place.index,
            };
        }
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
