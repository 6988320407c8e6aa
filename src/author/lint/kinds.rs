//! Names of materials, devices, plans and the like, where a script writes them as literals. Unlike the names that
//! a mission gives, these are all known beforehand.

use strum::{VariantArray, VariantNames};

use crate::content::tokens::Token::{self, Name, Sign, Text};
use crate::content::{Setup, keys, text};
use crate::script::api::declared::{BUTTON_SPEC, DRAWING_SPEC};
use crate::sim::limits::NAME_BYTES;
use crate::sim::{Cause, Refusal};

/// How far a call's arguments or a table's fields are followed.
const REACH_TOKENS: usize = 200;

/// What a table that is being written is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose<'a> {
    /// It is the filter for events of this kind.
    Filter(&'a str),
    Volley,
}

/// The place of the innermost bracket that is open after `before`.
fn opening(before: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let is_opening = |token: &Token| {
        depth += i32::from(matches!(token, Sign('}' | ')'))) - i32::from(matches!(token, Sign('{' | '(')));
        depth < 0
    };
    before.iter().rev().take(REACH_TOKENS).position(is_opening).map(|back| before.len() - 1 - back)
}

/// A key of a table that is written in a call of `mission.button` or `mission.show`, with the tokens of its value.
pub(super) fn spec_key(before: &[Token], key: &str, value: &[Token]) -> Option<String> {
    let table = opening(before).filter(|&table| before[table] == Sign('{'))?;
    // One that follows a name is the argument of another function.
    let is_argument = matches!(before[..table], [.., Sign(',') | Name("and" | "or")]);
    let class = match before[..opening(&before[..table]).filter(|_| is_argument)?] {
        [.., Name("mission"), Sign('.'), Name("button")] => &BUTTON_SPEC,
        [.., Name("mission" | "fort"), Sign('.'), Name("show")] => &DRAWING_SPEC,
        _ => return None,
    };
    match (key, value) {
        ("key", &[Text(name), Sign(',' | '}'), ..]) if class.name == BUTTON_SPEC.name => keys::spelt(name).err(),
        _ => unknown(&format!("key of a {}", class.name), key, class.fields.iter().map(|field| field.0).collect()),
    }
}

/// A constant that is one letter from the name of a kind. Only names of several words are sure enough to be meant as one.
pub(super) fn constant(setup: &Setup, value: &str) -> Option<String> {
    let kinds = || setup.rules.material_names().chain(setup.rules.device_names()).filter(|name| name.contains('_'));
    let is_near = value.len() <= NAME_BYTES && kinds().any(|kind| strsim::osa_distance(kind, value) == 1);
    (is_near && !setup.options.contains_key(value)).then(|| unknown("material or device", value, kinds().collect()))?
}

/// Of the innermost table that is open after `before`.
pub(super) fn purpose<'a>(before: &[Token<'a>]) -> Option<Purpose<'a>> {
    let opening = opening(before).filter(|&table| before[table] == Sign('{'))?;
    match (&before[..opening], &before[opening + 1..]) {
        ([.., Name("events"), Sign('.'), Name("on"), Sign('('), Text(kind), Sign(',')], _)
        | ([.., Name("task"), Sign('.'), Name("event"), Sign('('), Text(kind), Sign(',')], _)
        | ([.., Name("on"), Sign('=')], [Text(kind), ..]) => Some(Purpose::Filter(kind)),
        ([.., Name("volley" | "launch")] | [.., Name("volley" | "launch"), Sign('(' | '=')], _) => {
            Some(Purpose::Volley)
        }
        _ => None,
    }
}

/// What the field `key` of an event can be, and the word for that.
pub(super) fn values_of<'a>(setup: &'a Setup, key: &str) -> Option<(&'static str, Vec<&'a str>)> {
    let rules = &setup.rules;
    Some(match key {
        "what" => ("material or device", rules.material_names().chain(rules.device_names()).collect()),
        "weapon" => ("weapon or device", rules.device_names().collect()),
        "cause" => ("cause", Cause::VARIANTS.to_vec()),
        _ => return None,
    })
}

/// A field of a table whose purpose is known.
pub(super) fn field(setup: &Setup, purpose: Purpose, key: &str, value: &str) -> Option<String> {
    let (sort, known) = match (purpose, key) {
        (Purpose::Volley, "weapon") => {
            let weapons = setup.rules.devices.iter().filter(|kind| kind.weapon.is_some());
            return unknown("weapon", value, weapons.map(|kind| kind.name.as_str()).collect());
        }
        (Purpose::Volley, _) => return None,
        (Purpose::Filter("refused"), "name") => {
            ("reason", Refusal::VARIANTS.iter().map(|reason| reason.name()).collect())
        }
        (Purpose::Filter(_), _) => values_of(setup, key)?,
    };
    unknown(sort, value, known).map(|unknown| format!("this handler never runs: {unknown}"))
}

/// A call of `mission.function` or `fort.function`, given what follows its name.
pub(super) fn call(setup: &Setup, function: &str, rest: &[Token]) -> Option<String> {
    let (rules, arguments) = (&setup.rules, literal_arguments(rest));
    let (function, name) = match (function, &arguments[..]) {
        ("order" | "grant", &[_, Some(order), Some(name), ..])
        | ("check" | "quote", &[Some(order), Some(name), ..]) => (order, name),
        ("spawn" | "prebuild" | "upgrade", &[_, Some(name), ..])
        | ("build" | "box" | "convert" | "place", &[Some(name), ..]) => (function, name),
        _ => return None,
    };
    match function {
        "build" | "box" | "convert" => unknown("material", name, rules.material_names().collect()),
        "place" | "spawn" | "upgrade" => unknown("device", name, rules.device_names().collect()),
        "prebuild" => unknown("listed plan", name, setup.plans.keys().map(String::as_str).collect()),
        _ => None,
    }
}

fn unknown(sort: &str, name: &str, known: Vec<&str>) -> Option<String> {
    (!known.contains(&name)).then(|| text::unknown(sort, name, known))
}

/// Each argument's text, if it is nothing but a string.
fn literal_arguments<'a>(rest: &[Token<'a>]) -> Vec<Option<&'a str>> {
    let [Sign('('), inside @ ..] = &rest[..rest.len().min(REACH_TOKENS)] else { return Vec::new() };
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, token) in inside.iter().enumerate() {
        if depth == 0 && matches!(token, Sign(',' | ')')) {
            arguments.push(if let [Text(text)] = inside[start..index] { Some(text) } else { None });
            start = index + 1;
        }
        match token {
            Sign('(' | '{' | '[') => depth += 1,
            Sign(')' | '}' | ']') if depth == 0 => break,
            Sign(')' | '}' | ']') => depth -= 1,
            _ => {}
        }
    }
    arguments
}
