//! Input just past each limit on a record is refused, by that limit's name.

use bytes::Bytes;

use super::*;
use crate::record::block::{Block, Kind};
use crate::record::{Library, limits, packing, unpack_keyframe};

/// The start of a sound record, and then these blocks.
fn read_with(kind: Kind, tick: Tick, payloads: &[Bytes]) -> anyhow::Result<Record> {
    let (anchor, _) = damage::blocks(&PLAYED.bytes).into_iter().find(|(_, block)| block.kind == Kind::Anchor).unwrap();
    let mut file = PLAYED.bytes[..anchor.end].to_vec();
    payloads.iter().for_each(|payload| Block { kind, serial: 1, tick, payload: payload.clone() }.write(&mut file));
    Record::from_bytes(file.into())
}

/// A few bytes that say they unpack to `size`: a zstd frame with one empty block.
fn claiming(size: usize) -> Bytes {
    [&[1, 0x28, 0xb5, 0x2f, 0xfd, 0xe0][..], &(size as u64).to_le_bytes(), &[1, 0, 0]].concat().into()
}

#[test]
fn a_small_block_that_claims_a_huge_size() {
    assert_refused(read_with(Kind::Setup, 0, &[claiming(limits::BLOCK_BYTES + 1)]), "limit of 32 MB");
    assert_refused(read_with(Kind::Chat, 0, &[claiming(limits::LIST_BYTES + 1)]), "limit of 8 MB");
    assert_refused(unpack_keyframe(&claiming(limits::KEYFRAME_BYTES + 1)), "limit of 256 MB");
    // An array of four thousand million orders, with none of them there.
    assert_refused(read_with(Kind::Orders, 0, &[packing::plain(&[0xdd, 0xff, 0xff, 0xff, 0xff])]), "is refused");
}

#[test]
fn many_blocks_that_are_each_within_the_limit() {
    let mut padded = vec![0; limits::LIST_BYTES];
    padded[0] = 0x90;
    let block = packing::compress(packing::plain(&padded));
    let blocks = vec![block; limits::JOURNAL_BYTES / limits::LIST_BYTES];
    assert_refused(read_with(Kind::Chat, 0, &blocks), "the record without its keyframes");
    // Marks as short as they come: `[0]`.
    let count = limits::ENTRIES / 2 + 1;
    let marks = packing::plain(&[&[0xdd][..], &(count as u32).to_be_bytes(), &[0x91, 0].repeat(count)].concat());
    assert_refused(read_with(Kind::Marks, 0, &[marks.clone(), marks]), "2000000 entries");
}

#[test]
fn a_setup_too_large_to_read_back_is_never_recorded() {
    let mut setup = (**PLAYED.record.setup()).clone();
    setup.mission.about = "x".repeat(limits::BLOCK_BYTES);
    assert_refused(Live::start(Arc::new(setup)), "Setup");
}

#[test]
fn a_tiny_keyframe_of_very_many_values() {
    let nils = vec![0xc0; limits::VALUES + 1];
    assert_refused(unpack_keyframe(&packing::compress(packing::plain(&nils))), "10000000 values");
    // One column, whose lane of markers has the length 10,000,001 and whose other ten lanes are empty.
    let in_columns = [&[2, 1, 0x81, 0xad, 0xe2, 0x04][..], &[0; 10], &nils].concat();
    assert_refused(unpack_keyframe(&in_columns), "10000000 values");
    let one_string = packing::encode(serde_bytes::Bytes::new(&nils));
    assert!(unpack_keyframe(&packing::plain(&one_string)).is_ok());
}

#[test]
fn nesting() {
    let deep = [&b"\x91\x81\xa1x"[..], &[0x91; limits::NESTING], &[0xc0]].concat();
    assert_refused(read_with(Kind::Marks, 0, &[packing::plain(&deep)]), "depth limit");
}

#[test]
fn battle_length() {
    let hashes = |tick: Tick| packing::plain(&packing::encode(&serde_json::json!([{"tick": tick, "hash": 0}])));
    assert!(read_with(Kind::Hashes, 0, &[hashes(limits::BATTLE_TICKS)]).is_ok());
    assert_refused(read_with(Kind::Hashes, 0, &[hashes(limits::BATTLE_TICKS + 1)]), "battle's length, 10:00:00");
}

#[test]
fn file_size() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES as u64 + 1).unwrap();
    assert_refused(Record::open(file.path()), "limit of 2000 MB");
}

#[test]
fn picture_name_and_share_code() {
    let record = Record { picture: vec![0; limits::PICTURE_BYTES + 1].into(), ..(*PLAYED.record).clone() };
    assert_refused(Record::from_bytes(record.to_bytes().into()), "its picture");
    let library = Library::at(Path::new("nowhere"));
    assert!(library.named_path(&"é".repeat(limits::NAME_CHARS)).is_ok());
    assert_refused(library.named_path(&"é".repeat(limits::NAME_CHARS + 1)), "60 characters");
    assert_refused(Record::from_share_code(&" ".repeat(2 * limits::SHARE_CODE_CHARS + 1)), "limit of 8 MB");
}
