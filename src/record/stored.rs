//! A keyframe as a record keeps it: packed, with the Setup that it needs and, for an anchor, why it is there.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::pieces::Chain;
use super::report::KeptLine;
use super::{limits, moment, packing};
use crate::battle::{self, Battle, Keyframe, Mode};
use crate::content::Setup;
use crate::sim::Tick;

/// By `ScriptState::size`. With less, and a small world, a keyframe is kept whole, so that damage to another cannot reach it.
const WORTH_SHARING: usize = 16_000;

#[derive(Clone)]
pub struct StoredKeyframe {
    pub tick: Tick,
    /// Covers the whole keyframe, before packing.
    pub hash: u64,
    /// Present when playback must adopt this keyframe, because it cannot compute it.
    pub anchor: Option<Arc<Anchor>>,
    pub(super) stored_setup: Arc<StoredSetup>,
    /// `None` at the opening of a battle in a share code, which the Setup alone gives.
    pub(super) state: Option<Stored>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Anchor {
    pub reason: String,
    /// What was logged on the way here, which playback would otherwise never see.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<KeptLine>,
    /// The record has nothing between this tick and the anchor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost_from: Option<Tick>,
}

/// One of a record's Setups. There is a new one whenever players or scripts change.
pub(super) struct StoredSetup {
    pub id: u64,
    pub setup: Arc<Setup>,
    pub bytes: Stored,
    pub bulk: limits::Bulk,
}

impl StoredSetup {
    /// Refuses a Setup that no reader would take, rather than write a record that will not open.
    pub fn new(setup: Arc<Setup>) -> Result<Arc<Self>> {
        let raw = packing::encode(&*setup);
        limits::check("the battle's Setup, with its scripts and plans,", raw.len() as u64, limits::BLOCK_BYTES)?;
        let bulk = packing::measure("the battle's Setup, with its plans,", &raw)?;
        Ok(Arc::new(Self { id: battle::hash(&raw), setup, bulk, bytes: Stored::from_raw(raw, None) }))
    }

    /// Each picture and sound that it has the bytes of, with its hash.
    pub fn art(&self) -> impl Iterator<Item = (u64, &Arc<[u8]>)> {
        self.setup.art.values().filter_map(|file| Some((file.hash, file.bytes.as_ref()?)))
    }
}

impl StoredKeyframe {
    pub(super) fn take(battle: &mut Battle, stored_setup: &Arc<StoredSetup>) -> Self {
        Self::new(battle.tick(), battle.capture().encode(), stored_setup, None)
    }

    /// The same for one that is to be written, which is refused if no reader would take it. With a `chain`, a large
    /// one is added to that. An anchor has none, since play must not depend on any other block.
    pub(super) fn take_within(
        battle: &mut Battle,
        stored_setup: &Arc<StoredSetup>,
        limits: &limits::Limits,
        chain: Option<&Arc<Mutex<Chain>>>,
    ) -> Result<Self> {
        let keyframe = battle.capture();
        let is_large = battle.is_large() || keyframe.largest_script().is_some_and(|(_, size)| size >= WORTH_SHARING);
        let chain = if is_large { chain } else { None };
        let raw = keyframe.encode();
        drop(keyframe);
        limits.check_keyframe(&raw)?;
        Ok(Self::new(battle.tick(), raw, stored_setup, chain))
    }

    fn new(tick: Tick, raw: Vec<u8>, stored_setup: &Arc<StoredSetup>, chain: Option<&Arc<Mutex<Chain>>>) -> Self {
        let hash = battle::hash(&raw);
        Self { tick, hash, anchor: None, stored_setup: stored_setup.clone(), state: Some(Stored::from_raw(raw, chain)) }
    }

    /// Even with no file, this is what keeps a long battle small in memory.
    pub(super) fn pack(&self) {
        if let Some(state) = &self.state {
            state.packed();
        }
    }

    pub(super) fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor: Some(Arc::new(anchor)), ..self }
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.stored_setup.setup
    }

    pub(super) fn lost_from(&self) -> Option<Tick> {
        self.anchor.as_ref()?.lost_from
    }

    pub fn keyframe(&self) -> Result<Keyframe> {
        let raw = match &self.state {
            Some(state) => state.raw()?,
            None => Battle::start(self.setup().clone())?.capture().encode().into(),
        };
        ensure!(battle::hash(&raw) == self.hash, "it does not match its hash");
        Keyframe::decode(&raw)
    }

    pub fn restore(&self, mode: Mode) -> Result<Battle> {
        let restore = || {
            let battle = Battle::restore_from(self.setup().clone(), || self.keyframe(), mode)?;
            ensure!(battle.tick() == self.tick, "it holds tick {}", battle.tick());
            Ok(battle)
        };
        restore().with_context(|| format!("cannot restore the keyframe at {}", moment(self.tick)))
    }
}

/// Refuses an encoded keyframe that `unpack_keyframe` would.
pub fn check_keyframe(raw: &[u8]) -> Result<()> {
    limits::Limits::default().check_keyframe(raw)
}

/// An encoded keyframe, made small for sending.
pub fn pack_keyframe(raw: &[u8]) -> Bytes {
    packing::pack(raw)
}

/// The reverse of `pack_keyframe`, within the limit on a keyframe's size.
pub fn unpack_keyframe(packed: &[u8]) -> Result<Vec<u8>> {
    packing::unpack(packed, limits::KEYFRAME_BYTES)
}

/// Bytes that start raw on the frame's thread, and shrink for all who share them once another thread packs them.
#[derive(Clone)]
pub(super) struct Stored(Arc<Forms>);

struct Forms {
    /// Until they are packed.
    raw: Mutex<Option<Bytes>>,
    chain: Option<Weak<Mutex<Chain>>>,
    packed: OnceLock<Packed>,
}

pub(super) enum Packed {
    Whole(Bytes),
    Shared(Chain),
}

impl Stored {
    pub fn from_raw(raw: Vec<u8>, chain: Option<&Arc<Mutex<Chain>>>) -> Self {
        let chain = chain.map(Arc::downgrade);
        Self(Arc::new(Forms { raw: Mutex::new(Some(raw.into())), chain, packed: OnceLock::new() }))
    }

    pub fn from_packed(packed: Packed) -> Self {
        Self(Arc::new(Forms { raw: Mutex::new(None), chain: None, packed: packed.into() }))
    }

    pub fn raw(&self) -> Result<Bytes> {
        let raw = lock(&self.0.raw).clone();
        if let Some(raw) = raw {
            return Ok(raw);
        }
        match self.packed() {
            Packed::Whole(packed) => unpack_keyframe(packed),
            Packed::Shared(chain) => unpack_keyframe(&chain.unpack()?),
        }
        .map(Bytes::from)
    }

    /// Nothing, once it is packed.
    pub fn unpacked_bytes(&self) -> usize {
        lock(&self.0.raw).as_ref().map_or(0, Bytes::len)
    }

    pub fn packed(&self) -> &Packed {
        self.pack_with(|raw| match self.0.chain.as_ref().and_then(Weak::upgrade) {
            Some(chain) => {
                let mut chain = lock(&chain);
                chain.add(raw);
                Packed::Shared(chain.clone())
            }
            None => Packed::Whole(packing::pack(raw)),
        })
    }

    /// Packs what will never be written, and gives its size.
    pub fn shrink(&self) -> usize {
        match self.pack_with(|raw| Packed::Whole(packing::pack_quickly(raw))) {
            Packed::Whole(packed) => packed.len(),
            Packed::Shared(_) => 0,
        }
    }

    /// A thread that comes while another is packing waits for it, but one that wants the raw bytes does not.
    fn pack_with(&self, pack: impl FnOnce(&[u8]) -> Packed) -> &Packed {
        let packed = self.0.packed.get_or_init(|| {
            let raw = lock(&self.0.raw).clone();
            pack(&raw.unwrap_or_default())
        });
        lock(&self.0.raw).take();
        packed
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What an anchor or keyframe block says before its state, so that opening a record unpacks no state.
#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    pub hash: u64,
    pub setup: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Arc<Anchor>>,
    /// The anchor takes its turn among the tick's orders, rather than standing for the step that led to the tick.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub among_orders: bool,
    /// With any, they give the state, and nothing follows the label.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<u64>,
}
