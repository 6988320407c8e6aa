//! Keyframes that share what has not changed, so that a script's large state is stored once.
//!
//! A keyframe's columns are cut into chunks by their contents. Chunks that an earlier keyframe stored are referred to,
//! and the rest make one new piece. A piece refers to nothing, so a seek never follows a chain.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use fastcdc::v2020::FastCDC;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::{limits, packing};

/// The least, the mean and the most. A change costs about one chunk, and a chunk costs the writer some 40 bytes.
const CHUNK_BYTES: [usize; 3] = [512, 2_048, 16_384];
/// A piece is unpacked whole, so it is dropped once less than one part in this many is still of use.
const LEAST_USE: usize = 8;
/// For the byte that names the packing, and the table of columns.
const HEADING_BYTES: usize = 1 << 16;

pub(super) struct Piece {
    pub id: u64,
    pub packed: Bytes,
}

/// A packed keyframe, as stretches of pieces.
#[derive(Clone)]
pub(super) struct Recipe {
    pub pieces: Vec<Arc<Piece>>,
    /// A packed list of `Run`.
    pub runs: Bytes,
}

/// Which of the recipe's pieces, from where in it, and how many bytes.
type Run = [usize; 3];

impl Piece {
    pub fn new(packed: Bytes) -> Arc<Self> {
        Arc::new(Self { id: xxh3_64(&packed), packed })
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        packing::expand(&self.packed, limits::KEYFRAME_BYTES + HEADING_BYTES)
    }
}

impl Recipe {
    fn runs(&self) -> Result<Vec<Run>> {
        let runs: Vec<Run> = rmp_serde::from_slice(&packing::unpack(&self.runs, limits::BLOCK_BYTES)?)?;
        ensure!(runs.iter().all(|&[piece, ..]| piece < self.pieces.len()), "a run is of no piece");
        Ok(runs)
    }

    /// Where the chunks of this keyframe lie.
    fn sources(&self) -> Result<Vec<Source>> {
        let whole = self.assemble()?;
        let mut sources: Vec<Source> = self.pieces.iter().cloned().map(Source::new).collect();
        let mut chunks = chunks(&whole).peekable();
        let mut start = 0;
        for [piece, offset, length] in self.runs()? {
            let source = &mut sources[piece];
            source.bytes = source.bytes.max(offset + length);
            while let Some(chunk) = chunks.next_if(|chunk| chunk.offset + chunk.length <= start + length) {
                // One that lies across two runs was cut by another chunker than ours.
                if let Some(within) = chunk.offset.checked_sub(start) {
                    source.offsets.insert(chunk.hash, offset + within);
                }
            }
            start += length;
        }
        Ok(sources)
    }

    /// One piece is unpacked at a time, and nothing is unpacked before the size of the whole is known.
    pub fn assemble(&self) -> Result<Vec<u8>> {
        let runs = self.runs()?;
        let size = runs.iter().fold(0_usize, |sum, &[.., length]| sum.saturating_add(length));
        limits::check("a block", size.saturating_sub(HEADING_BYTES) as u64, limits::KEYFRAME_BYTES)?;
        let mut whole = vec![0; size];
        for (index, piece) in self.pieces.iter().enumerate() {
            let bytes = piece.unpack()?;
            let mut place = 0;
            for &[piece, offset, length] in &runs {
                if piece == index {
                    let run = bytes.get(offset..).and_then(|rest| rest.get(..length));
                    whole[place..place + length].copy_from_slice(run.context("a run lies outside its piece")?);
                }
                place += length;
            }
        }
        Ok(whole)
    }
}

/// Knows the pieces of the last keyframe, and makes the next from them.
#[derive(Default)]
pub(super) struct Sharer {
    sources: Vec<Source>,
    /// The last keyframe of a record that is being continued, until it has been looked into.
    inherited: Option<Recipe>,
}

struct Source {
    piece: Arc<Piece>,
    bytes: usize,
    /// Where each chunk lies, by its hash.
    offsets: FxHashMap<u128, usize>,
}

impl Source {
    fn new(piece: Arc<Piece>) -> Self {
        Self { piece, bytes: 0, offsets: FxHashMap::default() }
    }
}

struct Chunk {
    hash: u128,
    offset: usize,
    length: usize,
}

fn chunks(bytes: &[u8]) -> impl Iterator<Item = Chunk> {
    let [least, mean, most] = CHUNK_BYTES;
    FastCDC::new(bytes, least, mean, most).map(|cut| Chunk {
        hash: xxh3_128(&bytes[cut.offset..][..cut.length]),
        offset: cut.offset,
        length: cut.length,
    })
}

impl Sharer {
    pub fn after(recipe: &Recipe) -> Self {
        Self { sources: Vec::new(), inherited: Some(recipe.clone()) }
    }

    /// `shuffled` is a keyframe that is packed, but not compressed.
    pub fn share(&mut self, shuffled: &[u8]) -> Recipe {
        if let Some(recipe) = self.inherited.take() {
            // One that cannot be put together is simply not used.
            self.sources = recipe.sources().unwrap_or_default();
        }
        let chunks: Vec<Chunk> = chunks(shuffled).collect();
        self.keep_useful(&chunks);

        let mut fresh = Vec::new();
        let mut offsets = FxHashMap::default();
        let mut runs: Vec<Run> = Vec::new();
        for chunk in &chunks {
            let (piece, offset) = self.find(chunk).unwrap_or_else(|| {
                offsets.insert(chunk.hash, fresh.len());
                fresh.extend_from_slice(&shuffled[chunk.offset..][..chunk.length]);
                (self.sources.len(), fresh.len() - chunk.length)
            });
            match runs.last_mut() {
                Some([last, start, length]) if *last == piece && *start + *length == offset => *length += chunk.length,
                _ => runs.push([piece, offset, chunk.length]),
            }
        }
        if !fresh.is_empty() {
            self.sources.push(Source { piece: Piece::new(packing::pack_bytes(&fresh)), bytes: fresh.len(), offsets });
        }
        let pieces = self.sources.iter().map(|source| source.piece.clone()).collect();
        Recipe { pieces, runs: packing::pack(&packing::encode(&runs)) }
    }

    fn find(&self, chunk: &Chunk) -> Option<(usize, usize)> {
        self.sources.iter().enumerate().find_map(|(index, source)| Some((index, *source.offsets.get(&chunk.hash)?)))
    }

    /// When there would be too many, the smaller half are dropped, and what they held goes into the new piece.
    fn keep_useful(&mut self, chunks: &[Chunk]) {
        let mut used_bytes = vec![0; self.sources.len()];
        for chunk in chunks {
            if let Some((index, _)) = self.find(chunk) {
                used_bytes[index] += chunk.length;
            }
        }
        let sources = std::mem::take(&mut self.sources).into_iter().zip(used_bytes);
        let mut useful: Vec<_> = sources.filter(|(source, used)| *used > source.bytes / LEAST_USE).collect();
        useful.sort_by_key(|&(_, used)| Reverse(used));
        if useful.len() >= limits::PIECES {
            useful.truncate(limits::PIECES / 2);
        }
        self.sources = useful.into_iter().map(|(source, _)| source).collect();
    }
}
