//! Which tool or button is in hand, and the keys that pick one.

use super::{Controls, Drag, Own, Tool};
use crate::sim::{Tag, What};
use crate::view::keys::{Action, Chord};
use crate::view::play::commands::Frame;
use crate::view::sound::Cue;
use crate::view::tools;

impl Controls {
    /// Takes up a button that needs a target, or puts it down again.
    pub fn toggle_target(&mut self, button: &Tag) {
        self.take(if self.is_targeting(button) { Tool::Build } else { Tool::Target });
        self.button = Some(button.clone());
    }

    pub fn is_targeting(&self, button: &Tag) -> bool {
        self.tool == Tool::Target && self.button.as_ref() == Some(button)
    }

    pub fn pick(&mut self, what: What) {
        self.just_picked = Some(what);
        match what {
            What::Material(material) => {
                // A drag goes on in the new material.
                (self.tool, self.material) = (Tool::Build, material);
                self.drag.take_if(|drag| !matches!(drag, Drag::Build(_)));
                self.popup = None;
            }
            What::Device(kind) => self.take(Tool::Place(kind)),
        }
    }

    /// The tool whose key is asked for. Of several that share it, the one after that which is held.
    pub(super) fn next_tool(&self, own: Own, is_asked: impl Fn(Action) -> bool) -> Option<What> {
        self.next_of(own, |what| Action::for_tool(own.rules(), what).is_some_and(&is_asked))
    }

    /// The keys that mods give their tools. Call it before the game reads its own.
    pub fn read_chords(&mut self, frame: &mut Frame, own: Own) {
        let rules = own.rules();
        let offered = rules.kinds().filter(|&what| tools::is_offered(rules, own.fort, what));
        for chord in offered.filter_map(|what| Chord::for_tool(rules, what)) {
            if frame.app.settings.keys.lend(frame.ctx, chord)
                && let Some(what) = self.next_of(own, |what| Chord::for_tool(rules, what) == Some(chord))
            {
                self.pick(what);
                frame.app.sound.play(Cue::Select);
            }
        }
    }

    fn next_of(&self, own: Own, is_asked: impl Fn(What) -> bool) -> Option<What> {
        let rules = own.rules();
        let asked: Vec<What> =
            rules.kinds().filter(|&what| is_asked(what) && tools::is_offered(rules, own.fort, what)).collect();
        let after_held = asked.iter().skip_while(|&&what| !self.holds(what)).nth(1);
        after_held.or(asked.first()).copied()
    }

    pub fn holds(&self, what: What) -> bool {
        match what {
            What::Material(material) => self.tool == Tool::Build && self.material == material,
            What::Device(kind) => self.tool == Tool::Place(kind),
        }
    }
}
