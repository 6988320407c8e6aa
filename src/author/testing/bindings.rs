//! What prelude.lua needs from Rust. A test may come from a stranger, so it has no files but its own folder's.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Error, Function, Lua, MultiValue, Table, Value};

use super::Suite;
use super::sandbox::{PRELUDE, compile};
use super::start::Start;
use super::test_battle::TestBattle;
use crate::battle;
use crate::content::Finder;
use crate::record::{Record, Time};
use crate::script::api::{self, Onlooker};
use crate::script::unmetered;
use crate::sim::{Made, Slot, Tick};

const BATTLES: usize = 100;
const PRINTED_LINES: usize = 1_000;
const PRINTED_CHARS: usize = 2_000;

/// What one test has made.
#[derive(Default)]
pub(super) struct Products {
    pub battles: Vec<Rc<RefCell<TestBattle>>>,
    pub output: Vec<String>,
}

/// Runs the prelude, and gives the list that `test` adds to.
pub(super) fn install(lua: &Lua, suite: &Suite, products: &Rc<RefCell<Products>>) -> mlua::Result<Table> {
    let orders: Vec<&str> = api::ORDERS.iter().map(api::Function::name).collect();
    compile(lua, PRELUDE, include_bytes!("prelude.lua"))?.call((bindings(lua, suite, products)?, orders))
}

fn external(error: anyhow::Error) -> Error {
    Error::external(format!("{error:#}"))
}

fn bindings(lua: &Lua, suite: &Suite, products: &Rc<RefCell<Products>>) -> mlua::Result<Table> {
    let ticks = |_: &Lua, time: Value| {
        let time = time.to_string()?.parse::<Time>();
        time.and_then(Time::deadline).map_err(external)
    };
    let (finder, printed) = (suite.finder.clone(), products.clone());
    let module = move |lua: &Lua, name: String| {
        let paths = Finder::module_paths(&name);
        for path in &paths {
            if let Some(source) = finder.source(path).map_err(external)? {
                return compile(lua, &finder.folder.show(path), &source);
            }
        }
        Err(Error::runtime(format!("module '{name}' not found: there is no {}", paths[0])))
    };
    let print = move |_: &Lua, line: mlua::LuaString| {
        let output = &mut printed.borrow_mut().output;
        if output.len() < PRINTED_LINES {
            output.push(line.to_string_lossy().chars().take(PRINTED_CHARS).collect());
        }
        Ok(())
    };
    let (suite, products) = (suite.clone(), products.clone());
    let start = move |lua: &Lua, setup: Table| {
        add_battle(lua, &suite, &products, &|| TestBattle::start(Start::read(&setup, &suite)?))
    };
    lua.create_table_from([
        ("ticks", lua.create_function(ticks)?),
        ("module", lua.create_function(module)?),
        ("print", lua.create_function(print)?),
        ("start", lua.create_function(start)?),
    ])
}

fn add_battle(
    lua: &Lua,
    suite: &Suite,
    products: &Rc<RefCell<Products>>,
    make: &dyn Fn() -> anyhow::Result<TestBattle>,
) -> mlua::Result<Table> {
    if products.borrow().battles.len() == BATTLES {
        return Err(Error::runtime(format!("past the limit of {BATTLES} battles in one test")));
    }
    let battle = Rc::new(RefCell::new(unmetered(make).map_err(external)?));
    products.borrow_mut().battles.push(battle.clone());
    battle.borrow_mut().listen().map_err(external)?;
    let table = battle_bindings(lua, suite, &battle)?;
    let (suite, products) = (suite.clone(), products.clone());
    let rewind = bind(lua, &battle, move |lua, battle, (tick, slot): (Tick, u8)| {
        let slot = Slot::try_from(slot).map_err(Error::runtime)?;
        add_battle(lua, &suite, &products, &|| battle.rewound(tick, slot))
    })?;
    table.set("rewind", rewind).map(|()| table)
}

fn battle_bindings(lua: &Lua, suite: &Suite, battle: &Rc<RefCell<TestBattle>>) -> mlua::Result<Table> {
    let (onlooker, suite) = (battle.borrow().live.battle().onlooker(), suite.clone());
    let step = bind(lua, battle, |_, battle, ()| {
        unmetered(|| battle.step()).map_err(external)?;
        Ok((battle.tick(), battle.live.record().outcome().is_some()))
    })?;
    let log = bind(lua, battle, |_, battle, kind: Option<String>| {
        unmetered(|| battle.texts(kind.as_deref())).map_err(external)
    })?;
    let state = bind(lua, battle, |lua, battle, path: String| {
        api::plain(lua, battle::select(&unmetered(|| battle.live.battle_mut().state()), &path).map_err(external)?)
    })?;
    let replay = bind(lua, battle, move |_, battle, name: String| {
        let file = suite.file(&name).ok_or_else(|| Error::runtime(format!("there is no {name:?} beside the test")))?;
        Record::open(&file).and_then(|record| battle.replay(&record)).map_err(external)
    })?;
    let table = lua.create_table_from([
        ("step", step),
        ("log", log),
        ("state", state),
        ("replay", replay),
        ("hear", bind(lua, battle, |_, battle, text: String| Ok(battle.hear(&text)))?),
        ("order", ordering(lua, battle, onlooker.clone(), true)?),
        ("check", ordering(lua, battle, onlooker.clone(), false)?),
    ])?;
    table.set("world", onlooker.world(lua)?)?;
    Ok(table)
}

/// A function that gives a slot's order, or else only asks whether it would be refused.
fn ordering(lua: &Lua, battle: &Rc<RefCell<TestBattle>>, onlooker: Onlooker, gives: bool) -> mlua::Result<Function> {
    bind(lua, battle, move |lua, battle, (slot, name, arguments): (u8, String, MultiValue)| {
        let slot = Slot::try_from(slot).map_err(Error::runtime)?;
        onlooker.order(lua, &name, arguments, |order| match gives {
            true => unmetered(|| battle.live.order(slot, order)),
            false => battle.live.world().check(slot, order).map(|_| Made::default()),
        })
    })
}

fn bind<A: mlua::FromLuaMulti, R: mlua::IntoLuaMulti>(
    lua: &Lua,
    battle: &Rc<RefCell<TestBattle>>,
    work: impl Fn(&Lua, &mut TestBattle, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let battle = battle.clone();
    lua.create_function(move |lua, arguments| work(lua, &mut battle.borrow_mut(), arguments))
}
