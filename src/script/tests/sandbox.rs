//! No script can hang the game or reach outside it.

use std::time::{Duration, Instant};

use super::script;

/// Far above the real time, so that a loaded machine passes.
const DEADLINE: Duration = Duration::from_secs(60);

/// Runs `body` as line 2, inside a callback, and returns the fault's message after the position.
fn stop(body: &str, repeatable: bool) -> String {
    let started = Instant::now();
    let runaway = script(&format!("function on_tick()\n{body}\nlog('survived') end"));
    let fault = if repeatable { runaway } else { runaway.live() }.fault(1);
    assert!(started.elapsed() < DEADLINE, "{body}");
    assert_eq!(fault.repeatable, repeatable, "{body}: {fault}");
    assert!(fault.traceback.contains("main.lua:2"), "{body}: {}", fault.traceback);
    fault.message.strip_prefix("main.lua:2: ").unwrap_or_else(|| panic!("{body}: {fault}")).to_owned()
}

fn assert_out_of_instructions(bodies: &[&str]) {
    for body in bodies {
        assert!(stop(body, true).starts_with("stopped: over the limit of 5 million instructions"), "{body}");
    }
}

#[test]
fn endless_loops_are_stopped_wherever_they_hide() {
    assert_out_of_instructions(&[
        "while true do end",
        "::again:: goto again",
        "local function f() return f() end f()",
        "while true do pcall(function() while true do end end) end",
        "do return pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "xpcall(error, function() while true do end end)",
        "local _ = setmetatable({}, { __index = function() while true do end end }).x",
        "local _ <close> = setmetatable({}, { __close = function() while true do end end }) while true do end",
        "log(setmetatable({}, { __tostring = function() while true do end end }))",
        "error(setmetatable({}, { __tostring = function() while true do end end }))",
        "table.sort({ 1, 2, 3 }, function() while true do end end)",
        "load(function() return ' ' end)",
        "local t = {} setmetatable(t, { __call = t }) t()",
        "while true do pcall(world.costly, 1e6) end",
    ]);
    assert!(script("\nwhile true do end").fault(0).message.starts_with("main.lua:2: stopped"));
}

#[test]
fn work_inside_the_library_is_paid_for() {
    assert_out_of_instructions(&[
        "string.rep('', 1e18)",
        "table.move({}, 1, 1e15, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)",
        "('a'):rep(40):find(('a*'):rep(40) .. 'b')",
        "('('):rep(1e6):find('%b()')",
        "('a'):rep(1e6):find(('a'):rep(1e5) .. 'b', 1, true)",
        "('a'):rep(1e5):find('[' .. ('b'):rep(1e5) .. 'a]*$')",
        "local s = ('a'):rep(1e6) while true do utf8.len(s) end",
        "local s = ('a'):rep(1e5) while true do local _ = s .. s end",
        "local a, b = ('a'):rep(1e6), ('a'):rep(1e6) while a == b do end",
        "local a, b = ('a'):rep(1e6), ('a'):rep(1e6) while a <= b do end",
        "local s = (' '):rep(1e6) while true do tonumber(s) end",
        "local s = (' '):rep(1e6) while true do load(s) end",
    ]);
}

#[test]
fn a_stop_for_instructions_falls_on_the_same_instruction_after_a_restore() {
    let spinner = script("function on_tick(tick) data.n = 0 while tick == 3 do data.n = data.n + 1 end end");
    let mut live = spinner.play(2).unwrap();
    let (mut restored, _) = spinner.restored(&live.capture());
    assert_eq!(restored.tick(3).unwrap_err(), live.tick(3).unwrap_err());
    assert_eq!(restored.capture(), live.capture());
}

#[test]
fn a_flood_of_costly_events_meets_the_limit_for_a_tick() {
    let mut vm = script("events.on('hit', function() world.costly(4e6) end)").play(0).unwrap();
    (0..4).for_each(|_| vm.deliver(1, "hit", 0).unwrap());
    vm.tick(1).unwrap();
    (0..4).for_each(|_| vm.deliver(2, "hit", 0).unwrap());
    assert!(vm.deliver(2, "hit", 0).unwrap_err().message.contains("20 million instructions in one tick"));
}

#[test]
fn work_that_cannot_be_counted_meets_the_clock() {
    let body =
        "local a, t = ('a'):rep(1e7), {} t[a] = 1 local b = a:sub(2) .. 'a' while true do pcall(rawget, t, b) end";
    assert!(stop(body, false).starts_with("stopped: over the time limit"));
}

#[test]
fn waiting_for_the_processor_does_not_count_as_time() {
    let api = |lua: &mlua::Lua| {
        let nap = lua.create_function(|_, ()| {
            std::thread::sleep(Duration::from_millis(60));
            Ok(())
        })?;
        lua.create_table_from([("world", lua.create_table_from([("nap", nap)])?)])
    };
    let modules = std::rc::Rc::new(script("for _ = 1, 25 do world.nap() for _ = 1, 3000 do end end"));
    let launch = super::Launch {
        prelude: crate::script::Prelude::NEWEST,
        main: "main.lua",
        modules,
        seed: 0,
        patience: 1,
        api: &api,
        event_kinds: &[],
        renumbering: Default::default(),
    };
    assert_eq!(super::Vm::launch(launch).err(), None);
}

#[test]
fn memory_bombs_are_stopped_and_cannot_be_caught() {
    for body in [
        "local _ = ('x'):rep(1e9)",
        "pcall(string.rep, 'x', 1e9)",
        "local s = 'x' while true do s = s .. s end",
        "local t = {} while true do pcall(function() t[#t + 1] = { {}, {}, {}, {}, {}, {}, {}, {} } end) end",
    ] {
        assert!(stop(body, false).starts_with("stopped: over the memory limit of 64 MB"), "{body}");
    }
}

#[test]
fn a_slow_leak_is_stopped_and_playback_allows_more() {
    let mut leaky = script("local s = ('x'):rep(1e6)\nfunction on_tick(tick) data[tick] = s .. tick end").live();
    let fault = leaky.fault(80);
    assert!(fault.message.starts_with("main.lua:2: stopped: over the memory limit") && !fault.repeatable, "{fault}");
    leaky.patience = 4;
    assert!(leaky.play(80).is_ok());
}

#[test]
fn garbage_does_not_count_as_memory() {
    let churn = "local s = ('x'):rep(1e6)
        function on_tick(tick) data[tick % 55] = s .. tick; local _ = table.concat { s, s } end";
    assert!(script(churn).live().play(120).is_ok());
}

#[test]
fn deep_recursion_is_an_ordinary_error() {
    for body in [
        "local function f() f() end f()",
        "local t = setmetatable({}, { __index = function(t, k) return t[k] + 1 end }) log(t.x)",
        "local function f() return (('x'):gsub('.', f)) end f()",
        "local function f() log(setmetatable({}, { __tostring = f })) end f()",
    ] {
        assert!(stop(body, true).contains("stack overflow"), "{body}");
    }
    assert!(script("log(load(('('):rep(1e5)))").log(0)[0].contains("overflow"));
}

#[test]
fn a_script_cannot_fake_a_stop() {
    assert_eq!(script("log(pcall(error, 'not enough memory', 0))").log(0), ["false not enough memory"]);
    assert!(script("error('not enough memory', 0)").fault(0).repeatable);
}

#[test]
fn a_panic_in_the_api_stops_the_script_alone() {
    assert!(stop("pcall(world.crash)", false).contains("a bug in Redoubt"));
}

#[test]
fn what_is_left_out_says_what_to_use() {
    for (body, advice) in [
        ("io.open('secret')", "io.open is not available: scripts cannot use files; write with log()"),
        ("io.stdout:write('x')", "log()"),
        ("require('os').execute('ls')", "os.execute is not available"),
        ("os.getenv('HOME')", "mission.options"),
        ("os.exit()", "mission.win"),
        ("os.date()", "world.tick()"),
        ("dofile('x.lua')", "use require"),
        ("loadfile('x.lua')", "use require"),
        ("package.loadlib('libc.so.6', 'system')", "use require"),
        ("string.dump(log)", "keep the function itself"),
        ("debug.sethook()", "debug.traceback"),
    ] {
        assert!(stop(body, true).contains(advice), "{body}");
    }
}

#[test]
fn bytecode_is_refused() {
    assert!(script("log(load('\\27Lua', 'x', 'b'))").log(0)[0].starts_with("nil attempt to load a binary chunk"));
    assert!(script("require 'blob'").with("blob.lua", "\x1bLuaT\0").fault(0).message.contains("binary chunk"));
}

#[test]
fn require_never_asks_for_a_path_outside_the_scripts() {
    for name in ["../up", "/etc/up", "a/../../up", "..\\\\up", "C:up", "up\\0", "", "[library]"] {
        let paths =
            ["../up.lua", "/etc/up.lua", "///up.lua", "//\\up.lua", "C:up.lua", "up\0.lua", ".lua", "/init.lua"];
        let prowler = paths.iter().fold(script(&format!("require '{name}'")), |script, path| script.with(path, ""));
        assert!(prowler.fault(0).message.contains("not found"), "{name}");
    }
}

#[test]
fn the_log_is_bounded_for_each_tick() {
    let log = script("function on_tick() for i = 1, 5000 do log(i) end end").log(2);
    assert_eq!((log.len(), &log[1001]), (2002, &"1".to_owned()));
    assert!(log[1000].starts_with("(log cut"));
    let log = script("log(('x'):rep(1e6)) log('more')").log(0);
    assert_eq!((log.len(), log[0].len()), (2, 128 << 10));
}

#[test]
fn a_plain_state_works_beside_a_sandbox() {
    let _sandbox = script("").launch().unwrap();
    let source = "local co = coroutine.wrap(function() for k in pairs { a = 1 } do coroutine.yield(k:rep(3)) end end)
        return co() .. #tostring({}):match('table') .. tostring(pcall(error))";
    assert_eq!(mlua::Lua::new().load(source).eval::<String>().unwrap(), "aaa5false");
}
