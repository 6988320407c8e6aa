//! What a script's state costs to capture and restore, and how soon a script that would never end is stopped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Bench, Figure, Scenario, timed};
use crate::balance::percentile;
use crate::content::{API_VERSION, Program, Setup, shipped};
use crate::script::api::{self, Context};
use crate::script::{Fault, Launch, ScriptState, Vm};
use crate::sim::{Giver, Tick, World};

const REPEATS: usize = 101;
const CHAIN_REPEATS: usize = 3;

/// Five static values for each part, and five changing ones for each unit.
const TYPICAL: &str = "
local parts = {}
for i = 1, PARTS do parts[i] = { x = i, y = i / 2, name = 'part ' .. i, material = 'timber', braced = true } end
function on_start() for i = 1, 100 do data[i] = {} end end
function on_tick(tick)
  for i, unit in ipairs(data) do
    unit.x, unit.y, unit.name, unit.seen, unit.busy = parts[1].x + tick, i / tick, 'unit ' .. i, tick, i % 2 == 0
  end
end";

const CHAIN: &str = "function on_tick() for _ = 1, 100000 do data.chain = { next = data.chain } end end";

const TASKS: &str = "
local task = require 'task'
local function patrol(number)
  for lap = 1, math.huge do task.wait(60 + number % 100 + lap) end
end
function on_start() for number = 1, 1000 do task.spawn(patrol, number) end end";

const RUNAWAYS: [&str; 8] = [
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "local function f() pcall(coroutine.wrap(f)); pcall(coroutine.wrap(f)) end f()",
    "while true do coroutine.create(print) end",
    "for i = 1, math.huge do data[i] = coroutine.wrap(coroutine.yield); data[i]() end",
    "while true do pcall(function() while true do end end) end",
    "local t = {} while true do t = { t } end",
    "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')",
    "local key = ('a'):rep(1e7) local t = { [key] = 1 } key = key:sub(2) .. 'a' while t[key] do end",
];

pub fn measure(_: &Bench) -> Result<Vec<Figure>> {
    let setup = Scenario::Duel.setup()?;
    let world = Rc::new(RefCell::new(setup.world()?));
    let script = |source: &str, patience| Script {
        setup: setup.clone(),
        world: world.clone(),
        source: source.to_owned(),
        patience,
    };
    let typical = |parts: &str| script(&TYPICAL.replace("PARTS", parts), 1);
    let (costs, with_few_parts) = (typical("600").costs(60, REPEATS)?, typical("1").costs(60, 1)?);
    // A million links are over the memory limit of live play.
    let (short, long) = (script(CHAIN, 4).costs(1, CHAIN_REPEATS)?, script(CHAIN, 4).costs(10, CHAIN_REPEATS)?);

    let tasks = script(TASKS, 1).costs(60, REPEATS)?;
    let (asleep, empty) = (script(TASKS, 1).tick_time()?, script("", 1).tick_time()?);

    let mut slowest_stop = Duration::ZERO;
    for source in RUNAWAYS {
        let (launched, time) = timed(|| script(source, 1).launch());
        ensure!(launched.is_err(), "a runaway script was not stopped: {source}");
        slowest_stop = slowest_stop.max(time);
    }
    Ok(vec![
        Figure::millis("capture, 3,000 static and 500 changing values", costs.capture).at_most(0.5),
        Figure::millis("restore, with a new VM", costs.restore).at_most(3.0),
        Figure::new("its state, uncompressed", costs.bytes as f64, "B"),
        Figure::new("of that, for static values", costs.bytes as f64 - with_few_parts.bytes as f64, "B").at_most(0.0),
        Figure::millis("round trip of a chain of 100,000 tables", short.round_trip()),
        Figure::ratio("round trip of 1,000,000 / 100,000", long.round_trip(), short.round_trip()),
        Figure::millis("capture, 1,000 waiting tasks", tasks.capture).at_most(3.0),
        Figure::millis("restore of those, with a new VM", tasks.restore).at_most(10.0),
        Figure::ratio("a tick while they sleep / one of an empty script", asleep, empty).at_most(1.5),
        Figure::millis("slowest stop of a runaway script", slowest_stop).at_most(2_000.0),
    ])
}

struct Script {
    setup: Arc<Setup>,
    world: Rc<RefCell<World>>,
    source: String,
    patience: u32,
}

/// Medians. Capturing includes encoding, and restoring includes decoding.
struct Costs {
    capture: Duration,
    restore: Duration,
    bytes: usize,
}

impl Costs {
    fn round_trip(&self) -> Duration {
        self.capture + self.restore
    }
}

impl Script {
    /// As a mission script, with the whole API.
    fn launch(&self) -> Result<Vm, Fault> {
        let (setup, main) = (self.setup.clone(), "bench.lua");
        let context = Rc::new(Context {
            setup,
            name: "bench".into(),
            api: API_VERSION,
            giver: Giver::World,
            slot: None,
            world: Some(self.world.clone()),
            awake: Cell::new(false),
            refusals: Rc::default(),
            meter: Rc::default(),
        });
        let task = shipped::file("scripts/lib/task.lua").unwrap_or_default();
        let program = Program {
            api: API_VERSION,
            main: main.into(),
            files: [
                (main.into(), self.source.clone().into_bytes().into()),
                ("task.lua".into(), task.into_owned().into()),
            ]
            .into(),
        };
        let (modules, api) = (Rc::new(Arc::new(program)), |lua: &mlua::Lua| api::install(lua, &context));
        let launched = Vm::launch(Launch {
            prelude: crate::script::Prelude::NEWEST,
            main,
            modules,
            seed: 1,
            patience: self.patience,
            api: &api,
            event_kinds: &[],
            renumbering: Default::default(),
        });
        context.awake.set(true);
        launched
    }

    fn restore(&self, bytes: &[u8]) -> Result<Vm> {
        let mut vm = self.launch()?;
        vm.restore(&rmp_serde::from_slice::<ScriptState>(bytes)?)?;
        Ok(vm)
    }

    /// Of half a minute in which no timer is due.
    fn tick_time(&self) -> Result<Duration> {
        let mut vm = self.launch()?;
        vm.start(0)?;
        let times: Vec<_> = (0..REPEATS).map(|_| timed(|| (1..=1_800).try_for_each(|tick| vm.tick(tick))).1).collect();
        Ok(percentile(&times, 50))
    }

    fn costs(&self, ticks: Tick, repeats: usize) -> Result<Costs> {
        let mut vm = self.launch()?;
        vm.start(0)?;
        (1..=ticks).try_for_each(|tick| vm.tick(tick))?;
        let bytes = rmp_serde::to_vec_named(&vm.capture())?;
        ensure!(self.restore(&bytes)?.capture() == vm.capture(), "the restored script differs");

        let captures: Vec<_> = (0..repeats).map(|_| timed(|| rmp_serde::to_vec_named(&vm.capture())).1).collect();
        let restores: Vec<_> = (0..repeats).map(|_| timed(|| self.restore(&bytes)).1).collect();
        Ok(Costs { capture: percentile(&captures, 50), restore: percentile(&restores, 50), bytes: bytes.len() })
    }
}
