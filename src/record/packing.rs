//! Payloads: MessagePack with named fields, behind one byte that says how it is packed.

use std::io::Write;

use anyhow::{Context, Result, anyhow, bail};
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::zstd_safe;

use super::{columns, limits};

const PLAIN: u8 = 0;
const ZSTD: u8 = 1;
const COLUMNS: u8 = 2;
const COLUMNS_ZSTD: u8 = COLUMNS | ZSTD;
const LEVEL: i32 = 9;
const QUICK_LEVEL: i32 = 1;
/// Below this, a zstd frame's own overhead eats what it saves.
const WORTH_COMPRESSING_BYTES: usize = 96;
/// Below this, so does the table of columns.
const WORTH_COLUMNS_BYTES: usize = 2_000;
/// Up to this far back, zstd finds matches without being asked to look far.
const NEAR_BYTES: usize = 1 << 19;

pub(super) fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("every recorded type has a MessagePack form")
}

/// Anything but a keyframe, within the limits on values and nesting.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    measure("it", bytes)?;
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes);
    deserializer.set_max_depth(limits::NESTING);
    Ok(T::deserialize(&mut deserializer)?)
}

/// Refuses more values than `decode` takes.
pub(super) fn measure(what: &str, raw: &[u8]) -> Result<limits::Bulk> {
    let values = columns::count_values(raw, limits::BLOCK_VALUES + 1);
    limits::check_count(what, values, limits::BLOCK_VALUES, "values")?;
    Ok(limits::Bulk { bytes: raw.len(), values })
}

pub(super) fn plain(raw: &[u8]) -> Bytes {
    [&[PLAIN], raw].concat().into()
}

/// In columns where that pays, but not yet compressed.
pub(super) fn shuffle(raw: &[u8]) -> Bytes {
    in_columns(raw).map_or_else(|| plain(raw), |sections| [vec![COLUMNS], sections.concat()].concat().into())
}

pub(super) fn pack(raw: &[u8]) -> Bytes {
    in_columns(raw).map_or_else(|| compress(plain(raw)), |sections| frame(COLUMNS, &sections, LEVEL))
}

/// For bytes that are not MessagePack.
pub(super) fn pack_bytes(bytes: &[u8]) -> Bytes {
    frame(PLAIN, &[bytes], LEVEL)
}

/// For what stays in memory: larger than `pack` makes it, but several times quicker both ways.
pub(super) fn pack_quickly(raw: &[u8]) -> Bytes {
    frame(PLAIN, &[raw], QUICK_LEVEL)
}

fn in_columns(raw: &[u8]) -> Option<Vec<Vec<u8>>> {
    let sections = (raw.len() >= WORTH_COLUMNS_BYTES).then(|| columns::split(raw))??;
    // Columns can be the longer of the two, and a reader's limits apply to both. The least is that on a list.
    let bytes: usize = sections.iter().map(Vec::len).sum();
    (bytes <= raw.len().max(limits::LIST_BYTES)).then_some(sections)
}

/// Compresses what is packed, unless it is compressed already or too small to gain.
pub(super) fn compress(packed: Bytes) -> Bytes {
    match &packed[..] {
        [method @ (PLAIN | COLUMNS), body @ ..] if body.len() >= WORTH_COMPRESSING_BYTES => {
            frame(*method, &[body], LEVEL)
        }
        _ => packed,
    }
}

/// A bare zstd frame of what `shuffle` gives, which may refer to any of `prefix`.
pub(super) fn compress_after(prefix: &[u8], raw: &[u8]) -> Bytes {
    match in_columns(raw) {
        Some(mut sections) => {
            sections[0].insert(0, COLUMNS);
            write_frame(Vec::new(), prefix, &sections, LEVEL)
        }
        None => write_frame(Vec::new(), prefix, &[&[PLAIN], raw], LEVEL),
    }
}

fn frame(method: u8, sections: &[impl AsRef<[u8]>], level: i32) -> Bytes {
    write_frame(vec![method | ZSTD], &[], sections, level)
}

fn write_frame(head: Vec<u8>, prefix: &[u8], sections: &[impl AsRef<[u8]>], level: i32) -> Bytes {
    let bytes: usize = sections.iter().map(|section| section.as_ref().len()).sum();
    let write = || {
        let mut encoder = zstd::Encoder::with_ref_prefix(head, level, prefix)?;
        encoder.set_pledged_src_size(Some(bytes as u64))?;
        if prefix.len() > NEAR_BYTES {
            encoder.window_log((prefix.len() + bytes).ilog2() + 1)?;
            encoder.long_distance_matching(true)?;
        }
        for section in sections {
            // A zstd block has one table of byte frequencies, and no two lanes are alike in those.
            if section.as_ref().len() >= WORTH_COMPRESSING_BYTES {
                encoder.flush()?;
            }
            encoder.write_all(section.as_ref())?;
        }
        encoder.finish()
    };
    // A record keeps it for long, so it gives back the room that it grew into.
    write().expect("compressing into memory cannot fail").into_boxed_slice().into()
}

pub(super) fn unpack(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    let raw = expand(packed, limit)?;
    // A value takes a byte at least, so most blocks need no counting.
    if raw.len() > limits::VALUES {
        limits::check_values(columns::count_values(&raw, limits::VALUES + 1))?;
    }
    Ok(raw)
}

/// Without counting values.
pub(super) fn expand(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    match packed {
        [PLAIN, raw @ ..] => limits::check("a block", raw.len() as u64, limit).map(|()| raw.to_vec()),
        [ZSTD, frame @ ..] => decompress(frame, limit),
        [COLUMNS, shuffled @ ..] => columns::join(shuffled, limit),
        [COLUMNS_ZSTD, frame @ ..] => columns::join(&decompress(frame, limit)?, limit),
        _ => bail!("a block is packed in an unknown way"),
    }
}

fn decompress(frame: &[u8], limit: usize) -> Result<Vec<u8>> {
    decompress_in_turn([frame], limit)
}

/// What the last frame holds, where each may refer to what the one before it holds.
pub(super) fn decompress_in_turn<'a>(frames: impl IntoIterator<Item = &'a [u8]>, limit: usize) -> Result<Vec<u8>> {
    let (mut before, mut bytes) = (Vec::new(), Vec::new());
    for frame in frames {
        std::mem::swap(&mut before, &mut bytes);
        bytes.clear();
        bytes.reserve_exact(stated_size(frame, limit)?);
        let mut context = zstd_safe::DCtx::create();
        let outcome = context.ref_prefix(&before).and_then(|_| context.decompress(&mut bytes, frame));
        outcome.map_err(|code| anyhow!(zstd_safe::get_error_name(code)))?;
    }
    Ok(bytes)
}

/// The size that a zstd frame says it unpacks to, once that is known to be within `limit`.
pub(super) fn stated_size(frame: &[u8], limit: usize) -> Result<usize> {
    let size = zstd::decompressed_size(frame).context("a block does not state its size")?;
    limits::check("a block", size, limit)?;
    Ok(size as usize)
}
