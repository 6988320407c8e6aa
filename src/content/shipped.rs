//! The scripts, plans and missions that are built into the binary, by their paths in the repository.

use std::borrow::Cow;

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "scripts"]
#[prefix = "scripts/"]
struct Scripts;

#[derive(Embed)]
#[folder = "missions"]
#[prefix = "missions/"]
struct Missions;

pub fn file(path: &str) -> Option<Cow<'static, [u8]>> {
    Scripts::get(path).or_else(|| Missions::get(path)).map(|file| file.data)
}

/// Every path, in order.
pub fn paths() -> Vec<String> {
    let mut paths: Vec<String> = Scripts::iter().chain(Missions::iter()).map(String::from).collect();
    paths.sort();
    paths
}

/// What stands between `prefix` and `suffix` in each path that has both.
pub(super) fn names(prefix: &str, suffix: &str) -> Vec<String> {
    paths().iter().filter_map(|path| path.strip_prefix(prefix)?.strip_suffix(suffix)).map(String::from).collect()
}

/// The names of the shipped missions and maps.
pub fn missions() -> Vec<String> {
    names("missions/", "/mission.toml")
}
