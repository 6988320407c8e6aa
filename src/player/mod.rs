//! What a player gets from their battles: wins and progress in campaigns, the analysis, links and plans made from
//! forts. Their installed packs and crash reports are here too.

pub mod analysis;
pub mod crash;
pub mod fort_plan;
pub mod links;
pub mod packs;
#[cfg(test)]
mod tests;
pub mod wins;
