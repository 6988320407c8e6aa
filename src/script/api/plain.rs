//! Anything that serde can write, as Lua tables.

use mlua::{IntoLua, Lua, Value};
use serde::Serialize;
use serde_json::Value as Json;

use crate::content::text;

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
