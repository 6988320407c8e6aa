//! Reads scripts/rules.toml, with a mission's overrides laid over it.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::document::Document;
use super::{Folder, text};
use crate::sim::{DeviceType, RuleFault, Rules, limits};

/// Each list of kinds, with the word for one and the tables under `any` that it starts from.
const LISTS: [(&str, &str, &[&str]); 3] = [
    ("materials", "material", &["material"]),
    ("devices", "device", &["device"]),
    ("weapons", "weapon", &["device", "weapon"]),
];

static SHIPPED: LazyLock<Result<(Document, Table), String>> = LazyLock::new(|| {
    let read = || {
        let document = Folder::Shipped("scripts".into()).document("rules.toml")?.context("rules.toml is missing")?;
        document.parse().map(|table| (document, table))
    };
    read().map_err(|error| error.to_string())
});

/// The rules with nothing overridden.
#[cfg(any(test, feature = "view"))]
pub fn standard() -> Result<Rules> {
    load(&[])
}

/// Each override is the `rules` table of a document; later ones win.
pub(super) fn load(overrides: &[(&Document, &Table)]) -> Result<Rules> {
    let (shipped, table) = SHIPPED.as_ref().map_err(|message| anyhow::anyhow!("{message}"))?;
    let mut table = table.clone();
    let mut rules = build(&table).map_err(|fault| shipped.fault(fault))?;
    for &(document, changes) in overrides.iter().filter(|(_, changes)| !changes.is_empty()) {
        let changed = check_keys(&table, changes).and_then(|()| {
            merge(&mut table, changes);
            build(&table)
        });
        rules = changed.map_err(|fault| document.error(&format!("rules.{}", fault.key), fault.message))?;
    }
    Ok(rules)
}

fn merge(base: &mut Table, changes: &Table) {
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
        template.extend(["like", "look"].map(|key| (key.into(), Value::from(""))));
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
            (Some(usual), _) if !usual.same_type(change) => {
                return fault(format!("must be a {}, not {change}", usual.type_str()));
            }
            _ => {}
        }
    }
    Ok(())
}

fn build(table: &Table) -> Result<Rules, RuleFault> {
    let mut numbers = table.clone();
    numbers.retain(|key, _| LISTS.iter().all(|(list, ..)| key != *list));
    let mut rules: Rules = convert(&numbers, "")?;
    let [materials, devices, weapons] = LISTS.map(|list| kinds(table, list));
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
    check_needs(&rules).and_then(|()| rules.check()).map(|()| rules)
}

fn check_needs(rules: &Rules) -> Result<(), RuleFault> {
    match rules.devices.iter().find(|kind| !kind.needs.is_empty() && rules.device_named(&kind.needs).is_none()) {
        Some(kind) => {
            let unknown = text::unknown("device", &kind.needs, rules.device_names());
            Err(RuleFault::new(format!("{}.needs", kind.key()), unknown))
        }
        None => Ok(()),
    }
}

/// Each kind in a list with its key in the file, filled in from the one that it is `like`, or from the template.
fn kinds(table: &Table, (list, word, parts): (&str, &str, &[&str])) -> Result<Vec<(String, Table)>, RuleFault> {
    let (template, mut done) = (template(table, parts)?, Vec::<(String, Table)>::new());
    for name in section(table, list)?.keys() {
        let (path, own) = (format!("{list}.{name}"), section(section(table, list)?, name)?);
        let names = || done.iter().filter_map(|(_, kind)| kind["name"].as_str());
        let find = |key: &str| {
            let Some(wanted) = own.get(key).and_then(Value::as_str) else { return Ok(None) };
            let unknown =
                || RuleFault::new(format!("{path}.{key}"), text::unknown(&format!("earlier {word}"), wanted, names()));
            names().position(|name| name == wanted).map(|index| Some(&done[index].1)).ok_or_else(unknown)
        };
        let mut kind = find("like")?.unwrap_or(&template).clone();
        merge(&mut kind, own);
        let look = match find("look")?.or(find("like")?).filter(|_| !is_shipped(list, name)) {
            Some(model) => model["look"].clone(),
            None => name.as_str().into(),
        };
        kind.extend([("name".into(), name.as_str().into()), ("look".into(), look)]);
        done.push((path, kind));
    }
    Ok(done)
}

fn is_shipped(list: &str, name: &str) -> bool {
    SHIPPED.as_ref().is_ok_and(|(_, table)| table.get(list).is_some_and(|kinds| kinds.get(name).is_some()))
}

fn convert<T: DeserializeOwned>(table: &Table, path: &str) -> Result<T, RuleFault> {
    table.clone().try_into().map_err(|error: toml::de::Error| RuleFault::new(path, text::reword(error.message())))
}
