//! The things that are written down as a battle runs.

use serde::{Deserialize, Serialize};

use super::StoredKeyframe;
use crate::sim::{Order, Slot, Tick};

/// On one tick these come in the order given here, except that inputs and what follows them may mix.
#[derive(Clone)]
pub(super) enum Entry {
    /// The battle on arriving at a tick.
    Keyframe(StoredKeyframe),
    Hash(WorldHash),
    Input(Input),
    Mark(Mark),
    Chat(Chat),
    Camera(CameraSample),
    Highlight(Highlight),
}

impl Entry {
    pub fn among_orders(anchor: StoredKeyframe) -> Self {
        Self::Input(Input::Anchor(anchor))
    }

    pub fn tick(&self) -> Tick {
        match self {
            Self::Keyframe(stored) => stored.tick,
            Self::Hash(world_hash) => world_hash.tick,
            Self::Input(input) => input.tick(),
            Self::Mark(mark) => mark.tick,
            Self::Chat(chat) => chat.tick,
            Self::Camera(sample) => sample.tick,
            Self::Highlight(highlight) => highlight.tick,
        }
    }
}

/// What reached the battle from outside, between two steps.
#[derive(Clone)]
pub enum Input {
    Order(StampedOrder),
    /// A change of player, a script swap or a healed desync.
    Anchor(StoredKeyframe),
}

impl Input {
    pub fn tick(&self) -> Tick {
        match self {
            Self::Order(order) => order.tick,
            Self::Anchor(stored) => stored.tick,
        }
    }
}

/// A human's order. It follows its tick's keyframe and hash, and takes effect in the next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StampedOrder {
    pub tick: Tick,
    pub slot: Slot,
    pub order: Order,
}

/// The hash of the world alone, on arriving at a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldHash {
    pub tick: Tick,
    pub hash: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub tick: Tick,
    #[serde(default)]
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    pub tick: Tick,
    /// Empty for a notice from the game, such as that someone has joined.
    pub name: String,
    pub text: String,
}

/// A big event, kept so that a timeline can show it without playing the battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    pub tick: Tick,
    pub kind: String,
    pub slot: Option<Slot>,
    /// Where it happened, in metres.
    pub at: Option<[f32; 2]>,
    pub text: String,
}

/// What the player was looking and pointing at, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub centre: [f32; 2],
    /// How much of the world the window showed, from top to bottom.
    pub height: f32,
    pub pointer: [f32; 2],
}

/// A `Camera` in centimetres, which pack far better than floats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct CameraSample {
    pub tick: Tick,
    pub centre: [i32; 2],
    pub height: i32,
    pub pointer: [i32; 2],
}

impl CameraSample {
    pub const SPACING_TICKS: Tick = 6;

    pub fn new(tick: Tick, camera: Camera) -> Self {
        let round = |metres: f32| (metres * 100.0).round() as i32;
        Self {
            tick,
            centre: camera.centre.map(round),
            height: round(camera.height),
            pointer: camera.pointer.map(round),
        }
    }

    /// The camera at `tick`. A still one is not sampled, so it moves only just before `next`.
    pub fn towards(&self, next: &Self, tick: f32) -> Camera {
        let share = (1.0 - (next.tick as f32 - tick) / Self::SPACING_TICKS as f32).clamp(0.0, 1.0);
        let mix = |from: i32, to: i32| (from as f32 + (to as f32 - from as f32) * share) / 100.0;
        Camera {
            centre: [0, 1].map(|axis| mix(self.centre[axis], next.centre[axis])),
            height: mix(self.height, next.height).max(0.01),
            pointer: [0, 1].map(|axis| mix(self.pointer[axis], next.pointer[axis])),
        }
    }
}
