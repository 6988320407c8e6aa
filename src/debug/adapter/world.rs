//! The world as a tree of variables, as `redoubt state` has it.

use serde_json::Value;

use crate::battle::world_json;
use crate::debug::replayer::Halt;
use crate::script::watch::Page;
use crate::sim::time::clock;

/// A longer list is shown in pages.
const FEW_ITEMS: usize = 100;

pub struct Entry {
    pub name: String,
    pub value: String,
    /// If it holds others.
    pub steps: Option<Vec<usize>>,
    pub items: Option<usize>,
}

pub fn at(halt: &Halt) -> Option<Value> {
    let world = halt.scripts.first()?.world()?.try_borrow().ok()?;
    let mut fields =
        serde_json::Map::from_iter([("tick".into(), world.tick().into()), ("time".into(), clock(world.tick()).into())]);
    fields.append(world_json(&world).as_object_mut()?);
    Some(fields.into())
}

pub fn entries(world: &Value, steps: &[usize], page: Page) -> Vec<Entry> {
    let holder = steps.iter().fold(world, |holder, &step| children(holder).swap_remove(step).1);
    if page.items.is_some_and(|items| items != holder.is_array()) {
        return Vec::new();
    }
    let entry = |(place, (name, value)): (usize, (String, &Value))| {
        let (text, count) = match value {
            Value::Array(items) => (format!("list of {}", items.len()), items.len()),
            Value::Object(fields) => (
                fields.get("kind").or(fields.get("material")).map_or("{…}".into(), |it| format!("{{{it}, …}}")),
                fields.len(),
            ),
            Value::Null => ("nil".into(), 0),
            plain => (plain.to_string(), 0),
        };
        let items = Some(count).filter(|&count| value.is_array() && count > FEW_ITEMS);
        Entry { name, value: text, steps: (count > 0).then(|| [steps, &[place]].concat()), items }
    };
    let all = children(holder).into_iter().enumerate();
    all.skip(page.start).take(page.count.unwrap_or(usize::MAX)).map(entry).collect()
}

fn children(value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Array(items) => (1..).zip(items).map(|(index, item): (usize, _)| (format!("[{index}]"), item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        _ => Vec::new(),
    }
}
