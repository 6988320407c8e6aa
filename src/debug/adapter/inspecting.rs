//! The requests that look at a stop: stacks, scopes, variables and expressions.

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Client;
use super::session::{Session, number_of, numbered};
use super::{Given, world};
use crate::record::moment;
use crate::script::watch::{FrameId, Look, Origin, Page, Scope, Spot, Variable};

/// Something that holds variables.
#[derive(Clone, PartialEq)]
pub enum Reference {
    Lua(String, Spot),
    /// By the places of its keys.
    World(Vec<usize>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTrace {
    thread_id: usize,
    start_frame: Option<usize>,
    levels: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scopes {
    frame_id: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Variables {
    variables_reference: usize,
    filter: Option<String>,
    start: Option<usize>,
    count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluate {
    expression: String,
    frame_id: Option<usize>,
    context: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DataBreakpointInfo {
    name: String,
    variables_reference: Option<usize>,
    frame_id: Option<usize>,
}

impl Session {
    fn look<R>(&mut self, script: &str, work: impl FnOnce(Look) -> R) -> Result<R> {
        let result = self.debugger.look(|halt| halt.script(script).map(|script| script.look(work)))?;
        result.with_context(|| format!("{script} has no state at this moment"))
    }

    /// With no number, the innermost of the thread that has stopped.
    fn frame(&self, number: Option<usize>) -> Result<(String, FrameId)> {
        match number.filter(|&number| number > 0) {
            Some(number) => numbered(&self.frames, number, "frame").cloned(),
            None => self.thread(None).map(|it| (it.script, FrameId { thread: it.coroutine, depth: 0 })),
        }
    }

    fn refer(&mut self, reference: Reference) -> usize {
        self.references.push(reference);
        self.references.len()
    }

    pub fn stack_trace(&mut self, of: StackTrace, client: &mut Client) -> Result<Value> {
        let thread = self.thread(Some(of.thread_id))?;
        // VS Code shows the variables only of a frame that has a source.
        let frames = |look: Look| {
            Some(look.frames(&thread.coroutine)).filter(|it| !it.is_empty()).or(look.whole().map(|it| vec![it]))
        };
        let frames = self.debugger.look(|halt| halt.script(&thread.script)?.look(frames))?.unwrap_or_default();
        let total = frames.len().max(1);
        let levels = of.levels.filter(|&it| it > 0).unwrap_or(total);
        let mut shown = Vec::new();
        // Describing a source reads the editor's files, and most frames have that of the one before.
        let mut described: Option<(usize, Value)> = None;
        for depth in (0..total).skip(of.start_frame.unwrap_or(0)).take(levels) {
            let id = FrameId { thread: thread.coroutine.clone(), depth };
            let id = number_of(&mut self.frames, (thread.script.clone(), id));
            let Some(frame) = frames.get(depth) else {
                shown.push(json!({ "id": id, "name": "(the script has no state here)", "line": 0, "column": 0 }));
                continue;
            };
            let name = if frame.place.is_anonymous() { "(anonymous)" } else { &frame.place.name };
            let source = self.sources.find(&frame.place.file, &frame.text);
            if described.as_ref().is_none_or(|(number, _)| *number != source.number) {
                described = Some((source.number, self.describe(&source, client)));
            }
            shown.push(json!({
                "id": id, "name": name, "source": described.as_ref().map(|(_, source)| source),
                "line": (frame.place.line + client.first_line).saturating_sub(1), "column": client.first_column,
            }));
        }
        Ok(json!({ "stackFrames": shown, "totalFrames": total }))
    }

    pub fn scopes(&mut self, of: Scopes) -> Result<Value> {
        let (script, frame) = numbered(&self.frames, of.frame_id, "frame")?.clone();
        let of_lua = |scope| Reference::Lua(script.clone(), Spot::new(frame.clone(), Origin::Scope(scope)));
        let scopes = [
            ("Locals", of_lua(Scope::Locals)),
            ("Upvalues", of_lua(Scope::Upvalues)),
            ("Globals", of_lua(Scope::Globals)),
            ("World", Reference::World(Vec::new())),
        ];
        let describe = |(name, reference)| {
            let hint = (name == "Locals").then_some("locals");
            json!({ "name": name, "presentationHint": hint, "variablesReference": self.refer(reference), "expensive": false })
        };
        Ok(json!({ "scopes": scopes.map(describe) }))
    }

    pub fn variables(&mut self, of: Variables) -> Result<Value> {
        let items = of.filter.map(|filter| filter == "indexed");
        let page = Page { items, start: of.start.unwrap_or(0), count: of.count.filter(|&count| count > 0) };
        let variables: Vec<Value> = match numbered(&self.references, of.variables_reference, "variable")?.clone() {
            Reference::Lua(script, spot) => {
                let variables = self.look(&script, |look| look.variables(&spot, page))??;
                variables.into_iter().map(|variable| self.show(&script, variable, "value")).collect()
            }
            Reference::World(steps) => {
                if self.world.is_none() {
                    self.world = self.debugger.look(world::at)?;
                }
                let entries = world::entries(self.world.as_ref().context("no script is running")?, &steps, page);
                let show = |entry: world::Entry| {
                    let reference = entry.steps.map_or(0, |steps| self.refer(Reference::World(steps)));
                    json!({ "name": entry.name, "value": entry.value, "variablesReference": reference, "indexedVariables": entry.items })
                };
                entries.into_iter().map(show).collect()
            }
        };
        Ok(json!({ "variables": variables }))
    }

    fn show(&mut self, script: &str, variable: Variable, value_key: &str) -> Value {
        let reference = variable.spot.map_or(0, |spot| self.refer(Reference::Lua(script.into(), spot)));
        json!({
            "name": variable.name, value_key: variable.value, "type": variable.type_name,
            "evaluateName": variable.expression, "variablesReference": reference, "indexedVariables": variable.items,
        })
    }

    /// In the console, `@TIME` goes to that moment.
    pub fn evaluate(&mut self, of: Evaluate, client: &mut Client) -> Result<Value> {
        let text = of.expression.trim();
        if of.context.as_deref() == Some("repl")
            && let Some(time) = text.strip_prefix('@')
        {
            let tick = Given::Text(time.into()).within(self.debugger.record())?;
            self.debugger.jump(tick);
            self.announce(client);
            return Ok(json!({ "result": moment(tick), "variablesReference": 0 }));
        }
        let (script, frame) = self.frame(of.frame_id)?;
        Ok(match self.look(&script, |look| look.result(&frame, text))?? {
            Some(result) => self.show(&script, Variable { expression: None, ..result }, "result"),
            None => json!({ "result": "(no value, and any change is undone)", "variablesReference": 0 }),
        })
    }

    pub fn data_breakpoint_info(&mut self, of: DataBreakpointInfo) -> Result<Value> {
        let name = of.name.trim();
        let holder = of.variables_reference.filter(|&number| number > 0);
        let found = match holder.map(|number| numbered(&self.references, number, "variable").cloned()).transpose()? {
            Some(Reference::World(_)) => Err(anyhow!("only a script's variables can be watched")),
            Some(Reference::Lua(script, spot)) => {
                let address = self.look(&script, |look| look.address_in(&spot, name))?;
                address.map(|address| (script, address)).context("no global or local of a file leads to this")
            }
            None => {
                let (script, frame) = self.frame(of.frame_id)?;
                let address = self.look(&script, |look| look.address_named(&frame, name))?;
                address.map(|address| (script, address)).context("name a variable, such as data.count")
            }
        };
        Ok(match found {
            Ok((script, address)) => {
                let description = format!("{address} of {script}");
                let id = number_of(&mut self.watchable, (script, address)).to_string();
                json!({ "dataId": id, "description": description, "accessTypes": ["write"], "canPersist": false })
            }
            Err(why) => json!({ "dataId": null, "description": why.to_string() }),
        })
    }
}
