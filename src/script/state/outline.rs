//! What a script's top level has set up, described by contents alone, so that two versions of it can be compared.

use std::hash::Hasher;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::baseline::{Baseline, NodeId, fingerprint};
use super::paths;
use super::saved::Step;
use super::starting::Starting;
use crate::script::chunks::Chunks;
use crate::script::native::{Code, Heap, Sites, Stack, Thread, Value};

/// How many values a digest reads. It is only a likeness, and a table may reach the whole heap.
const DIGESTED_VALUES: usize = 200;
/// The prelude counts the top level's handles of each sort from just above these.
const RANGES: [(&str, i64); 2] = [("timer", 0), ("handler", 500_000)];

/// The sort of a timer whose first argument is a coroutine, as `task.spawn` makes. It is known by that one's body.
pub(super) const TASK: &str = "task";

pub struct Outline {
    pub(super) appointments: Vec<Appointment>,
    /// The handles that the top level asked for, as they are before any renumbering, by sort.
    pub(super) ranges: Vec<std::ops::RangeInclusive<i64>>,
    /// Each item of a list by its path: that of the list, and a digest of the item.
    pub(super) items: FxHashMap<String, (String, u64)>,
    /// Each list by its path, with a digest of its length and of the names of those items that have their own.
    pub(super) lists: FxHashMap<String, u64>,
    pub(super) starting: Starting,
}

/// A timer or a handler of the top level.
pub(super) struct Appointment {
    pub handle: i64,
    /// Such as `timer` or `handler of "hit"`.
    pub sort: String,
    /// Its function's name, unless that is known only through it.
    pub name: Option<String>,
    pub code: u64,
    /// The variables that its function holds, other than the file's.
    pub captured: u64,
    /// Its delay and arguments, or its filter.
    pub settings: u64,
    /// Of a timer.
    pub ticks: Option<i64>,
    /// Where the author wrote its function, or one that a library's is given; or else its name.
    pub place: String,
    /// It has fired for the last time, or play has removed it.
    pub is_spent: bool,
    pub task: Option<Task>,
}

pub(super) struct Task {
    /// That of its coroutine.
    pub path: String,
    pub is_alive: bool,
}

pub fn outline(heap: Heap, baseline: &Baseline, chunks: &Chunks) -> Outline {
    let surveyor = Surveyor { heap, baseline, chunks };
    let (mut appointments, mut items) = (Vec::new(), FxHashMap::default());
    for (node, known) in baseline.nodes().iter().enumerate() {
        match (known.parent, baseline.step(heap, node)) {
            (Some(list), Step::Field(Value::Int(handle))) if baseline.is_schedule(list) => {
                appointments.push(surveyor.appointment(list, node, handle));
            }
            (Some(list), step) if step.is_position() => {
                items.insert(
                    surveyor.path(node),
                    (surveyor.path(list), surveyor.digest(&[baseline.object(heap, node)])),
                );
            }
            _ => {}
        }
    }
    appointments.sort_by_key(|appointment| appointment.handle);
    let last = |sort| match heap.field(surveyor.local("last_top_level"), sort) {
        Value::Int(last) => last,
        _ => 0,
    };
    let ranges = RANGES.iter().map(|&(sort, before)| before + 1..=last(sort)).collect();
    let lists = (0..baseline.nodes().len()).filter_map(|node| surveyor.list(node)).collect();
    Outline { appointments, ranges, items, lists, starting: Starting::find(heap, baseline, chunks) }
}

struct Surveyor<'a, 'h> {
    heap: Heap<'h>,
    baseline: &'a Baseline,
    chunks: &'a Chunks,
}

impl<'h> Surveyor<'_, 'h> {
    fn appointment(&self, list: NodeId, node: NodeId, handle: i64) -> Appointment {
        let Self { heap, baseline, .. } = *self;
        let entry = baseline.object(heap, node);
        let holds =
            |table: Value<'h>| table.table().is_some_and(|table| heap.get(table, Value::Int(handle)) != Value::Nil);
        let (thread, arguments) = self.task(entry).unzip();
        let node_of_thread = thread.and_then(|thread| baseline.find(Value::Thread(thread)));
        let body = node_of_thread.and_then(|node| heap.all_pinned(baseline.nodes()[node].contents).first().copied());
        let (sort, is_live) = match baseline.step(heap, list) {
            Step::Field(kind) => (format!("handler of {:?}", paths::text(kind, 60)), false),
            _ if body.is_some() => (TASK.into(), holds(self.local("due_of"))),
            _ if self.heap.field(entry, "repeats") == Value::Nil => ("timer".into(), holds(self.local("due_of"))),
            _ => ("repeating timer".into(), holds(self.local("due_of"))),
        };
        let function = body.unwrap_or_else(|| self.heap.field(entry, "fn"));
        let settings =
            arguments.unwrap_or_else(|| ["ticks", "args", "filter"].map(|key| heap.field(entry, key)).into());
        let name =
            baseline.find(function).filter(|&node| !baseline.is_under_schedule(node)).map(|node| self.path(node));
        let name = name.or_else(|| self.declared_name(body?));
        let place = [function].into_iter().chain(self.arguments(entry)).find_map(|value| self.written_at(value));
        let code = match function {
            Value::Closure(closure) => whole_hash(closure.code()),
            _ => name.as_ref().map_or(0, |name| xxhash_rust::xxh3::xxh3_64(name.as_bytes())),
        };
        let captured = match function {
            Value::Closure(closure) => closure.cells().iter().map(|&cell| Value::Cell(cell)).collect(),
            other => vec![other],
        };
        Appointment {
            handle,
            sort,
            place: place.or(name.clone()).unwrap_or_else(|| "a function".into()),
            name,
            code,
            captured: self.digest(&captured),
            settings: self.digest(&settings),
            ticks: if let Value::Int(ticks) = heap.field(entry, "ticks") { Some(ticks) } else { None },
            is_spent: !is_live && !holds(baseline.object(heap, list)),
            task: thread.zip(node_of_thread).map(|(thread, node)| Task {
                path: self.path(node),
                is_alive: matches!(heap.stack(thread, &mut Sites::default()), Some(Stack::Suspended { .. })),
            }),
        }
    }

    /// Keys and values in turn, as the top level left them.
    fn arguments(&self, entry: Value<'h>) -> Vec<Value<'h>> {
        let node = self.baseline.find(self.heap.field(entry, "args"));
        node.map(|node| self.heap.all_pinned(self.baseline.nodes()[node].contents).to_vec()).unwrap_or_default()
    }

    /// Its coroutine and its other arguments.
    fn task(&self, entry: Value<'h>) -> Option<(Thread<'h>, Vec<Value<'h>>)> {
        let [Value::Int(1), Value::Thread(thread), ref rest @ ..] = self.arguments(entry)[..] else { return None };
        Some((thread, rest.to_vec()))
    }

    fn written_at(&self, function: Value<'h>) -> Option<String> {
        let Value::Closure(closure) = function else { return None };
        let place = self.chunks.place(closure.code()).filter(|place| !place.file.is_blameless())?;
        Some(format!("{}:{}", place.file.path, closure.code().line()))
    }

    /// Such as `mission.lua:story`, which it would be known by if another function used it.
    fn declared_name(&self, function: Value<'h>) -> Option<String> {
        let Value::Closure(closure) = function else { return None };
        let place = self.chunks.place(closure.code())?;
        let (outer, index) = place.parent(self.heap)?;
        Some(place.file.local_name(outer.names_of_children()[index]?.bytes()))
    }

    fn list(&self, node: NodeId) -> Option<(String, u64)> {
        let contents = self.heap.all_pinned(self.baseline.nodes()[node].contents);
        let entries: &[[Value; 2]] = contents.as_chunks().0;
        if self.baseline.object(self.heap, node).table().is_none() || entries.first()?[0] != Value::Int(1) {
            return None;
        }
        let mut hasher = Xxh3Default::new();
        for &[_, item] in entries.iter().take_while(|[key, _]| matches!(key, Value::Int(_))) {
            let named = self.baseline.find(item).filter(|&item| self.baseline.nodes()[item].parent != Some(node));
            hasher.write(named.map(|item| self.path(item)).unwrap_or_default().as_bytes());
            hasher.write_u8(0);
        }
        Some((self.path(node), hasher.finish()))
    }

    /// Of the values as the top level left them, breadth first. A file's local or a library is not looked into.
    fn digest(&self, values: &[Value<'h>]) -> u64 {
        let mut pending = values.to_vec();
        let mut hasher = Xxh3Default::new();
        for next in 0..DIGESTED_VALUES {
            let Some(&value) = pending.get(next) else { break };
            hasher.write_u32(fingerprint([value].into_iter()));
            let Some(node) = self.baseline.find(value) else { continue };
            match value {
                _ if self.baseline.nodes()[node].parent.is_none() => hasher.write(self.path(node).as_bytes()),
                Value::Native(_) | Value::Builtin(_) if self.heap.wrapped(value).is_none() => {
                    hasher.write(self.path(node).as_bytes())
                }
                Value::Closure(closure) => {
                    hasher.write_u64(whole_hash(closure.code()));
                    pending.extend(closure.cells().iter().map(|&cell| Value::Cell(cell)));
                }
                _ => pending
                    .extend(self.heap.all_pinned(self.baseline.nodes()[node].contents).iter().take(DIGESTED_VALUES)),
            }
        }
        hasher.finish()
    }

    fn path(&self, node: NodeId) -> String {
        self.baseline.show(self.heap, node)
    }

    /// The value of a local of the prelude's schedule.
    fn local(&self, name: &str) -> Value<'h> {
        match self.baseline.root_object(self.heap, &format!("[schedule]:{name}")) {
            Value::Cell(cell) => cell.value(),
            _ => Value::Nil,
        }
    }
}

/// Of a function and those inside it.
fn whole_hash(code: Code) -> u64 {
    let mut hasher = Xxh3Default::new();
    for (code, _) in code.family() {
        hasher.write_u32(code.hash());
    }
    hasher.finish()
}
