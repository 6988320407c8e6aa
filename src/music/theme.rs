//! Tunes of four bars: a figure, an answer, the figure again, and a close.

use super::harmony::{Chord, Degree};
use super::score::{BAR, PHRASE_BARS, Step};
use crate::sim::Random;

/// The steps on which a bar's notes begin.
const FIGURES: [&[Step]; 7] = [
    &[0, 3, 6, 8, 12],
    &[0, 2, 4, 8, 10, 12],
    &[0, 4, 6, 8],
    &[0, 3, 6, 10, 12],
    &[0, 6, 8, 12, 14],
    &[0, 4, 8, 10, 12],
    &[0, 2, 4, 6, 8, 14],
];
const CLOSES: [&[Step]; 3] = [&[0, 4, 8], &[0, 2, 4], &[0, 6, 8]];
/// Where each bar begins. They make an arch.
const ARCHES: [[Degree; PHRASE_BARS]; 3] = [[2, 4, 5, 3], [4, 3, 6, 4], [0, 3, 4, 4]];
const RANGE: std::ops::RangeInclusive<Degree> = -1..=8;

pub struct Theme([Figure; PHRASE_BARS]);

#[derive(Clone)]
struct Figure {
    from: Degree,
    /// Each note's step, and how far it is from the one before.
    moves: Vec<(Step, Degree)>,
}

impl Theme {
    pub fn new(seed: u64, name: &str) -> Self {
        let mut random = Random::new(seed, name);
        let arch = ARCHES[random.below(ARCHES.len())];
        let [first, answer] = [1, -1].map(|direction| {
            let steps = FIGURES[random.below(FIGURES.len())];
            // One turn, and mostly by steps, as a voice would sing it.
            let turn = 2 + random.below(steps.len() - 2);
            let size = |random: &mut Random| [1, 1, 1, 2][random.below(4)];
            let moves = steps.iter().enumerate().map(|(place, &step)| match place {
                0 => (step, 0),
                _ => (step, size(&mut random) * if place < turn { direction } else { -direction }),
            });
            moves.collect::<Vec<_>>()
        });
        let close = CLOSES[random.below(CLOSES.len())].iter().map(|&step| (step, -Degree::from(step > 0))).collect();
        let mut bars = [first.clone(), answer, first, close].into_iter();
        Self(arch.map(|from| Figure { from, moves: bars.next().unwrap_or_default() }))
    }

    /// The step, length and degree of each note of one bar. Those that are stressed or long are of the chord.
    pub fn bar(&self, bar: usize, chord: Chord) -> Vec<(Step, Step, Degree)> {
        let Figure { from, moves } = &self.0[bar % PHRASE_BARS];
        let ends = moves.iter().skip(1).map(|&(step, _)| step).chain([BAR]);
        let mut degree = *from;
        let note = |(&(step, size), end): (&(Step, Degree), Step)| {
            let size = if RANGE.contains(&(degree + size)) { size } else { -size };
            degree += size;
            if step % 8 == 0 || end - step >= 4 {
                degree = chord.nearest(degree, size);
            }
            (step, end - step, degree)
        };
        moves.iter().zip(ends).map(note).collect()
    }
}
