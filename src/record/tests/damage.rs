//! A record that is cut or changed gives what is true and a warning, or a refusal, and never passes as whole.

use std::collections::HashSet;
use std::ops::Range;

use bytes::Bytes;

use super::*;
use crate::record::Flaw;
use crate::record::block::{self, Block, HEAD_BYTES, Kind, PREAMBLE_BYTES, Stretch};
use crate::tasks::Finish;

pub(super) fn blocks(file: &[u8]) -> Vec<(Range<usize>, Block)> {
    let file = Bytes::copy_from_slice(file);
    let block = |(place, piece)| if let Stretch::Block(block) = piece { (place, block) } else { panic!("damage") };
    block::scan(&file, PREAMBLE_BYTES).map(block).collect()
}

/// The preamble, each field of each block's head, and the ends and middle of each payload. One checksum covers a
/// whole payload, so its other bytes can do nothing new.
fn telling_offsets(file: &[u8]) -> Vec<usize> {
    let within = |(place, _): (Range<usize>, Block)| {
        let fields = [0, 4, 5, 9, 13, 17, 21, HEAD_BYTES].map(|field| place.start + field);
        fields.into_iter().chain([(place.start + HEAD_BYTES + place.end) / 2, place.end - 1])
    };
    (0..PREAMBLE_BYTES).chain(blocks(file).into_iter().flat_map(within)).collect()
}

/// Checks each spoilt copy of a file against `hashes`, and counts those that opened.
fn check_copies(copies: impl Iterator<Item = Vec<u8>>, hash: impl Fn(Tick) -> u64) -> usize {
    let (mut shapes, mut opened) = (HashSet::new(), 0);
    for copy in copies {
        let record = match Record::from_bytes(copy.into()) {
            Ok(record) => Arc::new(record),
            Err(error) => {
                assert!(!format!("{error:#}").contains("newer"), "damage was blamed on a version");
                continue;
            }
        };
        opened += 1;
        assert!(!record.flaws().is_empty());
        let keyframes: Vec<_> = record.keyframes().iter().map(|at| (at.tick, at.lost_from())).collect();
        // Copies that kept the same keyframes and inputs play alike.
        if shapes.insert((keyframes.clone(), record.inputs().len(), record.end())) {
            for tick in keyframes.iter().filter_map(|(_, lost_from)| *lost_from).chain([record.end()]) {
                let tick = tick.max(record.start());
                assert_eq!(hash_at(&record, tick), hash(tick), "at tick {tick} of {keyframes:?}");
            }
        }
    }
    opened
}

fn changed(file: &[u8], offset: usize) -> Vec<u8> {
    let mut copy = file.to_vec();
    copy[offset] ^= 1 << (offset % 8);
    copy
}

#[test]
fn cut_anywhere_it_plays_truly_as_far_as_it_goes() {
    let offsets = telling_offsets(&PLAYED.bytes);
    let opened =
        check_copies(offsets.iter().map(|&at| PLAYED.bytes[..at].to_vec()), |tick| PLAYED.hashes[tick as usize]);
    // Only a cut in the preamble, header, Setup or first anchor is refused.
    assert_eq!(opened, offsets.len() - PREAMBLE_BYTES - 3 * 10);
}

#[test]
fn changed_anywhere_it_plays_truly_or_says_what_is_lost() {
    let offsets = telling_offsets(&PLAYED.bytes);
    let opened =
        check_copies(offsets.iter().map(|&at| changed(&PLAYED.bytes, at)), |tick| PLAYED.hashes[tick as usize]);
    assert_eq!(opened, offsets.len() - PREAMBLE_BYTES - 10);
}

#[test]
fn losing_an_anchor_or_its_setup_never_plays_the_wrong_players() {
    let record = continuing::eventful();
    let file = record.to_bytes();
    let copies = blocks(&file).into_iter().map(|(place, _)| changed(&file, place.end - 1));
    assert!(check_copies(copies, |tick| hash_at(&record, tick)) > 10);
}

#[test]
fn a_block_that_is_missing_whole_is_noticed() {
    let without =
        |(place, _): (Range<usize>, Block)| [&PLAYED.bytes[..place.start], &PLAYED.bytes[place.end..]].concat();
    assert!(check_copies(blocks(&PLAYED.bytes).into_iter().map(without), |tick| PLAYED.hashes[tick as usize]) > 10);
}

fn damaged(kind: Kind, tick: Tick, offset_in_block: usize) -> Arc<Record> {
    let (place, _) = blocks(&PLAYED.bytes).into_iter().find(|(_, at)| (at.kind, at.tick) == (kind, tick)).unwrap();
    Arc::new(Record::from_bytes(changed(&PLAYED.bytes, place.start + offset_in_block).into()).unwrap())
}

#[test]
fn a_damaged_keyframe_is_rebuilt_from_the_one_before() {
    // In its head, where its kind is lost too, and in its payload.
    for offset in [4, 100] {
        let record = damaged(Kind::Keyframe, 600, offset);
        assert!(matches!(record.flaws()[..], [Flaw::Damaged { places: 1, .. }]));
        assert_eq!(hash_at(&record, 700), PLAYED.hashes[700]);
        assert_eq!(verify(&record, &|_| ()).len(), 1);
    }
}

#[test]
fn after_damaged_orders_playback_picks_up_at_the_next_keyframe() {
    let record = damaged(Kind::Orders, 200, 30);
    assert_eq!(record.flaws()[1].to_string(), "0:03 (t180) to 0:10 (t600) is lost");
    assert_refused(record.check_covers(181), "picks up at 0:10");
    let mut playback = Playback::at(record.clone(), 180).unwrap();
    playback.step().unwrap();
    assert_eq!(playback.hash(), PLAYED.hashes[600]);
    // A copy cannot hide the loss.
    for copy in [record.compact(&|_| ()).finish().unwrap(), Live::resume(&record, 700).unwrap().close().unwrap()] {
        assert_eq!(verify(&reopen(&copy), &|_| ()), ["0:03 (t180) to 0:10 (t600) is lost"]);
    }
}

#[test]
fn a_copy_of_a_record_that_picks_up_at_a_keyframe_in_pieces_opens() {
    let mut live = Live::start(setup_in_pieces()).unwrap();
    play(&mut live, 700);
    let file = live.close().unwrap().to_bytes();
    let first = |kind| blocks(&file).into_iter().find(|(_, block)| block.kind == kind).unwrap().0;
    assert!(first(Kind::Orders).end <= first(Kind::Piece).start);
    let record = Record::from_bytes(changed(&file, first(Kind::Orders).end - 1).into()).unwrap();
    let continued = Live::resume(&record, 700).unwrap().close().unwrap();
    for copy in [record.clip(0, 700).unwrap(), record.compact(&|_| ()).finish().unwrap(), continued] {
        let copy = reopen(&copy);
        assert_eq!(copy.flaws(), [Flaw::Lost { from: 0, to: Some(600) }]);
        assert_eq!(hash_at(&copy, 700), live.battle_mut().hash());
    }
}
