//! Keyframes that store only what has changed since the one before.
//!
//! Each is a *piece*, compressed with the keyframe before it as a prefix. So a keyframe is read by unpacking a chain
//! of pieces, which is kept short.

use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;
use xxhash_rust::xxh3::xxh3_64;

use super::{limits, packing};

/// For the byte that names the packing, and the table of columns.
const HEADING_BYTES: usize = 1 << 16;

pub(super) struct Piece {
    pub id: u64,
    pub packed: Bytes,
}

impl Piece {
    pub fn new(packed: Bytes) -> Arc<Self> {
        Arc::new(Self { id: xxh3_64(&packed), packed })
    }
}

/// The pieces that give a keyframe, oldest first.
#[derive(Clone, Default)]
pub(super) struct Chain(pub Vec<Arc<Piece>>);

impl Chain {
    /// The keyframe, packed but not compressed.
    pub fn unpack(&self) -> Result<Vec<u8>> {
        let frames = self.0.iter().map(|piece| &piece.packed[..]);
        packing::decompress_in_turn(frames, limits::KEYFRAME_BYTES + HEADING_BYTES)
    }

    /// Makes it that of the next keyframe.
    pub fn add(&mut self, raw: &[u8]) {
        if self.0.len() >= limits::PIECES {
            self.0.truncate(self.worth_keeping());
        }
        // One from a file may not unpack, and is then not built on.
        let before = self.unpack().inspect_err(|_| self.0.clear()).unwrap_or_default();
        self.0.push(Piece::new(packing::compress_after(&before, raw)));
    }

    /// How much of a full chain to go on from: up to the last piece of its first half that outweighs all after it.
    /// So a large state that rests is not stored again, and an ordinary battle starts afresh.
    fn worth_keeping(&self) -> usize {
        let bytes = |pieces: &[Arc<Piece>]| pieces.iter().map(|piece| piece.packed.len()).sum::<usize>();
        let is_weighty = |&count: &usize| self.0[count - 1].packed.len() > bytes(&self.0[count..]);
        (1..=limits::PIECES / 2).rfind(is_weighty).unwrap_or(0)
    }
}
