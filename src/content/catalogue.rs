//! Every mission and map that a menu can offer: the shipped ones, and those in the player's data folder.

use std::path::PathBuf;

use anyhow::Result;

use super::mission::is_mission;
use super::{About, Folder, Mission, home, shipped};

#[derive(Default)]
pub struct Catalogue {
    /// The campaign in order, then the other shipped ones and then the player's own, by name.
    missions: Vec<Mission>,
    /// Why each of the player's other folders is not among them.
    pub broken: Vec<String>,
}

impl Catalogue {
    /// Where the player's own missions go, a folder each.
    pub fn own_folder() -> Result<PathBuf> {
        Ok(home()?.join("missions"))
    }

    /// It reads every mission.toml, so keep it for as long as a screen is open.
    pub fn read() -> Self {
        let entries = Self::own_folder().ok().and_then(|folder| folder.read_dir().ok());
        let folders = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut own: Vec<PathBuf> = folders.filter(|folder| is_mission(folder)).collect();
        own.sort();
        let mut catalogue = Self::default();
        let shipped = shipped::missions().into_iter().map(|name| shipped::address(&name).into());
        for name in shipped.chain(own) {
            match Mission::open(&name) {
                Ok(mission) => catalogue.missions.push(mission),
                Err(error) => catalogue.broken.push(format!("{error:#}")),
            }
        }
        catalogue.missions.sort_by_key(|mission| (mission.is_own(), mission.chapter.unwrap_or(u32::MAX)));
        catalogue
    }

    /// The shipped missions that have a chapter, in order. The tutorial is chapter 0.
    pub fn campaign(&self) -> impl Iterator<Item = &Mission> {
        self.missions.iter().filter(|mission| !mission.is_own() && mission.chapter.is_some())
    }

    /// The player's own missions that have a script.
    pub fn own(&self) -> impl Iterator<Item = &Mission> {
        self.missions.iter().filter(|mission| mission.is_own() && mission.has_script)
    }

    /// What a skirmish can be fought on.
    pub fn maps(&self) -> impl Iterator<Item = &Mission> {
        self.missions.iter().filter(|mission| !mission.has_script && mission.rules.battle.reactors_decide)
    }

    /// The scripts that can be added to a skirmish.
    pub fn addable(&self) -> impl Iterator<Item = &Mission> {
        self.missions.iter().filter(|mission| mission.addable && mission.has_script)
    }

    /// The mission that a battle was started from. Its name is only compared, never used as a path.
    pub fn find(&self, about: &About) -> Option<&Mission> {
        self.missions.iter().find(|mission| (&mission.name, &mission.title) == (&about.name, &about.title))
    }

    /// The chapter after that one.
    pub fn next_after(&self, about: &About) -> Option<&Mission> {
        let played = self.find(about).filter(|mission| !mission.is_own())?;
        self.campaign().skip_while(|mission| mission.name != played.name).nth(1)
    }
}

impl Mission {
    pub fn is_own(&self) -> bool {
        matches!(self.folder, Folder::Disk(_))
    }

    /// What a [`Request`](super::Request) calls it, as its mission or as an added script.
    pub fn address(&self) -> PathBuf {
        match &self.folder {
            Folder::Shipped(_) => shipped::address(&self.name).into(),
            Folder::Disk(folder) => folder.clone(),
        }
    }
}
