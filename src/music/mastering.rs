//! A whole piece as samples, at the loudness that streaming services play at, and with no peak near the top.

use anyhow::Result;
use ebur128::{EbuR128, Mode};

use super::{Performer, Piece};
use crate::tasks;

pub const SAMPLE_RATE: u32 = 44_100;
const LOUDNESS_LUFS: f64 = -16.0;
/// -3 dB, since the wave between two samples can be higher than either.
const CEILING: f32 = 0.708;
/// The limiter looks this far ahead.
const BLOCK_FRAMES: usize = 256;
/// How much of the way back to full volume it goes in each block.
const RECOVERY: f32 = 0.06;
const FADE_SECONDS: f32 = 2.0;

type Block = [[f32; 2]; BLOCK_FRAMES];

/// Gives `take` the samples, left and right in turn. The piece is played twice, first to be measured, so that it need
/// not be held in memory.
pub async fn master(piece: &Piece, mut take: impl FnMut(&[f32]) -> Result<()>) -> Result<()> {
    let mut meter = EbuR128::new(2, SAMPLE_RATE, Mode::I)?;
    perform(piece, 1.0, |block| Ok(meter.add_frames_f32(block.as_flattened())?)).await?;
    // In whole tenths, so that the meter's last digits cannot make two machines differ.
    let decibels = ((LOUDNESS_LUFS - meter.loudness_global()?).min(60.0) * 10.0).round() / 10.0;
    let mut limiter = Limiter { held: [[0.0; 2]; BLOCK_FRAMES], gain: 1.0 };
    perform(piece, libm::exp10(decibels / 20.0) as f32, |block| take(limiter.pass(block).as_flattened())).await
}

async fn perform(piece: &Piece, gain: f32, mut take: impl FnMut(&Block) -> Result<()>) -> Result<()> {
    let mut performer = Performer::new(piece.style.clone(), SAMPLE_RATE, 0.0);
    performer.add(&piece.notes);
    let mut block = [[0.0; 2]; BLOCK_FRAMES];
    let blocks = (piece.seconds() * f64::from(SAMPLE_RATE)) as usize / BLOCK_FRAMES;
    for blocks_left in (0..blocks).rev() {
        performer.play(&mut block);
        for (place, frame) in block.iter_mut().enumerate() {
            // The limiter keeps the last block, so the fade ends before that.
            let frames_left = (blocks_left * BLOCK_FRAMES).saturating_sub(place + 1);
            let fade = (frames_left as f32 / (FADE_SECONDS * SAMPLE_RATE as f32)).min(1.0);
            *frame = frame.map(|sample| sample * gain * fade);
        }
        take(&block)?;
        tasks::pause().await;
    }
    Ok(())
}

/// It is a block behind, so that it can turn down smoothly before a peak comes.
struct Limiter {
    held: Block,
    /// At the start of the held block. It is low enough for all of it.
    gain: f32,
}

impl Limiter {
    fn pass(&mut self, next: &Block) -> Block {
        let peak =
            [&self.held, next].into_iter().flatten().flatten().fold(CEILING, |peak, sample| sample.abs().max(peak));
        let from = self.gain;
        self.gain = f32::min(from + RECOVERY * (1.0 - from), CEILING / peak);
        let mut block = std::mem::replace(&mut self.held, *next);
        for (place, frame) in block.iter_mut().enumerate() {
            let gain = from + (self.gain - from) * place as f32 / BLOCK_FRAMES as f32;
            *frame = frame.map(|sample| sample * gain);
        }
        block
    }
}
