//! Notes, and who plays them.

use crate::content::music_style::{Instrument, MusicStyle, STEPS_A_BAR};
use crate::sim::Team;

/// Sixteenth notes, of which a piece's time is made.
pub type Step = u32;
pub const BAR: Step = STEPS_A_BAR as Step;
pub const PHRASE_BARS: usize = 4;
/// By team, from the first.
const PANS: [f32; 8] = [-0.5, 0.5, -0.2, 0.2, -0.7, 0.7, -0.35, 0.35];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Theme,
    Team(Team),
    Chords,
    Groove(usize),
    LightGun,
    HeavyGun,
    Crash,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub part: Part,
    pub step: Step,
    pub length: Step,
    /// In MIDI's numbers, as is the velocity.
    pub key: u8,
    pub velocity: u8,
    /// Whose event it stands for.
    pub team: Option<Team>,
    /// From 0 to 1. It brightens the sound.
    pub tension: f32,
}

impl Part {
    pub fn instrument(self, style: &MusicStyle) -> &Instrument {
        match self {
            Self::Theme => &style.theme,
            Self::Team(team) => &style.team[place(team) % style.team.len()],
            Self::Chords => &style.chords,
            Self::Groove(place) => &style.groove[place],
            Self::LightGun => &style.light_gun,
            Self::HeavyGun => &style.heavy_gun,
            Self::Crash => &style.crash,
        }
    }
}

impl Note {
    /// From -1, left, to 1.
    pub fn pan(&self, style: &MusicStyle) -> f32 {
        (self.part.instrument(style).pan + self.team.map_or(0.0, |team| PANS[place(team) % PANS.len()]))
            .clamp(-1.0, 1.0)
    }
}

fn place(team: Team) -> usize {
    usize::from(team.number()) - 1
}
