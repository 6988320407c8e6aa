//! What a record may hold. Records come from strangers, so each size is checked before memory is spent on it.
//! The same figures bind the game as it writes: see `ledger`.

use super::columns;
use crate::sim::{TICKS_PER_SECOND, Tick};

const MEGABYTE: usize = 1_000_000;

pub const FILE_BYTES: usize = 2_000 * MEGABYTE;
/// One keyframe, unpacked.
pub const KEYFRAME_BYTES: usize = 256 * MEGABYTE;
/// MessagePack values in one keyframe. A value of one byte may take hundreds once it is decoded.
pub const VALUES: usize = 10_000_000;
/// The pieces that one keyframe is unpacked through, and so the blocks that a seek reads besides its own.
pub const PIECES: usize = 16;
/// MessagePack values in any block but a keyframe, or in a message.
pub const BLOCK_VALUES: usize = 1_000_000;
/// All of a record's Setups together, unpacked. There is one for each set of players and sources.
pub const SETUPS: Bulk = Bulk { bytes: 128 * MEGABYTE, values: 10_000_000 };
/// A Setup, or any other block that is not a list, unpacked.
pub const BLOCK_BYTES: usize = 32 * MEGABYTE;
/// One block of orders, hashes, marks, chat, camera samples or big events, unpacked.
pub const LIST_BYTES: usize = 8 * MEGABYTE;
/// One item of such a list. Only an order could be longer.
pub const ITEM_BYTES: usize = 64_000;
/// All such items together, with keyframes, their pieces and the lines that anchors hold.
pub const ENTRIES: usize = 2_000_000;
/// All that is unpacked on opening: everything but keyframes.
pub const JOURNAL_BYTES: usize = 256 * MEGABYTE;
/// MessagePack arrays and maps inside each other.
pub const NESTING: usize = 64;
pub const BATTLE_TICKS: Tick = 10 * 60 * 60 * TICKS_PER_SECOND;
pub const PICTURE_BYTES: usize = MEGABYTE;
pub const SHARE_CODE_CHARS: usize = 4 * MEGABYTE;
pub const NAME_CHARS: usize = 60;

/// The limits that a battle can run into as it goes on. A record keeps those that it was begun or read under,
/// which only tests make other than the usual.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub whole: Usage,
    pub keyframe: Bulk,
    pub setups: Bulk,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            whole: Usage { entries: ENTRIES, journal_bytes: JOURNAL_BYTES, file_bytes: FILE_BYTES },
            keyframe: Bulk { bytes: KEYFRAME_BYTES, values: VALUES },
            setups: SETUPS,
        }
    }
}

impl Limits {
    pub fn check_whole(&self, used: Usage) -> anyhow::Result<()> {
        check_count("the record", used.entries, self.whole.entries, "entries")?;
        check("the record without its keyframes", used.journal_bytes as u64, self.whole.journal_bytes)?;
        check("the file", used.file_bytes as u64, self.whole.file_bytes)
    }

    pub fn check_keyframe(&self, raw: &[u8]) -> anyhow::Result<()> {
        const WHAT: &str = "a keyframe of this battle";
        let most = self.keyframe;
        check(WHAT, raw.len() as u64, most.bytes)?;
        // A value takes a byte at least, so most keyframes need no counting.
        let values = if raw.len() > most.values { columns::count_values(raw, most.values + 1) } else { 0 };
        check_count(WHAT, values, most.values, "values")
    }

    pub fn check_setups(&self, sum: Bulk) -> anyhow::Result<()> {
        check("the sum of the record's Setups", sum.bytes as u64, self.setups.bytes)?;
        check_count("the sum of the record's Setups", sum.values, self.setups.values, "values")
    }
}

/// How much of a record's room something takes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub entries: usize,
    pub journal_bytes: usize,
    pub file_bytes: usize,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.entries += more.entries;
        self.journal_bytes += more.journal_bytes;
        self.file_bytes += more.file_bytes;
    }
}

/// How much MessagePack there is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bulk {
    pub bytes: usize,
    pub values: usize,
}

impl std::ops::Add for Bulk {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self { bytes: self.bytes + more.bytes, values: self.values + more.values }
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
