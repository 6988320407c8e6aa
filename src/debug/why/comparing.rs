//! The last change of any other value, such as a coroutine's local, found by reading all of a script's variables.
//!
//! Reading is slow, so it is done on each tick only in the seconds that are suspect.

use std::ops::RangeInclusive;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Inquiry, Write};
use crate::battle::{Battle, Probe, select};
use crate::debug::replayer::Blind;
use crate::script::watch::{Function, Position, Sight, Sort, Subject, Wanted, Watcher};
use crate::sim::{TICKS_PER_SECOND, Tick};

const SPELL_TICKS: Tick = 5 * TICKS_PER_SECOND;

/// What `redoubt state` shows of a script at a path, or null.
pub(super) fn shown(battle: &mut Battle, script: &str, path: &str) -> Value {
    let variables = battle.variables_of(script).unwrap_or_default();
    let error = battle.errors().find(|(name, _)| *name == script).map(|(_, error)| json!({ "$error": error }));
    [variables, error.unwrap_or_default()].iter().find_map(|all| select(all, path).ok()).cloned().unwrap_or_default()
}

/// A path in any of some scripts.
struct Quarry<'a> {
    scripts: Vec<&'a str>,
    path: &'a str,
    steps: Vec<&'a str>,
}

impl Quarry<'_> {
    /// For each script. Before the battle, there is nothing.
    fn read(&self, mut battle: Option<&mut Battle>) -> Vec<Value> {
        let read = |script: &&str| battle.as_mut().map_or(Value::Null, |battle| shown(battle, script, self.path));
        self.scripts.iter().map(read).collect()
    }
}

impl Inquiry<'_> {
    pub(super) async fn by_comparing(&mut self, scripts: &[Subject], path: &str) -> Result<Option<Write>> {
        let steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect();
        let quarry = Quarry { scripts: scripts.iter().map(Subject::name).collect(), path, steps };
        for stretch in self.replayer.stretches(self.at, &[]) {
            for spell in self.suspect_spells(&quarry, stretch).await?.into_iter().rev() {
                if let Some(write) = self.last_change(&quarry, spell).await? {
                    let stack = self.blame(&write, path).await?;
                    return Ok(Some(Write::new(write.tick, &write.script, [write.old, write.new], stack)));
                }
            }
        }
        Ok(None)
    }

    /// Those that end with another value than they began with, or write something that has the name of a step.
    async fn suspect_spells(
        &mut self,
        quarry: &Quarry<'_>,
        stretch: RangeInclusive<Tick>,
    ) -> Result<Vec<RangeInclusive<Tick>>> {
        let (mut values, mut spells) = (quarry.read(self.before(*stretch.start()).await?), Vec::new());
        for first in stretch.clone().step_by(SPELL_TICKS as usize) {
            let spell = first..=(first + SPELL_TICKS - 1).min(*stretch.end());
            let mut lookout = Lookout { quarry, has_seen: false };
            for tick in spell.clone() {
                self.play(tick, &mut lookout).await?;
            }
            let before = std::mem::replace(&mut values, quarry.read(Some(self.replayer.playback().battle_mut())));
            if lookout.has_seen || first_changed(&before, &values).is_some() {
                spells.push(spell);
            }
        }
        Ok(spells)
    }

    async fn last_change(&mut self, quarry: &Quarry<'_>, spell: RangeInclusive<Tick>) -> Result<Option<Write>> {
        let (mut values, mut change) = (quarry.read(self.before(*spell.start()).await?), None);
        for tick in spell {
            self.play(tick, &mut Blind).await?;
            let before = std::mem::replace(&mut values, quarry.read(Some(self.replayer.playback().battle_mut())));
            if let Some(place) = first_changed(&before, &values) {
                let both = [before[place].clone(), values[place].clone()];
                change = Some(Write::new(tick, quarry.scripts[place], both, Vec::new()));
            }
        }
        Ok(change)
    }

    /// The stack of the line that made a change.
    async fn blame(&mut self, change: &Write, path: &str) -> Result<Vec<Function>> {
        let mut suspect = Suspect { change, path, text: change.new.to_string(), write: None, line: None };
        self.play(change.tick, &mut suspect).await?;
        let Some(at) = suspect.write.or(suspect.line) else { return Ok(Vec::new()) };
        Ok(self
            .replayer
            .halt(at, |halt| Some(halt.script(&change.script)?.look(|look| look.stack())))?
            .unwrap_or_default())
    }
}

fn first_changed(before: &[Value], after: &[Value]) -> Option<usize> {
    before.iter().zip(after).position(|(old, new)| !Probe::is_same(old, new))
}

struct Lookout<'a> {
    quarry: &'a Quarry<'a>,
    has_seen: bool,
}

impl Watcher for Lookout<'_> {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        let is_looking = !self.has_seen && self.quarry.scripts.contains(&script.name());
        Wanted::of(if is_looking { &[Sort::Write, Sort::Local] } else { &[] })
    }

    fn see(&mut self, sight: &Sight) {
        self.has_seen |= self.quarry.steps.iter().any(|step| sight.is_write_to(step));
    }
}

/// Notes the last write that could have made a change, and the last line that its new value names, as an error or the
/// place of a coroutine does.
struct Suspect<'a> {
    change: &'a Write,
    path: &'a str,
    text: String,
    write: Option<Position>,
    line: Option<Position>,
}

impl Suspect<'_> {
    fn is_named(&self, file: &str, line: u32) -> bool {
        [':', '"'].iter().any(|end| self.text.contains(&format!("{file}:{line}{end}")))
    }
}

impl Watcher for Suspect<'_> {
    fn begin(&mut self, script: &Subject, _: Position) -> Wanted {
        Wanted::of(if script.name() == self.change.script { &[Sort::Line, Sort::Write, Sort::Local] } else { &[] })
    }

    fn see(&mut self, sight: &Sight) {
        match sight.line() {
            Some(line) if self.is_named("", line) && self.is_named(&sight.look.stack()[0].file, line) => {
                self.line = Some(sight.at)
            }
            None if sight.may_have_written(self.path, &self.change.new) => self.write = Some(sight.at),
            _ => {}
        }
    }
}
