//! The file behind a recording. Bytes that cannot be written wait here, and each flush tries again.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::files;
use super::library::EXTENSION;

pub(super) struct Sink {
    path: PathBuf,
    /// Whether to take `path` itself, or else the first free name like it.
    replaces: bool,
    /// The file stays a draft until it holds a record that opens, so a failure harms nothing that was there.
    draft: Option<NamedTempFile>,
    file: Option<File>,
    waiting: Vec<u8>,
}

impl Sink {
    /// Refuses at once a path that cannot be written.
    pub fn at(path: &Path) -> Result<Self> {
        let path = files::destination(path)?;
        Ok(Self { draft: Some(files::draft_for(&path)?), path, replaces: true, file: None, waiting: Vec::new() })
    }

    /// Touches nothing until it is flushed.
    pub fn beside(path: PathBuf) -> Self {
        Self { path, replaces: false, draft: None, file: None, waiting: Vec::new() }
    }

    /// Once the file has its name.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|_| &*self.path)
    }

    pub fn flush(&mut self, bytes: Vec<u8>) -> Result<()> {
        self.waiting.extend(bytes);
        if let Some(file) = &mut self.file {
            return drain(&mut self.waiting, file).with_context(|| files::cannot_write(&self.path));
        }
        let draft = match &mut self.draft {
            Some(draft) => draft,
            none => none.insert(files::draft_for(&self.path)?),
        };
        let file = draft.as_file_mut();
        let written = drain(&mut self.waiting, file).and_then(|()| file.sync_data());
        written.and_then(|()| self.name_draft()).with_context(|| files::cannot_write(&self.path))
    }

    /// Asks the disk to keep what has been flushed through a power cut.
    pub fn sync(&self) -> Result<()> {
        self.file.as_ref().map_or(Ok(()), File::sync_data).with_context(|| files::cannot_write(&self.path))
    }

    fn name_draft(&mut self) -> io::Result<()> {
        let (mut path, mut number) = (self.path.clone(), 1);
        while let Some(draft) = self.draft.take() {
            match if self.replaces { draft.persist(&path) } else { draft.persist_noclobber(&path) } {
                Ok(file) => (self.file, self.path) = (Some(file), path.clone()),
                Err(failure) => {
                    self.draft = Some(failure.file);
                    if self.replaces || failure.error.kind() != io::ErrorKind::AlreadyExists {
                        return Err(failure.error);
                    }
                    number += 1;
                    let stem = self.path.file_stem().unwrap_or_default().display();
                    path = self.path.with_file_name(format!("{stem}-{number}.{EXTENSION}"));
                }
            }
        }
        Ok(())
    }
}

/// Writes as much as will go, and keeps exactly the rest, so that a retry leaves no seam.
pub(super) fn drain(waiting: &mut Vec<u8>, out: &mut impl Write) -> io::Result<()> {
    while !waiting.is_empty() {
        match out.write(waiting) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(count) => drop(waiting.drain(..count)),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    waiting.shrink_to_fit();
    Ok(())
}
