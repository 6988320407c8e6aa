//! Paths into a battle's state, such as `scripts.ai2.data.targets[1].kind`. Lists count from 1, as in Lua.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::content::text;

/// The value at a path. It may leave out a leading `world.` or `scripts.`, and a script's name if only one fits.
pub fn select<'a>(state: &'a Value, path: &str) -> Result<&'a Value> {
    let scripts = state["scripts"].as_object().into_iter().flatten();
    let direct = [state, &state["scripts"], &state["world"]].map(|root| walk(root, path.trim()));
    let in_scripts: Vec<_> = scripts.map(|(name, root)| (name.as_str(), walk(root, path.trim()))).collect();
    if let Some(&(value, _)) = direct.iter().find(|(_, rest)| rest.is_empty()) {
        return Ok(value);
    }
    let fitting: Vec<_> = in_scripts.iter().filter(|(_, (_, rest))| rest.is_empty()).collect();
    if let [(_, (value, _))] = fitting[..] {
        return Ok(value);
    }
    if let [(first, _), (second, _), ..] = fitting[..] {
        bail!("both {first} and {second} have {path:?}; begin the path with the script's name");
    }
    let walks = direct.into_iter().chain(in_scripts.into_iter().map(|(_, walk)| walk));
    let (value, rest) = walks.min_by_key(|(_, rest)| rest.len()).unwrap_or((state, path));
    let step = rest.trim_start_matches(['.', '[']).split(['.', '[', ']']).next().unwrap_or_default();
    match value {
        Value::Object(fields) => {
            bail!("in the path {path:?}, {}", text::unknown("key", step, fields.keys().map(String::as_str)))
        }
        Value::Array(items) => {
            bail!("in the path {path:?}, there is no item {step:?} in a list of {}, counted from 1", items.len())
        }
        _ => bail!("in the path {path:?}, there is nothing inside {value}"),
    }
}

/// Follows as much of a path as it can. Returns where it got to, and what is left.
fn walk<'a, 'p>(mut value: &'a Value, mut path: &'p str) -> (&'a Value, &'p str) {
    while let Some((inner, rest)) = step(value, path) {
        (value, path) = (inner, rest);
    }
    (value, path)
}

/// A key may itself hold dots, as `ai/build.lua:queue` does, so the longest one that fits is taken.
fn step<'a, 'p>(value: &'a Value, path: &'p str) -> Option<(&'a Value, &'p str)> {
    let path = path.strip_prefix('.').unwrap_or(path);
    let after = |key: &str| {
        let spellings = [key.to_owned(), format!("[{key}]"), format!("[{key:?}]")];
        let rest = spellings
            .iter()
            .filter(|spelling| !spelling.is_empty())
            .find_map(|spelling| path.strip_prefix(spelling.as_str()))?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some(rest)
    };
    match value {
        Value::Object(fields) => {
            let fitting = fields.iter().filter_map(|(key, inner)| Some((inner, after(key)?)));
            fitting.min_by_key(|(_, rest)| rest.len())
        }
        Value::Array(items) => {
            let digits = path.trim_start_matches('[').split(|c: char| !c.is_ascii_digit()).next()?;
            Some((items.get(digits.parse::<usize>().ok()?.checked_sub(1)?)?, after(digits)?))
        }
        _ => None,
    }
}
