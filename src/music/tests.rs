//! What makes it music, checked on the notes; and what makes it clean, on the samples.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::composer::EVENT_NOTES;
use super::score::{BAR, PHRASE_BARS, Part};
use super::*;
use crate::battle;
use crate::content::music_style::{MusicStyle, Wave};
use crate::content::tests::spoil::{fuzz, refusal, spoil_data};
use crate::content::{Request, Who, shipped, text};
use crate::files::Claim;
use crate::record::{Live, Playback, Record};
use crate::sim::{Event, EventKind, Slot, Team, Tick};
use crate::tasks::Finish;

const STYLES: [&str; 3] = ["chiptune", "techno", "ambient"];
const PHRASE: u32 = BAR * PHRASE_BARS as u32;

fn style(name: &str) -> Arc<MusicStyle> {
    Arc::new(MusicStyle::open(name).unwrap())
}

fn golden(name: &str) -> Arc<Record> {
    Arc::new(Record::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("replays/{name}.replay"))).unwrap())
}

fn start(mission: &str, seed: u64, who: Who) -> Live {
    let slots = Slot::all().take(2).map(|slot| (slot, who.clone())).collect();
    Live::start(Arc::new(battle::prepare(&Request { slots, ..Request::new(mission, seed) }).unwrap())).unwrap()
}

fn idle(ticks: Tick) -> Arc<Record> {
    let mut live = start("duel", 1, "idle".parse().unwrap());
    for _ in 0..ticks {
        live.step();
    }
    Arc::new(live.close().unwrap())
}

fn chronicle(record: &Arc<Record>) -> Chronicle {
    Chronicle::of(record, &|_| Ok(())).finish().unwrap()
}

/// A whole duel of the first release, and eight forts in a clip of it.
static BATTLES: LazyLock<[(Arc<Record>, Chronicle); 2]> =
    LazyLock::new(|| ["duel", "clip"].map(golden).map(|record| (record.clone(), chronicle(&record))));

/// Each battle in each style, with seeds enough for every mode, and battles in which nothing happens.
fn pieces() -> Vec<Piece> {
    let mut pieces = Vec::new();
    for name in STYLES {
        for (_, real) in &*BATTLES {
            pieces.extend((0..12).map(|seed| Piece::new(&Chronicle { seed, hash: seed, ..real.clone() }, style(name))));
        }
        pieces.extend([0, 600].map(|ticks| Piece::new(&chronicle(&idle(ticks)), style(name))));
    }
    pieces
}

fn pitched(piece: &Piece) -> impl Iterator<Item = &Note> {
    piece.notes.iter().filter(|note| note.part.instrument(&piece.style).hertz.is_none())
}

/// Semitones above the tonic, of the notes of one part that begin in a bar.
fn tones(piece: &Piece, part: Part, bar: usize) -> BTreeSet<i32> {
    let notes = piece.notes.iter().filter(|note| note.part == part && note.step / BAR == bar as u32);
    notes.map(|note| (i32::from(note.key) - piece.key.tonic).rem_euclid(12)).collect()
}

#[test]
fn nearly_every_note_is_in_the_scale_that_the_key_is_named_for() {
    let scales = BTreeMap::from([
        ("major", [0, 2, 4, 5, 7, 9, 11]),
        ("mixolydian", [0, 2, 4, 5, 7, 9, 10]),
        ("dorian", [0, 2, 3, 5, 7, 9, 10]),
        ("minor", [0, 2, 3, 5, 7, 8, 10]),
    ]);
    let mut modes = BTreeSet::new();
    for piece in pieces() {
        let scale = scales[piece.key.mode.name];
        let strays =
            pitched(&piece).filter(|note| !scale.contains(&(i32::from(note.key) - piece.key.tonic).rem_euclid(12)));
        assert!(strays.count() * 10 <= pitched(&piece).count(), "{}", piece.key_name());
        modes.insert(piece.key.mode.name);
    }
    assert_eq!(modes.len(), scales.len());
}

#[test]
fn no_bar_is_overfull_and_no_note_crosses_a_bar_or_another_of_its_voice() {
    for piece in pieces() {
        for bar in piece.notes.chunk_by(|a, b| a.step / BAR == b.step / BAR) {
            assert!(bar.iter().filter(|note| note.team.is_some()).count() <= 16);
            assert!(bar.len() <= 84 && bar.iter().all(|note| note.length > 0 && note.step % BAR + note.length <= BAR));
            for (place, note) in bar.iter().enumerate().filter(|(_, note)| note.part != Part::Chords) {
                let next = bar[place + 1..].iter().find(|other| other.part == note.part);
                assert!(next.is_none_or(|next| next.step >= note.step + note.length), "{note:?} {next:?}");
            }
        }
    }
}

#[test]
fn the_last_chord_is_home_after_the_dominant() {
    for piece in pieces() {
        let last = piece.bars - 1;
        assert_eq!(tones(&piece, Part::Chords, last - 1), [7, 11, 2, 5].into());
        let home = tones(&piece, Part::Chords, last);
        assert!(home == [0, 4, 7].into() || home == [0, 3, 7].into(), "{home:?}");
        assert_eq!([Part::Theme, Part::Groove(0)].map(|part| tones(&piece, part, last)), [[0].into(), [0].into()]);
        assert!(piece.notes.iter().all(|note| note.step <= last as u32 * BAR), "nothing comes after it");
    }
}

#[test]
fn the_busiest_stretch_of_the_battle_is_the_densest_of_the_piece() {
    for (record, chronicle) in &*BATTLES {
        let mut playback = Playback::new(record.clone()).unwrap();
        let mut ticks = Vec::new();
        while playback.step().unwrap() {
            use EventKind::*;
            let is_fighting = |event: &Event| match event.kind {
                Hit => event.id.is_some(),
                kind => [Fired, StrutDestroyed, DeviceDestroyed, Collapsed].contains(&kind),
            };
            let events = playback.take_report().events;
            ticks.extend(events.iter().filter(|it| is_fighting(it) && !it.is_minor()).map(|it| it.tick));
        }
        for name in STYLES {
            let piece = Piece::new(chronicle, style(name));
            let count = |phrases: &mut dyn Iterator<Item = u32>| {
                let mut counts = vec![0; piece.bars / PHRASE_BARS];
                phrases.for_each(|phrase| counts[phrase as usize] += 1);
                counts
            };
            let phrase_of = |&tick: &Tick| (piece.seconds_at(tick) / piece.style.step_seconds()) as u32 / PHRASE;
            let events = count(&mut ticks.iter().map(phrase_of));
            let notes = count(&mut piece.notes.iter().map(|note| note.step / PHRASE));
            let densest = (0..notes.len()).max_by_key(|&phrase| notes[phrase]).unwrap();
            assert_eq!(events[densest], *events.iter().max().unwrap(), "{name}: {events:?} {notes:?}");
        }
    }
}

#[test]
fn a_duel_takes_two_to_four_minutes_rises_and_brings_its_theme_back() {
    let (record, chronicle) = &BATTLES[0];
    for name in STYLES {
        for minutes in [0.5, 3.0, 180.0] {
            let piece = Piece::new(&Chronicle { end: (minutes * 3600.0) as Tick, ..chronicle.clone() }, style(name));
            assert!((120.0..=240.0).contains(&piece.seconds()), "{name}: {} s for {minutes}", piece.seconds());
        }
        let piece = Piece::new(chronicle, style(name));
        assert_eq!([0.0, piece.seconds()].map(|seconds| piece.tick_at(seconds)), [0, record.end()]);
        let phrases: Vec<&[Note]> = piece.notes.chunk_by(|a, b| a.step / PHRASE == b.step / PHRASE).collect();
        assert!(phrases.iter().any(|phrase| phrase.len() > 2 * phrases[0].len()));
        let mut tunes = BTreeMap::<Vec<_>, usize>::new();
        for phrase in phrases {
            let tune = phrase.iter().filter(|note| note.part == Part::Theme).map(|note| (note.step % PHRASE, note.key));
            *tunes.entry(tune.collect()).or_default() += 1;
        }
        tunes.remove(&Vec::new());
        assert!(tunes.len() >= 3 && tunes.values().any(|&times| times >= 3), "{name}: {:?}", tunes.values());
    }
}

#[test]
fn the_weightiest_events_are_kept_and_each_has_its_gesture() {
    use super::chronicle::{Cue, Sort, Standing};
    use super::composer::{Bar, Composer, Section};
    let (composer, second) = (Composer::new(1, 1, style("techno")), Team::new(2).unwrap());
    let write = |level, cues: &[(usize, Sort, f32)]| {
        let (section, standing) = (Section::Verse, Standing::default());
        let mut bar = Bar { number: 4, section, level, standing, cues: Default::default(), follows_a_fall: false };
        for &(step, sort, weight) in cues {
            bar.cues[step].push(Cue { sort, team: second, weight, count: 1 });
        }
        composer.write(&bar)
    };
    let keys = |notes: &[Note], part| Vec::from_iter(notes.iter().filter(|it| it.part == part).map(|it| it.key));
    let is_of_chord = |notes: &[Note], key: u8| {
        let scale_third = [3, 4].map(|third| (composer.key.tonic + third).rem_euclid(12) as u8);
        keys(notes, Part::Chords).iter().any(|other| other % 12 == key % 12) || scale_third.contains(&(key % 12))
    };

    let mut crowd = Vec::from_iter((0..16).map(|step| (step, Sort::LightShot, 2.0)));
    crowd.push((14, Sort::Loss, 30.0));
    let notes = write(0, &crowd);
    let fall = keys(&notes, Part::Team(second));
    assert!(fall.len() == 3 && fall.is_sorted_by(|a, b| a > b), "{fall:?}");
    assert_eq!(keys(&notes, Part::LightGun).len(), EVENT_NOTES[0] - 3);

    let notes = write(1, &[(5, Sort::Hit, 8.0)]);
    let hit = keys(&notes, Part::Team(second));
    assert!(!is_of_chord(&notes, hit[0]) && is_of_chord(&notes, hit[1]) && hit[0] - hit[1] <= 2, "{hit:?}");

    let leading_note = (composer.key.tonic + 11).rem_euclid(12) as u8;
    assert!(keys(&write(1, &[(5, Sort::Fall, 1.0)]), Part::Chords).iter().any(|key| key % 12 == leading_note));
}

/// With every wave a sine, a jump in the samples can only be a click.
#[test]
fn no_note_begins_or_ends_with_a_click() {
    for name in STYLES {
        let mut smooth = MusicStyle::open(name).unwrap();
        let MusicStyle { chords, theme, light_gun, heavy_gun, crash, team, groove, .. } = &mut smooth;
        for instrument in [chords, theme, light_gun, heavy_gun, crash].into_iter().chain(team).chain(groove) {
            (instrument.wave, instrument.lowest, instrument.octave) = (Wave::Sine, 20.0, 2);
            (instrument.hertz, instrument.drop) = (instrument.hertz.map(|_| 100.0), 0.0);
        }
        let piece = Piece::new(&Chronicle { end: BATTLES[1].1.start + 60, ..BATTLES[1].1.clone() }, Arc::new(smooth));
        let mut left = Vec::new();
        master(&piece, |samples| {
            left.extend(samples.iter().step_by(2));
            Ok(())
        })
        .finish()
        .unwrap();
        let bend =
            left.windows(3).map(|three: &[f32]| (three[0] - 2.0 * three[1] + three[2]).abs()).fold(0.0, f32::max);
        assert!(bend < 0.02 && left.iter().any(|&sample| sample > 0.3), "{name}: {bend}");
        assert_eq!([left[0], left[left.len() - 1]], [0.0; 2]);
    }
}

/// The viewer plays it with no measuring first.
#[test]
fn a_performer_is_about_as_loud_as_a_file() {
    for name in STYLES {
        let piece = Piece::new(&BATTLES[0].1, style(name));
        let mut performer = Performer::new(piece.style.clone(), SAMPLE_RATE, piece.seconds() / 2.0);
        performer.add(&piece.notes);
        let mut frames = vec![[0.0; 2]; 10 * SAMPLE_RATE as usize];
        performer.play(&mut frames);
        let mut meter = ebur128::EbuR128::new(2, SAMPLE_RATE, ebur128::Mode::I).unwrap();
        meter.add_frames_f32(frames.as_flattened()).unwrap();
        let loudness = meter.loudness_global().unwrap();
        assert!((-19.0..-13.0).contains(&loudness), "{name}: {loudness}");
    }
}

#[test]
fn live_music_writes_each_bar_once_and_in_time_and_answers_the_guns() {
    let mut playback = Playback::new(golden("clip")).unwrap();
    let (style, mut notes) = (style("chiptune"), Vec::<Note>::new());
    let mut accompanist = Accompanist::new(1, style.clone()).unwrap();
    for tick in 0..1800 {
        playback.step().unwrap();
        let (events, seconds) = (playback.take_report().events, f64::from(tick) / 60.0);
        let bar = accompanist.hear(&playback.world(), &events, seconds);
        assert!(bar.iter().all(|note| f64::from(note.step) * style.step_seconds() >= seconds));
        notes.extend(bar);
    }
    let bars = Vec::from_iter(notes.chunk_by(|a, b| a.step / BAR == b.step / BAR).map(|bar| bar[0].step / BAR));
    assert_eq!(bars, Vec::from_iter(0..17));
    assert!(notes.iter().any(|note| [Part::LightGun, Part::HeavyGun].contains(&note.part)));
}

#[test]
fn a_spoilt_style_is_refused_at_a_line_or_else_played_and_written() {
    let folder = tempfile::tempdir().unwrap();
    let [path, midi] = ["mine.toml", "mine.mid"].map(|name| folder.path().join(name));
    let sources = STYLES.map(|name| text::decode(&shipped::file(&format!("scripts/music/{name}.toml")).unwrap()));
    let chronicle = chronicle(&golden("clip"));
    fuzz(["refused", "played"], |random| {
        let source = &sources[random.below(sources.len())];
        std::fs::write(&path, spoil_data(source, random)).unwrap();
        let piece = match MusicStyle::open(path.to_str().unwrap()) {
            Ok(style) => Piece::new(&chronicle, Arc::new(style)),
            Err(error) => return refusal(&error, "mine.toml:"),
        };
        let from = piece.seconds() * f64::from(random.unit());
        let mut performer = Performer::new(piece.style.clone(), SAMPLE_RATE, from);
        performer.add(&piece.notes);
        let mut frames = vec![[0.0; 2]; SAMPLE_RATE as usize / 4];
        performer.play(&mut frames);
        assert!(frames.as_flattened().iter().all(|sample| sample.is_finite()));
        Format::Midi.write(&piece, Claim::to_change(&midi, Format::Midi.kind()).unwrap()).finish().unwrap();
        "played"
    });
}
