//! A saved stream of random numbers. Ranges are drawn here, so that no crate update can change them.

use rand_xoshiro::Xoshiro256StarStar;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Random(Xoshiro256StarStar);

impl Random {
    /// The seed of the stream called `name`, in a battle with this seed.
    pub fn seed_for(seed: u64, name: &str) -> u64 {
        xxh3_64_with_seed(name.as_bytes(), seed)
    }

    pub fn new(seed: u64, name: &str) -> Self {
        Self(Xoshiro256StarStar::seed_from_u64(Self::seed_for(seed, name)))
    }

    /// From 0 up to but not including 1.
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// From -1 to 1, most often near 0.
    pub fn scatter(&mut self) -> f32 {
        self.unit() - self.unit()
    }

    /// From 0 up to but not including `count`, which must not be 0.
    pub fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }
}
