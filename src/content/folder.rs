//! A folder of content, in the binary or on disk.

use std::path::PathBuf;

use anyhow::Result;

use super::document::Document;
use super::{shipped, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folder {
    /// Such as `missions/duel`.
    Shipped(String),
    Disk(PathBuf),
}

impl Folder {
    /// Reads a file by a path such as `modules/late.lua`. A path that would leave the folder finds nothing.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', '\0']);
        if !path.split('/').all(plain) {
            return Ok(None);
        }
        match self {
            Folder::Shipped(folder) => Ok(shipped::file(&format!("{folder}/{path}")).map(Vec::from)),
            Folder::Disk(folder) => {
                Some(folder.join(path)).filter(|file| file.is_file()).map(|file| text::read(&file)).transpose()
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
