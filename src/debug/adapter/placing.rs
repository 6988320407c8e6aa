//! Turns the editor's breakpoints into the debugger's. Some may come before the record does.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Client;
use super::session::{Session, numbered};
use crate::content::text;
use crate::debug::breakpoints::{Breakpoint, Trigger};
use crate::debug::sources::{Pairing, Source};
use crate::script::watch::lines_with_code;

/// Of one file, or on variables.
const MOST_BREAKPOINTS: usize = 1_000;
const FAILURES: &str = "uncaught";
const ALL_ERRORS: &str = "all";

#[derive(Deserialize)]
pub struct SetLines {
    source: File,
    breakpoints: Option<Vec<Wish>>,
    /// An older form of the same.
    #[serde(default)]
    lines: Vec<u32>,
}

#[derive(Deserialize)]
pub struct SetChanges {
    breakpoints: Vec<Wish>,
}

#[derive(Deserialize)]
pub struct SetErrors {
    filters: Vec<String>,
}

#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
struct File {
    path: Option<PathBuf>,
    #[serde(default)]
    source_reference: usize,
}

/// A breakpoint as the editor gives it.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Wish {
    #[serde(skip)]
    id: u64,
    line: u32,
    data_id: String,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

pub struct Placing {
    files: BTreeMap<File, Vec<Wish>>,
    filters: Vec<String>,
    last_id: u64,
}

pub fn filters() -> Value {
    json!([
        { "filter": FAILURES, "label": "Errors that stop a script", "default": true },
        { "filter": ALL_ERRORS, "label": "All errors, even caught ones", "default": false },
    ])
}

impl Wish {
    fn breakpoint(&self, trigger: Trigger) -> Result<Breakpoint> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let hits = given(&self.hit_condition).map(|hits| hits.parse()).transpose()?;
        let (condition, message) = (given(&self.condition), given(&self.log_message));
        Ok(Breakpoint { condition, hits, message, ..Breakpoint::new(self.id, trigger) })
    }
}

impl Placing {
    pub fn new() -> Self {
        Self { files: BTreeMap::new(), filters: vec![FAILURES.into()], last_id: 0 }
    }

    fn number(&mut self, wishes: &mut [Wish]) -> Result<()> {
        ensure!(wishes.len() <= MOST_BREAKPOINTS, "that is past the limit of {MOST_BREAKPOINTS} breakpoints");
        for wish in wishes {
            self.last_id += 1;
            wish.id = self.last_id;
        }
        Ok(())
    }

    pub fn set_lines(
        &mut self,
        set: SetLines,
        mut session: Option<&mut Session>,
        client: &mut Client,
    ) -> Result<Value> {
        let plain = || set.lines.iter().map(|&line| Wish { line, ..Wish::default() }).collect();
        let mut wishes = set.breakpoints.unwrap_or_else(plain);
        self.number(&mut wishes)?;
        let old = self.files.insert(set.source.clone(), wishes.clone()).unwrap_or_default();
        if let Some(session) = &mut session {
            session.debugger.breakpoints.all.retain(|breakpoint| old.iter().all(|wish| wish.id != breakpoint.id));
        }
        Ok(json!({ "breakpoints": place(&set.source, &wishes, session, client) }))
    }

    pub fn set_errors(&mut self, set: SetErrors, session: Option<&mut Session>) -> Result<()> {
        if let Some(stray) = set.filters.iter().find(|filter| ![FAILURES, ALL_ERRORS].contains(&filter.as_str())) {
            bail!(text::unknown("filter", stray, [FAILURES, ALL_ERRORS]));
        }
        self.filters = set.filters;
        if let Some(session) = session {
            self.apply_filters(session);
        }
        Ok(())
    }

    pub fn set_changes(&mut self, mut set: SetChanges, session: &mut Session) -> Result<Value> {
        self.number(&mut set.breakpoints)?;
        let all = &mut session.debugger.breakpoints.all;
        all.retain(|breakpoint| matches!(breakpoint.trigger, Trigger::Lines(_)));
        let mut add = |wish: &Wish| {
            let (script, address) =
                numbered(&session.watchable, wish.data_id.parse().unwrap_or(0), "variable")?.clone();
            all.push(wish.breakpoint(Trigger::Change(script, address))?);
            anyhow::Ok(json!({ "id": wish.id, "verified": true }))
        };
        let answers = set.breakpoints.iter().map(|wish| add(wish).unwrap_or_else(|why| refused(wish, &why)));
        Ok(json!({ "breakpoints": answers.collect::<Vec<_>>() }))
    }

    /// Gives a new session all that has been set so far.
    pub fn apply(&self, session: &mut Session, client: &mut Client) {
        self.apply_filters(session);
        for (file, wishes) in &self.files {
            for breakpoint in place(file, wishes, Some(session), client) {
                client.event("breakpoint", json!({ "reason": "changed", "breakpoint": breakpoint }));
            }
        }
    }

    fn apply_filters(&self, session: &mut Session) {
        let breakpoints = &mut session.debugger.breakpoints;
        breakpoints.on_failure = self.filters.iter().any(|filter| filter == FAILURES);
        breakpoints.on_any_error = self.filters.iter().any(|filter| filter == ALL_ERRORS);
    }
}

/// Until there is a record, the editor's file stands in for the record's.
fn pair(file: &File, session: Option<&mut Session>) -> Result<Pairing> {
    let path = file.path.as_deref().context("the source has no path");
    match session {
        Some(session) if file.source_reference > 0 => {
            Ok(Pairing::with(numbered(session.sources.all(), file.source_reference, "source")?.clone()))
        }
        Some(session) => session.sources.pair(path?),
        None => Ok(Pairing::with(Arc::new(Source::of_file(path?).context("no record has been launched yet")?))),
    }
}

/// Sets a file's breakpoints, each on the next line that has code, and returns what became of them.
fn place(file: &File, wishes: &[Wish], mut session: Option<&mut Session>, client: &mut Client) -> Vec<Value> {
    let pairing = match pair(file, session.as_deref_mut()) {
        Ok(pairing) => pairing,
        Err(why) => return wishes.iter().map(|wish| refused(wish, &why)).collect(),
    };
    let note = pairing
        .differs()
        .then_some("this file differs from the record's; the breakpoint is on the matching line there");
    if !wishes.is_empty()
        && let Some(session) = &mut session
    {
        session.compare_sources(client);
    }
    let versions =
        pairing.versions.iter().map(|source| (source, pairing.lines_in(source), lines_with_code(&source.text)));
    let versions: Vec<_> = versions.collect();
    let mut add = |wish: &Wish| {
        let (mut places, mut moved) = (Vec::new(), 0);
        for (source, matching, with_code) in &versions {
            let Some(line) = matching(wish.line.saturating_add(1 - client.first_line)) else { continue };
            let Some(&next) = with_code.range(line..).next() else { continue };
            places.push((Arc::clone(source), next));
            moved = next - line;
        }
        if places.is_empty() {
            ensure!(note.is_none(), "this file differs from the record's, which has no such line");
            bail!("there is no code here or below that can be stopped at; the debugger looks past libraries");
        }
        let breakpoint = wish.breakpoint(Trigger::Lines(places))?;
        if let Some(session) = &mut session {
            session.debugger.breakpoints.all.push(breakpoint);
        }
        Ok(json!({ "id": wish.id, "verified": true, "line": wish.line + moved, "message": note }))
    };
    wishes.iter().map(|wish| add(wish).unwrap_or_else(|why| refused(wish, &why))).collect()
}

fn refused(wish: &Wish, why: &anyhow::Error) -> Value {
    json!({ "id": wish.id, "verified": false, "reason": "failed", "message": format!("{why:#}") })
}
