//! Keys and chords. A degree counts steps of the scale from the tonic, which is 0.

use super::score::PHRASE_BARS;
use crate::sim::Random;

pub type Degree = i32;
type Progression = [Degree; PHRASE_BARS];

pub struct Mode {
    pub name: &'static str,
    semitones: [i32; 7],
    /// Neither sort has the mode's diminished chord. The calm begin at home, and the tense keep away from it.
    calm: [Progression; 3],
    tense: [Progression; 2],
}

const MODES: [Mode; 4] = [
    Mode {
        name: "minor",
        semitones: [0, 2, 3, 5, 7, 8, 10],
        calm: [[0, 5, 2, 6], [0, 2, 6, 5], [0, 6, 5, 6]],
        tense: [[3, 5, 6, 4], [5, 3, 5, 6]],
    },
    Mode {
        name: "dorian",
        semitones: [0, 2, 3, 5, 7, 9, 10],
        calm: [[0, 3, 0, 6], [0, 2, 6, 3], [0, 6, 2, 3]],
        tense: [[2, 3, 4, 6], [6, 3, 1, 4]],
    },
    Mode {
        name: "major",
        semitones: [0, 2, 4, 5, 7, 9, 11],
        calm: [[0, 4, 5, 3], [0, 5, 3, 4], [0, 2, 3, 4]],
        tense: [[5, 3, 1, 4], [1, 5, 3, 4]],
    },
    Mode {
        name: "mixolydian",
        semitones: [0, 2, 4, 5, 7, 9, 10],
        calm: [[0, 6, 3, 0], [0, 4, 6, 3], [0, 5, 3, 6]],
        tense: [[5, 3, 4, 6], [1, 4, 3, 6]],
    },
];
/// From the lowest tonic, so that every key lies near the same height.
const TONICS: [&str; 12] = ["G", "A flat", "A", "B flat", "B", "C", "C sharp", "D", "E flat", "E", "F", "F sharp"];
const TONICS_BELOW_C: i32 = 5;

pub struct Key {
    /// Semitones from C.
    pub tonic: i32,
    pub mode: &'static Mode,
    pub calm: Progression,
    pub tense: Progression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chord {
    pub root: Degree,
    /// It leads home, by a seventh degree that is a semitone under the tonic whatever the mode has.
    leads: bool,
}

impl Key {
    pub fn of_seed(seed: u64) -> Self {
        let mut random = Random::new(seed, "music key");
        let mode = &MODES[random.below(MODES.len())];
        Self {
            tonic: random.below(TONICS.len()) as i32 - TONICS_BELOW_C,
            calm: mode.calm[random.below(mode.calm.len())],
            tense: mode.tense[random.below(mode.tense.len())],
            mode,
        }
    }

    /// Such as `E flat dorian`.
    pub fn name(&self) -> String {
        format!("{} {}", TONICS[(self.tonic + TONICS_BELOW_C) as usize], self.mode.name)
    }

    /// How many sharps it is written with, or less than none for flats; and whether its third is minor.
    pub fn signature(&self) -> (i8, bool) {
        let scale = |tonic: i32, semitones: [i32; 7]| semitones.iter().map(|it| 1 << (tonic + it).rem_euclid(12)).sum();
        let own: u32 = scale(self.tonic, self.mode.semitones);
        let sharps = (-5..=6).find(|&sharps| scale(7 * i32::from(sharps), MODES[2].semitones) == own);
        (sharps.unwrap_or(0), self.mode.semitones[2] == 3)
    }

    /// In MIDI's numbers.
    pub fn pitch(&self, degree: Degree, octave: u8, chord: Chord) -> u8 {
        let place = degree.rem_euclid(7) as usize;
        let semitones = if chord.leads && place == 6 { 11 } else { self.mode.semitones[place] };
        (12 * (i32::from(octave) + 1 + degree.div_euclid(7)) + self.tonic + semitones).clamp(0, 127) as u8
    }
}

impl Chord {
    pub const TONIC: Self = Self::on(0);
    pub const SUBDOMINANT: Self = Self::on(3);
    pub const DOMINANT: Self = Self { root: 4, leads: true };

    pub const fn on(root: Degree) -> Self {
        Self { root, leads: false }
    }

    pub fn holds(self, degree: Degree) -> bool {
        [0, 2, 4].contains(&(degree - self.root).rem_euclid(7))
    }

    /// The nearest of its notes, or of two as near, the one that lies in that `direction`.
    pub fn nearest(self, degree: Degree, direction: Degree) -> Degree {
        let onward = if direction < 0 { -1 } else { 1 };
        [degree, degree + onward].into_iter().find(|&near| self.holds(near)).unwrap_or(degree - onward)
    }

    /// Its root where a bass has it, close under or over the tonic.
    pub fn bass(self) -> Degree {
        (self.root + 2).rem_euclid(7) - 2
    }
}
