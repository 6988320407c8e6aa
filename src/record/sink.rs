//! The file behind a recording. Bytes that cannot be written wait here, and each flush tries again.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{self, Claim};

pub(super) struct Sink {
    path: PathBuf,
    /// The file stays a draft until it holds a record that opens, so a failure harms nothing that was there.
    claim: Option<Claim>,
    file: Option<File>,
    waiting: Vec<u8>,
}

impl Sink {
    pub fn claimed(claim: Claim) -> Self {
        Self { path: claim.path().to_owned(), claim: Some(claim), file: None, waiting: Vec::new() }
    }

    /// Takes the first free name like `path`, and touches nothing until it is flushed.
    pub fn beside(path: PathBuf) -> Self {
        Self { path, claim: None, file: None, waiting: Vec::new() }
    }

    /// Once the file has its name.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|_| &*self.path)
    }

    /// Takes bytes for the next flush.
    pub fn queue(&mut self, bytes: Vec<u8>) {
        if self.waiting.is_empty() { self.waiting = bytes } else { self.waiting.extend(bytes) }
    }

    /// Writes what is waiting, and leaves a draft as a draft.
    pub fn write(&mut self) -> Result<()> {
        let file = match (&mut self.file, &mut self.claim) {
            (Some(file), _) => file,
            (None, Some(claim)) => claim.file(),
            (None, none) => {
                let claim = none.insert(Claim::numbered(&self.path)?);
                self.path = claim.path().to_owned();
                claim.file()
            }
        };
        drain(&mut self.waiting, file).with_context(|| files::cannot_write(&self.path))
    }

    pub fn flush(&mut self) -> Result<()> {
        self.write()?;
        if let Some(claim) = &mut self.claim {
            self.file = Some(claim.publish()?);
            self.claim = None;
        }
        Ok(())
    }

    /// Asks the disk to keep what has been flushed through a power cut.
    pub fn sync(&self) -> Result<()> {
        self.file.as_ref().map_or(Ok(()), File::sync_data).with_context(|| files::cannot_write(&self.path))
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
