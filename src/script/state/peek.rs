//! Reads one value of a script, at a cost that does not depend on how much else it keeps.

use serde_json::Value as Json;

use super::context::Context;
use super::json;
use crate::script::native::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Peek {
    /// As `variables` would write it, if it were the only one and had changed.
    Found(Json),
    Absent,
    /// The path is one that only the whole of `variables` can answer.
    Unknown,
}

/// The way that a path takes through tables.
pub struct Route<'h> {
    /// The file and the name of the local that it begins with. Otherwise it begins in the globals.
    pub local: Option<(String, String)>,
    pub keys: Vec<Value<'h>>,
    value: Value<'h>,
}

pub fn peek(context: Context, path: &str) -> Peek {
    if path.contains('$') {
        return Peek::Unknown;
    }
    match route(context, path).map(|route| route.value) {
        None => Peek::Unknown,
        Some(Value::Nil) => Peek::Absent,
        Some(value) => Peek::Found(json::render_one(context, path, value)),
    }
}

/// `path` is a variable's name and then keys, such as `data.targets[2].kind`.
pub fn route<'h>(context: Context<'_, 'h>, path: &str) -> Option<Route<'h>> {
    let steps: Vec<&str> = path.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect();
    let (name, mut rest) = steps.split_first()?;
    if rest.iter().any(|step| matches!(*step, "true" | "false") || step.contains(['$', '"'])) {
        return None;
    }
    let (heap, mut route) = (context.heap, start(context, name)?);
    while let Some(step) = rest.first() {
        // Even a number may be written as an object with keys.
        let table = if route.value == Value::Nil { None } else { Some(route.value.table()?) };
        // A key may itself hold dots.
        let is_field = |&count: &usize| heap.field(route.value, &rest[..count].join(".")) != Value::Nil;
        let count = (2..=rest.len()).rev().find(is_field).unwrap_or(1);
        let key = match step.parse() {
            Ok(number) if count == 1 => Value::Int(number),
            _ => Value::Str(heap.new_string(rest[..count].join(".").as_bytes())),
        };
        route.keys.push(key);
        route.value = table.map_or(Value::Nil, |table| heap.get(table, key));
        // What is missing may be a key such as `[0.5]`.
        if table.is_some() && route.value == Value::Nil && rest.len() > 1 && path.contains(&format!("[{step}.")) {
            return None;
        }
        rest = &rest[count..];
    }
    Some(route)
}

/// The variable of a name that `variables` gives.
fn start<'h>(Context { heap, baseline, main, .. }: Context<'_, 'h>, name: &str) -> Option<Route<'h>> {
    let global = |names: &[&str]| Route {
        local: None,
        keys: names.iter().map(|name| Value::Str(heap.new_string(name.as_bytes()))).collect(),
        value: names.iter().fold(baseline.root_object(heap, "_G"), |holder, name| heap.field(holder, name)),
    };
    if let Some(module) = name.strip_prefix("$module:") {
        return Some(global(&["package", "loaded", &module.replace('/', ".")]));
    }
    let (file, local) = match name.rsplit_once(':') {
        Some((file, local)) => (format!("{}.lua", file.trim_start_matches('$')), local),
        None => (main.to_owned(), name),
    };
    match (global(&[name]), baseline.root_object(heap, &format!("{file}:{local}"))) {
        (Route { value: Value::Nil, .. }, Value::Cell(cell)) => {
            Some(Route { local: Some((file, local.into())), keys: Vec::new(), value: cell.value() })
        }
        _ if matches!(name, "true" | "false") || name.contains(['$', '"']) => None,
        (global, _) => Some(global),
    }
}
