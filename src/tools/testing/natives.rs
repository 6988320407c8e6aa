//! The Lua that a test runs in, and what prelude.lua needs from Rust. A test may come from a stranger, so it has no
//! files but its own folder's, and limits on its memory and its loops.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{Error, Function, HookTriggers, Lua, LuaOptions, MultiValue, StdLib, Table, Value, VmState};

use super::Suite;
use super::session::Session;
use super::start::Start;
use crate::battle;
use crate::record::{Record, Time};
use crate::script::api::{self, Onlooker};
use crate::sim::{Made, Slot};

const PRELUDE: &str = "[test]";
const MEMORY_BYTES: usize = 256 << 20;
/// Instructions for one test, in millions.
const MILLIONS: u32 = 500;
const BATTLES: usize = 100;
const PRINTED_LINES: usize = 1_000;

/// What one test has made.
#[derive(Default)]
pub(super) struct Bench {
    pub sessions: Vec<Rc<RefCell<Session>>>,
    pub output: Vec<String>,
}

/// A Lua with the prelude run, and the list that `test` adds to.
pub(super) fn open(suite: &Suite, bench: &Rc<RefCell<Bench>>) -> mlua::Result<(Lua, Table)> {
    let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8, LuaOptions::default())?;
    lua.set_memory_limit(MEMORY_BYTES)?;
    let millions = Cell::new(0);
    lua.set_hook(HookTriggers::new().every_nth_instruction(1_000_000), move |lua, _| {
        millions.set(millions.get() + 1);
        if millions.get() < MILLIONS {
            return Ok(VmState::Continue);
        }
        // From here on every instruction fails, so that no `pcall` can go on with the loop.
        let stop =
            || Error::runtime(format!("over the limit of {MILLIONS} million instructions; look for an endless loop"));
        lua.set_hook(HookTriggers::new().every_nth_instruction(1), move |_, _| Err(stop()))?;
        Err(stop())
    })?;
    let orders: Vec<&str> = api::ORDERS.iter().map(api::Function::name).collect();
    let tests = compile(&lua, PRELUDE, include_bytes!("prelude.lua"))?.call((natives(&lua, suite, bench)?, orders))?;
    Ok((lua, tests))
}

/// Source text only. Lua cuts a long path short in its messages, so the path is put back whole.
pub(super) fn compile(lua: &Lua, path: &str, source: &[u8]) -> mlua::Result<Function> {
    let chunk = lua.load(source).set_name(format!("={path}")).set_mode(ChunkMode::Text).into_function();
    chunk.map_err(|error| match error {
        Error::SyntaxError { message, .. } => Error::runtime(format!("{path}:{}", without_position(&message, true))),
        other => other,
    })
}

/// Runs a function. Its error is worded with the innermost line of the test's own code.
pub(super) fn call(lua: &Lua, suite: &Suite, function: Function) -> Result<(), String> {
    let locate = |lua: &Lua, error: Value| {
        let place = |frame: &mlua::debug::Debug| {
            let source = frame.source().source?.strip_prefix('=')?.to_owned();
            let is_own = source != PRELUDE && source.ends_with(".lua");
            frame.current_line().filter(|_| is_own).map(|line| format!("{source}:{line}"))
        };
        let mut frames = (0..).map_while(|level| lua.inspect_stack(level, place));
        let what = match &error {
            Value::Error(error) => word(error),
            other => without_position(&other.to_string()?, false).to_owned(),
        };
        Ok(frames.find_map(|place| place).map_or_else(|| what.clone(), |place| format!("{place}: {what}")))
    };
    let xpcall = lua.globals().get::<Function>("xpcall");
    match xpcall.and_then(|xpcall| xpcall.call::<(bool, Value)>((function, lua.create_function(locate)?))) {
        Ok((true, _)) => Ok(()),
        Ok((false, message)) => Err(message.to_string().unwrap_or_default()),
        Err(error) => Err(format!("{}: {}", suite.show(), word(&error))),
    }
}

/// What follows a leading `file:line: `, or with `keep_line`, what follows `file:`.
fn without_position(message: &str, keep_line: bool) -> &str {
    let after = |(colon, _): (usize, &str)| {
        let (line, rest) = message[colon + 1..].split_once(": ")?;
        line.parse::<u32>().ok().map(|_| if keep_line { &message[colon + 1..] } else { rest })
    };
    message.match_indices(':').take(2).find_map(after).unwrap_or(message)
}

pub(super) fn word(error: &Error) -> String {
    match error {
        Error::CallbackError { cause, .. } => word(cause),
        Error::ExternalError(error) => error.to_string(),
        other => crate::script::word(other, "?"),
    }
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
        let path = format!("{}.lua", name.replace('.', "/"));
        let source = finder.source(&path).map_err(external)?;
        let source = source.ok_or_else(|| Error::runtime(format!("module '{name}' not found: there is no {path}")))?;
        compile(lua, &finder.folder.show(&path), &source)
    };
    let print = move |_: &Lua, line: mlua::LuaString| {
        let output = &mut printed.borrow_mut().output;
        output.extend((output.len() < PRINTED_LINES).then(|| line.to_string_lossy().chars().take(2_000).collect()));
        Ok(())
    };
    let (suite, bench) = (suite.clone(), bench.clone());
    let start = move |lua: &Lua, setup: Table| {
        if bench.borrow().sessions.len() == BATTLES {
            return Err(Error::runtime(format!("past the limit of {BATTLES} battles in one test")));
        }
        let session = Rc::new(RefCell::new(Start::read(&setup, &suite).and_then(Session::start).map_err(external)?));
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
        session.step().map_err(external)?;
        Ok((session.tick(), session.live.record().outcome().is_some()))
    })?;
    let log = bind(lua, session, |_, session, kind: Option<String>| {
        let lines = session.log.iter().filter(|line| kind.as_ref().is_none_or(|kind| kind == line.kind));
        Ok(lines.map(|line| line.text.clone()).collect::<Vec<_>>())
    })?;
    let state = bind(lua, session, |lua, session, path: String| {
        api::plain(lua, battle::select(&session.live.battle_mut().state(), &path).map_err(external)?)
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
            true => session.live.order(slot, order),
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
