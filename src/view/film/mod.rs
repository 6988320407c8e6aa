//! Pictures and videos of a record. Everything here needs an open window, but draws nothing in it.

mod angle;
mod banner;
mod export;
mod frames;
mod gif;
mod mp4;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

pub use angle::Angle;
pub(super) use angle::Operator;
pub(super) use export::Export;

use super::scene::Options;
use crate::files::{Claim, Kind};
use crate::music::Piece;
use crate::record::Record;
use crate::sim::{TICKS_PER_SECOND, Tick};

/// The least and the most pixels along a side.
const SIDES: std::ops::RangeInclusive<u16> = 64..=4096;
const LONGEST_GIF_SECONDS: u32 = 120;

/// A picture's width and height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub u16, pub u16);

impl std::str::FromStr for Size {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
        let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(Self(side(width)?, side(height)?)));
        size.with_context(|| {
            format!("write WIDTHxHEIGHT, such as 1280x720, each from {} to {}", SIDES.start(), SIDES.end())
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Gif,
    Mp4,
}

impl Format {
    pub fn kind(self) -> Kind {
        match self {
            Self::Png => Kind { name: "a PNG", begins: |start| start.starts_with(b"\x89PNG") },
            Self::Gif => Kind { name: "a GIF", begins: |start| start.starts_with(b"GIF8") },
            Self::Mp4 => Kind { name: "an MP4", begins: |start| start.get(4..8) == Some(b"ftyp") },
        }
    }

    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            "mp4" => Some(Self::Mp4),
            _ => None,
        }
    }
}

/// What to show, and how. A PNG shows the moment `from`.
#[derive(Clone)]
pub struct Film {
    pub record: Arc<Record>,
    pub format: Format,
    pub from: Tick,
    pub to: Tick,
    pub size: Size,
    pub frames_a_second: u16,
    /// Seconds of battle to a second of film.
    pub speed: f32,
    pub angle: Angle,
    /// Whether to show the clock and each team's reactors.
    pub hud: bool,
    pub options: Options,
    /// In place of the battle's sounds.
    pub music: Option<Arc<Piece>>,
}

impl Film {
    /// At the speed at which the piece follows the battle.
    pub fn set_to(self, piece: Piece) -> Self {
        Self { speed: piece.speed(), music: Some(Arc::new(piece)), ..self }
    }

    /// The last picture of a record stays until its music has ended.
    pub fn frame_count(&self) -> u32 {
        let closing = self.music.as_ref().filter(|_| self.to == self.record.end());
        let seconds_after = closing.map_or(0.0, |piece| piece.seconds() - piece.seconds_at(self.to));
        (f64::from(self.to - self.from) / self.ticks_a_frame() + seconds_after * f64::from(self.frames_a_second)) as u32
            + 1
    }

    fn ticks_a_frame(&self) -> f64 {
        f64::from(TICKS_PER_SECOND) * f64::from(self.speed) / f64::from(self.frames_a_second)
    }

    /// Refuses what could not be made. It needs no window.
    pub fn check(&self) -> Result<()> {
        self.angle.check(&self.record)?;
        match self.format {
            Format::Png => {}
            Format::Gif if self.frames_a_second > 50 => {
                bail!("a GIF plays at most 50 frames a second; lower --fps, or write an .mp4")
            }
            Format::Gif => ensure!(
                self.frame_count() - 1 <= LONGEST_GIF_SECONDS * u32::from(self.frames_a_second),
                "a GIF lasts at most {LONGEST_GIF_SECONDS} seconds; narrow --from and --to, raise --speed, or write an .mp4"
            ),
            Format::Mp4 => mp4::check(self.size)?,
        }
        Ok(())
    }

    /// Writes the whole file or nothing, calling `progress` after each frame. Returns playback's warnings.
    pub fn write(self, mut claim: Claim, progress: &mut dyn FnMut()) -> Result<Vec<String>> {
        let mut export = Export::start(self)?;
        while !export.is_complete() {
            export.add_frame()?;
            progress();
        }
        let (footage, warnings) = export.end();
        footage.write(claim.file())?;
        claim.publish().map(|_| warnings)
    }
}

/// Encodes a picture's pixels, leaving out their alpha.
pub fn png(rgba: &[u8], Size(width, height): Size) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width.into(), height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Default);
    let rgb: Vec<u8> = rgba.chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    encoder.write_header()?.write_image_data(&rgb)?;
    Ok(bytes)
}
