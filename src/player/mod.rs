//! What a player gets from their battles: progress in the campaign, the analysis, and plans made from forts.

pub mod analysis;
pub mod campaign;
pub mod fort_plan;
pub mod packs;
