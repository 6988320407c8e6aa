//! What peers say to each other. A frame is one message, in MessagePack.

use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Member, limits};
use crate::battle::Keyframe;
use crate::content::{Player, Setup, art};
use crate::record::{self, KeptLine, Live, check_keyframe, pack_keyframe, unpack_keyframe};
use crate::sim::{Order, Simulation, Slot, Tick};

/// Raised with any change to these messages.
const PROTOCOL: u32 = 2;

/// Room for the few other beats of a frame that holds a whole battle.
const BESIDE_STATE_BYTES: usize = 100_000;

/// Peers play together only if this is the same.
pub(super) fn release() -> String {
    format!("{} (simulation {}, protocol {PROTOCOL})", env!("CARGO_PKG_VERSION"), Simulation::NEWEST)
}

/// A guest's first message.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Hello {
    pub release: String,
    pub secret: u128,
    /// Random, and the same each time that one guest calls.
    pub ticket: u128,
    pub name: String,
    pub seat_request: SeatRequest,
    pub is_always_ready: bool,
    /// The last numbered message that it had, if it has been in this battle and wants the rest.
    pub resume: Option<u64>,
}

/// The part of `Hello` that every release keeps, so that another can be refused by name.
#[derive(Deserialize)]
pub(super) struct Greeting {
    pub release: String,
}

/// Where a guest would like to sit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeatRequest {
    Watch,
    /// The slot that bears its name, or else the first vacant one.
    Play,
    /// This slot if it is vacant, or else as `Play`.
    Slot(Slot),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum ToHost {
    Order(Slot, Order, Tick),
    Chat(String),
    Sit(Option<Slot>),
    /// For its own slot, by the name of the commander's folder.
    Commander(Option<String>),
    Ready(bool),
    /// The guest's clock, to be sent back, and the round trip that it last measured, both in milliseconds.
    Ping(u64, u16),
    /// Its battle has had a desync, or has fallen too far behind.
    WantState,
    /// What it found on being put right.
    Report(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum ToGuest {
    /// It goes ahead of a keyframe that may be slow to arrive, so that the guest speaks meanwhile and is not dropped.
    Welcome,
    /// Those sent to everyone are numbered in turn; those for one guest repeat the last number.
    Beats(u64, Vec<Beat>),
    Roster {
        members: Vec<Member>,
        vacant: Vec<Slot>,
        you: u64,
    },
    Pong(u64),
    /// A request that the host will not carry out: why, and the order if it was one.
    Declined(String, Option<Order>),
}

/// One thing that a guest does in its turn, so that it happens on the same tick everywhere.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Beat {
    Step,
    Order(Slot, Order),
    /// The hashes that the host's record has for this tick: the world's and, at a keyframe, the whole battle's.
    Check(u64, Option<u64>),
    /// A name and a line; a notice has no name.
    Chat(String, String),
    /// The battle that the lobby is for.
    Lobby(PackedSetup),
    Recast(Vec<Player>),
    State(Box<State>),
    /// The hash of the whole battle where it stops.
    End(u64),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PackedSetup {
    setup: ByteBuf,
    /// The files that it names by their hashes.
    #[serde(deserialize_with = "crate::sim::limits::at_most::<{ art::FILES }, _, _>")]
    art: Vec<ByteBuf>,
}

impl PackedSetup {
    pub fn new(setup: &Setup) -> Self {
        let art = setup.art.values().filter_map(|file| Some(ByteBuf::from(file.bytes.as_deref()?))).collect();
        Self { setup: pack_keyframe(&encode(setup)).to_vec().into(), art }
    }

    pub fn open(&self) -> Result<Arc<Setup>> {
        let mut setup: Setup = decode(&unpack_keyframe(&self.setup)?, record::limits::BLOCK_BYTES)?;
        setup.validate()?;
        let files: Vec<_> = self.art.iter().map(|bytes| art::file(bytes.as_slice().into())).collect();
        art::fill(Arc::make_mut(&mut setup.art), |hash| files.iter().find(|file| file.hash == hash)?.bytes.clone());
        Ok(Arc::new(setup))
    }
}

/// The host's whole battle.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    pub reason: String,
    pub setup: PackedSetup,
    keyframe: ByteBuf,
    /// What the step that it stands for has logged, if it stands for one.
    pub lines: Vec<KeptLine>,
}

impl State {
    /// Refuses a battle that no guest would take.
    pub fn of(live: &mut Live, reason: &str, lines: Vec<KeptLine>) -> Result<Beat> {
        const TOO_LARGE: &str = "the battle's scripts keep too much for it to be sent";
        let raw = live.battle_mut().capture().encode();
        check_keyframe(&raw).context(TOO_LARGE)?;
        let keyframe = pack_keyframe(&raw).to_vec().into();
        let state = Self { reason: reason.into(), setup: PackedSetup::new(live.setup()), keyframe, lines };
        limits::check_size(encode(&state).len() + BESIDE_STATE_BYTES, limits::HOST_MESSAGE_BYTES).context(TOO_LARGE)?;
        Ok(Beat::State(Box::new(state)))
    }

    pub fn keyframe(&self) -> Result<Keyframe> {
        Keyframe::decode(&unpack_keyframe(&self.keyframe)?)
    }
}

/// The hashes that `live` recorded on arriving at this tick, if it is one that has them.
pub(super) fn hashes(live: &Live) -> Option<(u64, Option<u64>)> {
    let (record, tick) = (live.record(), live.tick());
    let whole = record.keyframes().last().filter(|keyframe| keyframe.tick == tick).map(|keyframe| keyframe.hash);
    record.hashes().last().filter(|kept| kept.tick == tick).map(|kept| (kept.hash, whole))
}

pub(super) fn encode(message: &impl Serialize) -> Bytes {
    rmp_serde::to_vec_named(message).expect("a message is plain data").into()
}

pub(super) fn decode<T: DeserializeOwned>(frame: &[u8], limit_bytes: usize) -> Result<T> {
    limits::check_size(frame.len(), limit_bytes)?;
    record::decode(frame).context("a message is malformed")
}

/// A stranger's text as one line of at most `chars`, with nothing in it that steers a terminal or turns text round.
pub(super) fn plain(text: &str, chars: usize) -> String {
    let is_hidden = |c: &char| {
        c.is_control()
            || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
    };
    let shown = text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).filter(|c| !is_hidden(c));
    shown.skip_while(|&c| c == ' ').take(chars).collect::<String>().trim_end().to_owned()
}
