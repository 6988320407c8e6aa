//! A campaign: a folder whose manifest orders missions into chapters, and whose modules, plans and art they share.

mod manifest;

use std::collections::BTreeMap;
use std::iter::{once, once_with};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

pub use manifest::{Chapter, Manifest, Speech};

use super::document::Document;
use super::locating::{find_own, is_content};
use super::mission_file::{Sharing, check_requirement};
use super::{Folder, Listed, Mission, Pack, art, file_in, shipped};
use crate::files::resolved;
use crate::sim::ArtFile;

pub const MANIFEST: &str = "campaign.toml";
/// The option by which a chapter learns which of the campaign's difficulties was chosen.
pub const DIFFICULTY: &str = "difficulty";

#[derive(Clone, Debug)]
pub struct Campaign {
    pub name: String,
    pub title: String,
    pub folder: Folder,
    pub manifest: Manifest,
    /// One for each chapter.
    pub missions: Vec<Mission>,
    document: Document,
}

impl Campaign {
    /// The folder of the campaign that a name means: a folder, pack or campaign.toml, one in the player's data
    /// folder, or a shipped one. There is none if it means a mission, or nothing.
    pub fn locate(name: &Path) -> Result<Option<Folder>> {
        if shipped::FIRST_MISSIONS.iter().any(|first| name.as_os_str().eq_ignore_ascii_case(first)) {
            return Ok(None);
        }
        let is_manifest = name.is_file() && name.file_name().is_some_and(|file| file.eq_ignore_ascii_case(MANIFEST));
        let own = if is_manifest { Some(name.with_file_name(".")) } else { find_own(name) };
        let folder = match own {
            Some(file) if file.is_file() => Folder::Pack(Arc::new(Pack::open(&file)?)),
            Some(folder) if is_content(&folder) => Folder::Disk(folder),
            _ => return Ok(shipped::campaign_named(&name.to_string_lossy()).map(|name| of_shipped(&name))),
        };
        Ok(folder.is_campaign().then_some(folder))
    }

    /// The campaign that a name means, if it means one.
    pub fn open(name: &Path) -> Result<Option<Self>> {
        Self::locate(name)?.map(Self::read).transpose()
    }

    pub fn shipped() -> impl Iterator<Item = Result<Self>> {
        shipped::campaigns().into_iter().map(|name| Self::read(of_shipped(&name)))
    }

    pub fn read(folder: Folder) -> Result<Self> {
        let document = folder.document(MANIFEST)?.with_context(|| format!("{} is missing", folder.show(MANIFEST)))?;
        check_requirement(&document)?;
        let manifest = Manifest::read(&document)?;
        let name = folder.name()?;
        let title = manifest.title.clone().unwrap_or_else(|| name.clone());
        let mut campaign = Self { name, title, folder, manifest, missions: Vec::new(), document };
        for index in 0..campaign.manifest.chapters.len() {
            let mission = campaign.read_chapter(index)?;
            campaign.missions.push(mission);
        }
        Ok(campaign)
    }

    fn read_chapter(&self, index: usize) -> Result<Mission> {
        let name = &self.manifest.chapters[index].mission;
        let fault = |message: String| self.document.error(&format!("chapter.{index}.mission"), message);
        let Some(folder) = self.folder.inner(name)?.or_else(|| shipped::folder(name)) else {
            let file = self.folder.show(&format!("{name}/mission.toml"));
            return Err(fault(format!("the chapter {name:?} is missing: there is no {file}")));
        };
        let mission = Mission { campaign: Some(self.name.clone()), ..Mission::of_folder(folder, None)? };
        if mission.is_mod() {
            return Err(fault(format!("{name:?} is a mod, which a chapter can list under `mods`")));
        }
        if let Some(spec) = mission.options.get(DIFFICULTY) {
            for difficulty in &self.manifest.difficulties {
                spec.read(difficulty).map_err(|why| fault(format!("in {name}, the option {DIFFICULTY}: {why}")))?;
            }
        }
        Ok(mission)
    }

    pub fn chapters(&self) -> impl Iterator<Item = (&Chapter, &Mission)> {
        self.manifest.chapters.iter().zip(&self.missions)
    }

    pub fn is_own(&self) -> bool {
        !matches!(self.folder, Folder::Shipped(_))
    }

    /// The difficulty that a player begins with: `normal` if there is one, or else the first.
    pub fn usual_difficulty(&self) -> Option<&String> {
        self.difficulty_named("normal").or(self.manifest.difficulties.first())
    }

    pub fn difficulty_named(&self, name: &str) -> Option<&String> {
        self.manifest.difficulties.iter().find(|known| known.eq_ignore_ascii_case(name))
    }

    /// A picture that the manifest names.
    pub fn picture(&self, path: &str) -> Result<ArtFile> {
        let file = self.folder.art_file(&path.trim().replace('\\', "/"))?;
        file.with_context(|| format!("there is no {}", self.folder.show(path)))
    }

    /// The first picture of the manifest that is missing or broken.
    pub fn art_fault(&self) -> Option<anyhow::Error> {
        let Manifest { picture, cast, chapters, .. } = &self.manifest;
        let portraits = cast.iter().map(|(name, character)| (format!("cast.{name}"), &character.portrait));
        let scenes = chapters.iter().enumerate().map(|(index, it)| (format!("chapter.{index}.picture"), &it.picture));
        let named = [("picture".to_owned(), picture)].into_iter().chain(portraits).chain(scenes);
        let by_path: BTreeMap<&String, String> = named.filter_map(|(key, path)| Some((path.as_ref()?, key))).collect();
        let mut pixels = 0;
        by_path.into_iter().find_map(|(path, key)| {
            let decoded = self.picture(path).and_then(|file| {
                let bytes = file.bytes.unwrap_or_default();
                pixels += art::picture::pixels(&bytes)?;
                if pixels > art::PIXELS {
                    bail!("the pictures are past the limit of {} million pixels", art::PIXELS >> 20);
                }
                art::picture::decode(&bytes)
            });
            decoded.err().map(|error| self.document.error(&key, format!("{error:#}")))
        })
    }

    /// The missions in its folder that are no chapter, and so are never played.
    pub fn unlisted(&self) -> Vec<String> {
        let paths = self.folder.paths_under("").unwrap_or_default();
        let names =
            paths.iter().filter_map(|path| path.split_once('/').filter(|it| it.1.eq_ignore_ascii_case("mission.toml")));
        let is_mod = |name| {
            self.folder
                .inner(name)
                .ok()
                .flatten()
                .and_then(|it| Mission::of_folder(it, None).ok())
                .is_some_and(|it| it.is_mod())
        };
        let is_chapter = |name: &str| self.missions.iter().any(|mission| mission.name == name);
        names.filter(|(name, _)| !is_chapter(name) && !is_mod(name)).map(|(name, _)| name.into()).collect()
    }

    pub fn listed(&self) -> Listed {
        let Manifest { author, version, .. } = &self.manifest;
        Listed {
            kind: "campaign",
            name: self.name.clone(),
            title: self.title.clone(),
            author: author.clone().filter(|it| !it.trim().is_empty()),
            version: version.clone().filter(|it| !it.trim().is_empty()),
            shipped: !self.is_own(),
        }
    }
}

fn of_shipped(name: &str) -> Folder {
    Folder::Shipped(format!("campaigns/{name}"))
}

impl Folder {
    /// A folder that has a mission.toml as well was a mission before there were campaigns, and stays one.
    pub fn is_campaign(&self) -> bool {
        let has = |file| !matches!(self.read(file), Ok(None));
        has(MANIFEST) && !has("mission.toml")
    }

    /// Where a mission's modules, plans and art are looked for: here, in its campaign, and in the one that it `uses`.
    pub(in crate::content) fn with_shared(&self) -> impl Iterator<Item = Folder> {
        let used = || self.used().filter(|_| !matches!(self, Folder::Shipped(_)));
        once(self.clone()).chain(once_with(|| self.campaign()).chain(once_with(used)).flatten())
    }

    fn used(&self) -> Option<Folder> {
        let name = self.document("mission.toml").ok()??.parse::<Sharing>().ok()?.uses?;
        shipped::campaign_named(&name).map(|name| of_shipped(&name))
    }

    /// That of the campaign which it is a chapter of. Shipped chapters lie among the other shipped missions.
    pub fn campaign(&self) -> Option<Folder> {
        let outer = match self {
            Folder::Shipped(_) => return self.used(),
            Folder::Disk(folder) | Folder::Edited(folder, _) => {
                let outer = resolved(&Path::new(".").join(folder)).ok()?.parent()?.to_owned();
                file_in(&outer, MANIFEST).map(|_| Folder::Disk(outer))?
            }
            Folder::Pack(pack) => Folder::Pack(pack.outer.clone()?),
        };
        outer.is_campaign().then_some(outer)
    }
}
