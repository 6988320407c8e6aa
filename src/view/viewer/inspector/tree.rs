//! A script's variables as rows of a tree, each with what it was a moment ago.

use std::collections::HashMap;

use serde_json::Value;

use crate::view::ui;

/// The most of a string that a row holds.
const TEXT_CHARS: usize = 400;
/// A table of `data` with no more fields than this starts open.
const SMALL: usize = 6;
/// The most telling first, since few rows fit in a small window.
const COROUTINE_FIELDS: [&str; 6] = ["error", "at", "locals", "in", "callers", "started"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// A number or a boolean.
    Figure,
    /// A function, or a table that is shown elsewhere.
    Named,
    Nil,
    Open,
    Closed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Its keys from the script down, joined by dots.
    pub path: String,
    pub depth: usize,
    pub key: String,
    pub kind: Kind,
    pub value: String,
    /// Words for a change in the last second, and whether it came on this very tick.
    pub change: Option<(String, bool)>,
}

/// One value now, a tick ago and a second ago.
#[derive(Clone, Copy)]
pub struct History<'a>(pub [&'a Value; 3]);

impl<'a> History<'a> {
    pub fn field(self, key: &str) -> Self {
        Self(self.0.map(|value| {
            match value {
                Value::Array(items) => key.parse().ok().and_then(|index: usize| items.get(index.checked_sub(1)?)),
                _ => value.get(key),
            }
            .unwrap_or(&Value::Null)
        }))
    }

    /// Those that it has now, then those that have just gone.
    fn keys(self) -> Vec<String> {
        let mut found = keys(self.0[0]);
        let gone =
            keys(self.0[2]).into_iter().filter(|key| self.field(key).0[0].is_null() && self.0[0].get(key).is_none());
        found.extend(gone);
        found
    }
}

/// `chosen` says which paths the player has opened or closed.
pub fn rows(script: History, chosen: &HashMap<String, bool>) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut keys = script.keys();
    keys.sort_by_key(|key| key.starts_with('$') && !matches!(&**key, "$error" | "$coroutines"));
    for key in keys {
        add(&mut rows, script.field(&key), key.clone(), key, 0, chosen);
    }
    rows
}

fn add(rows: &mut Vec<Row>, history: History, path: String, key: String, depth: usize, chosen: &HashMap<String, bool>) {
    let [now, tick_before, second_before] = history.0;
    let (mut kind, value) = describe(now);
    let is_small = depth == 1 && path.starts_with("data.") && now.as_object().is_some_and(|table| table.len() <= SMALL);
    let is_waiting = match depth {
        0 => key == "$coroutines" && keys(now).len() <= SMALL,
        1 => now["$"] == "coroutine",
        _ => depth == 2 && key == "locals",
    };
    let starts_open = is_small || is_waiting || matches!(&*path, "data" | "$error");
    if kind == Kind::Closed && chosen.get(&path).copied().unwrap_or(starts_open) {
        kind = Kind::Open;
    }
    let before = [(tick_before, true), (second_before, false)].into_iter().find(|(before, _)| *before != now);
    // An open table leaves it to its fields to say what changed.
    let change = before.filter(|_| kind != Kind::Open).map(|(before, is_fresh)| match describe(before).1 {
        was if was == value => ("changed".to_owned(), is_fresh),
        was => (format!("was {was}"), is_fresh),
    });
    let key = if key.parse::<i64>().is_ok() { format!("[{key}]") } else { ui::one_line(&key, TEXT_CHARS) };
    rows.push(Row { path: path.clone(), depth, key, kind, value, change });
    if kind == Kind::Open {
        for key in history.keys() {
            add(rows, history.field(&key), format!("{path}.{key}"), key, depth + 1, chosen);
        }
    }
}

fn keys(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => (1..=items.len()).map(|index| index.to_string()).collect(),
        Value::Object(fields) if value["$"] == "coroutine" => {
            COROUTINE_FIELDS.into_iter().filter(|key| fields.contains_key(*key)).map(String::from).collect()
        }
        Value::Object(fields) if fields.contains_key("$") => {
            fields.keys().filter(|key| *key == "upvalues").cloned().collect()
        }
        Value::Object(fields) => fields.keys().cloned().collect(),
        _ => Vec::new(),
    }
}

/// A value as Lua would write it, or a table's size.
pub fn describe(value: &Value) -> (Kind, String) {
    let count = |count: usize| match count {
        0 => (Kind::Nil, "{}".to_owned()),
        1 => (Kind::Closed, "{ 1 item }".to_owned()),
        _ => (Kind::Closed, format!("{{ {count} items }}")),
    };
    let word = |key: &str| ui::one_line(value[key].as_str().unwrap_or_default(), TEXT_CHARS);
    match value {
        Value::Null => (Kind::Nil, "nil".into()),
        Value::Bool(truth) => (Kind::Figure, truth.to_string()),
        Value::Number(number) => {
            (Kind::Figure, number.as_f64().filter(|_| number.is_f64()).map_or(number.to_string(), short))
        }
        Value::String(text) => (Kind::Text, format!("\"{}\"", ui::one_line(text, TEXT_CHARS))),
        Value::Array(items) => count(items.len()),
        Value::Object(fields) => match value["$"].as_str() {
            None => count(fields.len()),
            Some("integer" | "float") => (Kind::Figure, word("value")),
            Some("bytes") => (Kind::Text, format!("\"{}\"", word("value"))),
            Some("ref") => (Kind::Named, format!("→ {}", word("path"))),
            Some("coroutine") => {
                let state = if fields.contains_key("at") { format!("at {}", word("at")) } else { word("status") };
                (
                    if keys(value).is_empty() { Kind::Named } else { Kind::Closed },
                    format!("coroutine {}, {state}", word("name")),
                )
            }
            Some(tag) if fields.contains_key("upvalues") => (Kind::Closed, format!("{tag} {}", word("name"))),
            Some(tag) => (Kind::Named, format!("{tag} {}", word("name"))),
        },
    }
}

/// To six figures, which is about what the world's own numbers hold.
fn short(number: f64) -> String {
    format!("{:?}", format!("{number:.5e}").parse().unwrap_or(number))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(history: [&Value; 3], chosen: &[(&str, bool)]) -> Vec<String> {
        let chosen = chosen.iter().map(|(path, is_open)| (path.to_string(), *is_open)).collect();
        let line = |row: Row| {
            let change = row.change.map(|(words, is_fresh)| format!(" ({words}{})", if is_fresh { "!" } else { "" }));
            format!("{}{} = {}{}", " ".repeat(row.depth), row.key, row.value, change.unwrap_or_default())
        };
        rows(History(history), &chosen).into_iter().map(line).collect()
    }

    #[test]
    fn changed_new_and_gone_fields_say_what_they_were() {
        let old = json!({"data": {"goal": "attack", "step": 86, "gone": true, "list": [1, 2]}});
        let last = json!({"data": {"goal": "attack", "step": 87, "list": [1, 3]}});
        let now = json!({"data": {"goal": "rebuild", "step": 87, "list": [1, 3], "error": 1.399_999_976}});
        let wanted = [
            "data = { 4 items }",
            " goal = \"rebuild\" (was \"attack\"!)",
            " step = 87 (was 86)",
            " list = { 2 items } (changed)",
            " error = 1.4 (was nil!)",
            " gone = nil (was true)",
        ];
        assert_eq!(shown([&now, &last, &old], &[]), wanted);
        let opened = shown([&now, &last, &old], &[("data.list", true)]);
        assert_eq!(opened[3..6], [" list = { 2 items }", "  [1] = 1", "  [2] = 3 (was 2)"]);
    }

    #[test]
    fn a_coroutine_shows_its_line_and_locals_before_what_a_library_keeps() {
        let at = |line: u32, lap: u32| {
            let scene = json!({
                "$": "coroutine", "name": "scene", "status": "suspended", "started": "main.lua:9",
                "in": "walk", "at": format!("main.lua:{line}"), "locals": {"lap": lap},
            });
            json!({"data": {}, "$task:is_in_play": true, "$coroutines": {"scene": scene}})
        };
        let wanted = [
            "data = {}",
            "$coroutines = { 1 item }",
            " scene = coroutine scene, at main.lua:4",
            "  at = \"main.lua:4\" (was \"main.lua:3\")",
            "  locals = { 1 item }",
            "   lap = 3 (was 2!)",
            "  in = \"walk\"",
            "  started = \"main.lua:9\"",
            "$task:is_in_play = true",
        ];
        assert_eq!(shown([&at(4, 3), &at(4, 2), &at(3, 2)], &[]), wanted);
    }

    #[test]
    fn what_json_cannot_hold_reads_as_lua() {
        let now = json!({
            "state": {"$": "function", "name": "states.attack"},
            "alias": {"$": "ref", "path": "data.a"},
            "count": {"$": "function", "name": "main.lua:3", "upvalues": {"n": {"$": "float", "value": "inf"}}},
            "text": "two\nlines",
        });
        let wanted = [
            "state = function states.attack",
            "alias = → data.a",
            "count = function main.lua:3",
            " upvalues = { 1 item }",
            "  n = inf",
            "text = \"two lines\"",
        ];
        assert_eq!(shown([&now; 3], &[("count", true), ("count.upvalues", true)]), wanted);
    }
}
