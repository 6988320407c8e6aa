//! Reads a record, recovering all that damage has left true.
//!
//! Accidents fail a checksum and are worked round. A block that passes its checksum and still makes no sense was
//! made that way, and the file is refused.

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use bytes::{Buf, Bytes};
use serde::de::DeserializeOwned;

use super::block::{self, Block, Kind, PREAMBLE_BYTES, Stretch};
use super::entry::Entry;
use super::limits::{Bulk, Limits, Usage};
use super::pieces::{Chain, Piece};
use super::stored::{Label, Packed, Stored, StoredSetup};
use super::summary::Closing;
use super::{Anchor, Chat, Flaw, Input, Mark, Record, StoredKeyframe, limits, packing};
use crate::battle;
use crate::content::{Setup, art};
use crate::files;
use crate::sim::limits::TEXT_BYTES;
use crate::sim::time::clock;
use crate::sim::{Simulation, Tick};

impl Record {
    /// Opens a file. See `flaws` for what to warn of.
    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let metadata = fs::metadata(path)?;
            ensure!(metadata.is_file(), "not a plain file; give a .replay file");
            limits::check("the file", metadata.len(), limits::FILE_BYTES)?;
            let mut file = fs::File::open(path)?;
            // A foreign file may be huge: see what it is before reading it all.
            let mut bytes = Vec::new();
            (&file).take(PREAMBLE_BYTES as u64).read_to_end(&mut bytes)?;
            block::read_preamble(&bytes)?;
            file.read_to_end(&mut bytes)?;
            let mut record = Self::from_bytes(bytes.into())?;
            if let Some(cut) = record.file_flaws.iter_mut().find(|flaw| matches!(flaw, Flaw::Cut { .. })) {
                record.date_ms = jiff::Timestamp::try_from(metadata.modified()?)?.as_millisecond();
                if files::is_busy(path) {
                    *cut = Flaw::BeingWritten { end: record.end };
                }
            }
            Ok(record)
        };
        read().with_context(|| path.display().to_string())
    }

    pub fn from_bytes(file: Bytes) -> Result<Self> {
        Self::from_bytes_within(file, Limits::default())
    }

    pub(super) fn from_bytes_within(file: Bytes, limits: Limits) -> Result<Self> {
        let mut reader = Reader::new(&file, limits)?;
        for (place, stretch) in block::scan(&file, PREAMBLE_BYTES) {
            let offset = place.start;
            reader.read(place, stretch).with_context(|| format!("the block at byte {offset} is refused"))?;
        }
        reader.finish()
    }

    /// Reads the blocks of a share code.
    pub(super) fn from_bare(mut bytes: Bytes) -> Result<Self> {
        let mut reader = Reader::new(&bytes, Limits::default())?;
        bytes.advance(PREAMBLE_BYTES);
        while !bytes.is_empty() {
            reader.read_block(Block::read_bare(&mut bytes, reader.serial).context("a block is incomplete")?)?;
        }
        reader.has_tail = reader.closing_offset.is_some();
        reader.finish()
    }
}

#[derive(Default)]
struct Reader {
    /// As the preamble has it.
    simulation: Simulation,
    record: Record,
    stored_setups: HashMap<u64, Arc<StoredSetup>>,
    pieces: HashMap<u64, Arc<Piece>>,
    art: HashMap<u64, Arc<[u8]>>,
    offset: usize,
    /// What the next block's should be.
    serial: u32,
    /// Set while waiting for a keyframe to pick up from.
    lost_from: Option<Tick>,
    damage: Option<Damage>,
    closing_offset: Option<usize>,
    has_tail: bool,
    used: Usage,
    setups: Bulk,
}

struct Damage {
    first_offset: usize,
    end_offset: usize,
    places: usize,
}

impl Reader {
    fn new(file: &[u8], limits: Limits) -> Result<Self> {
        let record = Record { limits, ..Record::default() };
        let mut reader = Self { simulation: block::read_preamble(file)?, record, ..Self::default() };
        reader.count(Usage { file_bytes: file.len(), ..Usage::default() })?;
        Ok(reader)
    }

    fn read(&mut self, place: Range<usize>, stretch: Stretch) -> Result<()> {
        self.offset = place.start;
        let name = match stretch {
            Stretch::Block(block) if !self.has_tail => {
                let kind = block.kind;
                self.read_block(block)?;
                kind.into()
            }
            Stretch::Cut if !self.has_tail => "unreadable",
            _ => {
                self.note_damage(place.clone());
                "unreadable"
            }
        };
        let sizes = &mut self.record.bytes_by_kind;
        match sizes.iter_mut().find(|(kind, _)| *kind == name) {
            Some((_, bytes)) => *bytes += place.len() as u64,
            None => sizes.push((name, place.len() as u64)),
        }
        Ok(())
    }

    fn note_damage(&mut self, place: Range<usize>) {
        let damage = self.damage.get_or_insert(Damage { first_offset: place.start, end_offset: 0, places: 0 });
        damage.places += usize::from(damage.end_offset != place.start);
        damage.end_offset = place.end;
    }

    fn read_block(&mut self, block: Block) -> Result<()> {
        ensure!(block.serial >= self.serial, "it is out of order");
        check_tick(block.tick)?;
        if block.serial > self.serial {
            self.lose_track();
        }
        self.serial = block.serial.saturating_add(block.kind.is_essential().into());
        match block.kind {
            Kind::Header => self.read_header(&block),
            Kind::Setup => self.read_setup(block),
            Kind::Anchor | Kind::Keyframe => self.read_keyframe(block),
            Kind::Orders => self.read_list(&block, |order| Entry::Input(Input::Order(order))),
            Kind::Hashes => self.read_list(&block, Entry::Hash),
            Kind::Marks => self.read_list(&block, Entry::Mark),
            Kind::Chat => self.read_list(&block, Entry::Chat),
            Kind::Camera => self.read_list(&block, Entry::Camera),
            Kind::Events => self.read_list(&block, Entry::Highlight),
            Kind::Closing => self.read_closing(&block),
            Kind::Tail => self.read_tail(block),
            Kind::Piece => self.read_piece(block),
            Kind::Art => self.read_art(&block),
            Kind::Unknown => Ok(()),
        }
    }

    fn lose_track(&mut self) {
        self.lost_from.get_or_insert(self.record.end);
    }

    fn read_header(&mut self, block: &Block) -> Result<()> {
        self.record.header = self.decode(&block.payload)?;
        self.record.date_ms = self.record.header.date_ms;
        self.record.end = self.record.end.max(block.tick);
        Ok(())
    }

    fn read_setup(&mut self, block: Block) -> Result<()> {
        let raw = self.unpack(&block.payload, limits::BLOCK_BYTES)?;
        let bulk = packing::measure("its Setup", &raw)?;
        self.setups = self.setups + bulk;
        self.record.limits.check_setups(self.setups)?;
        let mut setup: Setup = packing::decode(&raw)?;
        setup.validate()?;
        art::fill(Arc::make_mut(&mut setup.art), |hash| self.art.get(&hash).cloned());
        ensure!(setup.simulation == self.simulation, "its Setup is of another simulation than the record");
        let id = battle::hash(&raw);
        let bytes = Stored::from_packed(Packed::Whole(block.payload));
        self.stored_setups.insert(id, Arc::new(StoredSetup { id, setup: Arc::new(setup), bulk, bytes }));
        Ok(())
    }

    fn read_art(&mut self, block: &Block) -> Result<()> {
        let bytes = packing::expand(&block.payload, art::FILE_BYTES)?;
        self.count(Usage { entries: 1, journal_bytes: bytes.len(), file_bytes: 0 })?;
        let file = art::file(bytes.into());
        self.art.extend(file.bytes.map(|bytes| (file.hash, bytes)));
        Ok(())
    }

    fn read_piece(&mut self, block: Block) -> Result<()> {
        let piece = Piece::new(block.payload);
        self.pieces.insert(piece.id, piece);
        self.count_entries(1)
    }

    fn read_keyframe(&mut self, Block { kind, tick, mut payload, .. }: Block) -> Result<()> {
        let label_length = payload.try_get_u32_le()? as usize;
        ensure!(label_length <= payload.len(), "its label is incomplete");
        let label: Label = self.decode(&payload.split_to(label_length))?;
        ensure!(label.anchor.is_some() == (kind == Kind::Anchor), "its label is of the wrong kind");
        self.count_entries(1 + label.anchor.as_ref().map_or(0, |anchor| anchor.lines.len()))?;
        let Some(stored_setup) = self.stored_setups.get(&label.setup).cloned() else {
            self.lose_track();
            return Ok(());
        };
        limits::check_count("a keyframe", label.pieces.len(), limits::PIECES, "pieces")?;
        ensure!(label.pieces.is_empty() || kind == Kind::Keyframe, "an anchor cannot be in pieces");
        // One that has lost a piece to damage is as good as lost itself, and is computed from the one before.
        let Some(pieces): Option<Vec<_>> = label.pieces.iter().map(|id| self.pieces.get(id).cloned()).collect() else {
            return Ok(());
        };
        let state = match pieces.is_empty() {
            true => (!payload.is_empty()).then_some(Packed::Whole(payload)),
            false => Some(Packed::Shared(Chain(pieces))),
        };
        let state = state.map(Stored::from_packed);
        let stored = StoredKeyframe { tick, hash: label.hash, anchor: label.anchor, stored_setup, state };
        if label.among_orders {
            return self.accept(Entry::among_orders(stored));
        }
        let is_first = self.record.keyframes.is_empty();
        ensure!(is_first || tick > self.record.end, "it is out of order");
        ensure!(stored.lost_from().is_none_or(|from| from < tick), "it ends a gap that has not begun");
        let stored = match self.lost_from.take() {
            Some(from) => {
                let lost_from = Some(from).filter(|&from| from < tick);
                stored.anchored(Anchor { reason: "picks up after damage".into(), lines: Vec::new(), lost_from })
            }
            None => stored,
        };
        ensure!(!is_first || stored.anchor.is_some(), "a record must start with an anchor");
        self.accept(Entry::Keyframe(stored))
    }

    fn read_list<T: DeserializeOwned>(&mut self, block: &Block, wrap: fn(T) -> Entry) -> Result<()> {
        let list: Vec<T> = packing::decode(&self.unpack(&block.payload, limits::LIST_BYTES)?)?;
        self.count_entries(list.len())?;
        list.into_iter().try_for_each(|item| self.accept(wrap(item)))
    }

    fn count_entries(&mut self, entries: usize) -> Result<()> {
        self.count(Usage { entries, ..Usage::default() })
    }

    fn count(&mut self, more: Usage) -> Result<()> {
        self.used += more;
        self.record.limits.check_whole(self.used)
    }

    fn accept(&mut self, entry: Entry) -> Result<()> {
        check_tick(entry.tick())?;
        if let Entry::Mark(Mark { text, .. }) | Entry::Chat(Chat { text, .. }) = &entry {
            limits::check_count("a mark or a line of chat", text.len(), TEXT_BYTES, "bytes")?;
        }
        let earliest = match entry {
            Entry::Hash(_) | Entry::Input(_) if self.lost_from.is_some() => return Ok(()),
            Entry::Hash(_) => self.record.hashes.last().map_or(0, |last| last.tick + 1),
            Entry::Input(_) | Entry::Keyframe(_) => self.record.end,
            _ => 0,
        };
        ensure!(entry.tick() >= earliest, "it is out of order");
        match entry {
            // Sorted once at the end, so that marks in any order take no longer.
            Entry::Mark(mark) => self.record.marks.push(mark),
            entry => self.record.push(entry),
        }
        Ok(())
    }

    fn read_closing(&mut self, block: &Block) -> Result<()> {
        let closing: Closing = self.decode(&block.payload)?;
        limits::check("its picture", closing.picture.len() as u64, limits::PICTURE_BYTES)?;
        self.closing_offset = Some(self.offset);
        let record = &mut self.record;
        record.date_ms = closing.summary.date_ms;
        record.is_compact = closing.summary.compact;
        record.picture = closing.picture.into_vec().into();
        record.standpoint = closing.standpoint;
        if self.lost_from.is_none() {
            ensure!(block.tick >= record.end, "it is out of order");
            record.end = block.tick;
            record.outcome = closing.summary.outcome;
            record.final_hash = closing.hash;
        }
        Ok(())
    }

    fn read_tail(&mut self, mut block: Block) -> Result<()> {
        self.has_tail = true;
        let stated_offset = block.payload.try_get_u64_le()?;
        // Whole blocks that went missing fail no checksum, but they move the closing block.
        if self.damage.is_none() && self.closing_offset.map(|offset| offset as u64) != Some(stated_offset) {
            self.note_damage(self.offset..self.offset);
        }
        Ok(())
    }

    fn unpack(&mut self, packed: &[u8], limit: usize) -> Result<Vec<u8>> {
        let raw = packing::unpack(packed, limit)?;
        self.count(Usage { journal_bytes: raw.len(), ..Usage::default() })?;
        Ok(raw)
    }

    fn decode<T: DeserializeOwned>(&mut self, packed: &[u8]) -> Result<T> {
        packing::decode(&self.unpack(packed, limits::BLOCK_BYTES)?)
    }

    fn finish(self) -> Result<Record> {
        let Self { mut record, damage, .. } = self;
        if record.keyframes.is_empty() {
            return Err(match damage {
                Some(_) => anyhow!("the record is too damaged to play: its Setup or its keyframes are lost"),
                None => anyhow!("the record is cut off before its battle begins"),
            });
        }
        let end = record.end;
        let damaged = damage.map(|Damage { first_offset, places, .. }| Flaw::Damaged { first_offset, places });
        let lost = self.lost_from.map(|from| Flaw::Lost { from, to: None });
        let cut = (!self.has_tail).then_some(Flaw::Cut { end });
        record.file_flaws = [damaged, lost, cut].into_iter().flatten().collect();
        // Of marks on one tick, the last written stands.
        record.marks.reverse();
        record.marks.sort_by_key(|mark| mark.tick);
        record.marks.dedup_by_key(|mark| mark.tick);
        for mark in &mut record.marks {
            mark.tick = mark.tick.min(end);
        }
        Ok(record)
    }
}

fn check_tick(tick: Tick) -> Result<()> {
    ensure!(
        tick <= limits::BATTLE_TICKS,
        "tick {tick} is past the limit on a battle's length, {}",
        clock(limits::BATTLE_TICKS)
    );
    Ok(())
}
