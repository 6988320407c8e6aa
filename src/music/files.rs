//! A piece as a WAV file or a MIDI file.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use hound::{SampleFormat, WavSpec, WavWriter};
use midly::{Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};

use super::score::{Note, Part, Step};
use super::{Piece, SAMPLE_RATE, master};
use crate::files::{self, Claim, Kind};

const MIDI_TICKS_A_STEP: Step = 120;
const DRUM_CHANNEL: u8 = 9;
const PAN_CONTROL: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Wav,
    Midi,
}

impl Format {
    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "wav" => Some(Self::Wav),
            "mid" | "midi" => Some(Self::Midi),
            _ => None,
        }
    }

    pub fn extension(self) -> &'static str {
        if self == Self::Wav { "wav" } else { "mid" }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Wav => Kind { name: "a WAV file", begins: |start| start.get(8..12) == Some(b"WAVE") },
            Self::Midi => Kind { name: "a MIDI file", begins: |start| start.starts_with(b"MThd") },
        }
    }

    pub async fn write(self, piece: &Piece, mut claim: Claim) -> Result<()> {
        let cannot = files::cannot_write(claim.path());
        if self == Self::Midi {
            midi(piece, &mut claim).context(cannot)?;
        } else {
            wav(piece, &mut claim).await.context(cannot)?;
        }
        claim.publish().map(drop)
    }
}

async fn wav(piece: &Piece, claim: &mut Claim) -> Result<()> {
    let spec = WavSpec { channels: 2, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut writer = WavWriter::new(BufWriter::new(claim.file()), spec)?;
    let write = |samples: &[f32]| {
        Ok(samples.iter().try_for_each(|sample| writer.write_sample((sample * 32767.0).round() as i16))?)
    };
    master(piece, write).await?;
    Ok(writer.finalize()?)
}

/// A track for each part that has a pitch, and one for all the drums.
fn midi(piece: &Piece, claim: &mut Claim) -> Result<()> {
    let style = &piece.style;
    let mut parts: BTreeMap<Option<Part>, Vec<Note>> = BTreeMap::new();
    for &note in &piece.notes {
        let is_drum = note.part.instrument(style).hertz.is_some();
        parts.entry((!is_drum).then_some(note.part)).or_default().push(note);
    }
    let names: Vec<String> = parts.keys().map(|&part| track_name(part)).collect();
    let (sharps, is_minor) = piece.key.signature();
    let heading = [
        MetaMessage::TrackName(piece.title.as_bytes()),
        MetaMessage::Tempo((60_000_000 / style.tempo).into()),
        MetaMessage::TimeSignature(4, 2, 24, 8),
        MetaMessage::KeySignature(sharps, is_minor),
    ];
    let mut tracks = vec![track(heading.map(|meta| (0, TrackEventKind::Meta(meta))).into())];
    let mut channels = (0..16_u8).filter(|&channel| channel != DRUM_CHANNEL);
    for ((part, notes), name) in parts.iter().zip(&names) {
        let channel = if part.is_some() { channels.next().context("it has too many parts")? } else { DRUM_CHANNEL };
        let send = |message: MidiMessage| TrackEventKind::Midi { channel: channel.into(), message };
        let mut events = vec![(0, TrackEventKind::Meta(MetaMessage::TrackName(name.as_bytes())))];
        if let Some(part) = part {
            let pan = (64.0 + 63.0 * notes[0].pan(style)) as u8;
            events.push((0, send(MidiMessage::ProgramChange { program: (part.instrument(style).midi - 1).into() })));
            events.push((0, send(MidiMessage::Controller { controller: PAN_CONTROL.into(), value: pan.into() })));
        }
        for note in notes {
            let (key, vel) = (note.key.into(), note.velocity.into());
            // A drum rings on by itself, and two may share a key.
            let length = if part.is_some() { note.length } else { 1 };
            events.push((note.step, send(MidiMessage::NoteOn { key, vel })));
            events.push((note.step + length, send(MidiMessage::NoteOff { key, vel: 0.into() })));
        }
        tracks.push(track(events));
    }
    let header = Header::new(midly::Format::Parallel, Timing::Metrical((4 * MIDI_TICKS_A_STEP as u16).into()));
    let mut bytes = Vec::new();
    Smf { header, tracks }.write_std(&mut bytes)?;
    Ok(claim.file().write_all(&bytes)?)
}

/// Events of one step keep their order, so a note ends before the next of its key begins.
fn track(mut events: Vec<(Step, TrackEventKind)>) -> Vec<TrackEvent> {
    events.sort_by_key(|event| event.0);
    events.push((events.last().map_or(0, |event| event.0), TrackEventKind::Meta(MetaMessage::EndOfTrack)));
    let (mut timed, mut before) = (Vec::new(), 0);
    for (step, kind) in events {
        timed.push(TrackEvent { delta: ((step - before) * MIDI_TICKS_A_STEP).into(), kind });
        before = step;
    }
    timed
}

fn track_name(part: Option<Part>) -> String {
    match part {
        Some(Part::Theme) => "Theme".into(),
        Some(Part::Team(team)) => format!("Team {team}"),
        Some(Part::Chords) => "Chords".into(),
        Some(Part::Groove(place)) => format!("Groove {}", place + 1),
        _ => "Drums".into(),
    }
}
