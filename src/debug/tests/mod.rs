//! What must hold at every stop. The protocol and the commands are tested through the binary.

mod looking;
mod stepping;

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::breakpoints::{Breakpoint, Trigger};
use super::sources::Sources;
use super::{Debugger, Listener};
use crate::battle::{self, tests::folder};
use crate::content::{Request, Who};
use crate::record::{Live, Record};
use crate::sim::{Slot, Tick};

/// It runs a few lines on most ticks, in coroutines of every sort, under metamethods and library calls, and past errors.
pub(super) const TANGLE: &str = r#"local task = require "task"
local count, Money = 0, {}
Money.__add = function(a, b)
  return setmetatable({ amount = a.amount + b }, Money)
end
local guard = { __close = function()
  data.closed = (data.closed or 0) + 1
end }

local function tail(n, ...)
  if n == 0 then return select('#', ...) end
  return tail(n - 1, n, ...)
end

local numbers = coroutine.wrap(function()
  local inner = coroutine.create(function()
    for i = 1, math.huge do coroutine.yield(i * math.random(9)) end
  end)
  while true do
    local _, number = coroutine.resume(inner)
    coroutine.yield(number)
  end
end)

local function worker(seconds)
  local purse = setmetatable({ amount = 0 }, Money)
  for lap = 1, 3 do
    local _ <close> = setmetatable({}, guard)
    task.wait(seconds)
    purse = purse + lap
    count = count + tail(2)
  end
  data.paid = tostring(purse)
  task.spawn(worker, seconds)
end

task.spawn(worker, 0.05)
task.spawn(worker, 0.12)
timer.every(0.2, function()
  data.list = { numbers(), numbers(), count }
  table.sort(data.list, function(a, b)
    return a > b
  end)
  data.ok, data.why = pcall(function() return data.nothing.here end)
  log(load("local n = ...\nreturn n + 1")(count))
end)
"#;

/// With an AI in the first slot.
fn record(script: &str, ticks: Tick) -> Arc<Record> {
    let folder = mission(script);
    let mut live = play(folder.path(), Who::Ai("easy".into()), ticks);
    assert_eq!(live.battle().errors().next(), None);
    Arc::new(live.close().unwrap())
}

pub(super) fn mission(script: &str) -> TempDir {
    folder(&[("mission.toml", "edition = 2\nmap = 'duel'"), ("mission.lua", script)])
}

/// The second slot is idle.
pub(super) fn play(mission: &Path, first: Who, ticks: Tick) -> Live {
    let slots = Slot::all().zip([first, Who::Idle]).collect();
    let request = Request { slots, ..Request::new(mission, 1) };
    let mut live = Live::start(Arc::new(battle::prepare(&request).unwrap())).unwrap();
    for _ in 0..ticks {
        live.step();
    }
    live
}

fn breakpoint(debugger: &Debugger, lines: impl IntoIterator<Item = u32>) -> Breakpoint {
    let sources = Sources::of(debugger.record(), None);
    let source = sources.all().iter().find(|source| source.path == "mission.lua").unwrap();
    Breakpoint::new(1, Trigger::Lines(lines.into_iter().map(|line| (source.clone(), line)).collect()))
}

#[derive(Default)]
struct Printed(Vec<String>);

impl Listener for Printed {
    fn print(&mut self, line: &str) {
        self.0.push(line.into());
    }

    fn interrupts(&mut self, _: Tick) -> bool {
        false
    }
}
