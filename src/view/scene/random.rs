//! Repeatable randomness for pictures: the same seed always draws the same thing, and the battle never sees it.

use std::f32::consts::TAU;

use glam::Vec2;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

#[derive(Clone)]
pub struct ArtRandom(SplitMix64);

impl ArtRandom {
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    /// A stream of its own for the thing at `point`.
    pub fn at(point: Vec2) -> Self {
        Self::new(u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits()))
    }

    /// A seed for another stream.
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 up to 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    #[inline]
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Up to `reach` either side of 0.
    #[inline]
    pub fn spread(&mut self, reach: f32) -> f32 {
        self.range(-reach, reach)
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.unit() * TAU)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.unit() * choices.len() as f32) as usize]
    }
}

/// A number from 0 up to 1 that depends only on `seed` and `index`.
#[inline]
pub fn scatter(seed: u64, index: i64) -> f32 {
    ArtRandom::new(seed.wrapping_mul(0x2545_f491_4f6c_dd1d).wrapping_add(index as u64)).unit()
}

/// A smooth wave between -1 and 1 that turns about once for each unit of `x`.
pub fn wave(seed: u64, x: f32) -> f32 {
    let (cell, within) = (x.floor() as i64, x - x.floor());
    let (from, to) = (scatter(seed, cell), scatter(seed, cell.wrapping_add(1)));
    2.0 * (from + (to - from) * within * within * (3.0 - 2.0 * within)) - 1.0
}
