//! Finding test files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::content::{Catalogue, Finder, Folder, Mission, file_in, shipped, text};

const FILE: &str = "test.lua";
/// How far below a folder tests are looked for.
const DEPTH: usize = 4;

/// One file of tests.
#[derive(Clone, Debug)]
pub struct Suite {
    pub(super) finder: Finder,
}

impl Suite {
    /// Those of the shipped missions.
    pub fn shipped() -> Vec<Self> {
        shipped::missions().iter().filter_map(|name| Self::of_shipped(name)).collect()
    }

    /// A file, every test.lua in and under a folder, or a mission's by its name: a shipped one, or one in the data folder.
    pub fn find(path: &Path) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        if path.is_file() {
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
        } else if let Some(own) = Catalogue::own_folder().ok().map(|own| own.join(path)).filter(|own| own.is_dir()) {
            return Self::find(&own);
        } else {
            let mut names = shipped::missions();
            names.retain(|name| Self::of_shipped(name).is_some());
            bail!(text::unknown(
                "file, folder or shipped test",
                &path.to_string_lossy(),
                names.iter().map(String::as_str)
            ));
        }
        files.iter().map(|file| Ok(Self { finder: Finder::for_file(file)? })).collect()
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
        shipped::file(&format!("missions/{name}/{FILE}"))?;
        Some(Self { finder: Finder { folder: Folder::Shipped(format!("missions/{name}")), main: FILE.into() } })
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

    /// The folder on disk that holds it, unless it is shipped.
    pub fn folder(&self) -> Option<&Path> {
        match &self.finder.folder {
            Folder::Disk(folder) => Some(folder),
            Folder::Shipped(_) => None,
        }
    }

    /// What a Request calls the mission that it lies in, if it lies in one.
    pub(super) fn mission(&self) -> Option<PathBuf> {
        match &self.finder.folder {
            Folder::Shipped(folder) => folder.rsplit('/').next().map(|name| shipped::address(name).into()),
            Folder::Disk(folder) => file_in(folder, "mission.toml"),
        }
    }

    /// The path of a file that it names. A name that would leave its folder finds nothing.
    pub(super) fn file(&self, name: &str) -> Option<PathBuf> {
        let is_inside = Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        file_in(self.folder()?, name).filter(|_| is_inside)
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
