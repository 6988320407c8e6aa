//! From the table that `t.start` is given to a Request.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use mlua::{FromLua, Table, Value};

use super::Suite;
use super::declared::START;
use super::sandbox::word;
use crate::content::{Edition, Mission, Request, Who, shipped, text};
use crate::script::api;
use crate::sim::Slot;

pub(super) struct Start {
    pub request: Request,
    pub allows_errors: bool,
}

impl Start {
    pub fn read(table: &Table, suite: &Suite) -> Result<Self> {
        let keys = || START.fields.iter().map(|field| field.0);
        if let Some((stray, _)) = entries(table)?.iter().find(|(key, _)| keys().all(|known| known != key)) {
            bail!(text::unknown("key", stray, keys()));
        }
        let mods = get::<Vec<String>>(table, "mods")?.unwrap_or_default();
        let mods = mods.iter().map(|name| added(name, suite)).collect::<Result<Vec<_>>>()?;
        let commanders = by_slot(table, "commanders")?.into_iter().map(|(slot, name)| Ok((slot, added(&name, suite)?)));
        let commanders = commanders.collect::<Result<Vec<_>>>()?;
        let is_added = |own: &PathBuf| mods.contains(own) || commanders.iter().any(|(_, path)| path == own);
        let mission = match get::<String>(table, "mission")? {
            Some(name) => shipped_name(&name, "shipped mission")?,
            None => suite.mission().filter(|own| !is_added(own)).unwrap_or_else(|| "duel".into()),
        };
        let mut request =
            Request { scripts: mods, commanders, ..Request::new(&mission, get(table, "seed")?.unwrap_or(1)) };
        request.carried =
            get::<Table>(table, "carry")?.map(|data| api::carried(&data)).transpose().context("bad `carry`")?;
        request.edition = match get::<i64>(table, "edition")? {
            Some(number) => Some(Edition::try_from(number).map_err(|why| anyhow!("bad `edition`: {why}"))?),
            None => usual_edition(&mission, suite)?,
        };
        request.options = listed(table, "options")?;
        for (slot, name) in by_slot(table, "slots")? {
            request.slots.push((slot, player(&name, suite)?));
        }
        for (slot, name) in by_slot(table, "plans")? {
            request.strategies.push((slot, suite.file(&name).unwrap_or_else(|| name.into())));
        }
        for name in get::<Vec<String>>(table, "scripts")?.unwrap_or_default() {
            let shipped = || shipped_name(&name, "file or shipped script");
            request.scripts.push(suite.file(&name).map_or_else(shipped, Ok)?);
        }
        Ok(Self { request, allows_errors: get(table, "allow_errors")?.unwrap_or(false) })
    }
}

/// That of the test's folder, so that retuning a shipped map breaks no test. A mission with a script keeps its own.
fn usual_edition(mission: &Path, suite: &Suite) -> Result<Option<Edition>> {
    if Mission::open(mission)?.has_script {
        return Ok(None);
    }
    let folder = suite.mission().map(|own| Mission::open(&own)).transpose()?;
    Ok(Some(folder.map_or(Edition::FIRST, |folder| folder.edition)))
}

/// The test's own folder, one beside the test, or a shipped mod.
fn added(name: &str, suite: &Suite) -> Result<PathBuf> {
    let is_own = |own: &PathBuf| name == "." || Mission::open(own).is_ok_and(|own| own.name.eq_ignore_ascii_case(name));
    let beside = || suite.file(&format!("{name}/mission.toml")).or_else(|| suite.file(name));
    suite.mission().filter(is_own).or_else(beside).map_or_else(|| shipped_name(name, "folder or shipped mod"), Ok)
}

fn shipped_name(name: &str, sort: &str) -> Result<PathBuf> {
    let known = shipped::missions();
    ensure!(known.contains(&name.to_lowercase()), text::unknown(sort, name, known.iter().map(String::as_str)));
    Ok(shipped::address(&name.to_lowercase()).into())
}

fn player(name: &str, suite: &Suite) -> Result<Who> {
    let Ok(who) = name.parse::<Who>();
    if who.script().is_none() {
        return Ok(who);
    }
    let file = suite.file(name).with_context(|| text::unknown("file or player", name, Who::words()))?;
    Ok(Who::Script(file))
}

fn get<T: FromLua>(table: &Table, key: &str) -> Result<Option<T>> {
    table.get(key).map_err(|error| anyhow!("bad `{key}`: {}", word(&error)))
}

/// Keys and values as text, in order of key.
fn entries(table: &Table) -> Result<Vec<(String, String)>> {
    let text =
        |pair: mlua::Result<(Value, Value)>| pair.and_then(|(key, value)| Ok((key.to_string()?, value.to_string()?)));
    let mut entries =
        table.pairs().map(text).collect::<mlua::Result<Vec<_>>>().map_err(|error| anyhow!(word(&error)))?;
    entries.sort();
    Ok(entries)
}

fn listed(table: &Table, key: &str) -> Result<Vec<(String, String)>> {
    get::<Table>(table, key)?.map_or(Ok(Vec::new()), |inner| entries(&inner))
}

fn by_slot(table: &Table, key: &str) -> Result<Vec<(Slot, String)>> {
    let entry = |(slot, name): (String, String)| Ok((slot.parse().map_err(|why| anyhow!("bad `{key}`: {why}"))?, name));
    listed(table, key)?.into_iter().map(entry).collect()
}
