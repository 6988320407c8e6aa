//! The API as LuaLS annotations.

use strum::VariantArray;

use super::signature::Signature;
use super::{NAMESPACES, classes, entries, event_kinds};
use crate::author::testing::declared as testing;
use crate::script::api::declared::{self, Entry, Group};
use crate::script::api::{Class, ORDERS};
use crate::sim::Refusal;

const HEADER: &str =
    "---@meta\n-- Generated from the API's declaration. An editor reads this file; the game never runs it.\n";

/// Each file's name and text.
pub fn stubs() -> [(&'static str, String); 2] {
    [("redoubt.lua", game().join("\n")), ("testing.lua", tests().join("\n"))]
}

fn game() -> Vec<String> {
    let (place, place_type, place_about) = declared::PLACE;
    let refusals = Refusal::VARIANTS.iter().map(|refusal| (refusal.name(), refusal.to_string()));
    let mut blocks = vec![
        HEADER.into(),
        alias("EventKind", event_kinds().map(|(kind, about)| (kind, about.into()))),
        alias("Refusal", refusals),
        format!("---{place_about}\n---@alias {place} {place_type}\n"),
    ];
    blocks.extend(classes().map(class));
    blocks.push(format!("---{}\n---@type table<any, any>\ndata = {{}}\n", declared::DATA));
    blocks.extend(declared::CALLBACKS.entries.iter().map(callback));
    for group in [declared::GLOBALS, declared::EVENTS, declared::TIMER] {
        blocks.extend(global_group(&group));
    }
    for namespace in NAMESPACES {
        let (name, about) = (namespace.name, namespace.about);
        blocks.push(format!("---{about}\n---@class redoubt.{name}\n{}{name} = {{}}\n", fields(namespace.constants)));
        blocks.extend(entries(namespace).iter().map(|entry| function(&format!("{name}."), entry)));
    }
    blocks
}

fn tests() -> Vec<String> {
    let mut blocks = vec![HEADER.into(), class(&testing::START)];
    blocks.extend(global_group(&testing::GLOBALS));
    for (class, group, joint) in testing::OBJECTS {
        blocks.push(format!("---{}\n---@class {class}\nlocal {} = {{}}\n", group.about, group.name));
        blocks.extend(group.entries.iter().map(|entry| function(&format!("{}{joint}", group.name), entry)));
    }
    // A refusal fails the test, so whatever an order returns is there.
    for order in ORDERS {
        let certain = order.signature.replace("?, string?", "");
        blocks.push(function(&format!("{}:", testing::PLAYER.name), &(&certain, order.about)));
    }
    blocks
}

fn alias(name: &str, choices: impl Iterator<Item = (&'static str, String)>) -> String {
    choices.fold(format!("---@alias {name}\n"), |text, (choice, about)| format!("{text}---| \"{choice}\" # {about}\n"))
}

/// Whatever has an `x` and a `y` can be passed as a Point.
fn class(class: &Class) -> String {
    let is_point = class.name != "Point" && class.fields.iter().any(|&(name, kind, _)| (name, kind) == ("x", "number"));
    let parent = if is_point { ": Point" } else { "" };
    format!("---{}\n---@class {}{parent}\n{}", class.about.trim(), class.name, fields(class.fields))
}

fn fields(fields: &[(&str, &str, &str)]) -> String {
    let field = |&(name, kind, about): &(&str, &str, &str)| {
        format!("---@field {} {}", annotated(name, kind), about.trim()).trim_end().to_owned() + "\n"
    };
    fields.iter().map(field).collect()
}

/// `name type`, or `name? type` for one that may be left out.
fn annotated(name: &str, kind: &str) -> String {
    kind.strip_suffix('?').map_or_else(|| format!("{name} {kind}"), |kind| format!("{name}? {kind}"))
}

fn global_group(group: &Group) -> Vec<String> {
    let Group { name, about, entries } = group;
    let (table, prefix) = match *name {
        "" => (None, String::new()),
        _ => (Some(format!("---{about}\n---@class redoubt.{name}\n{name} = {{}}\n")), format!("{name}.")),
    };
    table.into_iter().chain(entries.iter().map(|entry| function(&prefix, entry))).collect()
}

/// It is a variable, since each script defines it anew.
fn callback((signature, about): &Entry) -> String {
    let (name, parameters) = signature.split_once('(').unwrap_or_default();
    format!("---{about}\n---@type (fun({parameters})?\n{name} = nil\n")
}

fn function(prefix: &str, &(signature, about): &(&str, &str)) -> String {
    let signature = Signature::parse(signature);
    let mut text = format!("---{about}\n");
    for (name, kind) in &signature.parameters {
        text += &format!("---@param {}\n", annotated(name, kind).replace("Point", "Point|number[]"));
    }
    for (index, kind) in signature.returns.iter().enumerate() {
        let kind = if index == 1 && *kind == "string?" { "Refusal? reason" } else { kind };
        text += &format!("---@return {kind}\n");
    }
    text + &format!("function {prefix}{}({}) end\n", signature.name, signature.parameter_names())
}
