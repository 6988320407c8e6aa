//! Reads an edition's rules.toml, with a mission's overrides laid over it.

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::document::Document;
use super::{Edition, art, keys, text};
use crate::sim::{DeviceType, RuleFault, Rules, Versioned, limits};

/// Each list of kinds, with the word for one and the tables under `any` that it starts from.
const LISTS: [(&str, &str, &[&str]); 3] = [
    ("materials", "material", &["material"]),
    ("devices", "device", &["device"]),
    ("weapons", "weapon", &["device", "weapon"]),
];

/// An edition's rules.toml. It is parsed once, since a menu opens every mission.
fn shipped_file(edition: Edition) -> Result<&'static (Document, Table)> {
    static FILES: [OnceLock<Result<(Document, Table)>>; Edition::COUNT] = [const { OnceLock::new() }; _];
    let read = || {
        let document = edition.document("scripts", "rules.toml")?.context("rules.toml is missing")?;
        document.parse().map(|table| (document, table))
    };
    FILES[edition.index()].get_or_init(read).as_ref().map_err(|error| anyhow!("{error:#}"))
}

/// The present rules with nothing overridden.
#[cfg(any(test, feature = "view"))]
pub fn standard() -> Result<Rules> {
    load(Edition::PRESENT, &[])
}

/// The tables of an edition's rules.toml, which a mission's `rules` are laid over.
#[cfg(feature = "view")]
pub fn written(edition: Edition) -> Result<&'static Table> {
    shipped_file(edition).map(|(_, table)| table)
}

#[cfg(test)]
pub fn first() -> Result<Rules> {
    load(Edition::FIRST, &[])
}

/// The rules or one of their tables, with each number as its file wrote it, and only the keys that `version` had.
pub fn as_of<T: Serialize + Versioned>(table: &T, version: u32) -> serde_json::Value {
    let mut json = text::as_written(table).expect("rules are plain data");
    T::drop_newer(&mut json, version);
    json
}

/// Each override is the `rules` table of a document; later ones win.
pub(super) fn load(edition: Edition, overrides: &[(Document, Table)]) -> Result<Rules> {
    let (file, shipped) = shipped_file(edition)?;
    let mut table = shipped.clone();
    let mut rules = build(&table, shipped).map_err(|fault| file.fault(fault))?;
    let (_, first) = shipped_file(Edition::FIRST)?;
    let mut newer: Vec<&String> =
        kind_names(shipped).filter(|&name| kind_names(first).all(|old| old != name)).collect();
    for (document, changes) in overrides.iter().filter(|(_, changes)| !changes.is_empty()) {
        let changed = check_keys(&table, changes).and_then(|()| {
            make_way(&mut table, changes, &mut newer);
            merge(&mut table, changes);
            build(&table, shipped)
        });
        rules = changed.map_err(|fault| document.error(&format!("rules.{}", fault.key), fault.message))?;
    }
    Ok(rules)
}

/// Turns each file that a mission's rules name into what a battle calls it.
pub(super) fn name_art(changes: &mut Table, owner: &str) {
    for (key, value) in changes {
        match value {
            Value::Table(inner) => name_art(inner, owner),
            Value::String(path) if art::RULE_KEYS.contains(&key.as_str()) && !path.trim().is_empty() => {
                *path = art::name(owner, path);
            }
            _ => {}
        }
    }
}

fn kind_names(table: &Table) -> impl Iterator<Item = &String> {
    LISTS.into_iter().filter_map(|(list, ..)| section(table, list).ok()).flat_map(Table::keys)
}

/// A mission may have had a kind of its own before the game had one of that name. Its own then takes the other's place.
fn make_way(table: &mut Table, changes: &Table, newer: &mut Vec<&String>) {
    let changed = || LISTS.into_iter().filter_map(|(list, ..)| section(changes, list).ok());
    let is_added = |name: &str| changed().any(|kinds| kinds.get(name).is_some_and(|kind| kind.get("like").is_some()));
    for name in newer.extract_if(.., |name| is_added(name)) {
        for (list, ..) in LISTS {
            if let Some(Value::Table(kinds)) = table.get_mut(list) {
                kinds.retain(|other, _| other != name);
            }
        }
    }
}

pub(super) fn merge(base: &mut Table, changes: &Table) {
    for (key, change) in changes {
        match (base.get_mut(key), change) {
            (Some(Value::Table(base)), Value::Table(changes)) => merge(base, changes),
            _ => _ = base.insert(key.clone(), change.clone()),
        }
    }
}

fn section<'a>(table: &'a Table, key: &str) -> Result<&'a Table, RuleFault> {
    table.get(key).and_then(Value::as_table).ok_or_else(|| RuleFault::new(key, "must be a table"))
}

/// Everything that a kind in this list starts with.
fn template(table: &Table, parts: &[&str]) -> Result<Table, RuleFault> {
    let mut template = Table::new();
    for part in parts {
        merge(&mut template, section(section(table, "any")?, part)?);
    }
    Ok(template)
}

fn check_keys(table: &Table, changes: &Table) -> Result<(), RuleFault> {
    let mut shape = table.clone();
    for (list, word, parts) in LISTS.into_iter().filter(|(list, ..)| changes.contains_key(*list)) {
        let (known, changed) = (section(table, list)?, section(changes, list)?);
        if changed.len() > limits::KINDS {
            return Err(RuleFault::new(
                list,
                format!("{} kinds is past the limit of {}", changed.len(), limits::KINDS),
            ));
        }
        let mut template = template(table, parts)?;
        template.insert("like".into(), "".into());
        if let Some((name, _)) =
            changed.iter().find(|(name, kind)| !known.contains_key(*name) && kind.get("like").is_none())
        {
            let unknown = text::unknown(word, name, known.keys().map(String::as_str));
            return Err(RuleFault::new(
                format!("{list}.{name}"),
                format!("{unknown} (a new one needs `like = \"...\"`)"),
            ));
        }
        shape.insert(
            list.into(),
            Value::Table(changed.keys().map(|name| (name.clone(), template.clone().into())).collect()),
        );
    }
    check_shape(&shape, changes, "")
}

fn check_shape(shape: &Table, changes: &Table, path: &str) -> Result<(), RuleFault> {
    for (key, change) in changes {
        let fault = |message: String| Err(RuleFault::new(format!("{path}{key}"), message));
        match (shape.get(key), change) {
            (None, _) => return fault(text::unknown("key", key, shape.keys().map(String::as_str))),
            (Some(Value::Table(shape)), Value::Table(changes)) => {
                check_shape(shape, changes, &format!("{path}{key}."))?
            }
            (Some(Value::Float(_)), Value::Integer(_) | Value::Float(_)) => {}
            (Some(Value::Float(_)), _) => return fault(format!("must be a number, not {change}")),
            (Some(Value::Integer(_)), Value::Integer(0..=1_000_000)) => {}
            (Some(Value::Integer(_)), _) => return fault(format!("must be a small whole number, not {change}")),
            (Some(Value::Array(_)), Value::Array(names)) if names.iter().all(Value::is_str) => {}
            (Some(Value::Array(_)), _) => return fault(format!("must be a list of names, not {change}")),
            (Some(usual), _) if !usual.same_type(change) => {
                return fault(format!("must be a {}, not {change}", usual.type_str()));
            }
            _ => {}
        }
    }
    Ok(())
}

fn build(table: &Table, shipped: &Table) -> Result<Rules, RuleFault> {
    let mut numbers = table.clone();
    numbers.retain(|key, _| LISTS.iter().all(|(list, ..)| key != *list));
    let mut rules: Rules = convert(&numbers, "")?;
    let [materials, devices, weapons] = LISTS.map(|list| kinds(table, shipped, list));
    for (path, kind) in materials? {
        rules.materials.push(convert(&kind, &path)?);
    }
    for (path, kind) in devices? {
        rules.devices.push(convert(&kind, &path)?);
    }
    for (path, kind) in weapons? {
        let weapon = Some(convert(&kind, &format!("{path}.behaviour"))?);
        rules.devices.push(DeviceType { weapon, ..convert(&kind, &path)? });
    }
    check_names(&rules).and_then(|()| rules.check()).map(|()| rules)
}

/// Those that one kind gives of others.
fn check_names(rules: &Rules) -> Result<(), RuleFault> {
    for kind in &rules.devices {
        let fault = |key: &str, message| Err(RuleFault::new(format!("{}.{key}", kind.key()), message));
        for (key, name) in [("needs", &kind.needs), ("upgrade_of", &kind.upgrade_of)] {
            if !name.is_empty() && rules.device_named(name).is_none() {
                return fault(key, text::unknown("device", name, rules.device_names()));
            }
        }
        let mut counters = kind.weapon.iter().flat_map(|weapon| &weapon.countered_by);
        if let Some(name) = counters.find(|name| rules.named(name).is_none()) {
            let kinds = rules.material_names().chain(rules.device_names());
            return fault("countered_by", text::unknown("kind", name, kinds));
        }
    }
    Ok(())
}

/// Each kind in a list with its key in the file, filled in from the one that it is `like`, or from the template.
fn kinds(
    table: &Table,
    shipped: &Table,
    (list, word, parts): (&str, &str, &[&str]),
) -> Result<Vec<(String, Table)>, RuleFault> {
    let template = template(table, parts)?;
    let drawings = shipped_values(shipped, &[list], "look");
    let tool_keys = shipped_values(shipped, &LISTS.map(|(list, ..)| list), "key");
    let mut done = Vec::<(String, Table)>::new();
    for name in section(table, list)?.keys() {
        let path = format!("{list}.{name}");
        let own = section(section(table, list)?, name)?;
        let earlier = |key: &str, wanted: &str| {
            let names = || done.iter().map(|(_, kind)| text_of(kind, "name"));
            let unknown =
                || RuleFault::new(format!("{path}.{key}"), text::unknown(&format!("earlier {word}"), wanted, names()));
            names().position(|name| name == wanted).map(|index| &done[index].1).ok_or_else(unknown)
        };
        let mut kind = match own.get("like").and_then(Value::as_str) {
            Some(model) => earlier("like", model)?.clone(),
            None => template.clone(),
        };
        kind.remove("title");
        merge(&mut kind, own);
        if !drawings.contains(&text_of(&kind, "look")) {
            let model = earlier("look", text_of(&kind, "look"))?;
            kind.insert("look".into(), text_of(model, "look").into());
        }
        let key =
            tool_key(text_of(&kind, "key"), &tool_keys).map_err(|why| RuleFault::new(format!("{path}.key"), why))?;
        kind.extend([("name".into(), name.as_str().into()), ("key".into(), key.into())]);
        done.push((path, kind));
    }
    Ok(done)
}

fn text_of<'a>(kind: &'a Table, key: &str) -> &'a str {
    kind.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// What the shipped kinds of some lists have under one key.
fn shipped_values<'a>(shipped: &'a Table, lists: &[&str], key: &str) -> Vec<&'a str> {
    let kinds = lists.iter().filter_map(|list| section(shipped, list).ok()).flat_map(Table::values);
    kinds.filter_map(|kind| kind.get(key)?.as_str()).collect()
}

/// A new kind shares a letter with a shipped one, or has a key that the game does not use, or none.
fn tool_key(typed: &str, shared: &[&str]) -> Result<String, String> {
    if typed.trim().is_empty() {
        return Ok(String::new());
    }
    let is_open = |key: &String| {
        key.starts_with(keys::SHIFT) || shared.contains(&key.as_str()) || keys::FREE.split(' ').any(|free| free == key)
    };
    keys::spelt(typed).ok().filter(is_open).ok_or_else(|| {
        let choices = format!("{} {}", shared.join(" "), keys::FREE);
        format!(
            "{typed:?} does not pick tools; choose from {choices}, a key with Shift as \"Shift+T\", or \"\" for none"
        )
    })
}

fn convert<T: DeserializeOwned>(table: &Table, path: &str) -> Result<T, RuleFault> {
    table.clone().try_into().map_err(|error: toml::de::Error| RuleFault::new(path, text::reword(error.message())))
}
