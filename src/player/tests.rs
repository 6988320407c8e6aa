//! Packs and links, which come from strangers.

use std::io::{Cursor, Write};
use std::path::{Component, Path};
use std::sync::Arc;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::links::{Site, moment_in};
use super::packs;
use crate::battle::prepare;
use crate::content::Pack;
use crate::content::tests::spoil;
use crate::record::Record;
use crate::record::tests::spoiler::{fuzz, spoil_bytes};
use crate::sim::Random;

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

/// One that would be installed holds only paths that stay inside it, and opens again as it was checked.
fn is_installable(path: &Path, bytes: &[u8]) -> bool {
    std::fs::write(path, bytes).unwrap();
    let Ok((_, checked)) = packs::make(path) else { return false };
    std::fs::write(path, &checked).unwrap();
    let pack = Pack::open(path).unwrap();
    for name in pack.files().map(|(name, _)| name).chain([pack.name.as_str()]) {
        assert!(Path::new(name).components().all(|part| matches!(part, Component::Normal(_))), "{name:?}");
        assert!(!name.contains(['\\', ':']) && !name.contains(char::is_control), "{name:?}");
    }
    assert!(pack.zipped().unwrap() == checked);
    true
}

#[test]
fn a_spoilt_zip_file_is_refused_or_else_installable() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gift.redoubt");
    // So small that most of it is headers.
    let files = [("gift/mission.toml", "slot = [{}, { player = 'idle' }]"), ("gift/a.txt", "a"), ("gift/b/c.txt", "")];
    let sound = zipped(&files.map(|(name, text)| (name.to_owned(), text.as_bytes().to_vec())).into()).unwrap();
    assert!(is_installable(&path, &sound));
    fuzz(200, |random| {
        let mut bytes = sound.clone();
        if random.below(3) == 0 {
            // The least and the most that a count, a size or an offset can be.
            let at = random.below(bytes.len() - 4);
            let width = spoil::pick(&[2, 4], random);
            bytes[at..at + width].fill(spoil::pick(&[0, 0xff], random));
        } else {
            bytes = spoil_bytes(&bytes, random);
        }
        is_installable(&path, &bytes)
    });
}

#[rustfmt::skip]
const PATH_PIECES: &[&[u8]] = &[
    b"/", b"../", b"./", b"\\", b"C:", b".", b" ", b"\0", b"\n", b"saga/", b"one/", b"ONE/", b"art/", b"__MACOSX/", b".png",
    b"mission.toml", "İ".as_bytes(), "Σ".as_bytes(),
];

/// Damages, removes, renames or doubles one file, or gives it the contents of another.
fn spoil_an_entry(entries: &mut Entries, random: &mut Random) {
    let index = random.below(entries.len());
    let (name, bytes) = entries[index].clone();
    let other_name = String::from_utf8_lossy(&spoil::spoil_bytes(&name, PATH_PIECES, random)).into_owned();
    match random.below(6) {
        0 => drop(entries.remove(index)),
        1 => entries[index].0 = other_name,
        2 => entries.push((other_name, bytes)),
        3 => entries[index].1 = entries[random.below(entries.len())].1.clone(),
        _ => entries[index].1 = spoil_bytes(&bytes, random),
    }
}

#[test]
fn a_pack_of_spoilt_files_is_refused_or_else_installable() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saga.redoubt");
    assert!(is_installable(&path, &zipped(&saga()).unwrap()));
    fuzz(100, |random| {
        let mut entries = saga();
        for _ in 0..=random.below(2) {
            spoil_an_entry(&mut entries, random);
        }
        zipped(&entries).is_some_and(|bytes| is_installable(&path, &bytes))
    });
}

#[rustfmt::skip]
const LINK_PIECES: &[&[u8]] = &[
    b"#", b"&", b"&t=", b"%", b"%26t%3D", b"%ff", b"%00", b"://", b":", b".", b"-", b"+", b"9", b"t", b"m1", b"end", b" ", b"\n",
    b").", "é".as_bytes(),
];

/// The share code in one is fuzzed with the records.
#[test]
fn a_spoilt_link_names_a_moment_of_its_record_or_none() {
    let record = Record::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("replays/duel.replay")).unwrap();
    spoil::fuzz(["moment", "none"], |random| {
        let time = spoil::pick(&["0:10", "t600", "2.5", "end"], random);
        let link = spoil::spoil_bytes(&format!("https://example.org/#CODE&t={time}"), LINK_PIECES, random);
        let link = String::from_utf8_lossy(&link);
        if let Ok(site) = link.parse::<Site>() {
            assert_eq!(moment_in(&site.link("CODE", Some(61)).unwrap(), &record).unwrap(), Some(61));
        }
        let Ok(Some(tick)) = moment_in(&link, &record) else { return "none" };
        assert!((record.start()..=record.end()).contains(&tick), "{link}");
        "moment"
    });
}
