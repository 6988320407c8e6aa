//! A large state is stored once, and what shares it still seeks, continues and survives damage.

use super::*;
use crate::record::block::{HEAD_BYTES, Kind};
use crate::record::limits::PIECES;
use crate::record::pieces::{Piece, Recipe, Sharer};
use crate::record::{Flaw, packing};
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

#[test]
fn however_bytes_grow_and_change_few_pieces_give_them_back() {
    let (mut random, mut sharer, mut bytes) = (Random::new(1, "pieces"), Sharer::default(), Vec::new());
    let (mut stored, mut most_pieces) = (std::collections::HashMap::new(), 0);
    for _ in 0..100 {
        let place = random.below(bytes.len() + 1);
        bytes.splice(place..bytes.len().min(place + 100), (0..30_000).map(|_| random.below(256) as u8));
        let recipe = sharer.share(&bytes);
        assert!(recipe.assemble().unwrap() == bytes);
        most_pieces = most_pieces.max(recipe.pieces.len());
        stored.extend(recipe.pieces.iter().map(|piece| (piece.id, piece.packed.len())));
    }
    assert_eq!(most_pieces, PIECES);
    let copies = stored.values().sum::<usize>() as f64 / bytes.len() as f64;
    assert!(copies < 3.0, "{copies}, where whole keyframes would take 50");
}

#[test]
fn runs_that_no_game_wrote_are_refused() {
    let assemble = |runs: &[[u64; 3]]| {
        let pieces = vec![Piece::new(packing::plain(b"0123456789"))];
        Recipe { pieces, runs: packing::plain(&packing::encode(runs)) }.assemble()
    };
    assert_eq!(assemble(&[[0, 8, 2], [0, 0, 3]]).unwrap(), b"89012");
    assert_refused(assemble(&[[1, 0, 1]]), "of no piece");
    assert_refused(assemble(&[[0, 8, 3]]), "outside its piece");
    assert_refused(assemble(&[[0, u64::MAX, 1]]), "outside its piece");
    assert_refused(assemble(&[[0, 0, u64::MAX], [0, 0, 2]]), "limit of 256 MB");
}
