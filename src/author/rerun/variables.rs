//! The first variable in which an edited script differs from the recorded one.
//!
//! Writing a large state out costs as much as thousands of steps. So it is compared whole only now and then, and a
//! difference is then traced back to its tick. In between, a few of its outermost values are watched.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::First;
use crate::battle::{Battle, Difference};
use crate::record::{Live, Playback, Record};
use crate::script::OLD_CODE_MARK;
use crate::sim::Tick;

/// A state of so many values is compared on every tick.
const SMALL_VALUES: usize = 2_000;
/// A larger one waits a tick for each so many.
const VALUES_PER_TICK: usize = 100;
const WATCHED_VALUES: usize = 16;
const COROUTINES: &str = "$coroutines";

pub(super) struct Watch {
    pub script: String,
    /// The last tick on which the whole was the same in both.
    agreed_at: Option<Tick>,
    due_at: Tick,
    paths: Vec<String>,
}

impl Watch {
    pub fn new(script: String) -> Self {
        Self { script, agreed_at: None, due_at: 0, paths: Vec::new() }
    }

    /// `is_last` asks for the whole to be compared, whether or not that is due.
    pub fn compare(&mut self, recorded: &mut Playback, live: &mut Live, is_last: bool) -> Result<Option<First>> {
        let (tick, script) = (live.tick(), &self.script);
        let differs = |path: &String| recorded.battle_mut().peek(script, path) != live.battle_mut().peek(script, path);
        if tick < self.due_at && !is_last && !self.paths.iter().any(differs) {
            return Ok(None);
        }
        let then = variables(recorded.battle_mut(), script);
        if let Some(difference) = Difference::between(&then, &variables(live.battle_mut(), script)) {
            let records = [recorded.record().clone(), Arc::new(live.record().clone())];
            return self.trace_back(&records, First::new(tick, difference)).map(Some);
        }
        let (values, paths) = count_and_outermost_paths(&then["scripts"][script]);
        let wait = if values <= SMALL_VALUES { 0 } else { values / VALUES_PER_TICK };
        (self.agreed_at, self.due_at, self.paths) = (Some(tick), tick + wait as Tick, paths);
        Ok(None)
    }

    /// Halves the ticks since the two last agreed.
    fn trace_back(&self, records: &[Arc<Record>; 2], mut first: First) -> Result<First> {
        let mut agreed_at = self.agreed_at.unwrap_or(first.tick);
        while agreed_at + 1 < first.tick {
            let middle = agreed_at.midpoint(first.tick);
            let at = |record: &Arc<Record>| {
                Playback::at(record.clone(), middle).map(|mut playback| variables(playback.battle_mut(), &self.script))
            };
            match Difference::between(&at(&records[0])?, &at(&records[1])?) {
                Some(difference) => first = First::new(middle, difference),
                None => agreed_at = middle,
            }
        }
        Ok(first)
    }
}

/// How many values there are, and the paths of the outermost that hold no others.
fn count_and_outermost_paths(variables: &Value) -> (usize, Vec<String>) {
    let (mut count, mut paths) = (0, Vec::new());
    let mut pending = VecDeque::from([(Some(String::new()), variables)]);
    while let Some((path, value)) = pending.pop_front() {
        count += 1;
        let path = path.filter(|_| paths.len() < WATCHED_VALUES);
        let inner = |key: &dyn std::fmt::Display| path.as_ref().map(|path| format!("{path}.{key}"));
        match value {
            Value::Array(items) => pending.extend(items.iter().zip(1..).map(|(item, index)| (inner(&index), item))),
            Value::Object(fields) => pending.extend(fields.iter().map(|(key, field)| (inner(key), field))),
            // A long text is worth many small values.
            Value::String(text) if text.len() > VALUES_PER_TICK => count += text.len() / VALUES_PER_TICK,
            _ => paths.extend(path),
        }
    }
    (count, paths)
}

/// A script's own variables, under their path. Its timers and handlers show in what they do.
fn variables(battle: &mut Battle, name: &str) -> Value {
    let mut variables = battle.variables_of(name).unwrap_or_default();
    if let Some(variables) = variables.as_object_mut() {
        let is_own =
            |key: &str| !key.starts_with('$') || key.starts_with("$module") || ["$deep", COROUTINES].contains(&key);
        variables.retain(|key, _| is_own(key));
        if let Some(Value::Object(coroutines)) = variables.get_mut(COROUTINES) {
            let by_age = std::mem::take(coroutines).into_iter().zip(1..).map(|((name, coroutine), place)| {
                let plain = without_lines(&name);
                (if plain == name { name } else { format!("{plain}#{place}") }, coroutine)
            });
            coroutines.extend(by_age.collect::<Vec<_>>());
        }
    }
    forget_lines(&mut variables);
    json!({ "scripts": { name: variables } })
}

/// A closure or a coroutine is named by its file and line, and a new comment would move that.
fn forget_lines(value: &mut Value) {
    match value["$"].as_str() {
        Some("function") => forget_in(value, &["name"]),
        Some("ref") if value["path"].as_str().is_some_and(|path| path.starts_with(COROUTINES)) => {
            forget_in(value, &["path"])
        }
        Some("coroutine") => {
            forget_in(value, &["name", "started", "in", "at"]);
            let callers = value.get_mut("callers").and_then(Value::as_array_mut);
            callers.into_iter().flatten().for_each(|caller| forget_in(caller, &["in", "at"]));
        }
        _ => {}
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(forget_lines),
        Value::Object(fields) => fields.values_mut().for_each(forget_lines),
        _ => {}
    }
}

fn forget_in(object: &mut Value, keys: &[&str]) {
    for key in keys {
        if let Some(Value::String(text)) = object.get_mut(key) {
            *text = without_lines(text);
        }
    }
}

/// `mission.lua[old]:12` gives `mission.lua`.
fn without_lines(text: &str) -> String {
    let Some((file, rest)) = text.rsplit_once(':').filter(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
    else {
        return text.into();
    };
    format!("{}{}", file.trim_end_matches(OLD_CODE_MARK), rest.trim_start_matches(|c: char| c.is_ascii_digit()))
}
