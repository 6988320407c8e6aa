//! The API as a page of Markdown.

use strum::VariantArray;

use super::{NAMESPACES, classes, entries, event_kinds};
use crate::author::testing::declared as testing;
use crate::script::api::Class;
use crate::script::api::declared::{self, Entry, Group};
use crate::sim::Refusal;

const INTRODUCTION: &str = "# Lua API

<!-- Generated from the API's declaration in src/script/api and src/author/testing. Edit that, not this page. -->

Scripts are Lua 5.4, each in its own VM. A mission script has `mission`, an AI has `fort`, and both have the rest.
Things in the world are integer ids and plain tables, which are copies: changing one changes nothing. A `?` marks what
may be nil. An argument of the wrong type is an error; an order that cannot be carried out returns `nil` and a
[reason](#refusals).

See also the [guide](guide.md), [missions](missions.md) for mission.toml and the library, such as `task`, and
[Lua state](lua-state.md) for what is saved.
";

pub fn page() -> String {
    let mut blocks = vec![INTRODUCTION.to_owned(), group("## Callbacks", "", &declared::CALLBACKS)];
    blocks.push(group("## Globals", "", &declared::GLOBALS) + &format!("- **`data`**<br>{}\n", declared::DATA));
    for table in [declared::EVENTS, declared::TIMER] {
        blocks.push(group(&format!("## {}", table.name), &format!("{}.", table.name), &table));
    }
    for namespace in NAMESPACES {
        let name = namespace.name;
        let constant = |(key, kind, about): &(&str, &str, &str)| format!("- **`{name}.{key}`**`: {kind}`<br>{about}\n");
        let constants: String = namespace.constants.iter().map(constant).collect();
        let functions = functions(&format!("{name}."), &entries(namespace));
        blocks.push(format!("## {name}\n\n{}\n\n{constants}{functions}", namespace.about));
    }
    let kinds = event_kinds().map(|(kind, about)| [code(kind), about.into()]);
    blocks.push(format!(
        "## Kinds of event\n\nA handler is given an [Event](#event).\n\n{}",
        table(["Kind", "When"], kinds)
    ));
    let refusals = Refusal::VARIANTS.iter().map(|refusal| [code(refusal.name()), refusal.to_string()]);
    blocks.push(format!("## Refusals\n\n{}", table(["Reason", "A player reads"], refusals)));
    let (place, _, place_about) = declared::PLACE;
    blocks.push(format!("## Types\n\n### {place}\n\n{place_about}\n"));
    blocks.extend(classes().map(class));
    blocks.push(group("## Tests", "", &testing::GLOBALS));
    for (class, object, joint) in testing::OBJECTS {
        blocks.push(group(&format!("### {class}"), &format!("{}{joint}", object.name), object));
    }
    blocks.push(class(&testing::START));
    blocks.join("\n")
}

fn group(heading: &str, prefix: &str, group: &Group) -> String {
    format!("{heading}\n\n{}\n\n{}", group.about, functions(prefix, group.entries))
}

fn functions(prefix: &str, entries: &[Entry]) -> String {
    let item = |(signature, about): &Entry| {
        let (name, rest) = signature.split_once('(').unwrap_or_default();
        format!("- **`{prefix}{name}`**`({rest}`<br>{about}\n")
    };
    entries.iter().map(item).collect()
}

fn class(class: &Class) -> String {
    let fields = class.fields.iter().map(|(name, kind, about)| [code(name), code(kind), about.trim().into()]);
    format!("### {}\n\n{}\n\n{}", class.name, class.about.trim(), table(["Field", "Type", "Meaning"], fields))
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let row = |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    format!("| {} |\n{}|\n{}", heads.join(" | "), "|---".repeat(N), rows.map(row).collect::<String>())
}
