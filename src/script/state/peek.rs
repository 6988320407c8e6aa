//! Reads one value of a script, at a cost that does not depend on how much else it keeps.

use serde_json::Value as Json;

use super::baseline::Baseline;
use super::json::{self, Context};
use crate::script::chunks::Chunks;
use crate::script::native::{Heap, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Peek {
    /// As `variables` would write it, if it were the only one and had changed.
    Found(Json),
    Absent,
    /// The path is one that only the whole of `variables` can answer.
    Unknown,
}

/// `path` is a variable's name and then keys, such as `data.targets[2].kind`.
pub fn peek(heap: Heap, baseline: &Baseline, chunks: &Chunks, main: &str, path: &str) -> Peek {
    let steps: Vec<&str> = path.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect();
    let is_tagged = |step: &&str| matches!(*step, "true" | "false") || step.contains(['$', '"']);
    let Some((&name, mut rest)) = steps.split_first().filter(|_| !steps.iter().any(is_tagged)) else {
        return Peek::Unknown;
    };
    let root = |name: &str| match baseline.root(name).map(|node| baseline.object(heap, node)) {
        Some(Value::Cell(cell)) => cell.value(),
        other => other.unwrap_or(Value::Nil),
    };
    let mut value = match (heap.field(root("_G"), name), name.rsplit_once(':')) {
        (Value::Nil, Some((file, local))) => root(&format!("{file}.lua:{local}")),
        (Value::Nil, None) => root(&format!("{main}:{name}")),
        (global, _) => global,
    };
    while let Some(step) = rest.first() {
        let table = match value {
            Value::Table(table) => table,
            Value::Nil => break,
            // Even a number may be written as an object with keys.
            _ => return Peek::Unknown,
        };
        // A key may itself hold dots.
        let longest = (2..=rest.len()).rev().find(|&count| heap.field(value, &rest[..count].join(".")) != Value::Nil);
        value = match (longest, step.parse()) {
            (Some(count), _) => heap.field(value, &rest[..count].join(".")),
            (None, Ok(number)) => heap.get(table, Value::Int(number)),
            (None, Err(_)) => heap.field(value, step),
        };
        // What is missing may be a key such as `[0.5]`.
        if value == Value::Nil && rest.len() > 1 && path.contains(&format!("[{step}.")) {
            return Peek::Unknown;
        }
        rest = &rest[longest.unwrap_or(1)..];
    }
    if value == Value::Nil {
        return Peek::Absent;
    }
    let mut written = json::render(Context { heap, baseline, chunks, main }, [(path.to_owned(), value)].into_iter());
    Peek::Found(written[path].take())
}
