//! What won chapters have carried on. It may be far larger than the rest of the player's progress, so each is a file of
//! its own, named by its hash.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::content::{home, text};
use crate::files::{Claim, Held};

/// Returns the name that it is kept under.
pub fn keep(json: &str) -> Result<String> {
    let name = format!("{:016x}", xxh3_64(json.as_bytes()));
    Claim::new(&path(&name)?, text::SETTINGS_KIND)?.put(json.as_bytes()).map(|()| name)
}

pub fn read(name: &str) -> Result<String> {
    let path = path(name)?;
    let json = text::decode(&text::read(&path)?);
    serde_json::from_str::<serde_json::Value>(&json).with_context(|| format!("{} is damaged", path.display()))?;
    Ok(json)
}

pub fn remove(name: &str) -> Result<()> {
    Held::new(&path(name)?)?.remove()
}

fn path(name: &str) -> Result<PathBuf> {
    let hash =
        u64::from_str_radix(name, 16).ok().with_context(|| format!("{name:?} names nothing that was carried"))?;
    Ok(home()?.join("carried").join(format!("{hash:016x}.json")))
}
