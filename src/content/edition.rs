//! Editions: sets of rules, maps and plans. A mission names the one that it was balanced for, and keeps it.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Folder;
use super::document::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Edition(u8);

impl Edition {
    pub const FIRST: Self = Self(1);
    pub const PRESENT: Self = Self(2);
    pub(super) const COUNT: usize = Self::PRESENT.0 as usize;

    /// Its place among the editions, from 0.
    pub(super) fn index(self) -> usize {
        usize::from(self.0 - 1)
    }

    /// A shipped file, such as `rules.toml` in `scripts`, as this edition has it. An earlier edition's own files are
    /// under `editions/N`, and what it never had comes from the first edition that does.
    pub(super) fn document(self, folder: &str, path: &str) -> Result<Option<Document>> {
        self.holder(folder, path).document(path)
    }

    /// The folder that has such a file for this edition.
    pub(super) fn holder(self, folder: &str, path: &str) -> Folder {
        let mut earlier = (self.0..Self::PRESENT.0).map(|number| format!("editions/{number}/{folder}"));
        let own = earlier.find(|folder| super::shipped::file(&format!("{folder}/{path}")).is_some());
        Folder::Shipped(own.unwrap_or_else(|| folder.into()))
    }
}

/// Whatever names none was written before there were editions.
impl Default for Edition {
    fn default() -> Self {
        Self::FIRST
    }
}

impl TryFrom<i64> for Edition {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let present = Self::PRESENT.0;
        match u8::try_from(number) {
            Ok(number) if (1..=present).contains(&number) => Ok(Self(number)),
            _ if number < 1 => Err(format!("there is no edition {number}; choose from 1 to {present}")),
            _ => Err(format!("there is no edition {number}; choose from 1 to {present}, or update the game")),
        }
    }
}

impl FromStr for Edition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim()
            .parse::<i64>()
            .map_err(|_| format!("an edition is a number from 1 to {}", Self::PRESENT))?
            .try_into()
    }
}

impl fmt::Display for Edition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
