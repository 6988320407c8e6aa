//! A draft and the disk: saving, noticing another program's changes, and the copy that outlives a crash.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::xxh3_64;

use super::draft::{Draft, MISSION};
use crate::content::{Files, Folder, home, text};
use crate::files::{self, Claim, Held, Kind, resolved};

/// A file that an editor may write over. UTF-16 has zeros in it, but decodes.
const TOML: Kind = text::SETTINGS_KIND;
const SPARE: Kind = Kind { name: "unsaved work", begins: |_| true };
const SPARE_BYTES: usize = 64 << 20;

/// mission.toml and the plans, by their paths in lower case.
pub(super) fn read(folder: &Path) -> Result<Files> {
    let folder = Folder::Disk(folder.into());
    let plans = folder.paths_under("plans/")?.into_iter().filter(|path| is_plan(&path.to_lowercase()));
    let mut files = Files::new();
    for path in plans.chain([MISSION.into()]) {
        files.extend(folder.read(&path)?.map(|bytes| (path.to_lowercase(), bytes.into())));
    }
    Ok(files)
}

fn is_plan(path: &str) -> bool {
    let name = path.strip_prefix("plans/").and_then(|file| file.strip_suffix(".toml"));
    name.is_some_and(|name| !name.starts_with('.') && !name.contains(['/', '\\', ':']))
}

/// Unsaved work, as it is kept in the data folder.
#[derive(Serialize, Deserialize)]
pub struct Spare {
    /// Each with the hash of the file that it was to replace.
    files: BTreeMap<String, (Option<u64>, ByteBuf)>,
}

impl Spare {
    /// None if it is damaged, or names a file that is not a draft's.
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let spare: Self = rmp_serde::from_slice(bytes).ok()?;
        spare.files.keys().all(|name| name == MISSION || is_plan(name)).then_some(spare)
    }
}

impl Draft {
    /// The files that saving would write or remove.
    fn unsaved(&self) -> impl Iterator<Item = &String> {
        let changed = self.files.iter().filter(|&(name, bytes)| self.saved.get(name) != Some(bytes));
        let undone =
            self.created.iter().filter(|&name| !self.files.contains_key(name) && self.saved.contains_key(name));
        changed.map(|(name, _)| name).chain(undone)
    }

    pub fn is_saved(&self) -> bool {
        self.unsaved().next().is_none()
    }

    /// Writes only what differs. It refuses to write over a change on disk that has not been heeded.
    pub fn save(&mut self) -> Result<()> {
        let clashes = self.clashes(&read(&self.folder).unwrap_or_default());
        ensure!(clashes.is_empty(), "{} has changed on disk, so nothing was saved", clashes.join(", "));
        let mut names: Vec<String> = self.unsaved().cloned().collect();
        // mission.toml comes after the plans that it names, and before those that it no longer does.
        names.sort_by_key(|name| (!self.files.contains_key(name), name == MISSION));
        for name in names {
            let path = Folder::Disk(self.folder.clone()).path_for(&name)?;
            let Some(bytes) = self.files.get(&name) else {
                Held::new(&path)?.remove()?;
                self.saved.remove(&name);
                continue;
            };
            Claim::new(&path, TOML)?.put(bytes)?;
            if self.saved.insert(name.clone(), bytes.clone()).is_none() && name != MISSION {
                self.created.push(name);
            }
        }
        self.keep_spare()
    }

    /// The files that have been changed both here and on disk. One that is gone from there cannot be lost by a save.
    fn clashes(&self, on_disk: &Files) -> Vec<String> {
        let is_theirs = |name: &&String| {
            on_disk
                .get(*name)
                .is_some_and(|bytes| ![self.saved.get(*name), self.files.get(*name)].contains(&Some(bytes)))
        };
        self.unsaved().filter(is_theirs).cloned().collect()
    }

    /// Takes what another program has changed, as a step of undo, and says whether there was any. If that would lose
    /// work here it takes nothing, and gives the files' names for [`Draft::settle`] to be asked about.
    pub fn follow_disk(&mut self) -> Result<Result<bool, Vec<String>>> {
        let on_disk = read(&self.folder)?;
        match self.clashes(&on_disk) {
            clashes if clashes.is_empty() => self.merge(on_disk, &[]).map(Ok),
            clashes => Ok(Err(clashes)),
        }
    }

    /// Ends a clash by taking the disk's files, which can be undone, or by keeping these for the next save.
    pub fn settle(&mut self, takes_theirs: bool) -> Result<()> {
        let on_disk = read(&self.folder)?;
        let kept = if takes_theirs { Vec::new() } else { self.clashes(&on_disk) };
        self.merge(on_disk, &kept).map(drop)
    }

    fn merge(&mut self, on_disk: Files, kept: &[String]) -> Result<bool> {
        let unsaved = BTreeSet::from_iter(self.unsaved());
        let mut files = (*self.files).clone();
        files.retain(|name, _| on_disk.contains_key(name) || unsaved.contains(name) || name == MISSION);
        for (name, bytes) in on_disk.iter().filter(|&(name, bytes)| self.saved.get(name) != Some(bytes)) {
            if !kept.contains(name) {
                files.insert(name.clone(), bytes.clone());
            }
        }
        let revision = self.revision();
        self.take(files)?;
        self.created.retain(|name| on_disk.get(name) == self.saved.get(name));
        self.saved = on_disk;
        Ok(self.revision() != revision)
    }

    /// It is another number when any file in the folder has been written, such as the script.
    pub fn stamp(&self) -> u64 {
        let paths = Folder::Disk(self.folder.clone()).paths_under("").unwrap_or_default();
        let written = |path: &String| self.folder.join(path).metadata().and_then(|file| file.modified()).ok();
        xxh3_64(format!("{paths:?} {:?}", Vec::from_iter(paths.iter().map(written))).as_bytes())
    }

    pub(super) fn unsaved_work(&self) -> Spare {
        let entry = |name: &String| {
            let replaced = self.saved.get(name).map(|bytes| xxh3_64(bytes));
            Some((name.clone(), (replaced, ByteBuf::from(&**self.files.get(name)?))))
        };
        Spare { files: self.unsaved().filter_map(entry).collect() }
    }

    /// Copies unsaved work to the data folder, or removes the copy if there is none.
    pub fn keep_spare(&self) -> Result<()> {
        let spare = self.unsaved_work();
        if spare.files.is_empty() {
            return self.drop_spare();
        }
        let bytes = rmp_serde::to_vec_named(&spare)?;
        ensure!(bytes.len() <= SPARE_BYTES, "there is too much unsaved work to keep a copy of; save it");
        files::write(&self.spare_path()?, SPARE, &bytes)
    }

    pub fn drop_spare(&self) -> Result<()> {
        let Ok(path) = self.spare_path() else { return Ok(()) };
        if path.exists() { Held::new(&path)?.remove() } else { Ok(()) }
    }

    /// The work that an earlier sitting left unsaved, if any.
    pub fn spare(&self) -> Result<Option<Spare>> {
        let Some(path) = self.spare_path().ok().filter(|path| path.exists()) else { return Ok(None) };
        let spare = Spare::decode(&text::read_within(&path, SPARE_BYTES)?);
        let spare = spare.with_context(|| format!("the unsaved work in {} is damaged", path.display()))?;
        let is_news =
            spare.files.iter().any(|(name, (_, bytes))| self.files.get(name).is_none_or(|it| **it != **bytes));
        Ok(is_news.then_some(spare))
    }

    /// Whether the files that it was to replace have been changed since.
    pub fn has_outrun(&self, spare: &Spare) -> bool {
        spare.files.iter().any(|(name, (hash, _))| self.saved.get(name).map(|bytes| xxh3_64(bytes)) != *hash)
    }

    /// As a step of undo, and unsaved.
    pub fn recover(&mut self, spare: &Spare) -> Result<()> {
        let mut files = (*self.files).clone();
        files.extend(spare.files.iter().map(|(name, (_, bytes))| (name.clone(), bytes.as_slice().into())));
        self.take(files)
    }

    fn spare_path(&self) -> Result<PathBuf> {
        let folder = resolved(&self.folder).or_else(|_| std::path::absolute(&self.folder))?;
        Ok(home()?.join("unsaved").join(format!("{:016x}", xxh3_64(folder.as_os_str().as_encoded_bytes()))))
    }
}
