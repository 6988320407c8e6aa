//! Turns entries into blocks, in an order that leaves every prefix of the file a true record.

use std::collections::HashSet;

use bytes::{BufMut, Bytes};
use serde::Serialize;
use serde_bytes::ByteBuf;

use super::block::{self, Block, Kind};
use super::entry::{CameraSample, Entry};
use super::stored::{Label, Stored};
use super::summary::Closing;
use super::{Chat, Highlight, Input, Mark, Record, StampedOrder, StoredKeyframe, WorldHash, packing};
use crate::sim::Tick;

/// Keeps a block far below the limit on its size, even in a record without keyframes.
const BATCH_ENTRIES: usize = 1_000;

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
    stored_setups: HashSet<u64>,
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
    /// Begins a file with all of `record` so far.
    pub fn begin(record: &Record, style: Style) -> Self {
        let mut encoder = Self {
            style,
            out: block::preamble(record.setup().simulation),
            taken_bytes: 0,
            serial: 0,
            stored_setups: HashSet::new(),
            index: Vec::new(),
            batch: Batch::default(),
            camera: Vec::new(),
        };
        encoder.put(Kind::Header, record.start(), encoder.pack(&record.header));
        record.entries().into_iter().for_each(|entry| encoder.push(entry));
        encoder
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
            index: std::mem::take(&mut self.index),
            standpoint: record.standpoint.clone().filter(|_| self.style == Style::File),
        };
        self.put(Kind::Closing, record.end, self.pack(&closing));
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
        if self.stored_setups.insert(stored_setup.id) {
            // Left as text in a share code, where the dictionary will know it.
            self.put(Kind::Setup, stored.tick, self.repack(&stored_setup.bytes, packing::plain));
        }
        let label = self.pack(&Label {
            hash: stored.hash,
            setup: stored_setup.id,
            anchor: stored.anchor.clone(),
            among_orders,
        });
        let mut payload = Vec::new();
        payload.put_u32_le(label.len() as u32);
        payload.put(label);
        payload.put(stored.state.as_ref().map(|state| self.repack(state, packing::shuffle)).unwrap_or_default());
        if self.style == Style::File {
            self.index.push((stored.tick, self.offset()));
        }
        self.put(if stored.anchor.is_some() { Kind::Anchor } else { Kind::Keyframe }, stored.tick, payload.into());
    }

    fn put_list<T: Serialize>(&mut self, kind: Kind, list: &[T], tick: fn(&T) -> Tick) {
        if let Some(last) = list.last() {
            self.put(kind, tick(last), self.pack(list));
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

    fn pack<T: Serialize + ?Sized>(&self, value: &T) -> Bytes {
        match self.style {
            Style::File => packing::pack(&packing::encode(value)),
            Style::Share => packing::shuffle(&packing::encode(value)),
        }
    }

    fn repack(&self, stored: &Stored, for_sharing: fn(&[u8]) -> Bytes) -> Bytes {
        let raw = (self.style == Style::Share).then(|| stored.raw().ok()).flatten();
        raw.map_or_else(|| stored.packed(), |raw| for_sharing(&raw))
    }

    fn offset(&self) -> u64 {
        self.taken_bytes + self.out.len() as u64
    }
}
