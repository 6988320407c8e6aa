//! Chooses the variables that tools show: `data`, and every other one in or under which play has changed something.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::baseline::{Baseline, NodeId};
use super::changes::changes;
use super::context::Context;
use super::json;
use super::paths;
use super::saved::Step;
use crate::script::chunks::Chunks;
use crate::script::native::Value;

/// Tables whose fields are each a variable, and what is put before the field's name.
const NAMESPACES: [(&str, &str); 3] = [("_G", ""), ("$modules", "$module:"), ("$handlers", "$handlers:")];

pub fn variables(context: Context) -> serde_json::Value {
    let Context { heap, baseline, chunks, main } = context;
    let namespaces = NAMESPACES.map(|(root, prefix)| (baseline.root(root).expect("the prelude names it"), prefix));
    let prefix = |node| namespaces.iter().find(|(namespace, _)| *namespace == node).map(|(_, prefix)| *prefix);
    let get = |node, key| baseline.object(heap, node).table().map_or(Value::Nil, |table| heap.get(table, key));
    let global = |name: &str| heap.field(baseline.object(heap, namespaces[0].0), name);
    let field = |node, key| {
        let (prefix, name) = (prefix(node)?, json::key(key)?);
        Some((format!("{prefix}{}", if prefix.is_empty() { name } else { name.replace('.', "/") }), get(node, key)))
    };

    let mut chosen = BTreeMap::new();
    let mut visited = FxHashSet::default();
    for (node, difference) in changes(heap, baseline) {
        if prefix(node).is_some() {
            chosen.extend(difference.fields.iter().step_by(2).filter_map(|&key| field(node, key)));
        } else if (difference.values().next().is_some() || difference.stack.is_some())
            && let Some(top) = holder(baseline, node, |parent| prefix(parent).is_some(), &mut visited)
        {
            chosen.extend(match (baseline.nodes()[top].parent, baseline.step(heap, top), baseline.object(heap, top)) {
                (Some(namespace), Step::Field(key), _) => field(namespace, key),
                (_, Step::Root(name), object) => {
                    let name =
                        root_name(&paths::text(name, usize::MAX), main, chunks, |local| global(local) != Value::Nil);
                    name.map(|name| (name, if let Value::Cell(cell) = object { cell.value() } else { object }))
                }
                _ => None,
            });
        }
    }
    chosen.remove("data");
    let data = ("data".to_owned(), global("data"));
    let (internal, own): (Vec<_>, Vec<_>) = chosen.into_iter().partition(|(name, _)| name.starts_with('$'));
    json::render(context, [data].into_iter().chain(own).chain(internal))
}

/// The root, or the field of a namespace, on a node's path. Gives nothing if that has been found before.
fn holder(
    baseline: &Baseline,
    mut node: NodeId,
    is_namespace: impl Fn(NodeId) -> bool,
    visited: &mut FxHashSet<NodeId>,
) -> Option<NodeId> {
    while visited.insert(node) {
        match baseline.nodes()[node].parent {
            Some(parent) if !is_namespace(parent) => node = parent,
            _ => return Some(node),
        }
    }
    None
}

/// A local of the main file goes by its own name, unless a global has it too. Others get their module's, as in
/// `ai/build:queue`, without the dot that would end a part of a path; a library's begin with `$`. Of the prelude's,
/// only timers show.
fn root_name(root: &str, main: &str, chunks: &Chunks, is_global: impl Fn(&str) -> bool) -> Option<String> {
    match root.rsplit_once(':') {
        Some((file, local)) if file == main && !is_global(local) => Some(local.to_owned()),
        Some((file, local)) if file == main || file.ends_with(".lua") => {
            let mark = if file != main && chunks.is_library(file) { "$" } else { "" };
            Some(format!("{mark}{}:{local}", file.strip_suffix(".lua").unwrap_or(file)))
        }
        Some(_) => None,
        None => (!root.starts_with('$') || root == "$timers").then(|| root.to_owned()),
    }
}
