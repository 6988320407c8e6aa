//! Input just past each limit on a record is refused, by that limit's name. What is small and claims or unpacks to
//! much is read under a cap on memory.

use bytes::Bytes;
use serde_json::json;

use super::capped::capped;
use super::*;
use crate::battle::{Keyframe, Mode};
use crate::record::block::{Block, Kind};
use crate::record::stored::{Packed, Stored};
use crate::record::{Library, limits, packing, share, unpack_keyframe};
use crate::sim::limits::TEXT_BYTES;

/// The start of a sound record, and then these blocks.
fn read_with(kind: Kind, payloads: &[Bytes]) -> anyhow::Result<Record> {
    let (anchor, _) = damage::blocks(&PLAYED.bytes).into_iter().find(|(_, block)| block.kind == Kind::Anchor).unwrap();
    let mut file = PLAYED.bytes[..anchor.end].to_vec();
    for (payload, count) in payloads.iter().cloned().zip(0..) {
        Block { kind, serial: 1 + count * u32::from(kind.is_essential()), tick: 0, payload }.write(&mut file);
    }
    Record::from_bytes(file.into())
}

fn packed(value: &impl serde::Serialize) -> Bytes {
    small(&packing::encode(value))
}

fn small(raw: &[u8]) -> Bytes {
    packing::compress(packing::plain(raw))
}

/// A few bytes that say they unpack to `size`: a zstd frame with one empty block.
fn claiming(size: usize) -> Bytes {
    [&[1, 0x28, 0xb5, 0x2f, 0xfd, 0xe0][..], &(size as u64).to_le_bytes(), &[1, 0, 0]].concat().into()
}

/// A MessagePack array of one item over and over.
fn many(item: &[u8], count: usize) -> Vec<u8> {
    [&[0xdd][..], &(count as u32).to_be_bytes(), &item.repeat(count)].concat()
}

#[test]
fn a_small_block_or_code_that_claims_a_huge_size() {
    capped(|| {
        for past in [1, 1 << 40] {
            assert_refused(read_with(Kind::Setup, &[claiming(limits::BLOCK_BYTES + past)]), "limit of 32 MB");
            assert_refused(read_with(Kind::Chat, &[claiming(limits::LIST_BYTES + past)]), "limit of 8 MB");
            assert_refused(unpack_keyframe(&claiming(limits::KEYFRAME_BYTES + past)), "limit of 256 MB");
            let code = share::spell(1, claiming(limits::JOURNAL_BYTES + past)[1..].to_vec());
            assert_refused(Record::from_share_code(&code), "limit of 256 MB");
        }
        // An array of four thousand million orders, with none of them there.
        assert_refused(read_with(Kind::Orders, &[packing::plain(&[0xdd, 0xff, 0xff, 0xff, 0xff])]), "is refused");
    });
}

#[test]
fn many_blocks_that_are_each_within_the_limit() {
    capped(|| {
        let padded = packed(&json!([{"tick": 0, "padding": "x".repeat(limits::LIST_BYTES - 30)}]));
        let blocks = vec![padded; limits::JOURNAL_BYTES / limits::LIST_BYTES];
        assert_refused(read_with(Kind::Marks, &blocks), "the record without its keyframes");
        // Marks as short as they come: `[0]`. The opening anchor is an entry too.
        let marks = small(&many(&[0x91, 0], limits::ENTRIES / 5));
        assert_refused(read_with(Kind::Marks, &vec![marks; 5]), "2000000 entries");
    });
}

#[test]
fn anchors_that_hold_very_many_lines() {
    capped(|| {
        let lines = vec![json!([0, "", "", null, ""]); limits::ENTRIES / 20];
        let label = packed(&json!({"hash": 0, "setup": 0, "anchor": {"reason": "", "lines": lines}}));
        let anchor = Bytes::from([&(label.len() as u32).to_le_bytes()[..], &label].concat());
        assert_refused(read_with(Kind::Anchor, &vec![anchor; 20]), "2000000 entries");
    });
}

#[test]
fn a_tiny_setup_of_very_many_values() {
    capped(|| {
        // `{"rules": {"devices": [{}, {}, ...]}}`, where each byte stands for a whole type of device.
        let setup = |count| small(&[&b"\x81\xa5rules\x81\xa7devices"[..], &many(&[0x80], count)].concat());
        assert_refused(read_with(Kind::Setup, &[setup(limits::BLOCK_VALUES - 5)]), "limit of 128");
        assert_refused(read_with(Kind::Setup, &[setup(limits::BLOCK_VALUES - 4)]), "limit of 1000000 values");
    });
}

/// The tests' Setup with 900,000 values more.
fn bulky_setup(seed: u64) -> Setup {
    let mut setup = Setup { seed, ..Setup::clone(PLAYED.record.setup()) };
    let step = crate::sim::Step { device: Some("mine".into()), at: Some(Default::default()), ..Default::default() };
    let plan = Arc::new(crate::sim::Plan { steps: vec![step; 10_000], ..Default::default() });
    setup.plans.extend((0..13).map(|number| (format!("bulk{number}"), plan.clone())));
    setup
}

#[test]
fn many_setups_that_are_each_within_the_limit() {
    capped(|| {
        let setups = Vec::from_iter((0..11).map(|seed| packed(&bulky_setup(seed))));
        assert_refused(read_with(Kind::Setup, &setups), "Setups is past the limit of 10000000 values");
        let mut wordy = Setup::clone(PLAYED.record.setup());
        wordy.mission.about = "x".repeat(limits::SETUPS.bytes / 8);
        assert_refused(read_with(Kind::Setup, &vec![packed(&wordy); 8]), "past the limit of 128 MB");
    });
}

#[test]
fn setups_that_could_not_be_read_back_are_never_recorded() {
    let mut setup = Setup::clone(PLAYED.record.setup());
    setup.mission.about = "x".repeat(limits::BLOCK_BYTES);
    assert_refused(Live::start(Arc::new(setup)), "limit of 32 MB");
    let mut setup = bulky_setup(0);
    setup.plans.extend(setup.plans.clone().into_iter().map(|(name, plan)| (name + "b", plan)));
    assert_refused(Live::start(Arc::new(setup)), "limit of 1000000 values");
    let mut live = start();
    let adopted = (0..11).try_for_each(|seed| live.adopt(Arc::new(bulky_setup(seed)), "an edit").map(drop));
    assert_refused(adopted, "changed too often");
    assert_eq!(reopen(live.record()).anchors().len(), 11);
}

#[test]
fn a_tiny_keyframe_of_very_many_values() {
    capped(|| {
        let nils = vec![0xc0; limits::VALUES + 1];
        assert_refused(unpack_keyframe(&small(&nils)), "10000000 values");
        // One column, whose lane of markers has the length 10,000,001 and whose other ten lanes are empty.
        let in_columns = [&[2, 1, 0x81, 0xad, 0xe2, 0x04][..], &[0; 10], &nils].concat();
        assert_refused(unpack_keyframe(&in_columns), "10000000 values");
        assert!(unpack_keyframe(&packed(&serde_bytes::Bytes::new(&nils))).is_ok());
        let scripts = [&b"\x81\xa7scripts"[..], &many(b"\x91\xa0", limits::VALUES / 2 - 2)].concat();
        assert_refused(Keyframe::decode(&scripts), "the limit of 24");
    });
}

#[test]
fn playback_passes_over_a_keyframe_that_is_too_large() {
    let mut record = (*PLAYED.record).clone();
    record.keyframes[1].state = Some(Stored::from_packed(Packed::Whole(claiming(limits::KEYFRAME_BYTES + 1))));
    let mut playback = Playback::at(reopen(&record), 610).unwrap();
    assert_eq!(playback.hash(), PLAYED.hashes[610]);
    assert!(playback.take_warnings().concat().contains("limit of 256 MB"));
}

#[test]
fn nesting() {
    let nested = |depth| [&b"\x82\xa4tick\x00\xa1x"[..], &vec![0x91; depth], &[0xc0]].concat();
    let marks = |depth| read_with(Kind::Marks, &[small(&many(&nested(depth), 1))]);
    assert!(marks(limits::NESTING - 3).is_ok());
    assert_refused(marks(limits::NESTING - 1), "depth limit");
    assert_refused(Keyframe::decode(&nested(1_000_000)), "depth limit");
}

#[test]
fn battle_length() {
    let hashes = |tick: Tick| packed(&json!([{"tick": tick, "hash": 0}]));
    assert!(read_with(Kind::Hashes, &[hashes(limits::BATTLE_TICKS)]).is_ok());
    assert_refused(read_with(Kind::Hashes, &[hashes(limits::BATTLE_TICKS + 1)]), "battle's length, 10:00:00");
}

#[test]
fn a_battle_stops_at_the_limit_on_its_length() {
    let join_at = |tick: Tick| {
        let mut keyframe: rmpv::Value = packing::decode(&start().battle_mut().capture().encode()).unwrap();
        *spoiler::field(spoiler::field(&mut keyframe, "world"), "tick") = tick.into();
        Live::join(PLAYED.record.setup().clone(), &Keyframe::decode(&packing::encode(&keyframe))?, Mode::Live)
    };
    let mut live = join_at(limits::BATTLE_TICKS - 2).unwrap();
    (0..5).for_each(|_| live.step());
    assert_eq!(live.take_warnings(), ["the battle stops here, at the limit on its length, 10:00:00"]);
    assert_eq!(reopen(&live.close().unwrap()).end(), limits::BATTLE_TICKS);
    assert_refused(join_at(limits::BATTLE_TICKS + 1), "cannot begin at tick");
}

#[test]
fn file_size() {
    capped(|| {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(limits::FILE_BYTES as u64).unwrap();
        assert_refused(Record::open(file.path()), "not a Redoubt record");
        file.as_file().set_len(limits::FILE_BYTES as u64 + 1).unwrap();
        assert_refused(Record::open(file.path()), "limit of 2000 MB");
    });
}

#[test]
fn the_text_of_a_mark_or_of_chat() {
    for kind in [Kind::Marks, Kind::Chat] {
        let read = |bytes| read_with(kind, &[packed(&json!([{"tick": 0, "name": "", "text": "x".repeat(bytes)}]))]);
        assert!(read(TEXT_BYTES).is_ok());
        assert_refused(read(TEXT_BYTES + 1), "limit of 2000 bytes");
    }
    let mut live = start();
    live.mark(&"é".repeat(TEXT_BYTES));
    assert_eq!(reopen(live.record()).marks()[0].text.len(), TEXT_BYTES);
}

#[test]
fn picture_name_and_share_code() {
    let record = Record { picture: vec![0; limits::PICTURE_BYTES + 1].into(), ..(*PLAYED.record).clone() };
    assert_refused(Record::from_bytes(record.to_bytes().into()), "its picture");
    let library = Library::at(Path::new("nowhere"));
    assert!(library.named_path(&"é".repeat(limits::NAME_CHARS)).is_ok());
    assert_refused(library.named_path(&"é".repeat(limits::NAME_CHARS + 1)), "60 characters");
    assert_refused(Record::from_share_code(&" ".repeat(2 * limits::SHARE_CODE_CHARS + 1)), "limit of 8 MB");
    let code = format!("redoubt1:{}.", "A".repeat(limits::SHARE_CODE_CHARS + 1));
    assert_refused(Record::from_share_code(&code), "limit of 4 MB");
}
