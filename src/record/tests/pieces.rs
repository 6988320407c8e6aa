//! A large state is stored once, and what shares it still seeks, continues and survives damage.

use super::*;
use crate::record::block::{HEAD_BYTES, Kind};
use crate::record::limits::PIECES;
use crate::record::pieces::{Chain, Piece};
use crate::record::{Flaw, packing, unpack_keyframe};
use crate::sim::Random;
use crate::tasks::Finish;

const STATE_BYTES: usize = 200 * 20_000;

/// Gains 20 kB of noise on each of 200 ticks, in a way that `keep` gives, and then rests but for a few small values.
fn grown(keep: &str, end: Tick) -> Live {
    let script = format!(
        "local kept = {{}}
        function on_tick(tick)
          data.tick, data.odd = tick, tick % 1200 == 0 and {{ 'a string that shifts the numbers of the rest' }} or nil
          if tick > 200 then return end
          local words = {{}}
          for i = 1, 2500 do words[i] = math.random(0) end
          local function text() for i = 1, 2500 do words[i] = ('j'):pack(words[i]) end return table.concat(words) end
          {keep}
        end"
    );
    let mut live = Live::start(setup_with(&script)).unwrap();
    play(&mut live, end);
    live
}

#[test]
fn a_state_that_rests_for_three_minutes_is_stored_once() {
    for keep in ["kept[tick] = text()", "kept.all = (kept.all or '') .. text()", "kept[tick] = words"] {
        let mut live = grown(keep, 200 + 3 * 3600);
        let record = reopen(&live.close().unwrap());
        let bytes = record.to_bytes().len();
        assert!(record.keyframes().len() == 19 && (STATE_BYTES..2 * STATE_BYTES).contains(&bytes), "{keep}: {bytes}");
        assert_eq!(hash_at(&record, live.tick()), live.battle_mut().hash());
    }
}

#[test]
fn continuing_adds_no_copy_and_a_clip_or_a_compact_record_stands_alone() {
    let record = reopen(&grown("kept[tick] = text()", 1300).close().unwrap());
    let mut live = Live::resume(&record, 1250).unwrap();
    play(&mut live, 2500);
    let longer = reopen(&live.close().unwrap());
    assert!(longer.to_bytes().len() < STATE_BYTES + STATE_BYTES / 10);
    assert_whole(&longer);
    assert_whole(&reopen(&longer.clip(1700, 2450).unwrap()));
    let expanded = reopen(&longer.compact(&|_| ()).finish().unwrap().expand(&|_| ()).finish().unwrap());
    assert!(expanded.keyframes().len() == 5 && expanded.to_bytes().len() < STATE_BYTES + STATE_BYTES / 10);
}

#[test]
fn a_damaged_piece_costs_only_time() {
    let mut live = grown("kept[tick] = text()", 1900);
    let file = live.close().unwrap().to_bytes();
    let pieces: Vec<_> = damage::blocks(&file).into_iter().filter(|(_, block)| block.kind == Kind::Piece).collect();
    assert_eq!(pieces.len(), 3);
    for (place, _) in pieces {
        let mut copy = file.clone();
        copy[place.start + HEAD_BYTES + 5] ^= 1;
        let record = Arc::new(Record::from_bytes(copy.into()).unwrap());
        assert!(matches!(record.flaws()[..], [Flaw::Damaged { .. }]) && record.keyframes().len() < 4);
        assert_eq!(hash_at(&record, 1900), live.battle_mut().hash());
    }
}

/// How many times over the last of these keyframes is stored, when each is the one before with `gain` bytes of noise.
fn copies_stored(gains: impl Iterator<Item = usize>) -> f64 {
    let (mut random, mut chain, mut bytes) = (Random::new(1, "pieces"), Chain::default(), Vec::new());
    let (mut stored, mut most_pieces) = (std::collections::HashMap::new(), 0);
    for gain in gains {
        let place = random.below(bytes.len() + 1);
        bytes.splice(place..bytes.len().min(place + 100), (0..gain).map(|_| random.below(256) as u8));
        chain.add(&bytes);
        assert!(unpack_keyframe(&chain.unpack().unwrap()).unwrap() == bytes);
        most_pieces = most_pieces.max(chain.0.len());
        stored.extend(chain.0.iter().map(|piece| (piece.id, piece.packed.len())));
    }
    assert_eq!(most_pieces, PIECES);
    stored.values().sum::<usize>() as f64 / bytes.len() as f64
}

#[test]
fn however_bytes_grow_and_change_few_pieces_give_them_back() {
    let steady = copies_stored(std::iter::repeat_n(15_000, 100));
    assert!(steady < 3.0, "{steady}, where whole keyframes would take 50");
    for arrival in [0, 3, 12] {
        let sudden = copies_stored((0..70).map(|keyframe| if keyframe == arrival { 600_000 } else { 100 }));
        assert!(sudden < 2.1, "{sudden} for a state that comes with keyframe {arrival}");
    }
}

#[test]
fn pieces_that_no_game_wrote_are_refused_and_not_built_on() {
    let noise: Vec<u8> = (0..2_000_u32).flat_map(|number| number.wrapping_mul(2_654_435_761).to_le_bytes()).collect();
    let mut chain = Chain::default();
    chain.add(&noise);
    chain.add(&noise);
    assert!(chain.0[1].packed.len() < 50);
    let mut headless = Chain(vec![chain.0[1].clone()]);
    assert_refused(headless.unpack(), "corruption");
    headless.add(&noise);
    assert_eq!(headless.0.len(), 1);

    assert_refused(Chain(vec![Piece::new(packing::plain(b"0123456789"))]).unpack(), "does not state its size");
    let boast = [&[0x28, 0xb5, 0x2f, 0xfd, 0xe0][..], &(1_u64 << 40).to_le_bytes(), &[1, 0, 0]].concat();
    assert_refused(Chain(vec![Piece::new(boast.into())]).unpack(), "limit of 256 MB");
}

#[test]
fn a_large_battle_has_keyframes_every_three_seconds_and_each_is_less_than_half_of_a_whole_one() {
    let mut live = Live::start(crate::bench::Scenario::Large.setup().unwrap()).unwrap();
    play(&mut live, 540);
    let record = reopen(&live.close().unwrap());
    assert_eq!(record.keyframes().iter().map(|keyframe| keyframe.tick).collect::<Vec<_>>(), [0, 180, 360, 540]);
    let file = record.to_bytes();
    let pieces = damage::blocks(&file).into_iter().filter(|(_, block)| block.kind == Kind::Piece);
    let sizes: Vec<usize> = pieces.map(|(place, _)| place.len()).collect();
    assert!(sizes.len() == 3 && sizes[1].max(sizes[2]) < sizes[0] / 2, "{sizes:?}");
    assert_eq!(hash_at(&record, 540), live.battle_mut().hash());
}
