//! PNG files.

use anyhow::{Context, Result, ensure};
use png::{ColorType, Decoder, Reader, Transformations};

/// The most pixels across or down.
const SIDE: u32 = 2_048;
const BROKEN: &str = "it is not a whole PNG picture";

pub struct Pixels {
    pub size: [u16; 2],
    /// Top row first, and not premultiplied.
    pub rgba: Vec<[u8; 4]>,
}

fn open(bytes: &[u8]) -> Result<Reader<&[u8]>> {
    let mut decoder = Decoder::new(bytes);
    // These may be compressed, and so of any size.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
    let (width, height) = decoder.read_header_info().context(BROKEN)?.size();
    ensure!(width.max(height) <= SIDE, "it is {width} by {height} pixels, past the limit of {SIDE} a side");
    decoder.read_info().context(BROKEN)
}

/// How many it has, by its header.
pub(in crate::content) fn pixels(bytes: &[u8]) -> Result<usize> {
    let (width, height) = open(bytes)?.info().size();
    Ok(width as usize * height as usize)
}

pub fn decode(bytes: &[u8]) -> Result<Pixels> {
    let mut reader = open(bytes)?;
    let mut samples = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut samples).context(BROKEN)?;
    let widen = |pixel: &[u8]| match frame.color_type {
        ColorType::Rgba => [pixel[0], pixel[1], pixel[2], pixel[3]],
        ColorType::Rgb => [pixel[0], pixel[1], pixel[2], 255],
        ColorType::GrayscaleAlpha => [pixel[0], pixel[0], pixel[0], pixel[1]],
        ColorType::Grayscale | ColorType::Indexed => [pixel[0], pixel[0], pixel[0], 255],
    };
    let rgba = samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(widen).collect();
    Ok(Pixels { size: [frame.width as u16, frame.height as u16], rgba })
}
