//! A folder of content, in the binary, on disk or in a pack.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::document::Document;
use super::pack::{self, Pack, PackedFile};
use super::{art, shipped, text};
use crate::files::resolved;
use crate::sim::ArtFile;

/// How many files and folders are looked at in one walk.
const WALK_ENTRIES: usize = 20_000;

/// By their paths in a folder, in lower case.
pub type Files = BTreeMap<String, Arc<[u8]>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folder {
    /// Such as `missions/duel`.
    Shipped(String),
    Disk(PathBuf),
    /// One on disk, with files that the editor has not saved yet.
    Edited(PathBuf, Arc<Files>),
    Pack(Arc<Pack>),
}

impl Folder {
    /// Reads a file by a path such as `modules/late.lua`, in any letter case. A path that would leave the folder
    /// finds nothing.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.read_as_spelt(path, text::FILE_BYTES)?.map(|(bytes, _)| bytes))
    }

    /// The same for a picture or a sound.
    pub(super) fn art_file(&self, path: &str) -> Result<Option<ArtFile>> {
        match self {
            Folder::Pack(pack) => Ok(pack.file(path).map(PackedFile::as_art)),
            _ => Ok(self.read_as_spelt(path, art::FILE_BYTES)?.map(|(bytes, _)| art::file(bytes.into()))),
        }
    }

    /// Also says whether the file's name has the very letter case of `path`.
    pub(super) fn read_as_spelt(&self, path: &str, limit: usize) -> Result<Option<(Vec<u8>, bool)>> {
        let plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', '\0']);
        if !path.split('/').all(plain) {
            return Ok(None);
        }
        match self {
            Folder::Shipped(folder) => Ok(shipped::file(&format!("{folder}/{path}")).map(|bytes| (bytes.into(), true))),
            Folder::Edited(_, files) if files.contains_key(&path.to_lowercase()) => {
                Ok(Some((files[&path.to_lowercase()].to_vec(), true)))
            }
            Folder::Disk(folder) | Folder::Edited(folder, _) => {
                let file = in_any_case(folder, Path::new(path))?.filter(|file| file.is_file());
                file.map(|file| Ok((text::read_within(&file, limit)?, file.ends_with(path)))).transpose()
            }
            Folder::Pack(pack) => Ok(pack.file(path).map(|file| (file.bytes.to_vec(), file.path == path))),
        }
    }

    /// The files in and under a folder of its own, such as `art/`, in any letter case.
    pub fn paths_under(&self, inner: &str) -> Result<Vec<String>> {
        Ok(match self {
            Folder::Shipped(folder) => {
                let names = shipped::names(&format!("{folder}/{inner}"), "");
                names.iter().map(|name| format!("{inner}{name}")).collect()
            }
            Folder::Disk(folder) | Folder::Edited(folder, _) => {
                match in_any_case(folder, Path::new(inner))?.filter(|found| found.is_dir()) {
                    Some(found) => walk(&found, inner)?,
                    None => Vec::new(),
                }
            }
            Folder::Pack(pack) => {
                let paths = pack.files().map(|(path, _)| path.to_owned());
                paths.filter(|path| path.to_lowercase().starts_with(inner)).collect()
            }
        })
    }

    /// All that a pack of it would hold.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let of_pack = |pack: &Pack| pack.files().map(|(path, bytes)| (path.into(), bytes.into())).collect();
        match self {
            Folder::Disk(folder) | Folder::Edited(folder, _) => Ok(of_pack(&Pack::of_folder(folder)?)),
            Folder::Pack(pack) => Ok(of_pack(pack)),
            Folder::Shipped(_) => {
                let with_bytes = |path: String| Ok((path.clone(), self.read(&path)?.unwrap_or_default()));
                self.paths_under("")?.into_iter().map(with_bytes).collect()
            }
        }
    }

    /// The folder of a mission or a mod that lies directly in this one.
    pub(super) fn inner(&self, name: &str) -> Result<Option<Folder>> {
        if name.contains('/') || self.read(&format!("{name}/mission.toml"))?.is_none() {
            return Ok(None);
        }
        Ok(match self {
            Folder::Shipped(folder) => Some(Folder::Shipped(format!("{folder}/{name}"))),
            Folder::Disk(folder) | Folder::Edited(folder, _) => in_any_case(folder, Path::new(name))?.map(Folder::Disk),
            Folder::Pack(pack) => Some(Folder::Pack(Arc::new(Pack::within(pack, name)))),
        })
    }

    /// Where to write one of the files of a folder on disk, so that none is doubled in another letter case.
    #[cfg(any(test, feature = "view"))]
    pub fn path_for(&self, path: &str) -> Result<PathBuf> {
        let step = |folder: PathBuf, part| Ok(in_any_case(&folder, Path::new(part))?.unwrap_or(folder.join(part)));
        path.split('/').try_fold(self.address(), step)
    }

    pub fn name(&self) -> Result<String> {
        Ok(match self {
            Folder::Shipped(folder) => folder.rsplit('/').next().unwrap_or_default().into(),
            Folder::Disk(folder) | Folder::Edited(folder, _) => {
                resolved(folder)?.file_name().unwrap_or_default().to_string_lossy().into()
            }
            Folder::Pack(pack) => pack.name.clone(),
        })
    }

    /// What a [`Request`](super::Request) or a command calls it.
    pub fn address(&self) -> PathBuf {
        match self {
            Folder::Shipped(folder) => shipped::address(folder.rsplit('/').next().unwrap_or_default()).into(),
            Folder::Disk(folder) | Folder::Edited(folder, _) => folder.clone(),
            Folder::Pack(pack) => pack.path.clone(),
        }
    }

    /// How messages name one of its files, which is with `/` on every system, as scripts do.
    pub fn show(&self, path: &str) -> String {
        let file = match self {
            Folder::Shipped(folder) => return format!("{folder}/{path}"),
            Folder::Disk(folder) | Folder::Edited(folder, _) => folder.join(path),
            Folder::Pack(pack) => pack.path.join(path),
        };
        file.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub(super) fn document(&self, path: &str) -> Result<Option<Document>> {
        Ok(self.read(path)?.map(|bytes| Document::new(self.show(path), &bytes)))
    }
}

/// Whatever is in and under `folder` and is no folder itself, in order and after `prefix`. It leaves out hidden files,
/// and follows no link.
pub(super) fn walk(folder: &Path, prefix: &str) -> Result<Vec<String>> {
    let (mut paths, mut pending, mut seen) = (Vec::new(), vec![(folder.to_owned(), prefix.to_owned())], 0);
    while let Some((inner, prefix)) = pending.pop() {
        for entry in inner.read_dir().with_context(|| format!("cannot read {}", inner.display()))?.flatten() {
            seen += 1;
            ensure!(seen <= WALK_ENTRIES, "{} is past the limit of {WALK_ENTRIES} files", folder.display());
            let name = entry.file_name().to_string_lossy().into_owned();
            if pack::is_litter(&name) {
                continue;
            }
            if entry.file_type().is_ok_and(|sort| sort.is_dir()) {
                pending.push((entry.path(), format!("{prefix}{name}/")));
            } else {
                paths.push(format!("{prefix}{name}"));
            }
        }
    }
    paths.sort();
    Ok(paths)
}

/// What `path` names in `folder`, whatever its letter case. It goes by the folders' own lists, so that the answer is
/// the same on a file system that minds case and on one that does not.
pub(super) fn in_any_case(folder: &Path, path: &Path) -> Result<Option<PathBuf>> {
    let mut found = folder.to_owned();
    for part in path {
        let entries = Path::new(".").join(&found).read_dir().into_iter().flatten().flatten();
        let lower = part.to_string_lossy().to_lowercase();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        names.retain(|name| name.to_string_lossy().to_lowercase() == lower);
        names.sort();
        match &names[..] {
            _ if names.iter().any(|name| name == part) => found.push(part),
            [] => return Ok(None),
            [only] => found.push(only),
            [one, other, ..] => bail!(
                "{} and {} differ only in letter case, so either could be meant; rename one",
                found.join(one).display(),
                other.display()
            ),
        }
    }
    Ok(Some(found))
}

/// The file of that name in `folder`, in any letter case. Of several, it is left to whoever reads it to say so.
pub fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    in_any_case(folder, Path::new(name)).map_or(Some(folder.join(name)), |file| file.filter(|file| file.is_file()))
}
