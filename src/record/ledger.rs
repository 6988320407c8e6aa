//! What a record has used of its limits, kept as it grows, so that nothing is written that could not be read.
//!
//! What only decorates a record has a share of each limit: half of it at once, and the rest bit by bit over the longest
//! battle, so that a flood is thinned and later moments still get in. What play depends on may use the rest, up to
//! a mark that leaves room for one more step and the closing block. There the record is full.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use super::block::HEAD_BYTES;
use super::entry::Entry;
use super::limits::{self, Bulk, Limits, Usage};
use super::pieces::Chain;
use super::report::KeptLine;
use super::stored::{Packed, Stored, StoredSetup};
use super::{Input, Record, StoredKeyframe, packing};
use crate::battle::Battle;
use crate::sim::Tick;

/// At worst an item has a block to itself: a head, the byte that names its packing, and the head of a list.
const ITEM_OVERHEAD_BYTES: usize = HEAD_BYTES + 4;
/// A keyframe's label without its anchor and its pieces, and its line in the closing block's index.
const LABEL_BYTES: usize = 96;
/// A piece's id in a label.
const ID_BYTES: usize = 9;

/// What a battle plays the same without.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Decoration {
    /// Those that playback can compute.
    Keyframes,
    Camera,
    Chat,
    /// What was logged on the way to an anchor.
    Lines,
    /// Each kind has its own share, so that a flood of objectives crowds out no other event.
    Highlights(String),
}

impl Decoration {
    fn of(entry: &Entry) -> Option<Self> {
        match entry {
            Entry::Keyframe(stored) if stored.anchor.is_none() => Some(Self::Keyframes),
            Entry::Camera(_) => Some(Self::Camera),
            Entry::Chat(_) => Some(Self::Chat),
            Entry::Highlight(highlight) => Some(Self::Highlights(highlight.kind.clone())),
            _ => None,
        }
    }

    /// It may have one part in so many. That of lines also keeps any one anchor's within the limits on a block.
    fn parts(&self) -> usize {
        match self {
            Self::Keyframes => 4,
            Self::Camera => 8,
            Self::Chat | Self::Lines => 32,
            Self::Highlights(_) => 64,
        }
    }

    fn warning(&self) -> String {
        match self {
            Self::Keyframes => "the record's keyframes are large, so it keeps fewer; seeking in it will be slow".into(),
            Self::Camera => "the record is long, so it keeps less of where the camera went".into(),
            Self::Chat => "there has been much chat, so the record keeps only some of it".into(),
            Self::Lines => "the record leaves out some of what was logged as scripts started or stopped".into(),
            Self::Highlights(kind) => format!("there are so many `{kind}` events that the timeline keeps only some"),
        }
    }
}

pub(super) struct Ledger {
    limits: Limits,
    used: Usage,
    shares: BTreeMap<Decoration, Share>,
    setups: Bulk,
    /// The Setups, the art and the pieces that have been counted.
    known: HashSet<u64>,
    /// Keyframes whose size in the file is not known until they are packed, each with its size before that.
    unpacked: VecDeque<(Stored, usize, Option<Decoration>)>,
    /// That of the last keyframe in pieces.
    chain: Arc<Mutex<Chain>>,
    /// A keyframe has been too large to keep.
    has_skipped: bool,
    warnings: Vec<String>,
}

#[derive(Default)]
struct Share {
    used: Usage,
    is_thinned: bool,
}

impl Ledger {
    pub fn new(limits: Limits) -> Self {
        let (used, shares, setups, known, unpacked, chain, warnings) = Default::default();
        Self { limits, used, shares, setups, known, unpacked, chain, has_skipped: false, warnings }
    }

    /// What `keep` accepts of `record`, with its decorations thinned to their shares, and a ledger to go on with.
    pub fn thin(record: &Record, mut keep: impl FnMut(&Entry) -> bool) -> (Record, Self) {
        let mut ledger = Self::new(record.limits);
        let thinned = record.filtered(|entry| keep(entry) && ledger.admit(entry));
        let last = thinned.keyframes.iter().rfind(|keyframe| keyframe.anchor.is_none());
        if let Some(Packed::Shared(chain)) = last.and_then(|last| last.state.as_ref()).map(Stored::packed) {
            ledger.chain = Arc::new(Mutex::new(chain.clone()));
        }
        (thinned, ledger)
    }

    /// The battle's regular keyframe, if there is room for it. It has yet to be admitted.
    pub fn take_keyframe(&mut self, battle: &mut Battle, setup: &Arc<StoredSetup>) -> Option<StoredKeyframe> {
        self.settle();
        if !self.has_room_for(&Decoration::Keyframes, battle.tick()) {
            return None;
        }
        let taken = StoredKeyframe::take_within(battle, setup, &self.limits, Some(&self.chain));
        if let Err(error) = &taken
            && !std::mem::replace(&mut self.has_skipped, true)
        {
            self.warnings
                .push(format!("{error}, as its scripts keep so much; it is left out, and seeking will be slow"));
        }
        taken.ok()
    }

    /// Counts `entry`, unless it is a decoration past its share.
    pub fn admit(&mut self, entry: &Entry) -> bool {
        let decoration = Decoration::of(entry);
        if decoration.as_ref().is_some_and(|decoration| !self.has_room_for(decoration, entry.tick())) {
            return false;
        }
        let item = match entry {
            Entry::Keyframe(stored) | Entry::Input(Input::Anchor(stored)) => {
                self.add_keyframe(stored, decoration);
                return true;
            }
            Entry::Input(Input::Order(order)) => packing::encode(order),
            Entry::Hash(world_hash) => packing::encode(world_hash),
            Entry::Mark(mark) => packing::encode(mark),
            Entry::Chat(chat) => packing::encode(chat),
            Entry::Camera(sample) => packing::encode(sample),
            Entry::Highlight(highlight) => packing::encode(highlight),
        };
        self.add(journal(1, item.len()), decoration);
        true
    }

    /// The first time that it has none, it notes a warning.
    fn has_room_for(&mut self, decoration: &Decoration, tick: Tick) -> bool {
        let whole = self.limits.whole;
        let is_open = self.check_open().is_ok();
        let allowed = |limit: usize| {
            let half = (limit / decoration.parts() / 2) as u64;
            half + half * u64::from(tick) / u64::from(limits::BATTLE_TICKS)
        };
        let share = self.shares.entry(decoration.clone()).or_default();
        let has_room = (share.used.entries as u64) < allowed(whole.entries)
            && (share.used.journal_bytes as u64) < allowed(whole.journal_bytes)
            && (share.used.file_bytes as u64) < allowed(whole.file_bytes);
        if !has_room && !std::mem::replace(&mut share.is_thinned, true) {
            self.warnings.push(decoration.warning());
        }
        has_room && is_open
    }

    /// The lines for an anchor at `tick` that there is room for. It always has its errors.
    pub fn thin_lines(&mut self, mut lines: Vec<KeptLine>, tick: Tick) -> Vec<KeptLine> {
        lines.retain(|line| {
            let is_kept = line.is_essential() || self.has_room_for(&Decoration::Lines, tick);
            if is_kept {
                // The whole is charged when the anchor is admitted.
                self.shares.entry(Decoration::Lines).or_default().used += journal(1, packing::encode(line).len());
            }
            is_kept
        });
        lines
    }

    fn add_keyframe(&mut self, stored: &StoredKeyframe, decoration: Option<Decoration>) {
        let setup = &stored.stored_setup;
        if self.known.insert(setup.id) {
            self.setups = self.setups + setup.bulk;
            self.add(journal(0, setup.bulk.bytes), None);
            for (hash, bytes) in setup.art() {
                if self.known.insert(hash) {
                    self.add(art(bytes), None);
                }
            }
        }
        let lines = stored.anchor.as_ref().map_or(0, |anchor| anchor.lines.len());
        self.add(journal(1 + lines, LABEL_BYTES + packing::encode(&stored.anchor).len()), decoration.clone());
        if let Some(state) = &stored.state {
            self.unpacked.push_back((state.clone(), state.unpacked_bytes(), decoration));
        }
        self.settle();
    }

    /// Counts the keyframes that have been packed. Should too many be waiting, it packs the oldest itself, so that
    /// a battle that outruns its recorder does not fill the memory.
    fn settle(&mut self) {
        while let Some((oldest, ..)) = self.unpacked.front() {
            let behind_it: usize = self.unpacked.iter().skip(1).map(|(_, bytes, _)| bytes).sum();
            if oldest.unpacked_bytes() > 0 && behind_it < self.limits.keyframe.bytes / 16 {
                return;
            }
            let Some((state, _, decoration)) = self.unpacked.pop_front() else { return };
            let mut usage = Usage::default();
            match state.packed() {
                Packed::Whole(bytes) => usage.file_bytes = bytes.len(),
                Packed::Shared(Chain(pieces)) => {
                    usage += journal(0, ID_BYTES * pieces.len());
                    for piece in pieces.iter().filter(|piece| self.known.insert(piece.id)) {
                        usage += Usage { entries: 1, journal_bytes: 0, file_bytes: HEAD_BYTES + piece.packed.len() };
                    }
                }
            }
            self.add(usage, decoration);
        }
    }

    fn add(&mut self, usage: Usage, decoration: Option<Decoration>) {
        self.used += usage;
        if let Some(decoration) = decoration {
            self.shares.entry(decoration).or_default().used += usage;
        }
    }

    /// Refuses to go on with a record that is full. Its file stops at half the limit, since it is held in memory too.
    pub fn check_open(&self) -> Result<()> {
        let (used, whole) = (self.used, self.limits.whole);
        let most_of = |limit: usize| limit - limit / 8;
        ensure!(used.entries < most_of(whole.entries), "the record is full, with {} entries", used.entries);
        let fits = used.journal_bytes < most_of(whole.journal_bytes) && used.file_bytes < whole.file_bytes / 2;
        ensure!(fits, "the record is full, at {}", super::size_text(used.file_bytes as u64));
        Ok(())
    }

    /// Refuses other players or sources than the record has room for.
    pub fn check_room_for(&self, setup: &StoredSetup) -> Result<()> {
        self.check_open()?;
        if self.known.contains(&setup.id) {
            return Ok(());
        }
        let mut used = self.used;
        used += journal(0, setup.bulk.bytes + self.limits.whole.journal_bytes / 8);
        for (_, bytes) in setup.art().filter(|(hash, _)| !self.known.contains(hash)) {
            used += art(bytes);
        }
        let fits = self.limits.check_setups(self.setups + setup.bulk).and_then(|()| self.limits.check_whole(used));
        fits.context("players or scripts have changed too often; go on from a clip of the last seconds")
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}

/// A file that is compressed already grows a little when it is packed.
fn art(bytes: &[u8]) -> Usage {
    journal(1, zstd::zstd_safe::compress_bound(bytes.len()))
}

/// Of what a reader unpacks on opening. Packing never makes it larger.
fn journal(entries: usize, bytes: usize) -> Usage {
    let bytes = bytes + ITEM_OVERHEAD_BYTES;
    Usage { entries, journal_bytes: bytes, file_bytes: bytes }
}
