//! Where two battles that should be the same differ.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use super::state::world_json;
use super::{Battle, Probe};

/// How many characters of a value a message shows.
const SHOWN: usize = 160;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// As `state --path` takes it.
    pub path: String,
    pub left: Value,
    pub right: Value,
}

impl Difference {
    /// The first value, depth first, that two trees disagree on. One that is missing counts as null.
    pub fn between(left: &Value, right: &Value) -> Option<Self> {
        let (mut path, mut left, mut right) = (String::new(), left, right);
        while let Some((step, inner_left, inner_right)) = first_unequal(left, right) {
            (left, right) = (inner_left, inner_right);
            path += &step;
        }
        let path = path.trim_start_matches('.').into();
        (!Probe::is_same(left, right)).then(|| Self { path, left: left.clone(), right: right.clone() })
    }
}

fn first_unequal<'a>(left: &'a Value, right: &'a Value) -> Option<(String, &'a Value, &'a Value)> {
    match (left, right) {
        (Value::Object(ours), Value::Object(theirs)) => {
            let key = ours.keys().chain(theirs.keys()).find(|&key| !Probe::is_same(&left[key], &right[key]))?;
            Some((if key.starts_with('[') { key.clone() } else { format!(".{key}") }, &left[key], &right[key]))
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            let index =
                (0..ours.len().max(theirs.len())).find(|&index| !Probe::is_same(&left[index], &right[index]))?;
            Some((format!("[{}]", index + 1), &left[index], &right[index]))
        }
        _ => None,
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [left, right] = [&self.left, &self.right].map(|value| {
            let text = value.to_string();
            text.char_indices().nth(SHOWN).map_or_else(|| text.clone(), |(end, _)| format!("{}...", &text[..end]))
        });
        write!(f, "{} is {left} in one and {right} in the other", self.path.escape_debug())
    }
}

/// None only if their keyframes are the same byte for byte. Scripts are compared first, since a world that
/// differs is more often the effect than the cause.
pub fn first_difference(left: &mut Battle, right: &mut Battle) -> Option<Difference> {
    let keyframes = [left.capture(), right.capture()];
    let bytes = keyframes.each_ref().map(super::Keyframe::encode);
    if bytes[0] == bytes[1] {
        return None;
    }
    let readable = [left, right].map(|battle| {
        let variables = battle.variables();
        json!({ "scripts": variables, "world": world_json(&battle.world()) })
    });
    let saved = || {
        let [left, right] =
            keyframes.each_ref().map(|keyframe| json!({ "keyframe": serde_json::to_value(keyframe).ok() }));
        Difference::between(&left, &right)
    };
    let hashes = || {
        let [left, right] = bytes.each_ref().map(|bytes| super::show_hash(super::hash(bytes)).into());
        Difference { path: "hash".into(), left, right }
    };
    Some(Difference::between(&readable[0], &readable[1]).or_else(saved).unwrap_or_else(hashes))
}
