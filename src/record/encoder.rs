//! Turns entries into blocks, in an order that leaves every prefix of the file a true record.

use std::collections::HashSet;

use anyhow::{Result, anyhow};
use bytes::{BufMut, Bytes};
use serde::Serialize;
use serde_bytes::ByteBuf;

use super::block::{self, Block, Kind};
use super::entry::{CameraSample, Entry};
use super::limits::{self, Limits, Usage};
use super::pieces::Chain;
use super::stored::{Label, Packed, Stored};
use super::summary::Closing;
use super::{Chat, Highlight, Input, Mark, Record, StampedOrder, StoredKeyframe, WorldHash, packing};
use crate::sim::Tick;

/// Keeps a block far below the limit on its values, even in a record without keyframes.
const BATCH_ENTRIES: usize = 1_000;
/// The same for the closing block.
const INDEX_ENTRIES: usize = 100_000;
/// A whole record is handed on in lots of about this size, so that it is never in memory twice.
const LOT_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    File,
    /// Bare and uncompressed, as a share code is checked and compressed whole.
    Share,
}

pub(super) struct Encoder {
    style: Style,
    out: Vec<u8>,
    taken_bytes: u64,
    serial: u32,
    /// The Setups, the art and the pieces that are in the file.
    written: HashSet<u64>,
    limits: Limits,
    /// As a reader will count it.
    used: Usage,
    /// Why a reader would refuse one of the blocks.
    fault: Option<String>,
    index: Vec<(Tick, u64)>,
    batch: Batch,
    /// Worth little and packed better in bulk, so these wait for a keyframe.
    camera: Vec<CameraSample>,
}

#[derive(Default)]
struct Batch {
    count: usize,
    orders: Vec<StampedOrder>,
    hashes: Vec<WorldHash>,
    marks: Vec<Mark>,
    chat: Vec<Chat>,
    highlights: Vec<Highlight>,
}

impl Encoder {
    /// Begins a file for `record`, without its entries.
    pub fn new(record: &Record, style: Style) -> Self {
        let mut encoder = Self {
            style,
            out: block::preamble(record.setup().simulation),
            taken_bytes: 0,
            serial: 0,
            written: HashSet::new(),
            limits: record.limits,
            used: Usage::default(),
            fault: None,
            index: Vec::new(),
            batch: Batch::default(),
            camera: Vec::new(),
        };
        let header = encoder.pack(&record.header);
        encoder.put(Kind::Header, record.start(), header);
        encoder
    }

    /// Pushes all of `record` so far, and calls `hand_on` whenever there are many bytes to take.
    pub fn push_all(&mut self, record: &Record, mut hand_on: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        for entry in record.entries() {
            self.push(entry);
            if self.out.len() >= LOT_BYTES {
                hand_on(self)?;
            }
        }
        Ok(())
    }

    /// The whole of `record`, unchecked, for when it is small.
    pub fn whole(record: &Record, style: Style) -> Self {
        let mut encoder = Self::new(record, style);
        for entry in record.entries() {
            encoder.push(entry);
        }
        encoder.close(record);
        encoder
    }

    /// Refuses what has been made so far, if a reader would.
    pub fn check(&self) -> Result<()> {
        if let Some(fault) = &self.fault {
            return Err(anyhow!("{fault}"));
        }
        self.limits.check_whole(Usage { file_bytes: self.offset() as usize, ..self.used })
    }

    pub fn push(&mut self, entry: Entry) {
        match entry {
            Entry::Keyframe(stored) => self.put_keyframe(&stored, false),
            Entry::Input(Input::Anchor(stored)) => self.put_keyframe(&stored, true),
            Entry::Input(Input::Order(order)) => self.batch.orders.push(order),
            Entry::Hash(world_hash) => self.batch.hashes.push(world_hash),
            Entry::Mark(mark) => self.batch.marks.push(mark),
            Entry::Chat(chat) => self.batch.chat.push(chat),
            Entry::Camera(sample) => self.camera.push(sample),
            Entry::Highlight(highlight) => self.batch.highlights.push(highlight),
        }
        self.used.entries += 1;
        self.batch.count += 1;
        if self.batch.count >= BATCH_ENTRIES {
            self.end_stretch();
        }
    }

    /// Makes blocks of the entries that are waiting.
    pub fn end_batch(&mut self) {
        let batch = std::mem::take(&mut self.batch);
        // Orders go first: a hash tells a reader that every order before its tick has been written.
        self.put_list(Kind::Orders, &batch.orders, |order| order.tick);
        self.put_list(Kind::Hashes, &batch.hashes, |world_hash| world_hash.tick);
        self.put_list(Kind::Marks, &batch.marks, |mark| mark.tick);
        self.put_list(Kind::Chat, &batch.chat, |chat| chat.tick);
        self.put_list(Kind::Events, &batch.highlights, |highlight| highlight.tick);
    }

    /// Ends the file. All of `record`'s entries must have been pushed.
    pub fn close(&mut self, record: &Record) {
        self.end_stretch();
        let offset = self.offset();
        let closing = Closing {
            summary: record.summary(),
            hash: record.final_hash,
            picture: ByteBuf::from(&record.picture[..]),
            standpoint: record.standpoint.clone().filter(|_| self.style == Style::File),
            index: self.index.iter().copied().step_by(1 + self.index.len() / INDEX_ENTRIES).collect(),
        };
        let closing = self.pack(&closing);
        self.put(Kind::Closing, record.end, closing);
        if self.style == Style::File {
            self.put(Kind::Tail, record.end, Bytes::copy_from_slice(&offset.to_le_bytes()));
        }
    }

    /// The bytes made since the last call.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        self.taken_bytes = self.offset();
        std::mem::take(&mut self.out)
    }

    fn end_stretch(&mut self) {
        self.end_batch();
        let camera = std::mem::take(&mut self.camera);
        self.put_list(Kind::Camera, &camera, |sample| sample.tick);
    }

    fn put_keyframe(&mut self, stored: &StoredKeyframe, among_orders: bool) {
        self.end_stretch();
        let stored_setup = &stored.stored_setup;
        if self.written.insert(stored_setup.id) {
            self.used.journal_bytes += stored_setup.bulk.bytes;
            for (hash, bytes) in stored_setup.art() {
                if self.style == Style::File && self.written.insert(hash) {
                    self.used += Usage { entries: 1, journal_bytes: bytes.len(), file_bytes: 0 };
                    self.put(Kind::Art, stored.tick, packing::pack_bytes(bytes));
                }
            }
            // Left as text in a share code, where the dictionary will know it.
            let payload = self.pack_whole(&stored_setup.bytes, packing::plain);
            self.put(Kind::Setup, stored.tick, payload);
        }
        let pieces = self.put_pieces(stored);
        let state = match &stored.state {
            Some(state) if pieces.is_empty() => self.pack_whole(state, packing::shuffle),
            _ => Bytes::new(),
        };
        self.used.entries += stored.anchor.as_ref().map_or(0, |anchor| anchor.lines.len());
        let anchor = stored.anchor.clone();
        let label = self.pack(&Label { hash: stored.hash, setup: stored_setup.id, anchor, among_orders, pieces });
        let mut payload = Vec::with_capacity(4 + label.len() + state.len());
        payload.put_u32_le(label.len() as u32);
        payload.put(label);
        payload.put(state);
        if self.style == Style::File {
            self.index.push((stored.tick, self.offset()));
        }
        self.put(if stored.anchor.is_some() { Kind::Anchor } else { Kind::Keyframe }, stored.tick, payload.into());
    }

    /// Writes those of its pieces that are new, and returns the ids of all. There are none if it is to go whole, as
    /// an anchor must, even one that was in pieces until a reader picked up from it after damage.
    fn put_pieces(&mut self, stored: &StoredKeyframe) -> Vec<u64> {
        if self.style == Style::Share || stored.anchor.is_some() {
            return Vec::new();
        }
        let Some(Packed::Shared(Chain(pieces))) = stored.state.as_ref().map(Stored::packed) else { return Vec::new() };
        for piece in pieces {
            if self.written.insert(piece.id) {
                self.used.entries += 1;
                self.put(Kind::Piece, stored.tick, piece.packed.clone());
            }
        }
        pieces.iter().map(|piece| piece.id).collect()
    }

    fn pack_whole(&self, stored: &Stored, for_sharing: fn(&[u8]) -> Bytes) -> Bytes {
        if self.style == Style::Share
            && let Ok(raw) = stored.raw()
        {
            return for_sharing(&raw);
        }
        match stored.packed() {
            // What came in a share code is not compressed yet.
            Packed::Whole(packed) => packing::compress(packed.clone()),
            // Pieces that do not unpack give a state that does not match its hash.
            Packed::Shared(_) => packing::pack(&stored.raw().unwrap_or_default()),
        }
    }

    fn put_list<T: Serialize>(&mut self, kind: Kind, list: &[T], tick: fn(&T) -> Tick) {
        let Some(last) = list.last() else { return };
        let raw = packing::encode(list);
        if raw.len() > limits::LIST_BYTES && list.len() > 1 {
            let (first, second) = list.split_at(list.len() / 2);
            self.put_list(kind, first, tick);
            self.put_list(kind, second, tick);
        } else {
            let payload = self.pack_within(&raw, limits::LIST_BYTES);
            self.put(kind, tick(last), payload);
        }
    }

    fn put(&mut self, kind: Kind, tick: Tick, payload: Bytes) {
        let block = Block { kind, serial: self.serial, tick, payload };
        match self.style {
            Style::File => block.write(&mut self.out),
            Style::Share => block.write_bare(&mut self.out),
        }
        self.serial += u32::from(kind.is_essential());
    }

    fn pack(&mut self, value: &impl Serialize) -> Bytes {
        self.pack_within(&packing::encode(value), limits::BLOCK_BYTES)
    }

    fn pack_within(&mut self, raw: &[u8], limit_bytes: usize) -> Bytes {
        self.used.journal_bytes += raw.len();
        let fits =
            limits::check("a block", raw.len() as u64, limit_bytes).and_then(|()| packing::measure("a block", raw));
        if let Err(error) = fits {
            self.fault.get_or_insert(error.to_string());
        }
        match self.style {
            Style::File => packing::pack(raw),
            Style::Share => packing::shuffle(raw),
        }
    }

    fn offset(&self) -> u64 {
        self.taken_bytes + self.out.len() as u64
    }
}
