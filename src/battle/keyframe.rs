//! The whole battle at one tick. One serialisation serves saving, hashing and comparing.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::ScriptError;
use super::encoding::encode;
use crate::content::Setup;
use crate::script::ScriptState;
use crate::script::api::Meter;
use crate::sim::{Tick, World, limits};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Keyframe {
    /// Private, because one that was decoded has no rules and has not been checked.
    world: World,
    #[serde(deserialize_with = "limits::at_most::<{ limits::MISSION_SCRIPTS + limits::SLOTS }, _, _>")]
    pub(super) scripts: Vec<SavedScript>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedScript {
    pub name: String,
    /// A stopped script may have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<ScriptState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<ScriptError>,
    /// Only where a contest sets limits, as nothing else depends on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meter: Option<Meter>,
}

impl Keyframe {
    pub(super) fn new(world: World, scripts: Vec<SavedScript>) -> Self {
        Self { world, scripts }
    }

    /// MessagePack with named fields.
    pub fn encode(&self) -> Vec<u8> {
        encode(self)
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        rmp_serde::from_slice(bytes).context("the keyframe is damaged")
    }

    pub fn tick(&self) -> Tick {
        self.world.tick()
    }

    /// The script that keeps the most, by its place, and the size of its state.
    pub fn largest_script(&self) -> Option<(usize, usize)> {
        let sizes =
            self.scripts.iter().enumerate().filter_map(|(place, saved)| Some((place, saved.state.as_ref()?.size())));
        sizes.max_by_key(|&(_, size)| size)
    }

    /// Its world, checked, without the cost of starting any script.
    pub fn world(&self, setup: &Setup) -> Result<World> {
        let world = self.world.clone().with_art(setup.art.clone());
        world.revive(setup.simulation, setup.rules.clone(), setup.map.clone()).map_err(anyhow::Error::msg)
    }
}

pub fn hash(encoded: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(encoded)
}

/// How a hash is printed. It is text because a JSON number cannot hold 64 bits.
pub fn show_hash(hash: u64) -> String {
    format!("{hash:016x}")
}
