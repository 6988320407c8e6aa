//! A launched record: its threads and sources by number, and telling the editor of a stop.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Launch;
use super::client::Client;
use super::inspecting::Reference;
use crate::content::{Setup, text};
use crate::debug::debugger::{Debugger, Thread};
use crate::debug::search::{Cause, Stop};
use crate::debug::sources::{Source, Sources};
use crate::record::{Record, moment};
use crate::script::watch::{Address, FrameId};
use crate::sim::Tick;

/// The protocol counts from 1, so each number is a place in one of these lists, plus one.
pub struct Session {
    pub debugger: Debugger,
    pub sources: Sources,
    /// For a window to follow.
    pub tick: Arc<AtomicU32>,
    /// It only prints the log, and ends.
    pub is_free_running: bool,
    /// Each keeps its number, whatever the moment.
    threads: Vec<Thread>,
    pub watchable: Vec<(String, Address)>,
    /// The editor's files that it has been told differ.
    reported: HashSet<usize>,
    /// These hold only at one stop.
    pub frames: Vec<(String, FrameId)>,
    pub references: Vec<Reference>,
    pub world: Option<Value>,
    stopped: Option<Thread>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OfSource {
    #[serde(default)]
    source_reference: usize,
    #[serde(default)]
    source: Value,
}

/// What has that number in a list.
pub fn numbered<'a, T>(list: &'a [T], number: usize, what: &str) -> Result<&'a T> {
    number.checked_sub(1).and_then(|place| list.get(place)).with_context(|| format!("there is no {what} {number} here"))
}

/// The number of an item, which is added if it is new.
pub fn number_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    1 + list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Session {
    pub fn new(record: Arc<Record>, launch: &Launch, at: Option<Tick>) -> Result<Self> {
        let folder = launch.mission.as_ref().filter(|folder| folder.is_dir()).map(std::path::absolute).transpose()?;
        let sources = Sources::of(&record, folder);
        let mut debugger = Debugger::new(record)?;
        let names = debugger.look(|halt| Vec::from_iter(halt.scripts.iter().map(|script| script.name().to_owned())))?;
        ensure!(
            !names.is_empty() || debugger.record().anchors().iter().any(|it| has_scripts(it.setup())),
            "this battle has no script to debug"
        );
        if !launch.no_debug
            && let Some(tick) = at
        {
            debugger.jump(tick);
        }
        debugger.index_in_background();
        Ok(Self {
            tick: Arc::new(debugger.stop().at.tick.into()),
            debugger,
            sources,
            is_free_running: launch.no_debug,
            threads: names.into_iter().map(|script| Thread { script, coroutine: String::new() }).collect(),
            watchable: Vec::new(),
            reported: HashSet::new(),
            frames: Vec::new(),
            references: Vec::new(),
            world: None,
            stopped: None,
        })
    }

    pub fn forget_references(&mut self) {
        self.frames.clear();
        self.references.clear();
        (self.world, self.stopped) = (None, None);
    }

    /// With no number, the one that has stopped.
    pub fn thread(&self, number: Option<usize>) -> Result<Thread> {
        match (number, &self.stopped) {
            (None, Some(stopped)) => Ok(stopped.clone()),
            (number, _) => numbered(&self.threads, number.unwrap_or(1), "thread").cloned(),
        }
    }

    pub fn threads(&mut self) -> Result<Value> {
        let mut threads = self.debugger.look(|halt| {
            let mut threads = Vec::new();
            for script in halt.scripts {
                let coroutines = [String::new()].into_iter().chain(script.look(|look| look.coroutines()));
                threads.extend(coroutines.map(|coroutine| Thread { script: script.name().into(), coroutine }));
            }
            threads
        })?;
        // A script that has lost its state can still be the one that stopped.
        threads.extend(self.stopped.clone().filter(|stopped| !threads.contains(stopped)));
        let describe = |thread: Thread| {
            let Thread { script, coroutine } = &thread;
            let name = if coroutine.is_empty() { script.clone() } else { format!("{script}: {coroutine}") };
            json!({ "id": number_of(&mut self.threads, thread), "name": name })
        };
        Ok(json!({ "threads": threads.into_iter().map(describe).collect::<Vec<_>>() }))
    }

    pub fn announce(&mut self, client: &mut Client) {
        self.forget_references();
        let Stop { at, script, cause } = self.debugger.stop().clone();
        self.tick.store(at.tick, Ordering::Relaxed);
        let running = self.debugger.look(|halt| {
            let found = script.as_ref().and_then(|name| halt.script(name));
            let found = found.or(halt.scripts.first().filter(|_| !matches!(cause, Cause::Failure(_))))?;
            Some(Thread { script: found.name().into(), coroutine: found.look(|look| look.running()) })
        });
        let running = running.inspect_err(|error| client.warn(&format!("{error:#}"))).ok().flatten();
        let thread = running.unwrap_or(Thread { script: script.unwrap_or("mission".into()), coroutine: String::new() });
        self.stopped = Some(thread.clone());

        let (reason, what, text, id) = match cause {
            Cause::Entry => ("entry", "Paused", None, None),
            Cause::Step => ("step", "Step", None, None),
            Cause::Pause => ("pause", "Paused", None, None),
            Cause::Breakpoint(id, why) => (
                "breakpoint",
                "Breakpoint",
                why.map(|why| format!("error in the breakpoint's condition: {why}")),
                Some(id),
            ),
            Cause::Change(id, text) => ("data breakpoint", "Changed", Some(text), Some(id)),
            Cause::Failure(text) | Cause::Caught(text) => {
                ("exception", "Error", text.lines().next().map(Into::into), None)
            }
            Cause::Start => ("entry", "Start of the record", Some("nothing ran before this".into()), None),
            Cause::End => (
                "pause",
                "End of the record",
                Some("the record ends here; go back, or continue to finish".into()),
                None,
            ),
        };
        if reason != "exception"
            && let Some(text) = &text
        {
            client.warn(&format!("t{}: {text}", at.tick));
        }
        let body = json!({
            "reason": reason, "description": format!("{what} at {}", moment(at.tick)), "text": text,
            "threadId": number_of(&mut self.threads, thread), "allThreadsStopped": true, "hitBreakpointIds": id.map(|id| [id]),
        });
        client.event("stopped", body);
    }

    pub fn exception_info(&self) -> Result<Value> {
        let (text, mode) = match &self.debugger.stop().cause {
            Cause::Failure(text) => (text, "unhandled"),
            Cause::Caught(text) => (text, "always"),
            _ => bail!("the debugger has not stopped at an error"),
        };
        let (message, traceback) = text.split_once('\n').unwrap_or((text, ""));
        let details = json!({ "message": message, "stackTrace": traceback });
        Ok(json!({ "exceptionId": "error", "description": message, "breakMode": mode, "details": details }))
    }

    /// The editor's own file if that is the same, and otherwise the record's, by its number.
    pub fn describe(&mut self, source: &Source, client: &mut Client) -> Value {
        let name = source.path.rsplit('/').next();
        match self.sources.twin(source) {
            Some((file, true)) => json!({ "name": name, "path": file.to_string_lossy() }),
            twin => {
                let path = twin.map(|(file, _)| file.to_string_lossy().into_owned());
                if let Some(path) = &path
                    && self.reported.insert(source.number)
                {
                    client.warn(&format!(
                        "{path} differs from the record's {}, which is what runs and is shown",
                        source.path
                    ));
                }
                let origin = if path.is_some() { "from the record; your file differs" } else { "from the record" };
                json!({ "name": name, "path": path.unwrap_or(source.path.clone()), "sourceReference": source.number + 1, "origin": origin })
            }
        }
    }

    /// Says which of the editor's files are none of the record's versions of them.
    pub fn compare_sources(&mut self, client: &mut Client) {
        for source in self.sources.all().to_vec() {
            let Some((file, false)) = self.sources.twin(&source) else { continue };
            if self
                .sources
                .pair(&file)
                .is_ok_and(|it| it.differs() && it.versions[it.versions.len() - 1].number == source.number)
            {
                self.describe(&source, client);
            }
        }
    }

    pub fn loaded_sources(&mut self, client: &mut Client) -> Value {
        let sources = self.sources.all().to_vec();
        json!({ "sources": sources.iter().map(|source| self.describe(source, client)).collect::<Vec<_>>() })
    }

    pub fn source(&mut self, of: OfSource) -> Result<Value> {
        let number = of.source["sourceReference"].as_u64().map_or(of.source_reference, |number| number as usize);
        let source = match of.source["path"].as_str() {
            Some(path) if number == 0 => self.sources.pair(path.as_ref())?.versions.remove(0),
            _ => numbered(self.sources.all(), number, "source")?.clone(),
        };
        Ok(json!({ "content": text::decode(&source.text), "mimeType": "text/x-lua" }))
    }
}

fn has_scripts(setup: &Setup) -> bool {
    !setup.scripts.is_empty() || setup.players.iter().any(|player| player.control.ai().is_some())
}
