//! A script's source, with that of every module it requires.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::folder::in_any_case;
use super::tokens::{Token, tokens};
use super::{Edition, Folder, shipped, text};
use crate::sim::Simulation;

/// The version of the Lua API that source is read for. `script::api::versions` lists what each one added.
/// It rises with the simulation, so that one number says both which records and which scripts know a key of the rules.
pub const API_VERSION: u32 = Simulation::NEWEST.0;
/// The size and the number of one script's files together.
const PROGRAM_BYTES: usize = 4 << 20;
const PROGRAM_FILES: usize = 512;
/// Each module of today's AI ends with a comment that begins so.
const AI_MARK: &str = "-- AI edition 2";
/// How far past the word `require` its literal may end.
const REQUIRE_BYTES: usize = 500;
/// Lua quotes the whole of a bad token, which may be the rest of the file.
const MESSAGE_CHARS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// The version of the Lua API when it was read, which is the one that it sees.
    #[serde(default = "first_api", skip_serializing_if = "is_first_api")]
    pub api: u32,
    pub main: String,
    /// By paths such as `ai/build.lua`.
    pub files: BTreeMap<String, ByteBuf>,
}

fn first_api() -> u32 {
    1
}

fn is_first_api(api: &u32) -> bool {
    *api == first_api()
}

impl Program {
    pub fn source(&self, path: &str) -> Option<Arc<[u8]>> {
        self.files.get(path).map(|source| source.as_slice().into())
    }

    pub(super) fn check(&self) -> Result<()> {
        let (main, bytes) = (&self.main, self.files.values().map(|source| source.len()).sum::<usize>());
        ensure!(self.api <= API_VERSION, "{main:?} uses version {} of the Lua API; update the game", self.api);
        ensure!(self.files.contains_key(main), "the source of {main:?} is missing");
        ensure!(self.files.len() <= PROGRAM_FILES, "{main:?} is past the limit of {PROGRAM_FILES} files");
        ensure!(bytes <= PROGRAM_BYTES, "{main:?} with its modules is past the limit of {} MB", PROGRAM_BYTES >> 20);
        Ok(())
    }
}

/// Finds a script's modules: in its own folder, then in its campaign's, then in the shipped library.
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

    /// A file of the script's own in another letter case never hides a shipped one.
    pub fn source(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let mut found = self.folder.with_shared().map(|folder| folder.read_as_spelt(path, text::FILE_BYTES));
        let own = found.find_map(Result::transpose).transpose()?;
        if !matches!(own, Some((_, true))) {
            let edition = if path.starts_with("ai/") { self.edition_of_ai()? } else { Edition::PRESENT };
            for folder in [Folder::Shipped("scripts/lib".into()), edition.holder("scripts", path)] {
                if let Some(bytes) = folder.read(path)? {
                    return Ok(Some(as_lua(bytes)));
                }
            }
        }
        Ok(own.map(|(bytes, _)| as_lua(bytes)))
    }

    /// The AI's modules fit only those of their own release. So a script that replaces one gets the first release's for
    /// the rest, unless its file has the mark that a copy of today's has.
    fn edition_of_ai(&self) -> Result<Edition> {
        let is_marked = |source: &[u8]| text::decode(source).contains(AI_MARK);
        for folder in self.folder.with_shared() {
            let may_replace = match &folder {
                Folder::Shipped(_) => false,
                Folder::Disk(path) | Folder::Edited(path, _) => in_any_case(path, Path::new("ai"))?.is_some(),
                Folder::Pack(_) => !folder.paths_under("ai/")?.is_empty(),
            };
            if !may_replace {
                continue;
            }
            for path in shipped::names("scripts/ai/", "").iter().map(|name| format!("ai/{name}")) {
                let is_module = shipped::file(&format!("scripts/{path}")).is_some_and(|source| is_marked(&source));
                if is_module && path != self.main && folder.read(&path)?.is_some_and(|own| !is_marked(&own)) {
                    return Ok(Edition::FIRST);
                }
            }
        }
        Ok(Edition::PRESENT)
    }

    /// The files that `require(name)` may mean, in the order that it tries them.
    pub fn module_paths(name: &str) -> [String; 2] {
        // Libraries that build names from `...` often begin them with a separator.
        let stem = name.split(['.', '/']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
        [format!("{stem}.lua"), format!("{stem}/init.lua")]
    }

    /// A syntax error of the main file, cut to one line, with advice if it is about a pasted character.
    pub fn explain(&self, error: &Error) -> Error {
        let (message, file) = (format!("{error:#}"), self.folder.show(&self.main));
        let Some(after_file) = message.strip_prefix(&file) else { return anyhow!(message) };
        let advice = || {
            let line: usize = after_file.split(':').nth(1)?.parse().ok()?;
            let source = text::decode(&self.source(&self.main).ok()??);
            text::look_alike(source.lines().nth(line.checked_sub(1)?)?)
        };
        let short: String = after_file.chars().take_while(|c| !"\r\n".contains(*c)).take(MESSAGE_CHARS).collect();
        // Lua shows a byte that is no character as `<\226>`.
        anyhow!("{file}{short}{}", short.contains("'<\\").then(advice).flatten().unwrap_or_default())
    }

    /// The main file, the files in `loaded`, and whatever any of them names by a literal in a `require`.
    pub fn gather(&self, loaded: Vec<String>) -> Result<Program> {
        let mut program = Program { api: API_VERSION, main: self.main.clone(), files: BTreeMap::new() };
        let (mut wanted, mut tried) = (loaded, BTreeSet::new());
        wanted.push(self.main.clone());
        while let Some(path) = wanted.pop() {
            if tried.insert(path.clone())
                && let Some(source) = self.source(&path)?
            {
                wanted.extend(required(&String::from_utf8_lossy(&source)).flat_map(Self::module_paths));
                program.files.insert(path, source.into());
                program.check()?;
            }
        }
        program.check().map(|()| program)
    }
}

/// Lua source is bytes. They are kept as they are, unless a byte-order mark names their encoding or a first line
/// begins with `#`, which stock Lua skips in a file.
fn as_lua(mut bytes: Vec<u8>) -> Vec<u8> {
    if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        bytes = text::decode(&bytes).into_bytes();
    }
    if bytes.starts_with(b"#") {
        bytes.splice(..0, *b"--");
    }
    bytes
}

/// The literals in `require "a"`, `require('a')` and `pcall(require, [[a]])`, also within a text for `load`.
fn required(source: &str) -> impl Iterator<Item = &str> {
    source.match_indices("require").filter_map(|(start, word)| {
        let after = &source[start + word.len()..];
        let mut tokens = tokens(&after[..after.floor_char_boundary(REQUIRE_BYTES)]).map(|(token, _)| token);
        match tokens.find(|token| !matches!(token, Token::Sign('(' | ',')))? {
            Token::Text(name) => Some(name),
            _ => None,
        }
    })
}
