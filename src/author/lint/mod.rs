//! Warns of misspellings that Lua would pass over in silence, or meet only late in a battle.

mod kinds;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::BTreeSet;

use self::kinds::Purpose;
use super::reference::event_kinds;
use crate::content::art::Sort;
use crate::content::tokens::Token::{self, Name, Sign, Text};
use crate::content::tokens::{line_at, tokens};
use crate::content::{Finder, Folder, Program, Script, Setup, text};
use crate::script::api::declared::{CALLBACKS, EVENTS, TIMER};
use crate::script::api::{CLASSES, Class, FORT, MISSION, WORLD};
use crate::sim::limits::NAME_BYTES;

/// The keys whose value may name a device or a region, in any table.
const NAMING_KEYS: [&str; 5] = ["region", "from", "at", "to", "thing"];
/// The events whose `name` is that of a question or an objective, and those where it is any text.
const STORY_EVENTS: [&str; 2] = ["answered", "objective"];
const WORDY_EVENTS: [&str; 6] = ["message", "decided", "pressed", "released", "sound", "effect"];
/// The functions whose first argument may name a device or a region.
const NAMING_FUNCTIONS: [&str; 7] = ["device", "stands", "region", "camera", "damage", "destroy", "aim"];
/// How many warnings one file gets.
const PER_FILE: usize = 50;
/// Each unknown name is compared with every known one, so a script gets only so many comparisons, of short names.
const COMPARISONS: usize = 200_000;
const FILTER_TOKENS: usize = 200;

/// `file:line: what`, for every script of a battle but the shipped library and AI.
pub fn lint(setup: &Setup) -> Vec<String> {
    let missions = setup.scripts.iter().map(|script| (&script.program, Some(script.name.as_str())));
    let programs = missions.chain(setup.ais.values().map(|program| (program, None)));
    programs.flat_map(|(program, script)| lint_program(setup, program, script)).collect()
}

/// An AI has no `script` name.
fn lint_program(setup: &Setup, program: &Program, script: Option<&str>) -> Vec<String> {
    let library = Finder { folder: Folder::Shipped("scripts".into()), main: String::new() };
    let own =
        program.files.iter().filter(|(path, source)| library.source(path).ok().flatten().as_ref() != Some(source));
    let sources: Vec<_> = own.map(|(path, source)| (path, String::from_utf8_lossy(source))).collect();
    let files: Vec<(Vec<_>, Vec<_>)> = sources.iter().map(|(_, source)| tokens(source).unzip()).collect();
    let linter = Linter::new(setup, script, files.iter().map(|(tokens, _)| &tokens[..]));
    let of_mod = script.map(|script| setup.in_mod(script)).unwrap_or_default();
    let mut warnings = Vec::new();
    for ((path, source), (tokens, offsets)) in sources.iter().zip(&files) {
        let found = (0..tokens.len()).filter_map(|at| Some((at, linter.check(&tokens[..at], &tokens[at..])?)));
        let word = |(at, what): (usize, String)| format!("{path}:{}: {what}{of_mod}", line_at(source, offsets[at]));
        warnings.extend(found.take(PER_FILE).map(word));
    }
    warnings
}

struct Linter<'a> {
    setup: &'a Setup,
    script: Option<&'a str>,
    /// Of regions and devices.
    names: BTreeSet<&'a str>,
    /// Of questions, objectives and steps.
    story_names: BTreeSet<&'a str>,
    /// The names that the script declares as its own, or uses other than to define them.
    own: BTreeSet<&'a str>,
    comparisons_left: Cell<usize>,
}

impl<'a> Linter<'a> {
    fn new<'t>(setup: &'a Setup, script: Option<&'a str>, files: impl Iterator<Item = &'t [Token<'a>]>) -> Self
    where
        'a: 't,
    {
        let planned = setup.plans.values().flat_map(|plan| &plan.steps).filter_map(|step| step.name.as_ref());
        let named = setup.players.iter().flat_map(|player| player.names.keys());
        let mut names: BTreeSet<&str> =
            setup.map.regions.keys().chain(named).chain(planned).map(String::as_str).collect();
        let (mut own, mut story_names) = (BTreeSet::new(), BTreeSet::new());
        for window in files.flat_map(|tokens| tokens.windows(3)) {
            match *window {
                [Name("local"), Name("function"), Name(name)] | [Name("local"), Name(name), _] => _ = own.insert(name),
                [Name("ask" | "objective"), Sign('('), Text(name)] | [_, Sign('{'), Text(name)] => {
                    _ = story_names.insert(name)
                }
                [Name("function"), ..] | [_, _, Sign('=')] => {}
                [_, Name(name), _] if name.to_lowercase().starts_with("on") => _ = own.insert(name),
                // The last argument of `mission.spawn` or `mission.name`.
                [Sign(','), Text(name), Sign(')')] => _ = names.insert(name),
                _ => {}
            }
        }
        Self { setup, script, names, story_names, own, comparisons_left: Cell::new(COMPARISONS) }
    }

    fn check(&self, before: &[Token], here: &[Token]) -> Option<String> {
        let is_field = matches!(before, [.., Sign('.' | ':')]) && !matches!(before, [.., Sign('.'), Sign('.')]);
        if let ([.., Sign('{' | ',')], [Name(key), Sign('='), value @ ..]) = (before, here)
            && value.first() != Some(&Sign('='))
            && let Some(warning) = kinds::spec_key(before, key, value)
        {
            return Some(warning);
        }
        match *here {
            [Name("local"), Name(_), Sign('='), Text(value), ..]
            | [Name("local"), Name(_), Sign('<'), Name("const"), Sign('>'), Sign('='), Text(value), ..] => {
                kinds::constant(self.setup, value)
            }
            [Name(key), Sign('=' | '~'), Sign('='), Text(value), ..] if is_field => {
                let (sort, known) = kinds::values_of(self.setup, key)?;
                self.slip(sort, value, known.into_iter())
            }
            _ if is_field => None,
            // One that is joined to another text is only a part of a name.
            [Text(path), ..] if Sort::of(path).is_some() && !matches!(before, [.., Sign('.')]) => self.art(path),
            [Name("function"), Name(name), Sign('('), ..] => self.callback(name),
            [Name(name), Sign('='), Name("function"), ..] if !matches!(before, [.., Sign('{' | ',')]) => {
                self.callback(name)
            }
            [Name("events"), Sign('.'), Name("on"), Sign('('), Text(kind), Sign(','), ref filter @ ..] => {
                event(kind, filter)
            }
            [Name("task"), Sign('.'), Name("event"), Sign('('), Text(kind), Sign(',' | ')'), ..]
                if self.setup.scripts.iter().any(|script| script.program.files.contains_key("task.lua")) =>
            {
                event(kind, here.get(6..).filter(|_| here[5] == Sign(',')).unwrap_or_default())
            }
            [Name("mission"), Sign('.'), Name("options"), Sign('.'), Name(key), ..] => {
                self.slip("option", key, self.setup.options.keys().map(String::as_str))
            }
            [Name(space), Sign('.'), Name(member), ref rest @ ..] if !self.own.contains(space) => {
                self.member(space, member, rest)
            }
            [Name("on"), Sign('='), Sign('{'), Text(kind), Sign(',' | '}'), ..]
                if self.setup.scripts.iter().any(uses_cues) =>
            {
                event(kind, &here[2..])
            }
            [Name(key), Sign('='), Text(name), ..] if NAMING_KEYS.contains(&key) => self.name(name),
            [Name(key), Sign('='), Text(value), Sign(',' | ';' | '}'), ..] => {
                self.field(kinds::purpose(before)?, key, value)
            }
            _ => None,
        }
    }

    fn art(&self, path: &str) -> Option<String> {
        let name = self.setup.art_name(self.script?, path);
        let (owner, wanted) = name.split_once('/').filter(|_| !path.contains('%') && !path.starts_with('.'))?;
        let known = self.setup.art.keys().filter_map(|known| known.strip_prefix(owner)?.strip_prefix('/'));
        (!self.setup.art.contains_key(&name)).then(|| text::unknown("file in the art folder", wanted, known))
    }

    fn field(&self, purpose: Purpose, key: &str, value: &str) -> Option<String> {
        match (purpose, key) {
            (Purpose::Filter(kind), "name") if STORY_EVENTS.contains(&kind) => {
                self.slip("question or objective", value, self.story_names.iter().copied())
            }
            (Purpose::Filter(kind), "name") if WORDY_EVENTS.contains(&kind) => None,
            (Purpose::Filter(kind), "name") if kind != "refused" => self.name(value),
            _ => kinds::field(self.setup, purpose, key, value),
        }
    }

    /// A global function that looks like a callback, is none, and is never used.
    fn callback(&self, name: &str) -> Option<String> {
        let callbacks = || CALLBACKS.entries.iter().map(|(signature, _)| function_name(signature));
        if self.own.contains(name) || callbacks().any(|known| known == name) {
            return None;
        }
        let subject = name.strip_prefix("on_").or(name.strip_prefix("on")).or(name.strip_prefix("On"))?;
        // Other games' `on_load` follows every restore, which `reload` does not.
        let kinds = event_kinds().map(|kind| kind.0).filter(|&kind| kind != "reload" || subject != "load");
        let advice = match (text::nearest(name, callbacks())?, text::nearest(subject, kinds)?) {
            ((callback, true), _) => format!("did you mean {callback}?"),
            (_, (kind, true)) => format!("for that event, write events.on({kind:?}, {name})"),
            _ if name.starts_with("on_") => {
                format!("the callbacks are {}", callbacks().collect::<Vec<_>>().join(", "))
            }
            _ => return None,
        };
        Some(format!("{name} is never called; {advice}"))
    }

    fn member(&self, space: &str, member: &str, rest: &[Token]) -> Option<String> {
        let (has, lacks) = if self.script.is_none() { (&FORT, &MISSION) } else { (&MISSION, &FORT) };
        let members: Vec<&str> = if let Some(namespace) = [&WORLD, has].into_iter().find(|known| known.name == space) {
            let functions = namespace.functions.iter().copied().flatten().map(|function| function.name());
            functions.chain(namespace.constants.iter().map(|constant| constant.0)).collect()
        } else if space == lacks.name {
            let is_call = lacks.functions.iter().copied().flatten().any(|function| function.name() == member);
            return is_call.then(|| format!("this script has `{}`, and no `{space}`", has.name));
        } else {
            let group = [EVENTS, TIMER].into_iter().find(|group| group.name == space)?;
            group.entries.iter().map(|(signature, _)| function_name(signature)).collect()
        };
        match *rest {
            [Sign('(' | '{') | Text(_), ..] if !members.contains(&member) => {
                Some(text::unknown(&format!("function in `{space}` called"), member, members))
            }
            [Sign('('), Text(name), ..] | [Text(name), ..] if NAMING_FUNCTIONS.contains(&member) => self.name(name),
            _ => kinds::call(self.setup, member, rest),
        }
    }

    fn name(&self, name: &str) -> Option<String> {
        self.slip("device or region", name, self.names.iter().copied())
    }

    /// A name may be made in play, so only one that is a letter or two from a known one is warned of.
    fn slip<'k>(
        &self,
        sort: &str,
        name: &str,
        known: impl ExactSizeIterator<Item = &'k str> + Clone,
    ) -> Option<String> {
        self.comparisons_left.set(self.comparisons_left.get().checked_sub(known.len())?);
        let short = known.clone().filter(|known| known.len() <= NAME_BYTES);
        let is_slip = known.clone().all(|known| known != name) && text::nearest(name, short.clone())?.1;
        is_slip.then(|| text::unknown(sort, name, short))
    }
}

/// An unknown kind, or a key of the filter that no event has.
fn event(kind: &str, filter: &[Token]) -> Option<String> {
    if event_kinds().all(|(known, _)| known != kind) {
        return Some(text::unknown("event", kind, event_kinds().map(|kind| kind.0)));
    }
    let is_for = |class: &&Class| class.name == if kind == "finish" { "Result" } else { "Event" };
    let fields: Vec<&str> = CLASSES.iter().find(is_for)?.fields.iter().map(|field| field.0).collect();
    let filter = &filter[..filter.len().min(FILTER_TOKENS)];
    let filter =
        filter.split(|token| *token == Sign('}')).next().filter(|filter| filter.first() == Some(&Sign('{')))?;
    filter.windows(3).find_map(|window| match *window {
        [Sign('{' | ','), Name(key), Sign('=')] if !fields.contains(&key) => Some(format!(
            "this handler never runs: {}",
            text::unknown("field of an event", key, fields.iter().copied())
        )),
        _ => None,
    })
}

/// Whether its tables may be steps or triggers.
fn uses_cues(script: &Script) -> bool {
    script.program.files.contains_key("cue.lua")
}

fn function_name(signature: &str) -> &str {
    signature.split('(').next().unwrap_or_default()
}
