//! Restoring into code that has been edited since the saved state.

use super::{Script, script, step};

/// Plays three ticks of `before` and three more of `after`. Returns the later log, and the reports.
fn carry(before: &Script, after: &Script) -> (Vec<String>, Vec<String>) {
    let (mut vm, reports) = after.restored(&before.play(3).unwrap().capture());
    (4..=6).for_each(|tick| _ = step(&mut vm, tick).unwrap());
    (vm.take_log(), reports)
}

#[track_caller]
fn assert_edit(source: &str, edits: &[(&str, &str)], last_line: &str, reports: &[&str]) {
    let edited = edits.iter().fold(source.to_owned(), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replacen(old, new, 1)
    });
    let (log, reported) = carry(&script(source), &script(&edited));
    assert_eq!(reported, reports);
    assert_eq!(log.last().map_or("", String::as_str), last_line);
}

const MACHINE: &str = "local count, rate = 0, 1
local states = {}
function states.idle() return 'idle' end
function on_start() data.state = states.idle end
function on_tick() count = count + rate; log(count, data.state and data.state()) end";

#[test]
fn named_things_take_up_the_edit_and_keep_their_state() {
    let edits = [("0, 1", "0, 10\nfunction extra() return count end"), ("'idle'", "'resting'")];
    assert_edit(MACHINE, &edits, "33 resting", &[]);
}

#[test]
fn what_is_gone_is_reported() {
    let report = "main.lua:states.idle is gone, and became nil where it was kept";
    assert_edit(MACHINE, &[("states.idle()", "states.rest()")], "6 nil", &[report]);
    let edits =
        [("local count", "local total"), ("count = count + rate; log(count", "total = total + rate; log(total")];
    assert_edit(MACHINE, &edits, "3 idle", &["main.lua:count is gone, so what play did to it was dropped"]);
}

#[test]
fn what_both_play_and_the_edit_changed_is_reported() {
    let both = |name| format!("{name} was changed both by play and by the edit; where they clash, play wins");
    assert_edit(MACHINE, &[("0, 1", "50, 1")], "6 idle", &[&both("main.lua:count")]);

    let tuned = "config = { gold = 0, rate = 1 } spent = 0
        function on_tick() config.gold, spent = config.gold + config.rate, 1; log(config.gold) end";
    assert_edit(tuned, &[("rate = 1", "rate = 10")], "33", &[&both("config")]);
    assert_edit(tuned, &[("spent = 0", "spent = 5")], "6", &[&both("_G")]);
    assert_edit(tuned, &[("spent = 0", "spent = 0 unrelated = 1")], "6", &[]);
}

#[test]
fn an_item_of_a_list_that_has_shifted_is_reported() {
    let waves = "local waves = { { size = 1 }, { size = 2 } }
        function on_start() data.wave = waves[2] end
        function on_tick() log(data.wave.size) end";
    let report = "main.lua:waves[2] is not what it was, and was matched by position";
    assert_edit(waves, &[("{ { size", "{ { size = 0 }, { size")], "1", &[report]);
    assert_edit(waves, &[("2 } }", "2 }, { size = 3 } }")], "2", &[]);
}

const CLOSURES: &str = "local bonus = 100
function spend() bonus = 0 end
function on_start()
  local n = 0
  data.first = function() return 'first' end
  data.count = function() n = n + 1; return n end
end
function on_tick() log(data.count and data.count()) end";

#[test]
fn a_closure_is_found_by_its_code_when_it_has_moved() {
    assert_edit(CLOSURES, &[("local n = 0", "local n = 0 data.new = function() end")], "6", &[]);
    assert_edit(CLOSURES, &[("function on_start()", "function begin()")], "6", &[]);
}

#[test]
fn an_edited_closure_is_matched_by_position_and_may_use_more_variables() {
    let by_position = "a function in on_start was edited, and matched by position with main.lua:6";
    assert_edit(CLOSURES, &[("return n", "return math.abs(n) + bonus")], "106", &[by_position]);

    let edits = [("local n = 0", "local n, step = 0, 2"), ("n + 1", "n + (step or 1)")];
    assert_edit(
        CLOSURES,
        &edits,
        "6",
        &[by_position, "the function at main.lua:6 now uses step, which was not saved and is nil"],
    );
}

#[test]
fn a_closure_that_cannot_be_told_is_dropped() {
    let edits = [("local n = 0", "local n = 0 data.new = function() end"), ("return n", "return -n")];
    assert_edit(CLOSURES, &edits, "nil", &["a function in on_start is gone, and became nil"]);
}

#[test]
fn timers_and_handlers_that_an_edit_adds_join_those_from_play() {
    let before = "timer.after(1 / 60, log, 'once')
        function on_start() events.on('hit', function() log('from play') end) end";
    let after =
        format!("events.on('hit', function() log('new handler') end) {before} timer.after(1 / 60, log, 'new timer')");
    let (log, reports) = carry(&script(before), &script(&after));
    assert_eq!((log.join(", "), reports), ("new timer, new handler, from play".to_owned(), vec![]));
}

#[test]
fn a_timer_whose_function_is_gone_is_dropped() {
    let timed = "function on_start() timer.every(1 / 60, function() log('beat') end) end";
    assert_edit(
        timed,
        &[("function() log('beat') end", "log")],
        "",
        &["a function in on_start is gone, and became nil"],
    );
}

#[test]
fn a_late_module_that_no_longer_compiles_is_refused_with_its_line() {
    let main = script("function on_tick() require 'late' end");
    let state = main.clone().with("late.lua", "return function() end").play(1).unwrap().capture();
    let fault = main.with("late.lua", "\nreturn +").launch().unwrap().restore(&state).unwrap_err();
    assert!(fault.message.contains("late.lua:2:"), "{fault}");
}
