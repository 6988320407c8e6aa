//! Packs and links, which come from strangers.

use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::Arc;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::packs;
use crate::battle::prepare;

type Entries = Vec<(String, Vec<u8>)>;

/// A campaign with a mod, a module, a plan and a picture.
fn saga() -> Entries {
    let files: [(&str, &[u8]); 8] = [
        ("campaign.toml", b"picture = 'art/bolt.png'\nchapter = [{ mission = 'one' }, { mission = 'two' }]"),
        ("art/bolt.png", include_bytes!("../../missions/foundry/art/bolt.png")),
        ("shared.lua", b"return { count = 1 }"),
        ("plans/post.toml", b"steps = [{ joint = 'a', at = [0, 0] }]"),
        ("gift/mission.toml", b"addable = true"),
        ("one/mission.toml", b"mods = ['gift']\nplans = ['post']\nslot = [{}, { player = 'idle' }]"),
        ("one/mission.lua", b"local shared = require 'shared'"),
        ("two/mission.toml", b"slot = [{}, { player = 'idle' }]"),
    ];
    files.map(|(name, bytes)| (format!("saga/{name}"), bytes.to_vec())).into()
}

/// None if no zip file can have such names.
fn zipped(entries: &Entries) -> Option<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name.as_str(), SimpleFileOptions::default().last_modified_time(Default::default())).ok()?;
        zip.write_all(bytes).ok()?;
    }
    Some(zip.finish().ok()?.into_inner())
}

#[test]
fn the_chapters_of_a_pack_share_one_copy_of_its_art() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saga.redoubt");
    std::fs::write(&path, zipped(&saga()).unwrap()).unwrap();
    let (content, _) = packs::make(&path).unwrap();
    let requests = packs::trials(&content, Path::new("saga"));
    let [one, two] = [(0, "one/bolt.png"), (1, "two/bolt.png")]
        .map(|(chapter, name)| prepare(&requests[chapter]).unwrap().art[name].bytes.clone().unwrap());
    assert!(Arc::ptr_eq(&one, &two));
}
