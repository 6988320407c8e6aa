//! Restoring into code that has been edited since the saved state.

use super::{Script, Vm, script, step};

/// It goes through a save too, so whatever the edit needs must be in the state.
pub fn carried(vm: &mut Vm, after: &Script) -> (Vm, Vec<String>) {
    let state = vm.capture();
    let (mut next, reports) = vm.carry(&state, |renumbering| after.launch_with(renumbering)).unwrap();
    let (restored, lost) = after.restored(&next.capture());
    assert_eq!(lost, [""; 0]);
    (restored, reports)
}

/// Plays three ticks of `before` and three more of `after`. Returns the later log, and the reports.
fn carry(before: &Script, after: &Script) -> (Vec<String>, Vec<String>) {
    let (mut vm, reports) = carried(&mut before.play(3).unwrap(), after);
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
    // That one has a test of its own.
    assert_eq!(Vec::from_iter(reported.iter().filter(|report| !report.contains("what on_start does"))), reports);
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

#[track_caller]
fn assert_carried(before: &str, after: &str, log: &str, reports: &[&str]) {
    let (logged, reported) = carry(&script(before), &script(after));
    assert_eq!(logged.join(" "), log);
    let fits = reported.len() == reports.len() && reported.iter().zip(reports).all(|(all, part)| all.contains(part));
    assert!(fits, "{reported:?}");
}

#[test]
fn timers_of_the_top_level_are_matched_by_what_they_are() {
    let (gift, raid) = ("timer.after(1 / 60, function() log 'gift' end)\n", "timer.after(2 / 60, log, 'raid')\n");
    let late = "timer.after(6 / 60, log, 'late')\n";
    assert_carried(gift, &format!("{raid}{gift}"), "raid", &[]);
    assert_carried(&format!("{gift}{late}"), &format!("{late}{raid}{gift}"), "raid late", &[]);
    assert_carried(&format!("{gift}{late}"), late, "late", &[]);
    assert_carried(gift, &format!("{gift}{gift}"), "gift", &[]);
    let waves = "for _, wave in ipairs { WAVES } do timer.after(2 / 60, function() log(wave) end) end";
    assert_carried(&waves.replace("WAVES", "'b', 'c'"), &waves.replace("WAVES", "'a', 'b', 'c'"), "a", &[]);
}

#[test]
fn a_guess_about_a_timer_is_reported_if_it_matters() {
    let timer = |ticks: u32, word: &str| format!("timer.after({ticks} / 60, function() log '{word}' end)");
    assert_carried(&timer(5, "old"), &timer(5, "new"), "new", &[]);
    assert_carried(&timer(1, "old"), &timer(1, "new"), "", &["main.lua:1: this timer is taken for an edit"]);
    assert_carried(&timer(5, "old"), &timer(99, "old"), "old", &["is next due when it was before"]);
    assert_carried(&timer(1, "old"), &timer(2, "new"), "new", &["counts as new, and will run"]);
}

#[test]
fn handlers_keep_their_handles_and_their_state_and_run_in_the_new_order() {
    let before = "local off = events.on('tick', function() log 'off' end)
        do local n = 0 events.on('tick', function() n = n + 1 log(n) end) end
        local beat = timer.every(1 / 60, log, 'beat')
        function on_start() events.off(off) timer.after(4 / 60, timer.cancel, beat) end";
    let after = format!("events.on('tick', function() log 'new' end) timer.every(2 / 60, log, 'slow') {before}");
    assert_carried(before, &after, "beat new 4 slow new 5 new 6", &[]);

    // The renumbering holds through a second edit, and through one that takes the first back.
    let (mut vm, _) = carried(&mut script(before).play(3).unwrap(), &script(&after));
    (vm, _) = carried(&mut vm, &script(&format!("events.on('tick', function() log 'newer' end) {after}")));
    step(&mut vm, 4).unwrap();
    assert_eq!(vm.take_log().join(" "), "beat newer new 4");
    (vm, _) = carried(&mut vm, &script(before));
    step(&mut vm, 5).unwrap();
    assert_eq!(vm.take_log(), ["5"]);
}

#[test]
fn a_shift_among_items_that_differ_only_deep_down_is_reported() {
    let waves = "local waves = { { units = { 'a' } }, { units = { 'b' } } }
        function on_start() data.wave = waves[2] end
        function on_tick() return waves, log(data.wave.units[1]) end";
    let shifted = waves.replace("{ { units", "{ { units = { 'new' } }, { units");
    assert_carried(waves, &shifted, "a a a", &["main.lua:waves[2] is not what it was"]);
    assert_carried(waves, &waves.replace("'b'", "'c'"), "c c c", &[]);
}

#[test]
fn an_edit_to_what_only_the_start_runs_is_reported_unless_something_listens_for_reload() {
    let before = "local function prepare() data.a = 1 end
        function spawn() data.b = 1 end
        function furnish() data.c = 1 end
        function on_start() prepare() furnish() spawn() timer.every(9, spawn) data.d = 1 end";
    for (field, line) in [("data.a", 1), ("data.c", 3), ("data.d", 4)] {
        let after = before.replace(field, &format!("data.new = 0 {field}"));
        assert_carried(before, &after, "", &[&format!("main.lua:{line}: what on_start does was edited")]);
        assert_carried(before, &format!("{after} events.on('reload', print)"), "", &[]);
    }
    assert_carried(before, &before.replace("data.b = 1", "data.b = 2"), "", &[]);
    assert_carried(before, &format!("-- A comment.\n{before}"), "", &[]);
}
