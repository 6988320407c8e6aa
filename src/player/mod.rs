//! What a player gets from their battles: wins and progress in campaigns, the analysis, and plans made from forts.

pub mod analysis;
pub mod crash;
pub mod fort_plan;
pub mod packs;
pub mod wins;
