//! A small synthesiser: a sound is a few layers of gliding tones and filtered noise, each with its own envelope.

use std::f32::consts::{PI, TAU};

pub use crate::music::SAMPLE_RATE;
use crate::view::scene::ArtRandom;

const RATE: f32 = SAMPLE_RATE as f32;

#[derive(Clone, Copy)]
pub enum Source {
    Sine,
    /// A buzz with the first few harmonics of a sawtooth.
    Buzz,
    /// Noise below the pitch.
    Rumble,
    /// Noise round the pitch.
    Hiss,
    /// This many clicks a second, at random, ringing at the pitch.
    Crackle(f32),
    /// Clicks at a wavering rate of about this many a second: wood that sticks and slips.
    Creak(f32),
}

#[derive(Clone, Copy)]
pub struct Layer {
    source: Source,
    /// In hertz, at the start and at the end.
    pitch: [f32; 2],
    start: f32,
    attack: f32,
    length: f32,
    gain: f32,
}

/// A layer that starts at once and dies away over `length` seconds.
pub const fn layer(source: Source, pitch: [f32; 2], length: f32, gain: f32) -> Layer {
    Layer { source, pitch, start: 0.0, attack: 0.002, length, gain }
}

impl Layer {
    pub const fn after(self, start: f32) -> Self {
        Self { start, ..self }
    }

    pub const fn swelling(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    fn add_to(&self, samples: &mut [f32], random: &mut ArtRandom) {
        let count = (self.length * RATE) as usize;
        let glide = (self.pitch[1] / self.pitch[0]).powf(1.0 / count as f32);
        let (mut pitch, mut phase, mut filter) = (self.pitch[0], 0.0_f32, Filter::default());
        for (index, sample) in samples.iter_mut().skip((self.start * RATE) as usize).take(count).enumerate() {
            let seconds = index as f32 / RATE;
            let cycles =
                if let Source::Creak(rate) = self.source { rate * (1.0 + 0.45 * (seconds * 7.0).sin()) } else { pitch };
            let wrapped = phase + cycles / RATE >= 1.0;
            phase = (phase + cycles / RATE).fract();
            let value = match self.source {
                Source::Sine => (phase * TAU).sin(),
                Source::Buzz => {
                    [1.0, 2.0, 3.0, 4.0, 5.0].iter().map(|n| (phase * TAU * n).sin() / n).sum::<f32>() * 0.6
                }
                // Narrower noise has less energy, which the square root gives back.
                Source::Rumble => filter.run(random.spread(1.0), pitch, 1.2).low * (6000.0 / pitch).sqrt(),
                Source::Hiss => filter.run(random.spread(1.0), pitch, 0.7).band * (4000.0 / pitch).sqrt(),
                Source::Crackle(rate) => {
                    filter.ring(if random.unit() < rate / RATE { random.spread(1.0) } else { 0.0 }, pitch, 0.35)
                }
                Source::Creak(_) => filter.ring(if wrapped { random.range(0.6, 1.0) } else { 0.0 }, pitch, 0.12),
            };
            let left = 1.0 - (seconds - self.attack).max(0.0) / (self.length - self.attack);
            *sample += value * self.gain * (seconds / self.attack).min(1.0) * left * left * left;
            pitch *= glide;
        }
    }
}

/// A state-variable filter, stable up to about a sixth of the sample rate.
#[derive(Clone, Copy, Default)]
struct Filter {
    low: f32,
    band: f32,
}

impl Filter {
    fn run(&mut self, input: f32, pitch: f32, damping: f32) -> Self {
        let step = 2.0 * PI * pitch / RATE;
        self.low += step * self.band;
        self.band += step * (input - self.low - damping * self.band);
        *self
    }

    /// Rings about as loudly as the click `input`, whatever the pitch.
    fn ring(&mut self, input: f32, pitch: f32, damping: f32) -> f32 {
        self.run(input * RATE / (TAU * pitch), pitch, damping).band
    }
}

/// Mixes the layers, rounds off their peaks as a loud sound's would be, and scales the highest to `peak`.
pub fn render(layers: &[Layer], peak: f32) -> Vec<f32> {
    let seconds = layers.iter().map(|layer| layer.start + layer.length).fold(0.0, f32::max);
    let (mut samples, mut random) = (vec![0.0; (seconds * RATE) as usize], ArtRandom::new(1));
    for layer in layers {
        layer.add_to(&mut samples, &mut random);
    }
    let highest = samples.iter().fold(0.0_f32, |highest, sample| highest.max(sample.abs())).tanh();
    samples.into_iter().map(|sample| sample.tanh() * peak / highest).collect()
}
