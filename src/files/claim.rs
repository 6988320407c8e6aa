//! The sole right to write one path.
//!
//! What is written goes to a hidden draft beside it, which takes its name when it is whole. The draft's own name
//! follows from the path, and it is locked, so two games that want one path meet there even before the file exists.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::{Kind, cannot_write, is_read_only, lock, windows};

const DRAFT_PREFIX: &str = ".draft-";
const DRAFT_SUFFIX: &str = ".part";
/// Of the file's name, so that the draft's stays within what file systems take.
const DRAFT_NAME_BYTES: usize = 200;
/// As many as Linux follows.
const LINKS: usize = 40;

/// Dropping it leaves all as it was.
pub struct Claim {
    /// As it was given, for messages.
    shown: PathBuf,
    /// With symbolic links followed.
    target: PathBuf,
    /// What it may replace.
    kind: Option<Kind>,
    /// Until it is published.
    draft: Option<NamedTempFile>,
    /// The file that is there now, kept for its lock.
    old: Option<File>,
    /// Dropped after the draft that is in them.
    made_folders: MadeFolders,
}

/// Innermost first.
struct MadeFolders(Vec<PathBuf>);

impl Claim {
    /// Refuses at once a path that cannot be written, so take it before the work whose result goes there.
    pub fn new(path: &Path, kind: Kind) -> Result<Self> {
        Self::attempt(path, Some(kind))?.ok_or_else(|| lock::busy(path))
    }

    /// For a file that is to be read, changed and written back. It waits a little for a game that is doing the same.
    pub fn to_change(path: &Path, kind: Kind) -> Result<Self> {
        lock::patiently(|| Self::attempt(path, Some(kind)))?.ok_or_else(|| lock::busy(path))
    }

    /// Refuses a path at which there is anything.
    pub fn vacant(path: &Path) -> Result<Self> {
        check_vacant(path)?;
        Self::attempt(path, None)?.ok_or_else(|| lock::busy(path))
    }

    /// The first of `name.ext`, `name-2.ext` and so on that is vacant, and that no other game has claimed.
    pub fn numbered(path: &Path) -> Result<Self> {
        let mut candidate = path.to_owned();
        for number in 2.. {
            if check_vacant(&candidate).is_ok() {
                match Self::attempt(&candidate, None) {
                    Ok(Some(claim)) => return Ok(claim),
                    Err(error) if check_vacant(&candidate).is_ok() => return Err(error),
                    _ => {}
                }
            }
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            candidate = path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
        }
        bail!(cannot_write(path))
    }

    /// `None` while another game has it.
    fn attempt(path: &Path, kind: Option<Kind>) -> Result<Option<Self>> {
        if cfg!(windows) {
            windows::check_names(path)?;
        }
        let target = followed(path).with_context(|| cannot_write(path))?;
        let name = target.file_name().unwrap_or_default();
        let names_a_file = !name.is_empty() && target.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
        ensure!(
            names_a_file && (target.is_file() || !target.exists()),
            "{}: not a plain file; give the name of a file to write",
            path.display()
        );
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let missing = folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        let made_folders = MadeFolders(missing.map(Path::to_owned).collect());
        let draft = take_draft(folder, &name.to_string_lossy()).with_context(|| cannot_write(path))?;
        let mut claim = Self { shown: path.to_owned(), target, kind, draft, old: None, made_folders };
        Ok((claim.draft.is_some() && claim.hold_old()?).then_some(claim))
    }

    /// Checks and locks the file that is to be replaced, if there is one. False while a game is writing it.
    fn hold_old(&mut self) -> Result<bool> {
        let Some(kind) = self.kind else { return check_vacant(&self.shown).map(|()| true) };
        if self.old.is_some() || !self.target.exists() {
            return Ok(true);
        }
        // On Windows it may be any program that has it, and most soon let go.
        let existing = || lock::existing(&self.target);
        let Some(old) = if cfg!(windows) { lock::patiently(existing) } else { existing() }
            .with_context(|| cannot_write(&self.shown))?
        else {
            return Ok(false);
        };
        kind.check(&self.shown, &old)?;
        let metadata = old.metadata().with_context(|| cannot_write(&self.shown))?;
        ensure!(!is_read_only(&metadata), "{}: it is read-only, so it is left alone", self.shown.display());
        // Only the superuser may give a file away, and a file system may have no permissions to keep.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&*self.file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        let _ = self.file().set_permissions(metadata.permissions());
        self.old = Some(old);
        Ok(true)
    }

    pub fn path(&self) -> &Path {
        &self.shown
    }

    /// The draft.
    pub fn file(&mut self) -> &mut File {
        self.draft.as_mut().expect("a claim is not used once it is published").as_file_mut()
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file().write_all(bytes).with_context(|| cannot_write(&self.shown))
    }

    /// Writes the whole file.
    pub fn put(mut self, bytes: &[u8]) -> Result<()> {
        self.append(bytes)?;
        self.publish().map(drop)
    }

    /// Gives the draft its name. The file stays locked while it is kept open. After an error, it may be tried again.
    pub fn publish(&mut self) -> Result<File> {
        self.file().sync_all().with_context(|| cannot_write(&self.shown))?;
        // Some other program may have put a file there meanwhile.
        ensure!(self.hold_old()?, lock::busy(&self.shown));
        // Windows renames nothing onto a file that is open.
        self.old.take_if(|_| cfg!(windows));
        // The draft's own `persist` takes no long path on Windows.
        let from = self.draft.as_ref().expect("it was there to be synced").path();
        windows::when_free(|| fs::rename(from, &self.target)).with_context(|| cannot_write(&self.shown))?;
        self.made_folders.0.clear();
        let mut draft = self.draft.take().expect("it was there to be renamed");
        draft.disable_cleanup(true);
        Ok(draft.into_file())
    }
}

impl Drop for MadeFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            // One that is in use by now is not empty, and stays.
            let _ = fs::remove_dir(folder);
        }
    }
}

fn check_vacant(path: &Path) -> Result<()> {
    ensure!(path.symlink_metadata().is_err(), "{} is there already; choose another name", path.display());
    Ok(())
}

/// Where `path` leads, which need not exist yet.
fn followed(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = path.with_file_name(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// A new, locked draft for the file `name`, unless another game has one.
fn take_draft(folder: &Path, name: &str) -> io::Result<Option<NamedTempFile>> {
    let name = format!("{DRAFT_PREFIX}{}{DRAFT_SUFFIX}", &name[..name.floor_char_boundary(DRAFT_NAME_BYTES)]);
    // Opened by hand to get a plain file's permissions, not a temporary one's.
    let create = |path: &Path| {
        let file = File::options().write(true).create_new(true).open(path)?;
        // Before its lock, another game may take it for an abandoned one.
        if lock::take(&file, path)? { Ok(file) } else { Err(ErrorKind::AlreadyExists.into()) }
    };
    for _ in 0..3 {
        fs::create_dir_all(folder)?;
        match tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(folder, create) {
            Ok(draft) => return Ok(Some(draft)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => remove_if_abandoned(&folder.join(&name))?,
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

fn remove_if_abandoned(draft: &Path) -> io::Result<()> {
    match lock::existing(draft) {
        Ok(Some(_lock)) => fs::remove_file(draft),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}

/// Clears a folder of what games that were killed in the middle of a file left there.
pub fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            // Litter that will not go is no reason to stop.
            let _ = remove_if_abandoned(&entry.path());
        }
    }
}
