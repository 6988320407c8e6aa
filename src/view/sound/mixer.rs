//! Plays cues through kira, behind a limiter that keeps a salvo from clipping.

use kira::backend::Backend;
use kira::effect::Effect;
use kira::info::Info;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Capacities, Decibels, Frame};
use rayon::prelude::*;
use strum::IntoEnumIterator;

use super::Cue;
use super::synth::SAMPLE_RATE;

/// No sample leaves the mixer louder than this.
pub const CEILING: f32 = 0.9;
const VOICES: usize = 96;

/// One playing of a cue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voice {
    pub cue: Cue,
    /// From 0 to 1.
    pub gain: f32,
    /// From -1, left, to 1.
    pub pan: f32,
    /// 1 for the cue's own pitch.
    pub rate: f32,
}

pub struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    cues: Vec<StaticSoundData>,
}

impl<B: Backend> Mixer<B> {
    pub fn open(backend_settings: B::Settings) -> Result<Self, B::Error> {
        let limiter = Box::new(Limiter { peak: CEILING });
        let manager = AudioManager::new(AudioManagerSettings {
            capacities: Capacities::default(),
            main_track_builder: MainTrackBuilder::new().sound_capacity(VOICES).with_built_effect(limiter),
            internal_buffer_size: 128,
            backend_settings,
        })?;
        let synthesise = |cue: Cue| StaticSoundData {
            sample_rate: SAMPLE_RATE,
            frames: cue.samples().into_iter().map(Frame::from_mono).collect(),
            settings: StaticSoundSettings::default(),
            slice: None,
        };
        Ok(Self { manager, cues: Vec::from_iter(Cue::iter()).into_par_iter().map(synthesise).collect() })
    }

    pub fn backend(&mut self) -> &mut B {
        self.manager.backend_mut()
    }

    pub fn play(&mut self, voice: Voice) {
        if voice.gain > 0.002 {
            let sound = self.cues[voice.cue as usize].volume(Decibels(20.0 * voice.gain.log10()));
            // It fails only when every voice is busy, and then nobody would hear one more.
            let _ = self.manager.play(sound.panning(voice.pan).playback_rate(f64::from(voice.rate)));
        }
    }
}

/// Turns the volume down at once for a peak, and lets it back up slowly. kira's compressor lets the first peak through.
struct Limiter {
    peak: f32,
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], seconds_a_frame: f64, _: &Info) {
        const RELEASE_SECONDS: f64 = 0.4;
        let decay = (-seconds_a_frame / RELEASE_SECONDS).exp() as f32;
        for frame in frames {
            self.peak = (self.peak * decay).max(frame.left.abs()).max(frame.right.abs()).max(CEILING);
            *frame *= CEILING / self.peak;
        }
    }
}
