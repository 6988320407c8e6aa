//! The pictures and sounds in a mission's `art` folder. A battle plays the same without any of them.

pub mod picture;
pub mod sound;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::music_style::MusicStyle;
use super::{Mission, shipped};
use crate::sim::{Art, ArtFile, Rules};

const FOLDER: &str = "art/";
pub const FILE_BYTES: usize = 8 << 20;
/// These four are for one battle, or one pack.
pub const FILES: usize = 512;
pub const BYTES: usize = 16 << 20;
pub const PIXELS: usize = 32 << 20;
pub const FRAMES: usize = 2 * sound::FRAMES;
/// The keys of a kind that name a file.
pub(super) const RULE_KEYS: [&str; 6] = ["icon", "image", "sound", "barrel_image", "shot_image", "shot_sound"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Picture,
    Sound,
}

impl Sort {
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_lowercase().as_str() {
            "png" => Some(Self::Picture),
            "ogg" | "wav" => Some(Self::Sound),
            _ => None,
        }
    }
}

/// What a battle calls the file that a mission or a mod calls `path`.
pub fn name(owner: &str, path: &str) -> String {
    let path = path.trim().replace('\\', "/").to_lowercase();
    format!("{owner}/{}", path.strip_prefix(FOLDER).unwrap_or(&path))
}

pub fn file(bytes: Arc<[u8]>) -> ArtFile {
    ArtFile { hash: xxh3_64(&bytes), bytes: Some(bytes) }
}

/// What a battle's art has used of its limits.
#[derive(Default)]
struct Tally {
    files: usize,
    bytes: usize,
    pixels: usize,
}

impl Tally {
    /// It reads no more than a picture's header.
    fn admit(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        ensure!(bytes.len() <= FILE_BYTES, "it is past the limit of {} MB a file", FILE_BYTES >> 20);
        let pixels = if Sort::of(name) == Some(Sort::Picture) { picture::pixels(bytes)? } else { 0 };
        ensure!(self.files < FILES, "the art is past the limit of {FILES} files");
        ensure!(self.bytes + bytes.len() <= BYTES, "the art is past the limit of {} MB in all", BYTES >> 20);
        ensure!(self.pixels + pixels <= PIXELS, "the pictures are past the limit of {} million pixels", PIXELS >> 20);
        *self = Self { files: self.files + 1, bytes: self.bytes + bytes.len(), pixels: self.pixels + pixels };
        Ok(())
    }
}

/// Puts a mission's files, and its campaign's, in place of those that `art` had from it. Returns why it left any out.
pub(super) fn gather(mission: &Mission, art: &mut Art) -> Vec<String> {
    let prefix = name(&mission.name, "");
    art.retain(|name, _| !name.starts_with(&prefix));
    let mut tally = Tally::default();
    for (name, file) in &*art {
        // They fitted before.
        let _ = tally.admit(name, file.bytes.as_deref().unwrap_or_default());
    }
    let (mut faults, mut own) = (Vec::new(), BTreeSet::new());
    for folder in mission.folder.with_shared() {
        let paths = folder.paths_under(FOLDER).map_err(|error| faults.push(format!("{error:#}"))).unwrap_or_default();
        let mut add = |path: &str| {
            let name = name(&mission.name, path);
            ensure!(!art.contains_key(&name), "another file differs from it only in letter case");
            ensure!(art.len() < FILES, "the art is past the limit of {FILES} files");
            let file = folder.art_file(path)?.context("it cannot be read")?;
            tally.admit(&name, file.bytes.as_deref().unwrap_or_default())?;
            art.insert(name, file);
            Ok(())
        };
        let wanted = paths.iter().filter(|path| Sort::of(path).is_some() && !own.contains(&path.to_lowercase()));
        faults.extend(wanted.filter_map(|path| Some(format!("{}: {:#}", folder.show(path), add(path).err()?))));
        own.extend(paths.iter().map(|path| path.to_lowercase()));
    }
    faults
}

/// Gives art that came as hashes its bytes, as far as `find` or the game itself has them, and they fit the limits.
pub fn fill(art: &mut Art, find: impl Fn(u64) -> Option<Arc<[u8]>>) {
    let mut tally = Tally::default();
    for (name, wanted) in art {
        let shipped = || {
            let (owner, path) = name.split_once('/')?;
            let read = |folder: super::Folder| folder.art_file(&format!("{FOLDER}{path}")).ok()?;
            let own = shipped::folder(owner)?.with_shared().find_map(read)?;
            own.bytes.filter(|_| own.hash == wanted.hash)
        };
        wanted.bytes = find(wanted.hash).or_else(shipped).filter(|bytes| tally.admit(name, bytes).is_ok());
    }
}

/// Reads each file of some missions to its end, and says what is wrong with those of the first that has a fault.
pub fn faults<'a>(missions: impl IntoIterator<Item = &'a Mission>) -> Vec<String> {
    let mut known = BTreeMap::new();
    missions.into_iter().map(|mission| faults_of(mission, &mut known)).find(|it| !it.is_empty()).unwrap_or_default()
}

/// `known` has the samples in each file that has been decoded, by its hash, since chapters share their campaign's art.
fn faults_of(mission: &Mission, known: &mut BTreeMap<u64, usize>) -> Vec<String> {
    let mut art = Art::new();
    let mut faults = gather(mission, &mut art);
    faults.extend(MusicStyle::faults(mission));
    let mut frames = 0;
    let mut decode = |name: &str, hash: u64, bytes: &Arc<[u8]>| {
        let own = match (known.get(&hash), Sort::of(name)) {
            (Some(&own), sort) if (own == 0) == (sort == Some(Sort::Picture)) => own,
            (_, Some(Sort::Picture)) => picture::decode(bytes).map(|_| 0)?,
            _ => sound::decode(bytes.clone())?.frames.len(),
        };
        known.insert(hash, own);
        frames += own;
        ensure!(frames <= FRAMES, "the sounds are past the limit of {} million samples in all", FRAMES / 1_000_000);
        Ok(())
    };
    // Stopping at the first keeps a refusal quick.
    let broken = art.iter().find_map(|(name, file)| Some((name, decode(name, file.hash, file.bytes.as_ref()?).err()?)));
    if let Some((name, error)) = broken {
        let path = format!("{FOLDER}{}", &name[mission.name.len() + 1..]);
        faults.push(format!("{}: {error:#}", mission.folder.show(&path)));
    }
    faults
}

/// Each key of the rules that names a file which `art` lacks.
pub fn missing(rules: &Rules, art: &Art) -> Vec<String> {
    let mut named = Vec::new();
    for material in &rules.materials {
        let key = format!("materials.{}", material.name);
        named.extend([&material.icon, &material.image, &material.sound].map(|name| (key.clone(), name)));
    }
    for kind in &rules.devices {
        let of_shots = kind.weapon.iter().flat_map(|it| [&it.barrel_image, &it.shot_image, &it.shot_sound]);
        named.extend([&kind.icon, &kind.image, &kind.sound].into_iter().chain(of_shots).map(|name| (kind.key(), name)));
    }
    named.retain(|(_, name)| !name.is_empty() && !art.contains_key(*name));
    let word = |(key, name): (String, &String)| {
        let (owner, path) = name.split_once('/').unwrap_or_default();
        format!("rules.{key}: {owner} has no {FOLDER}{path}, so it goes by what it is `like`")
    };
    named.into_iter().map(word).collect()
}
