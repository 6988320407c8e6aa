//! The sound of one note: oscillators, two filters and an envelope. Its maths is `libm`'s, so that it is alike everywhere.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4, TAU};

use biquad::{Biquad, Coefficients, DirectForm1, Type};
use libm::{cosf, exp2f, expf, sinf};

use super::score::Note;
use crate::content::music_style::{Instrument, MusicStyle, Wave};
use crate::sim::Random;

/// In which a drum's pitch falls most of the way.
const DROP_SECONDS: f32 = 0.025;
/// An instrument's `decay` is the time in which it falls by this many factors of e.
const DECAYS: f32 = 3.0;
const PULSE_WIDTH: f32 = 0.25;

pub struct Voice {
    pub note: Note,
    /// Left and right.
    pub gains: [f32; 2],
    rate: f32,
    age: u32,
    held_frames: u32,
    cycles_a_frame: f32,
    phases: [f32; 2],
    noise: Random,
    /// Each falls from 1 towards 0.
    fading: f32,
    dropping: f32,
    low_pass: DirectForm1<f32>,
    high_pass: DirectForm1<f32>,
}

impl Voice {
    pub fn new(note: Note, style: &MusicStyle, rate: f32, held_frames: u32) -> Self {
        let instrument = note.part.instrument(style);
        let hertz = instrument.hertz.unwrap_or_else(|| 440.0 * exp2f((f32::from(note.key) - 69.0) / 12.0));
        let force = f32::from(note.velocity) / 127.0;
        let angle = (note.pan(style) + 1.0) * FRAC_PI_4;
        let high_pass = filter(Type::HighPass, instrument.lowest / rate, FRAC_1_SQRT_2);
        Self {
            note,
            gains: [cosf(angle), sinf(angle)].map(|side| side * force * force * instrument.volume),
            rate,
            age: 0,
            held_frames,
            cycles_a_frame: hertz / rate,
            phases: [0.0, 0.3],
            noise: Random::new(note.step.into(), "music noise"),
            fading: 1.0,
            dropping: 1.0,
            low_pass: DirectForm1::new(high_pass),
            high_pass: DirectForm1::new(high_pass),
        }
    }

    /// The next few samples, within which its filter stands still. False once it has ended.
    pub fn play(&mut self, instrument: &Instrument, samples: &mut [f32]) -> bool {
        let octaves = instrument.sweep * self.fading + 0.8 * (self.note.tension - 0.5);
        let cutoff = instrument.highest * exp2f(octaves) / self.rate;
        self.low_pass.update_coefficients(filter(Type::LowPass, cutoff, instrument.resonance));
        let [fade, drop] = [instrument.decay / DECAYS, DROP_SECONDS].map(|seconds| expf(-1.0 / (seconds * self.rate)));
        let [attack, release] = [instrument.attack, instrument.release].map(|seconds| 1.0 / (seconds * self.rate));
        let (apart, fall) = (exp2f(instrument.detune / 2400.0), exp2f(instrument.drop) - 1.0);
        for sample in samples {
            let cycles = (self.cycles_a_frame * (1.0 + fall * self.dropping)).min(0.45);
            let wave = match instrument.detune > 0.0 {
                true => {
                    0.6 * (self.turn(0, instrument.wave, cycles * apart)
                        + self.turn(1, instrument.wave, cycles / apart))
                }
                false => self.turn(0, instrument.wave, cycles),
            };
            let rising = (self.age as f32 * attack).min(1.0);
            let left = (1.0 - self.age.saturating_sub(self.held_frames) as f32 * release).max(0.0);
            let level = instrument.sustain + (1.0 - instrument.sustain) * self.fading;
            *sample = self.high_pass.run(self.low_pass.run(wave)) * rising * level * left * left;
            self.age += 1;
            // Numbers that are too small for full precision are slow to work with.
            self.dropping = self.dropping * drop + 1e-12;
            self.fading = if rising < 1.0 { 1.0 } else { self.fading * fade + 1e-12 };
        }
        (self.age.saturating_sub(self.held_frames) as f32) * release < 1.0
    }

    fn turn(&mut self, oscillator: usize, wave: Wave, cycles: f32) -> f32 {
        let phase = self.phases[oscillator];
        self.phases[oscillator] = wrapped(phase + cycles);
        let pulse = |width: f32| saw(phase, cycles) - saw(wrapped(phase + width), cycles);
        match wave {
            Wave::Sine => sinf(phase * TAU),
            Wave::Triangle => 4.0 * (wrapped(phase + 0.75) - 0.5).abs() - 1.0,
            Wave::Square => 0.6 * pulse(0.5),
            Wave::Pulse => 0.6 * pulse(PULSE_WIDTH),
            Wave::Saw => saw(phase, cycles),
            Wave::Noise => self.noise.between(-1.0, 1.0),
        }
    }
}

fn wrapped(phase: f32) -> f32 {
    if phase >= 1.0 { phase - 1.0 } else { phase }
}

/// With its jump rounded off over a sample each way, which would otherwise add false tones.
fn saw(phase: f32, cycles: f32) -> f32 {
    let [after, before] = [phase, 1.0 - phase].map(|distance| (1.0 - distance / cycles).max(0.0));
    2.0 * phase - 1.0 + after * after - before * before
}

/// `cycles` is the cutoff over the sample rate.
fn filter(sort: Type<f32>, cycles: f32, resonance: f32) -> Coefficients<f32> {
    Coefficients::from_normalized_params(sort, 2.0 * cycles.min(0.45), resonance)
        .expect("a style's numbers are checked")
}
