//! A style of music, as `music/NAME.toml` in the game's scripts or in a mod. docs/music.md describes each key.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::{Catalogue, Document, Edition, Folder, Mission, text};

const FOLDER: &str = "music/";
pub const STEPS_A_BAR: usize = 16;
/// From the opening to the busiest stretch.
pub const LEVELS: usize = 5;
/// With the other parts, those that have a pitch fill MIDI's channels.
const MOST_GROOVES: [usize; 2] = [5, 5];
const MOST_TEAMS: usize = 8;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MusicStyle {
    #[serde(skip)]
    pub name: String,
    /// Beats a minute, at four to a bar.
    pub tempo: u32,
    pub room: f32,
    pub echo_steps: u32,
    pub echo_feedback: f32,
    pub chords: Instrument,
    pub theme: Instrument,
    pub light_gun: Instrument,
    pub heavy_gun: Instrument,
    pub crash: Instrument,
    pub team: Vec<Instrument>,
    #[serde(default)]
    pub groove: Vec<Instrument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wave {
    Sine,
    Triangle,
    Square,
    Pulse,
    Saw,
    Noise,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Instrument {
    pub wave: Wave,
    pub volume: f32,
    pub pan: f32,
    pub octave: u8,
    /// A drum has this pitch, whatever the chord.
    pub hertz: Option<f32>,
    /// In General MIDI: its program, or a drum's key.
    pub midi: u8,
    pub attack: f32,
    pub decay: f32,
    pub sustain: f32,
    pub release: f32,
    /// Octaves that the pitch falls from.
    pub drop: f32,
    /// Cents between two oscillators, or 0 for one.
    pub detune: f32,
    pub lowest: f32,
    pub highest: f32,
    /// Octaves that `highest` falls from.
    pub sweep: f32,
    pub resonance: f32,
    /// How far it ducks under each beat.
    pub pump: f32,
    pub echo: f32,
    pub reverb: f32,
    /// A groove's bar at each level.
    pub bars: Vec<String>,
}

impl Default for Instrument {
    fn default() -> Self {
        Self {
            wave: Wave::Sine,
            volume: 0.5,
            pan: 0.0,
            octave: 4,
            hertz: None,
            midi: 1,
            attack: 0.005,
            decay: 0.3,
            sustain: 0.0,
            release: 0.05,
            drop: 0.0,
            detune: 0.0,
            lowest: 20.0,
            highest: 8_000.0,
            sweep: 0.0,
            resonance: 0.7,
            pump: 0.0,
            echo: 0.0,
            reverb: 0.0,
            bars: Vec::new(),
        }
    }
}

impl MusicStyle {
    pub const USUAL: &str = "chiptune";

    /// The game's own, and then those of each mission and mod that the menus have.
    pub fn names() -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for name in Self::folders().flat_map(|folder| names_in(&folder)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// By its name, or by the path of its file.
    pub fn open(name: &str) -> Result<Self> {
        let (path, wanted) = (Path::new(name), name.trim().to_lowercase());
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            return Self::read(&stem, &Document::new(name.into(), &text::read(path)?));
        }
        for folder in Self::folders() {
            if let Some(document) = folder.document(&format!("{FOLDER}{wanted}.toml"))? {
                return Self::read(&wanted, &document);
            }
        }
        bail!(text::unknown("style", name, Self::names().iter().map(String::as_str)))
    }

    /// What is wrong with each of a mission's own. One of the first edition may keep anything in that folder.
    pub(super) fn faults(mission: &Mission) -> Vec<String> {
        let read = |name: &String| match mission.folder.document(&format!("{FOLDER}{name}.toml"))? {
            Some(document) => Self::read(name, &document).map(drop),
            None => Ok(()),
        };
        let names = if mission.edition == Edition::FIRST { Vec::new() } else { names_in(&mission.folder) };
        names.iter().filter_map(|name| read(name).err()).map(|error| format!("{error:#}")).collect()
    }

    /// The catalogue is read only if the game's own will not do.
    fn folders() -> impl Iterator<Item = Folder> {
        let others = std::iter::once_with(|| Catalogue::read().folders()).flatten();
        std::iter::once(Folder::Shipped("scripts".into())).chain(others)
    }

    fn read(name: &str, document: &Document) -> Result<Self> {
        let style = Self { name: name.into(), ..document.parse()? };
        document.within("tempo", style.tempo, 60..=180)?;
        document.within("room", style.room, 0.0..=1.0)?;
        document.within("echo_steps", style.echo_steps, 1..=16)?;
        document.within("echo_feedback", style.echo_feedback, 0.0..=0.7)?;
        ensure!((2..=MOST_TEAMS).contains(&style.team.len()), document.error("team", "give from 2 to 8 of these"));
        let drums = style.groove.iter().filter(|groove| groove.hertz.is_some()).count();
        let is_within = drums <= MOST_GROOVES[0] && style.groove.len() - drums <= MOST_GROOVES[1];
        ensure!(is_within, document.error("groove", "give at most 5 drums and 5 with a pitch"));

        let drums = [("light_gun", &style.light_gun), ("heavy_gun", &style.heavy_gun), ("crash", &style.crash)];
        for (key, drum) in drums {
            ensure!(drum.hertz.is_some(), document.error(key, "is a drum, and needs `hertz`"));
            drum.check(document, key, 0)?;
        }
        let teams = style.team.iter().enumerate().map(|(place, team)| (format!("team.{place}"), team));
        for (key, voice) in [("chords".into(), &style.chords), ("theme".into(), &style.theme)].into_iter().chain(teams)
        {
            ensure!(voice.hertz.is_none(), document.error(&format!("{key}.hertz"), "is only for drums"));
            voice.check(document, &key, 0)?;
        }
        for (place, groove) in style.groove.iter().enumerate() {
            groove.check(document, &format!("groove.{place}"), LEVELS)?;
        }
        Ok(style)
    }

    /// Of a sixteenth note.
    pub fn step_seconds(&self) -> f64 {
        15.0 / f64::from(self.tempo)
    }
}

impl Instrument {
    fn check(&self, document: &Document, key: &str, bars: usize) -> Result<()> {
        let numbers = [
            ("volume", self.volume, 0.01..=1.0),
            ("pan", self.pan, -1.0..=1.0),
            ("octave", self.octave.into(), 1.0..=6.0),
            ("hertz", self.hertz.unwrap_or(20.0), 20.0..=8_000.0),
            ("midi", self.midi.into(), 1.0..=127.0),
            // Anything quicker is a click.
            ("attack", self.attack, 0.001..=4.0),
            ("release", self.release, 0.01..=4.0),
            ("decay", self.decay, 0.01..=10.0),
            ("sustain", self.sustain, 0.0..=1.0),
            ("drop", self.drop, 0.0..=4.0),
            ("detune", self.detune, 0.0..=50.0),
            ("lowest", self.lowest, 20.0..=12_000.0),
            ("highest", self.highest, self.lowest..=16_000.0),
            ("sweep", self.sweep, 0.0..=5.0),
            ("resonance", self.resonance, 0.5..=8.0),
            ("pump", self.pump, 0.0..=1.0),
            ("echo", self.echo, 0.0..=1.0),
            ("reverb", self.reverb, 0.0..=1.0),
        ];
        for (name, value, range) in numbers {
            document.within(&format!("{key}.{name}"), value, range)?;
        }
        let advice = if bars == 0 { "is only for a groove" } else { "give 5, from the opening to the busiest stretch" };
        ensure!(self.bars.len() == bars, document.error(&format!("{key}.bars"), advice));
        for (level, bar) in self.bars.iter().enumerate() {
            let is_sound = [0, STEPS_A_BAR].contains(&bar.len()) && bar.chars().all(|sign| ".-xXoO1358".contains(sign));
            let advice = "write 16 of the signs . - x o 1 3 5 8, or none for a rest";
            ensure!(is_sound, document.error(&format!("{key}.bars.{level}"), advice));
        }
        Ok(())
    }
}

fn names_in(folder: &Folder) -> Vec<String> {
    let paths = folder.paths_under(FOLDER).unwrap_or_default();
    let name = |path: &String| Some(path.to_lowercase().strip_prefix(FOLDER)?.strip_suffix(".toml")?.to_owned());
    paths.iter().filter_map(name).filter(|name| !name.contains('/')).collect()
}
