//! The debugger behind the Debug Adapter Protocol. docs/debugging.md says what each request does here.

mod client;
mod inspecting;
mod placing;
mod session;
#[cfg(test)]
mod tests;
mod wire;
mod world;

use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use self::client::Client;
use self::placing::Placing;
use self::session::Session;
use self::wire::Request;
use super::debugger::{Listener, Motion};
use super::search::Cause;
use crate::content::text;
use crate::record::{Record, Time};
use crate::sim::Tick;

/// A run that lasts longer lets the editor change breakpoints meanwhile.
const UNBROKEN_RUN: Duration = Duration::from_millis(100);

/// The arguments of `launch`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Launch {
    pub record: Option<PathBuf>,
    pub at: Option<Given>,
    pub mission: Option<PathBuf>,
    pub test: Option<String>,
    /// As `redoubt run` takes them after the mission.
    pub args: Vec<String>,
    pub window: bool,
    pub no_debug: bool,
    /// Editors add keys of their own.
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

impl Launch {
    fn check_spelling(&self) -> Result<()> {
        const KEYS: [&str; 5] = ["record", "mission", "test", "args", "window"];
        let is_near = |key: &&String| text::nearest(key, KEYS).is_some_and(|(_, is_near)| is_near);
        self.others.keys().find(is_near).map_or(Ok(()), |key| bail!(text::unknown("key", key, KEYS)))
    }
}

/// A TIME. Seconds may be a number.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a time, such as \"1:30\" or \"t5400\"")]
pub enum Given {
    Seconds(f64),
    Text(String),
}

impl Given {
    fn within(&self, record: &Record) -> Result<Tick> {
        let text = match self {
            Self::Seconds(seconds) => seconds.to_string(),
            Self::Text(text) => text.clone(),
        };
        text.parse::<Time>().and_then(|time| time.within(record)).with_context(|| format!("bad time {text:?}"))
    }
}

/// What the adapter leaves to the program around it.
pub trait Host {
    /// The record that a launch means, and anything to say about it.
    fn open(&mut self, launch: &Launch) -> Result<(Arc<Record>, Vec<String>)>;

    /// Opens a window on it that follows `tick`.
    fn show(&mut self, record: Arc<Record>, tick: Arc<AtomicU32>) -> Result<()>;
}

/// Serves one editor, until it disconnects or its input ends.
pub fn serve(input: impl Read + Send + 'static, output: impl Write + 'static, host: &mut dyn Host) {
    let (client, placing) = (Client::new(input, output), Placing::new());
    let mut adapter = Adapter { client, host, placing, session: None, is_configured: false, motion: None };
    while let Some(request) = adapter.travel().or_else(|| adapter.client.next()) {
        adapter.client.hold_events();
        let result = adapter.answer(&request);
        adapter.client.respond(&request, result);
        if request.command == "disconnect" {
            return;
        }
    }
}

struct Adapter<'a> {
    client: Client,
    host: &'a mut dyn Host,
    placing: Placing,
    session: Option<Session>,
    is_configured: bool,
    /// The one under way.
    motion: Option<Motion>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OfThread {
    thread_id: Option<usize>,
}

impl Adapter<'_> {
    fn answer(&mut self, request: &Request) -> Result<Value> {
        let Self { client, placing, session, .. } = self;
        let command = request.command.as_str();
        let launched =
            session.as_mut().with_context(|| format!("`{command}` must come after a `launch` that succeeds"));
        match command {
            "initialize" => return self.initialize(request),
            "launch" => self.launch(request.read()?)?,
            "attach" => {
                bail!("there is nothing to attach to; every battle is recorded, so `launch` the record `latest`")
            }
            "configurationDone" => self.configure(),
            "setBreakpoints" => return placing.set_lines(request.read()?, launched.ok(), client),
            "setExceptionBreakpoints" => placing.set_errors(request.read()?, launched.ok())?,
            "dataBreakpointInfo" => return launched?.data_breakpoint_info(request.read()?),
            "setDataBreakpoints" => return placing.set_changes(request.read()?, launched?),
            "threads" => return launched.map_or(Ok(json!({ "threads": [] })), Session::threads),
            "stackTrace" => return launched?.stack_trace(request.read()?, client),
            "scopes" => return launched?.scopes(request.read()?),
            "variables" => return launched?.variables(request.read()?),
            "evaluate" => return launched?.evaluate(request.read()?, client),
            "exceptionInfo" => return launched?.exception_info(),
            "source" => return launched?.source(request.read()?),
            "loadedSources" => return Ok(launched?.loaded_sources(client)),
            "continue" | "reverseContinue" | "stepIn" | "next" | "stepOut" | "stepBack" => {
                let session = launched?;
                let thread = || session.thread(request.read::<OfThread>()?.thread_id);
                self.motion = Some(match command {
                    "continue" => Motion::Continue,
                    "reverseContinue" => Motion::Reverse,
                    "stepIn" => Motion::In(thread()?),
                    "next" => Motion::Over(thread()?),
                    "stepOut" => Motion::Out(thread()?),
                    _ => Motion::Back(thread()?),
                });
                return Ok(if command == "continue" { json!({ "allThreadsContinued": true }) } else { Value::Null });
            }
            "pause" => {
                if self.motion.take().is_some() {
                    launched?.announce(client);
                }
            }
            "terminate" => self.terminate(),
            "disconnect" => {}
            _ => bail!("this debugger has no request {command:?}"),
        }
        Ok(Value::Null)
    }

    fn initialize(&mut self, request: &Request) -> Result<Value> {
        let arguments = &request.arguments;
        let format = arguments["pathFormat"].as_str().unwrap_or("path");
        ensure!(format == "path", "this debugger names files by their paths, not as {format:?}");
        self.client.first_line = (arguments["linesStartAt1"] != false).into();
        self.client.first_column = (arguments["columnsStartAt1"] != false).into();
        self.client.event("initialized", Value::Null);
        Ok(json!({
            "supportsConfigurationDoneRequest": true,
            "supportsStepBack": true,
            "supportsConditionalBreakpoints": true,
            "supportsHitConditionalBreakpoints": true,
            "supportsLogPoints": true,
            "supportsDataBreakpoints": true,
            "supportsEvaluateForHovers": true,
            "supportsExceptionInfoRequest": true,
            "supportsLoadedSourcesRequest": true,
            "supportsTerminateRequest": true,
            "exceptionBreakpointFilters": placing::filters(),
        }))
    }

    fn launch(&mut self, launch: Launch) -> Result<()> {
        ensure!(self.session.is_none(), "a record has been launched already");
        launch.check_spelling()?;
        let (record, notes) = self.host.open(&launch)?;
        let at = launch.at.as_ref().map(|at| at.within(&record)).transpose()?;
        let session = self.session.insert(Session::new(record.clone(), &launch, at)?);
        for note in notes.into_iter().chain(record.flaws().iter().map(ToString::to_string)) {
            self.client.warn(&note);
        }
        if launch.window
            && let Err(error) = self.host.show(record, session.tick.clone())
        {
            self.client.warn(&format!("{error:#}"));
        }
        session.compare_sources(&mut self.client);
        self.placing.apply(session, &mut self.client);
        if self.is_configured {
            self.begin();
        }
        Ok(())
    }

    fn configure(&mut self) {
        if !std::mem::replace(&mut self.is_configured, true) {
            self.begin();
        }
    }

    fn begin(&mut self) {
        match &mut self.session {
            Some(session) if session.debugger.stop().cause == Cause::Entry => session.announce(&mut self.client),
            Some(_) => self.motion = Some(Motion::Continue),
            None => {}
        }
    }

    fn terminate(&mut self) {
        self.motion = None;
        self.client.event("terminated", Value::Null);
    }

    /// Goes on with the motion, if there is one. Returns a request that has cut in, and leaves the rest for later.
    fn travel(&mut self) -> Option<Request> {
        let (motion, session) = (self.motion.take()?, self.session.as_mut()?);
        let is_run = matches!(motion, Motion::Continue | Motion::Reverse);
        let is_past_the_end = motion == Motion::Continue && session.debugger.stop().cause == Cause::End;
        let mut journey =
            Journey { client: &mut self.client, tick: &session.tick, is_run, began: Instant::now(), request: None };
        if session.is_free_running {
            session.debugger.breakpoints = Default::default();
        }
        let went = session.debugger.go(&motion, &mut journey);
        let request = journey.request;
        session.forget_references();
        for warning in session.debugger.take_warnings() {
            self.client.warn(&warning);
        }
        if let Err(error) = went {
            self.client.warn(&format!("{error:#}"));
        }
        match request {
            Some(_) => self.motion = Some(motion),
            None if is_past_the_end || session.is_free_running => self.terminate(),
            None => session.announce(&mut self.client),
        }
        request
    }
}

struct Journey<'a> {
    client: &'a mut Client,
    tick: &'a AtomicU32,
    is_run: bool,
    began: Instant,
    request: Option<Request>,
}

impl Listener for Journey<'_> {
    fn print(&mut self, line: &str) {
        self.client.print("stdout", line);
    }

    fn interrupts(&mut self, tick: Tick) -> bool {
        self.tick.store(tick, Ordering::Relaxed);
        self.request = self.client.take_urgent(|command, is_next| match command {
            "pause" => true,
            _ if self.began.elapsed() < UNBROKEN_RUN => false,
            "terminate" | "disconnect" => true,
            _ => self.is_run && is_next && (command == "threads" || command.ends_with("Breakpoints")),
        });
        self.request.is_some()
    }
}
