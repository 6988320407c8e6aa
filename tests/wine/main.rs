//! The Windows package under Wine, beside this system's build. `.ci/windows` makes the one and runs these.

#[allow(dead_code)]
#[path = "../window/harness.rs"]
mod harness;
mod package;
#[allow(dead_code)]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod window;

/// A path that `.ci/windows` has set.
fn given(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; run .ci/windows"))
}
