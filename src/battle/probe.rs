//! Reads one path into a battle on every tick. Turning the whole battle into JSON costs far more than a step, so it
//! turns as little as it can.

use anyhow::Result;
use serde_json::Value;

use super::{Battle, select, world_json};
use crate::script::Peek;

pub struct Probe<'a> {
    path: &'a str,
    /// The part of the state that the path is known to lie in.
    part: Option<Part>,
    /// What the scripts last had there, read directly, and what the path then gave.
    last: Option<(Vec<Value>, Value)>,
}

#[derive(Clone, Copy)]
enum Part {
    Scripts,
    World,
}

impl<'a> Probe<'a> {
    pub fn new(path: &'a str) -> Self {
        let path = path.trim();
        let part = match path.split(['.', '[']).next() {
            Some("scripts" | "data") => Some(Part::Scripts),
            Some("world") => Some(Part::World),
            _ => None,
        };
        Self { path, part, last: None }
    }

    pub fn read(&mut self, battle: &mut Battle) -> Option<Value> {
        let Some(found) = self.peek(battle) else { return self.select(battle).ok() };
        if found.is_empty() {
            self.last = None;
            let part = (!matches!(self.part, Some(Part::Scripts))).then(|| Part::World.state(battle))?;
            return select(&part, self.path).ok().cloned();
        }
        let value = match (&self.last, &found[..]) {
            (Some((before, value)), _) if are_same(before, &found) => value.clone(),
            // A direct reading that has agreed with the whole state once is trusted from then on.
            (Some((before, value)), [now]) if before[..] == [value.clone()] => now.clone(),
            _ => self.select(battle).ok()?,
        };
        self.last = Some((found, value.clone()));
        Some(value)
    }

    /// Whether two readings are written alike. Unlike `==`, it tells 0.0 from -0.0, as a script can.
    pub fn is_same(one: &Value, other: &Value) -> bool {
        match (one, other) {
            (Value::Array(one), Value::Array(other)) => are_same(one, other),
            (Value::Object(one), Value::Object(other)) => {
                one.len() == other.len()
                    && one.iter().all(|(key, value)| other.get(key).is_some_and(|other| Self::is_same(value, other)))
            }
            _ => one == other && one.as_f64().map(f64::to_bits) == other.as_f64().map(f64::to_bits),
        }
    }

    /// The slow and sure way. Its error says what there is instead.
    pub fn select(&mut self, battle: &mut Battle) -> Result<Value> {
        let state = self.part.map(|part| part.state(battle)).unwrap_or_else(|| battle.state());
        let value = select(&state, self.path)?.clone();
        let holds_it = |part: &Part| select(&part.state(battle), self.path).is_ok_and(|found| *found == value);
        self.part = self.part.or_else(|| [Part::Scripts, Part::World].into_iter().find(holds_it));
        Ok(value)
    }

    /// What each script that could be meant has at the path, unless one of them cannot say.
    fn peek(&self, battle: &mut Battle) -> Option<Vec<Value>> {
        if matches!(self.part, Some(Part::World)) || ["tick", "hash", "scripts"].contains(&self.path) {
            return None;
        }
        let path = self.path.strip_prefix("scripts.").unwrap_or(self.path);
        let mut found = Vec::new();
        for runner in &mut battle.runners {
            let own =
                path.strip_prefix(&runner.role.name).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
            match runner.peek(own.unwrap_or(path)) {
                Peek::Found(value) => found.push(value),
                Peek::Absent => {}
                Peek::Unknown => return None,
            }
        }
        Some(found)
    }
}

fn are_same(one: &[Value], other: &[Value]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| Probe::is_same(one, other))
}

impl Part {
    fn state(self, battle: &mut Battle) -> Value {
        match self {
            Self::Scripts => Value::from_iter([("scripts", battle.variables())]),
            Self::World => Value::from_iter([("world", world_json(&battle.world()))]),
        }
    }
}
