//! `redoubt pack`, `install`, `uninstall` and `catalogue`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::Verdict;
use super::arguments::prepare;
use super::output::{self, Format, quoted, size};
use crate::author::lint::lint;
use crate::content::{self, Listed, pack, text};
use crate::files::{self, Claim};
use crate::player::packs::{self, Installed};

/// Make a mod, a mission or a campaign into one file, to hand to others
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt pack my-mod --out my-mod.redoubt")]
pub struct Pack {
    /// The folder with mission.toml or campaign.toml
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file to write [default: NAME.redoubt]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Pack {
    pub fn run(self) -> Result<Verdict> {
        let (content, bytes) = packs::make(&self.folder)?;
        let listed = content.listed();
        let out = self.out.unwrap_or_else(|| format!("{}.{}", listed.name, pack::EXTENSION).into());
        files::check_distinct(&self.folder, &out)?;
        let claim = Claim::new(&out, pack::FILE_KIND)?;
        for request in packs::trials(&content, &self.folder) {
            output::warn_each(lint(&prepare(&request)?));
        }
        claim.put(&bytes)?;
        let mut json = json!(listed);
        json["file"] = out.display().to_string().into();
        json["bytes"] = bytes.len().into();
        let text = format!("packed {} into {} ({})", words(&listed), out.display(), size(bytes.len() as u64));
        self.format.print(&json, text).map(|()| Verdict::Passed)
    }
}

/// Add a packed mod, mission or campaign to the game, or update it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt install my-mod.redoubt")]
pub struct Install {
    /// A pack, a folder zipped by hand, or a folder
    file: PathBuf,
    #[command(flatten)]
    format: Format,
}

impl Install {
    pub fn run(self) -> Result<Verdict> {
        let Installed { content, path, is_update, warning } = packs::install(&self.file)?;
        output::warn_each(&warning);
        let listed = content.listed();
        let mut json = json!(listed);
        json["file"] = path.display().to_string().into();
        json["replaced"] = is_update.into();
        json["warnings"] = json!(Vec::from_iter(warning));
        let play = match listed.kind {
            "mod" => format!("redoubt play duel --mod {}", quoted(&listed.name)),
            "commander" => format!("redoubt play duel --commander {}", quoted(format!("1={}", listed.name))),
            "campaign" => "It is under Missions in the menu.".into(),
            _ => format!("redoubt play {}", quoted(&listed.name)),
        };
        let verb = if is_update { "updated" } else { "installed" };
        self.format.print(&json, format!("{verb} {}\n  {play}", words(&listed))).map(|()| Verdict::Passed)
    }
}

/// Remove what `install` added. Records that use it still play
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt uninstall my-mod")]
pub struct Uninstall {
    /// As `catalogue` gives it
    name: String,
    #[command(flatten)]
    format: Format,
}

impl Uninstall {
    pub fn run(self) -> Result<Verdict> {
        let installed = packs::installed();
        let found = installed.iter().find(|(_, name)| name.to_lowercase() == self.name.trim().to_lowercase());
        let names = installed.iter().map(|(_, name)| name.as_str());
        let (path, name) = found.with_context(|| text::unknown("installed pack", &self.name, names))?;
        packs::remove(path)?;
        self.format.print(&json!({ "name": name }), format!("removed {name}")).map(|()| Verdict::Passed)
    }
}

/// List the maps, missions, campaigns, mods, commanders, AIs and plans that are shipped or installed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  redoubt catalogue --json")]
pub struct Catalogue {
    #[command(flatten)]
    format: Format,
}

impl Catalogue {
    pub fn run(self) -> Result<Verdict> {
        let catalogue = content::Catalogue::read();
        output::warn_each(&catalogue.broken);
        let listed = catalogue.listed();
        if self.format.json {
            return listed.iter().try_for_each(output::json).map(|()| Verdict::Passed);
        }
        let row = |listed: &Listed| {
            let origin = if listed.shipped { "" } else { "yours" };
            vec![listed.kind.into(), listed.name.clone(), listed.title.clone(), credit(listed), origin.into()]
        };
        output::say(output::table(&Vec::from_iter(listed.iter().map(row)))).map(|()| Verdict::Passed)
    }
}

/// `1.2 by Ann`, as far as it has them.
fn credit(listed: &Listed) -> String {
    let by = listed.author.as_ref().map(|author| format!("by {author}"));
    Vec::from_iter(listed.version.clone().into_iter().chain(by)).join(" ")
}

/// `the mod tank 1.2 by Ann`.
fn words(listed: &Listed) -> String {
    output::plain(format!("the {} {} {}", listed.kind, listed.name, credit(listed)).trim_end(), " ")
}
