//! What an author should hear of a battle in which nothing failed: refused powers, and parts of a story never reached.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::battle::{Battle, Line, select};
use crate::content::Program;
use crate::content::tokens::Token::{Sign, Text};
use crate::content::tokens::{line_at, tokens};
use crate::sim::{Event, EventKind};

const REFUSALS: usize = 50;
/// Where scripts/lib/sequence.lua keeps the names of each sequence's steps.
const STEPS_PATH: &str = "sequence:steps_of";

#[derive(Default)]
pub struct Remarks {
    /// The first refusal at each line of each script.
    pub refusals: Vec<Line>,
    /// By their script, and the line that they log on being reached.
    unreached: BTreeMap<(String, String), (usize, Step)>,
    /// The coroutines of the mission's scripts that wait as the check ends.
    pub waiting: Vec<Waiting>,
    /// The scripts that listen for a press, and heard none.
    pub unpressed: Vec<String>,
}

#[derive(Serialize)]
pub struct Waiting {
    pub script: String,
    pub name: String,
    /// `file:line`.
    pub at: String,
    /// As `state` shows them.
    pub locals: Value,
}

#[derive(Clone, Serialize)]
pub struct Step {
    pub script: String,
    pub sequence: String,
    pub step: String,
    /// `file:line`, or the script's file if its name is not written out.
    pub place: String,
}

impl Remarks {
    pub(super) fn new(battle: &mut Battle) -> Self {
        let mut remarks = Self::default();
        for script in &battle.setup().clone().scripts {
            let sequences = battle.peek(&script.name, STEPS_PATH).unwrap_or_default();
            let mut sources = script.program.files.values().map(|source| String::from_utf8_lossy(source));
            let listens = sources.any(|source| tokens(&source).any(|(token, _)| token == Text("pressed")));
            remarks.unpressed.extend(listens.then(|| script.name.clone()));
            let places = step_places(&script.program);
            for (sequence, steps) in sequences.as_object().into_iter().flatten() {
                for step in steps.as_array().into_iter().flatten().filter_map(|step| step.as_str()) {
                    let place = places.get(step).unwrap_or(&script.program.main).clone();
                    let key = (script.name.clone(), format!("{sequence}: {step}"));
                    let step =
                        Step { script: script.name.clone(), sequence: sequence.clone(), step: step.into(), place };
                    remarks.unreached.insert(key, (remarks.unreached.len(), step));
                }
            }
        }
        remarks
    }

    pub(super) fn hear(&mut self, line: &Line) {
        if line.kind == "log" && !self.unreached.is_empty() {
            self.unreached.remove(&(line.source.clone(), line.text.clone()));
        }
        // An AI's orders are refused as a matter of course, but never for a name that the rules lack.
        let is_mistake = line.text.contains(": a power was refused: ") || line.text.contains(" was refused: unknown_");
        if line.kind == "refused" && is_mistake && self.refusals.len() < REFUSALS {
            let place = |line: &Line| (line.source.clone(), line.text.split(": ").next().map(String::from));
            if self.refusals.iter().all(|known| place(known) != place(line)) {
                self.refusals.push(line.clone());
            }
        }
    }

    pub(super) fn see(&mut self, event: &Event) {
        if event.kind == EventKind::Pressed {
            self.unpressed.retain(|script| event.script.as_deref() != Some(script));
        }
    }

    pub(super) fn finish(&mut self, battle: &mut Battle) {
        for script in &battle.setup().clone().scripts {
            let variables = battle.variables_of(&script.name).unwrap_or_default();
            for (name, listed) in variables["$coroutines"].as_object().into_iter().flatten() {
                let coroutine =
                    listed["path"].as_str().and_then(|path| select(&variables, path).ok()).unwrap_or(listed);
                let Some(at) = coroutine["at"].as_str() else { continue };
                let (script, locals) = (script.name.clone(), coroutine["locals"].clone());
                self.waiting.push(Waiting { script, name: name.clone(), at: at.into(), locals });
            }
        }
    }

    /// In the order of their stories.
    pub fn unreached(&self) -> Vec<&Step> {
        let mut steps: Vec<_> = self.unreached.values().collect();
        steps.sort_by_key(|(order, _)| order);
        steps.into_iter().map(|(_, step)| step).collect()
    }
}

/// Where each string first stands at the start of a table, as a step's name does. The main file comes first.
fn step_places(program: &Program) -> BTreeMap<String, String> {
    let mut places = BTreeMap::new();
    for (path, source) in program.files.get_key_value(&program.main).into_iter().chain(&program.files) {
        let source = String::from_utf8_lossy(source);
        let tokens: Vec<_> = tokens(&source).collect();
        let (mut line, mut counted) = (1, 0);
        for window in tokens.windows(2) {
            if let [(Sign('{'), _), (Text(name), offset)] = *window {
                line += line_at(&source[counted..], offset - counted) - 1;
                counted = offset;
                places.entry(name.into()).or_insert_with(|| format!("{path}:{line}"));
            }
        }
    }
    places
}
