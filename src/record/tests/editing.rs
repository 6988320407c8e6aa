//! Clips, compact records, share codes and marks.

use super::*;
use crate::record::{Input, Mark, StampedOrder, Time, WorldHash, make_dictionary, share};
use crate::sim::Id;
use crate::tasks::Finish;

fn compact(record: &Record) -> Arc<Record> {
    reopen(&record.compact(&|_| ()).finish().unwrap())
}

fn full_hashes(record: &Record) -> Vec<(Tick, u64)> {
    record.keyframes().iter().map(|keyframe| (keyframe.tick, keyframe.hash)).collect()
}

#[test]
fn a_compact_record_and_a_share_code_expand_to_the_same_hashes() {
    let eventful = continuing::eventful();
    let clip = reopen(&eventful.clip(90, 630).unwrap());
    for original in [PLAYED.record.clone(), eventful, clip] {
        let compact = compact(&original);
        assert_eq!(compact.keyframes().len(), 1);
        assert_whole(&compact);
        let shared = Record::from_share_code(&original.share_code(&|_| ()).finish().unwrap()).unwrap();
        for small in [&*compact, &shared] {
            let expanded = reopen(&small.expand(&|_| ()).finish().unwrap());
            assert_eq!((full_hashes(&expanded), expanded.hashes()), (full_hashes(&original), original.hashes()));
            assert_eq!((expanded.final_hash, expanded.marks()), (original.final_hash, original.marks()));
        }
    }
}

#[test]
fn compacting_keeps_a_keyframe_that_it_cannot_rebuild() {
    let mut record = (*PLAYED.record).clone();
    record.inputs.retain(|input| input.tick() != 200);
    let compact = compact(&record);
    assert_eq!(compact.keyframes().iter().map(|keyframe| keyframe.tick).collect::<Vec<_>>(), [0, 600]);
    assert_eq!(hash_at(&compact, 1210), PLAYED.hashes[1210]);
    assert_refused(compact.expand(&|_| ()).finish(), "parts from the record at 0:04");
}

#[test]
fn a_clip_keeps_the_clock_and_its_own_marks() {
    let clip = reopen(&PLAYED.record.clip(400, 700).unwrap());
    assert_eq!((clip.start(), clip.end(), clip.marks().len()), (400, 700, 1));
    assert_eq!([400, 700].map(|tick| hash_at(&clip, tick)), [PLAYED.hashes[400], PLAYED.hashes[700]]);
    assert_whole(&clip);
    assert_eq!("m1-5".parse::<Time>().unwrap().within(&clip).unwrap(), 400);
    assert_refused(Time::Tick(399).within(&clip), "outside the record");
    assert_refused(clip.clip(500, 500), "must end after it begins");
}

#[test]
fn a_share_code_leaves_out_the_chat_and_survives_a_chat_program() {
    let code = PLAYED.record.share_code(&|_| ()).finish().unwrap();
    let wrap = |width, joint| {
        code.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap()).collect::<Vec<_>>().join(joint)
    };
    let mangled = [
        format!("{}\n{code} gg. Beat that!", PLAYED.record.summary().headline()),
        format!("Duel, Redoubt 1: Ada v Redoubt 2: a draw\n{code}"),
        format!("```\r\n{}\r\n```", wrap(72, "\r\n")),
        format!("> {}", wrap(5, "\n> ")),
        format!("\u{feff}\"{}\"", wrap(40, "\u{200b}\u{a0}\u{ad}")),
        code.replacen('r', "R", 1).trim_end_matches('.').to_owned(),
    ];
    for text in mangled {
        let record = Record::from_share_code(&text).unwrap();
        assert_eq!((record.final_hash, record.chat()), (PLAYED.record.final_hash, &[][..]));
    }
    assert_refused(Record::from_share_code(&code[..code.len() - 9]), "incomplete");
    assert_refused(Record::from_share_code(&code.replacen(":K", ":L", 1)), "changed on the way");
    assert_refused(Record::from_share_code(&code.replacen(":", "9:", 1)), "newer Redoubt");
    assert_refused(Record::from_share_code("redoubt99:spelt-another-way"), "newer Redoubt");
    assert_refused(Record::from_share_code("hello"), "not a share code");
}

/// Like a player's: building near the fort, and firing a few guns at unrepeatable angles.
fn varied_order(number: u64) -> Order {
    let lot = |salt: u64, range: u64| battle::hash(&(number * 16 + salt).to_le_bytes()) % range;
    let point = Point(-5000 + lot(0, 3000) as i32, lot(1, 2000) as i32);
    let piece = Spot::Id(Id(lot(2, number + 1) * 1000 + 101));
    let material = ["timber", "timber", "armour", "backing"][lot(3, 4) as usize].to_owned();
    match lot(4, 10) {
        0..3 => Order::Build { material, from: piece, to: Spot::At(point) },
        3 => Order::Box { material, strut: piece, offset: Point(lot(5, 200) as i32, 200), brace: None },
        4 => Order::Place { device: "mortar".into(), at: point, on: None },
        5 => Order::Repair { target: Spot::At(point) },
        _ => Order::Fire {
            weapon: Id(lot(6, 6) * 17_000 + 1).into(),
            angle: lot(7, 8000) as i32,
            power: 4000 + lot(8, 6000) as i32,
        },
    }
}

#[test]
fn the_code_of_ten_minutes_with_500_orders_is_within_8_kb() {
    let slots = vec![(ONE, Who::Human), (two(), Who::Ai("hard".into()))];
    let setup = battle::prepare(&Request { slots, ..Request::new("duel", 1) }).unwrap();
    // Only the size matters, so the orders and hashes are written down without being played.
    let mut record = Live::start(Arc::new(setup)).unwrap().close().unwrap();
    let lot = |number: u64| battle::hash(&number.to_be_bytes());
    for number in 0..500 {
        let tick = (number * 72 + lot(number) % 72) as Tick;
        record.inputs.push(Input::Order(StampedOrder { tick, slot: ONE, order: varied_order(number) }));
    }
    record.hashes = (1..=10).map(|minute| WorldHash { tick: minute * 3600, hash: lot(minute.into()) }).collect();
    record.end = 36_000;
    // As at a release, when the dictionary is of the very content that is shipped.
    let dictionary = zstd::decode_all(&make_dictionary().unwrap()[..]).unwrap();
    let code = share::encode(record, 1, &dictionary).unwrap();
    println!("the code has {} characters", code.len());
    assert!(code.len() <= 8_000, "{}", code.len());
}

#[test]
fn marks_are_added_and_released_in_place_but_not_in_a_damaged_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    std::fs::write(&path, &PLAYED.bytes).unwrap();
    let change = |record: &mut Record| {
        record.add_mark(Mark { tick: 90, text: "earlier".into() });
        record.add_mark(Mark { tick: 900, text: String::new() });
        record.release_mark(450);
        Ok(())
    };
    Record::edit(&path, change).unwrap();
    let record = open(&path);
    assert_eq!(["m1", "m2"].map(|mark| mark.parse::<Time>().unwrap().tick(&record).unwrap()), [90, 900]);
    assert_eq!((record.marks().len(), record.date_ms), (2, PLAYED.record.date_ms));
    assert_whole(&record);
    std::fs::write(&path, [&PLAYED.bytes[..], b"junk"].concat()).unwrap();
    assert_refused(Record::edit(&path, change), "damaged");
}
