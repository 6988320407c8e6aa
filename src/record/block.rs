//! The container: a preamble, then checksummed blocks that can be found again after damage.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use bytes::{Buf, BufMut, Bytes};
use xxhash_rust::xxh3::xxh3_64;

use crate::files;
use crate::sim::{Simulation, Tick};

pub const FORMAT_VERSION: u32 = 2;
/// A file that is cut short within the magic counts too.
pub const FILE_KIND: files::Kind =
    files::Kind { name: "a record", begins: |start| start.starts_with(&MAGIC) || MAGIC.starts_with(start) };
pub(super) const MAGIC: [u8; 8] = *b"\x89Redoubt";
pub(super) const PREAMBLE_BYTES: usize = 20;
pub(super) const HEAD_BYTES: usize = 25;
const SYNC: [u8; 4] = *b"\xf5RB\x9c";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub(super) enum Kind {
    /// From a later release; skipped.
    Unknown = 0,
    Header,
    Setup,
    Anchor,
    Keyframe,
    Orders,
    Hashes,
    Marks,
    Chat,
    Camera,
    Events,
    Closing,
    Tail,
    Piece,
    Art,
}

impl Kind {
    /// Whether playback cannot get past a lost block of this kind.
    pub fn is_essential(self) -> bool {
        matches!(self, Self::Anchor | Self::Orders)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub kind: Kind,
    /// How many essential blocks come before this one, which tells a reader whether damage took any.
    pub serial: u32,
    pub tick: Tick,
    pub payload: Bytes,
}

impl Block {
    pub fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.put_slice(&SYNC);
        out.put_u8(self.kind as u8);
        for field in [self.serial, self.tick, self.payload.len() as u32, checksum(&self.payload)] {
            out.put_u32_le(field);
        }
        out.put_u32_le(checksum(&out[start..]));
        out.put_slice(&self.payload);
    }

    /// Without the sync marker, serial and checksums, for a share code, which is checked whole.
    pub fn write_bare(&self, out: &mut Vec<u8>) {
        out.put_u8(self.kind as u8);
        out.put_u32_le(self.tick);
        out.put_u32_le(self.payload.len() as u32);
        out.put_slice(&self.payload);
    }

    pub fn read_bare(bytes: &mut Bytes, serial: u32) -> Option<Self> {
        let kind = Kind::from_repr(bytes.try_get_u8().ok()?).unwrap_or(Kind::Unknown);
        let tick = bytes.try_get_u32_le().ok()?;
        let length = bytes.try_get_u32_le().ok()? as usize;
        (length <= bytes.len()).then(|| Self { kind, serial, tick, payload: bytes.split_to(length) })
    }
}

pub(super) fn checksum(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

/// The part of `bytes` before its closing checksum, if that matches.
pub(super) fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (body, sum) = bytes.split_last_chunk()?;
    (checksum(body) == u32::from_le_bytes(*sum)).then_some(body)
}

pub(super) fn preamble(simulation: Simulation) -> Vec<u8> {
    let mut out = MAGIC.to_vec();
    out.put_u32_le(FORMAT_VERSION);
    out.put_u32_le(simulation.0);
    out.put_u32_le(checksum(&out));
    out
}

/// The simulation version of the record that `file` begins. The versions have a checksum of their own, so that
/// damage is never blamed on one.
pub(super) fn read_preamble(file: &[u8]) -> Result<Simulation> {
    ensure!(!file.is_empty(), "the file is empty, so there is no battle in it");
    ensure!(
        (FILE_KIND.begins)(file),
        "not a Redoubt record; give a .replay file (a share code goes through `redoubt import`)"
    );
    let Some(preamble) = file.get(..PREAMBLE_BYTES) else { bail!("the record is cut off before its battle begins") };
    let Some(body) = checked(preamble) else { bail!("the start of the record is damaged; get another copy") };
    let mut fields = &body[MAGIC.len()..];
    let format = fields.get_u32_le();
    let simulation = Simulation(fields.get_u32_le());
    ensure!(
        format <= FORMAT_VERSION && simulation <= Simulation::NEWEST,
        "recorded by a newer Redoubt (format {format}, simulation {simulation}; this one has {FORMAT_VERSION} and \
         {}); update the game to play it",
        Simulation::NEWEST
    );
    Ok(simulation)
}

/// What a stretch of the file turned out to be.
pub(super) enum Stretch {
    Block(Block),
    Damaged,
    /// The file ends inside a block.
    Cut,
}

/// Every byte from `offset` on, as stretches with their places. Takes linear time, whatever the bytes are.
pub(super) fn scan(file: &Bytes, mut offset: usize) -> impl Iterator<Item = (Range<usize>, Stretch)> {
    std::iter::from_fn(move || {
        let start = offset;
        (start < file.len()).then(|| {
            let (length, stretch) = read_stretch(&file.slice(start..));
            offset += length;
            (start..offset, stretch)
        })
    })
}

fn read_stretch(rest: &Bytes) -> (usize, Stretch) {
    let Some(head) = rest.get(..HEAD_BYTES) else { return (rest.len(), Stretch::Cut) };
    let Some(mut fields) = checked(head).and_then(|body| body.strip_prefix(&SYNC)) else {
        let next = rest[1..].windows(SYNC.len()).position(|window| window == SYNC);
        return (next.map_or(rest.len(), |index| index + 1), Stretch::Damaged);
    };
    let kind = Kind::from_repr(fields.get_u8()).unwrap_or(Kind::Unknown);
    let [serial, tick, length, sum] = std::array::from_fn(|_| fields.get_u32_le());
    if length as usize > rest.len() - HEAD_BYTES {
        return (rest.len(), Stretch::Cut);
    }
    let end = HEAD_BYTES + length as usize;
    let payload = rest.slice(HEAD_BYTES..end);
    (
        end,
        if checksum(&payload) == sum {
            Stretch::Block(Block { kind, serial, tick, payload })
        } else {
            Stretch::Damaged
        },
    )
}
