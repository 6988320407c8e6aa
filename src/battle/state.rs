//! The whole battle as JSON, for people and tools to read.

use serde_json::{Map, Value, json};

use super::{Battle, Runner, show_hash};
use crate::content::text::as_written;
use crate::script::Peek;
use crate::script::watch::Subject;
use crate::sim::{Rules, World};

impl Battle {
    pub fn state(&mut self) -> Value {
        let (hash, world) = (show_hash(self.hash()), world_json(&self.world()));
        json!({ "tick": self.tick(), "hash": hash, "world": world, "scripts": self.variables() })
    }

    /// The scripts that have a state, for a debugger to look into.
    pub fn subjects(&self) -> Vec<Subject> {
        self.runners.iter().filter_map(Runner::subject).collect()
    }

    /// One script's `data` and other changed variables, unless it is not in the battle or has lost its state.
    pub fn variables_of(&mut self, name: &str) -> Option<Value> {
        self.runners.iter_mut().find(|runner| runner.role.name == name)?.variables()
    }

    /// One value of a script, whether or not it has changed, read without the rest.
    pub fn peek(&mut self, script: &str, path: &str) -> Option<Value> {
        match self.runners.iter_mut().find(|runner| runner.role.name == script)?.peek(path) {
            Peek::Found(value) => Some(value),
            Peek::Absent | Peek::Unknown => None,
        }
    }

    /// Each script's `data` and other changed variables, by the script's name. A stopped one also has `$error`.
    pub fn variables(&mut self) -> Value {
        let scripts = self.runners.iter_mut().map(|runner| {
            let mut variables = runner.variables().unwrap_or_else(|| json!({ "data": null }));
            if let Some(error) = runner.error() {
                variables["$error"] = json!(error);
            }
            (runner.role.name.clone(), variables)
        });
        Value::Object(scripts.collect())
    }
}

/// The saved form, with each index into the rules turned into its name.
pub fn world_json(world: &World) -> Value {
    let mut json: Value = as_written(world).expect("a world is plain data");
    json["random"] = json["random"].to_string().into();
    name_kinds(&mut json, world.rules());
    json
}

fn name_kinds(json: &mut Value, rules: &Rules) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| name_kinds(item, rules)),
        Value::Object(fields) => name_fields(fields, rules),
        _ => {}
    }
}

fn name_fields(fields: &mut Map<String, Value>, rules: &Rules) {
    let is_strut = fields.contains_key("material");
    for (key, value) in fields {
        let name = match (key.as_str(), value.as_u64()) {
            ("material" | "was", Some(index)) if is_strut => rules.material_names().nth(index as usize),
            ("kind" | "weapon" | "device" | "was", Some(index)) => rules.device_names().nth(index as usize),
            _ => None,
        };
        match name {
            Some(name) => *value = name.into(),
            None => name_kinds(value, rules),
        }
    }
}
