//! Music for a battle that is under way. Each bar answers what happened during the one before.

use std::sync::Arc;

use anyhow::Result;

use super::chronicle::{Cue, Standing};
use super::composer::{Bar, Composer, Section};
use super::score::{BAR, Note, PHRASE_BARS};
use crate::content::music_style::MusicStyle;
use crate::player::analysis::Evaluation;
use crate::sim::{Event, World};

/// A bar is written this long before it is played.
const AHEAD_SECONDS: f64 = 0.3;
/// The bustle of a phrase from which each level above the lowest is reached. It stays in the background.
const BUSTLES: [f32; 2] = [0.01, 12.0];

pub struct Accompanist {
    composer: Composer,
    evaluation: Evaluation,
    /// The next to be written. It gathers cues until then.
    bar: Bar,
    /// Of the phrase so far.
    bustle: f32,
}

impl Accompanist {
    pub fn new(seed: u64, style: Arc<MusicStyle>) -> Result<Self> {
        let bar = Bar {
            number: 0,
            section: Section::Plain,
            level: 0,
            standing: Standing::default(),
            cues: Default::default(),
            follows_a_fall: false,
        };
        Ok(Self { composer: Composer::new(seed, seed, style), evaluation: Evaluation::shipped()?, bar, bustle: 0.0 })
    }

    /// `seconds` is how far its performer has played. Returns the next bar's notes once they are due.
    pub fn hear(&mut self, world: &World, events: &[Event], seconds: f64) -> Vec<Note> {
        let steps = |seconds: f64| (seconds / self.composer.style.step_seconds()) as usize;
        for cue in events.iter().filter_map(|event| Cue::of(event, world)) {
            cue.add_to(&mut self.bar.cues[steps(seconds + AHEAD_SECONDS) % BAR as usize]);
            self.bustle += cue.bustle();
        }
        let number = steps(seconds + AHEAD_SECONDS) / BAR as usize;
        if number < self.bar.number {
            return Vec::new();
        }
        let bar = &mut self.bar;
        bar.number = number;
        if number.is_multiple_of(PHRASE_BARS) {
            let bustle = std::mem::take(&mut self.bustle);
            bar.standing = Standing::of(world, &self.evaluation);
            bar.level = BUSTLES.iter().filter(|&&least| bustle >= least).count();
            bar.section =
                if number == 0 { Section::Plain } else { Section::of_phrase(number / PHRASE_BARS, bar.standing) };
        }
        let notes = self.composer.write(bar);
        *bar = Bar { number: number + 1, follows_a_fall: bar.has_a_fall(), cues: Default::default(), ..*bar };
        notes
    }
}
