//! Names every table, function, coroutine and variable that the top level made, by its shortest path, and remembers its contents.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hasher;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::paths;
use super::saved::Step;
use crate::script::chunks::Chunks;
use crate::script::native::{Code, Heap, Pin, Pins, Sites, Stack, Value};

/// A fingerprint is only a hint that something was edited, so it need not read all of a long string.
const FINGERPRINTED_BYTES: usize = 256;

pub type NodeId = usize;

/// Everything here stays alive, even if play drops it.
#[derive(Default)]
pub struct Baseline {
    nodes: Vec<Node>,
    by_address: FxHashMap<usize, NodeId>,
    roots: BTreeMap<String, NodeId>,
    /// The first closure of each code, by the code's address.
    closures: FxHashMap<usize, NodeId>,
}

pub struct Node {
    pub object: Pin,
    /// Of a table, its keys and values by turns, in order, and last its metatable. Of a cell, its value.
    /// Of a coroutine, the values in its stack.
    pub contents: Pins,
    pub stack: Option<Box<Stack<Pin>>>,
    pub label: u64,
    /// The node before it on its path, and the step from there.
    pub parent: Option<NodeId>,
    pub step: Step<Pin>,
}

impl Baseline {
    /// `engine_roots` is a table of what the prelude wants named.
    pub fn take<'h>(heap: Heap<'h>, chunks: &Chunks, engine_roots: Value<'h>) -> Baseline {
        let (mut baseline, sites) = (Baseline::default(), &mut Sites::default());
        let mut entries = Vec::new();
        heap.entries(engine_roots.table().expect("the prelude's roots are a table"), &mut entries);
        let mut roots = Vec::new();
        for &[name, object] in entries.as_chunks().0 {
            if let Value::Str(name) = name {
                roots.push((String::from_utf8_lossy(name.bytes()).into_owned(), baseline.add(heap, object, sites)));
            }
        }
        baseline.add_all_reachable(heap, sites);
        roots.extend(baseline.file_level_locals(heap, chunks));
        baseline.find_paths(heap, &roots);
        baseline.roots = roots.into_iter().collect();
        baseline
    }

    fn add<'h>(&mut self, heap: Heap<'h>, object: Value<'h>, sites: &mut Sites<'h>) -> NodeId {
        *self.by_address.entry(object.address().expect("only objects have names")).or_insert_with(|| {
            let (mut contents, mut stack) = (Vec::new(), None);
            match object {
                Value::Table(table) => {
                    heap.entries(table, &mut contents);
                    contents.push(table.metatable());
                }
                Value::Cell(cell) => contents.push(cell.value()),
                Value::Thread(thread) => stack = heap.stack(thread, sites),
                _ => contents.extend(heap.wrapped(object).map(Value::Thread)),
            }
            contents.extend(stack.iter().flat_map(Stack::values));
            let stack = stack.map(|stack| Box::new(stack.map(|value, _| heap.pin(value))));
            let (label, object, contents) = (heap.label(object), heap.pin(object), heap.pin_all(&contents));
            self.nodes.push(Node { object, contents, stack, label, parent: None, step: Step::Content });
            self.nodes.len() - 1
        })
    }

    fn add_all_reachable<'h>(&mut self, heap: Heap<'h>, sites: &mut Sites<'h>) {
        let mut edges = Vec::new();
        let mut next = 0;
        while next < self.nodes.len() {
            self.edges(heap, next, &mut edges);
            for (_, object) in edges.drain(..) {
                self.add(heap, object, sites);
            }
            next += 1;
        }
    }

    /// Appends the objects that a node held at the baseline.
    fn edges<'h>(&self, heap: Heap<'h>, node: NodeId, out: &mut Vec<(Step<Value<'h>>, Value<'h>)>) {
        let contents = heap.all_pinned(self.nodes[node].contents);
        let mut add = |step, to: Value<'h>| {
            if to.is_object() {
                out.push((step, to));
            }
        };
        match self.object(heap, node) {
            Value::Table(_) => {
                let (entries, metatable) = contents.as_chunks();
                let (plain, by_object) = entries.split_at(entries.partition_point(|[key, _]| !key.is_object()));
                for &[key, value] in plain {
                    add(Step::Field(key), value);
                }
                add(Step::Metatable, metatable[0]);
                for (index, &[key, value]) in (0..).zip(by_object) {
                    add(Step::Key(index), key);
                    add(Step::ValueOfKey(index), value);
                }
            }
            Value::Closure(closure) => {
                for (upvalue, &cell) in closure.code().upvalues().zip(closure.cells()) {
                    add(Step::Upvalue(Value::Str(upvalue.name)), Value::Cell(cell));
                }
            }
            Value::Cell(_) => add(Step::Content, contents[0]),
            _ => {
                for (index, &value) in (0..).zip(contents.iter()) {
                    add(step_to_held(index, value), value);
                }
            }
        }
    }

    /// A local of a file's top level is a root, so that its name does not depend on which functions use it. That is,
    /// unless the file has two of that name.
    fn file_level_locals(&self, heap: Heap, chunks: &Chunks) -> Vec<(String, NodeId)> {
        let mut seen = vec![false; self.nodes.len()];
        let mut locals = BTreeMap::<String, Option<NodeId>>::new();
        for node in 0..self.nodes.len() {
            let Value::Closure(closure) = self.object(heap, node) else { continue };
            let Some(place) = chunks.place(closure.code()) else { continue };
            for (index, (upvalue, &cell)) in closure.code().upvalues().zip(closure.cells()).enumerate() {
                let Some(cell) = self.find(Value::Cell(cell)).filter(|_| place.is_file_level(index)) else { continue };
                if !std::mem::replace(&mut seen[cell], true) {
                    let name = place.file.local_name(upvalue.name.bytes());
                    locals.entry(name).and_modify(|only| *only = None).or_insert(Some(cell));
                }
            }
        }
        locals.into_iter().filter_map(|(name, cell)| Some((name, cell?))).collect()
    }

    fn find_paths(&mut self, heap: Heap, roots: &[(String, NodeId)]) {
        let mut has_path = vec![false; self.nodes.len()];
        let mut queue = VecDeque::new();
        for (name, node) in roots {
            if !std::mem::replace(&mut has_path[*node], true) {
                self.nodes[*node].step = Step::Root(heap.pin(Value::Str(heap.new_string(name.as_bytes()))));
                queue.push_back(*node);
            }
        }
        let mut edges = Vec::new();
        while let Some(parent) = queue.pop_front() {
            if let Value::Closure(closure) = self.object(heap, parent) {
                self.closures.entry(code_address(closure.code())).or_insert(parent);
            }
            self.edges(heap, parent, &mut edges);
            for (step, object) in edges.drain(..) {
                let Some(node) = self.find(object).filter(|&node| !has_path[node]) else { continue };
                has_path[node] = true;
                self.nodes[node].parent = Some(parent);
                self.nodes[node].step = step.map(|value| heap.pin(value));
                queue.push_back(node);
            }
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn object<'h>(&self, heap: Heap<'h>, node: NodeId) -> Value<'h> {
        heap.pinned(self.nodes[node].object)
    }

    pub fn step<'h>(&self, heap: Heap<'h>, node: NodeId) -> Step<Value<'h>> {
        self.nodes[node].step.map(|pin| heap.pinned(pin))
    }

    /// A node, and those before it as far as its root.
    pub fn path(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Its path as an author would write it, with the file of any local.
    pub fn show(&self, heap: Heap, node: NodeId) -> String {
        paths::show(self.path(node).map(|node| self.step(heap, node)), |_| false)
    }

    /// Whether its path leads through one of the top level's timers or handlers.
    pub fn is_under_schedule(&self, node: NodeId) -> bool {
        self.path(node).any(|node| self.is_schedule(node))
    }

    /// Whether it is a table of the top level's timers or handlers, by their handles.
    pub fn is_schedule(&self, node: NodeId) -> bool {
        Some(node) == self.root("$waiting")
            || self.nodes[node].parent.is_some_and(|parent| Some(parent) == self.root("$handlers"))
    }

    /// Gives nothing for what was made in play.
    pub fn find(&self, object: Value) -> Option<NodeId> {
        self.by_address.get(&object.address()?).copied()
    }

    pub fn root(&self, name: &str) -> Option<NodeId> {
        self.roots.get(name).copied()
    }

    /// Nil if there is no such root.
    pub fn root_object<'h>(&self, heap: Heap<'h>, name: &str) -> Value<'h> {
        self.root(name).map_or(Value::Nil, |node| self.object(heap, node))
    }

    /// Those whose names begin so, in order.
    pub fn roots<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, NodeId)> {
        self.roots.iter().filter(move |(name, _)| name.starts_with(prefix)).map(|(name, &node)| (name.as_str(), node))
    }

    pub fn closure_of(&self, code: Code) -> Option<NodeId> {
        self.closures.get(&code_address(code)).copied()
    }

    /// Takes one step of a name. Nothing may have changed since the baseline.
    pub fn follow<'h>(&self, heap: Heap<'h>, from: NodeId, step: Step<Value<'h>>) -> Option<NodeId> {
        let contents = heap.all_pinned(self.nodes[from].contents);
        let with_object_key = |index: u32| {
            let entries: &[[Value; 2]] = contents.as_chunks().0;
            entries.get(entries.partition_point(|[key, _]| !key.is_object()) + index as usize)
        };
        self.find(match (self.object(heap, from), step) {
            (Value::Table(table), Step::Field(key)) => heap.get(table, key),
            (Value::Table(table), Step::Metatable) => table.metatable(),
            (Value::Table(_), Step::Key(index)) => with_object_key(index)?[0],
            (Value::Table(_), Step::ValueOfKey(index)) => with_object_key(index)?[1],
            (Value::Cell(cell), Step::Content) => cell.value(),
            (Value::Thread(_) | Value::Native(_), Step::Content) => *contents.first()?,
            (Value::Thread(_), Step::Held(index) | Step::Shared(index)) => {
                *contents.get(index as usize).filter(|&&value| step_to_held(index, value) == step)?
            }
            (Value::Closure(closure), Step::Upvalue(Value::Str(name))) => {
                let index = closure.code().upvalues().position(|upvalue| upvalue.name.bytes() == name.bytes())?;
                Value::Cell(closure.cells()[index])
            }
            _ => return None,
        })
    }

    /// Changes when an edit changes the node itself, but not what is inside the objects that it holds.
    pub fn fingerprint(&self, heap: Heap, node: NodeId) -> u32 {
        match self.object(heap, node) {
            Value::Closure(closure) => closure.code().hash(),
            _ => fingerprint(heap.all_pinned(self.nodes[node].contents).iter().copied()),
        }
    }

    /// The fingerprint to keep with a change to some `fields` of a node. The engine's tables, such as the globals, hold
    /// unrelated things, so for them it covers those fields alone.
    pub fn fingerprint_of_change<'h>(&self, heap: Heap<'h>, node: NodeId, fields: &[Value<'h>]) -> u32 {
        let parent = self.nodes[node].parent;
        let is_engine_table = parent.is_none() || parent == self.root("$handlers");
        match self.object(heap, node) {
            Value::Table(_) if is_engine_table => {
                let contents = heap.all_pinned(self.nodes[node].contents);
                let entries: &[[Value; 2]] = contents.as_chunks().0;
                let old_value = |key| {
                    entries.binary_search_by(|[old, _]| heap.compare(*old, key)).map_or(Value::Nil, |at| entries[at][1])
                };
                fingerprint(fields.iter().step_by(2).map(|&key| old_value(key)))
            }
            _ => self.fingerprint(heap, node),
        }
    }
}

fn step_to_held(index: u32, value: Value) -> Step<Value> {
    match (index, value) {
        (0, _) => Step::Content,
        (_, Value::Cell(_)) => Step::Shared(index),
        _ => Step::Held(index),
    }
}

fn code_address(code: Code) -> usize {
    Value::Code(code).address().unwrap_or_default()
}

pub(super) fn fingerprint<'h>(values: impl Iterator<Item = Value<'h>>) -> u32 {
    let mut hasher = Xxh3Default::new();
    for value in values {
        let (kind, number, bytes): (u8, u64, &[u8]) = match value {
            Value::Nil => (0, 0, &[]),
            Value::False | Value::True => (1, (value == Value::True).into(), &[]),
            Value::Int(number) => (2, number as u64, &[]),
            Value::Float(bits) => (3, bits, &[]),
            Value::Str(string) => (4, string.bytes().len() as u64, string.bytes()),
            Value::Table(_) => (5, 0, &[]),
            _ => (6, 0, &[]),
        };
        hasher.write(&[kind]);
        hasher.write(&number.to_le_bytes());
        hasher.write(&bytes[..bytes.len().min(FINGERPRINTED_BYTES)]);
    }
    hasher.finish() as u32
}
