//! What authors and developers run over battles: checks, tests, tournaments and benchmarks.

pub mod campaign;
pub mod arena;
pub mod bench;
pub mod survey;
