//! Assembling a Setup, which takes a trial run of each script's top level to learn what it requires.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, bail};
use mlua::chunk::ChunkMode;
use mlua::{Lua, LuaOptions, StdLib};

use super::Mode;
use super::runner::launch;
use crate::content::{self, Finder, Inspection, Reloaded, Request, Setup, Sources, Who};
use crate::script::api::Context;
use crate::script::{Modules, restart_clock};
use crate::sim::{Giver, Slot};

pub fn prepare(request: &Request) -> Result<Setup> {
    let setup = content::assemble(request, &discover)?;
    // A starting fort that cannot be built is bad input, to be refused before any record is opened.
    let with_line =
        |error| Inspection::of(request).ok().and_then(|found| found.faults.into_iter().next()).unwrap_or(error);
    setup.world().map(|_| setup).map_err(with_line)
}

/// The same battle with its scripts read again, for [`Battle::adopt`](super::Battle::adopt).
pub fn reload(setup: &Setup, sources: &Sources) -> Result<Reloaded> {
    content::reload(setup, sources, &discover)
}

/// The same battle with other players in some slots, for [`Battle::adopt`](super::Battle::adopt).
pub fn recast(setup: &Setup, slots: &[(Slot, Who)]) -> Result<Setup> {
    content::recast(setup, slots, &discover)
}

/// Serves modules from their folders, and remembers which were asked for.
struct Witness {
    finder: Finder,
    asked: RefCell<BTreeMap<String, Option<Arc<[u8]>>>>,
}

impl Modules for Witness {
    fn source(&self, path: &str) -> Option<Arc<[u8]>> {
        // A file that cannot be read is reported when the program is gathered.
        // A slow disk must not stop the script, or the modules after this one would be left out of the battle.
        let read = || self.finder.source(path).ok().flatten().map(Arc::from).inspect(|_| restart_clock());
        self.asked.borrow_mut().entry(path.into()).or_insert_with(read).clone()
    }
}

/// Any error but one of syntax is left for the battle, where it stops that script alone.
fn discover(finder: &Finder, setup: &Setup, name: &str, slot: Option<Slot>) -> Result<Vec<String>> {
    let witness = Rc::new(Witness { finder: finder.clone(), asked: RefCell::default() });
    let setup = Arc::new(setup.clone());
    let context = Context {
        setup,
        name: name.into(),
        api: content::API_VERSION,
        giver: Giver::World,
        slot,
        world: None,
        awake: Cell::new(false),
        refusals: Rc::default(),
        meter: Rc::default(),
    };
    // Without a traceback, it never began to run.
    let launched = launch(context, &finder.main, witness.clone(), Mode::Live, Default::default());
    if launched.is_err_and(|fault| fault.repeatable && fault.traceback.is_empty()) {
        check_syntax(finder)?;
    }
    Ok(witness.asked.take().into_keys().collect())
}

fn check_syntax(finder: &Finder) -> Result<()> {
    let source = finder.source(&finder.main)?.unwrap_or_default();
    let path = finder.folder.show(&finder.main);
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::default()).map_err(|error| anyhow::anyhow!("{error}"))?;
    match lua.load(source).set_name("=").set_mode(ChunkMode::Text).into_function() {
        Err(mlua::Error::SyntaxError { message, .. }) if message.starts_with(':') => bail!("{path}{message}"),
        Err(mlua::Error::SyntaxError { message, .. }) => bail!("{path}: {message}"),
        _ => Ok(()),
    }
}
