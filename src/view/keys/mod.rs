//! What each key does. The player can change any of these.
//!
//! A `Key` here is a place on the keyboard, named by what a US keyboard has there.

mod action;
mod chord;

use std::collections::BTreeMap;

use egui::{Context, Key};
use serde::{Deserialize, Serialize};

pub use action::Action;
pub use chord::Chord;

use super::ui::keyboard::Keymap;
use crate::content::text;

/// The key that shortcuts are made with.
pub const COMMAND: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

/// From 1 to 9.
pub const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// A key as settings.toml has it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Binding {
    /// `"Z"`: the key that types this, as the first release read every name on Linux. Elsewhere it read a place.
    Named(Key),
    /// `"at Z"`.
    Place(Key),
}

impl Binding {
    const PLACE: &str = "at ";

    fn place(self, keymap: &Keymap) -> Key {
        match self {
            Self::Named(key) if cfg!(target_os = "linux") => {
                keymap.place_of(key).filter(|&place| Keys::can_bind(place)).unwrap_or(key)
            }
            Self::Named(place) | Self::Place(place) => place,
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let place = text.strip_prefix(Self::PLACE);
        let name = place.unwrap_or(text);
        let spelt = Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name.trim()));
        let unknown = || text::unknown("key", name, Key::ALL.iter().map(|key| key.name()));
        let key = spelt.or(Key::from_name(name)).ok_or_else(unknown)?;
        if !Keys::can_bind(key) {
            return Err(format!("the key {} has a fixed use; choose another", key.name()));
        }
        Ok(if place.is_some() { Self::Place(key) } else { Self::Named(key) })
    }

    fn text(self) -> String {
        match self {
            Self::Named(key) => key.name().into(),
            Self::Place(key) => format!("{}{}", Self::PLACE, key.name()),
        }
    }
}

/// The keys that differ from the usual ones. Two are equal if they would be written alike.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>", into = "BTreeMap<String, String>")]
pub struct Keys {
    /// By the action's name, which is the order that they take effect in.
    chosen: BTreeMap<&'static str, (Action, Binding)>,
    keymap: Keymap,
    /// What `chosen` comes to on `keymap`.
    places: BTreeMap<Action, Key>,
    /// Those that mods have for this frame.
    lent: Vec<Key>,
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        self.chosen == other.chosen
    }
}

impl Keys {
    pub fn key(&self, action: Action) -> Key {
        self.places.get(&action).copied().unwrap_or(action.usual_key())
    }

    /// Its key, as that is printed on the player's keyboard.
    pub fn name(&self, action: Action) -> String {
        self.label(self.key(action))
    }

    /// What is printed at that place.
    pub fn label(&self, key: Key) -> String {
        self.keymap.label(key)
    }

    /// Such as `Ctrl+Z`, with what is printed on the key that stands for that letter.
    pub fn shortcut(&self, letter: Key) -> String {
        format!("{COMMAND}+{}", self.label(self.keymap.place_of(letter).unwrap_or(letter)))
    }

    /// Takes up the keyboard's layout, which the player may change at any time. Call it as each frame begins.
    pub fn follow(&mut self, keymap: &Keymap) {
        self.lent.clear();
        if self.keymap != *keymap {
            self.keymap = keymap.clone();
            self.find_places();
        }
    }

    fn find_places(&mut self) {
        self.places.clear();
        for (action, binding) in self.chosen.clone().into_values() {
            self.swap_in(action, binding.place(&self.keymap));
        }
    }

    /// Escape always backs out, and the digits always select guns.
    pub fn can_bind(key: Key) -> bool {
        key != Key::Escape && !DIGITS.contains(&key)
    }

    pub fn bind(&mut self, action: Action, key: Key) {
        self.swap_in(action, key);
        let binding = |place| {
            let is_plain = Binding::Named(place).place(&self.keymap) == place;
            if is_plain { Binding::Named(place) } else { Binding::Place(place) }
        };
        self.chosen = self.places.iter().map(|(&action, &place)| (action.name(), (action, binding(place)))).collect();
    }

    /// Whatever had the key gets this action's old one, so that no key does two things and no action has none.
    fn swap_in(&mut self, action: Action, key: Key) {
        if let Some(other) = self.action(key) {
            self.places.insert(other, self.key(action));
        }
        self.places.insert(action, key);
        self.places.retain(|action, key| action.usual_key() != *key);
    }

    /// Whether its key went down in this frame, with no Ctrl and while nothing else has the keyboard.
    pub fn pressed(&self, ctx: &Context, action: Action) -> bool {
        !ctx.wants_keyboard_input() && self.struck(ctx, action)
    }

    /// The same, whichever button has the keyboard. It is for a panel with no text field.
    pub fn struck(&self, ctx: &Context, action: Action) -> bool {
        let is_press = |event: &egui::Event| {
            matches!(event, egui::Event::Key { key, pressed: true, repeat: false, modifiers, .. }
                if !modifiers.command && self.all(action).any(|bound| bound == *key))
        };
        ctx.input(|input| input.events.iter().any(is_press))
    }

    /// Whether its key is down, or was tapped within this frame.
    pub fn held(&self, ctx: &Context, action: Action) -> bool {
        let is_down = |input: &egui::InputState| self.all(action).any(|key| input.key_down(key));
        let is_held = ctx.input(|input| !input.modifiers.command && is_down(input));
        (is_held && !ctx.wants_keyboard_input()) || self.pressed(ctx, action)
    }

    fn action(&self, key: Key) -> Option<Action> {
        Action::all().find(|&action| self.key(action) == key)
    }

    fn all(&self, action: Action) -> impl Iterator<Item = Key> {
        let spare = action.spare_key().filter(|&spare| self.action(spare).is_none());
        spare.into_iter().chain([self.key(action)]).filter(|key| !self.lent.contains(key))
    }
}

impl TryFrom<BTreeMap<String, String>> for Keys {
    type Error = String;

    fn try_from(names: BTreeMap<String, String>) -> Result<Self, String> {
        let mut keys = Self::default();
        for (action, name) in names {
            let unknown = || text::unknown("action", &action, Action::all().map(Action::name));
            let action = Action::all().find(|it| it.name() == action).ok_or_else(unknown)?;
            keys.chosen.insert(action.name(), (action, Binding::parse(&name)?));
        }
        keys.find_places();
        Ok(keys)
    }
}

impl From<Keys> for BTreeMap<String, String> {
    fn from(keys: Keys) -> Self {
        keys.chosen.into_iter().map(|(name, (_, binding))| (name.into(), binding.text())).collect()
    }
}
