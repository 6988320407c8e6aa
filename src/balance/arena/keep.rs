//! The replays of a tournament's chosen battles.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::bout::{Bout, Fate};
use crate::content::Setup;
use crate::files::Claim;
use crate::record::Live;

/// Of an entrant's name, in a file's.
const NAME_CHARS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Chosen {
    All,
    Wins,
    Losses,
    /// With those that were left unfinished
    Draws,
    Forfeits,
}

pub struct Keep {
    pub folder: PathBuf,
    pub chosen: Chosen,
    /// Whose wins or losses are meant. With none, anyone's.
    pub entrant: Option<String>,
}

impl Keep {
    /// So that a folder which cannot be written is refused before any battle.
    pub(super) fn check(&self) -> Result<()> {
        Claim::numbered(&self.folder.join("arena.replay")).map(drop)
    }

    pub(super) fn wants(&self, bout: &Bout) -> bool {
        let mut sides = (0..2).filter(|&side| self.entrant.as_ref().is_none_or(|name| *name == bout.sides[side]));
        sides.any(|side| match self.chosen {
            Chosen::All => true,
            Chosen::Wins => bout.fate(side) == Fate::Won,
            Chosen::Losses => bout.fate(side) == Fate::Lost,
            Chosen::Draws => bout.fate(side) == Fate::Drew,
            Chosen::Forfeits => bout.forfeits[side].is_some(),
        })
    }

    /// Plays the battle again into a file of its own, and returns the path. Most are not wanted, and go faster unrecorded.
    pub(super) fn record(&self, setup: Arc<Setup>, bout: &Bout) -> Result<String> {
        let [first, second] = bout.sides.each_ref().map(|side| plain(side));
        let name = format!("{}-{}-{first}-v-{second}.replay", plain(&bout.mission), bout.seed);
        let claim = Claim::numbered(&self.folder.join(name))?;
        let path = claim.path().display().to_string();
        let mut live = Live::start(setup)?;
        live.record_to_claim(claim)?;
        while live.tick() < bout.tick && !live.is_over() && !live.is_full() {
            live.step();
            live.take_report();
        }
        live.close().map(|_| path)
    }
}

/// The last words of a name or a path, with nothing that a file's name cannot hold.
fn plain(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !["", "ai", "lua"].contains(word));
    let letters: Vec<char> = Vec::from_iter(words).join("_").chars().collect();
    letters[letters.len().saturating_sub(NAME_CHARS)..].iter().collect()
}
