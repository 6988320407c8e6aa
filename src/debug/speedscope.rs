//! A profile in the file format of speedscope, a viewer of flame graphs.

use serde_json::{Value, json};

use super::Profile;
use crate::files::Kind;

const SCHEMA: &str = "https://www.speedscope.app/file-format-schema.json";

impl Profile {
    pub const FILE_KIND: Kind =
        Kind { name: "a profile", begins: |start| start.starts_with(b"{\"$schema\":\"https://www.speed") };

    /// It has a graph for each script, with one sample for each stack, weighed in instructions.
    pub fn to_speedscope(&self, name: &str) -> Value {
        let frames = self.functions.iter().map(|cost| &cost.function);
        let frames =
            frames.map(|function| json!({ "name": function.name, "file": function.file, "line": function.line }));
        let graph = |(script, name): (usize, &String)| {
            let (mut samples, mut weights) = (Vec::new(), Vec::new());
            for stack in
                self.stacks.iter().filter(|it| it.script == script && it.inner.is_some() && it.instructions() > 0)
            {
                let calls = std::iter::successors(stack.inner, |&(outer, _)| self.stacks[outer].inner);
                let mut functions: Vec<usize> = calls.map(|(_, function)| function).collect();
                functions.reverse();
                samples.push(functions);
                weights.push(stack.instructions());
            }
            json!({
                "type": "sampled", "name": name, "unit": "none", "startValue": 0,
                "endValue": weights.iter().sum::<u64>(), "samples": samples, "weights": weights,
            })
        };
        json!({
            "$schema": SCHEMA,
            "name": name,
            "exporter": format!("redoubt@{}", env!("CARGO_PKG_VERSION")),
            "shared": { "frames": frames.collect::<Vec<_>>() },
            "profiles": self.scripts.iter().enumerate().map(graph).collect::<Vec<_>>(),
        })
    }
}
