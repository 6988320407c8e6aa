//! The materials and devices that a player can pick, on the shelves and under the keys that the rules give them.

use std::sync::LazyLock;

use egui::Key;

use crate::content;
use crate::sim::{Fort, Rules, What};

/// Rules that do not load are reported when a battle starts.
pub static SHIPPED: LazyLock<Rules> = LazyLock::new(|| content::rules::standard().unwrap_or_default());

pub struct Shelf<'a> {
    pub title: &'a str,
    pub tools: Vec<What>,
}

/// In the order of the rules, each where its first tool is.
pub fn shelves<'a>(rules: &'a Rules, fort: &Fort) -> Vec<Shelf<'a>> {
    let mut shelves: Vec<Shelf> = Vec::new();
    for what in rules.kinds().filter(|&what| is_offered(rules, fort, what)) {
        let title = stated(rules, what, |labels| labels.shelf).unwrap_or_default().trim();
        match shelves.iter_mut().find(|shelf| shelf.title.eq_ignore_ascii_case(title)) {
            Some(shelf) => shelf.tools.push(what),
            None => shelves.push(Shelf { title, tools: vec![what] }),
        }
    }
    shelves
}

/// A device that a mission adds and locks is scenery, such as a wagon, and not a tool to come.
pub fn is_offered(rules: &Rules, fort: &Fort, what: What) -> bool {
    let What::Device(kind) = what else { return what.is_buildable(rules) };
    let name = &rules[kind].name;
    let is_scenery = fort.locks.contains(name) && SHIPPED.named(name).is_none();
    what.is_buildable(rules) && !rules[kind].vital && !is_scenery && rules[kind].upgrade_of.is_empty()
}

/// Before the player has changed any.
pub fn usual_key(rules: &Rules, what: What) -> Option<Key> {
    Key::from_name(key_name(rules, what)?)
}

/// As the rules spell it.
pub fn key_name(rules: &Rules, what: What) -> Option<&str> {
    stated(rules, what, |labels| labels.key)
}

struct Labels<'a> {
    look: &'a str,
    key: Option<&'a str>,
    shelf: Option<&'a str>,
}

impl<'a> Labels<'a> {
    fn of(rules: &'a Rules, what: What) -> Self {
        let (look, key, shelf) = match what {
            What::Material(id) => (&rules[id].look, &rules[id].key, &rules[id].shelf),
            What::Device(id) => (&rules[id].look, &rules[id].key, &rules[id].shelf),
        };
        Self { look, key: key.as_deref(), shelf: shelf.as_deref() }
    }
}

/// The rules of a first-release record state neither, so each kind there goes with the shipped one that it looks like.
fn stated<'a>(rules: &'a Rules, what: What, pick: fn(&Labels<'a>) -> Option<&'a str>) -> Option<&'a str> {
    let own = Labels::of(rules, what);
    pick(&own).or_else(|| pick(&Labels::of(&SHIPPED, SHIPPED.named(own.look)?)))
}
