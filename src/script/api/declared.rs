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

pub const BUTTON_SPEC: Class = Class {
    name: "ButtonSpec",
    about: "What `mission.button` takes.",
    fields: &[
        ("slot", "integer?", "By default a commander's own, or else each slot gets one."),
        ("label", "string?", "A word or two. Its tile shows about 9 letters, and its tooltip all."),
        ("about", "string?", "Its tooltip."),
        ("icon", "string?", "A picture of the `art` folder, or the name of a material or a device."),
        ("key", "string?", "Such as `F2`, `Left` or `Shift+T`. It wins over the game's own use of that key."),
        ("cost", "{ metal: number?, energy: number? }?", "Of each press."),
        ("charge", "number?", "The seconds that it takes to fill. It starts empty, and a press empties it."),
        ("filled", "number?", "Sets how full it is now, from 0 to 1. With no `charge`, it fills in no other way."),
        ("target", "('point'|'thing')?", "The player then points at a place, or at a strut or device of any fort."),
        ("hold", "boolean?", "It stays down from `pressed` to `released`."),
        ("enabled", "boolean?", "If false, it is dimmed, and a press is refused as `disabled`."),
        ("chosen", "boolean?", "It is drawn as the one in use."),
        (
            "advice",
            "('attack'|'defend'|'always')?",
            "The shipped AIs press it when they can: at the enemy, at their own fort while it is being hit, or at once.",
        ),
    ],
};

pub const DRAWING_SPEC: Class = Class {
    name: "DrawingSpec",
    about: "What `mission.show` takes: one of the first six keys, and any of the rest. Lengths are metres on the map, \
            and points of the screen in a corner, where drawings are stacked in the order that they were made.",
    fields: &[
        ("text", "string?", "On the map it is one line. With `bar`, it is the bar's label."),
        ("bar", "number?", "How full it is, from 0 to 1."),
        ("image", "string?", "A picture of the `art` folder."),
        ("line", "(Point|number[])[]?", "Through these points."),
        ("polygon", "(Point|number[])[]?", "With these corners."),
        ("circle", "number?", "Of this radius."),
        ("at", "(Point|number[])?", "Its middle, or what its points are measured from. With `on`, it is an offset."),
        ("velocity", "(Point|number[])?", "It moves on from `at` by itself, at this many metres a second."),
        ("on", "(integer|string)?", "A joint, strut, device or shot that it follows. It goes when that does."),
        ("corner", "('top_left'|'top_right'|'bottom_left'|'bottom_right')?", "Of the screen."),
        ("slot", "integer?", "Only this slot's player sees it. The viewer shows those of the first human slot."),
        ("colour", "string?", "As `#ff8800`, or with its opacity as `#ff880080`."),
        ("team", "integer?", "It has that team's colour; a picture has it wherever it is magenta."),
        ("size", "number?", "The height of a text or a picture, or the length of a bar."),
        ("width", "number?", "Of a line. A polygon or a circle that has one is an outline."),
        ("angle", "number?", "Degrees anticlockwise."),
        ("flip", "boolean?", "Mirrors a picture or a shape."),
        ("behind", "boolean?", "It lies behind the forts."),
        ("seconds", "number?", "It goes after this long."),
    ],
};

/// As (name, type, description).
pub const PLACE: (&str, &str, &str) = (
    "Place",
    "string|Region|Point|number[]",
    "The name of a region or a device, a Region such as `{ x = { 40, 50 }, y = { 0, 8 } }`, or a Point.",
);
