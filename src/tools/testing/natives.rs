//! What prelude.lua needs from Rust. A test may come from a stranger, so it has no files but its own folder's.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Error, Function, Lua, MultiValue, Table, Value};

use super::Suite;
use super::sandbox::{PRELUDE, compile};
use super::session::Session;
use super::start::Start;
use crate::battle;
use crate::content::Finder;
use crate::record::{Record, Time};
use crate::script::api::{self, Onlooker};
use crate::script::unmetered;
use crate::sim::{Made, Slot};

const BATTLES: usize = 100;
const PRINTED_LINES: usize = 1_000;
const PRINTED_CHARS: usize = 2_000;

/// What one test has made.
#[derive(Default)]
pub(super) struct Bench {
    pub sessions: Vec<Rc<RefCell<Session>>>,
    pub output: Vec<String>,
}

/// Runs the prelude, and gives the list that `test` adds to.
pub(super) fn install(lua: &Lua, suite: &Suite, bench: &Rc<RefCell<Bench>>) -> mlua::Result<Table> {
    let orders: Vec<&str> = api::ORDERS.iter().map(api::Function::name).collect();
    compile(lua, PRELUDE, include_bytes!("prelude.lua"))?.call((natives(lua, suite, bench)?, orders))
}

fn external(error: anyhow::Error) -> Error {
    Error::external(format!("{error:#}"))
}

fn natives(lua: &Lua, suite: &Suite, bench: &Rc<RefCell<Bench>>) -> mlua::Result<Table> {
    let ticks = |_: &Lua, time: Value| {
        let time = time.to_string()?.parse::<Time>();
        time.and_then(Time::deadline).map_err(external)
    };
    let (finder, printed) = (suite.finder.clone(), bench.clone());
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
        output.extend(
            (output.len() < PRINTED_LINES).then(|| line.to_string_lossy().chars().take(PRINTED_CHARS).collect()),
        );
        Ok(())
    };
    let (suite, bench) = (suite.clone(), bench.clone());
    let start = move |lua: &Lua, setup: Table| {
        if bench.borrow().sessions.len() == BATTLES {
            return Err(Error::runtime(format!("past the limit of {BATTLES} battles in one test")));
        }
        let start = Start::read(&setup, &suite).map_err(external)?;
        let session = Rc::new(RefCell::new(unmetered(|| Session::start(start)).map_err(external)?));
        bench.borrow_mut().sessions.push(session.clone());
        session.borrow_mut().listen().map_err(external)?;
        battle_natives(lua, &suite, &session)
    };
    lua.create_table_from([
        ("ticks", lua.create_function(ticks)?),
        ("module", lua.create_function(module)?),
        ("print", lua.create_function(print)?),
        ("start", lua.create_function(start)?),
    ])
}

fn battle_natives(lua: &Lua, suite: &Suite, session: &Rc<RefCell<Session>>) -> mlua::Result<Table> {
    let (onlooker, suite) = (session.borrow().live.battle().onlooker(), suite.clone());
    let step = bind(lua, session, |_, session, ()| {
        unmetered(|| session.step()).map_err(external)?;
        Ok((session.tick(), session.live.record().outcome().is_some()))
    })?;
    let log = bind(lua, session, |_, session, kind: Option<String>| {
        let lines = session.log.iter().filter(|line| kind.as_ref().is_none_or(|kind| kind == line.kind));
        Ok(lines.map(|line| line.text.clone()).collect::<Vec<_>>())
    })?;
    let state = bind(lua, session, |lua, session, path: String| {
        api::plain(lua, battle::select(&unmetered(|| session.live.battle_mut().state()), &path).map_err(external)?)
    })?;
    let replay = bind(lua, session, move |_, session, name: String| {
        let file = suite.file(&name).ok_or_else(|| Error::runtime(format!("there is no {name:?} beside the test")))?;
        Record::open(&file).and_then(|record| session.replay(&record)).map_err(external)
    })?;
    let table = lua.create_table_from([
        ("step", step),
        ("log", log),
        ("state", state),
        ("replay", replay),
        ("hear", bind(lua, session, |_, session, text: String| Ok(session.hear(&text)))?),
        ("order", ordering(lua, session, onlooker.clone(), true)?),
        ("check", ordering(lua, session, onlooker.clone(), false)?),
    ])?;
    table.set("world", onlooker.world(lua)?)?;
    Ok(table)
}

/// A function that gives a slot's order, or else only asks whether it would be refused.
fn ordering(lua: &Lua, session: &Rc<RefCell<Session>>, onlooker: Onlooker, gives: bool) -> mlua::Result<Function> {
    bind(lua, session, move |lua, session, (slot, name, arguments): (u8, String, MultiValue)| {
        let slot = Slot::try_from(slot).map_err(Error::runtime)?;
        onlooker.order(lua, &name, arguments, |order| match gives {
            true => unmetered(|| session.live.order(slot, order)),
            false => session.live.world().check(slot, order).map(|_| Made::default()),
        })
    })
}

fn bind<A: mlua::FromLuaMulti, R: mlua::IntoLuaMulti>(
    lua: &Lua,
    session: &Rc<RefCell<Session>>,
    work: impl Fn(&Lua, &mut Session, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let session = session.clone();
    lua.create_function(move |lua, arguments| work(lua, &mut session.borrow_mut(), arguments))
}
