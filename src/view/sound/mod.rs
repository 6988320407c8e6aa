//! Sound: the game's own, synthesised when it starts, and the files of mods. Without a device the game is silent, and says so once.

#[cfg(target_os = "linux")]
mod alsa;
mod band;
mod battle;
mod clips;
mod cues;
mod mixer;
#[cfg(web)]
mod page;
mod synth;
#[cfg(test)]
mod tests;
mod track;

use std::sync::Arc;
use std::time::Instant;

pub use band::Performance;
pub use cues::Cue;
pub use track::Soundtrack;

use super::camera::Camera;
use crate::content::music_style::MusicStyle;
use crate::sim::{Event, World};
use battle::Listener;
use mixer::{Mixer, Voice};

#[cfg(target_os = "linux")]
type Device = alsa::Alsa;
#[cfg(web)]
type Device = page::Page;
#[cfg(not(any(target_os = "linux", web)))]
type Device = kira::DefaultBackend;

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    pub master: f32,
    /// The battle.
    pub effects: f32,
    pub interface: f32,
    pub music: f32,
    /// That which is composed during a battle.
    pub live_music: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 0.8, effects: 1.0, interface: 1.0, music: 0.7, live_music: 0.0 }
    }
}

pub struct Sound {
    mixer: Option<Mixer<Device>>,
    listener: Listener,
    opened: Instant,
    /// A battle has run forwards in this frame.
    has_heard: bool,
    pub volumes: Volumes,
}

impl Sound {
    /// Opens the default device. Make one for each run of the game.
    #[cfg_attr(web, expect(clippy::unit_arg, reason = "other devices have settings"))]
    pub fn open() -> Self {
        let mixer = Mixer::open(Default::default()).inspect_err(|error| eprintln!("note: the game is silent: {error}"));
        Self {
            mixer: mixer.ok(),
            listener: Listener::default(),
            opened: Instant::now(),
            has_heard: false,
            volumes: Volumes::default(),
        }
    }

    /// Whether there is no device to play on.
    pub fn is_silent(&self) -> bool {
        self.mixer.is_none()
    }

    /// Plays a sound of the interface.
    pub fn play(&mut self, cue: Cue) {
        let gain = loudness(self.volumes.master * self.volumes.interface);
        if let Some(mixer) = &mut self.mixer {
            mixer.play(Voice { clip: None, cue: Some(cue), gain, pan: 0.0, rate: 1.0 });
        }
    }

    /// Plays what happened in the steps since the last call, and whatever burns or creaks, as heard from the camera.
    /// Call it only while the battle runs forwards.
    pub fn hear(&mut self, world: &World, events: &[Event], camera: &Camera) {
        let gain = loudness(self.volumes.master * self.volumes.effects);
        if let Some(mixer) = &mut self.mixer {
            mixer.clips.follow(world.art(), false);
            mixer.follow_music(world, loudness(self.volumes.master * self.volumes.music));
            self.has_heard = true;
            for voice in self.listener.hear(world, events, camera, self.opened.elapsed()) {
                mixer.play(Voice { gain: voice.gain * gain, ..voice });
            }
        }
    }

    /// `None` without a device.
    pub fn perform(&self, style: Arc<MusicStyle>, seconds: f64) -> Option<Performance> {
        Some(self.mixer.as_ref()?.band.start(style, seconds))
    }

    /// Call it in each frame in which the performance is to go on.
    pub fn keep_up(&self, performance: &Performance, volume: f32) {
        performance.keep_up(loudness(self.volumes.master * volume));
    }

    pub fn is_audible(&self, volume: f32) -> bool {
        self.volumes.master * volume > 0.0
    }

    /// Music pauses unless a battle is running.
    pub fn end_frame(&mut self) {
        if let Some(mixer) = &self.mixer {
            mixer.band.end_frame();
        }
        if !std::mem::take(&mut self.has_heard)
            && let Some(mixer) = &mut self.mixer
        {
            mixer.set_music_gain(0.0);
        }
    }
}

/// Squared, so that the middle of a slider sounds about half as loud.
fn loudness(volume: f32) -> f32 {
    volume.clamp(0.0, 1.0).powi(2)
}
