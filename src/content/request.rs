//! What a command line or a menu asks to play, before any file has been read.

use std::convert::Infallible;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{Contest, Edition, Folder};
use crate::sim::{Slot, Team};

/// The shipped AIs, weakest first.
pub const LEVELS: [&str; 4] = ["easy", "normal", "hard", "master"];

/// The styles in which they design a fort, each with what a player reads of it. scripts/ai/architect/styles.lua has the rest.
pub const STYLES: [(&str, &str); 4] = [
    ("rush", "low, and quick to fire"),
    ("turtle", "a thick dome"),
    ("tower", "guns up high"),
    ("siege", "artillery behind a prow"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// A shipped name, a mission in the player's data folder, or a folder.
    pub mission: PathBuf,
    /// What that means, if it is known already: a pack that is in memory, or the editor's unsaved files.
    pub folder: Option<Folder>,
    /// In place of the mission's own.
    pub edition: Option<Edition>,
    pub slots: Vec<(Slot, Who)>,
    /// Who plays any slot that is still left to a human after `slots`.
    pub stand_in: Option<Who>,
    pub teams: Vec<(Slot, Team)>,
    /// The plan that a slot's AI builds, by name or path, or else its style. For a human's slot, it is built for them.
    pub strategies: Vec<(Slot, PathBuf)>,
    /// Mods and lone scripts, in the order that they apply.
    pub scripts: Vec<PathBuf>,
    pub commanders: Vec<(Slot, PathBuf)>,
    /// The campaign that it is played in, if not the mission's own.
    pub campaign: Option<String>,
    /// What the mission before left for this one, as JSON.
    pub carried: Option<String>,
    pub options: Vec<(String, String)>,
    /// Free building, and no victory.
    pub sandbox: bool,
    pub contest: Contest,
    pub seed: u64,
}

impl Request {
    pub fn of_folder(folder: Folder, seed: u64) -> Self {
        Self { folder: Some(folder.clone()), ..Self::new(folder.address(), seed) }
    }

    /// The files that it is played with, if it comes from the editor.
    pub fn edited(&self) -> Option<&Folder> {
        self.folder.as_ref().filter(|folder| matches!(folder, Folder::Edited(..)))
    }

    pub fn new(mission: impl Into<PathBuf>, seed: u64) -> Self {
        Self {
            mission: mission.into(),
            folder: None,
            edition: None,
            slots: Vec::new(),
            stand_in: None,
            teams: Vec::new(),
            strategies: Vec::new(),
            scripts: Vec::new(),
            commanders: Vec::new(),
            campaign: None,
            carried: None,
            options: Vec::new(),
            sandbox: false,
            contest: Contest::default(),
            seed,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Who {
    Human,
    /// A fort that nobody runs.
    Idle,
    /// No fort at all.
    Empty,
    /// One of [`LEVELS`].
    Ai(String),
    /// An AI of the player's or a mission's own.
    Script(PathBuf),
}

impl Who {
    /// Every player but a script, as it is typed.
    pub fn words() -> impl Iterator<Item = &'static str> {
        ["human", "idle", "empty"].into_iter().chain(LEVELS)
    }

    /// The path of its script, unless it has none or is shipped.
    pub fn script(&self) -> Option<&Path> {
        if let Who::Script(path) = self { Some(path) } else { None }
    }
}

impl FromStr for Who {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text.trim().to_lowercase().as_str() {
            "human" => Who::Human,
            "idle" => Who::Idle,
            "empty" => Who::Empty,
            // The first release took this for a path.
            "master" if Path::new(text).is_file() => Who::Script(text.into()),
            level if LEVELS.contains(&level) => Who::Ai(level.into()),
            _ => Who::Script(text.into()),
        })
    }
}

impl fmt::Display for Who {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Who::Human => "human",
            Who::Idle => "idle",
            Who::Empty => "empty",
            Who::Ai(name) => name,
            Who::Script(path) => return path.display().fmt(f),
        })
    }
}
