//! A draft as one file to hand on.

use std::path::PathBuf;

use anyhow::Result;

use super::draft::{Draft, MISSION};
use crate::content::{Folder, Layout, home, pack};
use crate::files::Claim;
use crate::player::packs;

const PICTURE: &str = "picture-of-the-map.png";

impl Draft {
    /// Packs it as it is saved, into the data folder, or its whole campaign if it has one. Unless it has a picture of
    /// its own, the pack gets this PNG; the author's folder does not, where it would go stale.
    pub fn pack(&self, picture: Vec<u8>) -> Result<PathBuf> {
        let (content, bytes) = match Folder::Disk(self.folder.clone()).campaign() {
            Some(campaign) => packs::make(&campaign.address())?,
            None if !["", PICTURE].contains(&self.layout().picture.as_str()) => packs::make(&self.folder)?,
            None => {
                let mission = self.mission_saying(&Layout { picture: PICTURE.into(), ..self.layout().clone() })?;
                packs::make_with(&self.folder, vec![(MISSION.into(), mission), (format!("art/{PICTURE}"), picture)])?
            }
        };
        let path = home()?.join("packs").join(content.listed().name).with_added_extension(pack::EXTENSION);
        Claim::new(&path, pack::FILE_KIND)?.put(&bytes).map(|()| path)
    }
}
