//! The Lua files that a record holds, and which of the editor's files stands for which.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use similar::{Algorithm, DiffOp, DiffTag};

use crate::content::{Finder, text};
use crate::record::Record;

/// After this, the lines of two files are matched roughly.
const MATCHING_TIME: Duration = Duration::from_secs(1);

/// Which owner's a file is, going by one of its versions and the folder in which it would be that.
type Clue<'a> = &'a dyn Fn(&Source, &Path) -> Option<String>;

pub struct Source {
    /// Its place among all.
    pub number: usize,
    /// As its script requires it, such as `ai/build.lua`.
    pub path: String,
    pub text: Arc<[u8]>,
    /// The missions, mods and AIs that have it, in lower case.
    owners: BTreeSet<String>,
}

#[derive(Default)]
pub struct Sources {
    /// Of two versions of a file, the later comes later.
    all: Vec<Arc<Source>>,
    /// The record's mission, and its folder if the editor has named one.
    mission: (String, Option<PathBuf>),
    /// Where the editor's files have been found.
    folders: Vec<PathBuf>,
}

/// One of the editor's files, with each version of it that the record has.
pub struct Pairing {
    pub versions: Vec<Arc<Source>>,
    /// None if it cannot be read.
    text: Option<String>,
}

impl Source {
    pub fn of_file(path: &Path) -> Option<Self> {
        let finder = Finder::for_file(path).ok()?;
        let text = finder.source(&finder.main).ok()??.into();
        Some(Self { number: 0, path: finder.main, text, owners: BTreeSet::new() })
    }
}

impl Sources {
    pub fn of(record: &Record, folder: Option<PathBuf>) -> Self {
        let (mut all, mut numbers) = (Vec::<Source>::new(), HashMap::new());
        for setup in record.anchors().into_iter().map(|anchor| anchor.setup()) {
            let scripts = setup.scripts.iter().map(|script| match setup.mod_of(&script.name) {
                Some(added) => (&added.name, &script.program),
                None if script.name == "mission" => (&setup.mission.name, &script.program),
                None => (&script.name, &script.program),
            });
            for (owner, program) in scripts.chain(&setup.ais) {
                for (path, text) in &program.files {
                    let number = *numbers.entry((path, text)).or_insert(all.len());
                    if number == all.len() {
                        all.push(Source {
                            number,
                            path: path.clone(),
                            text: text.as_slice().into(),
                            owners: [].into(),
                        });
                    }
                    all[number].owners.insert(owner.to_lowercase());
                }
            }
        }
        // A chapter's modules may be its campaign's, and the library's are among the stubs.
        let around =
            |folder: &PathBuf| [Some(folder.clone()), folder.parent().map(Into::into), Some(folder.join(".stubs"))];
        let folders = folder.iter().flat_map(around).flatten().collect();
        Self {
            all: all.into_iter().map(Arc::new).collect(),
            mission: (record.setup().mission.name.to_lowercase(), folder),
            folders,
        }
    }

    pub fn all(&self) -> &[Arc<Source>] {
        &self.all
    }

    /// Code from `load`, and old code, is added when it is first met.
    pub fn find(&mut self, path: &str, text: &Arc<[u8]>) -> Arc<Source> {
        let known = self.all.iter().find(|source| source.text == *text && path.starts_with(&source.path)).cloned();
        known.unwrap_or_else(|| {
            let source = Source { number: self.all.len(), path: path.into(), text: text.clone(), owners: [].into() };
            self.all.push(Arc::new(source));
            self.all[self.all.len() - 1].clone()
        })
    }

    /// The editor's file for a source, and whether it has the same lines.
    pub fn twin(&self, source: &Source) -> Option<(PathBuf, bool)> {
        let files = self.folders.iter().map(|folder| folder.join(&source.path)).filter(|file| file.is_file());
        let paired = files.filter_map(|file| {
            let pairing = self.pairing(&file).ok()?;
            pairing.versions.iter().any(|other| other.number == source.number).then(|| (file, pairing.is_same(source)))
        });
        paired.min_by_key(|(_, is_same)| !is_same)
    }

    /// Also remembers its folder, as a place to look for others.
    pub fn pair(&mut self, file: &Path) -> Result<Pairing> {
        let pairing = self.pairing(file)?;
        let folder = folder_of(file, &pairing.versions[0].path).filter(|folder| folder.is_absolute());
        self.folders.extend(folder.map(PathBuf::from).filter(|folder| !self.folders.contains(folder)));
        Ok(pairing)
    }

    /// Every mission and mod has a `mission.lua`, so the name alone does not say.
    fn pairing(&self, file: &Path) -> Result<Pairing> {
        let text = Source::of_file(file).map(|source| text::decode(&source.text));
        let named: Vec<_> =
            self.all.iter().filter_map(|source| Some((source, folder_of(file, &source.path)?))).collect();
        let pairing = Pairing { versions: Vec::new(), text };
        let owner_of = |source: &Source| source.owners.first().cloned();
        let (mission, own_folder) = &self.mission;
        let clues: [Clue; 4] = [
            &|source, folder| source.owners.get(&folder.file_name()?.to_string_lossy().to_lowercase()).cloned(),
            &|source, _| owner_of(source).filter(|_| pairing.is_same(source)),
            &|source, folder| source.owners.get(mission).cloned().filter(|_| Some(folder) == own_folder.as_deref()),
            &|source, _| owner_of(source).filter(|_| pairing.is_much_like(source)),
        ];
        let found = clues
            .iter()
            .find_map(|clue| named.iter().find_map(|(source, folder)| Some((clue(source, folder)?, &source.path))));
        let Some((owner, path)) = found else {
            match named.is_empty() {
                true => bail!("no script in this record has that file"),
                false => bail!("this is not the record's file of that name; if it is, give its folder as `mission`"),
            }
        };
        let versions = self.all.iter().filter(|source| source.path == *path && source.owners.contains(&owner));
        Ok(Pairing { versions: versions.cloned().collect(), ..pairing })
    }
}

impl Pairing {
    /// For one of the record's own, which the editor has been sent.
    pub fn with(source: Arc<Source>) -> Self {
        Self { versions: vec![source], text: None }
    }

    pub fn differs(&self) -> bool {
        self.text.is_some() && !self.versions.iter().any(|source| self.is_same(source))
    }

    /// Takes the editor's lines to those of a version. A line that an edit has only added has none.
    pub fn lines_in(&self, source: &Source) -> impl Fn(u32) -> Option<u32> + use<> {
        let edits = self.edits(source);
        move |line| {
            let Some(edits) = &edits else { return Some(line) };
            let place = (line as usize).checked_sub(1)?;
            let edit = edits.iter().find(|edit| edit.new_range().contains(&place))?;
            let old = edit.old_range().start + place - edit.new_range().start;
            edit.old_range().contains(&old).then_some(old as u32 + 1)
        }
    }

    fn is_same(&self, source: &Source) -> bool {
        self.text.as_ref().is_some_and(|text| text.lines().eq(text::decode(&source.text).lines()))
    }

    /// So is a file that cannot be read, which has only its name to go by.
    fn is_much_like(&self, source: &Source) -> bool {
        self.edits(source).is_none_or(|edits| {
            let kept = edits.iter().filter(|edit| edit.tag() == DiffTag::Equal).map(|edit| edit.old_range().len());
            2 * kept.sum::<usize>() > text::decode(&source.text).lines().count()
        })
    }

    fn edits(&self, source: &Source) -> Option<Vec<DiffOp>> {
        let recorded = text::decode(&source.text);
        let [old, new] = [&recorded, self.text.as_ref()?].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
        Some(similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + MATCHING_TIME)))
    }
}

/// The folder in which `file` is `path`, in any letter case.
fn folder_of<'a>(file: &'a Path, path: &str) -> Option<&'a Path> {
    path.rsplit('/').try_fold(file, |inner, part| {
        let is_part = inner.file_name()?.to_string_lossy().to_lowercase() == part.to_lowercase();
        inner.parent().filter(|_| is_part)
    })
}
