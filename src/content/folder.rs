//! A folder of content, in the binary or on disk.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::document::Document;
use super::{shipped, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folder {
    /// Such as `missions/duel`.
    Shipped(String),
    Disk(PathBuf),
}

impl Folder {
    /// Reads a file by a path such as `modules/late.lua`, in any letter case. A path that would leave the folder
    /// finds nothing.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.read_as_spelt(path)?.map(|(bytes, _)| bytes))
    }

    /// Also says whether the file's name has the very letter case of `path`.
    pub(super) fn read_as_spelt(&self, path: &str) -> Result<Option<(Vec<u8>, bool)>> {
        let plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', '\0']);
        if !path.split('/').all(plain) {
            return Ok(None);
        }
        match self {
            Folder::Shipped(folder) => Ok(shipped::file(&format!("{folder}/{path}")).map(|bytes| (bytes.into(), true))),
            Folder::Disk(folder) => {
                let file = in_any_case(folder, Path::new(path))?.filter(|file| file.is_file());
                file.map(|file| Ok((text::read(&file)?, file.ends_with(path)))).transpose()
            }
        }
    }

    /// How messages name one of its files.
    pub fn show(&self, path: &str) -> String {
        match self {
            Folder::Shipped(folder) => format!("{folder}/{path}"),
            Folder::Disk(folder) => folder.join(path).display().to_string(),
        }
    }

    pub(super) fn document(&self, path: &str) -> Result<Option<Document>> {
        Ok(self.read(path)?.map(|bytes| Document::new(self.show(path), &bytes)))
    }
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
