//! Finds the last write to a script's variable.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use serde_json::Value;

use super::replayer::Replayer;
use crate::battle::{Battle, Probe, select};
use crate::record::{Record, moment};
use crate::script::watch::{Address, Function, Position, Sight, Sort, Subject, Tracker, Wanted, Watcher};
use crate::sim::Tick;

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
pub fn why(record: Arc<Record>, path: &str, at: Tick, goes_on: &dyn Fn() -> bool) -> Result<(Write, Vec<String>)> {
    let mut replayer = Replayer::new(record)?;
    replayer.playback().seek(at)?;
    let at = replayer.playback().tick();
    let (scripts, inner) = scripts_meant(replayer.playback().battle_mut(), path.trim())?;
    let address = |script: &Subject| Some((script.name().to_owned(), script.look(|look| look.address(inner))?));
    let mut inquiry = Inquiry { replayer, at, goes_on };
    let found = match scripts.iter().map(address).collect::<Option<Vec<_>>>() {
        Some(quarries) => inquiry.by_tracking(&quarries)?,
        None => inquiry.by_comparing(&scripts, inner)?,
    };
    if let Some(write) = found {
        return Ok((write, inquiry.replayer.playback().take_warnings()));
    }
    inquiry.replayer.playback().seek(at)?;
    Probe::new(path).select(inquiry.replayer.playback().battle_mut())?;
    bail!("no script had written {path:?} by {}; for a value of the world, use `redoubt trace`", moment(at))
}

/// The script that has the path, or if none has, all that may have had it; and the path within a script.
fn scripts_meant<'a>(battle: &mut Battle, path: &'a str) -> Result<(Vec<Subject>, &'a str)> {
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

fn shown(battle: &mut Battle, script: &str, path: &str) -> Value {
    let variables = battle.variables_of(script).unwrap_or_default();
    let error =
        battle.errors().find(|(name, _)| *name == script).map(|(_, error)| serde_json::json!({ "$error": error }));
    [variables, error.unwrap_or_default()].iter().find_map(|all| select(all, path).ok()).cloned().unwrap_or_default()
}

struct Inquiry<'a> {
    replayer: Replayer,
    at: Tick,
    goes_on: &'a dyn Fn() -> bool,
}

#[derive(Clone, PartialEq)]
enum Found {
    At(Position),
    /// The script went on in another VM, which had another value.
    Outside(Box<Write>),
}

impl Inquiry<'_> {
    fn play(&mut self, tick: Tick, watcher: &mut dyn Watcher) -> Result<()> {
        ensure!((self.goes_on)(), "the search was given up");
        self.replayer.play(tick, watcher).map(drop)
    }

    /// The battle before that step, unless it is the first.
    fn before(&mut self, tick: Tick) -> Result<Option<&mut Battle>> {
        let is_first = tick == self.replayer.record().start();
        self.replayer.playback().seek(tick.saturating_sub(1))?;
        Ok((!is_first).then(|| self.replayer.playback().battle_mut()))
    }

    /// For a variable that only tables lead to, in any of these scripts.
    fn by_tracking(&mut self, quarries: &[(String, Address)]) -> Result<Option<Write>> {
        let (mut write, mut change) = (None, None);
        for stretch in self.replayer.stretches(self.at, &[]) {
            let mut scripts = self.before(*stretch.start())?.map(|battle| battle.subjects()).unwrap_or_default();
            let mut hunt = Hunt::new(quarries, None);
            for tick in stretch {
                self.play(tick, &mut hunt)?;
                let before = std::mem::replace(&mut scripts, self.replayer.playback().battle().subjects());
                if !matches!(hunt.change, Some(Found::At(at)) if at.tick == tick)
                    && let Some(write) = quarries.iter().find_map(|quarry| across(tick, quarry, [&before, &scripts]))
                {
                    hunt.change = Some(Found::Outside(Box::new(write)));
                    hunt.write.clone_from(&hunt.change);
                }
            }
            (write, change) = (write.or(hunt.write), hunt.change);
            if change.is_some() {
                break;
            }
        }
        let change = self.explain(quarries, change.filter(|change| Some(change) != write.as_ref()))?.map(Box::new);
        Ok(self.explain(quarries, write)?.map(|write| Write { change, ..write }))
    }

    fn explain(&mut self, quarries: &[(String, Address)], found: Option<Found>) -> Result<Option<Write>> {
        Ok(match found {
            Some(Found::At(at)) => {
                let mut hunt = Hunt::new(quarries, Some(at));
                self.play(at.tick, &mut hunt)?;
                hunt.explained
            }
            Some(Found::Outside(write)) => Some(*write),
            None => None,
        })
    }

    /// For any other, such as a coroutine's local. It finds the last tick on which the value changed, and then the line.
    fn by_comparing(&mut self, scripts: &[Subject], path: &str) -> Result<Option<Write>> {
        let names: Vec<&str> = scripts.iter().map(Subject::name).collect();
        let read = |battle: &mut Battle| Vec::from_iter(names.iter().map(|name| shown(battle, name, path)));
        for stretch in self.replayer.stretches(self.at, &[]) {
            let mut values = self.before(*stretch.start())?.map_or(vec![Value::Null; names.len()], read);
            let mut change = None;
            for tick in stretch {
                let mut runs = Runs { names: &names, has_run: false };
                self.play(tick, &mut runs)?;
                if runs.has_run || self.replayer.record().keyframes().iter().any(|keyframe| keyframe.tick == tick) {
                    let before = std::mem::replace(&mut values, read(self.replayer.playback().battle_mut()));
                    let place = (0..names.len()).find(|&place| before[place] != values[place]);
                    change = place.map(|at| (tick, names[at], [before[at].clone(), values[at].clone()])).or(change);
                }
            }
            let Some((tick, script, values)) = change else { continue };
            let name = path.rsplit(['.', '[', ']']).find(|step| !step.is_empty()).unwrap_or_default();
            let mut suspect = Suspect { script, name, value: &values[1], write: None, line: None };
            self.play(tick, &mut suspect)?;
            let stack = |at| self.replayer.halt(at, |halt| Some(halt.script(script)?.look(|look| look.stack())));
            let mut stack = suspect.write.or(suspect.line).map(stack).transpose()?.flatten().unwrap_or_default();
            if suspect.write.is_none() {
                // The last line is no more than a guess, unless the value names it, as an error or a coroutine's does.
                let text = values[1].to_string();
                let is_named = |call: &Function| {
                    ["\"", ":"].iter().any(|end| text.contains(&format!("{}:{}{end}", call.file, call.line)))
                };
                stack.drain(..stack.iter().position(is_named).unwrap_or(stack.len()));
            }
            return Ok(Some(Write::new(tick, script, values, stack)));
        }
        Ok(None)
    }
}

/// The change that a step has brought by giving the script another VM, or its first.
fn across(tick: Tick, (name, address): &(String, Address), sides: [&[Subject]; 2]) -> Option<Write> {
    let sides = sides.map(|scripts| scripts.iter().find(|script| script.name() == name));
    if sides[0].zip(sides[1]).is_some_and(|(before, after)| before.is_same(after)) {
        return None;
    }
    let values = sides.map(|script| script.map_or(Value::Null, |script| script.look(|look| look.read(address))));
    (values[0] != values[1]).then(|| Write::new(tick, name, values, Vec::new()))
}

/// Notes the last write, and the last that changed the variable.
struct Hunt<'a> {
    trackers: Vec<(&'a str, Tracker)>,
    /// Among them, that of the script that is running.
    current: usize,
    write: Option<Found>,
    change: Option<Found>,
    to_explain: Option<Position>,
    explained: Option<Write>,
}

impl<'a> Hunt<'a> {
    fn new(quarries: &'a [(String, Address)], to_explain: Option<Position>) -> Self {
        let trackers = quarries.iter().map(|(name, address)| (name.as_str(), Tracker::new(address.clone()))).collect();
        Self { trackers, current: 0, write: None, change: None, to_explain, explained: None }
    }
}

impl Watcher for Hunt<'_> {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        let Some(place) = self.trackers.iter().position(|(name, _)| *name == script.name()) else {
            return Wanted::default();
        };
        self.current = place;
        Wanted::of(self.trackers[place].1.begin(script))
    }

    fn see(&mut self, sight: &Sight) {
        let (script, tracker) = &mut self.trackers[self.current];
        let Some(has_changed) = tracker.see(sight) else { return };
        self.write = Some(Found::At(sight.at));
        if has_changed {
            self.change = Some(Found::At(sight.at));
        }
        if self.to_explain == Some(sight.at) {
            self.explained = Some(Write::new(sight.at.tick, script, tracker.values(sight), sight.look.stack()));
        }
    }
}

struct Runs<'a> {
    names: &'a [&'a str],
    has_run: bool,
}

impl Watcher for Runs<'_> {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        self.has_run |= self.names.contains(&script.name());
        Wanted::default()
    }

    fn see(&mut self, _: &Sight) {}
}

/// Notes the last write of that value to that name, and the script's last line.
struct Suspect<'a> {
    script: &'a str,
    name: &'a str,
    value: &'a Value,
    write: Option<Position>,
    line: Option<Position>,
}

impl Watcher for Suspect<'_> {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        Wanted::of(if script.name() == self.script { &[Sort::Line, Sort::Write, Sort::Local] } else { &[] })
    }

    fn see(&mut self, sight: &Sight) {
        if sight.line().is_some() {
            self.line = Some(sight.at);
        } else if sight.is_write_of(self.name, self.value) {
            self.write = Some(sight.at);
        }
    }
}
