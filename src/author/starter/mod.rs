//! Starters for `redoubt new`: a mission, a campaign, a mod or an AI that plays and passes its own test, with an editor's stubs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::reference;
use crate::content::landscape::Draw;
use crate::content::text::capitalised;
use crate::content::{Mission, shipped};
use crate::files::{Claim, Kind, resolved};

/// Hidden, so that `require` never takes the library's copies in it for a mission's own modules.
const STUBS: &str = ".stubs";

const MISSION: &[(&str, &str)] = &[
    ("mission.toml", include_str!("mission/mission.toml")),
    ("mission.lua", include_str!("mission/mission.lua")),
    ("test.lua", include_str!("mission/test.lua")),
];
const CAMPAIGN: &[(&str, &str)] = &[
    ("campaign.toml", include_str!("campaign/campaign.toml")),
    ("raid.lua", include_str!("campaign/raid.lua")),
    ("landing/mission.toml", include_str!("campaign/landing/mission.toml")),
    ("landing/mission.lua", include_str!("campaign/landing/mission.lua")),
    ("landing/test.lua", include_str!("campaign/landing/test.lua")),
    ("coast/mission.toml", include_str!("campaign/coast/mission.toml")),
    ("coast/mission.lua", include_str!("campaign/coast/mission.lua")),
    ("coast/test.lua", include_str!("campaign/coast/test.lua")),
    ("inland/mission.toml", include_str!("campaign/inland/mission.toml")),
];
const CAMPAIGN_PICTURE: (&str, &[u8]) = ("art/captain.png", include_bytes!("campaign/art/captain.png"));
const MOD: &[(&str, &str)] = &[
    ("mission.toml", include_str!("mod/mission.toml")),
    ("mission.lua", include_str!("mod/mission.lua")),
    ("test.lua", include_str!("mod/test.lua")),
];
const MOD_PICTURE: (&str, &[u8]) = ("art/beacon.png", include_bytes!("mod/art/beacon.png"));
const AI: &[(&str, &str)] = &[("ai.lua", include_str!("ai/ai.lua")), ("test.lua", include_str!("ai/test.lua"))];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Starter {
    /// mission.toml, mission.lua and test.lua
    Mission,
    /// The same, with a device of its own, its picture and a button
    Mod,
    /// campaign.toml and three chapters, with a choice between the last two
    Campaign,
    /// A mission.toml with random ground
    Map,
    /// ai.lua and test.lua
    Ai,
    /// Only the editor's stubs, in place of those that are there
    Stubs,
}

impl Starter {
    fn of(mission: &Mission) -> Self {
        if mission.is_mod() { Self::Mod } else { Self::Mission }
    }

    /// Writes its files into a folder, and returns the author's own among them. None of those is ever written over.
    pub fn write(self, folder: &Path) -> Result<Vec<PathBuf>> {
        let files = match self {
            Self::Mission => MISSION,
            Self::Mod => MOD,
            Self::Campaign => CAMPAIGN,
            Self::Ai => AI,
            Self::Map => return map(Draw::default(), folder),
            Self::Stubs => &[],
        };
        let title = toml::Value::from(title(folder)).to_string();
        let fill = |text: &str| text.replace("starter_", &prefix(&title)).replace("\"Starter\"", &title);
        let texts = files.iter().map(|(name, text)| (*name, fill(text).into_bytes()));
        let picture = match self {
            Self::Mod => Some(MOD_PICTURE),
            Self::Campaign => Some(CAMPAIGN_PICTURE),
            _ => None,
        };
        let role = match self {
            Self::Stubs if folder.join("ai.lua").exists() && !folder.join("mission.toml").exists() => Self::Ai,
            Self::Stubs => Mission::open(folder).map_or(Self::Mission, |mission| Self::of(&mission)),
            other => other,
        };
        write_all(folder, role, texts.chain(picture.map(|(name, bytes)| (name, bytes.into()))))
    }
}

/// The same with a random map, written out to be edited.
pub fn map(draw: Draw, folder: &Path) -> Result<Vec<PathBuf>> {
    map_of(draw.file(&toml::Value::from(title(folder)).to_string()), folder)
}

/// The same with this for its mission.toml.
pub fn map_of(text: String, folder: &Path) -> Result<Vec<PathBuf>> {
    write_all(folder, Starter::Map, [("mission.toml", text.into_bytes())].into_iter())
}

/// The same with the files of a mission, a mod or a pack.
pub fn copy(original: &Mission, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = original.folder.files()?;
    // A shipped chapter says whose files it uses. Any other needs copies of its campaign's.
    if let Some(campaign) = original.folder.campaign().filter(|_| original.is_own()) {
        let is_shared = |path: &str| match path.split_once('/') {
            Some((folder, _)) => !matches!(campaign.read(&format!("{folder}/mission.toml")), Ok(Some(_))),
            None => path.to_lowercase().ends_with(".lua"),
        };
        let own = BTreeSet::from_iter(files.iter().map(|(path, _)| path.to_lowercase()));
        files.extend(
            campaign.files()?.into_iter().filter(|(path, _)| is_shared(path) && !own.contains(&path.to_lowercase())),
        );
    }
    write_all(folder, Starter::of(original), files.iter().map(|(name, bytes)| (name.as_str(), bytes.clone())))
}

fn write_all<'a>(
    folder: &Path,
    role: Starter,
    files: impl Iterator<Item = (&'a str, Vec<u8>)>,
) -> Result<Vec<PathBuf>> {
    let (mut drafts, mut paths) = (Drafts::default(), Vec::new());
    for (name, bytes) in files {
        let path = folder.join(name);
        drafts.add(Claim::vacant(&path)?, bytes)?;
        paths.push(path);
    }
    add_stubs(&mut drafts, folder, role)?;
    for claim in &mut drafts.0 {
        claim.publish()?;
    }
    Ok(paths)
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
pub fn title(folder: &Path) -> String {
    let folder = resolved(folder).unwrap_or_else(|_| folder.to_owned());
    capitalised(&folder.file_name().unwrap_or_default().to_string_lossy().replace(['-', '_'], " "))
}

/// `My first mod` gives `my_first_mod_`, which can begin a name in Lua and in the rules.
fn prefix(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = words.flat_map(|word| word.chars().chain(['_'])).take(32).collect();
    let start = if joined.starts_with(|letter: char| letter.is_ascii_alphabetic()) { "" } else { "mod_" };
    format!("{start}{}", joined.to_ascii_lowercase())
}

fn add_stubs(drafts: &mut Drafts, folder: &Path, role: Starter) -> Result<()> {
    const KIND: Kind = Kind { name: "a stub", begins: |start| start.starts_with(b"--") || start.starts_with(b"# ") };
    for (name, text) in reference::stubs() {
        drafts.add(Claim::new(&folder.join(STUBS).join(name), KIND)?, text)?;
    }
    for path in shipped::paths() {
        let name = path.strip_prefix("scripts/lib/").or((path == "scripts/rules.toml").then_some("rules.toml"));
        if let Some((name, source)) = name.zip(shipped::file(&path)) {
            drafts.add(Claim::new(&folder.join(STUBS).join(name), KIND)?, source)?;
        }
    }
    for (name, text) in [(".luarc.json", include_str!("luarc.json").into()), (".vscode/launch.json", launches(role))] {
        let settings = folder.join(name);
        if settings.symlink_metadata().is_err() {
            drafts.add(Claim::vacant(&settings)?, text)?;
        }
    }
    Ok(())
}

/// The debugger's launch configurations, which VS Code and nvim-dap both read.
fn launches(role: Starter) -> String {
    const FOLDER: &str = "${workspaceFolder}";
    let args = match role {
        Starter::Mod => json!(["duel", "--mod", FOLDER]),
        Starter::Ai => json!(["duel", "--slot", format!("2={FOLDER}/ai.lua")]),
        Starter::Campaign => json!([format!("{FOLDER}/landing")]),
        _ => json!([]),
    };
    let launch = |name: &str, key: &str, value: Value| json!({ "type": "redoubt", "request": "launch", "name": name, "mission": FOLDER, key: value, "window": false });
    let configurations = [
        launch("Debug the latest battle", "record", "latest".into()),
        launch("Debug the first failing test", "test", "".into()),
        launch("Debug a new battle, played by AIs", "args", args),
    ];
    format!("{:#}\n", json!({ "version": "0.2.0", "configurations": configurations }))
}
