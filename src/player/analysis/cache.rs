//! Finished charts, kept in the system's cache folder under a hash of all that they depend on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{Analysis, Evaluation, Monitor, analyse};
use crate::battle;
use crate::files::{self, Held, Kind};
use crate::record::{self, Playback, Record};

/// The oldest beyond this many are removed.
const KEPT: usize = 200;
const KIND: Kind = Kind { name: "an analysis", begins: |start| start.starts_with(b"{") };

pub struct Cache {
    /// None keeps nothing.
    pub folder: Option<PathBuf>,
}

impl Cache {
    /// `REDOUBT_CACHE`, or else the system's cache folder.
    pub fn usual() -> Self {
        let system = || directories::ProjectDirs::from("", "", "redoubt").map(|folders| folders.cache_dir().to_owned());
        Self {
            folder: std::env::var_os("REDOUBT_CACHE")
                .map(PathBuf::from)
                .or_else(system)
                .map(|folder| folder.join("analyses")),
        }
    }

    /// A cache that cannot be read or written only costs time, so its failures are not reported.
    pub async fn analyse(&self, record: &Arc<Record>, monitor: &Monitor) -> Result<Analysis> {
        let Some(folder) = &self.folder else { return analyse(record, monitor).await };
        let path = folder.join(format!("{}.json", battle::show_hash(key(record).await?)));
        if let Some(chart) = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(chart);
        }
        analyse(record, monitor).await.inspect(|chart| _ = keep(folder, &path, chart))
    }
}

/// The same for a record that has been renamed, marked or compacted.
async fn key(record: &Arc<Record>) -> Result<u64> {
    let last = Playback::reach(record.clone(), record.end()).await?.battle_mut().hash();
    let inputs = (record::build(), Evaluation::shipped()?, &**record.setup(), record.start(), last);
    Ok(battle::hash(&rmp_serde::to_vec(&inputs)?))
}

fn keep(folder: &Path, path: &Path, chart: &Analysis) -> Result<()> {
    files::write(path, KIND, &serde_json::to_vec(chart)?)?;
    let paths = std::fs::read_dir(folder)?.flatten().map(|file| file.path()).filter(|path| is_named_by_key(path));
    let mut dated: Vec<_> = paths.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path))).collect();
    dated.sort();
    dated.iter().rev().skip(KEPT).try_for_each(|(_, path)| Held::new(path)?.of_kind(KIND)?.remove())
}

fn is_named_by_key(path: &Path) -> bool {
    let key = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json"));
    key.is_some_and(|key| u64::from_str_radix(key, 16).is_ok_and(|number| battle::show_hash(number) == key))
}
