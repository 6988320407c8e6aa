//! A film in the making, a frame at a time, so that a window can go on meanwhile. Dropping it leaves no file.

use std::fs::File;
use std::io::Write;

use anyhow::Result;

use super::frames::Frames;
use super::gif::Gif;
use super::mp4::Mp4;
use super::{Film, Format, png};
use crate::view::sound::Soundtrack;

pub struct Export {
    frames: Frames,
    footage: Footage,
    soundtrack: Option<Soundtrack>,
    frames_done: u32,
}

/// The frames so far. It needs no window, so another thread may finish it.
pub enum Footage {
    Png(Vec<u8>),
    Gif(Box<Gif>),
    Mp4(Mp4),
}

impl Export {
    pub fn start(film: Film) -> Result<Self> {
        let mut frames = Frames::new(film)?;
        let (footage, soundtrack) = match frames.film.format {
            Format::Png => (Footage::Png(Vec::new()), None),
            Format::Gif => (Footage::Gif(Box::new(Gif::start(&mut frames)?)), None),
            Format::Mp4 => Mp4::start(&frames.film).map(|(mp4, sound)| (Footage::Mp4(mp4), sound))?,
        };
        frames.cut_to(frames.film.from)?;
        Ok(Self { frames, footage, soundtrack, frames_done: 0 })
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.frames_done as f32 / self.frames.film.frame_count() as f32
    }

    pub fn is_complete(&self) -> bool {
        self.frames_done == self.frames.film.frame_count()
    }

    pub fn add_frame(&mut self) -> Result<()> {
        let pixels = self.frames.roll(self.frames_done, self.soundtrack.as_mut())?;
        match &mut self.footage {
            Footage::Png(bytes) => *bytes = png(&pixels, self.frames.film.size)?,
            Footage::Gif(gif) => gif.add(&pixels, self.frames_done)?,
            Footage::Mp4(mp4) => mp4.add(&pixels)?,
        }
        self.frames_done += 1;
        Ok(())
    }

    /// Also gives playback's warnings.
    pub fn end(mut self) -> (Footage, Vec<String>) {
        (self.footage, self.frames.take_warnings())
    }
}

impl Footage {
    pub fn write(self, file: &mut File) -> Result<()> {
        match self {
            Self::Png(bytes) => Ok(file.write_all(&bytes)?),
            Self::Gif(gif) => gif.finish(file),
            Self::Mp4(mp4) => mp4.finish(file),
        }
    }
}
