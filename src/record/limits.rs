//! What a record may hold. Records come from strangers, so each size is checked before memory is spent on it.

use crate::sim::{TICKS_PER_SECOND, Tick};

const MEGABYTE: usize = 1_000_000;

pub const FILE_BYTES: usize = 2_000 * MEGABYTE;
/// One keyframe, unpacked.
pub const KEYFRAME_BYTES: usize = 256 * MEGABYTE;
/// MessagePack values in one keyframe or Setup. A value of one byte may take dozens once it is decoded.
pub const VALUES: usize = 10_000_000;
/// A Setup, or any other block that is not a list, unpacked.
pub const BLOCK_BYTES: usize = 32 * MEGABYTE;
/// One block of orders, hashes, marks, chat, camera samples or big events, unpacked.
pub const LIST_BYTES: usize = 8 * MEGABYTE;
/// All of those together. Each takes far more room in memory than in a file.
pub const ENTRIES: usize = 2_000_000;
/// All that is unpacked on opening: everything but keyframes.
pub const JOURNAL_BYTES: usize = 256 * MEGABYTE;
/// MessagePack arrays and maps inside each other.
pub const NESTING: usize = 64;
pub const BATTLE_TICKS: Tick = 10 * 60 * 60 * TICKS_PER_SECOND;
pub const PICTURE_BYTES: usize = MEGABYTE;
pub const SHARE_CODE_CHARS: usize = 4 * MEGABYTE;
pub const NAME_CHARS: usize = 60;

/// Refuses `bytes` of `what` when that is past `limit`.
pub(super) fn check(what: &str, bytes: u64, limit: usize) -> anyhow::Result<()> {
    anyhow::ensure!(bytes <= limit as u64, "{what} takes {bytes} bytes, past the limit of {} MB", limit / MEGABYTE);
    Ok(())
}

pub(super) fn check_values(count: usize) -> anyhow::Result<()> {
    anyhow::ensure!(count <= VALUES, "a block is past the limit of {VALUES} values");
    Ok(())
}
