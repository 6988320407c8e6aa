//! All that a key can ask for, and the usual key of each.

use std::sync::LazyLock;

use egui::Key;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::sim::{Rules, What};
use crate::view::{tools, ui};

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
    Console,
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
        ui::title(self.name())
    }

    pub(super) fn usual_key(self) -> Key {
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
            Console => Key::Backtick,
            QuickSave => Key::F5,
            InstantReplay => Key::F7,
            Mark => Key::F8,
            QuickLoad => Key::F9,
            FullScreen => Key::F11,
            Tool(place) => TOOLS[place].1,
        }
    }

    /// A second key, for keyboards that lack the first or hide it.
    pub(super) fn spare_key(self) -> Option<Key> {
        match self {
            Self::Sell => Some(Key::Backspace),
            Self::ZoomIn => Some(Key::Plus),
            _ => None,
        }
    }
}
