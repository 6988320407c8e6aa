pub mod blast;
pub mod fire;
pub mod particles;
use super::{Dice, Palette};
use glam::Vec2;
/// Something that happened at one place, a while ago.
#[derive(Clone, Copy)]
pub struct Effect<'a> {
    pub at: Vec2,
    /// In seconds.
    pub age: f32,
    pub seed: u64,
    pub palette: &'a Palette,
}

impl Effect<'_> {
    /// Dice for one part of the effect, which fall the same way at every age.
    fn dice(&self, part: u64) -> Dice {
        Dice::new(self.seed ^ part.wrapping_mul(0x2545_f491_4f6c_dd1d))
    }
}
