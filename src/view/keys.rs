//! What each key does. The player can change any of these.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use egui::{Context, Key};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::tools;
use crate::content::text;
use crate::sim::{Rules, What};

/// Each key that picks tools, under the name of the first shipped one that has it.
static TOOLS: LazyLock<Vec<(&str, Key)>> = LazyLock::new(|| {
    let mut named = Vec::new();
    for what in tools::SHIPPED.kinds() {
        if let Some(key) = tools::usual_key(&tools::SHIPPED, what)
            && named.iter().all(|&(_, other)| other != key)
        {
            named.push((what.name(&tools::SHIPPED), key));
        }
    }
    named
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    PanUp,
    PanLeft,
    PanDown,
    PanRight,
    ZoomIn,
    ZoomOut,
    NextFort,
    Overview,
    Stress,
    Repair,
    Sell,
    FireAgain,
    KeepFiring,
    Pause,
    Slower,
    Faster,
    Help,
    Chat,
    QuickSave,
    InstantReplay,
    Mark,
    QuickLoad,
    FullScreen,
    /// Picks the materials or devices that have a key, by its place in `TOOLS`.
    #[strum(disabled)]
    Tool(usize),
}

impl Action {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter().chain((0..TOOLS.len()).map(Self::Tool))
    }

    /// The one that picks this material or device, if the rules give it a key.
    pub fn for_tool(rules: &Rules, what: What) -> Option<Self> {
        let key = tools::usual_key(rules, what)?;
        TOOLS.iter().position(|&(_, other)| other == key).map(Self::Tool)
    }

    /// As settings.toml has it.
    pub fn name(self) -> &'static str {
        if let Self::Tool(place) = self { TOOLS[place].0 } else { self.into() }
    }

    pub fn label(self) -> String {
        super::ui::title(self.name())
    }

    fn usual_key(self) -> Key {
        use Action::*;
        match self {
            PanUp => Key::W,
            PanLeft => Key::A,
            PanDown => Key::S,
            PanRight => Key::D,
            ZoomIn => Key::Equals,
            ZoomOut => Key::Minus,
            NextFort => Key::Tab,
            Overview => Key::Home,
            Stress => Key::P,
            Repair => Key::R,
            Sell => Key::Delete,
            FireAgain => Key::Enter,
            KeepFiring => Key::Period,
            Pause => Key::Space,
            Slower => Key::OpenBracket,
            Faster => Key::CloseBracket,
            Help => Key::F1,
            Chat => Key::Slash,
            QuickSave => Key::F5,
            InstantReplay => Key::F7,
            Mark => Key::F8,
            QuickLoad => Key::F9,
            FullScreen => Key::F11,
            Tool(place) => TOOLS[place].1,
        }
    }

    /// A second key, for keyboards that lack the first or hide it.
    fn spare_key(self) -> Option<Key> {
        match self {
            Self::Sell => Some(Key::Backspace),
            Self::ZoomIn => Some(Key::Plus),
            _ => None,
        }
    }
}

/// The keys that differ from the usual ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>", into = "BTreeMap<String, String>")]
pub struct Keys(BTreeMap<Action, Key>);

impl Keys {
    pub fn key(&self, action: Action) -> Key {
        self.0.get(&action).copied().unwrap_or(action.usual_key())
    }

    /// The key as it is printed on a keyboard.
    pub fn name(&self, action: Action) -> &'static str {
        match self.key(action) {
            // Too small to see as signs.
            key @ (Key::Period | Key::Comma | Key::Backtick | Key::Quote) => key.name(),
            key => key.symbol_or_name(),
        }
    }

    /// Escape always backs out, and the digits always select guns.
    pub fn can_bind(key: Key) -> bool {
        key != Key::Escape && !(Key::Num1..=Key::Num9).contains(&key)
    }

    /// Whatever had the key gets this action's old one, so that no key does two things and no action has none.
    pub fn bind(&mut self, action: Action, key: Key) {
        if let Some(other) = self.action(key) {
            self.0.insert(other, self.key(action));
        }
        self.0.insert(action, key);
        self.0.retain(|action, key| action.usual_key() != *key);
    }

    /// Whether its key went down in this frame, with no Ctrl and while nothing else has the keyboard.
    pub fn pressed(&self, ctx: &Context, action: Action) -> bool {
        let is_press = |event: &egui::Event| {
            matches!(event, egui::Event::Key { key, pressed: true, repeat: false, modifiers, .. }
                if !modifiers.command && self.all(action).any(|bound| bound == *key))
        };
        !ctx.wants_keyboard_input() && ctx.input(|input| input.events.iter().any(is_press))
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
        action.spare_key().filter(|&spare| self.action(spare).is_none()).into_iter().chain([self.key(action)])
    }
}

impl TryFrom<BTreeMap<String, String>> for Keys {
    type Error = String;

    fn try_from(names: BTreeMap<String, String>) -> Result<Self, String> {
        let mut keys = Self::default();
        for (action, name) in names {
            let unknown = || text::unknown("action", &action, Action::all().map(Action::name));
            let action = Action::all().find(|it| it.name() == action).ok_or_else(unknown)?;
            let spelt = Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name.trim()));
            let unknown = || text::unknown("key", &name, Key::ALL.iter().map(|key| key.name()));
            let key = spelt.or(Key::from_name(&name)).ok_or_else(unknown)?;
            if !Self::can_bind(key) {
                return Err(format!("the key {} has a fixed use; choose another", key.name()));
            }
            keys.bind(action, key);
        }
        Ok(keys)
    }
}

impl From<Keys> for BTreeMap<String, String> {
    fn from(keys: Keys) -> Self {
        keys.0.into_iter().map(|(action, key)| (action.name().into(), key.name().into())).collect()
    }
}
