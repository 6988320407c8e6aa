//! The small formats: times, columns, and what a reader does with things that it does not know.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rmpv::Value;

use super::*;
use crate::record::block::{self, Block, HEAD_BYTES, Kind, PREAMBLE_BYTES};
use crate::record::summary::Closing;
use crate::record::{Time, columns, packing};
use crate::sim::Simulation;

#[test]
fn times_are_read_in_every_form() {
    let mark = |number, offset_ticks| Time::Mark { number, offset_ticks };
    let good = [
        ("90", Time::Tick(5400)),
        ("1:30", Time::Tick(5400)),
        (" T5400 ", Time::Tick(5400)),
        ("0.5", Time::Tick(30)),
        ("1:00:01.5", Time::Tick(216_090)),
        ("m1", mark(1, 0)),
        ("m12-5", mark(12, -300)),
        ("M1+1:00", mark(1, 3600)),
        ("End", Time::End),
    ];
    for (text, time) in good {
        assert_eq!(text.parse::<Time>().unwrap(), time, "{text}");
    }
    for text in ["", "-1", "1:60", "1.5:00", "1,5", "1e3", "nan", "inf", "t", "t1.5", "m", "m1-", "1:2:3:4", "1:", "é"]
    {
        assert_refused(text.parse::<Time>(), "not a time");
    }
    for text in ["10:00:01", "t99999999999", "99999999999999999999"] {
        assert_refused(text.parse::<Time>(), "limit");
    }
    assert_refused(mark(2, 0).tick(&PLAYED.record), "no mark m2");
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Nil),
        any::<bool>().prop_map(Value::from),
        (any::<i64>(), 0..64).prop_map(|(number, shift)| Value::from(number >> shift)),
        any::<u64>().prop_map(Value::from),
        any::<u32>().prop_map(|bits| Value::from(f32::from_bits(bits))),
        any::<u64>().prop_map(|bits| Value::from(f64::from_bits(bits))),
        (0..40_usize).prop_map(|length| Value::from("é".repeat(length))),
        prop::collection::vec(any::<u8>(), 0..300).prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 100, 20, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..20).prop_map(Value::Array),
            prop::collection::vec((inner.clone(), inner), 0..20).prop_map(Value::Map),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn columns_give_back_any_value_byte_for_byte(value in any_value(), spoil in any::<(usize, u8)>()) {
        let mut raw = Vec::new();
        rmpv::encode::write_value(&mut raw, &value).unwrap();
        let mut shuffled = columns::split(&raw).unwrap().concat();
        prop_assert_eq!(columns::join(&shuffled, usize::MAX).unwrap(), raw);
        let place = spoil.0 % shuffled.len();
        shuffled[place] = spoil.1;
        prop_assert!(columns::join(&shuffled, 100_000).unwrap_or_default().len() <= 100_000);
    }

    #[test]
    fn columns_give_back_any_bytes_that_they_take(raw in prop::collection::vec(any::<u8>(), 0..12)) {
        if let Some(sections) = columns::split(&raw) {
            prop_assert_eq!(columns::join(&sections.concat(), usize::MAX).unwrap(), raw);
        }
    }
}

#[test]
fn columns_cope_with_more_paths_than_they_have_room_for() {
    let fields = (0..3000).map(|number| (format!("key{number}").into(), Value::Array(vec![number.into(); 2])));
    let raw = packing::encode(&Value::Map(fields.collect()));
    assert_eq!(columns::join(&columns::split(&raw).unwrap().concat(), usize::MAX).unwrap(), raw);
}

#[test]
fn unknown_kinds_and_fields_are_skipped() {
    let blocks = damage::blocks(&PLAYED.bytes);
    let (closing, last) = &blocks[blocks.len() - 2];
    let mut file = PLAYED.bytes[..closing.start].to_vec();
    let marks = packing::encode(&serde_json::json!([{"tick": 5, "colour": [1, 2, 3]}]));
    Block { kind: Kind::Marks, payload: packing::plain(&marks), ..last.clone() }.write(&mut file);
    let start = file.len();
    Block { payload: "from the future".into(), ..last.clone() }.write(&mut file);
    file[start + 4] = 200;
    let sum = block::checksum(&file[start..start + HEAD_BYTES - 4]);
    file[start + HEAD_BYTES - 4..start + HEAD_BYTES].copy_from_slice(&sum.to_le_bytes());
    let offset = (file.len() as u64).to_le_bytes().to_vec();
    last.write(&mut file);
    Block { kind: Kind::Tail, payload: offset.into(), ..last.clone() }.write(&mut file);
    let record = Record::from_bytes(file.into()).unwrap();
    assert_eq!((record.flaws(), record.marks()[0].tick, record.end()), (vec![], 5, 1270));
}

#[test]
fn a_new_field_in_any_block_that_play_does_not_depend_on_is_skipped() {
    fn grow(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(grow),
            Value::Map(fields) => fields.push(("from_the_future".into(), vec![Value::Nil].into())),
            _ => {}
        }
    }
    let mut file = PLAYED.bytes[..PREAMBLE_BYTES].to_vec();
    for (_, mut block) in damage::blocks(&PLAYED.bytes).into_iter().filter(|(_, block)| block.kind != Kind::Tail) {
        let mut parts = fuzz::Parts::of(&block);
        if block.kind != Kind::Setup {
            let mut value = packing::decode(&parts.0[0]).unwrap();
            grow(&mut value);
            parts.0[0] = packing::encode(&value);
        }
        block.payload = parts.payload(packing::pack);
        block.write(&mut file);
    }
    let record = Arc::new(Record::from_bytes(file.into()).unwrap());
    assert_eq!((record.marks(), record.chat()), (PLAYED.record.marks(), PLAYED.record.chat()));
    assert_eq!(Some(hash_at(&record, 1270)), record.final_hash);
}

#[test]
fn a_newer_release_is_refused_by_name_and_another_build_is_not() {
    let newer = [&block::preamble(Simulation(Simulation::NEWEST.0 + 1)), &PLAYED.bytes[PREAMBLE_BYTES..]].concat();
    assert_refused(Record::from_bytes(newer.into()), "newer Redoubt");
    let mut newer = [&block::MAGIC[..], &(block::FORMAT_VERSION + 1).to_le_bytes(), &[1, 0, 0, 0]].concat();
    newer.extend(block::checksum(&newer).to_le_bytes());
    assert_refused(Record::from_bytes([&newer[..], b"laid out another way"].concat().into()), "newer Redoubt");
    let mut record = (*PLAYED.record).clone();
    record.header.build = "0.0.1+abcdef".into();
    assert_whole(&reopen(&record));
}

#[test]
fn the_closing_block_indexes_every_keyframe() {
    let mut file = tempfile::tempfile().unwrap();
    std::io::Write::write_all(&mut file, &PLAYED.bytes).unwrap();
    let blocks = damage::blocks(&PLAYED.bytes).into_iter();
    let keyframes = blocks.filter(|(_, block)| matches!(block.kind, Kind::Anchor | Kind::Keyframe));
    let index: Vec<_> = keyframes.map(|(place, block)| (block.tick, place.start as u64)).collect();
    assert_eq!((index.len(), Closing::peek(&file).unwrap().index), (3, index));
}
