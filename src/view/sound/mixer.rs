//! Plays sounds and music through kira, behind a limiter that keeps a salvo from clipping.

use std::time::Duration;

use kira::backend::Backend;
use kira::effect::Effect;
use kira::info::Info;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Capacities, Decibels, Easing, Frame, StartTime, Tween};
use rayon::prelude::*;
use strum::IntoEnumIterator;

use super::Cue;
use super::band::Band;
use super::clips::Clips;
use super::synth::SAMPLE_RATE;
use crate::sim::World;

/// No sample leaves the mixer louder than this.
pub const CEILING: f32 = 0.9;
const VOICES: usize = 96;
const FADE: Tween =
    Tween { start_time: StartTime::Immediate, duration: Duration::from_millis(400), easing: Easing::Linear };

/// One playing of a sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voice {
    /// The hash of a file of the battle's art. If that is missing or broken, the cue is played.
    pub clip: Option<u64>,
    pub cue: Option<Cue>,
    /// From 0 to 1.
    pub gain: f32,
    /// From -1, left, to 1.
    pub pan: f32,
    /// 1 for the cue's own pitch.
    pub rate: f32,
}

struct Music {
    clip: u64,
    handle: StaticSoundHandle,
    /// It is paused at 0.
    gain: f32,
}

pub struct Mixer<B: Backend> {
    manager: AudioManager<B>,
    cues: Vec<StaticSoundData>,
    pub clips: Clips,
    pub band: Band,
    music: Option<Music>,
}

impl<B: Backend> Mixer<B> {
    pub fn open(backend_settings: B::Settings) -> Result<Self, B::Error> {
        let limiter = Box::new(Limiter { peak: CEILING });
        let band = Band::default();
        let manager = AudioManager::new(AudioManagerSettings {
            capacities: Capacities::default(),
            main_track_builder: MainTrackBuilder::new()
                .sound_capacity(VOICES)
                .with_built_effect(Box::new(band.clone()))
                .with_built_effect(limiter),
            internal_buffer_size: 128,
            backend_settings,
        })?;
        let synthesise = |cue: Cue| StaticSoundData {
            sample_rate: SAMPLE_RATE,
            frames: cue.samples().into_iter().map(Frame::from_mono).collect(),
            settings: StaticSoundSettings::default(),
            slice: None,
        };
        let cues = Vec::from_iter(Cue::iter()).into_par_iter().map(synthesise).collect();
        Ok(Self { manager, cues, clips: Clips::default(), band, music: None })
    }

    pub fn backend(&mut self) -> &mut B {
        self.manager.backend_mut()
    }

    pub fn play(&mut self, voice: Voice) {
        let clip = voice.clip.and_then(|hash| self.clips.get(hash));
        if voice.gain > 0.002
            && let Some(sound) = clip.as_ref().or(voice.cue.map(|cue| &self.cues[cue as usize]))
        {
            let sound = sound.volume(decibels(voice.gain));
            // It fails only when every voice is busy, and then nobody would hear one more.
            let _ = self.manager.play(sound.panning(voice.pan).playback_rate(f64::from(voice.rate)));
        }
    }

    /// Plays the world's music, if it has any, in place of any other.
    pub fn follow_music(&mut self, world: &World, gain: f32) {
        let wanted = world.story().music.as_ref().and_then(|name| world.art().get(name)).map(|file| file.hash);
        if let Some(mut old) = self.music.take_if(|music| Some(music.clip) != wanted) {
            old.handle.stop(FADE);
        }
        if self.music.is_none()
            && let Some((clip, sound)) = wanted.and_then(|clip| Some((clip, self.clips.get(clip)?)))
            && let Ok(handle) = self.manager.play(sound.loop_region(..).volume(Decibels::SILENCE))
        {
            self.music = Some(Music { clip, handle, gain: 0.0 });
        }
        self.set_music_gain(gain);
    }

    pub fn set_music_gain(&mut self, gain: f32) {
        let Some(music) = self.music.as_mut().filter(|music| music.gain != gain) else { return };
        music.gain = gain;
        if gain > 0.0 {
            music.handle.set_volume(decibels(gain), FADE);
            music.handle.resume(FADE);
        } else {
            music.handle.pause(FADE);
        }
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels(20.0 * gain.log10())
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
