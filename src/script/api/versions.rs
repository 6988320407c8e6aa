//! What each version of the API added. A script sees only what its own version had, since `pairs` would show the
//! rest, and a keyframe would hold it. docs/compatibility.md says how to add to the API.

use mlua::{Lua, Table, Value};
use strum::VariantNames;

use crate::script::native::Field;
use crate::sim::EventKind;

/// As (version, owner, names), such as `(2, "world", &["part"])`. The owner is a namespace, a class, `_G` for a whole
/// namespace, `class` for a whole class, or `EventKind`. What is not listed has been there from the first version.
const ADDITIONS: &[(u32, &str, &[&str])] = &[
    (2, "world", &["projectile", "part", "buttons", "shown", "smoke", "queued"]),
    (2, "fort", &["press", "release", "skip", "show", "upgrade", "move", "queue", "unqueue"]),
    (2, "fort", &["style", "orders_a_minute", "instructions"]),
    (2, "mission", &["slot", "carried", "carry", "button", "show", "launch", "steer", "explode", "heal", "disable"]),
    (2, "mission", &["push", "thrust", "stretch", "uproot", "modify", "ground", "decline"]),
    (2, "mission", &["sound", "effect", "music", "cutscene", "rename"]),
    (2, "EventKind", &["pressed", "released", "disabled", "skipped", "sound", "effect", "spawned", "moved"]),
    (2, "class", &["Part", "Button", "Drawing"]),
    (2, "Slot", &["name"]),
    (2, "Joint", &["vx", "vy"]),
    (2, "Device", &["disabled"]),
    (2, "Projectile", &["age", "health"]),
    (2, "Event", &["shot"]),
    (2, "Story", &["questions", "cutscene", "music"]),
    // One of each sort, for tests to hide from a script of version 0.
    #[cfg(test)]
    (1, "world", &["tick"]),
    #[cfg(test)]
    (1, "Event", &["amount"]),
    #[cfg(test)]
    (1, "_G", &["fort"]),
    #[cfg(test)]
    (1, "EventKind", &["built"]),
];

/// A Lua state without one, such as a test's, sees everything.
struct Version(u32);

pub fn set(lua: &Lua, version: u32) {
    lua.set_app_data(Version(version));
}

fn of(lua: &Lua) -> u32 {
    lua.app_data_ref::<Version>().map_or(u32::MAX, |version| version.0)
}

/// Leaves nothing in the fields that are too new for this script, given the version that added each.
#[inline]
pub fn blank_newer(lua: &Lua, fields: &mut [Field], since: &[u32]) {
    for (field, &since) in fields.iter_mut().zip(since) {
        if since > 0 && since > of(lua) {
            *field = Field::Nil;
        }
    }
}

/// Takes from a table that was just made whatever is too new for this script.
pub fn hide_newer(lua: &Lua, owner: &str, table: Table) -> mlua::Result<Table> {
    let version = of(lua);
    for (.., names) in ADDITIONS.iter().filter(|added| added.0 > version && added.1 == owner) {
        for &name in *names {
            table.raw_set(name, Value::Nil)?;
        }
    }
    Ok(table)
}

/// The world's events that a script of this version may listen for.
pub fn event_kinds(version: u32) -> Vec<&'static str> {
    EventKind::VARIANTS.iter().copied().filter(|kind| is_in(version, "EventKind", kind)).collect()
}

pub fn is_in(version: u32, owner: &str, name: &str) -> bool {
    since(owner, name) <= version
}

/// The version that added a name, or 0. It is `const`, so that no table pays for the search, and so cannot use `==`.
pub const fn since(owner: &str, name: &str) -> u32 {
    let mut rows = ADDITIONS;
    while let &[(version, listed, mut names), ref later @ ..] = rows {
        while let [first, rest @ ..] = names {
            if listed.eq_ignore_ascii_case(owner) && first.eq_ignore_ascii_case(name) {
                return version;
            }
            names = rest;
        }
        rows = later;
    }
    0
}
