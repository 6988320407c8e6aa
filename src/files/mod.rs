//! The one way to write, rename or remove a file. It never leaves half a file under a good name, and never harms
//! a file of another kind, or one that another game is working on.

mod claim;
mod lock;
#[cfg(test)]
mod tests;
mod windows;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use claim::{Claim, remove_abandoned_drafts};
pub use lock::{is_busy, lock_file, try_lock};
pub use windows::is_device_name;

/// How much of a file is read to tell its kind.
const TELLING_BYTES: u64 = 1 << 20;

/// A sort of file. One is replaced only by another of its kind.
#[derive(Clone, Copy)]
pub struct Kind {
    /// Such as `a record`.
    pub name: &'static str,
    /// Whether a file that begins with these bytes is one.
    pub begins: fn(&[u8]) -> bool,
}

impl Kind {
    /// Whether there is one at `path`, with something in it.
    pub fn is_at(self, path: &Path) -> bool {
        let is_filled = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        is_filled && File::open(path).is_ok_and(|file| self.check(path, &file).is_ok())
    }

    /// An empty file holds nothing to lose, so it is of any kind.
    fn check(self, path: &Path, file: &File) -> Result<()> {
        let mut start = Vec::new();
        file.take(TELLING_BYTES).read_to_end(&mut start).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            start.is_empty() || (self.begins)(&start),
            "{}: exists and is not {}, so it is left alone",
            path.display(),
            self.name
        );
        Ok(())
    }
}

/// Puts `bytes` at `path` whole, or leaves what was there.
pub fn write(path: &Path, kind: Kind, bytes: &[u8]) -> Result<()> {
    Claim::new(path, kind)?.put(bytes)
}

/// A file that no other game can change while this lives.
pub struct Held<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> Held<'a> {
    /// Waits a little for a game that is changing it.
    pub fn new(path: &'a Path) -> Result<Self> {
        let file = lock::patiently(|| lock::existing(path)).with_context(|| path.display().to_string())?;
        Ok(Self { path, file: file.ok_or_else(|| lock::busy(path))? })
    }

    pub fn of_kind(self, kind: Kind) -> Result<Self> {
        kind.check(self.path, &self.file).map(|()| self)
    }

    /// A symbolic link is removed, and not what it leads to.
    pub fn remove(self) -> Result<()> {
        windows::when_free(|| fs::remove_file(self.path))
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }

    /// `to` must be free, or this file's own name in another letter case.
    pub fn rename(self, to: &Path) -> Result<()> {
        let is_link = self.path.is_symlink();
        let folded = |path: &Path| path.file_name().map(|name| name.to_string_lossy().to_lowercase());
        let is_respelt = folded(self.path) == folded(to) && is_same(self.path, to);
        let _claim = if is_respelt { None } else { Some(Claim::vacant(to)?) };
        if is_link && !is_respelt {
            // A relative link would lead nowhere from another folder.
            #[cfg(web)]
            let symlink = |_, _| Err(std::io::Error::from(std::io::ErrorKind::Unsupported));
            #[cfg(unix)]
            use std::os::unix::fs::symlink;
            #[cfg(windows)]
            use std::os::windows::fs::symlink_file as symlink;
            resolved(self.path).and_then(|file| symlink(file, to)).with_context(|| cannot_write(to))?;
            return self.remove();
        }
        windows::when_free(|| fs::rename(self.path, to)).with_context(|| cannot_write(to))
    }
}

/// The whole path of something that exists, with links followed. Some drives of Windows cannot follow them.
pub fn resolved(path: &Path) -> std::io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| if path.exists() { std::path::absolute(path) } else { Err(error) })
}

/// WASI has no permissions, and so reports that there are none to write.
pub fn is_read_only(metadata: &fs::Metadata) -> bool {
    !cfg!(web) && metadata.permissions().readonly()
}

/// Whether two paths lead to one file.
pub fn is_same(one: &Path, other: &Path) -> bool {
    // A browser's files have one name each.
    if cfg!(web) {
        return one.is_file() && resolved(one).ok() == resolved(other).ok();
    }
    // Opening a pipe would wait for its writer.
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// Refuses an `output` that is `input` under any name.
pub fn check_distinct(input: &Path, output: &Path) -> Result<()> {
    ensure!(!is_same(input, output), "{}: the output would overwrite the input; choose another name", output.display());
    Ok(())
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
