//! What a test.lua is given, with its manual entries. prelude.lua provides it.

use crate::script::api::Class;
use crate::script::api::declared::Group;

/// Each object's class, its functions, and what joins it to a function's name.
pub const OBJECTS: [(&str, &Group, char); 3] =
    [("Test", &TEST, '.'), ("Battle", &BATTLE, ':'), ("Player", &PLAYER, ':')];

pub const GLOBALS: Group = Group {
    name: "",
    about: "`redoubt test` runs a test.lua outside the battle, so it may wait. It has Lua's `string`, `table`, `math` and \
            `utf8`, `require`, `print`, and the `world` of the battle that it started last. A time is seconds, `\"1:30\"` \
            or `\"t5400\"`.",
    entries: &[("test(name: string, body: fun(t: Test))", "Declares a test. Each runs on its own, in a fresh Lua.")],
};

pub const TEST: Group = Group {
    name: "t",
    about: "What a test is given. A check that does not hold fails the test at that line.",
    entries: &[
        ("start(setup: Start?): Battle", "Starts a battle, headless, and runs it to just after `on_start`."),
        ("equal(actual: any, expected: any, note: string?)", "Checks that two values are equal; tables, by content."),
        ("near(actual: number, expected: number, margin: number, note: string?)", "Checks a number, within a margin."),
        ("ok(value: any, note: string?): any", "Checks that a value is neither nil nor false, and returns it."),
        ("contains(text: string?, piece: string, note: string?)", "Checks that a text holds a piece."),
        ("at(x: number, y: number): Point", "A point of the map, which a Player does not measure from its origin."),
    ],
};

pub const BATTLE: Group = Group {
    name: "battle",
    about: "A battle stands still until the test waits. An error in one of its scripts fails the test.",
    entries: &[
        ("slot(slot: integer): Player", "The player of a human slot."),
        ("run(time: number|string)", "Plays for this long, or until the battle is decided."),
        (
            "wait(condition: string|(fun(): any), limit: (number|string)?): any",
            "Plays until a function returns something, and returns that; or until a line of the log, since the last one \
             waited for, holds a text. It fails if the battle ends first, or after `limit`, which is 2:00 by default.",
        ),
        (
            "finish(limit: (number|string)?): Result",
            "Plays to the result. It fails if there is none when the battle's clock shows `limit`, or 30:00.",
        ),
        (
            "every(seconds: number, action: fun())",
            "Does something again and again while the test waits, such as repairing or firing.",
        ),
        (
            "rewind(time: number|string, slot: integer?): Battle",
            "Starts another battle from that moment of this one, with a person in the slot, by default the first. \
             It is the viewer's \"Play from here\".",
        ),
        ("orders(file: string)", "Gives a record's orders again, each on its tick. The file is in the test's folder."),
        (
            "log(kind: string?): string[]",
            "The text of each line of the log so far, or of those of one kind. As in `redoubt log`, minor events such as \
             `damaged` show only by kind, and an unknown kind is an error.",
        ),
        (
            "state(path: string): any",
            "A value of the battle's state, such as `data.waves`, as `redoubt state` gives it.",
        ),
    ],
};

pub const PLAYER: Group = Group {
    name: "player",
    about: "It has each order of [`fort`](#fort) as a method, such as `player:place(\"flak\", { x = 2, y = 4 })`, and a \
            refusal fails the test. Points that the test writes are measured as a plan's are: from the slot's origin, \
            with x forwards. Those that come from `world` or `t.at` are on the map.",
    entries: &[
        (
            "try(order: string, ...: any): any, string?",
            "Gives an order that may be refused, and returns as `fort` does.",
        ),
        (
            "soon(order: string, ...: any): any",
            "Waits up to 5:00 for the resources, the tech, the reload or the button that an order needs, then gives it.",
        ),
        (
            "shoot(weapon: integer|string, target: Point, options: { high: boolean?, elevation: number? }?): boolean?, string?",
            "Fires at a point with the solution of `world.aim`, if the weapon can.",
        ),
    ],
};

pub const START: Class = Class {
    name: "Start",
    about: "How a test's battle is set up. Files are in the test's folder.",
    fields: &[
        (
            "mission",
            "string?",
            "A shipped mission or map. By default the test's own folder, unless that is among the mods; or else `duel`.",
        ),
        (
            "edition",
            "integer?",
            "By default that of the test's folder, or 1 if it names none. A shipped mission with a script keeps its own.",
        ),
        ("seed", "integer?", "By default 1."),
        ("options", "table<string, any>?", "Values for the mission's options."),
        ("slots", "table<integer, string>?", "Who plays a slot: `human`, `idle`, a level or an AI's file."),
        ("plans", "table<integer, string>?", "The plan that a slot's AI builds."),
        ("scripts", "string[]?", "More mission scripts: files, or shipped ones such as `countdown`."),
        ("mods", "string[]?", "Shipped mods, or folders and packs beside the test. `\".\"` is the test's own folder."),
        ("commanders", "table<integer, string>?", "A slot's commander, named likewise."),
        ("carry", "table?", "What the script reads as `mission.carried`."),
        ("allow_errors", "boolean?", "A script's error is then only a line of the log."),
    ],
};
