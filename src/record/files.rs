//! Files that several games share: locks, and writes that never leave half a file under a good name.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::block::MAGIC;

pub(super) const DRAFT_PREFIX: &str = ".draft-";

/// Marks `file` as being written, until it is closed or its process dies.
pub(super) fn lock(file: &File) -> io::Result<()> {
    // A Windows lock would shut readers out too. There, `is_busy` goes by the open handle instead.
    if cfg!(windows) {
        return Ok(());
    }
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        // A file system that has no locks can still hold a record.
        Ok(()) | Err(fs::TryLockError::Error(_)) => Ok(()),
    }
}

/// Whether some game is writing `path`.
#[cfg(not(windows))]
pub(super) fn is_busy(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

#[cfg(windows)]
pub(super) fn is_busy(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
    const SHARING_VIOLATION: i32 = 32;
    let opened = File::options().read(true).share_mode(SHARE_READ_AND_DELETE).open(path);
    opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

/// Takes the lock on an existing file, so that it can be replaced, renamed or removed. Keep the handle meanwhile.
pub(super) fn hold(path: &Path) -> Result<File> {
    // Another game may have it for an instant, just to ask whether it is busy.
    for _ in 0..10 {
        let file = File::open(path).with_context(|| path.display().to_string())?;
        let stamp =
            |metadata: io::Result<fs::Metadata>| metadata.ok().map(|found| (found.len(), found.modified().ok()));
        if !is_busy(path) && lock(&file).is_ok() && stamp(file.metadata()) == stamp(fs::metadata(path)) {
            return Ok(file);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    bail!("{}: another game is writing it; try again when that has finished", path.display())
}

/// A locked, hidden file in `folder`, which vanishes unless it is given a name.
pub(super) fn draft(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    // Opened by hand to get a plain file's permissions, not a temporary one's.
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create)?;
    lock(draft.as_file())?;
    Ok(draft)
}

/// A draft that is to take the place of `path`.
pub(super) fn draft_for(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    draft(folder).with_context(|| cannot_write(path))
}

/// Puts `bytes` at `path` whole, or leaves what was there.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_file(path, |file| file.write_all(bytes).with_context(|| cannot_write(path)))
}

/// Puts all that `write` writes at `path`, or leaves what was there.
pub fn write_file(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let mut draft = draft_for(path)?;
    write(draft.as_file_mut())?;
    draft.as_file().sync_all().with_context(|| cannot_write(path))?;
    draft.persist(path).map_err(|failure| failure.error).with_context(|| cannot_write(path))?;
    Ok(())
}

/// Where a record for `path` really goes, once it is known to replace nothing but an idle record.
pub(super) fn destination(path: &Path) -> Result<PathBuf> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(path.to_owned()) };
    ensure!(metadata.is_file(), "{}: not a plain file; give the name of a .replay file to write", path.display());
    ensure!(
        looks_like_record(&hold(path)?)?,
        "{}: exists and is not a record, so it is left alone; choose another name",
        path.display()
    );
    Ok(fs::canonicalize(path)?)
}

/// Refuses a path that a record could not be written to later.
pub fn check_writable(path: &Path) -> Result<()> {
    draft_for(&destination(path)?).map(drop)
}

/// Whether `file` begins as a record does, as far as it goes.
pub(super) fn looks_like_record(file: &File) -> io::Result<bool> {
    let mut start = Vec::new();
    file.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(MAGIC.starts_with(&start))
}

/// Refuses an `output` that is `input` under any name.
pub fn check_distinct(input: &Path, output: &Path) -> Result<()> {
    let is_same = matches!((fs::canonicalize(input), fs::canonicalize(output)), (Ok(a), Ok(b)) if a == b);
    ensure!(!is_same, "{}: the output would overwrite the input; choose another name", output.display());
    Ok(())
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
