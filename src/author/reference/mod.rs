//! The Lua reference page and the editor's stubs, both generated from the API's one declaration.

#[cfg(test)]
mod page;
mod signature;
mod stubs;
#[cfg(test)]
mod tests;

use strum::{EnumMessage, VariantArray};

pub use stubs::stubs;

use crate::script::api::declared::{BUTTON_SPEC, CALLBACK_EVENTS, DRAWING_SPEC, Entry, FILTER};
use crate::script::api::{CLASSES, Class, FORT, MISSION, Namespace, WORLD};
use crate::sim::EventKind;

pub const NAMESPACES: [&Namespace; 3] = [&WORLD, &MISSION, &FORT];

/// Every kind that `events.on` takes, with its description.
pub fn event_kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    let of_world = EventKind::VARIANTS.iter().map(|kind| (kind.name(), kind.get_documentation().unwrap_or_default()));
    of_world.chain(CALLBACK_EVENTS)
}

fn entries(namespace: &Namespace) -> Vec<Entry> {
    namespace.functions.iter().copied().flatten().map(|function| (function.signature, function.about)).collect()
}

fn classes() -> impl Iterator<Item = &'static Class> {
    [&FILTER, &BUTTON_SPEC, &DRAWING_SPEC].into_iter().chain(CLASSES)
}
