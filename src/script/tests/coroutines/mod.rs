//! Coroutines: that they act as in stock Lua across any keyframe, and what tools show of them.

mod edits;
mod forged;
mod limits;
pub mod programs;
mod tasks;

use std::process::Command;

use serde_json::json;

use super::script;

const PLACES: &str = include_str!("../../../../tests/scripts/coroutines.lua");
const TICKS: u32 = 40;

/// Plays `main.lua`, which `SOURCE` holds, and gives its log.
const DRIVER: &str = "local lines = {}
function log(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  lines[#lines + 1] = table.concat(words, ' ')
end
assert(load(SOURCE, '@main.lua'))()
for tick = 1, TICKS do on_tick(tick) end
local text = table.concat(lines, '\\n')";

fn driver(source: &str) -> String {
    format!("local SOURCE, TICKS = [=====[\n{source}]=====], {TICKS}\n{DRIVER}\n")
}

/// With Lua's own library, and no sandbox.
fn in_a_plain_state(source: &str) -> String {
    mlua::Lua::new().load(driver(source) + "return text").eval().unwrap()
}

fn in_the_systems_lua(source: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), driver(source) + "io.write(text)").unwrap();
    let output = Command::new("lua5.4").arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn assert_logs_as(stock: fn(&str) -> String, random_programs: u64) {
    let mut lines = 0;
    for source in [PLACES.to_owned()].into_iter().chain((0..random_programs).map(programs::random)) {
        let (ours, theirs) = (script(&source).assert_twins_agree(TICKS), stock(&source));
        assert_eq!(ours, Vec::from_iter(theirs.lines()), "{source}");
        lines += ours.len() as u64;
    }
    assert!(lines > 150 + 30 * random_programs, "only {lines} lines were logged");
}

#[test]
fn coroutines_log_as_in_plain_lua_whatever_keyframes_fall_between() {
    assert_logs_as(
        in_a_plain_state,
        std::env::var("REDOUBT_RANDOM_PROGRAMS").map_or(25, |count| count.parse().unwrap()),
    );
    let log = script(PLACES).log(TICKS);
    assert_eq!(log.iter().filter(|line| line.ends_with(" dead true false")).count(), 14, "each case has ended");
}

#[test]
#[ignore = "needs lua5.4"]
fn coroutines_log_as_under_stock_lua() {
    assert_logs_as(in_the_systems_lua, 200);
}

#[test]
fn a_coroutine_has_an_age_and_a_number_like_any_object() {
    let log = script(
        "local early, set = coroutine.create(print), {}
        function on_tick(tick)
          if tick == 1 then
            set[{}], set[coroutine.create(print)], set[coroutine.wrap(print)] = 3, 4, 5
            set[early], set[coroutine.running()] = 2, 1
          end
          local words = {}
          for key, age in pairs(set) do words[age] = #words + 1 == age and tostring(key) end
          log(table.concat(words, ' '))
        end",
    )
    .assert_twins_agree(3);
    assert!(log[0].starts_with("thread: 0x10000001 thread: 0x10000002 table: ") && log[0] == log[2], "{log:?}");
}

#[test]
fn a_deep_stack_and_one_that_has_overflowed_are_saved() {
    let log = script(
        "local depth = 0
        local function dive() depth = depth + 1; return 1 + dive() end
        local function far(n) if n == 0 then local _ <close> = data.closer; error 'far' end return (far(n - 1)) end
        data.closer = setmetatable({}, { __close = function() coroutine.yield(); log((pcall(dive)), depth) end })
        local resume = coroutine.wrap(function()
          for _, fail in ipairs { dive, far } do log((pcall(function() local _ <close> = data.closer; fail(30000) end))) end
        end)
        function on_tick() resume() end",
    )
    .assert_twins_agree(4);
    assert_eq!(log.len(), 5, "{log:?}");
}

#[test]
fn a_failed_coroutine_keeps_what_is_to_be_closed_however_far_apart() {
    let log = script(
        "local function closer(name) return setmetatable({}, { __close = function(_, why) log(name, why) end }) end
        local function far(n) if n == 0 then local _ <close> = closer 'top'; error('deep', 0) end return (far(n - 1)) end
        local co = coroutine.create(function() local _ <close> = closer 'bottom'; far(40000) end)
        function on_tick(tick) log(coroutine[tick == 1 and 'resume' or 'close'](co)) end",
    )
    .assert_twins_agree(2);
    assert_eq!(log, ["false deep", "top deep", "bottom deep", "false deep"]);
}

/// Stock Lua 5.4 leaves both open, in a register that it then uses for something else.
#[test]
fn a_goto_past_a_local_closes_the_variables_that_it_leaves() {
    let log = script(
        "local function story()
          do
            do local shared = 1; data.set = function(value) shared = value end; goto skip end
            local _ = 1
            ::skip::
          end
          for i = 1, 2 do data.set {}; coroutine.yield(); log(i) end
          do
            do local _ <close> = setmetatable({}, { __close = function() coroutine.yield() end }); goto skip end
            local _ = 1
            ::skip::
          end
          log 'closed'
        end
        on_tick = coroutine.wrap(story)",
    )
    .assert_twins_agree(4);
    assert_eq!(log, ["1", "2", "closed"]);
}

#[test]
fn a_traceback_shows_the_coroutines_frames_and_where_it_was_started() {
    let source = "local function fail() error 'no' end
        local function inner() coroutine.yield(); fail() end
        function on_start()
          data.co = coroutine.create(inner)
          data.next = coroutine.wrap(function()
            coroutine.resume(data.co); coroutine.yield(); assert(coroutine.resume(data.co))
          end)
        end
        function on_tick() data.next() end";
    let (mut vm, _) = script(source).restored(&script(source).play(1).unwrap().capture());
    let fault = vm.tick(2).unwrap_err();
    assert_eq!(fault.message, "main.lua:9: main.lua:6: main.lua:1: no");
    let places = fault.traceback.lines().filter_map(|line| Some(&line[line.find("main.lua:")?..][..10]));
    assert!(places.eq([1, 2, 4, 6, 5, 9].map(|line| format!("main.lua:{line}"))), "{}", fault.traceback);
    assert!(fault.traceback.contains("\n\tin a coroutine started at main.lua:4\n"), "{}", fault.traceback);
}

#[test]
fn debug_reads_another_coroutine_also_after_it_has_failed() {
    let log = script(
        "local co = coroutine.create(function()
          coroutine.yield()
          error 'no'
        end)
        function on_tick()
          local frame = debug.getinfo(co, 1)
          log(frame and frame.currentline, (debug.traceback(co, 'at'):gsub('%s+', ' ')))
          coroutine.resume(co)
        end",
    )
    .assert_twins_agree(3);
    let started = "in function <main.lua:1> in a coroutine started at main.lua:1";
    assert_eq!(log[1], format!("2 at stack traceback: [C]: in function 'yield' main.lua:2: {started}"));
    assert_eq!(log[2], format!("nil at stack traceback: [C]: in function 'error' main.lua:3: {started}"));
}

#[test]
fn variables_show_a_coroutine_by_name_with_its_line_and_locals() {
    let mut vm = script(
        "local function pause(why)
          coroutine.yield()
        end
        local function story(hero)
          for wave = 3, 4 do local hidden = 1; local hidden = { wave }; pause 'rest' end
        end
        function on_start()
          data.co = coroutine.create(story)
          coroutine.resume(data.co, 'Ada')
          timer.after(9, coroutine.wrap(function() end))
          data.failed = coroutine.create(error)
          coroutine.resume(data.failed, 7)
        end",
    )
    .play(1)
    .unwrap();
    let variables = vm.variables();
    let caller = json!({ "in": "story", "at": "main.lua:5", "locals": { "hero": "Ada", "wave": 3, "hidden": [3] } });
    let story = json!({
        "$": "coroutine", "name": "story", "status": "suspended", "started": "main.lua:8",
        "in": "pause", "at": "main.lua:2", "locals": { "why": "rest" }, "callers": [caller],
    });
    let failed = json!({ "$": "coroutine", "name": "coroutine", "status": "dead", "error": 7 });
    assert_eq!(variables["data"], json!({ "co": story, "failed": failed }));
    let unnamed = json!({ "$": "coroutine", "name": "main.lua:10", "status": "suspended", "started": "main.lua:10" });
    assert_eq!(variables["$coroutines"], json!({ "story": { "$": "ref", "path": "data.co" }, "main.lua:10": unnamed }));
}
