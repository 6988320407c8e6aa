//! Changing single values of the rules by their dotted keys.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Rules;

/// What a kind is and where it stands cannot change under a fort that has one, nor the solver under its springs.
const FIXED: &[&str] = &[
    "name",
    "look",
    "key",
    "shelf",
    "radius",
    "height",
    "vital",
    "on_ore",
    "upgrade_of",
    "substeps",
    "hold_seconds",
    "hold_slot",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tweak {
    Number(f32),
    Flag(bool),
    Text(String),
    Plus(f32),
    Times(f32),
}

/// One value of the rules, to be changed.
pub enum Knob<'a> {
    Number(&'a mut f32),
    Whole(&'a mut u32),
    Flag(&'a mut bool),
    Text(&'a mut String),
}

/// A part of the rules. `table!` implements it for each table.
pub trait Tunable {
    /// The value at a dotted `path` within it, which for a plain value is empty.
    fn knob(&mut self, _path: &str) -> Option<Knob<'_>> {
        None
    }
}

macro_rules! tunable {
    ($($type:ty => $knob:ident),*) => {
        $(impl Tunable for $type {
            fn knob(&mut self, path: &str) -> Option<Knob<'_>> {
                path.is_empty().then_some(Knob::$knob(self))
            }
        })*
    };
}
tunable!(f32 => Number, u32 => Whole, bool => Flag, String => Text);

impl<T> Tunable for Vec<T> {}
impl<T> Tunable for Option<T> {}

impl Tweak {
    /// Plain values come first, then sums, then products, so that it does not matter which script ran first.
    fn turn(&self) -> u8 {
        match self {
            Self::Number(_) | Self::Flag(_) | Self::Text(_) => 0,
            Self::Plus(_) => 1,
            Self::Times(_) => 2,
        }
    }

    fn number(&self, old: f32) -> Option<f32> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Plus(more) => Some(old + more),
            Self::Times(factor) => Some(old * factor),
            Self::Flag(_) | Self::Text(_) => None,
        }
    }

    /// None if the value is of another type.
    pub fn apply(&self, knob: Knob) -> Option<()> {
        match (knob, self) {
            (Knob::Number(value), _) => *value = self.number(*value)?,
            (Knob::Whole(value), _) => *value = self.number(*value as f32)?.round() as u32,
            (Knob::Flag(value), &Self::Flag(flag)) => *value = flag,
            (Knob::Text(value), Self::Text(text)) => value.clone_from(text),
            (Knob::Flag(_) | Knob::Text(_), _) => return None,
        }
        Some(())
    }
}

impl Rules {
    /// The value with this key in rules.toml, if it can change in play. `battle` is the same for every slot.
    pub fn knob_at(&mut self, key: &str, is_for_one_slot: bool) -> Option<Knob<'_>> {
        let (section, rest) = key.split_once('.')?;
        let (name, path) = rest.split_once('.').unwrap_or(("", rest));
        if FIXED.contains(&path) || section == "battle" && is_for_one_slot {
            return None;
        }
        match section {
            "materials" => self.materials.iter_mut().find(|material| material.name == name)?.knob(path),
            "devices" | "weapons" => {
                let kind = self.devices.iter_mut().find(|kind| kind.name == name)?;
                if kind.weapon.is_some() != (section == "weapons") {
                    return None;
                }
                if kind.knob(path).is_some() { kind.knob(path) } else { kind.weapon.as_mut()?.knob(path) }
            }
            _ => self.knob(key),
        }
    }

    /// Each change says whether it is for one slot. None unless all fit, and the engine can run the result.
    pub(in crate::sim) fn tweaked(rules: &Arc<Self>, mut changes: Vec<(&str, &Tweak, bool)>) -> Option<Arc<Self>> {
        if changes.is_empty() {
            return Some(rules.clone());
        }
        let mut rules = Self::clone(rules);
        changes.sort_by_key(|&(_, tweak, is_for_one_slot)| (tweak.turn(), is_for_one_slot));
        for (key, tweak, is_for_one_slot) in changes {
            tweak.apply(rules.knob_at(key, is_for_one_slot)?)?;
        }
        rules.check().is_ok().then(|| Arc::new(rules))
    }
}
