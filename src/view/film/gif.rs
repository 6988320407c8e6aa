//! Writes a GIF with one palette for all its frames. Unchanged pixels are left transparent, which keeps it small.

use std::fs::File;
use std::io::{BufWriter, Seek};

use anyhow::{Context, Result};
use color_quant::NeuQuant;

use super::Size;
use super::frames::Frames;

/// The one index that is not a colour.
const UNCHANGED: u8 = 255;
/// The palette is learnt from this many moments, so that it has the colours of fire before there is any.
const SAMPLES: u32 = 8;
/// Ordered dithering hides bands in the sky and, unlike error diffusion, stays put from frame to frame.
const DITHER: [[i16; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-2, 2, -3, 1], [4, 0, 3, -1]];

pub struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    palette: Palette,
    size: Size,
    frames_a_second: u32,
    /// The colour that each pixel has by now.
    shown: Vec<u8>,
}

impl Gif {
    pub fn start(frames: &mut Frames) -> Result<Self> {
        let (palette, size @ Size(width, height)) = (Palette::learn(frames)?, frames.film.size);
        let draft = BufWriter::new(tempfile::tempfile().context("cannot make a temporary file")?);
        let mut encoder = gif::Encoder::new(draft, width, height, &palette.colours.color_map_rgb())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
        Ok(Self { encoder, palette, size, frames_a_second: frames.film.frames_a_second.into(), shown })
    }

    /// The frame of this `number`, counted from 0.
    pub fn add(&mut self, pixels: &[u8], number: u32) -> Result<()> {
        let (Size(width, height), rate) = (self.size, self.frames_a_second);
        let change = |(place, (pixel, shown)): (usize, (&[u8], &mut u8))| {
            let dither = DITHER[place / usize::from(width) % 4][place % usize::from(width) % 4];
            let index = self.palette.index(pixel, dither);
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        };
        let buffer = pixels.chunks_exact(4).zip(&mut self.shown).enumerate().map(change).collect();
        // Delays are whole hundredths of a second, so they take turns to be long.
        let delay = (100 * (number + 1) / rate - 100 * number / rate) as u16;
        let frame = gif::Frame { width, height, buffer, delay, transparent: Some(UNCHANGED), ..gif::Frame::default() };
        Ok(self.encoder.write_frame(&frame)?)
    }

    pub fn finish(self, file: &mut File) -> Result<()> {
        let mut draft = self.encoder.into_inner()?.into_inner()?;
        draft.rewind()?;
        std::io::copy(&mut draft, file)?;
        Ok(())
    }
}

struct Palette {
    colours: NeuQuant,
    /// The nearest index for each colour of 6 bits a channel, once it has been looked up.
    nearest: Vec<u8>,
}

impl Palette {
    fn learn(frames: &mut Frames) -> Result<Self> {
        let (from, length) = (f64::from(frames.film.from), f64::from(frames.film.to - frames.film.from));
        let mut samples = Vec::new();
        for sample in 0..SAMPLES {
            let pixels = frames.shoot(from + length * f64::from(sample) / f64::from(SAMPLES - 1))?;
            // Edges count for more than open sky, or the forts' few pixels would get few colours.
            let pairs = pixels.chunks_exact(8).step_by(1 + pixels.len() / 2_000_000).enumerate();
            let kept = pairs.filter(|(index, pair)| {
                index % 7 == 0 || pair[0].abs_diff(pair[4]) > 16 || pair[2].abs_diff(pair[6]) > 16
            });
            samples.extend(kept.flat_map(|(_, pair)| [pair[0], pair[1], pair[2], 255]));
        }
        Ok(Self { colours: NeuQuant::new(1, UNCHANGED.into(), &samples), nearest: vec![UNCHANGED; 1 << 18] })
    }

    fn index(&mut self, pixel: &[u8], dither: i16) -> u8 {
        let [red, green, blue] = [0, 1, 2].map(|channel| (i16::from(pixel[channel]) + dither).clamp(0, 255) as u8 >> 2);
        let nearest = &mut self.nearest[usize::from(red) << 12 | usize::from(green) << 6 | usize::from(blue)];
        if *nearest == UNCHANGED {
            *nearest = self.colours.index_of(&[red << 2 | 2, green << 2 | 2, blue << 2 | 2, 255]) as u8;
        }
        *nearest
    }
}
