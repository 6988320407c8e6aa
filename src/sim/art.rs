//! A battle's pictures and sounds, as files. The world only carries them to whoever draws it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// By names such as `tank/hull.png`: the mission or mod, and the path in its `art` folder, in lower case.
pub type Art = BTreeMap<String, ArtFile>;

/// Its saved form is its hash, so that a record holds the bytes once, and a share code not at all.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ArtFile {
    pub hash: u64,
    #[serde(skip)]
    pub bytes: Option<Arc<[u8]>>,
}

impl fmt::Debug for ArtFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.hash)
    }
}
