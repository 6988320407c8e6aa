//! Every mission, campaign, map and mod that a menu can offer: the shipped ones, and those in the player's data folder.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::locating::{find_own, is_content, locate};
use super::{About, Campaign, Folder, LEVELS, Mission, home, plans, shipped};

#[derive(Default)]
pub struct Catalogue {
    /// The shipped ones and then the player's own, by `chapter` and then by name.
    missions: Vec<Mission>,
    pub campaigns: Vec<Campaign>,
    /// Why each of the player's other folders is not among them.
    pub broken: Vec<String>,
}

impl Catalogue {
    /// Where the player's own missions go, a folder or a pack each.
    pub fn own_folder() -> Result<PathBuf> {
        Ok(home()?.join("missions"))
    }

    /// Each folder and pack there.
    pub(super) fn own_paths() -> Vec<PathBuf> {
        let entries = Self::own_folder().ok().and_then(|folder| folder.read_dir().ok());
        let folders = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut own: Vec<PathBuf> = folders.filter(|path| is_content(path) && !is_hidden(path)).collect();
        own.sort();
        own
    }

    /// The folders there that the editor can open, with those of chapters.
    #[cfg(feature = "view")]
    pub fn own_folders() -> Vec<PathBuf> {
        let with_chapters = |folder: PathBuf| {
            let inner = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            if Folder::Disk(folder.clone()).is_campaign() { inner.collect() } else { vec![folder] }
        };
        let mut folders: Vec<PathBuf> = Self::own_paths().into_iter().flat_map(with_chapters).collect();
        folders.retain(|folder| folder.is_dir() && is_content(folder));
        folders.sort();
        folders
    }

    /// A place there for a new one, with this name or else a number after it, so that the name means nothing else.
    #[cfg(feature = "view")]
    pub fn vacant_folder(name: &str) -> Result<PathBuf> {
        let folder = Self::own_folder()?;
        let is_free = |name: &String| {
            let taken = [name.clone(), format!("{name}.{}", super::pack::EXTENSION)];
            shipped::mission_named(name).or_else(|| shipped::campaign_named(name)).is_none()
                && taken.iter().all(|file| matches!(super::folder::in_any_case(&folder, Path::new(file)), Ok(None)))
        };
        let mut names = (1..).map(|count| if count == 1 { name.into() } else { format!("{name}-{count}") });
        Ok(folder.join(names.find(is_free).unwrap_or_default()))
    }

    /// It reads every mission.toml, so keep it for as long as a screen is open.
    pub fn read() -> Self {
        let mut catalogue = Self::default();
        for campaign in Campaign::shipped() {
            catalogue.add(campaign.map(Content::Campaign));
        }
        for name in shipped::missions() {
            let mut chapters = catalogue.campaigns.iter().flat_map(|campaign| &campaign.missions);
            let chapter = chapters.find(|chapter| chapter.name == name).cloned();
            let mission = chapter.map_or_else(|| Mission::open(shipped::address(&name)), Ok);
            catalogue.add(mission.map(Content::Mission));
        }
        for path in Self::own_paths() {
            catalogue.add(Content::open(&path));
        }
        catalogue.missions.sort_by_key(|mission| (mission.is_own(), mission.chapter.unwrap_or(u32::MAX)));
        catalogue
    }

    fn add(&mut self, content: Result<Content>) {
        match content {
            Ok(Content::Mission(mission)) => self.missions.push(mission),
            Ok(Content::Campaign(campaign)) => self.campaigns.push(campaign),
            Err(error) => self.broken.push(format!("{error:#}")),
        }
    }

    /// The shipped missions that are in the menu but in no campaign.
    pub fn lessons(&self) -> impl Iterator<Item = &Mission> {
        self.missions.iter().filter(|mission| !mission.is_own() && mission.chapter.is_some())
    }

    /// The player's own missions that have a script, but for installed mods.
    pub fn own(&self) -> impl Iterator<Item = &Mission> {
        self.missions
            .iter()
            .filter(|mission| mission.is_own() && mission.has_script && !(mission.is_mod() && mission.is_packed()))
    }

    /// What a skirmish can be fought on.
    pub fn maps(&self) -> impl Iterator<Item = &Mission> {
        self.missions
            .iter()
            .filter(|mission| !mission.has_script && !mission.is_mod() && mission.rules.battle.reactors_decide)
    }

    /// The mods that can be added to a skirmish. One of the player's hides a shipped one of its name.
    pub fn addable(&self) -> impl Iterator<Item = &Mission> {
        self.visible().filter(|mission| mission.is_mod_for_all())
    }

    pub fn commanders(&self) -> impl Iterator<Item = &Mission> {
        self.visible().filter(|mission| mission.commander)
    }

    /// The mods and commanders, and whatever else has been installed from a pack.
    pub fn mods(&self) -> impl Iterator<Item = &Mission> {
        self.visible().filter(|mission| mission.is_mod() || mission.is_packed())
    }

    /// Those of every campaign, mission and mod.
    pub(super) fn folders(&self) -> Vec<Folder> {
        let of_campaigns = self.campaigns.iter().map(|campaign| &campaign.folder);
        self.visible().map(|mission| &mission.folder).chain(of_campaigns).cloned().collect()
    }

    fn visible(&self) -> impl Iterator<Item = &Mission> {
        let is_hidden = |shipped: &Mission| {
            let mut own = self.missions.iter().filter(|other| other.is_own());
            shipped.is_mod() && own.any(|other| other.is_mod() && other.name.eq_ignore_ascii_case(&shipped.name))
        };
        self.missions.iter().filter(move |mission| mission.is_own() || !is_hidden(mission))
    }

    /// All of it, with the AIs and the plans, by kind.
    pub fn listed(&self) -> Vec<Listed> {
        let mut listed: Vec<Listed> = self.visible().map(Mission::listed).collect();
        for campaign in &self.campaigns {
            let own = campaign.missions.iter().filter(|mission| mission.is_own());
            listed.extend([campaign.listed()].into_iter().chain(own.map(Mission::listed)));
        }
        let mut add = |kind, name: &str, title: Option<String>, shipped| {
            let title = title.filter(|title| !title.is_empty()).unwrap_or_else(|| name.into());
            listed.push(Listed { kind, name: name.into(), title, author: None, version: None, shipped });
        };
        for level in LEVELS {
            add("ai", level, None, true);
        }
        for (_, name) in own_files("ai", "lua") {
            add("ai", &name, None, false);
        }
        for name in plans::shipped_names() {
            add("plan", &name, plans::title(&Folder::Shipped("scripts/plans".into()), &name), true);
        }
        for (path, name) in own_files("plans", "toml") {
            add("plan", &name, plans::title(&Folder::Disk(path.with_file_name(".")), &name), false);
        }
        const KINDS: [&str; 7] = ["map", "mission", "campaign", "mod", "commander", "ai", "plan"];
        listed.sort_by_key(|listed| KINDS.iter().position(|&kind| kind == listed.kind));
        listed
    }

    /// The mission that a battle was started from. Its name is only compared, never used as a path.
    pub fn find(&self, about: &About) -> Option<&Mission> {
        match self.find_chapter(about) {
            Some((campaign, place)) => Some(&campaign.missions[place]),
            None => self.missions.iter().find(|mission| (&mission.name, &mission.title) == (&about.name, &about.title)),
        }
    }

    /// The campaign that a battle was a chapter of, and its place there. An update may have changed its title, and a
    /// save of the first release names no campaign.
    pub fn find_chapter(&self, about: &About) -> Option<(&Campaign, usize)> {
        let is_it = |mission: &Mission| match &about.campaign {
            Some(_) => mission.campaign == about.campaign,
            None => !mission.is_own() && mission.folder.campaign().is_some() && mission.title == about.title,
        };
        let place_in =
            |it: &Campaign| it.missions.iter().position(|mission| mission.name == about.name && is_it(mission));
        self.campaigns.iter().find_map(|campaign| Some((campaign, place_in(campaign)?)))
    }
}

/// What a folder or a pack holds.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "there are few, and most are missions")]
pub enum Content {
    Mission(Mission),
    Campaign(Campaign),
}

impl Content {
    pub fn open(name: &Path) -> Result<Self> {
        Self::of_folder(locate(name, find_own(name), shipped::FIRST_MISSIONS)?)
    }

    pub fn of_folder(folder: Folder) -> Result<Self> {
        match folder.is_campaign() {
            true => Campaign::read(folder).map(Self::Campaign),
            false => Mission::of_folder(folder, None).map(Self::Mission),
        }
    }

    pub fn listed(&self) -> Listed {
        match self {
            Self::Mission(mission) => mission.listed(),
            Self::Campaign(campaign) => campaign.listed(),
        }
    }
}

/// One line of `redoubt catalogue`.
#[derive(Serialize)]
pub struct Listed {
    pub kind: &'static str,
    pub name: String,
    pub title: String,
    pub author: Option<String>,
    pub version: Option<String>,
    pub shipped: bool,
}

/// The files of one type in a folder of the data folder, each with its name.
pub fn own_files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let entries = home().ok().and_then(|home| home.join(folder).read_dir().ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)));
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into();
    let mut files: Vec<_> = wanted.map(|path| (path.clone(), stem(&path))).collect();
    files.sort();
    files
}

/// Such as the draft of a pack that is being installed.
fn is_hidden(path: &Path) -> bool {
    path.is_file() && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

impl Mission {
    pub fn listed(&self) -> Listed {
        let kind = match self {
            Mission { commander: true, .. } => "commander",
            Mission { addable: true, .. } => "mod",
            Mission { has_script: true, .. } | Mission { campaign: Some(_), .. } => "mission",
            _ => "map",
        };
        let (name, title) = (self.name.clone(), self.title.clone());
        let (author, version) = (self.author.clone(), self.version.clone());
        Listed { kind, name, title, author, version, shipped: !self.is_own() }
    }

    fn is_packed(&self) -> bool {
        matches!(self.folder, Folder::Pack(_))
    }
}
