//! A key that a mod has asked for, with Shift or without.

use egui::{Context, Event, Key};

use super::{Action, Keys};
use crate::content::keys::SHIFT;
use crate::sim::{Rules, What};
use crate::view::tools;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chord {
    key: Key,
    shift: bool,
}

impl Chord {
    /// As `content::keys` spells it.
    pub fn named(name: &str) -> Option<Self> {
        let bare = name.strip_prefix(SHIFT);
        Some(Self { key: Key::from_name(bare.unwrap_or(name))?, shift: bare.is_some() })
    }

    /// That of a tool which shares no letter with a shipped one.
    pub fn for_tool(rules: &Rules, what: What) -> Option<Self> {
        Self::named(tools::key_name(rules, what)?).filter(|_| Action::for_tool(rules, what).is_none())
    }

    /// Whether its key is still down, with Shift or without.
    pub fn is_down(self, ctx: &Context) -> bool {
        ctx.input(|input| input.key_down(self.key))
    }
}

impl Keys {
    /// Whether it was pressed in this frame. Until the next, the game makes no use of it.
    pub fn lend(&mut self, ctx: &Context, chord: Chord) -> bool {
        if ctx.wants_keyboard_input() {
            return false;
        }
        ctx.input_mut(|input| {
            if input.modifiers.shift == chord.shift {
                self.lent.push(chord.key);
            }
            let is_its = |event: &mut Event| {
                matches!(event, Event::Key { key, pressed: true, modifiers, .. }
                    if *key == chord.key && modifiers.shift == chord.shift && !modifiers.command)
            };
            input
                .events
                .extract_if(.., is_its)
                .filter(|event| matches!(event, Event::Key { repeat: false, .. }))
                .count()
                > 0
        })
    }

    /// As it is printed on the player's keyboard.
    pub fn chord_name(&self, chord: Chord) -> String {
        let arrows = [(Key::ArrowLeft, "←"), (Key::ArrowRight, "→"), (Key::ArrowUp, "↑"), (Key::ArrowDown, "↓")];
        let arrow = arrows.into_iter().find(|&(key, _)| key == chord.key).map(|(_, sign)| sign.into());
        format!("{}{}", if chord.shift { "⇧" } else { "" }, arrow.unwrap_or_else(|| self.label(chord.key)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::keys;

    #[test]
    fn every_key_that_a_mod_may_name_is_one_of_the_keyboard_and_the_free_ones_are_free() {
        for name in keys::names() {
            let chord = Chord::named(&keys::spelt(&format!("shift + {}", name.to_lowercase())).unwrap());
            assert!(chord.is_some_and(|chord| chord.shift), "{name}");
        }
        for name in keys::FREE.split(' ') {
            assert_eq!(Keys::default().action(Chord::named(name).unwrap().key), None, "{name}");
        }
    }
}
