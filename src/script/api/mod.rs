//! The game's Lua API: `world`, `fort` and `mission`. Each function is declared once, with its manual entry.

mod aiming;
mod argument;
mod buttons;
mod call;
mod changes;
mod classes;
pub mod declared;
mod drawings;
mod filter;
mod fort;
mod land;
mod meter;
mod mission;
mod motion;
mod onlooker;
mod orders;
mod plain;
mod refusals;
mod shots;
mod staging;
mod story;
pub mod versions;
mod world;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Lua, MultiValue, Table};

pub use call::Function;
use call::{Answer, Call, Stop};
pub use classes::{CLASSES, Class, event, outcome};
pub use meter::Meter;
pub use onlooker::{ORDERS, Onlooker};
pub use plain::{carried, plain};
pub use refusals::{Refusals, Refused};
#[cfg(all(test, feature = "view"))]
pub use staging::SOUNDS;

use crate::content::Setup;
use crate::sim::{Giver, Slot, World};

/// A global table of functions.
pub struct Namespace {
    pub name: &'static str,
    pub about: &'static str,
    /// Values that are there from the top level on, as (name, type, description).
    pub constants: &'static [(&'static str, &'static str, &'static str)],
    pub functions: &'static [&'static [Function]],
}

pub const WORLD: Namespace = Namespace {
    name: "world",
    about: "Reads the battle. Every script has it, from `on_start` on. Positions are in metres, with y upwards.",
    constants: &[],
    functions: &[world::FUNCTIONS, land::FUNCTIONS, aiming::FUNCTIONS, motion::WORLD, buttons::WORLD, drawings::WORLD],
};

pub const FORT: Namespace = Namespace {
    name: "fort",
    about: "An AI's orders for its own slot, the same as a player's. Each returns what it made, or `nil, reason`.",
    constants: &[
        ("slot", "integer", "The slot that it plays."),
        ("plan", "string?", "The plan chosen for it."),
        ("style", "string?", "The style in which it is asked to design a fort of its own, in place of that plan."),
        ("orders_a_minute", "integer?", "A contest's limit on its orders in any 60 seconds."),
        ("instructions", "integer?", "A contest's limit on its instructions in the battle."),
    ],
    functions: &[orders::FUNCTIONS, fort::FUNCTIONS, drawings::FORT],
};

pub const MISSION: Namespace = Namespace {
    name: "mission",
    about: "A mission script's powers. Those that can fail return `nil, reason`.",
    constants: &[
        ("options", "table<string, any>", "The values of the options in mission.toml."),
        ("team", "integer", "The team that the mission is written for: that of its first human slot."),
        ("slot", "integer?", "For a commander, the slot that it commands."),
        ("carried", "table", "What the mission before gave to `mission.carry`, or an empty table."),
    ],
    functions: &[
        story::FUNCTIONS,
        mission::FUNCTIONS,
        buttons::MISSION,
        drawings::MISSION,
        shots::FUNCTIONS,
        motion::MISSION,
        changes::FUNCTIONS,
        staging::FUNCTIONS,
    ],
};

/// Whom one VM's functions act for.
pub struct Context {
    pub setup: Arc<Setup>,
    /// The script's, such as `mission` or `ai2`.
    pub name: String,
    /// The version of the API that its script sees.
    pub api: u32,
    pub giver: Giver,
    /// An AI's slot. A mission script has none.
    pub slot: Option<Slot>,
    /// None only while it is being found out which modules a script loads.
    pub world: Option<Rc<RefCell<World>>>,
    /// Set once the top level has run. It runs again at every restore, so it must not see the world.
    pub awake: Cell<bool>,
    pub refusals: Rc<Refusals>,
    pub meter: Rc<RefCell<Meter>>,
}

impl Context {
    fn commanded(&self) -> Option<Slot> {
        self.setup.mod_of(&self.name)?.commands
    }
}

/// Makes the namespaces that this script may use.
pub fn install(lua: &Lua, context: &Rc<Context>) -> mlua::Result<Table> {
    versions::set(lua, context.api);
    lua.set_app_data(context.clone());
    let own = if let Some(slot) = context.slot {
        let fort = bind(lua, &FORT, context)?;
        fort.raw_set("slot", slot.number())?;
        fort.raw_set("plan", context.setup.player(slot).and_then(|player| player.strategy.as_deref()))?;
        fort.raw_set("style", context.setup.player(slot).and_then(|player| player.style.as_deref()))?;
        fort.raw_set("orders_a_minute", context.setup.contest.orders_a_minute)?;
        fort.raw_set("instructions", context.setup.contest.instructions)?;
        (FORT.name, versions::hide_newer(lua, FORT.name, fort)?)
    } else {
        let mission = bind(lua, &MISSION, context)?;
        mission.raw_set("options", plain(lua, &context.setup.options)?)?;
        mission.raw_set("team", context.setup.mission.team.number())?;
        mission.raw_set("slot", context.commanded().map(Slot::number))?;
        let carried = serde_json::from_str(context.setup.carried.as_deref().unwrap_or("{}"));
        mission.raw_set("carried", plain::from_json(lua, carried.map_err(mlua::Error::runtime)?)?)?;
        (MISSION.name, versions::hide_newer(lua, MISSION.name, mission)?)
    };
    let world = versions::hide_newer(lua, WORLD.name, bind(lua, &WORLD, context)?)?;
    versions::hide_newer(lua, "_G", lua.create_table_from([(WORLD.name, world), own])?)
}

fn bind(lua: &Lua, namespace: &'static Namespace, context: &Rc<Context>) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    for function in namespace.functions.iter().copied().flatten() {
        let context = context.clone();
        let run = move |lua: &Lua, arguments: MultiValue| Call::run(lua, &context, namespace.name, function, arguments);
        table.raw_set(function.name(), lua.create_function(run)?)?;
    }
    Ok(table)
}
