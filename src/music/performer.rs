//! Plays notes into samples, with an echo and a room, a little at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use freeverb::Freeverb;

use super::score::{Note, Step};
use super::voice::Voice;
use crate::content::music_style::MusicStyle;

const BLOCK_FRAMES: usize = 64;
/// Only a style with very long releases has more, and then the new ones are left out.
const MOST_VOICES: usize = 96;
/// It leaves the game's styles at about the loudness of a file.
const GAIN: f32 = 0.8;
/// Keeps a dying echo from numbers that are too small for full precision, which are slow to work with.
const HUM: f32 = 1e-12;

pub struct Performer {
    style: Arc<MusicStyle>,
    rate: u32,
    frame: u64,
    coming: VecDeque<Note>,
    voices: Vec<Voice>,
    echoes: VecDeque<[f32; 2]>,
    room: Freeverb<f32>,
}

impl Performer {
    /// It begins `seconds` into the notes that it is given.
    pub fn new(style: Arc<MusicStyle>, rate: u32, seconds: f64) -> Self {
        let mut room = Freeverb::new(rate as usize);
        room.set_room_size(style.room);
        let echo_frames = f64::from(style.echo_steps) * style.step_seconds() * f64::from(rate);
        Self {
            frame: (seconds * f64::from(rate)) as u64,
            coming: VecDeque::new(),
            voices: Vec::with_capacity(MOST_VOICES),
            echoes: vec![[0.0; 2]; echo_frames as usize].into(),
            style,
            rate,
            room,
        }
    }

    /// In order, and after those that it has.
    pub fn add(&mut self, notes: &[Note]) {
        self.coming.extend(notes);
    }

    pub fn seconds(&self) -> f64 {
        self.frame as f64 / f64::from(self.rate)
    }

    /// Fills `frames` with what comes next.
    pub fn play(&mut self, mut frames: &mut [[f32; 2]]) {
        while !frames.is_empty() {
            let until_next = self.begin_notes();
            let (block, rest) = frames.split_at_mut(frames.len().min(BLOCK_FRAMES).min(until_next));
            self.play_block(block);
            frames = rest;
        }
    }

    /// Returns how many frames there are before the next.
    fn begin_notes(&mut self) -> usize {
        while let Some(&note) = self.coming.front() {
            let [start, end] = [note.step, note.step + note.length].map(|step| self.frame_of(step));
            if start > self.frame {
                return (start - self.frame).min(BLOCK_FRAMES as u64) as usize;
            }
            self.coming.pop_front();
            if end > self.frame && self.voices.len() < MOST_VOICES {
                self.voices.push(Voice::new(note, &self.style, self.rate as f32, (end - self.frame) as u32));
            }
        }
        BLOCK_FRAMES
    }

    fn frame_of(&self, step: Step) -> u64 {
        (f64::from(step) * self.style.step_seconds() * f64::from(self.rate)) as u64
    }

    fn play_block(&mut self, frames: &mut [[f32; 2]]) {
        let beat_frames = 4.0 * self.style.step_seconds() * f64::from(self.rate);
        let (beat, beats_a_frame) = ((self.frame as f64 / beat_frames).fract() as f32, 1.0 / beat_frames as f32);
        let ducks: [f32; BLOCK_FRAMES] = std::array::from_fn(|frame| duck(beat + frame as f32 * beats_a_frame));
        let (mut samples, mut sends) = ([0.0; BLOCK_FRAMES], [[0.0; 2]; BLOCK_FRAMES]);
        frames.fill([0.0; 2]);
        self.voices.retain_mut(|voice| {
            let instrument = voice.note.part.instrument(&self.style);
            let is_sounding = voice.play(instrument, &mut samples[..frames.len()]);
            for (place, frame) in frames.iter_mut().enumerate() {
                let sample = samples[place] * (1.0 - instrument.pump * ducks[place]);
                let [left, right] = voice.gains.map(|gain| gain * sample);
                *frame = [frame[0] + left, frame[1] + right];
                sends[place][0] += (left + right) * instrument.echo;
                sends[place][1] += (left + right) * instrument.reverb;
            }
            is_sounding
        });
        for (frame, [to_echo, to_room]) in frames.iter_mut().zip(sends) {
            let echo = self.echoes.pop_front().unwrap_or_default();
            // It goes from side to side.
            let feedback = self.style.echo_feedback;
            self.echoes.push_back([0.5 * to_echo + feedback * echo[1] + HUM, feedback * echo[0]]);
            let to_room = to_room + 0.2 * (echo[0] + echo[1]) + HUM;
            let room = self.room.tick((to_room, to_room));
            *frame = [frame[0] + echo[0] + room.0, frame[1] + echo[1] + room.1].map(|sample| GAIN * sample);
        }
        self.frame += frames.len() as u64;
    }
}

/// From 0 to 1, at so many beats. It goes down just before each, and comes back over the first half.
fn duck(beats: f32) -> f32 {
    let beat = beats.fract();
    f32::max(1.0 - 2.0 * beat, (beat - 0.95) * 20.0).max(0.0)
}
