//! What a record may hold. Records come from strangers, so each size is checked before memory is spent on it.

use crate::sim::{TICKS_PER_SECOND, Tick};

const MEGABYTE: usize = 1_000_000;

pub const FILE_BYTES: usize = 2_000 * MEGABYTE;
/// One keyframe, unpacked.
pub const KEYFRAME_BYTES: usize = 256 * MEGABYTE;
/// MessagePack values in one keyframe. A value of one byte may take hundreds once it is decoded.
pub const VALUES: usize = 10_000_000;
/// The same in any other block, or in a message.
pub const BLOCK_VALUES: usize = 1_000_000;
/// All of a record's Setups together, unpacked. There is one for each set of players and sources.
pub const SETUPS: Bulk = Bulk { bytes: 128 * MEGABYTE, values: 10_000_000 };
/// A Setup, or any other block that is not a list, unpacked.
pub const BLOCK_BYTES: usize = 32 * MEGABYTE;
/// One block of orders, hashes, marks, chat, camera samples or big events, unpacked.
pub const LIST_BYTES: usize = 8 * MEGABYTE;
/// All of those together, with keyframes and the lines that anchors hold.
pub const ENTRIES: usize = 2_000_000;
/// All that is unpacked on opening: everything but keyframes.
pub const JOURNAL_BYTES: usize = 256 * MEGABYTE;
/// MessagePack arrays and maps inside each other.
pub const NESTING: usize = 64;
pub const BATTLE_TICKS: Tick = 10 * 60 * 60 * TICKS_PER_SECOND;
pub const PICTURE_BYTES: usize = MEGABYTE;
pub const SHARE_CODE_CHARS: usize = 4 * MEGABYTE;
pub const NAME_CHARS: usize = 60;

/// How much MessagePack there is.
#[derive(Clone, Copy, Default)]
pub struct Bulk {
    pub bytes: usize,
    pub values: usize,
}

impl Bulk {
    /// Counts one more of a record's Setups.
    pub(super) fn add_setup(&mut self, setup: Self) -> anyhow::Result<()> {
        (self.bytes, self.values) = (self.bytes + setup.bytes, self.values + setup.values);
        check("the sum of the record's Setups", self.bytes as u64, SETUPS.bytes)?;
        check_count("the sum of the record's Setups", self.values, SETUPS.values, "values")
    }
}

/// Refuses `bytes` of `what` when that is past `limit`.
pub(super) fn check(what: &str, bytes: u64, limit: usize) -> anyhow::Result<()> {
    anyhow::ensure!(bytes <= limit as u64, "{what} takes {bytes} bytes, past the limit of {} MB", limit / MEGABYTE);
    Ok(())
}

pub(super) fn check_values(count: usize) -> anyhow::Result<()> {
    check_count("a block", count, VALUES, "values")
}

pub(super) fn check_count(what: &str, count: usize, limit: usize, unit: &str) -> anyhow::Result<()> {
    anyhow::ensure!(count <= limit, "{what} is past the limit of {limit} {unit}");
    Ok(())
}
