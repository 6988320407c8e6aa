//! Finds the last write to a script's variable.

mod comparing;
mod tracking;

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use serde_json::Value;

use self::comparing::shown;
use super::replayer::Replayer;
use crate::battle::{Battle, Probe};
use crate::record::{Record, moment};
use crate::script::watch::{Function, Subject, Watcher};
use crate::sim::Tick;
use crate::tasks;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Write {
    pub tick: Tick,
    pub script: String,
    /// None if no line of the author's made it: the record begins with it, or an anchor or a library brought it.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub old: Value,
    pub new: Value,
    /// Innermost first.
    pub stack: Vec<Function>,
    /// If it left the value as it was, the last that did not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Box<Write>>,
}

impl Write {
    fn new(tick: Tick, script: &str, [old, new]: [Value; 2], stack: Vec<Function>) -> Self {
        let (file, line) = stack.first().map(|call| (call.file.clone(), call.line)).unzip();
        Self { tick, script: script.into(), file, line, old, new, stack, change: None }
    }
}

/// `path` is as `redoubt state` has it. `goes_on` is asked before each tick that is played. Playback's warnings come too.
pub async fn why(
    record: Arc<Record>,
    path: &str,
    at: Tick,
    goes_on: &dyn Fn() -> bool,
) -> Result<(Write, Vec<String>)> {
    let mut replayer = Replayer::new(record)?;
    replayer.playback().go_to(at).await?;
    let at = replayer.playback().tick();
    let (scripts, inner) = scripts_meant(replayer.playback().battle_mut(), path.trim())?;
    let address = |script: &Subject| Some((script.name().to_owned(), script.look(|look| look.address(inner))?));
    let mut inquiry = Inquiry { replayer, at, goes_on };
    let found = match scripts.iter().map(address).collect::<Option<Vec<_>>>() {
        Some(quarries) => inquiry.by_tracking(&quarries).await?,
        None => inquiry.by_comparing(&scripts, inner).await?,
    };
    if let Some(write) = found {
        return Ok((write, inquiry.replayer.playback().take_warnings()));
    }
    inquiry.replayer.playback().go_to(at).await?;
    Probe::new(path).select(inquiry.replayer.playback().battle_mut())?;
    bail!("no script had written {path:?} by {}; for a value of the world, use `redoubt trace`", moment(at))
}

/// The script that has the path, or if none has, all that may have had it; and the path within a script.
fn scripts_meant<'a>(battle: &mut Battle, path: &'a str) -> Result<(Vec<Subject>, &'a str)> {
    ensure!(path != "scripts", "name one variable of one script, such as scripts.mission.data.left");
    let is_of_world = path.split(['.', '[']).next() == Some("world");
    ensure!(!is_of_world, "{path:?} is no variable of a script; `redoubt trace` says when the world changed");
    let (path, mut scripts) = (path.strip_prefix("scripts.").unwrap_or(path), battle.subjects());
    let within = |name: &str| path.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
    if let Some((script, inner)) = scripts.iter().find_map(|script| Some((script, within(script.name())?))) {
        ensure!(!inner.is_empty(), "{path:?} is a whole script; name one of its variables, such as {path}.data");
        return Ok((vec![script.clone()], inner.trim_start_matches('.')));
    }
    if let Some((name, error)) = battle.errors().find(|(name, _)| within(name).is_some()) {
        bail!("{name} lost its variables when it was stopped; give a time before {}", moment(error.tick));
    }
    let mut has_it = |script: &Subject| match script.look(|look| look.address(path).map(|it| look.read(&it))) {
        Some(value) => !value.is_null(),
        None => !shown(battle, script.name(), path).is_null(),
    };
    match &scripts.iter().filter(|script| has_it(script)).cloned().collect::<Vec<_>>()[..] {
        [] => {}
        [only] => scripts = vec![only.clone()],
        [one, other, ..] => {
            bail!("both {} and {} have {path:?}; begin the path with the script's name", one.name(), other.name())
        }
    }
    Ok((scripts, path))
}

struct Inquiry<'a> {
    replayer: Replayer,
    at: Tick,
    goes_on: &'a dyn Fn() -> bool,
}

impl Inquiry<'_> {
    async fn play(&mut self, tick: Tick, watcher: &mut dyn Watcher) -> Result<()> {
        tasks::pause().await;
        ensure!((self.goes_on)(), "the search was given up");
        self.replayer.play(tick, watcher).map(drop)
    }

    /// The battle before that step, unless it is the first.
    async fn before(&mut self, tick: Tick) -> Result<Option<&mut Battle>> {
        let is_first = tick == self.replayer.record().start();
        self.replayer.playback().go_to(tick.saturating_sub(1)).await?;
        Ok((!is_first).then(|| self.replayer.playback().battle_mut()))
    }
}
