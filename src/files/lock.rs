//! How games tell each other that a file is being written. A lock lasts until its file is closed or its process dies.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use same_file::Handle;

use crate::tasks;

const NAP: Duration = Duration::from_millis(10);
/// Long enough for another game to mark a record or to keep a result.
const PATIENT_NAPS: usize = 200;
/// Long enough for another game to ask whether a file is busy, which takes a shared lock for an instant.
const HASTY_NAPS: usize = 20;

/// Whether `file` is now locked, and is still the one at `path`.
pub(super) fn take(file: &File, path: &Path) -> io::Result<bool> {
    // A Windows lock would shut readers out too. There, `is_busy` goes by the open handle instead.
    // A file system that has no locks can still hold a record.
    if !cfg!(windows) && !try_lock(file) {
        return Ok(false);
    }
    // In a browser, nothing can have run since it was opened.
    if cfg!(web) {
        return Ok(true);
    }
    let own = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|named| named == own))
}

/// False if somebody else has it locked.
#[cfg(not(web))]
pub fn try_lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// WASI has no locks, so the page keeps them.
#[cfg(web)]
pub fn try_lock(file: &File) -> bool {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        safe fn lock(descriptor: i32) -> bool;
    }
    lock(std::os::fd::AsRawFd::as_raw_fd(file))
}

/// The file at `path`, locked, unless a game is writing it.
pub(super) fn existing(path: &Path) -> io::Result<Option<File>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not a plain file"));
    }
    for _ in 0..HASTY_NAPS {
        if is_busy(path) {
            break;
        }
        let file = File::open(path)?;
        if take(&file, path)? {
            return Ok(Some(file));
        }
        tasks::sleep(NAP);
    }
    Ok(None)
}

/// Tries again for a while, as long as `attempt` finds its file busy.
pub(super) fn patiently<T, E>(mut attempt: impl FnMut() -> Result<Option<T>, E>) -> Result<Option<T>, E> {
    for _ in 0..PATIENT_NAPS {
        if let Some(done) = attempt()? {
            return Ok(Some(done));
        }
        tasks::sleep(NAP);
    }
    Ok(None)
}

/// A file that is there only to be locked. It is made if need be, and never written.
pub fn lock_file(path: &Path) -> anyhow::Result<File> {
    let open = || File::options().append(true).create(true).open(path);
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| open()).with_context(|| super::cannot_write(path))
}

pub(super) fn busy(path: &Path) -> anyhow::Error {
    let who =
        if cfg!(windows) { "another game is writing it, or another program" } else { "another game is writing it" };
    anyhow::anyhow!("{}: {who}; try again when that has finished", path.display())
}

/// Whether some game is writing `path`.
#[cfg(not(any(windows, web)))]
pub fn is_busy(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

#[cfg(web)]
pub fn is_busy(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| !try_lock(&file))
}

#[cfg(windows)]
pub fn is_busy(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
    let opened = File::options().read(true).share_mode(SHARE_READ_AND_DELETE).open(path);
    opened.is_err_and(|error| super::windows::is_in_use(&error))
}
