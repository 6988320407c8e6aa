//! A keyframe as a record keeps it: packed, with the Setup that it needs and, for an anchor, why it is there.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::report::KeptLine;
use super::{limits, moment, packing};
use crate::battle::{self, Battle, Keyframe, Mode};
use crate::content::Setup;
use crate::sim::Tick;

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
    pub(super) lines: Vec<KeptLine>,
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
        Ok(Arc::new(Self { id: battle::hash(&raw), setup, bulk, bytes: Stored::new(Form::Raw(raw.into())) }))
    }
}

impl StoredKeyframe {
    pub(super) fn take(battle: &mut Battle, stored_setup: &Arc<StoredSetup>) -> Self {
        let raw = battle.capture().encode();
        Self {
            tick: battle.tick(),
            hash: battle::hash(&raw),
            anchor: None,
            stored_setup: stored_setup.clone(),
            state: Some(Stored::new(Form::Raw(raw.into()))),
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
            let battle = Battle::restore(self.setup().clone(), &self.keyframe()?, mode)?;
            ensure!(battle.tick() == self.tick, "it holds tick {}", battle.tick());
            Ok(battle)
        };
        restore().with_context(|| format!("cannot restore the keyframe at {}", moment(self.tick)))
    }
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
pub(super) struct Stored(Arc<Mutex<Form>>);

#[derive(Clone)]
pub(super) enum Form {
    Raw(Bytes),
    Packed(Bytes),
}

impl Stored {
    pub fn new(form: Form) -> Self {
        Self(Arc::new(Mutex::new(form)))
    }

    pub fn raw(&self) -> Result<Bytes> {
        let form = self.form().clone();
        match form {
            Form::Raw(raw) => Ok(raw),
            Form::Packed(packed) => unpack_keyframe(&packed).map(Bytes::from),
        }
    }

    pub fn packed(&self) -> Bytes {
        let form = self.form().clone();
        let packed = match form {
            Form::Raw(raw) => packing::pack(&raw),
            // What came in a share code is not compressed yet.
            Form::Packed(packed) => packing::compress(packed),
        };
        *self.form() = Form::Packed(packed.clone());
        packed
    }

    /// Packs what will never be written, and gives its size.
    pub fn shrink(&self) -> usize {
        let mut form = self.form();
        let packed = match &*form {
            Form::Raw(raw) => packing::pack_quickly(raw),
            Form::Packed(packed) => packed.clone(),
        };
        let bytes = packed.len();
        *form = Form::Packed(packed);
        bytes
    }

    fn form(&self) -> MutexGuard<'_, Form> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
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
}
