//! Finds the code that runs only as a script starts. An edit to it can do nothing for a battle that is under way.
//!
//! It goes by names: a function in a table counts as reached once its key has been seen, in code or as a value.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::Baseline;
use crate::script::chunks::Chunks;
use crate::script::native::{Code, Heap, Sites, Stack, Value};

/// Functions by the hash of their code, each with its `file:line`.
type Functions = BTreeMap<u32, String>;

pub(super) struct Starting {
    /// `on_start` and the handlers of `start`.
    entries: Functions,
    reached: Functions,
    /// Those that nothing else can reach, as the script now stands.
    only: Functions,
}

impl Starting {
    pub fn find(heap: Heap, baseline: &Baseline, chunks: &Chunks) -> Self {
        let root = |name| baseline.root_object(heap, name);
        let of_start = heap.field(root("$handlers"), "start");
        let [by_kind, handlers] = [root("$handlers"), of_start].map(|table| {
            let mut entries = Vec::new();
            if let Some(table) = table.table() {
                heap.entries(table, &mut entries);
            }
            entries
        });

        let mut entries = vec![heap.field(root("_G"), "on_start")];
        entries.extend(handlers.iter().map(|&handler| heap.field(handler, "fn")));
        let mut others = vec![root("_G"), root("$timers"), root("$waiting")];
        others.extend(by_kind.iter().filter(|&&handlers| handlers.is_object() && handlers != of_start));

        let named = |codes: &mut dyn Iterator<Item = Code>| -> Functions {
            let own =
                codes.filter_map(|code| Some((code, chunks.place(code).filter(|place| !place.file.is_prelude())?)));
            own.map(|(code, place)| (code.hash(), format!("{}:{}", place.file.path, code.line()))).collect()
        };
        let code_of = |&value| if let Value::Closure(closure) = value { Some(closure.code()) } else { None };
        let reached = reach(heap, chunks, entries.clone(), &[]);
        let later = reach(heap, chunks, others, &[b"on_tick", b"on_finish", b"fn"]);
        Self {
            entries: named(&mut entries.iter().filter_map(code_of)),
            only: named(&mut reached.difference(&later).copied()),
            reached: named(&mut reached.into_iter()),
        }
    }

    /// Where `new` has such code that is not as it was here.
    pub fn edited_in<'a>(&self, new: &'a Self) -> Option<&'a str> {
        let first_new = |functions: &'a Functions, old: &Functions| {
            functions.iter().filter(|(hash, _)| !old.contains_key(hash)).map(|(_, place)| place.as_str()).min()
        };
        let has_lost_some = self.only.keys().any(|hash| !new.reached.contains_key(hash));
        first_new(&new.entries, &self.entries).or(first_new(&new.only, &self.reached).filter(|_| has_lost_some))
    }
}

fn reach<'h>(heap: Heap<'h>, chunks: &Chunks, mut pending: Vec<Value<'h>>, keys: &[&'h [u8]]) -> FxHashSet<Code<'h>> {
    let mut keys: FxHashSet<&[u8]> = keys.iter().copied().collect();
    let mut behind_key = FxHashMap::<&[u8], Vec<Value>>::default();
    let (mut seen, mut codes, mut entries) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    let mut sites = Sites::default();
    while let Some(value) = pending.pop() {
        if !(value.is_object() || matches!(value, Value::Str(_))) || !seen.insert(value) {
            continue;
        }
        match value {
            Value::Str(text) if keys.insert(text.bytes()) => {
                pending.extend(behind_key.remove(text.bytes()).unwrap_or_default())
            }
            Value::Table(table) => {
                pending.push(table.metatable());
                heap.entries(table, &mut entries);
                for &[key, value] in entries.as_chunks().0 {
                    match (key, value) {
                        (Value::Str(key), Value::Closure(_))
                            if !keys.contains(key.bytes()) && !key.bytes().starts_with(b"__") =>
                        {
                            behind_key.entry(key.bytes()).or_default().push(value);
                        }
                        (Value::Str(_), _) => pending.push(value),
                        _ => pending.extend([key, value]),
                    }
                }
                entries.clear();
            }
            Value::Closure(closure) if chunks.place(closure.code()).is_none_or(|place| !place.file.is_prelude()) => {
                pending.extend(closure.cells().iter().map(|cell| cell.value()));
                if codes.insert(closure.code()) {
                    pending.extend(closure.code().family().into_iter().flat_map(|(code, _)| code.constants()));
                }
            }
            Value::Thread(thread) => pending.extend(heap.stack(thread, &mut sites).iter().flat_map(Stack::values)),
            Value::Cell(cell) => pending.push(cell.value()),
            _ => pending.extend(heap.wrapped(value).map(Value::Thread)),
        }
    }
    codes
}
