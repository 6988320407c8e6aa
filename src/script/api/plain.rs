//! Plain data: anything that serde can write as Lua tables, and Lua tables as JSON.

use anyhow::{Context, bail, ensure};
use mlua::{IntoLua, Lua, Table, Value};
use serde::Serialize;
use serde_json::Value as Json;

use crate::content::text;
use crate::sim::limits::CARRY_BYTES;

/// Tables inside each other. A table that holds itself meets it too.
const DEPTH: usize = 16;

/// Rules, options or a plan's step as plain Lua, with each number as its file wrote it.
pub fn plain(lua: &Lua, value: &impl Serialize) -> mlua::Result<Value> {
    from_json(lua, text::as_written(value).map_err(mlua::Error::runtime)?)
}

pub(super) fn from_json(lua: &Lua, json: Json) -> mlua::Result<Value> {
    match json {
        Json::Null => Ok(Value::Nil),
        Json::Bool(flag) => Ok(Value::Boolean(flag)),
        Json::Number(value) => {
            Ok(value.as_i64().map_or_else(|| Value::Number(value.as_f64().unwrap_or_default()), Value::Integer))
        }
        Json::String(text) => text.into_lua(lua),
        Json::Array(items) => {
            items.into_iter().map(|item| from_json(lua, item)).collect::<mlua::Result<Vec<_>>>()?.into_lua(lua)
        }
        Json::Object(fields) => {
            let table = lua.create_table_with_capacity(0, fields.len())?;
            fields.into_iter().try_for_each(|(field, value)| table.raw_set(field, from_json(lua, value)?))?;
            Ok(Value::Table(table))
        }
    }
}

/// A table whose keys are all text, in their order, which unlike the table's own is the same in every process.
pub(super) fn by_key(table: &Table) -> Option<Vec<(String, Value)>> {
    let named = |(key, value): (Value, Value)| Some((key.as_string()?.to_str().ok()?.to_owned(), value));
    let mut entries: Vec<_> = table.pairs().map(|pair| named(pair.ok()?)).collect::<Option<_>>()?;
    entries.sort_by(|one, other| one.0.cmp(&other.0));
    Some(entries)
}

/// What `mission.carry` keeps of a table.
pub fn carried(data: &Table) -> anyhow::Result<String> {
    let mut room = CARRY_BYTES;
    let json = to_json(&Value::Table(data.clone()), 0, &mut room)?.to_string();
    ensure!(json.len() <= CARRY_BYTES, too_large());
    Ok(json)
}

fn too_large() -> String {
    format!("it is past the limit of {CARRY_BYTES} bytes")
}

/// `room` is counted down by no more than the JSON takes, so that a huge table is refused early.
fn to_json(value: &Value, depth: usize, room: &mut usize) -> anyhow::Result<Json> {
    let bytes = 1 + value.as_string().map_or(0, |text| text.as_bytes().len());
    *room = room.checked_sub(bytes).with_context(too_large)?;
    match value {
        &Value::Boolean(flag) => Ok(flag.into()),
        &Value::Integer(number) => Ok(number.into()),
        &Value::Number(number) if number.is_finite() => Ok(number.into()),
        Value::String(text) => Ok(text.to_string_lossy().into()),
        Value::Table(table) => {
            ensure!(depth < DEPTH, "its tables are nested over {DEPTH} deep");
            let count = table.pairs::<Value, Value>().take(*room + 1).count();
            ensure!(count <= *room, too_large());
            let items: Vec<Value> = table.sequence_values().map_while(Result::ok).collect();
            if items.len() == count {
                return items.iter().map(|item| to_json(item, depth + 1, room)).collect();
            }
            let entries = by_key(table).context("each table must be a list, or have only text as keys")?;
            let entry = |(key, value): (String, Value)| {
                *room = room.checked_sub(key.len()).with_context(too_large)?;
                Ok((key, to_json(&value, depth + 1, room)?))
            };
            entries.into_iter().map(entry).collect()
        }
        _ => bail!("it holds a {} that is not plain data", value.type_name()),
    }
}
