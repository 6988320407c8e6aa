//! A mission that is being edited. Its files are the whole truth: an edit patches them, and undo puts the bytes back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use toml::Table;

use super::disk;
use super::patch::patched;
use crate::content::{Files, Folder, Layout, Request, text};

pub const MISSION: &str = "mission.toml";
/// Whatever a file can take from the map that it builds on.
const MAP_KEYS: [&str; 8] = ["map", "palette", "bounds", "ore", "regions", "ground", "slot", "rules"];
/// Steps that are remembered are at most this large together, so that a long sitting cannot fill the memory.
const HISTORY_BYTES: usize = 256 << 20;

pub struct Draft {
    pub(super) folder: PathBuf,
    /// mission.toml and the plans.
    pub(super) files: Arc<Files>,
    /// The same as they were on disk when that was last read or written.
    pub(super) saved: Files,
    /// The files that this draft has made, which it removes again if they are undone.
    pub(super) created: Vec<String>,
    layout: Layout,
    undone: Vec<Arc<Files>>,
    /// Each with the bytes that only it holds.
    earlier: Vec<(Arc<Files>, usize)>,
    revision: u64,
}

impl Draft {
    pub fn open(folder: &Path) -> Result<Self> {
        let saved = disk::read(folder)?;
        let layout = layout_of(folder, &saved)?;
        let (created, undone, earlier) = Default::default();
        let files = Arc::new(saved.clone());
        Ok(Self { folder: Path::new(".").join(folder), files, saved, created, layout, undone, earlier, revision: 0 })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The names of its own plans.
    pub fn plans(&self) -> impl Iterator<Item = &str> {
        self.files.keys().filter_map(|path| path.strip_prefix("plans/")?.strip_suffix(".toml"))
    }

    /// It is another number after each change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// To play or check it as it stands, saved or not.
    pub fn request(&self, seed: u64) -> Request {
        Request::of_folder(Folder::Edited(self.folder.clone(), self.files.clone()), seed)
    }

    /// One step of undo. After an error, all is as it was.
    pub fn edit(&mut self, layout: &Layout) -> Result<()> {
        self.edit_with(layout, Files::new())
    }

    /// The same, with new contents for some plans.
    pub(super) fn edit_with(&mut self, layout: &Layout, plans: Files) -> Result<()> {
        let mut files = (*self.files).clone();
        files.insert(MISSION.into(), self.mission_saying(layout)?.into());
        files.extend(plans);
        self.take(files)
    }

    /// The bytes of mission.toml, changed as little as will make it say this. A file cannot take away what it gets from
    /// its `map`, nor move it, so then it is given all of that as its own.
    pub fn mission_saying(&self, layout: &Layout) -> Result<Vec<u8>> {
        let bytes = &self.files[MISSION];
        if *layout == self.layout {
            return Ok(bytes.to_vec());
        }
        ensure!(!layout.grounds.is_empty(), "a map needs some ground");
        let new = layout.keys();
        let patch = |bytes: &[u8], old: &Table| {
            let bytes = patched(bytes, old, &new)?;
            Layout::read(MISSION, &bytes).map(|read| (bytes, read.keys()))
        };
        // One key can decide the default of another, which a second patch puts right.
        let little = patch(bytes, &self.layout.keys())
            .and_then(|(bytes, says)| if says == new { Ok((bytes, says)) } else { patch(&bytes, &says) });
        if let Some((bytes, _)) = little.ok().filter(|(_, says)| *says == new) {
            return Ok(bytes);
        }
        let (written, mut old): (Table, _) = (text::decode(bytes).parse()?, self.layout.keys());
        for key in MAP_KEYS {
            old.remove(key);
            old.extend(written.get(key).map(|value| (key.into(), value.clone())));
        }
        let (bytes, says) = patch(bytes, &old)?;
        ensure!(says == new, "that cannot be written in {MISSION}");
        Ok(bytes)
    }

    /// Makes these its files, as one step of undo.
    pub(super) fn take(&mut self, files: Files) -> Result<()> {
        if files == *self.files {
            return Ok(());
        }
        for (name, bytes) in &files {
            ensure!(bytes.len() <= text::FILE_BYTES, "{name} would be past the limit of {} MB", text::FILE_BYTES >> 20);
        }
        let files = Arc::new(files);
        let left = self.go_to(files)?;
        self.remember(left);
        self.undone.clear();
        Ok(())
    }

    fn remember(&mut self, files: Arc<Files>) {
        let own =
            files.iter().filter(|&(name, bytes)| self.files.get(name) != Some(bytes)).map(|(_, bytes)| bytes.len());
        let size = own.sum();
        self.earlier.push((files, size));
        // The first stays, so that undoing everything always gives back the files as they were opened.
        while self.earlier.len() > 2 && self.earlier.iter().map(|(_, size)| size).sum::<usize>() > HISTORY_BYTES {
            self.earlier.remove(1);
        }
    }

    /// Returns the files that it had.
    fn go_to(&mut self, files: Arc<Files>) -> Result<Arc<Files>> {
        self.layout = layout_of(&self.folder, &files)?;
        self.revision += 1;
        Ok(std::mem::replace(&mut self.files, files))
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) -> Result<()> {
        let (files, _) = self.earlier.pop().context("there is nothing to undo")?;
        let left = self.go_to(files)?;
        self.undone.push(left);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let files = self.undone.pop().context("there is nothing to redo")?;
        let left = self.go_to(files)?;
        self.remember(left);
        Ok(())
    }
}

fn layout_of(folder: &Path, files: &Files) -> Result<Layout> {
    let name = folder.join(MISSION).display().to_string();
    Layout::read(&name, files.get(MISSION).with_context(|| format!("{name} is missing"))?)
}
