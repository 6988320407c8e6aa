//! A mission, a mod or a campaign as one zip file. It may come from a stranger, so it is read into memory, and played from there.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use xxhash_rust::xxh3::xxh3_64;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{art, campaign, folder, text};
use crate::files::{Kind, resolved};
use crate::sim::ArtFile;
use crate::sim::limits::NAME_BYTES;

pub const EXTENSION: &str = "redoubt";
pub const FILE_KIND: Kind = Kind { name: "a pack", begins: |start| start.starts_with(b"PK") };
/// Zipped or not.
const BYTES: usize = 32 << 20;
const FILES: usize = 2_000;
/// With the folders and the hidden files of one that was zipped by hand.
const ENTRIES: usize = 20_000;
const PATH_BYTES: usize = 240;
const MANIFESTS: [&str; 2] = ["mission.toml", campaign::MANIFEST];

#[derive(PartialEq, Eq)]
pub struct Pack {
    /// Where it was read from.
    pub path: PathBuf,
    /// That of the folder in it, or else of the file.
    pub name: String,
    /// The pack that it is a folder of, as a chapter is of its campaign.
    pub outer: Option<Arc<Pack>>,
    /// By their paths in lower case.
    files: BTreeMap<String, PackedFile>,
}

/// Every chapter of a campaign has all of its art, so a file is hashed once and its bytes are shared.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct PackedFile {
    /// As it was spelt.
    pub path: String,
    hash: u64,
    pub bytes: Arc<[u8]>,
}

impl PackedFile {
    pub fn as_art(&self) -> ArtFile {
        ArtFile { hash: self.hash, bytes: Some(self.bytes.clone()) }
    }
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.path.fmt(formatter)
    }
}

impl Pack {
    /// Whether it is a file that is named as a pack or begins as one.
    pub fn is_at(path: &Path) -> bool {
        let is_named =
            path.extension().is_some_and(|end| [EXTENSION, "zip"].iter().any(|it| end.eq_ignore_ascii_case(it)));
        let mut start = [0; 4];
        let mut begins = || std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        path.is_file() && (is_named || begins() && start == *b"PK\x03\x04")
    }

    pub fn open(path: &Path) -> Result<Self> {
        let bytes = text::read_within(path, BYTES)?;
        Self::unzip(path, &bytes).with_context(|| path.display().to_string())
    }

    fn unzip(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).context("it is not a whole zip file")?;
        ensure!(archive.len() <= ENTRIES, "it is past the limit of {ENTRIES} entries");
        ensure!(!archive.has_duplicate_names(), "it has two files of one name");
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).context("it is damaged")?;
            // Some of Windows' own tools write backslashes.
            let name = entry.name().context("it is damaged")?.replace('\\', "/");
            let parts = parts_of(&name)?;
            ensure!(!entry.is_symlink(), "{name:?} is a link, which a pack may not hold");
            ensure!(!entry.encrypted(), "{name:?} needs a password");
            if !name.ends_with('/') && !parts.is_empty() && !parts.iter().any(|part| is_litter(part)) {
                entries.push((index, parts.join("/")));
            }
        }
        let root = root_of(entries.iter().map(|(_, name)| name.as_str()))?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut pack = Self::named(path, root.split('/').rfind(|part| !part.is_empty()).unwrap_or(&stem))?;
        for (index, name) in &entries {
            let Some(inner) = name.strip_prefix(&root) else { continue };
            // The size that an entry states may be a lie, so it is only read up to the limit.
            let mut bytes = Vec::new();
            let entry = archive.by_index(*index).with_context(|| format!("{name:?} cannot be unzipped"))?;
            let read = entry.take(art::FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
            read.with_context(|| format!("{name:?} is damaged"))?;
            pack.add(inner, bytes)?;
        }
        Ok(pack)
    }

    /// All of a folder but hidden files, other packs and the records of failed tests.
    pub fn of_folder(path: &Path) -> Result<Self> {
        ensure!(path.is_dir(), "{} is not a folder", path.display());
        let has_manifest = MANIFESTS.iter().any(|name| folder::file_in(path, name).is_some());
        ensure!(has_manifest, "{} has no {}", path.display(), MANIFESTS.join(" or "));
        let mut pack = Self::named(path, &resolved(path)?.file_name().unwrap_or_default().to_string_lossy())?;
        for inner in folder::walk(path, "")? {
            let file = path.join(&inner);
            ensure!(!file.is_symlink(), "{} is a link, which a pack may not hold; copy the file", file.display());
            if !inner.starts_with("failures/") && !is_failure_of_a_chapter(&inner) && !Self::is_at(&file) {
                ensure!(!inner.contains('\\'), "{}: a name in a pack may not hold a backslash", file.display());
                parts_of(&format!("{}/{inner}", pack.name))?;
                pack.add(&inner, text::read_within(&file, art::FILE_BYTES)?)?;
            }
        }
        Ok(pack)
    }

    /// The name becomes that of a file in the data folder.
    fn named(path: &Path, name: &str) -> Result<Self> {
        let is_plain = |letter: char| !letter.is_control() && !r#"<>:"/\|?*"#.contains(letter);
        ensure!(
            (1..=NAME_BYTES).contains(&name.len())
                && name.chars().all(is_plain)
                && !is_litter(name)
                && name == name.trim(),
            "{name:?} will not do as a name; give its folder a plain one, of up to {NAME_BYTES} bytes"
        );
        Ok(Self { path: path.to_owned(), name: name.into(), outer: None, files: BTreeMap::new() })
    }

    /// One of the folders of `outer`, in any letter case.
    pub(super) fn within(outer: &Arc<Pack>, folder: &str) -> Self {
        let prefix = format!("{}/", folder.to_lowercase());
        let (mut name, mut files) = (folder, BTreeMap::new());
        for (lower, file) in &outer.files {
            if let Some((lower, (folder, path))) = lower.strip_prefix(&prefix).zip(file.path.split_once('/')) {
                name = folder;
                files.insert(lower.into(), PackedFile { path: path.into(), ..file.clone() });
            }
        }
        Self { path: outer.path.join(name), name: name.into(), outer: Some(outer.clone()), files }
    }

    fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        let lower = path.to_lowercase();
        let limit =
            if lower.ends_with(".lua") || lower.ends_with(".toml") { text::FILE_BYTES } else { art::FILE_BYTES };
        ensure!(bytes.len() <= limit, "{path:?} is past the limit of {} MB a file", limit >> 20);
        ensure!(self.files.len() < FILES, "it is past the limit of {FILES} files");
        let total = bytes.len() + self.files.values().map(|file| file.bytes.len()).sum::<usize>();
        ensure!(total <= BYTES, "unzipped, it is past the limit of {} MB", BYTES >> 20);
        match self.files.insert(lower, PackedFile { path: path.into(), hash: xxh3_64(&bytes), bytes: bytes.into() }) {
            Some(other) => bail!("{:?} and {path:?} are one name, but for letter case; rename one", other.path),
            None => Ok(()),
        }
    }

    /// Adds a file, or puts it in place of the one of that name.
    pub fn put(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        self.files.remove(&path.to_lowercase());
        self.add(path, bytes)
    }

    /// Each path as it is spelt, and its bytes.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.values().map(|file| (file.path.as_str(), &*file.bytes))
    }

    /// In any letter case.
    pub(super) fn file(&self, path: &str) -> Option<&PackedFile> {
        self.files.get(&path.to_lowercase())
    }

    /// The same files always give the same bytes.
    pub fn zipped(&self) -> Result<Vec<u8>> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in self.files() {
            let name = format!("{}/{path}", self.name);
            parts_of(&name)?;
            writer.start_file(name, SimpleFileOptions::default().last_modified_time(Default::default()))?;
            writer.write_all(bytes)?;
        }
        let bytes = writer.finish()?.into_inner();
        ensure!(bytes.len() <= BYTES, "zipped, it is past the limit of {} MB", BYTES >> 20);
        Ok(bytes)
    }
}

/// Refuses a path that could lead out of a folder on any system.
fn parts_of(path: &str) -> Result<Vec<&str>> {
    ensure!(path.len() <= PATH_BYTES, "a path in it is past the limit of {PATH_BYTES} bytes");
    let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    ensure!(
        !path.starts_with('/') && !path.contains(':') && !parts.contains(&".."),
        "the path {path:?} leads out of its folder"
    );
    ensure!(!path.contains(char::is_control), "the path {path:?} has a control character");
    Ok(parts)
}

fn is_failure_of_a_chapter(path: &str) -> bool {
    path.split('/').nth(1) == Some("failures") && path.ends_with(".replay")
}

/// What systems and editors leave in folders.
pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// The folder of the outermost manifest, with its slash.
fn root_of<'a>(paths: impl Iterator<Item = &'a str>) -> Result<String> {
    let folder_of = |path: &'a str| {
        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        MANIFESTS.iter().any(|name| file.eq_ignore_ascii_case(name)).then(|| (folder.matches('/').count(), folder))
    };
    let mut folders: Vec<(usize, &str)> = paths.filter_map(folder_of).collect();
    folders.sort();
    folders.dedup();
    match folders[..] {
        [] => bail!("it has no {}, so it is no mod, mission or campaign", MANIFESTS.join(" or ")),
        [(depth, one), (other_depth, other), ..] if depth == other_depth => {
            bail!("it holds both {one:?} and {other:?}; pack each by itself")
        }
        [(_, root), ..] => Ok(root.into()),
    }
}
