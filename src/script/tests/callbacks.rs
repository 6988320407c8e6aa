//! When callbacks, timers and handlers run, and how their errors read.

use super::script;

#[test]
fn a_tick_runs_events_then_timers_then_on_tick_then_its_handlers() {
    let source = "events.on('tick', function(tick) if tick == 5 then log('handler') end end)
        function on_tick(tick) if tick == 5 then log('on_tick') end end
        timer.after(5 / 60, log, 'timer')
        events.on('hit', function(event) log('hit', event.at) end)
        events.on('start', function() log('start handler') end)
        function on_start() log('on_start') end";
    assert_eq!(script(source).log(5), ["on_start", "start handler", "hit 5", "timer", "on_tick", "handler"]);
}

#[test]
fn timers_fire_by_due_tick_and_then_in_order_of_creation() {
    let source = "local function say(word) log(word, os.clock() * 60 // 1 | 0) end
        timer.every(2 / 60, say, 'every')
        timer.after(4 / 60, say, 'after')
        timer.after(-1, function() say('soon'); timer.after(3 / 60, say, 'late'); timer.after(math.huge, error) end)";
    assert_eq!(script(source).assert_twins_agree(4), ["soon 1", "every 2", "every 4", "after 4", "late 4"]);
}

#[test]
fn a_timer_can_cancel_itself_or_one_due_on_the_same_tick() {
    let source = "local first, second
        first = timer.every(0, function() log(timer.cancel(first), timer.cancel(second), timer.cancel(second)) end)
        second = timer.after(0, error)
        log(timer.cancel(timer.after(0, error)), timer.cancel(nil))";
    assert_eq!(script(source).assert_twins_agree(3), ["true false", "true true false"]);
}

#[test]
fn top_level_timers_count_from_when_the_script_joins() {
    let mut vm = script("timer.after(1, function() log(os.time()) end)").launch().unwrap();
    vm.start(600).unwrap();
    (601..=700).for_each(|tick| vm.tick(tick).unwrap());
    assert_eq!(vm.take_log(), ["11"]);
}

#[test]
fn handlers_are_filtered_and_may_add_and_remove_each_other() {
    let source = "local third
        events.on('hit', { slot = 1 }, function(event) log('slot 1', event.at) end)
        events.on('hit', { slot = 2, at = 5 }, function()
          events.off(third)
          events.on('hit', function(event) log('added', event.at) end)
        end)
        third = events.on('hit', error)";
    assert_eq!(script(source).assert_twins_agree(15), ["slot 1 10", "added 10", "added 15"]);
}

#[test]
fn the_game_can_tell_who_listens_and_an_idle_tick_runs_nothing() {
    let mut vm = script("local h = events.on('hit', log) timer.after(2 / 60, events.off, h)").play(1).unwrap();
    assert!(vm.listens("hit") && !vm.listens("built") && !vm.listens("unheard of"));
    assert_eq!(vm.instructions(), 0);
    vm.tick(2).unwrap();
    assert!(!vm.listens("hit") && vm.instructions() > 0);
}

#[test]
fn finish_gets_the_result_and_the_time_even_straight_after_a_restore() {
    let ending = script("function on_finish(result) log(result, os.time()) end events.on('finish', log)");
    let (mut vm, _) = ending.restored(&ending.play(120).unwrap().capture());
    vm.finish("won").unwrap();
    assert_eq!(vm.take_log(), ["won 2", "won"]);
}

#[test]
fn errors_name_the_authors_line() {
    for (line, message) in [
        ("local x = nil + 1", "attempt to perform arithmetic on a nil value"),
        ("x = = 1", "unexpected symbol near '='"),
        ("assert(false, 'two\\nlines')", "two lines"),
        ("error('bare', 0)", "bare"),
        ("error('at 10:30: late', 0)", "at 10:30: late"),
        ("error({})", "error raised with a table value"),
        ("error({ message = 'boxed' })", "boxed"),
        ("error()", "error raised with a nil value"),
        ("world.refuse()", "not now"),
        ("world.joint('x')", "bad argument #1 to 'world.joint' (integer expected, got string)"),
        ("timer.after('soon', log)", "bad argument #1 to 'timer.after' (seconds expected, got string)"),
        ("timer.every(0 / 0, log)", "bad argument #1 to 'timer.every' (seconds expected, got nan)"),
        ("timer.every(1)", "bad argument #2 to 'timer.every' (function expected, got nil)"),
        ("events.on('biult', log)", "there is no event 'biult'; did you mean 'built'?"),
        ("events.on('hit', {})", "bad argument #3 to 'events.on' (function expected, got nil)"),
        ("for _ in pairs(nil) do end", "bad argument #1 to 'pairs' (table expected, got nil)"),
        ("for _ in ('x'):gmatch('%') do end", "malformed pattern (ends with '%')"),
        ("require 'util.lua'", "module 'util.lua' not found: leave out the extension: require \"util\""),
    ] {
        assert_eq!(script(&format!("\n{line}")).fault(0).message, format!("main.lua:2: {message}"));
    }
    assert_eq!(script("on_tick = 5").fault(1).message, "main.lua: on_tick must be a function, not a number");
}

#[test]
fn a_traceback_shows_only_the_authors_frames() {
    let nested = script("local util = require 'lib.util'\ntimer.after(0, function()\n util.fail() end)")
        .with("lib/util/init.lua", "\nreturn { fail = function() error('deep') end }");
    let fault = nested.fault(1);
    assert_eq!(fault.message, "lib/util/init.lua:2: deep");
    let frames =
        ["[C]: in function 'error'", "lib/util/init.lua:2: in function 'fail'", "main.lua:3: in function <main.lua:2>"];
    assert_eq!(fault.traceback, format!("stack traceback:\n\t{}", frames.join("\n\t")));
}

#[test]
fn require_runs_a_module_once_and_explains_a_circle() {
    let main = script("log(require 'a/b') log(require '/a.b') log(pcall(require, 'c')) log(pcall(require, 'c'))");
    let log = main.with("a/b.lua", "log(...)").with("c.lua", "require 'c'").log(0);
    let circle = "false c.lua:1: module 'c' requires itself; move what is shared to a module of its own";
    assert_eq!(log, ["a/b a/b.lua", "true a/b.lua", "true", circle, circle]);
}

#[test]
fn what_a_failing_top_level_logged_is_kept() {
    assert_eq!(script("log('so far') error('no further')").fault(0).log, ["so far"]);
}

#[test]
fn a_script_may_replace_or_lock_the_globals() {
    let source = "local say, every = log, timer.every
        for name in pairs(_G) do _G[name] = name == '_G' and _G or nil end
        every(0, function() say(('a b'):gmatch('%a')()) end)";
    assert_eq!(script(source).assert_twins_agree(2), ["a", "a"]);
    assert_eq!(
        script("setmetatable(_G, { __index = error, __newindex = error }) timer.after(0, log, 1)").log(2),
        ["1"]
    );
}
