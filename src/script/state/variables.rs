//! Chooses the variables that tools show: `data`, and every other one in or under which play has changed something.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::baseline::{Baseline, NodeId};
use super::changes::changes;
use super::json::{self, Context};
use super::paths;
use super::snapshot::Step;
use crate::script::chunks::Chunks;
use crate::script::native::{Heap, Value};

/// The prelude's tables that an author would recognise, beside the globals.
const SHOWN_ROOTS: [&str; 3] = ["$timers", "$handlers", "$modules"];

pub fn variables(heap: Heap, baseline: &Baseline, chunks: &Chunks, main: &str) -> serde_json::Value {
    let globals_node = baseline.root("_G").expect("the prelude names the globals");
    let globals = baseline.object(heap, globals_node).table().expect("the globals are a table");
    let global = |name: &[u8]| heap.get(globals, Value::Str(heap.new_string(name)));

    let mut chosen = BTreeMap::new();
    let mut visited = FxHashSet::default();
    for (node, difference) in changes(heap, baseline) {
        let mut changed_globals = Vec::new();
        if node == globals_node {
            changed_globals.extend(difference.fields.iter().step_by(2));
        } else if difference.values().next().is_some() {
            let top = holder(baseline, node, globals_node, &mut visited);
            match top.map(|top| (baseline.step(heap, top), baseline.object(heap, top))) {
                Some((Step::Field(key), _)) => changed_globals.push(key),
                Some((Step::Root(name), object)) => {
                    let name = root_name(&paths::text(name, usize::MAX), main, |local| global(local) != Value::Nil);
                    chosen.extend(
                        name.map(|name| (name, if let Value::Cell(cell) = object { cell.value() } else { object })),
                    );
                }
                _ => {}
            }
        }
        chosen.extend(changed_globals.into_iter().filter_map(|key| Some((json::key(key)?, heap.get(globals, key)))));
    }
    chosen.remove("data");
    let data = ("data".to_owned(), global(b"data"));
    let (internal, own): (Vec<_>, Vec<_>) = chosen.into_iter().partition(|(name, _)| name.starts_with('$'));
    json::render(Context { heap, baseline, chunks, main }, [data].into_iter().chain(own).chain(internal))
}

/// The root or global on a node's path. Gives nothing if that has been found before.
fn holder(baseline: &Baseline, mut node: NodeId, globals: NodeId, visited: &mut FxHashSet<NodeId>) -> Option<NodeId> {
    while visited.insert(node) {
        match baseline.nodes()[node].parent {
            Some(parent) if parent != globals => node = parent,
            _ => return Some(node),
        }
    }
    None
}

/// A local of the main file goes by its own name, unless a global has it too. Others get their module's, as in
/// `ai/build:queue`, without the dot that would end a part of a path. The prelude's own are not shown.
fn root_name(root: &str, main: &str, is_global: impl Fn(&[u8]) -> bool) -> Option<String> {
    match root.rsplit_once(':') {
        Some((file, local)) if file == main && !is_global(local.as_bytes()) => Some(local.to_owned()),
        Some((file, local)) if file == main || file.ends_with(".lua") => {
            Some(format!("{}:{local}", file.strip_suffix(".lua").unwrap_or(file)))
        }
        Some(_) => None,
        None => (!root.starts_with('$') || SHOWN_ROOTS.contains(&root)).then(|| root.to_owned()),
    }
}
