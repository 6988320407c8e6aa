//! Starters for `redoubt new`: a mission or an AI that plays and passes its own test, with an editor's stubs.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::reference;
use crate::content::shipped;
use crate::files::{Claim, Kind};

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
        let title = toml::Value::from(title(folder)).to_string();
        let mut drafts = Drafts::default();
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
        for (path, (_, text)) in paths.iter().zip(files) {
            drafts.add(Claim::vacant(path)?, text.replace("\"Starter\"", &title))?;
        }
        add_stubs(&mut drafts, folder)?;
        for claim in &mut drafts.0 {
            claim.publish()?;
        }
        Ok(paths)
    }
}

/// No file gets its name until all are written, and then the author's own come last, so a failure can be tried again.
#[derive(Default)]
struct Drafts(Vec<Claim>);

impl Drafts {
    fn add(&mut self, claim: Claim, contents: impl AsRef<[u8]>) -> Result<()> {
        self.0.insert(0, claim);
        self.0[0].append(contents.as_ref())
    }
}

/// `my-first_mission` gives `My first mission`.
fn title(folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let name = folder.file_name().unwrap_or_default().to_string_lossy().replace(['-', '_'], " ");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn add_stubs(drafts: &mut Drafts, folder: &Path) -> Result<()> {
    const KIND: Kind = Kind { name: "a stub", begins: |start| start.starts_with(b"--") };
    for (name, text) in reference::stubs() {
        drafts.add(Claim::new(&folder.join(STUBS).join(name), KIND)?, text)?;
    }
    for path in shipped::paths() {
        if let Some((name, source)) = path.strip_prefix("scripts/lib/").zip(shipped::file(&path)) {
            drafts.add(Claim::new(&folder.join(STUBS).join(name), KIND)?, source)?;
        }
    }
    let settings = folder.join(".luarc.json");
    if settings.symlink_metadata().is_ok() {
        Ok(())
    } else {
        drafts.add(Claim::vacant(&settings)?, include_str!("luarc.json"))
    }
}
