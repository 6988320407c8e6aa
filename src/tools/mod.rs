//! What authors and developers run over battles: checks, tests, tournaments and benchmarks.

pub mod analysis;
pub mod arena;
pub mod bench;
pub mod campaign;
pub mod check;
#[cfg(test)]
mod soak;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod lint;
pub mod reference;
pub mod reload;
pub mod rerun;
pub mod starter;
pub mod testing;
