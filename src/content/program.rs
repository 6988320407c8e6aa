//! A script's source, with that of every module it requires.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Folder, text};

/// The size and the number of one script's files together.
const PROGRAM_BYTES: usize = 4 << 20;
const PROGRAM_FILES: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub main: String,
    /// By paths such as `ai/build.lua`.
    pub files: BTreeMap<String, ByteBuf>,
}

impl Program {
    pub fn source(&self, path: &str) -> Option<Arc<[u8]>> {
        self.files.get(path).map(|source| source.as_slice().into())
    }

    pub(super) fn check(&self) -> Result<()> {
        let (main, bytes) = (&self.main, self.files.values().map(|source| source.len()).sum::<usize>());
        ensure!(self.files.contains_key(main), "the source of {main:?} is missing");
        ensure!(self.files.len() <= PROGRAM_FILES, "{main:?} is past the limit of {PROGRAM_FILES} modules");
        ensure!(bytes <= PROGRAM_BYTES, "{main:?} with its modules is past the limit of {} MB", PROGRAM_BYTES >> 20);
        Ok(())
    }
}

/// Finds a script's modules: in its own folder, then in the shipped library.
#[derive(Clone, Debug)]
pub struct Finder {
    pub folder: Folder,
    pub main: String,
}

impl Finder {
    pub fn for_file(path: &Path) -> Result<Self> {
        text::read(path)?;
        let main = path
            .file_name()
            .and_then(|name| name.to_str())
            .with_context(|| format!("{path:?} is not a usable name"))?;
        Ok(Self { folder: Folder::Disk(path.parent().unwrap_or(path).into()), main: main.into() })
    }

    /// Lua source is bytes, and is kept as it is unless a byte-order mark names its encoding.
    pub fn source(&self, path: &str) -> Result<Option<Vec<u8>>> {
        for folder in [&self.folder, &Folder::Shipped("scripts/lib".into()), &Folder::Shipped("scripts".into())] {
            if let Some(bytes) = folder.read(path)? {
                let marked = encoding_rs::Encoding::for_bom(&bytes).is_some();
                return Ok(Some(if marked { text::decode(&bytes).into_bytes() } else { bytes }));
            }
        }
        Ok(None)
    }

    /// The main file, the files in `loaded`, and whatever any of them names by a literal in a `require`.
    pub fn gather(&self, loaded: Vec<String>) -> Result<Program> {
        let mut program = Program { main: self.main.clone(), files: BTreeMap::new() };
        let (mut wanted, mut tried) = (loaded, std::collections::BTreeSet::new());
        wanted.push(self.main.clone());
        while let Some(path) = wanted.pop() {
            if tried.insert(path.clone())
                && let Some(source) = self.source(&path)?
            {
                for module in required(&String::from_utf8_lossy(&source)).map(|name| name.replace('.', "/")) {
                    wanted.extend([format!("{module}.lua"), format!("{module}/init.lua")]);
                }
                program.files.insert(path, source.into());
                program.check()?;
            }
        }
        program.check().map(|()| program)
    }
}

/// The literals in `require "a"`, `require('a')`, `require [[a]]` and `pcall(require, "a")`.
fn required(source: &str) -> impl Iterator<Item = &str> {
    source.split("require").skip(1).filter_map(|after| {
        let literal = after.trim_start_matches(|c: char| c.is_whitespace() || c == '(' || c == ',');
        let quotes = [("\"", "\""), ("'", "'"), ("[[", "]]")];
        quotes.into_iter().find_map(|(open, close)| Some(literal.strip_prefix(open)?.split_once(close)?.0))
    })
}
