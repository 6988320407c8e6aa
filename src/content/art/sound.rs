//! Ogg Vorbis and WAV files.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::content::unless_it_panics;

/// The most in one file, which at 48,000 a second is a little over four minutes.
pub const FRAMES: usize = 12_000_000;
/// In all the codebooks of one Vorbis file. Encoders use under a tenth of it.
const CODEBOOK_VALUES: u64 = 1 << 20;
const BROKEN: &str = "it is not a whole Ogg Vorbis or WAV sound";

pub struct Samples {
    /// Frames a second.
    pub rate: u32,
    /// Left and right, each from -1 to 1.
    pub frames: Vec<[f32; 2]>,
}

/// symphonia panics at some damaged Vorbis headers. That is only a refusal.
pub fn decode(bytes: Arc<[u8]>) -> Result<Samples> {
    unless_it_panics(|| read(bytes)).context(BROKEN)?
}

fn read(bytes: Arc<[u8]>) -> Result<Samples> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probe = symphonia::default::get_probe();
    let mut format =
        probe.probe(&Default::default(), source, Default::default(), Default::default()).context(BROKEN)?;
    let track = format.default_track(TrackType::Audio).context(BROKEN)?;
    let (track_id, stated_frames) = (track.id, track.num_frames.unwrap_or(0));
    check_length(stated_frames)?;
    let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio()).context(BROKEN)?;
    let rate = parameters.sample_rate.context(BROKEN)?;
    let channels = parameters.channels.as_ref().context(BROKEN)?.count();
    ensure!((8_000..=192_000).contains(&rate), "it has {rate} samples a second; the limits are 8000 and 192000");
    ensure!((1..=2).contains(&channels), "it has {channels} channels; make it mono or stereo");
    let values = codebook_values(parameters.extra_data.as_deref().unwrap_or_default());
    ensure!(values <= CODEBOOK_VALUES, "its codebooks are past the limit of {} million values", CODEBOOK_VALUES >> 20);
    let codecs = symphonia::default::get_codecs();
    let mut decoder = codecs.make_audio_decoder(parameters, &Default::default()).context(BROKEN)?;

    let (mut frames, mut samples) = (Vec::new(), Vec::<f32>::new());
    let tame = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
    while let Some(packet) = format.next_packet().context(BROKEN)? {
        if packet.track_id == track_id {
            let audio = decoder.decode(&packet).context(BROKEN)?;
            samples.resize(audio.samples_interleaved(), 0.0);
            audio.copy_to_slice_interleaved(&mut samples);
            frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]].map(tame)));
            check_length(frames.len() as u64)?;
        }
    }
    ensure!(!frames.is_empty(), BROKEN);
    Ok(Samples { rate, frames })
}

/// A few bytes of a Vorbis header can ask for a table of 16 MB, 256 times over. Each codebook begins, at any bit, with
/// a mark of 24 bits, its dimensions in 16 and its entries in 24.
fn codebook_values(header: &[u8]) -> u64 {
    let (mut window, mut values) = (0_u64, 0);
    for bit in header.iter().flat_map(|byte| (0..8).map(move |place| byte >> place & 1)) {
        window = window >> 1 | u64::from(bit) << 63;
        let (mark, dimensions, entries) = (window & 0xff_ffff, window >> 24 & 0xffff, window >> 40);
        // The decoder refuses a larger one, so that is the mark by chance.
        if mark == 0x56_4342 && dimensions <= 32 && entries <= 1 << 17 {
            values += dimensions * entries;
        }
    }
    values
}

fn check_length(frames: u64) -> Result<()> {
    ensure!(frames <= FRAMES as u64, "it is past the limit of {} million samples, about 4 minutes", FRAMES / 1_000_000);
    Ok(())
}
