//! All that it takes to put a script's values into words.

use super::baseline::Baseline;
use super::paths;
use crate::script::chunks::Chunks;
use crate::script::native::{Heap, Value};

#[derive(Clone, Copy)]
pub struct Context<'a, 'h> {
    pub heap: Heap<'h>,
    pub baseline: &'a Baseline,
    pub chunks: &'a Chunks,
    /// The path of its first file.
    pub main: &'a str,
}

impl<'h> Context<'_, 'h> {
    /// The path by which the top level left it.
    pub fn name(self, object: Value<'h>) -> Option<String> {
        let path = self.baseline.path(self.baseline.find(object)?);
        Some(paths::show(path.map(|node| self.baseline.step(self.heap, node)), |file| file == self.main))
    }
}
