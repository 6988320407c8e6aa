//! Finding test files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::content::{Campaign, Catalogue, Finder, Folder, Mission, Pack, file_in, pack, shipped, text};
use crate::files::Claim;

const FILE: &str = "test.lua";
/// How far below a folder tests are looked for.
const DEPTH: usize = 4;

/// One file of tests.
#[derive(Clone, Debug)]
pub struct Suite {
    pub(super) finder: Finder,
    /// A copy of a pack's files, since a test names AIs, plans and records by their paths.
    unpacked: Option<Arc<TempDir>>,
}

impl Suite {
    /// Those of the shipped missions.
    pub fn shipped() -> Vec<Self> {
        shipped::missions().iter().filter_map(|name| Self::of_shipped(name)).collect()
    }

    /// A file, every test.lua in and under a folder, a campaign's, or a mission's by its name: a shipped one, or one in the data folder.
    pub fn find(path: &Path) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        if let Some(campaign) = Campaign::open(path)? {
            return Self::of_campaign(&campaign);
        } else if Pack::is_at(path) {
            let suite = Self::of_folder(&Folder::Pack(Arc::new(Pack::open(path)?)))?;
            return Ok(vec![suite.with_context(|| format!("{} has no {FILE}", path.display()))?]);
        } else if path.is_file() {
            files.push(path.to_owned());
        } else if path.is_dir() {
            gather(path, DEPTH, &mut files)?;
            ensure!(
                !files.is_empty(),
                "{} has no {FILE}, nor has any folder up to {DEPTH} below it; `redoubt new mission` writes one to copy",
                path.display()
            );
        } else if let Some(suite) = Self::shipped_named(path) {
            return Ok(vec![suite]);
        } else if let Some(own) = Self::in_data_folder(path) {
            return Self::find(&own);
        } else if let Some(suite) = Mission::open(path).map_or(Ok(None), |chapter| Self::of_folder(&chapter.folder))? {
            return Ok(vec![suite]);
        } else {
            let mut names = shipped::missions();
            names.retain(|name| Self::of_shipped(name).is_some());
            bail!(text::unknown(
                "file, folder or shipped test",
                &path.to_string_lossy(),
                names.iter().map(String::as_str)
            ));
        }
        files.iter().map(|file| Ok(Self { finder: Finder::for_file(file)?, unpacked: None })).collect()
    }

    fn in_data_folder(name: &Path) -> Option<PathBuf> {
        let own = Catalogue::own_folder().ok()?.join(name);
        [own.with_added_extension(pack::EXTENSION), own].into_iter().find(|path| path.is_dir() || Pack::is_at(path))
    }

    /// Those of its chapters, in their order.
    fn of_campaign(campaign: &Campaign) -> Result<Vec<Self>> {
        let suites = campaign.missions.iter().filter_map(|mission| Self::of_folder(&mission.folder).transpose());
        let suites = suites.collect::<Result<Vec<_>>>()?;
        ensure!(
            !suites.is_empty(),
            "no chapter of {} has a {FILE}; `redoubt new campaign` writes some to copy",
            campaign.name
        );
        Ok(suites)
    }

    fn of_folder(folder: &Folder) -> Result<Option<Self>> {
        if folder.read(FILE)?.is_none() {
            return Ok(None);
        }
        let mut unpacked = None;
        if let Folder::Pack(pack) = folder {
            let copy = TempDir::new().context("cannot make a temporary folder")?;
            for (inner, bytes) in pack.files() {
                Claim::vacant(&copy.path().join(inner))?.put(bytes)?;
            }
            unpacked = Some(Arc::new(copy));
        }
        Ok(Some(Self { finder: Finder { folder: folder.clone(), main: FILE.into() }, unpacked }))
    }

    /// A warning, if `path` could mean a shipped mission or one of the player's, of which it does.
    pub fn passed_over(path: &Path) -> Option<String> {
        let name = shipped::mission_named(&path.to_string_lossy())?;
        if path.is_dir() {
            return Some(format!(
                "{name} means your folder here; `check`, `run` and `play` may need ./{name} to take it"
            ));
        }
        Self::of_shipped(&name).and_then(|_| Mission::passed_over(path))
    }

    fn shipped_named(path: &Path) -> Option<Self> {
        Self::of_shipped(&shipped::mission_named(&path.to_string_lossy())?)
    }

    fn of_shipped(name: &str) -> Option<Self> {
        Self::of_folder(&Folder::Shipped(format!("missions/{name}"))).ok()?
    }

    /// How messages name it.
    pub fn show(&self) -> String {
        self.finder.folder.show(&self.finder.main)
    }

    /// Its folder's name, or its file's if that is not the usual one, fit for part of a file's name.
    pub fn name(&self) -> String {
        let path = self.show().to_lowercase();
        let path = Path::new(path.strip_suffix(FILE).unwrap_or(&path));
        text::slug(&path.file_stem().unwrap_or("test".as_ref()).to_string_lossy())
    }

    /// The folder on disk that holds it, unless it is shipped or packed.
    pub fn folder(&self) -> Option<&Path> {
        match &self.finder.folder {
            Folder::Disk(folder) | Folder::Edited(folder, _) => Some(folder),
            Folder::Shipped(_) | Folder::Pack(_) => None,
        }
    }

    /// What a Request calls the mission that it lies in, if it lies in one.
    pub(super) fn mission(&self) -> Option<PathBuf> {
        match &self.finder.folder {
            Folder::Shipped(folder) => folder.rsplit('/').next().map(|name| shipped::address(name).into()),
            Folder::Disk(folder) | Folder::Edited(folder, _) => file_in(folder, "mission.toml"),
            Folder::Pack(pack) => Some(pack.path.clone()),
        }
    }

    /// The path of a file that it names. A name that would leave its folder finds nothing.
    pub(super) fn file(&self, name: &str) -> Option<PathBuf> {
        let is_inside = Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        file_in(self.folder().or(self.unpacked.as_deref().map(TempDir::path))?, name).filter(|_| is_inside)
    }

    pub(super) fn source(&self) -> Result<Vec<u8>> {
        self.finder.source(&self.finder.main)?.with_context(|| format!("cannot read {}", self.show()))
    }
}

fn gather(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    files.extend(file_in(folder, FILE));
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?.flatten();
    let shown = entries.filter(|entry| depth > 0 && !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut folders: Vec<PathBuf> = shown.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    folders.iter().try_for_each(|inner| gather(inner, depth - 1, files))
}
