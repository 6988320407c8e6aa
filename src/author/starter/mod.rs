//! Starters for `redoubt new`: a mission or an AI that plays and passes its own test, with an editor's stubs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::reference;
use crate::content::shipped;

/// Hidden, so that `require` never takes the library's copies in it for a mission's own modules.
const STUBS: &str = ".stubs";

const MISSION: &[(&str, &str)] = &[
    ("mission.toml", include_str!("mission/mission.toml")),
    ("mission.lua", include_str!("mission/mission.lua")),
    ("test.lua", include_str!("mission/test.lua")),
];
const AI: &[(&str, &str)] = &[("ai.lua", include_str!("ai/ai.lua")), ("test.lua", include_str!("ai/test.lua"))];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Starter {
    /// mission.toml, mission.lua and test.lua
    Mission,
    /// ai.lua and test.lua
    Ai,
    /// Only the editor's stubs, in place of those that are there
    Stubs,
}

impl Starter {
    /// Writes its files into a folder, and returns the author's own among them. None of those is ever written over.
    pub fn write(self, folder: &Path) -> Result<Vec<PathBuf>> {
        let files = match self {
            Self::Mission => MISSION,
            Self::Ai => AI,
            Self::Stubs => &[],
        };
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
        for path in &paths {
            ensure!(path.symlink_metadata().is_err(), "{} is there already; choose another folder", path.display());
        }
        fs::create_dir_all(folder.join(STUBS))
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let title = toml::Value::from(title(folder)).to_string();
        for (path, (_, text)) in paths.iter().zip(files) {
            write(path, text.replace("\"Starter\"", &title))?;
        }
        write_stubs(folder).map(|()| paths)
    }
}

/// `my-first_mission` gives `My first mission`.
fn title(folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy().replace(['-', '_'], " ");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn write_stubs(folder: &Path) -> Result<()> {
    for (name, text) in reference::stubs() {
        write(&folder.join(STUBS).join(name), text)?;
    }
    for path in shipped::paths() {
        if let Some((name, source)) = path.strip_prefix("scripts/lib/").zip(shipped::file(&path)) {
            write(&folder.join(STUBS).join(name), source)?;
        }
    }
    let settings = folder.join(".luarc.json");
    if settings.exists() { Ok(()) } else { write(&settings, include_str!("luarc.json")) }
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}
