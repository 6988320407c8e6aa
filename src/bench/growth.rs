//! Work whose cost could grow faster than itself: walking a table that changes, and recording, tracing and rerunning
//! a script that keeps much.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Bench, Figure, timed};
use crate::author::rerun::Rerun;
use crate::battle::{self, Probe};
use crate::content::{Request, Sources};
use crate::files::{self, Kind};
use crate::record::{Live, Log, Playback, Record};
use crate::sim::{TICKS_PER_SECOND, Tick};

const WORKLIST: &str = "function on_tick()
  local open = {}
  for i = 1, 10000 do open['n' .. i] = true end
  for i = 1, 10000 do open[next(open)], open['m' .. i] = nil, true end
end";

const REARMING: &str = "local function arm()
  local handle
  handle = events.on('tick', function() events.off(handle) arm() end)
end
function on_start() for _ = 1, 5000 do arm() end end";

const MANY_TABLES: &str = "local units = {}
function on_tick(tick)
  data.tick = tick
  if tick <= 2 then for i = 1, 10000 do units[#units + 1] = { x = i, y = tick + 0.5 } end end
end";

const NOISE: &str = "function on_tick(tick)
  if tick > 200 then return end
  local words = {}
  for i = 1, 2500 do words[i] = string.pack('j', math.random(0)) end
  data[tick] = table.concat(words)
end";
const NOISE_BYTES: f64 = 200.0 * 2500.0 * 8.0;

const MINUTE: Tick = 60 * TICKS_PER_SECOND;

pub fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let script = bench.folder.path().join("grower.lua");
    let write = |source: &str| files::write(&script, Kind { name: "a script", begins: |_| true }, source.as_bytes());
    let play = |source: &str, ticks| write(source).and_then(|()| play(script.clone(), ticks));
    let per_tick = |source: &str| {
        let (played, time) = timed(|| play(source, TICKS_PER_SECOND));
        played.map(|_| time / TICKS_PER_SECOND)
    };
    let (worklist, rearming) = (per_tick(WORKLIST)?, per_tick(REARMING)?);

    let noise = bench.folder.path().join("noise.replay");
    play(NOISE, 200 + 3 * MINUTE)?.write(&noise)?;

    let record = play(MANY_TABLES, MINUTE)?;
    let (logged, log) = timed(|| Log::new(record.clone(), 0, MINUTE, &[])?.collect::<Result<Vec<_>>>());
    let (traced, trace) = timed(|| trace(&record));
    write(&format!("-- A comment.\n{MANY_TABLES}"))?;
    let sources = Sources { scripts: vec![script.clone()], ..Sources::default() };
    let (findings, rerun) = timed(|| Rerun::new(record.clone(), TICKS_PER_SECOND, sources)?.run(MINUTE, &|_| ()));
    ensure!(findings?.divergences.tick().is_none(), "a comment has changed the battle");
    logged.and(traced)?;

    Ok(vec![
        Figure::millis("a worklist of 10,000 items", worklist),
        Figure::millis("5,000 handlers that replace themselves", rearming),
        Figure::new("record / state, 4 MB at rest", noise.metadata()?.len() as f64 / NOISE_BYTES, "x").at_most(3.0),
        Figure::ratio("trace / log, beside 20,000 tables", trace, log).at_most(5.0),
        Figure::ratio("rerun / log, beside 20,000 tables", rerun, log).at_most(20.0),
    ])
}

fn play(script: PathBuf, ticks: Tick) -> Result<Arc<Record>> {
    let request = Request { scripts: vec![script], ..Request::new("sandbox", 1) };
    let mut live = Live::start(Arc::new(battle::prepare(&request)?))?;
    while live.tick() < ticks && !live.is_over() {
        live.step();
    }
    ensure!(live.battle().errors().next().is_none(), "a script stopped, so the figures would mean nothing");
    live.close().map(Arc::new)
}

fn trace(record: &Arc<Record>) -> Result<()> {
    let (mut playback, mut probe) = (Playback::new(record.clone())?, Probe::new("data.tick"));
    while playback.step()? {
        ensure!(probe.read(playback.battle_mut()) == Some(playback.tick().into()), "the trace is wrong");
    }
    Ok(())
}
