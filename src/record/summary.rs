//! The closing block: what a list of records shows, read from the end of a file without opening the rest.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use bytes::{Buf, Bytes};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::block::{self, HEAD_BYTES, Kind, PREAMBLE_BYTES, Stretch};
use super::{Record, Standpoint, limits, packing};
use crate::content::{Control, Setup};
use crate::sim::time::clock;
use crate::sim::{Outcome, Slot, Team, Tick};

/// The last block of a closed file, which holds the offset of the closing block.
const TAIL_BYTES: u64 = HEAD_BYTES as u64 + 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub mission: String,
    pub title: String,
    /// Their titles.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mods: Vec<String>,
    /// As they were at the end.
    pub players: Vec<Player>,
    pub start: Tick,
    pub end: Tick,
    pub outcome: Option<Outcome>,
    /// When it was last played, in milliseconds since 1970.
    pub date_ms: i64,
    pub marks: usize,
    pub compact: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    pub slot: Slot,
    pub team: Team,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Closing {
    pub summary: Summary,
    pub hash: Option<u64>,
    pub picture: ByteBuf,
    /// The tick and file offset of each anchor and keyframe block.
    pub index: Vec<(Tick, u64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standpoint: Option<Standpoint>,
}

impl Record {
    pub fn summary(&self) -> Summary {
        let setup = self.anchors().last().map_or(self.setup(), |anchor| anchor.setup());
        Summary {
            mission: setup.mission.name.clone(),
            title: setup.mission.title.clone(),
            mods: setup.mod_titles(),
            players: Player::all(setup),
            start: self.start(),
            end: self.end,
            outcome: self.outcome.clone(),
            date_ms: self.date_ms,
            marks: self.marks.len(),
            compact: self.is_compact,
        }
    }
}

impl Player {
    fn all(setup: &Setup) -> Vec<Self> {
        let present = setup.slots().filter(|(_, player)| player.control != Control::Empty);
        present.map(|(slot, player)| Self { slot, team: player.team, name: player.label().to_owned() }).collect()
    }
}

impl Summary {
    /// `with Tanks, Weather`.
    pub fn with_mods(&self) -> Option<String> {
        (!self.mods.is_empty()).then(|| format!("with {}", self.mods.join(", ")))
    }

    /// `hard v easy`, with allies joined by `+`.
    pub fn sides(&self) -> String {
        let mut players: Vec<&Player> = self.players.iter().collect();
        players.sort_by_key(|player| player.team);
        let side = |team: &[&Player]| team.iter().map(|player| player.name.as_str()).collect::<Vec<_>>().join(" + ");
        players.chunk_by(|a, b| a.team == b.team).map(side).collect::<Vec<_>>().join(" v ")
    }

    pub fn length(&self) -> Tick {
        self.end.saturating_sub(self.start)
    }

    pub fn timestamp(&self) -> Timestamp {
        Timestamp::from_second(self.date_ms / 1000).unwrap_or_default()
    }

    /// `2026-05-31 18:04`, in local time.
    pub fn date(&self) -> String {
        local_date(self.date_ms, "%Y-%m-%d %H:%M")
    }

    /// The battle in one line, as for pasting beside a share code.
    pub fn headline(&self) -> String {
        format!("{}, {}: {} at {}", self.title, self.sides(), result_text(self.outcome.as_ref()), clock(self.end))
    }
}

/// `team 1 wins`, `draw` or `unfinished`.
pub fn result_text(outcome: Option<&Outcome>) -> String {
    match outcome.map(|outcome| outcome.winner) {
        Some(Some(team)) => format!("team {team} wins"),
        Some(None) => "draw".to_owned(),
        None => "unfinished".to_owned(),
    }
}

/// `812 B`, `61.4 kB` or `3.2 MB`.
pub fn size_text(bytes: u64) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

pub(super) fn local_date(date_ms: i64, format: &str) -> String {
    let date = Timestamp::from_millisecond(date_ms).unwrap_or_default();
    date.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime(format).to_string()
}

impl Closing {
    /// `None` unless `file` is a record of a known version that ends in a sound closing block.
    pub fn peek(mut file: &File) -> Option<Self> {
        let length = file.metadata().ok()?.len();
        let mut read = |offset: u64, count: u64| {
            let mut bytes = vec![0; usize::try_from(count).ok().filter(|&count| count <= limits::BLOCK_BYTES)?];
            file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
            Some(Bytes::from(bytes))
        };
        block::read_preamble(&read(0, PREAMBLE_BYTES as u64)?).ok()?;
        let tail_offset = length.checked_sub(TAIL_BYTES)?;
        let offset = payload(&read(tail_offset, TAIL_BYTES)?, Kind::Tail)?.try_get_u64_le().ok()?;
        let packed = payload(&read(offset, tail_offset.checked_sub(offset)?)?, Kind::Closing)?;
        packing::decode(&packing::unpack(&packed, limits::BLOCK_BYTES).ok()?).ok()
    }
}

fn payload(bytes: &Bytes, kind: Kind) -> Option<Bytes> {
    match block::scan(bytes, 0).next()? {
        (_, Stretch::Block(block)) if block.kind == kind => Some(block.payload),
        _ => None,
    }
}
