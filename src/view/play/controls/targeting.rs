//! A script's button that needs a target: the order that a click on the field would give.

use super::pointer::{Own, Pointer, Proposal};
use crate::sim::{Button, Order, Press, Tag, Target};
use crate::view::ui;

/// With no target.
pub fn press_of(tag: &Tag) -> Press {
    Press { button: tag.name.clone(), script: Some(tag.script.clone()), ..Press::default() }
}

impl<'a> Own<'a> {
    pub fn button(self, tag: &Tag) -> Option<&'a Button> {
        self.world.buttons(self.fort.slot).find(|button| button.tag == *tag)
    }

    /// A press, or a release if it is held.
    pub(super) fn point_button(self, button: &Button, pointer: Pointer) -> Proposal {
        let press = match button.target {
            Some(Target::Thing) => {
                let piece = self.world.forts().iter().find_map(|fort| Own { fort, ..self }.piece_at(pointer));
                Press { id: piece, ..press_of(&button.tag) }
            }
            _ => Press { at: Some(pointer.at.into()), ..press_of(&button.tag) },
        };
        let order = if button.held { Order::Release(press) } else { Order::Press(press) };
        self.propose(ui::one_line(&button.label, 40), vec![order])
    }
}
