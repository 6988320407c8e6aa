//! scripts/lib/task.lua, as far as it needs no world.

use crate::script::tests::{Script, script};

/// Its first line is taken.
pub fn with_tasks(source: &str) -> Script {
    // Here `world.tick` stands in for the game's, which fails at the top level.
    let head = "local task = require 'task'; function on_start() world.tick = os.clock end \
        local function say(...) log(math.floor(os.clock() * 60 + 0.5), ...) end";
    script(&format!("{head}\n{source}")).with("task.lua", include_str!("../../../../scripts/lib/task.lua"))
}

#[track_caller]
fn assert_log(source: &str, log: &[&str]) {
    assert_eq!(with_tasks(source).assert_twins_agree(25), log);
}

#[test]
fn a_task_begins_just_after_on_start_or_at_once_and_waits_for_time() {
    let source = "task.spawn(function(...)
          say(...)
          task.spawn(function() say 'inner'; task.wait(); say 'next'; coroutine.yield(); say 'bare' end)
          say 'outer'
          task.wait(0.1)
          say 'later'
        end, 'a', nil)";
    assert_log(source, &["0 a nil", "0 inner", "0 outer", "1 next", "2 bare", "6 later"]);
}

#[test]
fn till_and_event_give_what_they_waited_for_or_nil_when_time_is_up() {
    let source = "task.spawn(function()
          say(task.till(function() return 'now' end))
          say(task.till(function() return os.clock() >= 0.05 and 'then' end, 1))
          say(task.event('hit', { slot = 1 }, 1).at)
          say(task.event('hit', 2 / 60))
          say(task.till(function() end, 2 / 60))
          say(task.event('hit').at)
          task.wait(1)
          say 'woken by an old handler or timer'
        end)";
    assert_log(source, &["0 now", "3 then", "10 10", "12 nil", "14 nil", "15 15"]);
}

#[test]
fn first_and_all_run_several_and_cancel_what_is_left() {
    let source = "local function after(ticks, ...)
          local results = table.pack(...)
          return function()
            local _ <close> = setmetatable({}, { __close = function() say('closed', ticks) end })
            if ticks > 0 then task.wait(ticks / 60) end
            if results[1] == 'fail' then error('failed', 0) end
            return table.unpack(results, 1, results.n)
          end
        end
        task.spawn(function()
          say(task.first(after(9), after(2, 'b', 'c')))
          say(task.all(after(3, 'a', 'x'), after(0), after(1, 'c')))
          say(task.first(after(0, 'at once'), error))
          say(pcall(task.all, after(9), after(1, 'fail')))
          say(task.all())
        end)";
    let first = ["2 closed 2", "2 closed 9", "2 2 b c"];
    let all = ["2 closed 0", "3 closed 1", "5 closed 3", "5 a nil c"];
    let rest = ["5 closed 0", "5 1 at once", "6 closed 1", "6 closed 9", "6 false failed", "6"];
    assert_log(source, &[&first[..], &all, &rest].concat());
}

#[test]
fn a_task_is_cancelled_with_its_children_by_another_or_by_itself() {
    let source = "local function forever() while true do task.wait(2 / 60); say 'beat' end end
        local never = task.spawn(forever)
        task.cancel(never)
        local parent = task.spawn(task.all, forever, function() task.event 'hit'; say 'hit' end)
        task.spawn(function()
          task.wait(3 / 60)
          say(task.cancel(parent), task.cancel(parent), task.cancel(nil))
          local own = coroutine.running()
          task.spawn(function() task.cancel(own) end)
          task.spawn(function() task.cancel(coroutine.running()); say 'after its own end' end)
          say 'until it waits'
          task.wait()
          say 'after the end'
        end)";
    assert_log(source, &["2 beat", "3 true false false", "3 until it waits"]);
}

#[test]
fn a_child_can_cancel_its_parent() {
    let source = "local story
        story = task.spawn(function()
          local _ <close> = setmetatable({}, { __close = function() say 'closed' end })
          task.all(function() task.wait(); task.cancel(story); say 'child' end, function() task.wait(0.1); say 'sibling' end)
        end)";
    assert_log(source, &["1 closed"]);
}

#[test]
fn a_task_that_is_asleep_costs_nothing() {
    let mut vm = with_tasks("for _ = 1, 100 do task.spawn(task.wait, 9) end").play(1).unwrap();
    vm.tick(2).unwrap();
    assert_eq!(vm.instructions(), 0);
}

#[test]
fn a_mistake_stops_the_script_and_names_the_authors_line() {
    for (source, words) in [
        ("task.wait(1)", "task.wait can wait only in a task"),
        ("task.spawn(function() coroutine.wrap(task.wait)(1) end)", "a coroutine that is not a task"),
        ("task.spawn(function() task.wait 'long' end)", "#1 to 'task.wait' (number expected, got string)"),
        ("task.spawn(function() task.till(true) end)", "#1 to 'task.till' (function expected, got boolean)"),
        ("task.spawn(function() task.event 'hot' end)", "did you mean 'hit'?"),
        (
            "task.spawn(function() table.sort({ 1, 2 }, function() task.wait() end) end)",
            "cannot wait in a function that",
        ),
        ("task.spawn(function() task.all(function() task.wait(); data.no.way() end) end)", "attempt to index"),
        ("task.spawn(function() task.wait(); error {} end)", "a table value"),
        ("local function again() task.spawn(again) end task.spawn(again)", "stack overflow"),
        ("task.spawn(nil)", "#1 to 'task.spawn'"),
    ] {
        let fault = with_tasks(source).fault(3);
        assert!(fault.message.starts_with("main.lua:2: ") && fault.message.contains(words), "{source}: {fault}");
        assert!(!fault.traceback.contains("task.lua"), "{}", fault.traceback);
    }
}
