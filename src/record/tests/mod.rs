//! Tests of records, and the battles that they share.

pub mod capped;
mod continuing;
mod damage;
mod deck;
mod editing;
mod formats;
mod fuzz;
mod ledger;
mod library;
mod limits;
pub mod mods;
mod pieces;
mod saves;
mod seeking;
pub mod spoiler;
mod writing;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::{Live, Playback, Record, verify};
use crate::battle;
use crate::content::{Request, Setup, Who};
use crate::sim::{Order, Point, Slot, Spot, Tick};

/// Keeps state in a local, in `data`, in a timer and in its random stream, and lets all of them reach the log.
const COUNTER: &str = r#"
local total = 0
function on_start()
  log("started")
  data.beats = 0
  timer.every(0.25, function()
    total = total + math.random(100)
    data.beats = data.beats + 1
    if data.beats % 4 == 0 then log("total", total) end
  end)
end
"#;

const ONE: Slot = Slot::FIRST;

fn two() -> Slot {
    Slot::new(2).unwrap()
}

/// A human against nobody, with `source` as the script `counter`. Its file is gone by the time it plays.
fn setup_with(source: &str) -> Arc<Setup> {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("counter.lua");
    std::fs::write(&script, source).unwrap();
    let slots = vec![(ONE, Who::Human), (two(), Who::Idle)];
    Arc::new(battle::prepare(&Request { slots, scripts: vec![script], ..Request::new("duel", 7) }).unwrap())
}

/// Its script keeps enough for its keyframes to be in pieces.
fn setup_in_pieces() -> Arc<Setup> {
    setup_with(&format!("{COUNTER} function on_tick() data.text = data.text or ('ballast '):rep(2100) end"))
}

/// The start of a battle whose record takes only so many entries.
pub fn nearly_full(setup: Arc<Setup>, entries: usize) -> Record {
    let mut limits = super::limits::Limits::default();
    limits.whole.entries = entries;
    Live::start_within(setup, limits).unwrap().close().unwrap()
}

fn start() -> Live {
    static SETUP: LazyLock<Arc<Setup>> = LazyLock::new(|| setup_with(COUNTER));
    Live::start(SETUP.clone()).unwrap()
}

/// A strut on the ground in front of slot 1's fort. The same `place` twice is refused.
fn strut(place: u32) -> Order {
    let x = -2600 + 100 * (place % 8) as i32;
    Order::Build { material: "timber".into(), from: Spot::At(Point(x, 0)), to: Spot::At(Point(x + 30, 150)) }
}

/// Steps to `end`, with an order every 100 ticks, so that some fall on a keyframe's tick.
fn play(live: &mut Live, end: Tick) {
    while live.tick() < end {
        if live.tick().is_multiple_of(100) {
            let _ = live.order(ONE, &strut(live.tick() / 100));
        }
        live.step();
    }
}

/// A record that has been through a file, beside the full hash of straight play at each of its ticks.
struct Played {
    bytes: Vec<u8>,
    record: Arc<Record>,
    hashes: Vec<u64>,
}

/// Written as a game writes it, a second at a time: 21 seconds, three keyframes, a mark and some chat.
static PLAYED: LazyLock<Played> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.replay");
    let mut live = start();
    live.record_to(&path).unwrap();
    let mut hashes = vec![live.battle_mut().hash()];
    for tick in 1..=1270 {
        play(&mut live, tick);
        hashes.push(live.battle_mut().hash());
        if tick == 450 {
            live.mark("here");
            live.chat("Ada", "a secret word");
        }
    }
    live.close().unwrap();
    Played { bytes: std::fs::read(&path).unwrap(), record: open(&path), hashes }
});

fn open(path: &Path) -> Arc<Record> {
    Arc::new(Record::open(path).unwrap())
}

fn reopen(record: &Record) -> Arc<Record> {
    Arc::new(Record::from_bytes(record.to_bytes().into()).unwrap())
}

fn hash_at(record: &Arc<Record>, tick: Tick) -> u64 {
    let mut playback = Playback::at(record.clone(), tick).unwrap();
    assert_eq!(playback.tick(), tick);
    playback.hash()
}

#[track_caller]
fn assert_whole(record: &Arc<Record>) {
    assert_eq!(verify(record, &|_| ()), Vec::<String>::new());
}

#[track_caller]
fn assert_refused<T>(result: anyhow::Result<T>, cause: &str) {
    let error = format!("{:#}", result.err().expect("a refusal"));
    assert!(error.contains(cause), "{error}");
}
