//! What authors and developers run over battles: checks, tests, tournaments and benchmarks.

pub mod analysis;
pub mod arena;
pub mod bench;
pub mod campaign;
pub mod check;
pub mod lint;
pub mod reference;
pub mod reload;
pub mod rerun;
#[cfg(test)]
mod soak;
pub mod starter;
pub mod survey;
pub mod testing;
#[cfg(test)]
mod tests;
