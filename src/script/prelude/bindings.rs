//! What the prelude needs from Rust: the clock, the log, and code.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::LazyLock;

use mlua::{Error, Function, IntoLuaMulti, LuaString};

use super::Prelude;
use crate::content::{Finder, text};
use crate::script::chunks::{self, Chunks};
use crate::script::log::Log;
use crate::script::native::{self, Code, Heap, State, Value};
use crate::script::state::{Baseline, Context};
use crate::script::{Renumbering, watch};

/// Modules cost the same whether or not they were compiled before.
const MODULE_BYTES_PER_INSTRUCTION: usize = 16;
const MAX_MODULE_NAME_BYTES: usize = 200;

/// What a VM shares with the functions that its script calls.
pub struct Shared {
    pub state: State,
    pub chunks: RefCell<Chunks>,
    pub log: RefCell<Log>,
    /// Whether it has done more than run its top level.
    pub has_started: Cell<bool>,
    pub renumbering: Renumbering,
    /// The path of its first file.
    pub main: String,
    pub baseline: OnceCell<Baseline>,
}

impl Shared {
    /// Empty until the top level has run.
    pub fn baseline(&self) -> &Baseline {
        static EMPTY: LazyLock<Baseline> = LazyLock::new(Baseline::default);
        self.baseline.get().unwrap_or_else(|| &EMPTY)
    }

    pub fn with_context<'h, R>(&self, heap: Heap<'h>, work: impl FnOnce(Context<'_, 'h>) -> R) -> R {
        work(Context { heap, baseline: self.baseline(), chunks: &self.chunks.borrow(), main: &self.main })
    }
}

/// Lets a costly function of the game's API pay from the running script's budget. The amount must depend only on the
/// battle's state. Return the error as it is: the script has been stopped.
pub fn charge(instructions: u64) -> mlua::Result<()> {
    if native::spend(instructions) { Ok(()) } else { Err(Error::runtime("the script was stopped")) }
}

/// The table that each file of the prelude is given.
pub fn table(
    shared: &Rc<Shared>,
    prelude: Prelude,
    api: mlua::Table,
    event_kinds: &[&str],
) -> mlua::Result<mlua::Table> {
    let lua = shared.state.lua();
    let native: mlua::Table = lua.named_registry_value("redoubt.native")?;
    let is_first = prelude.api <= 1;
    let own_kinds = ["start", "tick", "finish"].into_iter().chain((!is_first).then_some("reload"));
    let kinds: Vec<String> = event_kinds.iter().copied().chain(own_kinds).map(String::from).collect();
    native.set("api", api)?;
    native.set("roots", lua.create_table()?)?;
    native.set("event_kinds", kinds.as_slice())?;

    let word_error = lua.create_function(|_, (error, name): (Error, String)| Ok(word(&error, &name)))?;
    let guard: Function = native.get("guard")?;
    let add = |key: &str, name: &str, function: Function| {
        native.set(key, guard.call::<Function>((function, name, &word_error))?)
    };
    add("now", "os.clock", bind(shared, |shared, ()| Ok(shared.state.tick().get()))?)?;
    add("emit", "log", bind(shared, emit)?)?;
    add("compile", "load", bind(shared, compile)?)?;
    add("open_module", "require", bind(shared, open_module)?)?;
    add(
        "unknown_kind",
        "events.on",
        bind(shared, move |_, kind: LuaString| Ok(unknown_kind(&kind, &kinds, is_first)))?,
    )?;
    if !is_first {
        add("renumbered", "timer", bind(shared, |shared, usual: i64| Ok(shared.renumbering.handle(usual)))?)?;
    }
    native.set("word_error", word_error)?;
    Ok(native)
}

/// A function that runs a file's top level.
pub fn main_chunk(shared: &Shared, path: &str) -> mlua::Result<Option<(Function, usize)>> {
    shared.state.inspect(|heap| {
        let mut chunks = shared.chunks.borrow_mut();
        let Some(file) = chunks.open(heap, path).map_err(Error::runtime)? else { return Ok(None) };
        let globals = heap.import(shared.state.lua().globals())?;
        Ok(Some((shared.state.lua().unpack(instantiate(heap, file.main(heap), globals)?)?, file.text.len())))
    })
}

/// The state owns its functions, so they must not own the state.
fn bind<A: mlua::FromLuaMulti, R: IntoLuaMulti>(
    shared: &Rc<Shared>,
    function: impl Fn(&Rc<Shared>, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let weak: Weak<Shared> = Rc::downgrade(shared);
    shared.state.lua().create_function(move |_, arguments| {
        let shared = weak.upgrade().ok_or(Error::CallbackDestructed)?;
        function(&shared, arguments)
    })
}

fn emit(shared: &Rc<Shared>, line: LuaString) -> mlua::Result<()> {
    if !native::is_evaluating()
        && let Some(kept) = shared.log.borrow_mut().write(&line.as_bytes())
    {
        watch::log(shared, kept);
    }
    Ok(())
}

fn instantiate<'h>(heap: Heap<'h>, main: Code<'h>, environment: Value<'h>) -> mlua::Result<mlua::Value> {
    heap.export(Value::Closure(heap.new_closure(main, &[heap.new_cell(environment)])))
}

fn compile(
    shared: &Rc<Shared>,
    (text, name, environment): (LuaString, LuaString, mlua::Value),
) -> mlua::Result<mlua::MultiValue> {
    let lua = shared.state.lua();
    charge(100 + (text.as_bytes().len() + name.as_bytes().len() / 16) as u64)?;
    shared.state.inspect(|heap| {
        let Value::Str(text) = heap.import(text)? else { return ().into_lua_multi(lua) };
        match heap.compile_loaded(text, &name.as_bytes()) {
            Ok(functions) => instantiate(heap, functions[0], heap.import(environment)?)?.into_lua_multi(lua),
            Err(message) => (mlua::Nil, lua.create_string(message)?).into_lua_multi(lua),
        }
    })
}

fn open_module(shared: &Rc<Shared>, name: LuaString) -> mlua::Result<(Function, String)> {
    let name = shorten(&name);
    let paths = Finder::module_paths(&name);
    if !chunks::is_plain_path(&paths[0]) || name.len() >= MAX_MODULE_NAME_BYTES {
        let advice = "name a module in the script's folder or below it, like \"waves\" or \"lib.waves\"";
        return Err(Error::runtime(format!("module '{name}' not found: {advice}")));
    }
    for path in &paths {
        if let Some((chunk, source_bytes)) = main_chunk(shared, path)? {
            charge((source_bytes / MODULE_BYTES_PER_INSTRUCTION) as u64)?;
            return Ok((chunk, path.clone()));
        }
    }
    let advice = match name.strip_suffix(".lua") {
        Some(bare) => format!("leave out the extension: require \"{bare}\""),
        None if shared.has_started.get() => format!(
            "there is no {} in the battle; name it by a literal string, or require it at the top level",
            paths[0]
        ),
        None => format!("there is no {} or {} beside the script", paths[0], paths[1]),
    };
    Err(Error::runtime(format!("module '{name}' not found: {advice}")))
}

fn unknown_kind(kind: &LuaString, kinds: &[String], is_first_api: bool) -> String {
    let kind = shorten(kind);
    if !is_first_api {
        return text::unknown("event", &kind, kinds.iter().map(String::as_str)).replace('"', "'");
    }
    let nearest = kinds.iter().min_by_key(|known| strsim::damerau_levenshtein(&kind, known));
    format!("there is no event '{kind}'; did you mean '{}'?", nearest.map_or("", String::as_str))
}

fn shorten(text: &LuaString) -> String {
    let bytes = text.as_bytes();
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_MODULE_NAME_BYTES)]).into_owned()
}

/// One of mlua's errors, worded as Lua's own library would.
pub fn word(error: &Error, function: &str) -> String {
    match error {
        Error::CallbackError { cause, .. } => word(cause, function),
        Error::RuntimeError(message) => message.split("\nstack traceback:").next().unwrap_or_default().to_owned(),
        Error::BadArgument { pos, cause, .. } => {
            format!("bad argument #{pos} to '{function}' ({})", word(cause, function))
        }
        Error::FromLuaConversionError { from, to, message } => {
            let expected = lua_type(to);
            match message {
                Some(message) if matches!(*from, "integer" | "number") && expected == "integer" => message.clone(),
                _ => format!("{expected} expected, got {}", if *from == "integer" { "number" } else { from }),
            }
        }
        Error::WithContext { context, cause } => format!("{context}: {}", word(cause, function)),
        other => other.to_string(),
    }
}

fn lua_type(rust_type: &str) -> &str {
    match rust_type {
        "i8" | "i16" | "i32" | "i64" | "isize" | "u8" | "u16" | "u32" | "u64" | "usize" => "integer",
        "f32" | "f64" => "number",
        "String" | "&str" => "string",
        other if other.starts_with("Vec") => "table",
        other => other,
    }
}
