//! Writes the notes of one bar, from what it is told of that bar alone.

use std::sync::Arc;

use super::chronicle::{Cue, Sort, Standing};
use super::harmony::{Chord, Degree, Key};
use super::score::{BAR, Note, PHRASE_BARS, Part, Step};
use super::theme::Theme;
use crate::content::music_style::{LEVELS, MusicStyle};
use crate::sim::Team;

/// How many notes a bar has for its events, at each level.
pub const EVENT_NOTES: [usize; LEVELS] = [4, 6, 9, 12, 16];
/// From here on a battle is tense.
const TENSE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    /// The calm chords with no tune.
    Plain,
    /// The calm chords under the battle's own theme.
    Verse,
    /// The tense chords under the theme of this team, which is ahead.
    Bridge(Option<Team>),
    /// The theme's first figure, and a cadence home.
    Coda,
}

#[derive(Clone, Debug)]
pub struct Bar {
    pub number: usize,
    pub section: Section,
    pub level: usize,
    pub standing: Standing,
    /// For each step.
    pub cues: [Vec<Cue>; BAR as usize],
    /// A fort went out in the bar before.
    pub follows_a_fall: bool,
}

impl Bar {
    pub fn has_a_fall(&self) -> bool {
        self.cues.iter().flatten().any(|cue| cue.sort == Sort::Fall)
    }

    fn is_last(&self) -> bool {
        self.section == Section::Coda && self.number % PHRASE_BARS == PHRASE_BARS - 1
    }
}

impl Section {
    /// For a phrase after the opening. The verse always comes back, and the bridge comes oftener when it is tense.
    pub fn of_phrase(phrase: usize, standing: Standing) -> Self {
        match (phrase % 5, standing.tension >= TENSE) {
            (3, _) | (2 | 0, true) => Self::Bridge(standing.leader),
            (0, false) => Self::Plain,
            _ => Self::Verse,
        }
    }
}

pub struct Composer {
    pub style: Arc<MusicStyle>,
    pub key: Key,
    tune_seed: u64,
}

impl Composer {
    pub fn new(key_seed: u64, tune_seed: u64, style: Arc<MusicStyle>) -> Self {
        Self { style, key: Key::of_seed(key_seed), tune_seed }
    }

    /// In order of step.
    pub fn write(&self, bar: &Bar) -> Vec<Note> {
        let mut page = Page { composer: self, bar, chord: self.chord(bar), notes: Vec::new() };
        if bar.is_last() {
            page.close();
        } else {
            page.chords();
            page.grooves();
            page.theme();
            page.events();
        }
        if bar.follows_a_fall {
            page.put(Part::Crash, (0, BAR), 0, 1.0, None);
        }
        page.notes.sort_by_key(|note| (note.step, note.part, note.key));
        page.notes
    }

    fn chord(&self, bar: &Bar) -> Chord {
        let place = bar.number % PHRASE_BARS;
        match bar.section {
            Section::Coda => [Chord::TONIC, Chord::SUBDOMINANT, Chord::DOMINANT, Chord::TONIC][place],
            _ if bar.has_a_fall() => Chord::DOMINANT,
            _ if bar.follows_a_fall => Chord::TONIC,
            Section::Bridge(_) => Chord::on(self.key.tense[place]),
            Section::Plain | Section::Verse => Chord::on(self.key.calm[place]),
        }
    }
}

/// A bar that is being written.
struct Page<'a> {
    composer: &'a Composer,
    bar: &'a Bar,
    chord: Chord,
    notes: Vec<Note>,
}

impl Page<'_> {
    fn put(&mut self, part: Part, (step, length): (Step, Step), degree: Degree, force: f32, team: Option<Team>) {
        let instrument = part.instrument(&self.composer.style);
        let is_drum = instrument.hertz.is_some();
        let key =
            if is_drum { instrument.midi } else { self.composer.key.pitch(degree, instrument.octave, self.chord) };
        let stress = if step % 4 == 0 { 1.0 } else { 0.9 };
        let velocity = (force * stress * (88.0 + 8.0 * self.bar.level as f32)) as u8;
        let (step, tension) = (self.bar.number as Step * BAR + step, self.bar.standing.tension);
        self.notes.push(Note { part, step, length, key, velocity, team, tension });
    }

    /// They fill out as the forts grow, and take a seventh when it is tense. Each note keeps to one octave, so it moves
    /// little from one chord to the next.
    fn chords(&mut self) {
        let Standing { growth, tension, .. } = self.bar.standing;
        let is_ending = self.bar.section == Section::Coda || self.bar.has_a_fall();
        let has_seventh = if is_ending { self.chord == Chord::DOMINANT } else { tension >= TENSE };
        let tones = [(0, true), (4, true), (2, growth >= 0.25 || is_ending), (6, has_seventh)];
        for (tone, _) in tones.into_iter().filter(|tone| tone.1) {
            self.put(Part::Chords, (0, BAR), (self.chord.root + tone).rem_euclid(7), 0.8, None);
        }
        if growth >= 0.6 {
            self.put(Part::Chords, (0, BAR), self.chord.root.rem_euclid(7) - 7, 0.7, None);
        }
    }

    fn grooves(&mut self) {
        let composer = self.composer;
        for (place, groove) in composer.style.groove.iter().enumerate() {
            let signs = groove.bars[self.bar.level].to_ascii_lowercase().into_bytes();
            for (step, &sign) in signs.iter().enumerate() {
                let (tone, force) = match sign {
                    b'x' | b'1' => (0, 1.0),
                    b'o' => (0, 0.6),
                    b'3' => (2, 0.9),
                    b'5' => (4, 0.9),
                    b'8' => (7, 0.9),
                    _ => continue,
                };
                let length = 1 + signs[step + 1..].iter().take_while(|&&sign| sign == b'-').count();
                self.put(Part::Groove(place), (step as Step, length as Step), self.chord.bass() + tone, force, None);
            }
        }
    }

    fn theme(&mut self) {
        let place = self.bar.number % PHRASE_BARS;
        let (name, place) = match self.bar.section {
            Section::Plain => return,
            Section::Verse => ("music theme".into(), place),
            Section::Bridge(team) => (format!("music theme {}", team.map_or(0, Team::number)), place),
            Section::Coda => ("music theme".into(), [0, 1, 3, 3][place]),
        };
        for (step, length, degree) in Theme::new(self.composer.tune_seed, &name).bar(place, self.chord) {
            self.put(Part::Theme, (step, length), degree, 1.0, None);
        }
    }

    fn close(&mut self) {
        self.chords();
        self.put(Part::Theme, (0, BAR), 0, 1.0, None);
        let grooves = self.composer.style.groove.iter().enumerate().filter(|(_, groove)| groove.hertz.is_none());
        if let Some((bass, _)) = grooves.min_by_key(|(_, groove)| groove.octave) {
            self.put(Part::Groove(bass), (0, BAR), 0, 1.0, None);
        }
    }

    /// The weightiest first, each as near to its time as there is room. The teams' voices take turns, and so do guns.
    fn events(&mut self) {
        let timed = |(step, cues): (Step, &Vec<Cue>)| Vec::from_iter(cues.iter().map(|&cue| (step, cue)));
        let mut cues: Vec<(Step, Cue)> = (0..).zip(&self.bar.cues).flat_map(timed).collect();
        cues.sort_by(|a, b| b.1.weight.total_cmp(&a.1.weight));
        let mut room = EVENT_NOTES[self.bar.level];
        let (mut sung, mut beaten) = (0_u32, 0_u32);
        for (step, cue) in cues {
            let Gesture { part, grid, force, notes } = self.gesture(cue, step);
            let length: Step = notes.iter().map(|note| note.0).sum();
            let taken = if matches!(part, Part::Team(_)) { &mut sung } else { &mut beaten };
            let steps = |start: Step| ((1 << length) - 1) << start;
            let wanted = step.min(BAR - length) / grid * grid;
            let starts = [wanted, wanted + grid, wanted.wrapping_sub(grid)];
            let free = starts.into_iter().find(|&start| start <= BAR - length && *taken & steps(start) == 0);
            let Some(mut start) = free.filter(|_| notes.len() <= room) else { continue };
            *taken |= steps(start);
            room -= notes.len();
            for (length, degree) in notes {
                self.put(part, (start, length), degree, force, Some(cue.team));
                start += length;
            }
        }
    }

    fn gesture(&self, cue: Cue, step: Step) -> Gesture {
        let (chord, voice) = (self.chord, Part::Team(cue.team));
        // Each team has its own height too.
        let home = Degree::from(cue.team.number() - 1) % 4 * 2;
        let grid = if self.bar.level >= 3 { 1 } else { 2 };
        match cue.sort {
            Sort::LightShot => Gesture { part: Part::LightGun, grid, force: 0.9, notes: vec![(1, 0)] },
            Sort::HeavyShot => Gesture { part: Part::HeavyGun, grid: 2, force: 1.0, notes: vec![(2, 0)] },
            // The chord, climbed through the bar.
            Sort::Building => {
                let degree = chord.nearest(home + step as Degree / 4 * 2, 1);
                Gesture { part: voice, grid: 2, force: 0.65, notes: vec![(2, degree)] }
            }
            // From just outside the chord into it.
            Sort::Hit => {
                let goal = chord.nearest(home + 4, -1);
                Gesture { part: voice, grid: 2, force: 0.9, notes: vec![(1, goal + 1), (3, goal)] }
            }
            Sort::Loss => {
                let goal = chord.nearest(home, -1);
                Gesture { part: voice, grid: 2, force: 0.9, notes: vec![(2, goal + 4), (2, goal + 2), (2, goal)] }
            }
            // Down the dominant, to the note that leads home.
            Sort::Fall => Gesture { part: voice, grid: 4, force: 1.0, notes: vec![(2, 11), (2, 10), (2, 8), (2, 6)] },
        }
    }
}

/// How a cue is played.
struct Gesture {
    part: Part,
    /// It begins on a multiple of this.
    grid: Step,
    force: f32,
    /// Each length and degree.
    notes: Vec<(Step, Degree)>,
}
