//! The part of the API that the prelude provides, and the types that only arguments have, with their manual entries.

use super::Class;

/// A function that is written in Lua, as (signature, description). The signature is as in [`super::Function`].
pub type Entry = (&'static str, &'static str);

/// Functions that are written in Lua, and the table that holds them. Its name is empty for globals.
pub struct Group {
    pub name: &'static str,
    pub about: &'static str,
    pub entries: &'static [Entry],
}

pub const DATA: &str = "The table for the state that tools should show first. Locals and globals are saved too.";

pub const CALLBACKS: Group = Group {
    name: "",
    about: "Define any of these as a global. There are no load, seek or restore callbacks to write.",
    entries: &[
        ("on_start()", "Runs once, when the script joins the battle; never again after a restore."),
        ("on_tick(tick: integer)", "Runs 60 times a second, after that tick's events and timers. Ticks count from 1."),
        ("on_finish(result: Result)", "Runs once the battle is decided."),
    ],
};

pub const GLOBALS: Group = Group {
    name: "",
    about: "Every script has these, besides Lua's own library.",
    entries: &[("log(...: any)", "Writes its arguments to the battle's log, joined by spaces. `print` is the same.")],
};

pub const EVENTS: Group = Group {
    name: "events",
    about: "Any number of handlers may listen for one kind of event. They run in order of creation.",
    entries: &[
        (
            "on(kind: EventKind, filter: table|fun(event: Event), handler: fun(event: Event)?): integer",
            "Calls the handler for each event of a kind whose fields equal all those of the filter, which may be left \
             out. Returns a handle.",
        ),
        ("off(handle: integer?): boolean", "Removes a handler, and says whether it was there."),
    ],
};

pub const TIMER: Group = Group {
    name: "timer",
    about: "Timers fire by due tick, then in order of creation. One made at the top level counts from the start.",
    entries: &[
        (
            "after(seconds: number, handler: function, ...: any): integer",
            "Calls `handler(...)` once, on the nearest tick and no sooner than the next. Returns a handle.",
        ),
        ("every(seconds: number, handler: function, ...: any): integer", "The same, again and again."),
        ("cancel(handle: integer?): boolean", "Stops a timer, and says whether it was still running."),
    ],
};

/// The kinds that `events.on` takes besides the world's, as (kind, description).
pub const CALLBACK_EVENTS: [(&str, &str); 4] = [
    ("start", "As `on_start`, and just after it."),
    ("tick", "As `on_tick`, and just after it. The handler is given the tick."),
    ("finish", "As `on_finish`, and just after it. The handler is given the Result."),
    ("reload", "Runs once when a save or a live battle has taken new code for this script, which keeps its state."),
];

pub const FILTER: Class = Class {
    name: "Filter",
    about: "Chooses things in the world. They must pass every key that is given.",
    fields: &[
        ("slot", "integer?", ""),
        ("team", "integer?", ""),
        ("kind", "string?", "A material, a type of device, or `joint`, `strut`, `device`, `weapon` or `projectile`."),
        ("region", "Place?", "Their middle is in it."),
        ("finished", "boolean?", ""),
        ("damaged", "boolean?", ""),
        ("repairing", "boolean?", ""),
        ("burning", "boolean?", ""),
        ("floor", "boolean?", "A strut that a device can stand on."),
    ],
};

/// As (name, type, description).
pub const PLACE: (&str, &str, &str) = (
    "Place",
    "string|Region|Point|number[]",
    "The name of a region or a device, a Region such as `{ x = { 40, 50 }, y = { 0, 8 } }`, or a Point.",
);
