//! Share codes: a compact record as one line of text.
//!
//! Most of a compact record is its Setup, and most Setups are shipped content, so a code is compressed against a
//! numbered dictionary of that content.

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use bytes::Bytes;
use percent_encoding::percent_decode_str;

use super::encoder::{Encoder, Style};
use super::{Progress, Record, StoredKeyframe, block, limits, packing};
use crate::battle;
use crate::content::{Request, plans, shipped};
use crate::sim::Slot;

/// Dictionary 1 and onwards, each compressed. Once released, one is never changed or removed: codes in old chat
/// logs need it. New codes use the last.
const DICTIONARIES: &[&[u8]] = &[include_bytes!("dictionaries/1.zst"), include_bytes!("dictionaries/2.zst")];
const PREFIX: &str = "redoubt";
const LEVEL: i32 = 19;
const TOO_LARGE: &str = "send the file instead";

impl Record {
    /// `redoubt2:`, the compact record in base 64, and a full stop. Chat, the camera, the picture and art stay out.
    pub async fn share_code(&self, progress: Progress<'_>) -> Result<String> {
        let number = DICTIONARIES.len();
        let code = encode(self.compact(progress).await?, number, &dictionary(number)?)?;
        limits::check("the share code", code.len() as u64, limits::SHARE_CODE_CHARS).context(TOO_LARGE)?;
        Ok(code)
    }

    /// The compact record in the first share code in `text`, however that was wrapped, quoted, padded or put in a link.
    pub fn from_share_code(text: &str) -> Result<Self> {
        limits::check("the text", text.len() as u64, 2 * limits::SHARE_CODE_CHARS)?;
        let (number, frame) = find_code(&percent_decode_str(text).decode_utf8_lossy())?;
        let size = packing::stated_size(&frame, limits::JOURNAL_BYTES)?;
        let blocks = zstd::bulk::Decompressor::with_dictionary(&dictionary(number)?)?.decompress(&frame, size);
        Self::from_bare(blocks.context("the share code does not fit this game's dictionary")?.into())
    }
}

pub(super) fn encode(mut compact: Record, number: usize, dictionary: &[u8]) -> Result<String> {
    let opening = StoredKeyframe { state: None, ..compact.keyframes[0].clone() };
    if opening.tick == 0 && opening.keyframe().is_ok() {
        compact.keyframes[0] = opening;
    }
    let compact = Record { chat: Vec::new(), highlights: Vec::new(), picture: Bytes::new(), ..compact };
    let mut encoder = Encoder::whole(&compact, Style::Share);
    encoder.check()?;
    let blocks = encoder.take_bytes();
    limits::check("the share code, unpacked,", blocks.len() as u64, limits::JOURNAL_BYTES).context(TOO_LARGE)?;
    let mut compressor = zstd::bulk::Compressor::with_dictionary(LEVEL, dictionary)?;
    // zstd's checksum catches a wrong dictionary, and ours a wrong copy.
    compressor.include_checksum(true)?;
    Ok(spell(number, compressor.compress(&blocks)?))
}

pub(super) fn spell(number: usize, mut frame: Vec<u8>) -> String {
    frame.extend(block::checksum(&frame).to_le_bytes());
    format!("{PREFIX}{number}:{}.", STANDARD_NO_PAD.encode(frame))
}

/// The dictionary's number and the frame of the first whole code. Words before it, such as a player called
/// "Redoubt 2", may look like the start of one.
fn find_code(text: &str) -> Result<(usize, Vec<u8>)> {
    let text: String = text.chars().filter(|&c| c.is_ascii_alphanumeric() || "+/:.".contains(c)).collect();
    let lower = text.to_ascii_lowercase();
    let starts = lower.match_indices(PREFIX).filter_map(|(start, _)| {
        let rest = &text[start + PREFIX.len()..];
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        Some((digits.parse().ok()?, rest.strip_prefix(':')?.split(['.', ':']).next()?))
    });
    let mut fault = "not a share code; one begins like `redoubt2:`, and `redoubt share` prints it";
    for (number, body) in starts {
        limits::check("the share code", body.len() as u64, limits::SHARE_CODE_CHARS)?;
        // A later release may spell its codes in any way, so the number is looked at first.
        if number > DICTIONARIES.len() {
            fault = "the share code is from a newer Redoubt; update the game to play it";
        } else if let Some(frame) = STANDARD_NO_PAD.decode(body).ok().as_deref().and_then(block::checked) {
            return Ok((number, frame.to_vec()));
        } else {
            fault = "the share code is incomplete or was changed on the way; copy all of it again";
        }
    }
    bail!(fault)
}

fn dictionary(number: usize) -> Result<Vec<u8>> {
    let packed = number.checked_sub(1).map(|index| DICTIONARIES[index]).context("no share code has dictionary 0")?;
    Ok(zstd::decode_all(packed)?)
}

/// A dictionary of the content shipped today, compressed as `dictionaries/` keeps them.
pub fn make_dictionary() -> Result<Vec<u8>> {
    let mut dictionary: Vec<u8> = Vec::new();
    for path in shipped::paths().iter().filter(|path| path.ends_with(".lua") && !path.ends_with("test.lua")) {
        dictionary.extend(shipped::file(path).unwrap_or_default().iter());
    }
    let (duel, common_plans) = (Request::new("duel", 1), plans::shipped_names());
    for mission in shipped::missions() {
        let mut setup = battle::prepare(&Request::new(&mission, 1))?;
        // What missions have in common goes in once, below.
        setup.ais.clear();
        setup.plans.retain(|name, _| !common_plans.contains(name));
        dictionary.extend(packing::encode(&setup));
    }
    for name in common_plans {
        let setup = battle::prepare(&Request { strategies: vec![(Slot::FIRST, name.clone().into())], ..duel.clone() })?;
        dictionary.extend(packing::encode(&setup.plans.get_key_value(&name)));
    }
    // zstd reaches the end of a dictionary most cheaply, so the commonest battle goes last.
    dictionary.extend(packing::encode(&battle::prepare(&duel)?));
    Ok(zstd::bulk::compress(&dictionary, LEVEL)?)
}
