//! The scripts, plans and missions that come with the game, by their paths in the repository.

use std::borrow::Cow;

use super::Folder;
use source::all_paths;
pub use source::file;

/// The missions and maps of the first release. Their names mean them wherever they are typed, as they always have.
pub const FIRST_MISSIONS: &[&str] = &[
    "alliance",
    "cavern",
    "chasm",
    "citadel",
    "countdown",
    "crossing",
    "duel",
    "highlands",
    "needle",
    "raiders",
    "ridge",
    "sandbox",
    "siege",
    "summit",
    "tutorial",
];

/// Before a name, it means the shipped mission even where the player has a folder of that name.
pub(super) const PREFIX: &str = "shipped:";

/// A release build holds the files, as does any for a browser.
#[cfg(any(web, not(debug_assertions)))]
mod source {
    use include_dir::{Dir, DirEntry, include_dir};

    use super::Cow;

    static FOLDERS: [(&str, Dir); 4] = [
        ("campaigns/", include_dir!("$CARGO_MANIFEST_DIR/campaigns")),
        ("editions/", include_dir!("$CARGO_MANIFEST_DIR/editions")),
        ("missions/", include_dir!("$CARGO_MANIFEST_DIR/missions")),
        ("scripts/", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
    ];

    pub fn file(path: &str) -> Option<Cow<'static, [u8]>> {
        let file = FOLDERS.iter().find_map(|(name, folder)| folder.get_file(path.strip_prefix(name)?))?;
        Some(file.contents().into())
    }

    pub fn all_paths() -> Vec<String> {
        let mut paths = Vec::new();
        for (name, folder) in &FOLDERS {
            let mut entries: Vec<&DirEntry> = folder.entries().iter().collect();
            while let Some(entry) = entries.pop() {
                match entry {
                    DirEntry::Dir(inner) => entries.extend(inner.entries()),
                    DirEntry::File(file) => paths.push(format!("{name}{}", file.path().display())),
                }
            }
        }
        paths
    }
}

/// A debug build reads them from the checkout, so that an edit there needs no rebuild.
#[cfg(all(debug_assertions, not(web)))]
mod source {
    use std::path::Path;

    use super::Cow;

    const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

    pub fn file(path: &str) -> Option<Cow<'static, [u8]>> {
        std::fs::read(Path::new(CHECKOUT).join(path)).ok().map(Cow::from)
    }

    pub fn all_paths() -> Vec<String> {
        let mut paths = Vec::new();
        let mut pending = ["campaigns", "editions", "missions", "scripts"].map(String::from).to_vec();
        while let Some(path) = pending.pop() {
            match Path::new(CHECKOUT).join(&path).read_dir() {
                Ok(entries) => {
                    pending.extend(entries.flatten().map(|entry| format!("{path}/{}", entry.file_name().display())))
                }
                Err(_) => paths.push(path),
            }
        }
        paths
    }
}

/// Every path, in order.
pub fn paths() -> Vec<String> {
    let mut paths = all_paths();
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

/// The shipped mission of this name or address, in any letter case.
pub fn mission_named(name: &str) -> Option<String> {
    named(missions(), name)
}

fn named(known: Vec<String>, name: &str) -> Option<String> {
    let name = name.trim();
    known.into_iter().find(|known| known.eq_ignore_ascii_case(name.strip_prefix(PREFIX).unwrap_or(name)))
}

/// The folder of the shipped mission of this name, in any letter case.
pub(super) fn folder(name: &str) -> Option<Folder> {
    mission_named(name).map(|name| Folder::Shipped(format!("missions/{name}")))
}

pub fn campaigns() -> Vec<String> {
    names("campaigns/", "/campaign.toml")
}

/// The shipped campaign of this name or address, in any letter case.
pub fn campaign_named(name: &str) -> Option<String> {
    named(campaigns(), name)
}

/// What a Request calls a shipped mission so as to get no other.
pub fn address(name: &str) -> String {
    if FIRST_MISSIONS.contains(&name) { name.into() } else { format!("{PREFIX}{name}") }
}
