//! A whole piece: how long it is, where it rises, and which moment of the battle each moment of it stands for.

use std::sync::Arc;

use super::chronicle::{Chronicle, Cue};
use super::composer::{Bar, Composer, Section};
use super::harmony::Key;
use super::score::{BAR, Note, PHRASE_BARS};
use crate::content::music_style::{LEVELS, MusicStyle};
use crate::sim::time::seconds;
use crate::sim::{TICKS_PER_SECOND, Tick};

/// For the last chord to die away in.
const TAIL_SECONDS: f64 = 4.0;
const LEAST_PHRASES: usize = 3;

/// The battle runs evenly through all of it but the last phrase.
pub struct Piece {
    pub style: Arc<MusicStyle>,
    pub(super) title: String,
    pub(super) key: Key,
    pub(super) bars: usize,
    /// In order of step.
    pub notes: Vec<Note>,
    start: Tick,
    end: Tick,
}

impl Piece {
    pub fn new(chronicle: &Chronicle, style: Arc<MusicStyle>) -> Self {
        let bars = bars_of(chronicle, phrases(chronicle.end - chronicle.start, &style));
        let composer = Composer::new(chronicle.seed, chronicle.hash, style.clone());
        let notes = bars.iter().flat_map(|bar| composer.write(bar)).collect();
        let Chronicle { start, end, .. } = *chronicle;
        Self { style, title: chronicle.title.clone(), key: composer.key, bars: bars.len(), notes, start, end }
    }

    pub fn key_name(&self) -> String {
        self.key.name()
    }

    pub fn bars(&self) -> usize {
        self.bars
    }

    pub fn seconds(&self) -> f64 {
        self.seconds_of_bars(self.bars) + TAIL_SECONDS
    }

    /// Of the battle, for each second of the piece.
    pub fn ticks_a_second(&self) -> f64 {
        f64::from((self.end - self.start).max(1)) / self.seconds_of_bars(self.bars - PHRASE_BARS)
    }

    /// How many times faster than life the battle goes by.
    pub fn speed(&self) -> f32 {
        (self.ticks_a_second() / f64::from(TICKS_PER_SECOND)) as f32
    }

    pub fn tick_at(&self, seconds: f64) -> Tick {
        (self.start + (seconds * self.ticks_a_second()).round() as Tick).min(self.end)
    }

    pub fn seconds_at(&self, tick: Tick) -> f64 {
        f64::from(tick.clamp(self.start, self.end) - self.start) / self.ticks_a_second()
    }

    fn seconds_of_bars(&self, bars: usize) -> f64 {
        bars as f64 * f64::from(BAR) * self.style.step_seconds()
    }
}

/// Before the coda. A battle of half a minute or more takes from two minutes to four, the longer the longer.
fn phrases(ticks: Tick, style: &MusicStyle) -> usize {
    let battle = f64::from(seconds(ticks));
    let piece = f64::min(4.5 * battle, 130.0 + 100.0 * battle / (battle + 480.0));
    let phrase = PHRASE_BARS as f64 * f64::from(BAR) * style.step_seconds();
    (((piece - TAIL_SECONDS) / phrase).round() as usize).saturating_sub(1).max(LEAST_PHRASES)
}

fn bars_of(chronicle: &Chronicle, phrases: usize) -> Vec<Bar> {
    let count = phrases * PHRASE_BARS;
    // It holds for a whole phrase, and is that of the phrase's middle.
    let standing = |number: usize| {
        let middle = number / PHRASE_BARS * PHRASE_BARS + PHRASE_BARS / 2;
        chronicle.standings[(middle * chronicle.standings.len() / count).min(chronicle.standings.len() - 1)]
    };
    let blank = |number| Bar {
        number,
        section: Section::Coda,
        level: [2, 1, 1, 0][number % PHRASE_BARS],
        standing: standing(number.min(count - 1)),
        cues: Default::default(),
        follows_a_fall: false,
    };
    let mut bars: Vec<Bar> = (0..count + PHRASE_BARS).map(blank).collect();
    for (place, cues) in chronicle.stretches.iter().enumerate() {
        let step = place * count * BAR as usize / chronicle.stretches.len();
        for cue in cues {
            cue.add_to(&mut bars[step / BAR as usize].cues[step % BAR as usize]);
        }
    }
    let bustle = |bars: &[Bar]| bars.iter().flat_map(|bar| bar.cues.iter().flatten()).map(Cue::bustle).sum();
    let levels = levels(&Vec::from_iter(bars[..count].chunks(PHRASE_BARS).map(bustle)));
    for number in 0..bars.len() {
        bars[number].follows_a_fall = number > 0 && bars[number - 1].has_a_fall();
        let (bar, phrase) = (&mut bars[number], number / PHRASE_BARS);
        let Some(&level) = levels.get(phrase) else { continue };
        bar.level = level;
        bar.section = match level {
            0 => Section::Plain,
            _ if level == LEVELS - 1 => Section::Verse,
            _ => Section::of_phrase(phrase, bar.standing),
        };
    }
    bars
}

/// The busiest phrase alone has the top level, and the first has the lowest. The rest share the others by rank, and of
/// two as busy the later is the higher, so that even an empty battle rises.
fn levels(bustles: &[f32]) -> Vec<usize> {
    let mut ranked: Vec<usize> = (0..bustles.len()).collect();
    ranked.sort_by(|&a, &b| bustles[a].total_cmp(&bustles[b]));
    let mut levels = vec![0; bustles.len()];
    if let Some(busiest) = ranked.pop() {
        levels[busiest] = LEVELS - 1;
    }
    ranked.retain(|&phrase| phrase > 0);
    // With its neighbours, so that the music swells and does not lurch.
    let around =
        |phrase: usize| bustles[phrase] + bustles[phrase - 1..bustles.len().min(phrase + 2)].iter().sum::<f32>();
    ranked.sort_by(|&a, &b| around(a).total_cmp(&around(b)).then(a.cmp(&b)));
    for (rank, &phrase) in ranked.iter().enumerate() {
        levels[phrase] = 1 + rank * (LEVELS - 2) / ranked.len();
    }
    levels
}
