//! Sound that goes to a file instead of a device, for videos.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;

use kira::backend::{Backend, Renderer};

use super::battle::Listener;
use super::mixer::Mixer;
use super::synth::SAMPLE_RATE;
use super::{Volumes, loudness};
use crate::sim::{Event, World};
use crate::view::camera::Camera;

/// A backend that makes samples only when asked.
pub(super) struct Capture(Option<Renderer>);

impl Backend for Capture {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

impl Mixer<Capture> {
    /// The next `frames` pairs of left and right samples.
    pub(super) fn capture(&mut self, frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; 2 * frames];
        if let Some(renderer) = &mut self.backend().0 {
            renderer.on_start_processing();
            renderer.process(&mut samples, 2);
        }
        samples
    }
}

/// Writes a battle's sound as pairs of little-endian 32-bit floats.
pub struct Soundtrack {
    mixer: Mixer<Capture>,
    listener: Listener,
    frames_written: usize,
    output: File,
}

impl Soundtrack {
    pub fn new(output: File) -> Self {
        let Ok(mixer) = Mixer::open(());
        Self { mixer, listener: Listener::default(), frames_written: 0, output }
    }

    /// Starts the sounds of `events`, and writes on until the track is `seconds` long.
    pub fn record(&mut self, world: &World, events: &[Event], camera: &Camera, seconds: f64) -> io::Result<()> {
        self.mixer.clips.follow(world.art(), true);
        self.mixer.follow_music(world, loudness(Volumes::default().music));
        for voice in self.listener.hear(world, events, camera, Duration::from_secs_f64(seconds)) {
            self.mixer.play(voice);
        }
        let frames = ((seconds * f64::from(SAMPLE_RATE)) as usize).saturating_sub(self.frames_written);
        self.frames_written += frames;
        self.output.write_all(&self.mixer.capture(frames).into_iter().flat_map(f32::to_le_bytes).collect::<Vec<u8>>())
    }
}
